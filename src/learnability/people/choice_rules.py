"""From a learner's familiarity to the chance of each answer.

    P(target, or yes) = lapse / 2 + (1 - lapse) / (1 + exp(-evidence / temperature))

    ratio rule               evidence = log(strength of target) - log(strength of foil)
    standardised difference  evidence = (familiarity of target - that of foil) / SD

A single string is set against a criterion in place of a foil. At a temperature of 1 with no lapses,
the ratio rule is Luce's: target / (target + foil).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

RULES = ("ratio", "standardised")
TEMPERATURES = 10 ** np.linspace(-3, 2, 101)
_CRITERIA = np.linspace(-3, 3, 41)
"""In SDs of the evidence and the temperature's noise together, from the mean of the evidence."""

LOG_STRENGTH: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "probability": np.log,
    "chunk weight": np.log,
    "weight": np.log,
    "log probability": lambda familiarity: familiarity,
    "associative strength": lambda familiarity: np.log(np.maximum(familiarity, 0)),
    "negative error": lambda familiarity: -np.log(np.abs(familiarity)),
}
"""For each scale that a learner can declare. One that declares none is taken for a weight."""


@dataclass(frozen=True)
class Familiarity:
    """One learner's, with a value for each seed in each kind of trial."""

    scale: str
    string: np.ndarray
    """In a forced choice, the target."""
    foil: np.ndarray | None
    kind: np.ndarray
    """The kind of trial that each value is for, in rising order from 0."""

    def allows(self, rule: str) -> bool:
        """A ratio needs strengths, and a weight below 0 is none."""
        values = self.string if self.foil is None else np.r_[self.string, self.foil]
        is_weight = LOG_STRENGTH.get(self.scale, np.log) is np.log
        return rule != "ratio" or not (is_weight and values.min() < 0)

    def mean_by_kind(self, values: np.ndarray) -> np.ndarray:
        sizes = np.bincount(self.kind)
        return np.add.reduceat(values, sizes.cumsum() - sizes, axis=-1) / sizes


@dataclass(frozen=True)
class Candidates:
    """What a rule would predict without lapses, at each temperature and criterion."""

    temperature: np.ndarray
    criterion: np.ndarray
    chances: np.ndarray
    """By candidate, and then by kind of trial."""


@dataclass(frozen=True)
class Fit:
    index: int
    """Of the best candidate."""
    lapse: float
    error: float
    """The weighted mean squared error, on the data that it was fitted to."""

    def predict(self, chances: np.ndarray) -> np.ndarray:
        return 0.5 + (1 - self.lapse) * (chances[self.index] - 0.5)


def candidates(rule: str, learner: Familiarity, weights: np.ndarray) -> Candidates:
    """`weights` are for each kind of trial. One of weight 0 has no part in the standardising."""
    each = (weights / np.bincount(learner.kind))[learner.kind]
    given = evidence(rule, learner, each)
    if learner.foil is not None:
        chances = [learner.mean_by_kind(expit(given / temperature)) for temperature in TEMPERATURES]
        return Candidates(TEMPERATURES, np.full(len(TEMPERATURES), np.nan), np.array(chances))
    mean, sd = _moments(given, each)
    criteria = mean + np.hypot(sd, TEMPERATURES)[:, None] * _CRITERIA
    chances = [
        learner.mean_by_kind(expit((given - own[:, None]) / temperature))
        for temperature, own in zip(TEMPERATURES, criteria, strict=True)
    ]
    return Candidates(TEMPERATURES.repeat(len(_CRITERIA)), criteria.ravel(), np.vstack(chances))


def evidence(rule: str, learner: Familiarity, weights: np.ndarray) -> np.ndarray:
    """`weights` are for each value."""
    sides = np.array([learner.string] if learner.foil is None else [learner.string, learner.foil])
    if rule == "ratio":
        with np.errstate(divide="ignore"):
            sides = LOG_STRENGTH.get(learner.scale, np.log)(sides)
    else:
        mean, sd = _moments(sides.ravel(), np.tile(weights, len(sides)))
        sides = (sides - mean) / (sd or 1)
    if learner.foil is None:
        return sides[0]
    with np.errstate(invalid="ignore"):  # two strengths of 0 tie
        return np.where(sides[0] == sides[1], 0, sides[0] - sides[1])


def fit(chances: np.ndarray, observed: np.ndarray, weights: np.ndarray) -> Fit:
    """By least squares. For each candidate, the best lapse rate has a closed form."""
    share, ours, theirs = weights / weights.sum(), chances - 0.5, observed - 0.5
    spread, agreement = ours**2 @ share, ours @ (share * theirs)
    kept = np.clip(agreement / np.maximum(spread, 1e-20), 0, 1)
    errors = (share @ theirs**2 - 2 * kept * agreement + kept**2 * spread).round(12)
    # Where temperatures fit alike, the data say nothing about it, so the one nearest 1 is taken.
    tied = np.flatnonzero(errors == errors.min())
    plainest = np.searchsorted(TEMPERATURES, 0.999) * len(chances) // len(TEMPERATURES)
    best = int(tied[np.abs(tied - plainest).argmin()])
    return Fit(best, float(1 - kept[best]), float(errors[best]))


def flag_disagreements(pairs: pd.DataFrame) -> pd.DataFrame:
    """`a` is the better under each row's rule. The rules disagree if the other has `b` better."""
    ahead = set(zip(*(pairs[pairs["difference"] < 0][side] for side in "ab"), strict=True))
    return pairs.assign(
        rules_disagree=[
            (a, b) in ahead and (b, a) in ahead for a, b in zip(pairs["a"], pairs["b"], strict=True)
        ]
    )


def _moments(values: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The mean and SD of those that are finite. Rounding error is no spread."""
    known = np.isfinite(values) & (weights > 0)
    if not known.any() or np.ptp(values[known]) == 0:
        return (float(values[known][0]) if known.any() else 0.0), 0.0
    mean = np.average(values[known], weights=weights[known])
    return float(mean), float(
        np.average((values[known] - mean) ** 2, weights=weights[known]) ** 0.5
    )
