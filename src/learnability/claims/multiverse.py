"""What holds across the readings of a multiverse."""

import pandas as pd

from learnability.claims.verdict import INCONCLUSIVE, NOT_REPRODUCED, REPRODUCED, UNCHECKED
from learnability.sequences.published import PublishedMean
from learnability.stats.intervals import welch_interval

FAILS = "not reproduced"
"""NOT_REPRODUCED speaks of the default reading. This takes its place under any reading."""


def numbered(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """The readings' tables as one. They are numbered from 1, which is the study itself."""
    stacked = pd.concat(dict(enumerate(tables, start=1)), names=["reading"])
    return stacked.reset_index("reading").reset_index(drop=True)


def claim_shares(verdicts: pd.DataFrame) -> pd.DataFrame:
    """For each claim, how many readings give each verdict."""
    kinds = [REPRODUCED, INCONCLUSIVE, FAILS, UNCHECKED]
    counts = pd.crosstab(verdicts["claim"], verdicts["verdict"].replace(NOT_REPRODUCED, FAILS))
    counts = counts.reindex(index=verdicts["claim"].unique(), columns=kinds, fill_value=0)
    readings = counts.sum(axis=1)
    table = counts.set_axis([kind.replace(" ", "_") for kind in kinds], axis=1)
    table.insert(0, "readings", readings)
    table["percent_reproduced"] = 100 * counts[REPRODUCED] / readings
    return table.rename_axis("claim").reset_index()


def compatibility(means: pd.DataFrame, published: list[PublishedMean]) -> pd.DataFrame:
    """At each reading and epoch: does every difference from a published mean allow 0?

    `means` and `published` are of one learner, by each test set's own score. Compatible means not
    ruled out, and no more than that.
    """
    theirs = {(p.test, p.condition): p for p in published}
    rows = []
    for (reading, epoch), own in means.groupby(["reading", "epoch"], sort=False):
        intervals = [
            welch_interval(row.mean - p.mean, (row.sd, p.sd), (row.n, p.n))
            for row in own.itertuples()
            if (p := theirs.get((row.test, row.condition)))
            and p.sd is not None
            and p.n is not None
            and min(p.n, row.n) > 1
        ]
        if intervals and len(intervals) == len(theirs):
            largest = max(abs(each.estimate) for each in intervals)
            rows.append((reading, epoch, all(each.holds(0) for each in intervals), largest))
    return pd.DataFrame(rows, columns=["reading", "epoch", "compatible", "largest_difference"])
