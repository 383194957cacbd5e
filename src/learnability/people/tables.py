"""People's records as data frames, their means, and writing the tables."""

import logging
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import pandas as pd

from learnability.engine.files import Files
from learnability.engine.storage.tidy import to_csv
from learnability.inputs.names import natural_order
from learnability.notes import warn
from learnability.people.records import Answer, Judgments, Participant
from learnability.stats.intervals import half_width

log = logging.getLogger(__name__)
_ROWS_AT_ONCE = 50_000
"""As text, a million trials would take several times the memory of their numbers."""


def participants(study: str, judgments: Judgments) -> pd.DataFrame:
    everyone = in_order(data_frame(judgments.participants, Participant), "participant")
    everyone.insert(4, "included", everyone["left_out"] == "")
    for reason, rows in everyone[~everyone["included"]].groupby("left_out"):
        log.warning("%s: left out (%s): %s", study, reason, ", ".join(rows["participant"]))
    warn(study, *everyone["note"].unique())
    return everyone


def answers(judgments: Judgments) -> pd.DataFrame:
    table = data_frame(judgments.answers, Answer)
    table["share"] = table["yes"] / table["trials"]
    return in_order(table, "verb", "structure", "condition", "participant", "string")


def average(
    table: pd.DataFrame, by: list[str], value: str, limits: tuple[float, float] = (0, 1)
) -> pd.DataFrame:
    """The mean of a value from each participant or seed, with Student's 95% interval."""
    groups = table.dropna(subset=value).groupby(by, sort=False)[value]
    means = groups.agg(n="size", mean="mean", sd="std").reset_index()
    half = half_width(means["sd"], means["n"])
    low, high = (means["mean"] - half).clip(*limits), (means["mean"] + half).clip(*limits)
    return means.assign(low=low, high=high)


def write(files: Files, data: Judgments, /, **tables: pd.DataFrame) -> None:
    """Every table says where its participants came from."""
    for name, table in tables.items():
        labelled = table if "source" in table else table.assign(source=data.source)
        with files.create(f"people_{name}.csv") as file:
            for start in range(0, max(1, len(table)), _ROWS_AT_ONCE):
                part = labelled.iloc[start : start + _ROWS_AT_ONCE]
                file.write(to_csv(part, header=not start).encode())


def data_frame(records: Sequence[Any], kind: type) -> pd.DataFrame:
    columns = list(kind.__annotations__)
    return pd.DataFrame(map(attrgetter(*columns), records), columns=columns)


def in_order(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    def rank(names: pd.Series) -> pd.Series:
        ordered = sorted(names.unique(), key=natural_order)
        return names.map({name: index for index, name in enumerate(ordered)})

    return table.sort_values(list(columns), key=rank, kind="stable", ignore_index=True)
