"""Intervals that allow for the choice of both participants and items (Owen, 2007)."""

import numpy as np
import pandas as pd
from scipy import sparse

from learnability.learners.streams import Stream, stream

RESAMPLES = 2000
_AT_ONCE = 10_000_000
"""Resamples times participants or items. It bounds the memory."""


def resampled_means(values: np.ndarray, participants: pd.Series, items: pd.Series) -> np.ndarray:
    """The mean of each column of `values` in each resample. NaN in `values` is left out.

    Participants and items are each drawn with replacement. A trial counts as often as its
    participant was drawn, times as often as its item was.
    """
    random = np.random.Generator(stream(1, Stream.RESAMPLING))
    people, things = (pd.factorize(each, sort=True)[0] for each in (participants, items))
    tables = [
        sparse.csr_array((column, (things, people)))
        for own in values.T
        for column in (np.nan_to_num(own), 1.0 * ~np.isnan(own))
    ]
    size = max(1, _AT_ONCE // max(tables[0].shape))
    pieces = [min(size, RESAMPLES - start) for start in range(0, RESAMPLES, size)]

    def drawn(units: np.ndarray, resamples: int) -> np.ndarray:
        count = units.max() + 1
        return random.multinomial(count, np.full(count, 1 / count), resamples).T

    totals = []
    for resamples in pieces:
        drawn_people, drawn_things = drawn(people, resamples), drawn(things, resamples)
        totals.append([((table @ drawn_people) * drawn_things).sum(axis=0) for table in tables])
    sums = np.concatenate(totals, axis=1)
    with np.errstate(invalid="ignore"):
        return (sums[::2] / sums[1::2]).T


def central(resamples: np.ndarray) -> tuple[float, float]:
    """The bounds of the central 95%, without any NaN."""
    known = resamples[~np.isnan(resamples)]
    low, high = np.quantile(known, (0.025, 0.975)) if len(known) else (np.nan, np.nan)
    return float(low), float(high)
