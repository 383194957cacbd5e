"""Is the column that was read as the response really what people answered?"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from learnability.inputs.text import squeeze
from learnability.people.reading.answer_coding import (
    SCORES,
    is_named_like_a_score,
)
from learnability.people.reading.checks.evidence import Doubt, Evidence, depends_only_on
from learnability.people.reading.checks.unread import KEY_NAME, as_responses, is_read_as_score
from learnability.people.reading.columns import RESPONSE_NAMES, setting

_SAY_WHICH = f"Say which is the response with {setting('response')}."


class _Rival(NamedTuple):
    """An unread column that could be the response."""

    column: str
    differs_at: int
    """The first trial on which it says otherwise."""
    is_named: bool
    """Whether it has one of the response's usual names."""
    has_same_words: bool
    """Whether its answers are spelt as the response's are."""


def looks_like_a_key(evidence: Evidence) -> bool:
    """Whether the "response" belongs to the item. A score may be always right, and be no key."""
    if evidence.were_right and all(evidence.were_right):
        return not is_read_as_score(evidence)
    return evidence.is_answer_key(evidence.answers)


def key_read_as_response(evidence: Evidence) -> Iterator[Doubt]:
    """The response looks like an answer key. Does another column look like people's answers?"""
    name, may_name_a_key = evidence.response, _may_name_a_key(evidence.response)
    others = {rival.column: rival.has_same_words or rival.is_named for rival in _rivals(evidence)}
    if may_name_a_key:
        others = dict.fromkeys([*others, *_columns_of_two_keys(evidence)], True)
    cause = f"'{name}' was taken for the response, but it looks like an answer key"
    for column, is_likely in others.items():
        message = f"{cause}, and '{column}' looks like people's answers. {_SAY_WHICH}"
        yield evidence.doubt(None, message, stops=is_likely and not evidence.response_was_named)
    if others or evidence.response_was_named:
        return
    if may_name_a_key or evidence.is_same_for_everyone(evidence.answers):
        holds_no_scores = is_named_like_a_score(name) and not is_read_as_score(evidence)
        is_key = may_name_a_key and len(set(evidence.answers)) > 1 and len(evidence.trials) >= 60
        message = f"{cause}: it is always right, or the same for everyone. {_SAY_WHICH}"
        yield evidence.doubt(None, message, stops=holds_no_scores or is_key)


def second_response(evidence: Evidence) -> Iterator[Doubt]:
    """The response looks like people's answers. Does another column look as much like them?"""
    name = evidence.response

    def ask(column: str, index: int | None, stops: bool) -> Doubt:
        cause = f"both '{name}' and '{column}' could be the response, and they differ."
        return evidence.doubt(index, f"{cause} {_SAY_WHICH}", stops=stops)

    if is_read_as_score(evidence):
        for column, cells in evidence.unread.items():
            if _is_like_its_key(evidence, cells):
                yield ask(column, None, stops=True)
        return
    for column, index, is_named, has_same_words in _rivals(evidence):
        if is_named:
            # One person's file cannot show that `answer` is the same for everyone.
            may_be_key = _may_name_a_key(column) and not evidence.has_shared_items
            yield ask(column, index, stops=not may_be_key or evidence.were_right is not None)
        elif has_same_words and _may_name_a_key(name):
            yield ask(column, index, stops=True)
        elif has_same_words and not evidence.coding.scale:
            is_recoding = depends_only_on(evidence.unread[column], evidence.answers)
            if not is_recoding:
                yield ask(column, index, stops=False)


def _may_name_a_key(column: str) -> bool:
    return squeeze(column) == "answer" or is_named_like_a_score(column)


def _rivals(evidence: Evidence) -> Iterator[_Rival]:
    """The unread columns that could be the response, and would then give other results."""
    coding = evidence.coding
    own_words = set(evidence.answers) | coding.listed
    other_words = (set(SCORES) | set(coding.meanings)) - own_words
    readable = {
        column: responses
        for column, cells in evidence.unread.items()
        if (responses := as_responses(evidence, cells)) and not evidence.is_answer_key(cells)
    }
    for column, responses in readable.items():
        pairs = enumerate(zip(responses, evidence.trials, strict=True))
        differs_at = next((i for i, (own, t) in pairs if own not in (None, t.response)), None)
        if differs_at is None:
            continue
        is_named = squeeze(column) in RESPONSE_NAMES
        if coding.question == "choice":
            sides = (item.target_first for item in evidence.items)
            others = [None if own is None else 1 - own for own in responses]
            is_one_of_two_options = not is_named and others in readable.values()
            if is_one_of_two_options or depends_only_on(responses, sides):
                continue
        if is_named or _could_be_answers(evidence, column):
            has_same_words = other_words.isdisjoint(evidence.unread[column])
            yield _Rival(column, differs_at, is_named, has_same_words)


def _could_be_answers(evidence: Evidence, column: str) -> bool:
    """Whether a column belongs neither to the participant nor to the scoring."""
    cells = evidence.unread[column]
    varies = evidence.varies_within_someone(cells) or len(evidence.people) == 1
    return varies and not KEY_NAME.search(squeeze(column)) and not _is_score(evidence, cells)


def _is_score(evidence: Evidence, cells: list[str]) -> bool:
    """Whether a column only says again which answers were right."""
    were_right = evidence.were_right
    return were_right is not None and len(set(cells)) <= 2 and depends_only_on(cells, were_right)


def _columns_of_two_keys(evidence: Evidence) -> Iterator[str]:
    """Columns that go to and fro between two values, as presses do and blocks do not.

    A few trials may have another, such as a word for no press.
    """
    neighbours = [pair for own in evidence.people.values() for pair in pairwise(own)]
    for column, cells in evidence.unread.items():
        counts = sorted(Counter(filter(None, cells)).values(), reverse=True)
        if len(counts) > 1 and 5 * sum(counts[2:]) < sum(counts) and cells != evidence.answers:
            changes = sum(cells[a] != cells[b] for a, b in neighbours)
            is_own = _could_be_answers(evidence, column) and not evidence.is_answer_key(cells)
            if is_own and changes > len(evidence.people):
                yield column


def _is_like_its_key(evidence: Evidence, cells: list[str]) -> bool:
    """Whether a "score" of 0 or 1 is really the right button, beside the one that was pressed.

    Then it is 1 about half the time, and the pressed button mostly equals it.
    """
    if set(cells) - {""} != set(evidence.answers) or evidence.items[0].target_first is not None:
        return False
    same = fmean(cell == answer for cell, answer in zip(cells, evidence.answers, strict=True))
    return 0.35 <= fmean(evidence.were_right or [0]) <= 0.65 and 0.7 <= same < 1
