"""The shape of the curve over conditions, judged by paired 95% intervals that exclude 0."""

from itertools import pairwise

import numpy as np
import pandas as pd

from learnability.sequences.scores import SCORES
from learnability.stats.intervals import Interval, mean_interval


def by_seed(scores: pd.DataFrame, conditions: list[str], column: str = "percent") -> pd.DataFrame:
    """A row for each seed, and a column for each condition."""
    return scores.pivot(index="seed", columns="condition", values=column).reindex(
        columns=conditions
    )


def steps(wide: np.ndarray) -> list[Interval]:
    """From each condition to the next."""
    return [mean_interval(after - before) for before, after in pairwise(wide.T)]


def dips(wide: np.ndarray) -> list[tuple[Interval, Interval]]:
    """For each inner condition, how far the first and the last condition lie above it."""
    first, *inner, last = wide.T
    return [(mean_interval(first - each), mean_interval(last - each)) for each in inner]


def full_shape(wide: np.ndarray) -> str:
    """The first that holds. A curve that is upside down has the opposite shape."""
    if wide.shape[1] < 2:
        return "unresolved"
    for holds, upright, inverted in (
        (_rises, "rise", "fall"),
        (_dips, "U", "inverted U"),
        (_rises_in_part, "partial rise", "partial fall"),
    ):
        if holds(wide):
            return upright
        if holds(-wide):
            return inverted
    return "unresolved"


def _rises(wide: np.ndarray) -> bool:
    return all(step.low > 0 for step in steps(wide))


def _dips(wide: np.ndarray) -> bool:
    return any(left.low > 0 and right.low > 0 for left, right in dips(wide))


def _rises_in_part(wide: np.ndarray) -> bool:
    """The last condition is above the first, and no step is down."""
    overall = mean_interval(wide[:, -1] - wide[:, 0])
    return overall.low > 0 and not any(step.high < 0 for step in steps(wide))


def curve_shape(wide: np.ndarray) -> dict[str, object]:
    """`shape` tells only a rise and a U from the rest, and `full_shape` names them all."""
    shape = full_shape(wide)
    ends = mean_interval(wide[:, 0] - wide[:, -1])
    return {
        "shape": shape if shape in ("rise", "U") else "unresolved",
        "first_beats_last": ends.low > 0,
        "first_minus_last": ends.estimate,
        "low": ends.low,
        "high": ends.high,
        "full_shape": shape,
    }


def shapes(by_epoch: pd.DataFrame, conditions: list[str]) -> pd.DataFrame:
    """The shape for each learner, test and score, at each epoch that all conditions reached."""
    by = ["learner", "test", "epoch"]
    wide = by_epoch.pivot(index=[*by, "seed"], columns="condition", values=list(SCORES))
    wide = wide.reindex(columns=pd.MultiIndex.from_product([list(SCORES), conditions]))
    values = wide.to_numpy(float).reshape(len(wide), len(SCORES), len(conditions))
    rows = []
    for cell, places in sorted(wide.groupby(by).indices.items()):
        for score, own in zip(SCORES, values[places].swapaxes(0, 1), strict=True):
            if not np.isnan(own).all(axis=0).any():
                rows.append(dict(zip(by, cell, strict=True)) | {"score": score} | curve_shape(own))
    columns = [*by, "score", *curve_shape(np.zeros((1, 1)))]
    columns.insert(-1, "note")  # the step fills it in
    return pd.DataFrame(rows, columns=columns)
