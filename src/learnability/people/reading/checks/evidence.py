"""The trials as they were read, beside the columns that were not read. The checks compare them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from learnability.inputs.cells import MISSING, Row, Table
from learnability.inputs.text import fold
from learnability.people.reading.answer_coding import AnswerCoding, Item, logged_answer
from learnability.people.reading.columns import Columns
from learnability.people.settings import JudgmentSettings


@dataclass(frozen=True, slots=True)
class AnsweredTrial:
    """One trial as it was read, with the row that it came from."""

    participant: str
    item: Item
    answer: str
    """As it was logged."""
    response: float
    """As it was read, from 0 to 1."""
    table: Table
    row: Row


class Doubt(NamedTuple):
    """A sign that the files were misread, with the setting that decides."""

    message: str
    stops: bool
    """If not, the reading is probably right, and the run goes on with a warning."""


class Evidence:
    """The answered trials of all files whose columns have the same roles, in the files' order."""

    def __init__(
        self,
        trials: list[AnsweredTrial],
        columns: Columns,
        coding: AnswerCoding,
        settings: JudgmentSettings,
    ) -> None:
        self.trials, self.coding, self.settings = trials, coding, settings
        self.response = columns["response"] or ""
        self.response_was_named = settings.columns.response is not None
        self.items = [trial.item for trial in trials]
        self.sentences = [(i.condition, i.verb, i.structure, i.string, i.foil) for i in self.items]
        """The items, whichever side a target was on."""
        self.answers = [trial.answer for trial in trials]
        self.people: dict[str, list[int]] = {}
        """The places of each participant's trials, in all the lists here."""
        for index, trial in enumerate(trials):
            self.people.setdefault(trial.participant, []).append(index)
        tables = {id(trial.table): trial.table for trial in trials}.values()
        names = dict.fromkeys(name for table in tables for name in table.columns)
        read = {fold(name) for name in columns.values() if name}
        self.unread = {name: self._cells(name) for name in names if fold(name) not in read}
        """Each unread column's cell on each trial, without its case. A missing value is ""."""

    def _cells(self, column: str) -> list[str]:
        cells = [trial.row.cells.get(column, "") for trial in self.trials]
        answers = {cell: logged_answer(cell) for cell in set(cells)}
        blank = MISSING | self.coding.missing | {"undefined"}  # OpenSesame's word for it
        return ["" if answers[cell] in blank else answers[cell] for cell in cells]

    @cached_property
    def were_right(self) -> list[bool] | None:
        """Whether each answer was right, by our reading. None for verbs and for ratings."""
        if self.coding.scale or self.items[0].grammatical is None:
            return None
        return [trial.response == trial.item.grammatical for trial in self.trials]

    @cached_property
    def leads(self) -> list[float]:
        """How far each answer leans towards the right one. With no knowledge, their mean is 0.

        A liking for yes, or for high ratings, is taken out. For verbs, all are 0.
        """
        responses = [trial.response for trial in self.trials]
        if self.coding.question == "choice":
            return [response - 0.5 for response in responses]
        legal = [float(bool(item.grammatical)) for item in self.items]
        usual, share = fmean(responses), fmean(legal)
        return [(r - usual) * (own - share) for r, own in zip(responses, legal, strict=True)]

    @cached_property
    def _right_answers(self) -> list[tuple[bool | None, bool | None]]:
        return [(item.grammatical, item.target_first) for item in self.items]

    def varies_within_someone(self, values: Sequence[Hashable]) -> bool:
        """Whether the values differ between one person's trials, and so do not describe people."""
        return any(len({values[i] for i in own} - {""}) > 1 for own in self.people.values())

    @cached_property
    def has_shared_items(self) -> bool:
        """Whether most trials' items were seen by several people."""
        seen_by: dict[Item, set[str]] = {}
        for trial in self.trials:
            seen_by.setdefault(trial.item, set()).add(trial.participant)
        return 2 * sum(len(seen_by[item]) > 1 for item in self.items) >= len(self.items)

    def is_same_for_everyone(self, values: Sequence[Hashable]) -> bool:
        """Whether people share items, and each item always has the same value."""
        return self.has_shared_items and depends_only_on(values, self.items)

    def is_answer_key(self, values: Sequence[Hashable]) -> bool:
        """Whether the values tell the right answer, or anything else that belongs to the item."""
        right = self._right_answers
        tells_right_answer = len(set(values)) == len(set(right)) > 1
        if tells_right_answer and depends_only_on(values, right):
            return True
        return self.is_same_for_everyone(values)

    def doubt(self, index: int | None, cause: str, *, stops: bool) -> Doubt:
        """A doubt that is placed at one trial's row or, with no index, at the first header."""
        trial = self.trials[index or 0]
        return Doubt(str(trial.table.error(None if index is None else trial.row, cause)), stops)


def depends_only_on(values: Iterable[Hashable], causes: Iterable[Hashable]) -> bool:
    """Whether trials with the same cause always have the same value."""
    first: dict[Hashable, Hashable] = {}
    return all(
        first.setdefault(cause, value) == value for cause, value in zip(causes, values, strict=True)
    )
