"""`heard`: reading what each participant heard, in the order of their trials."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from learnability.errors import InputError, suggest
from learnability.inputs.cells import Row, Table, label
from learnability.inputs.roles import project_path
from learnability.inputs.text import plain
from learnability.people.reading.columns import (
    is_ours,
    setting,
)
from learnability.people.reading.conditions import ConditionReader
from learnability.people.reading.files import TrialFile
from learnability.people.reading.log_files import NOT_HEARD, LogFiles, OwnRows
from learnability.people.reading.names import without_markup
from learnability.people.settings import HeardSettings
from learnability.sequences.language.strings import spelt

_MOST_LISTED = 2000


@dataclass(frozen=True)
class Log:
    """What one participant heard."""

    condition: str
    """Blank if the log does not say."""
    trials: list[str]
    """The word or string of each trial, in order."""
    strings: list[str]
    """What lies between the pauses. In an unbroken stream, that is each trial."""

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The words that were heard, without the pause."""
        return frozenset(word for string in set(self.strings) for word in string.split())


class Logs:
    """Everyone's rows. A log is checked when it is asked for, so one that is left out never is."""

    def __init__(
        self,
        settings: HeardSettings,
        files: list[TrialFile],
        conditions: ConditionReader,
        *,
        letters: bool = False,
        pause: str | None = None,
        within: bool = False,
    ) -> None:
        self.settings, self.conditions, self.pause, self.within = (
            settings,
            conditions,
            pause,
            within,
        )
        self.letters = letters
        self._spelt = cache(lambda cell: spelt(without_markup(cell), letters))
        found = LogFiles(settings, files)
        self._rows, self._roles, self.warnings = found.rows, found.roles, found.warnings
        self._logs: dict[str, list[Log]] = {}

    @property
    def names(self) -> list[str]:
        """Everyone who has a log."""
        return [parts[0].name for parts in self._rows.values()]

    @property
    def has_conditions(self) -> bool:
        """Whether the logs have a column of conditions."""
        return any(columns["condition"] for columns in self._roles.values())

    @cached_property
    def is_everyone_s(self) -> bool:
        """Whether the log is one file with nothing but a stream, which all participants heard."""
        table = next(iter(self._rows.values()))[0].table
        is_one_file = not Path(self.settings.path).is_dir() and len(self._rows) == 1
        return is_one_file and len(table.columns) == 1

    @cached_property
    def first_trial(self) -> int:
        """0 if the software counted from there, and otherwise 1."""
        return int(not any(label(row[part.columns["trial"]]) == "0" for part, row in self._all()))

    @cached_property
    def strings(self) -> list[str]:
        """Each word or string that anyone heard, once."""
        cells = {part.cell(row) for part, row in self._all()}
        return sorted(set(map(self._spelt, cells)) - {"", self.pause})

    def near_doubles(self) -> list[str]:
        """A warning if two words differ only as a slip would make them. They may be two sounds."""
        first: dict[str, str] = {}
        for word in sorted({word for string in self.strings for word in string.split()}):
            if (other := first.setdefault(plain(word), word)) != word:
                place = project_path(Path(self.settings.path))
                return [f"{place}: '{other}' and '{word}' are heard as two different words."]
        return []

    def has(self, row: Row) -> bool:
        """Whether a row of a file that is also the judgments' was read as heard."""
        return id(row) in self._row_ids

    def of(self, name: str) -> list[Log]:
        """A participant's log: one, or within participants one for each condition."""
        key = next(iter(self._rows)) if self.is_everyone_s else name.casefold()
        if key not in self._rows:
            raise InputError(
                f"{self.settings.path}: nothing says what the participant '{name}' heard. "
                f"{suggest(name, self.names[:_MOST_LISTED])} To leave them out, list them under "
                "judgments.exclude."
            )
        if key not in self._logs:
            groups = self._by_condition(self._rows[key])
            self._logs[key] = [self._in_order(group, rows) for group, rows in groups.items()]
        return self._logs[key]

    def in_condition(self, name: str, condition: str) -> Log:
        """The log that goes with a participant's answers in a condition."""
        logs = self.of(name)
        for log in logs:
            if log.condition in ("", condition):
                return log
        raise InputError(
            f"{self.settings.path}: the participant '{name}' is in the condition "
            f"'{logs[0].condition}' here, but in '{condition}' in the judgments."
        )

    def _all(self) -> Iterable[tuple[OwnRows, Row]]:
        return ((part, row) for own in self._rows.values() for part in own for row in part.heard)

    @cached_property
    def _row_ids(self) -> set[int]:
        return {id(row) for _, row in self._all()}

    def _by_condition(self, parts: list[OwnRows]) -> dict[str, list[tuple[OwnRows, Row]]]:
        groups: dict[str, list[tuple[OwnRows, Row]]] = {}
        for part in parts:
            table, column = part.table, part.columns["condition"]
            sets: dict[str, list[Row]] = {}
            for row in part.heard:
                sets.setdefault(row[column] if self.within else "", []).append(row)
            for rows in sets.values():
                condition = ""
                if column:
                    others = rows if self.within else part.every_row
                    condition = self.conditions.read(
                        table, part.name, rows, others, column, "heard"
                    )
                groups.setdefault(condition, []).extend((part, row) for row in rows)
                if len(groups) > 1 and not self.within:
                    first, second = groups
                    cause = f"the participant '{part.name}' is in both '{first}' and '{second}'."
                    raise table.error(rows[0], f"{cause} Two people each need an id.")
        return groups

    def _in_order(self, condition: str, rows: list[tuple[OwnRows, Row]]) -> Log:
        """Refuses a gap or a repeat in the numbers of the trials."""
        name = rows[0][0].name
        numbers = [
            trial_number(part.table, row, part.columns["trial"], NOT_HEARD)
            if part.columns["trial"]
            else self.first_trial + place
            for place, (part, row) in enumerate(rows)
        ]
        opening, closing = rows[0][0], rows[-1][0]
        if closing is not opening and not closing.columns["trial"]:
            cause = f"'{name}' is also in {opening.table.path}, and no trial gives the order."
            raise closing.table.error(closing.heard[0], cause)
        order = sorted(range(len(rows)), key=numbers.__getitem__)
        for due, place in enumerate(order, start=self.first_trial):
            part, row = rows[place]
            if numbers[place] > due:
                raise part.table.error(
                    row,
                    f"the participant '{name}' has trial {numbers[place]}, but no word at trial "
                    f"{due}. A learner must hear every word, so to leave out an answer, blank it "
                    "and keep its row. If nothing was heard there, renumber the trials with "
                    "heard.prepare.",
                )
            if numbers[place] < due:
                other, first = rows[order[due - self.first_trial - 1]]
                raise part.table.error(
                    row,
                    f"the participant '{name}' has trial {numbers[place]} twice: it is also in "
                    f"{other.table.path}, {other.table.place} {first.line}. If these are two "
                    f"people, name their column with {setting('participant', 'heard')}. If the "
                    f"count starts again in each block, renumber with heard.prepare. {NOT_HEARD}",
                )
        trials = [self._trial(*rows[place]) for place in order]
        return Log(condition, trials, self._between_pauses([rows[n] for n in order], trials))

    def _trial(self, part: OwnRows, row: Row) -> str:
        text = self._spelt(part.cell(row))
        if not text:
            raise part.table.error(row, f"'{part.cell(row)[:80]}' has no word. {NOT_HEARD}")
        if "word" in part.columns and " " in text and not self.letters:
            raise part.table.error(
                row,
                f"'{text[:80]}' is several words. If each trial is a string, name its column with "
                f"{setting('string', 'heard')}. {NOT_HEARD}",
            )
        return text

    def _between_pauses(self, rows: list[tuple[OwnRows, Row]], trials: list[str]) -> list[str]:
        """A pause follows each string. Among words it is a trial, or our experiment marks it."""
        part = rows[0][0]
        if not self.pause:
            return trials
        if is_ours(part.table):
            column = part.table.find("after_pause")
            trials = [
                f"{self.pause} {word}" if label(row[column]) == "true" else word
                for (_, row), word in zip(rows, trials, strict=True)
            ]
        elif "word" in part.columns and self.pause not in trials:
            raise part.table.error(
                part.heard[0],
                f"the study has the pause '{self.pause}', but '{part.name}' never hears it. If a "
                f"pause follows every row, name the column with {setting('string', 'heard')}. If "
                "the stream is unbroken, remove 'pause'.",
            )
        between = " " if "word" in part.columns else f" {self.pause} "
        strings: list[list[str]] = [[]]
        for word in between.join(trials).split():
            if word == self.pause:
                strings.append([])
            else:
                strings[-1].append(word)
        return [" ".join(words) for words in strings if words]


def trial_number(table: Table, row: Row, column: str | None, advice: str) -> int:
    """The whole number in a row's column of trials."""
    number = math.nan
    with suppress(ValueError):
        number = float(label(row[column]))
    if not (number.is_integer() and number >= 0):
        given = f"'{row[column][:80]}'" if row[column] else "blank"
        raise table.error(row, f"'{column}' should number the trials, but is {given}. {advice}")
    return int(number)
