"""How much of an experiment's published means a learner explains, with each held out in turn.

The link is that of a rating: a straight line that may not fall. For a choice, its two numbers do
the work of a bias and a lapse rate. Here it is solved for all folds at once, since the intervals
and the recovery matrix need millions of fits.

    explained = (baseline's error² - learner's error²) / (baseline's error² - ceiling²)

The last axis of every array is that of the means. Any axes before it are broadcast.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import chdtrc

from learnability.stats.intervals import Z_95

LEVEL = 0.05
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Means:
    """People's means in one experiment."""

    mean: np.ndarray
    se: np.ndarray
    limits: tuple[float, float] = (0, 100)
    """The ends of their scale."""

    @property
    def ceiling(self) -> float:
        """The error that is left by knowing the true means."""
        return float(np.sqrt((self.se**2).mean()))

    @property
    def baseline(self) -> np.ndarray:
        """For each mean, the mean of the others."""
        return (self.mean.sum(axis=-1, keepdims=True) - self.mean) / (len(self.se) - 1)

    @property
    def differ(self) -> np.ndarray:
        """Whether there is anything to explain: they vary more than sampling would make them."""
        misses = _centred(self.mean, self.se**-2.0) / self.se
        reliable = chdtrc(len(self.se) - 1, (misses**2).sum(axis=-1)) < LEVEL
        return reliable & (self.error(self.baseline) > self.ceiling)

    def error(self, predicted: np.ndarray) -> np.ndarray:
        """The root mean square error."""
        return np.sqrt(((predicted - self.mean) ** 2).mean(axis=-1))

    def following(self, pattern: np.ndarray) -> "Means":
        """True means that follow a pattern, at people's level and with their true spread.

        The spread is less if a mean would otherwise leave the scale.
        """
        level, scores = self.mean.mean(), _scores(pattern)
        spread = np.sqrt(max(self.mean.var() - self.ceiling**2 * (1 - 1 / len(self.se)), 0))
        room = np.where(scores > 0, self.limits[1] - level, level - self.limits[0])
        most = (room / np.abs(scores).clip(_ROUNDING)).min(axis=-1, keepdims=True)
        return replace(self, mean=level + np.minimum(spread, most) * scores)

    def sampled(self, times: int, random: np.random.Generator) -> "Means":
        """As so many other samples of people might give them, were these the true means."""
        noise = random.standard_normal((times, len(self.se))) * self.se
        return replace(self, mean=self.mean + noise)

    def for_each_candidate(self) -> "Means":
        """Samples of means, with an axis that will broadcast against candidates' evidence."""
        return replace(self, mean=self.mean[:, None])


def predict(evidence: np.ndarray, means: Means) -> np.ndarray:
    """Each mean, from the line that fits the others best."""
    x, y = _scores(evidence), means.mean - means.mean.mean(axis=-1, keepdims=True)
    apart = x * len(means.se) / (len(means.se) - 1)  # from the mean of the others
    squares = (x * x).sum(axis=-1, keepdims=True) - apart * x
    products = (x * y).sum(axis=-1, keepdims=True) - apart * y
    lever = np.divide(apart, squares, out=np.zeros_like(x), where=squares > _ROUNDING)
    return np.clip(means.baseline + np.maximum(products, 0) * lever, *means.limits)


def explained(evidence: np.ndarray, means: Means) -> np.ndarray:
    """0 is the baseline and 1 the noise ceiling. It is NaN where there is nothing to explain."""
    base = np.where(means.differ, means.error(means.baseline), np.nan)
    return share_explained(means.error(predict(evidence, means)), base, means.ceiling)


def share_explained(error: Any, baseline: Any, ceiling: Any) -> Any:
    """From three root mean square errors, each a number or an array."""
    return (baseline**2 - error**2) / (baseline**2 - ceiling**2)


