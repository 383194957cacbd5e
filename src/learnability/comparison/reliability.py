"""Whether a result would hold with other participants and other items.

Each variance is a jackknife's, which leaves out each participant in turn, and then each item. The
noise of single trials is in both, and so is taken off their sum once.
"""

import numpy as np
import pandas as pd
from scipy import special

from learnability.comparison.measures.measure import centred
from learnability.comparison.observations import Observations
from learnability.learners.streams import Stream, stream

LEVEL = 0.05
_DRAWS, _MOST_RANKED = 10_000, 1000
_AT_ONCE = 2_000_000
"""Candidates times rows. It bounds the memory that a test takes."""


def mean_intervals(
    observations: Observations, values: np.ndarray, tail: float = LEVEL / 2
) -> np.ndarray:
    """For each row of `values`, its mean over the observations and the ends of its 95% interval.

    Another `tail` is the chance that the truth lies beyond each end.
    """
    weight, total = observations.weight, observations.weight.sum()
    mean = values @ weight / total
    deviations = (values - mean[:, None]) * weight
    variances, dfs = [], []
    for unit in observations.units:
        sums = np.column_stack([np.bincount(unit, each) for each in deviations])
        changes = sums / (total - np.bincount(unit, weight))[:, None]
        variances.append(_jackknife(changes))
        dfs.append(np.full(len(mean), len(changes) - 1))
    variance, df = _combined(variances, dfs, (deviations**2).sum(axis=1) / total**2)
    reach = special.stdtrit(df, 1 - tail) * np.sqrt(variance)
    return np.column_stack([mean, mean - reach, mean + reach])


def rise_p_values(observations: Observations, evidence: np.ndarray) -> np.ndarray:
    """For each row of evidence, the lesser of the `slope_p_values` of its values and their ranks.

    Among few kinds of trial, one extreme value would otherwise hide a rise over all the others.
    """
    if evidence.shape[1] > _MOST_RANKED:
        return slope_p_values(observations, evidence)
    scores = centred(evidence, np.ones(evidence.shape))[0].round(9)
    ranks = pd.DataFrame(scores).rank(axis=1).to_numpy()
    return slope_p_values(observations, np.r_[evidence, ranks]).reshape(2, -1).min(axis=0)


def slope_p_values(observations: Observations, evidence: np.ndarray) -> np.ndarray:
    """For each row of evidence, a one-sided p for the answers' rising with it.

    A link with a slope of 0 is the baseline, so this is the test of beating it. A test of the
    difference in their losses would have half the z, and miss many a true learner.

    Each p allows for all the rows: it is the chance that the best of them would do as well by
    luck. Rows that are alike cost little more than one, and level rows cost nothing.
    """
    counts = np.bincount(observations.kind, observations.weight, evidence.shape[1])
    size = max(1, _AT_ONCE // max(len(counts), observations.participant.max() + 1))
    pieces = np.split(evidence, range(size, len(evidence), size))
    scores = [centred(each, np.broadcast_to(counts, each.shape))[0] for each in pieces]
    alone = np.concatenate([_slope_p_values(observations, each) for each in scores])

    patterns = np.concatenate(scores)
    patterns *= np.sqrt(counts / counts.sum())
    if len(patterns) < len(counts):  # as many columns as rows can hold the same correlations
        values, vectors = np.linalg.eigh(patterns @ patterns.T)
        patterns = vectors * np.sqrt(np.maximum(values, 0))
    random = np.random.Generator(stream(1, Stream.RESAMPLING))
    luckiest = np.sort((patterns @ random.standard_normal((patterns.shape[1], _DRAWS))).max(axis=0))
    together = 1 - np.searchsorted(luckiest, -special.ndtri(alone)) / _DRAWS
    varying = ((patterns**2).sum(axis=1) > 0.5).sum()
    return np.clip(together, alone, np.minimum(1, max(1, varying) * alone))


def _slope_p_values(observations: Observations, scores: np.ndarray) -> np.ndarray:
    """Student's test of each straight line from standard scores to answers, taken alone."""
    x, weight, total = scores.T, observations.weight, observations.weight.sum()
    overall = observations.response @ weight / total
    count, y, squares = (
        np.bincount(observations.kind, each, len(x))[:, None]
        for each in (weight, *(weight * (observations.response - overall) ** n for n in (1, 2)))
    )
    slope = (x * y).sum(axis=0) / total
    variances, dfs = [], []
    for unit in observations.units:
        counts, sums = observations.totals(unit, len(x))
        sums = sums - overall * counts
        rest = total - counts.sum(axis=1)[:, None]
        own_x, own_squares = counts @ x, counts @ x**2
        spread = total - own_squares - own_x**2 / rest
        covariance = slope * total - sums @ x - own_x * sums.sum(axis=1)[:, None] / rest
        # A slope that rests on one participant or item is 0 without it.
        without = covariance / np.where(spread > 1e-9 * total, spread, np.inf)
        variances.append(_jackknife(without - slope))
        # Where a few units have most of the spread in the evidence, only they tell its variance.
        telling = total**2 / np.maximum((own_squares**2).sum(axis=0), 1e-20)
        dfs.append(np.minimum(len(rest) - 1, telling))
    misses = squares - 2 * slope * x * y + count * (slope * x) ** 2
    variance, df = _combined(variances, dfs, (x**2 * misses).sum(axis=0) / total**2)
    t = slope / np.sqrt(np.maximum(variance / observations.spread_left, 1e-24))
    return np.where((slope > 1e-9) & np.isfinite(t), special.stdtr(df, -t), 1.0)


def least_signal(evidence: np.ndarray) -> float:
    """The least share of the variance in mean evidence that is not the luck of a learner's runs.

    `evidence` is by kind and run, with NaN where a kind has fewer runs. This is the one-sided 95%
    limit of Cronbach's alpha, with runs as the raters. Pairs share strings, so the F ratio has
    Greenhouse and Geisser's degrees of freedom. It is 0 for one run, which shows nothing of others.
    """
    runs, mean = np.isfinite(evidence).sum(axis=1), np.nanmean(evidence, axis=1)
    if runs.min() < 2 or np.ptp(mean) <= 1e-12 * np.abs(mean).max():
        return 0.0
    size = np.ptp(mean)
    errors = np.nan_to_num(evidence - mean[:, None]) / size / np.sqrt(runs * (runs - 1))[:, None]
    variances = np.linalg.svd(errors - errors.mean(axis=0), compute_uv=False) ** 2
    if (noise := variances.sum() / (len(mean) * (mean / size).var())) < 1e-12:
        return 1.0
    df = variances.sum() ** 2 / (variances @ variances)
    return max(0.0, 1 - noise * special.fdtri(df, df * (runs.min() - 1), 1 - LEVEL))


def _jackknife(changes: np.ndarray) -> np.ndarray:
    """The variance of each estimate, from its change when each unit is left out."""
    return (changes**2).sum(axis=0) * (len(changes) - 1) / len(changes)


def _combined(
    variances: list[np.ndarray], dfs: list[np.ndarray], of_trials: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The variance over all the units, never less than over one, with Satterthwaite's df."""
    if not variances:
        return np.full(len(of_trials), np.nan), np.ones(len(of_trials))
    if len(variances) == 1:
        return variances[0], dfs[0]
    variance = np.max([*variances, sum(variances) - of_trials], axis=0)
    shares = np.array(variances) / np.where(variance > 0, variance, 1)
    uncertainty = (shares**2 / np.array(dfs)).sum(axis=0)
    return variance, np.clip(1 / np.maximum(uncertainty, 1e-12), np.min(dfs, axis=0), sum(dfs))
