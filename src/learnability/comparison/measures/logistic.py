"""The link and the loss for any answer that is one of two.

P(answer is 1) = lapse / 2 + (1 - lapse) / (1 + exp(-(intercept + slope * evidence)))
"""

import numpy as np
from scipy.special import expit, logit

from learnability.comparison.measures.judgment import Judgment
from learnability.comparison.measures.measure import Link, centred, least_bits

LAPSES = np.array([0, 0.05, 0.1, 0.2, 0.35])
LAPSE_COST = 1.92
"""The log likelihood that lapses must gain to be kept: a likelihood-ratio test at 5%."""
SLOPE_SD = 10
"""Of a weak normal prior, in log odds for an SD of evidence. It keeps the slope finite where the
evidence divides the answers perfectly."""
_MOST_STEPS, _LONGEST_STEP, _SMALLEST_GAIN = 60, 5, 1e-7


class Logistic(Judgment):
    in_bits = True

    def fit(self, evidence: np.ndarray, mean: np.ndarray, weight: np.ndarray) -> Link:
        scores, centre, sd = centred(evidence, weight)
        total = weight.sum(axis=1)
        margin = 0.5 / (total + 1)
        overall = np.clip((weight * mean).sum(axis=1) / total, margin, 1 - margin)
        intercept, slope, lapse = logit(overall), np.zeros(len(total)), np.zeros(len(total))
        loss = (weight * _surprise(overall[:, None], mean)).sum(axis=1)

        # Where answers do not rise with the evidence, the best slope of 0 or more is 0.
        rising = np.flatnonzero((weight * scores * mean).sum(axis=1) > 1e-10 * total)
        fits, lapses = rising.repeat(len(LAPSES)), np.tile(LAPSES, len(rising))
        found = _climb(scores[fits], mean[fits], weight[fits], lapses, intercept[fits])
        intercepts, slopes, losses = (each.reshape(-1, len(LAPSES)) for each in found)
        losses = losses + LAPSE_COST * (LAPSES > 0)
        best = np.arange(len(rising)), losses.argmin(axis=1)
        intercept[rising], slope[rising] = intercepts[best], slopes[best]
        lapse[rising], loss[rising] = LAPSES[best[1]], losses[best]
        return Link(intercept - slope * centre / sd, slope / sd, lapse, margin, loss / np.log(2))

    def predict(self, link: Link, evidence: np.ndarray) -> np.ndarray:
        chance = link.lapse / 2 + (1 - link.lapse) * expit(link.intercept + link.slope * evidence)
        return np.clip(chance, link.margin, 1 - link.margin)

    def loss(self, predicted: np.ndarray, response: np.ndarray) -> np.ndarray:
        return _surprise(predicted, response) / np.log(2)

    def least_loss(self, mean: np.ndarray, variance: np.ndarray, count: np.ndarray) -> np.ndarray:
        """The entropy of the answers, with a correction for a small sample."""
        shares = np.array([mean, 1 - mean])
        alike = np.maximum(np.rint(shares * count), 1)
        # From ten answers on there is little bias left, and a test has few items to average over.
        return (shares * least_bits(alike, count, by_parity=count < 10)).sum(axis=0)

    def draw(self, predicted: np.ndarray, random: np.random.Generator, sd: float) -> np.ndarray:
        return (random.random(predicted.shape) < predicted).astype(float)


def _surprise(chance: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Minus the log likelihood of an answer, where `mean` is the share of answers that are 1."""
    return -mean * np.log(chance) - (1 - mean) * np.log(1 - chance)


def _climb(
    scores: np.ndarray, mean: np.ndarray, weight: np.ndarray, lapse: np.ndarray, start: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's intercept, slope and loss, by Fisher scoring. A step that fails is halved."""
    best, least = np.column_stack([start, np.zeros(len(start))]), np.full(len(start), np.inf)
    step, rows = np.zeros_like(best), np.arange(len(start))
    for _ in range(_MOST_STEPS):
        if not len(rows):
            break
        x, y, n, guess = scores[rows], mean[rows], weight[rows], lapse[rows, None]
        tried = best[rows] + step[rows]
        tried[:, 1] = np.maximum(tried[:, 1], 0)
        curve = expit(np.clip(tried[:, :1] + tried[:, 1:] * x, -30, 30))
        chance = guess / 2 + (1 - guess) * curve
        loss = (n * _surprise(chance, y)).sum(axis=1) + (tried[:, 1] / SLOPE_SD) ** 2 / 2

        rise = (1 - guess) * curve * (1 - curve)
        precision = n * rise / (chance * (1 - chance))
        miss, information = precision * (y - chance), precision * rise
        by_intercept = miss.sum(axis=1)
        by_slope = (miss * x).sum(axis=1) - tried[:, 1] / SLOPE_SD**2
        a = information.sum(axis=1) + 1e-6
        b = (information * x).sum(axis=1)
        c = (information * x * x).sum(axis=1) + 1 / SLOPE_SD**2
        onward = np.column_stack([c * by_intercept - b * by_slope, a * by_slope - b * by_intercept])
        onward /= (a * c - b * b)[:, None]
        promise = onward[:, 0] * by_intercept + onward[:, 1] * by_slope
        onward /= np.maximum(1, np.abs(onward).max(axis=1, keepdims=True) / _LONGEST_STEP)

        better = loss < least[rows]
        best[rows[better]], least[rows[better]] = tried[better], loss[better]
        step[rows] = np.where(better[:, None], onward, step[rows] / 2)
        rows = rows[np.where(better, promise, np.abs(step[rows]).max(axis=1)) > _SMALLEST_GAIN]
    return best[:, 0], best[:, 1], least
