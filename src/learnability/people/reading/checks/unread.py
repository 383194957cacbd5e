"""What an unread column could be: the response, a score or an answer key."""

import re

from learnability.people.reading.answer_coding import (
    SCORES,
    AnswerCoding,
    Item,
    is_named_like_a_score,
)
from learnability.people.reading.checks.evidence import Evidence
from learnability.people.settings import ResponseCoding

KEY_NAME = re.compile(r"corr|cresp|expected")
TIME_NAME = re.compile(r"(?i)(.*[._ ])?(rt|(reaction|response)[._ ]?time|latency)([._ ]\(?m?s\)?)?")
FEW = 0.1
"""The share of trials on which a sound score may differ from ours, as for late answers."""


def is_read_as_score(evidence: Evidence) -> bool:
    """Whether the response column was taken to say only if each answer was right."""
    meanings = {evidence.coding.meanings.get(answer) for answer in set(evidence.answers)}
    is_named = is_named_like_a_score(evidence.response) and set(evidence.answers) <= set(SCORES)
    return evidence.were_right is not None and (is_named or meanings <= {"correct", "incorrect"})


def as_responses(evidence: Evidence, cells: list[str]) -> list[float | None] | None:
    """What each trial's response would be by this column. None if it could not be the response."""
    if 2 * cells.count("") > len(cells):
        return None
    coding = evidence.coding
    usual = AnswerCoding(ResponseCoding(), coding.question, coding.scale)
    known: dict[tuple[str, Item], float | None] = {}
    for cell, item in zip(cells, evidence.items, strict=True):
        if cell and (cell, item) not in known:
            value = coding.value(cell, item)
            known[cell, item] = usual.value(cell, item) if value is None else value
            if known[cell, item] is None:
                return None
    return [known.get(pair) for pair in zip(cells, evidence.items, strict=True)]
