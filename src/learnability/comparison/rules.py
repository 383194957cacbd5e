"""From a learner's familiarities to its evidence for an answer.

    ratio rule               evidence = log(strength of target) - log(strength of foil)
    standardised difference  evidence = (familiarity of target - that of foil) / SD

A string that is judged alone has no foil. Evidence is the mean over the learner's runs, and a link
(see `measures`) turns it into a prediction. No change of a learner's units changes a prediction.
"""

import numpy as np
from scipy.special import expit

NO_RATIO = "The ratio rule needs strengths, and this learner's scale gives none."
ROUNDING = 1e-12
"""Values that differ by less than this share of their size are taken as equal."""


def evidence(
    rule: str, scale: str, familiarity: np.ndarray, string: np.ndarray, foil: np.ndarray | None
) -> np.ndarray | None:
    """The evidence by candidate and kind of trial, or None if the rule does not apply.

    `familiarity` is by candidate, string and run, with NaN where a string has fewer runs than
    others. `string` and `foil` give each kind of trial's places on its second axis.
    """
    values = log_strength(scale, familiarity) if rule == "ratio" else familiarity
    if values is None:
        return None
    found = []
    for own in values:
        size = np.abs(own[np.isfinite(own)]).max(initial=0) or 1.0
        own = _finite(own / size)
        means = np.nanmean(own, axis=1)
        lead = means[string] if foil is None else means[string] - means[foil]
        if np.ptp(lead) < ROUNDING:
            lead = np.full(len(lead), lead[0])
        if rule == "ratio":
            found.append(lead * size)
        else:
            centre = np.nanmean(own) if foil is None else 0
            found.append((lead - centre) / max(np.nanstd(own), ROUNDING))
    return np.array(found)


def log_strength(scale: str, familiarity: np.ndarray) -> np.ndarray | None:
    """The logarithm of each strength, or None if there are negative weights, which have none."""
    with np.errstate(divide="ignore"):
        if scale == "log probability":
            return familiarity
        if scale == "negative error":
            return -np.log(np.abs(familiarity))
        if scale == "associative strength":
            return np.log(np.maximum(familiarity, 0))
        return None if (familiarity < 0).any() else np.log(familiarity)


def luce_ratio(scale: str, target: np.ndarray, foil: np.ndarray) -> np.ndarray:
    """target / (target + foil) in strengths, with nothing fitted. Two strengths of 0 tie."""
    logs = log_strength(scale, np.array([target, foil], float))
    if logs is None:
        return np.full(np.shape(target), np.nan)
    with np.errstate(invalid="ignore"):
        return expit(np.where(logs[0] == logs[1], 0, logs[0] - logs[1]))


def _finite(values: np.ndarray) -> np.ndarray:
    """An infinite value, such as the log of a strength of 0, is put one SD beyond all the others.

    Left as it was, it would pin the prediction at certainty, whatever the link's slope.
    """
    known = values[np.isfinite(values)]
    if not len(known):
        return np.sign(values)
    beyond = known.std() if np.ptp(known) >= ROUNDING else 1.0
    return np.clip(values, known.min() - beyond, known.max() + beyond)
