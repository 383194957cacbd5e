"""Results that have a direction but no size to predict: a preference, or the order of a few means.

Each function takes a learner's graded evidence, with a value for each of its runs.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from learnability.comparison.published_means import Means
from learnability.stats.intervals import Z_95, Interval, mean_interval, welch_interval

EFFECT, NO_EFFECT, REVERSED, DID_NOT_LEARN = "effect", "no effect", "reversed", "did not learn"
LEAST_EFFECT = 0.3
"""Cohen's d over runs. With 96 runs, chance gives so much about once in 500 times."""
LEAST_STEP = 0.05
"""A smaller change from one mean to another, as a share of the larger evidence, is no change."""
_DECIMALS = 12


def effect_size(leads: np.ndarray) -> Interval:
    """Cohen's d with its 95% interval. It is infinite if every run has the same lead."""
    mean, sd = round(leads.mean(), _DECIMALS), round(leads.std(ddof=1), _DECIMALS)
    if not sd:
        d = float(np.copysign(np.inf, mean)) if mean else 0.0
        return Interval(d, d, d)
    d = mean / sd
    reach = Z_95 * np.sqrt((1 + d**2 / 2) / len(leads))  # Hedges and Olkin (1985)
    return Interval(d, d - reach, d + reach)


def is_effect(leads: np.ndarray) -> bool:
    d = effect_size(leads)
    return d.estimate >= LEAST_EFFECT and d.low > 0


def verdict(leads: np.ndarray, untrained: np.ndarray, check: np.ndarray) -> str:
    """What the leads of targets over foils show. A lead that it had untrained is no effect.

    `check` has the leads of strings that it heard over the same words in another order.
    """
    for sign, name in ((1, EFFECT), (-1, REVERSED)):
        is_learned = not is_effect(sign * untrained) or is_effect(sign * (leads - untrained))
        if is_effect(sign * leads) and is_learned:
            return name
    return NO_EFFECT if is_effect(check) else DID_NOT_LEARN


def is_small_beside(leads: np.ndarray, effects: Sequence[np.ndarray]) -> bool:
    """Whether leads are under half of each of these effects, and reliably less.

    A learner without noise always leans one way or the other. So where people showed no effect, it
    is enough that its lead is small beside those where they showed one.
    """
    for other in effects:
        sds, sizes = (other.std(ddof=1), leads.std(ddof=1)), (len(other), len(leads))
        is_less = welch_interval(other.mean() - leads.mean(), sds, sizes).low > 0
        if not (is_less and abs(leads.mean()) < other.mean() / 2):
            return False
    return True


def shape(evidence: np.ndarray) -> list[str]:
    """Whether evidence, by mean and run, reliably rises or falls from each mean to the next."""
    return [_STEPS[_direction(before, after)] for before, after in pairwise(evidence)]


def shape_of_means(means: Means) -> list[str]:
    """The same for people's means as they stand, whether or not the steps are reliable."""
    return [_STEPS[int(np.sign(after - before))] for before, after in pairwise(means.mean)]


def has_order(evidence: np.ndarray, means: Means, chance: float | None) -> bool:
    """Whether a learner has each difference that is reliable in people, and reverses no other.

    If the means have a chance level, it counts as one more of them, whose evidence is 0.
    """
    mean, se = means.mean, means.se
    if chance is not None:
        mean, se = np.append(mean, chance), np.append(se, 0)
        evidence = np.vstack([evidence, np.zeros(evidence.shape[1])])
    for a, b in combinations(range(len(mean)), 2):
        theirs, ours = np.sign(mean[b] - mean[a]), _direction(evidence[a], evidence[b])
        is_reliable = abs(mean[b] - mean[a]) > Z_95 * np.hypot(se[a], se[b])
        if ours != theirs and (is_reliable or ours):
            return False
    return True


_STEPS = {1: "rises", 0: "level", -1: "falls"}


def _direction(before: np.ndarray, after: np.ndarray) -> int:
    change = mean_interval((after - before).round(_DECIMALS))
    size = max(abs(np.nanmean(before)), abs(np.nanmean(after)))
    is_real = (change.low > 0 or change.high < 0) and abs(change.estimate) >= LEAST_STEP * size
    return int(np.sign(change.estimate)) if is_real else 0
