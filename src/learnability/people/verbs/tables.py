"""How training showed each verb in each structure, and the tables about typed sentences."""

import pandas as pd

from learnability.people.records import Judgments, Reply
from learnability.people.tables import average, data_frame, in_order
from learnability.people.verbs import production
from learnability.verbs.counts import Counts


def productions(judgments: Judgments, counts: Counts) -> dict[str, pd.DataFrame]:
    sentences = production.score_sentences(judgments.productions)
    sentences = in_order(sentences, "verb", "condition", "participant")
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
        "replies": in_order(replies, "question", "condition", "participant"),
    }


def unseen_cells(counts: Counts) -> list[tuple[str, str]]:
    """The verbs in structures that training shows neither as right nor as wrong."""
    return [cell for cell, how in _shown_as(counts).items() if how == "never shown"]


def training(counts: Counts, table: pd.DataFrame) -> list[str]:
    """How training showed each row's verb in its structure."""
    shown_as = _shown_as(counts)
    return [shown_as[cell] for cell in zip(table["verb"], table["structure"], strict=True)]


def _shown_as(counts: Counts) -> dict[tuple[str, str], str]:
    names = {(1, 0): "grammatical", (0, 1): "ungrammatical", (1, 1): "both", (0, 0): "never shown"}
    return {
        (verb, structure): names[counts.grammatical[i][j] > 0, counts.ungrammatical[i][j] > 0]
        for i, verb in enumerate(counts.verbs)
        for j, structure in enumerate(counts.structures)
    }
