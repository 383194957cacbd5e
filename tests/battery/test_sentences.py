"""The report must not let a pass or a first place seem to mean more than it does."""

from types import SimpleNamespace

import pandas as pd

from learnability.battery import sentences


def test_a_higher_score_that_is_not_ranked_is_mentioned():
    ranking = pd.DataFrame(
        {"learner": ["own", "own (fitted)"], "rank": [None, 1], "score": [0.93, 0.92]}
    ).assign(rule="either", low=0.6, high=1.0, papers=5)
    (text,) = sentences.best(ranking, pd.DataFrame(), {"own", "own (fitted)"})
    assert "own gets 0.93, but is not ranked" in text


def test_a_preference_that_needs_no_order_says_so():
    models = {"bigram": "ngram", "rare": "learnability.battery.baselines:RareWords"}
    experiment = SimpleNamespace(
        entry=SimpleNamespace(preferences=["words"]),
        has_features=False,
        learners={n: SimpleNamespace(model=m, uses_features=False) for n, m in models.items()},
    )
    board = pd.DataFrame({"learner": list(models)}).assign(score=1, explained=None, measure="pass")
    passed = sentences.of_experiment(experiment, board.assign(explains=[True, True]))
    failed = sentences.of_experiment(experiment, board.assign(explains=[True, False]))
    assert "rare passes without knowing any order" in passed and "rare" not in failed
