"""Intervals that allow for the choice of both participants and items (Owen, 2007)."""

import numpy as np
import pandas as pd
from scipy import sparse

from learnability.learners.streams import Stream, stream

RESAMPLES = 2000


def resampled_means(values: np.ndarray, participants: pd.Series, items: pd.Series) -> np.ndarray:
    """The mean of each column of `values` in each resample. NaN in `values` is left out.

    Participants and items are each drawn with replacement. A trial counts as often as its
    participant was drawn, times as often as its item was.
    """
    random = np.random.Generator(stream(1, Stream.RESAMPLING))
    people, things = (pd.factorize(each, sort=True)[0] for each in (participants, items))
    drawn_people, drawn_things = (
        random.multinomial(size, np.full(size, 1 / size), RESAMPLES)
        for size in (people.max() + 1, things.max() + 1)
    )

    def totals(column: np.ndarray) -> np.ndarray:
        table = sparse.csr_array((column, (people, things)))
        return ((drawn_people @ table) * drawn_things).sum(axis=1)

    with np.errstate(invalid="ignore"):
        means = [totals(np.nan_to_num(c)) / totals(1.0 * ~np.isnan(c)) for c in values.T]
    return np.array(means).T


def central(resamples: np.ndarray) -> tuple[float, float]:
    """The bounds of the central 95%, without any NaN."""
    known = resamples[~np.isnan(resamples)]
    low, high = np.quantile(known, (0.025, 0.975)) if len(known) else (np.nan, np.nan)
    return float(low), float(high)
