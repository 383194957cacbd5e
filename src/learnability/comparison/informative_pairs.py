"""Which pairs of strings would tell learners apart, in a test that is yet to be written."""

import numpy as np
from scipy.special import expit, logit

from learnability.comparison import rules

MOST_USES = 4
"""Of one string in a test, as when each of four words meets each of four foils."""


def of_equal_length(strings: np.ndarray, targets: int) -> np.ndarray:
    """Each of the first `targets` strings, with each later one that has as many words."""
    lengths = np.array([len(string.split()) for string in strings])
    return np.argwhere(lengths[:targets, None] == lengths[targets:]) + np.array([0, targets])


def chances_of_target(familiarity: np.ndarray, pairs: np.ndarray, accuracy: float) -> np.ndarray:
    """How often people who are one learner's runs choose each target. The runs are the rows."""
    leads = rules.evidence("standardised", "", familiarity[..., None], *pairs.T)
    assert leads is not None
    typical = np.sqrt((leads**2).mean()) or 1
    return expit(logit(accuracy) * leads / typical).mean(axis=0)


def disagreement(chances: np.ndarray) -> np.ndarray:
    """For each pair, the widest gap between two learners' chances of choosing its target."""
    return np.ptp(chances, axis=0)


def best_test(chances: np.ndarray, pairs: np.ndarray, count: int) -> list[int]:
    """Up to `count` pairs, of which each adds most to those before it.

    `chances` is by learner and pair, and `pairs` has the numbers of each pair's two strings.

    The pairs with the most disagreement may make a poor test. If one learner leads another by the
    same amount on all of them, a link's intercept makes up the gap. So each step takes the pair
    that leaves most of every learner's pattern unexplained by a rising line through each rival's.
    """
    rivals = np.vstack([chances, np.zeros(chances.shape[1])])  # the last is the mean alone
    own, rival = chances[:, None], rivals[None]
    chosen, uses = [int(disagreement(chances).argmax())], np.zeros(pairs.max() + 1, int)

    def total(values: np.ndarray) -> np.ndarray:
        """Over the pairs that are chosen, and each possible next one."""
        return values[..., chosen].sum(axis=-1, keepdims=True) + values

    while len(chosen) < count:
        uses[pairs[chosen[-1]]] += 1
        is_open = (uses[pairs] < MOST_USES).all(axis=1)
        is_open[chosen] = False
        if not is_open.any():
            break
        size, own_sum, rival_sum = len(chosen) + 1, total(own), total(rival)
        shared = (total(own * rival) - own_sum * rival_sum / size).clip(0)
        explained = shared**2 / (total(rival**2) - rival_sum**2 / size).clip(1e-12)
        unexplained = (total(own**2) - own_sum**2 / size - explained).clip(0)
        # Roots, so that two learners that are still alike count for more than two that are not.
        gain = np.sqrt(unexplained).sum(axis=(0, 1))
        chosen.append(int(np.where(is_open, gain.round(6), -1).argmax()))
    return chosen
