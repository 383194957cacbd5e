"""Which learner predicts people best: one comparison for trials, published means and ratings.

observations + evidence (rules) -> a link for each fold (measures) -> held_out -> ranking
"""

BASELINE = "(the mean alone)"
"""The name, in every table, of the prediction that knows only other people's mean answer."""
FITTED = " (fitted)"
"""What follows a learner's name, in the row in which its settings are fitted."""
RULES = {"ratio": "the ratio rule", "standardised": "the standardised difference"}
"""The two ways from familiarity to evidence, each with its name in a sentence."""
RULE_NAMES = RULES | {"surprisal": "surprisal"}
"""Those, and the one rule of reaction times."""