def resampled(
    evidence: np.ndarray, means: Means, other_runs: np.ndarray, other_people: Means
) -> tuple[np.ndarray, np.ndarray]:
    """The error and `explained` in each resample of runs and people, centred on the estimates.

    `evidence` is by candidate, `other_runs` by resample and candidate, and so are the results.
    Resampled means hold sampling error twice, and so their ceiling is higher.
    """
    people = other_people.for_each_candidate()
    errors, base = people.error(predict(other_runs, people)), people.error(people.baseline)
    explainable = means.error(means.baseline) ** 2 - means.ceiling**2
    least = max(explainable, means.ceiling**2) / 4  # so that no resample divides by nothing
    shares = (base**2 - errors**2) / np.maximum(base**2 - 2 * means.ceiling**2, least)
    errors += means.error(predict(evidence, means)) - np.median(errors, axis=0)
    return errors.clip(0), shares + explained(evidence, means) - np.median(shares, axis=0)


def of_a_true_model(means: Means, random: np.random.Generator) -> np.ndarray:
    """The median of `explained`, and the middle 95%, for a model that knew the true means."""
    if not means.differ:
        return np.full(3, np.nan)
    truth = means.following(means.mean)
    return np.nanpercentile(explained(truth.mean, truth.sampled(4000, random)), [50, 2.5, 97.5])


def beats_baseline(evidence: np.ndarray, se: np.ndarray, means: Means) -> np.ndarray:
    """Whether the means reliably rise with the evidence, and the held-out error is the lower.

    `se` is the evidence's own standard error, over runs.
    """
    x, y = _scores(evidence), means.mean - means.mean.mean(axis=-1, keepdims=True)
    noise = (x * means.se) ** 2 + (y * _in_scores(se, evidence)) ** 2
    rises = (x * y).sum(axis=-1) > Z_95 * np.sqrt(noise.sum(axis=-1))
    return rises & (means.error(predict(evidence, means)) < means.error(means.baseline) - _ROUNDING)


def explains(evidence: np.ndarray, se: np.ndarray, means: Means) -> np.ndarray:
    """Whether it beats the baseline, and what it misses could be sampling error, by chi-square.

    If the means do not reliably differ, a learner explains them if its evidence is level too.
    """
    weights = means.se**-2.0
    x, y = _centred(_scores(evidence), weights), _centred(means.mean, weights)
    squares = np.maximum((weights * x * x).sum(axis=-1, keepdims=True), _ROUNDING**2)
    slope = np.maximum((weights * x * y).sum(axis=-1, keepdims=True) / squares, 0)
    variance = means.se**2 + (slope * _in_scores(se, evidence)) ** 2
    fits = chdtrc(len(weights) - 2, ((y - slope * x) ** 2 / variance).sum(axis=-1)) >= LEVEL
    beats = fits & beats_baseline(evidence, se, means)
    return beats | (~means.differ & ~varies(evidence, se))


def varies(evidence: np.ndarray, se: np.ndarray) -> np.ndarray:
    """Whether evidence differs among the means by more than its runs' noise could make it."""
    noise = np.maximum((_in_scores(se, evidence) ** 2).mean(axis=-1), _ROUNDING)
    return chdtrc(evidence.shape[-1] - 1, (_scores(evidence) ** 2).sum(axis=-1) / noise) < LEVEL / 5


def correlation(evidence: np.ndarray, means: Means) -> float:
    """Pearson's, or NaN if either is level."""
    x, y = _scores(evidence), _scores(means.mean)
    return float((x * y).mean()) if x.any() and y.any() else np.nan


def _scores(values: np.ndarray) -> np.ndarray:
    """Standard scores. Values that differ only by rounding are all 0."""
    return _in_scores(values - values.mean(axis=-1, keepdims=True), values)


def _in_scores(distances: np.ndarray, values: np.ndarray) -> np.ndarray:
    sd = values.std(axis=-1, keepdims=True)
    is_level = sd <= _ROUNDING * np.abs(values).max(axis=-1, keepdims=True)
    return distances / np.where(is_level, np.inf, sd)


def _centred(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return values - (values * weights).sum(axis=-1, keepdims=True) / weights.sum()
