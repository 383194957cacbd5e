"""People's records as data frames, and the tables about their typed sentences."""

import logging
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import pandas as pd

from learnability.engine.files import Files
from learnability.engine.storage.tidy import to_csv
from learnability.inputs.names import natural_order
from learnability.notes import warn
from learnability.people import production
from learnability.people.records import Answer, Judgments, Participant, Reply
from learnability.people.verb_judgments import average
from learnability.verbs.counts import Counts

log = logging.getLogger(__name__)
_ROWS_AT_ONCE = 50_000
"""As text, a million trials would take several times the memory of their numbers."""


def participants(study: str, judgments: Judgments) -> pd.DataFrame:
    everyone = _in_order(data_frame(judgments.participants, Participant), "participant")
    everyone.insert(4, "included", everyone["left_out"] == "")
    for reason, rows in everyone[~everyone["included"]].groupby("left_out"):
        log.warning("%s: left out (%s): %s", study, reason, ", ".join(rows["participant"]))
    warn(study, *everyone["note"].unique())
    return everyone


def answers(judgments: Judgments) -> pd.DataFrame:
    table = data_frame(judgments.answers, Answer)
    table["share"] = table["yes"] / table["trials"]
    return _in_order(table, "verb", "structure", "condition", "participant", "string")


def productions(judgments: Judgments, counts: Counts) -> dict[str, pd.DataFrame]:
    sentences = production.score_sentences(judgments.productions)
    sentences = _in_order(sentences, "verb", "condition", "participant")
    shares, by = production.shares(sentences, counts.structures), ["verb", "condition"]
    unscorable = sentences["structure"] == ""
    means = (
        unscorable.groupby([sentences[name] for name in by], sort=False)
        .agg(typed="size", unscorable="sum")
        .reset_index()
        .merge(pd.DataFrame({"structure": counts.structures}), how="cross")
        .merge(average(shares, [*by, "structure"], "share"), how="left")
    )
    means["n"] = means["n"].fillna(0).astype(int)
    replies = data_frame(judgments.replies, Reply)
    return {
        "sentences": sentences,
        "unscorable": sentences[unscorable].drop(columns=["structure", "slips"]),
        "productions": means.assign(unit="participant", training=training(counts, means)),
        "replies": _in_order(replies, "question", "condition", "participant"),
    }


def unseen_cells(counts: Counts) -> list[tuple[str, str]]:
    """The verbs in structures that training shows neither as right nor as wrong."""
    return [cell for cell, how in _shown_as(counts).items() if how == "never shown"]


def training(counts: Counts, table: pd.DataFrame) -> list[str]:
    """How training showed each row's verb in its structure."""
    shown_as = _shown_as(counts)
    return [shown_as[cell] for cell in zip(table["verb"], table["structure"], strict=True)]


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


def _in_order(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    def rank(names: pd.Series) -> pd.Series:
        ordered = sorted(names.unique(), key=natural_order)
        return names.map({name: index for index, name in enumerate(ordered)})

    return table.sort_values(list(columns), key=rank, kind="stable", ignore_index=True)


def _shown_as(counts: Counts) -> dict[tuple[str, str], str]:
    names = {(1, 0): "grammatical", (0, 1): "ungrammatical", (1, 1): "both", (0, 0): "never shown"}
    return {
        (verb, structure): names[counts.grammatical[i][j] > 0, counts.ungrammatical[i][j] > 0]
        for i, verb in enumerate(counts.verbs)
        for j, structure in enumerate(counts.structures)
    }
