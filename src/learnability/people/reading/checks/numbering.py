"""Do answers that are kept apart from the log count their trials from where it does?"""

from collections.abc import Iterator
from dataclasses import dataclass

from learnability.inputs.cells import Row, label
from learnability.people.reading.answer_coding import logged_answer
from learnability.people.reading.checks.evidence import Doubt


@dataclass(frozen=True)
class Numbered:
    """One person's rows, with or without an answer, beside their log."""

    rows: dict[int, Row]
    """By place in the log, if both count alike. A row with no answer may lie outside it."""
    heard: list[str]
    word_columns: list[str]
    """Those that may name a word: the guess or key, and the word that was shown."""


def check_numbering(people: list[Numbered], first: int, place: str) -> Iterator[Doubt]:
    """A doubt, if the answers would also fit a log that counts from 0 and not 1, or the reverse.

    `first` is the number of the log's first trial.
    """
    if not people:
        return
    before = {min(own.rows) for own in people}
    after = {len(own.heard) - 1 - max(own.rows) for own in people}
    # Each person's spare trials at the end towards which the answers would move, and at the other.
    ahead, behind = (after, before) if first else (before, after)
    if min(ahead) < 1:
        return
    lead = _lead_of_shift(people, 1 if first else -1)
    is_shown = lead >= 3 or min(behind) == -1
    if lead <= -3 or not (is_shown or first == 0 or (min(ahead), min(behind)) == (1, 0)):
        return
    yield Doubt(
        f"{place}: the log counts trials from {first}, but these answers "
        f"{'seem to' if is_shown else 'may'} count from {1 - first}, which would set each beside "
        f"the wrong word. If so, {'add 1 to' if first else 'take 1 from'} their trials with "
        "judgments.prepare. If not, add a row with a blank answer for the "
        f"{'last' if first else 'first'} trial.",
        stops=is_shown,
    )


def _lead_of_shift(people: list[Numbered], shift: int) -> float:
    """A sign test's z, for the rows' naming the word `shift` trials on and not their own."""
    lead = differing = 0
    for own in people:
        words = dict(enumerate(map(label, own.heard)))
        for place, row in own.rows.items():
            for column in own.word_columns:
                named = logged_answer(row[column])
                gain = (named == words.get(place + shift)) - (named == words.get(place))
                lead, differing = lead + gain, differing + abs(gain)
    return lead / max(differing, 1) ** 0.5
