"""Were trials saved twice, under one participant's name or under two?"""

import math
import re
from collections import Counter
from collections.abc import Iterator

from learnability.inputs.text import fold
from learnability.people.reading.answer_coding import Item
from learnability.people.reading.checks.evidence import Doubt, Evidence, depends_only_on
from learnability.people.reading.checks.unread import TIME_NAME

_FEWEST_ROWS = 4
_BEYOND_HABIT = 10
"""People do not give so many unusual answers, and then repeat every one of them."""
_ROW_NUMBERS = re.compile(r"(unnamed: \d+|\.\.\.\d+)?")
"""The header over the row numbers that pandas and R add when they save a table."""
_NAMED_AS_A_COPY = re.compile(r"(?i)\bcopy\b|_copy|\(\d+\)$")

Trial = tuple[Item, str, tuple[str, ...]]
"""The item, the answer and the unread cells."""


def check_copies(evidence: Evidence) -> Iterator[Doubt]:
    """Steady people repeat their answers, but not their times, nor all of many slips."""
    headers = evidence.trials[0].table.unclear
    columns = [
        cells
        for column, cells in evidence.unread.items()
        if not _ROW_NUMBERS.fullmatch(fold(headers.get(column, column)))
    ]
    people = {
        name: tuple(
            (evidence.items[i], evidence.answers[i], tuple(cells[i] for cells in columns))
            for i in own
        )
        for name, own in evidence.people.items()
    }
    people = {name: own for name, own in people.items() if len(set(own)) >= _FEWEST_ROWS}
    yield from _rows_twice(evidence, people)
    yield from _people_twice(evidence, people)


def _rows_twice(evidence: Evidence, people: dict[str, tuple[Trial, ...]]) -> Iterator[Doubt]:
    copies = {name: math.gcd(*Counter(own).values()) for name, own in people.items()}
    copied = [name for name in copies if copies[name] > 1]
    timed = next((name for name in copied if _is_timed(evidence, name)), None)
    unusual = 0
    if copied and len(copied) == len(people):
        slips = _unusual_answers(evidence)
        unusual = sum(slips[name] // copies[name] for name in copied)
    if timed or unusual > 1:
        name = timed or copied[0]
        cause = (
            f"every row of '{name}' comes {copies[name]} times, alike in every column. If the "
            "trials were saved more than once, remove the copies, in the file or with "
            "judgments.prepare. If each row is a trial of its own, add a column that numbers them."
        )
        stops = bool(timed) or unusual >= _BEYOND_HABIT
        yield evidence.doubt(evidence.people[name][0], cause, stops=stops)


def _people_twice(evidence: Evidence, people: dict[str, tuple[Trial, ...]]) -> Iterator[Doubt]:
    """Where people share an order of items, two may well give the same answers."""
    orders = Counter(tuple(item for item, *_ in own) for own in people.values())
    first: dict[tuple[Trial, ...], str] = {}
    for name, own in people.items():
        if (other := first.setdefault(own, name)) == name:
            continue
        is_named = any(map(_NAMED_AS_A_COPY.search, (name, other)))
        is_sure = is_named or _is_timed(evidence, name)
        has_own_order = len(orders) > 2 and orders.total() == len(orders) + 1
        if is_sure or (has_own_order and len(own) >= 2 * _FEWEST_ROWS):
            yield evidence.doubt(evidence.people[name][0], same_person(name, other), stops=is_sure)


def same_person(name: str, other: str) -> str:
    """What to tell the user about two participants whose trials are alike."""
    return (
        f"'{name}' and '{other}' have the same trials and answers, in the same order. If one is a "
        "copy of the other, remove it, or list it under judgments.exclude."
    )


def _is_timed(evidence: Evidence, name: str) -> bool:
    """Whether a column measures this person's trials, and neither counts them nor their items."""
    for column, cells in evidence.unread.items():
        own = {cells[index] for index in evidence.people[name]} - {""}
        if len(own) < _FEWEST_ROWS or not all(re.fullmatch(r"-?\d+([.,]\d+)?", c) for c in own):
            continue
        is_fine = any(not cell.isdecimal() for cell in own)
        if TIME_NAME.fullmatch(column) or (is_fine and not depends_only_on(cells, evidence.items)):
            return True
    return False


def _unusual_answers(evidence: Evidence) -> Counter[str]:
    """How many of each person's answers are wrong or, if none can be, not the item's commonest."""
    given = Counter((trial.item, trial.response) for trial in evidence.trials)
    commonest = {item: response for (item, response), _ in reversed(given.most_common())}
    usual = evidence.were_right or [t.response == commonest[t.item] for t in evidence.trials]
    return Counter(t.participant for t, ok in zip(evidence.trials, usual, strict=True) if not ok)
