"""Studies of which structures each verb allows."""

from learnability.report.labels import short

MOST_LABELS = 30
"""The figure of the posterior draws θ only if there are no more cells than this."""


def model_name(model: str) -> str:
    """What a figure calls it."""
    built_in = {"hbm": "Bayesian model", "logistic": "Logistic regression"}
    return built_in.get(model) or short(model, 20)
