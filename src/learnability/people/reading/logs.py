"""`heard`: reading what each participant heard, in the order of their trials."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from learnability.errors import InputError, suggest
from learnability.inputs.cells import NO_LABEL, Row, Table, is_none, label
from learnability.inputs.roles import project_path, record_roles
from learnability.people.reading.columns import (
    USUAL_NAMES,
    Columns,
    condition_column,
    is_ours,
    kept_rows,
    participant_column,
    setting,
)
from learnability.people.reading.conditions import ConditionReader
from learnability.people.reading.files import TrialFile
from learnability.people.reading.names import without_markup
from learnability.people.reading.sessions import by_participant
from learnability.people.settings import HeardSettings
from learnability.sequences.language.strings import spelt

USUAL = {"word": ("word", "syllable", "symbol")} | {
    role: USUAL_NAMES[role] for role in ("string", "trial", "condition", "participant")
}
NOT_HEARD = "If this row was not heard, leave it out with heard.keep."
_SAYS_TEST = re.compile(r"(?i)(pre|post)?[ _-]?test(ing|s)?([ _-]?(\d+|phase|trials?))?")
_MOST_LISTED = 2000


@dataclass(frozen=True)
class Log:
    """What one participant heard."""

    participant: str
    condition: str
    """Blank if the log does not say."""
    trials: list[str]
    """The word or string of each trial, in order."""
    strings: list[str]
    """What lies between the pauses. In an unbroken stream, that is each trial."""

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(word for string in set(self.strings) for word in string.split())


@dataclass
class _Rows:
    """One participant's rows in one file."""

    name: str
    table: Table
    columns: Columns
    heard: list[Row]
    every_row: list[Row] = field(repr=False)


def expected_names(settings: HeardSettings) -> list[str]:
    """Names that mark a log's header."""
    chosen = dict(settings.columns)
    return [name for role, usual in USUAL.items() for name in filter(None, [chosen[role], *usual])]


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
        self._rows: dict[str, list[_Rows]] = {}
        self._logs: dict[str, list[Log]] = {}
        self._roles: dict[Path, Columns] = {}
        self._lacking: InputError | None = None
        self.warnings: list[str] = []
        for file in files:
            if file.table:
                self._add(file.table)
        if not self._rows:
            raise self._lacking or InputError(
                f"{settings.path}: no row has a word that was heard. Check heard.keep, "
                "heard.columns and heard.prepare, which by default is judgments.prepare."
            )
        alike = len({tuple(columns.items()) for columns in self._roles.values()}) == 1
        for path, columns in self._roles.items():
            record_roles(project_path(Path(settings.path) if alike else path), columns.items())

    @property
    def names(self) -> list[str]:
        """Everyone who has a log."""
        return [parts[0].name for parts in self._rows.values()]

    @property
    def has_conditions(self) -> bool:
        return any(columns["condition"] for columns in self._roles.values())

    @cached_property
    def first_trial(self) -> int:
        """0 if the software counted from there, and otherwise 1."""
        return int(not any(label(row[part.columns["trial"]]) == "0" for part, row in self._all()))

    @cached_property
    def strings(self) -> list[str]:
        """Each word or string that anyone heard, once."""
        cells = {_cell(part, row) for part, row in self._all()}
        return sorted(set(map(self._spelt, cells)) - {"", self.pause})

    def has(self, row: Row) -> bool:
        """Whether a row of a file that is also the judgments' was read as heard."""
        return id(row) in self._row_ids

    def of(self, name: str) -> list[Log]:
        """A participant's log: one, or within participants one for each condition."""
        key = name.casefold()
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

    def _all(self) -> Iterable[tuple[_Rows, Row]]:
        return ((part, row) for own in self._rows.values() for part in own for row in part.heard)

    @cached_property
    def _row_ids(self) -> set[int]:
        return {id(row) for _, row in self._all()}

    def _add(self, table: Table) -> None:
        """In a folder, a file without words may hold only answers, and is passed over."""
        for name in self.settings.keep:
            if not table.find(name):
                self._lacking = self._lacking or table.lacks(name, "heard.keep")
                return
        kept = replace(table, rows=kept_rows(table, self.settings.keep.items()))
        role = self._word_or_string(table)
        column = self._column(kept, role, is_needed=False)
        if column is None:
            named = getattr(self.settings.columns, role) or "word"
            self._lacking = self._lacking or table.lacks(named, setting("word", "heard"))
            return
        columns: Columns = {role: column}
        heard = replace(table, rows=self._with_words(kept, column))
        if not heard.rows:
            return
        is_stream = table.columns == [column]
        columns["trial"] = self._column(heard, "trial", is_needed=not is_stream)
        columns["condition"] = self._column(heard, "condition", is_needed=False)
        is_named_by_file = is_stream or Path(self.settings.path).is_dir()
        columns["participant"] = self._column(heard, "participant", not is_named_by_file, table)
        self._roles[Path(table.path)] = columns
        self._warn_of_tests(heard, columns)
        heard_ids = set(map(id, heard.rows))
        people = by_participant(table, heard.rows, heard.rows, columns["participant"], NOT_HEARD)
        for name, rows in people.items():
            if own := [row for row in rows if id(row) in heard_ids]:
                part = _Rows(name, table, columns, own, rows)
                self._rows.setdefault(name.casefold(), []).append(part)

    def _word_or_string(self, table: Table) -> str:
        word, string = self.settings.columns.word, self.settings.columns.string
        if is_none(word) or (string and not is_none(string)):
            return "string"
        return "word" if word or string or table.named_like(USUAL["word"]) else "string"

    def _column(
        self, rows: Table, role: str, is_needed: bool, whole: Table | None = None
    ) -> str | None:
        key, named = setting(role, "heard"), getattr(self.settings.columns, role)
        if is_none(named):
            return None
        if named:
            column = rows.find(named)
            is_needed = role not in ("word", "string")
        elif is_ours(rows) and rows.find(role):
            column = rows.find(role)
        elif role == "participant":
            column = participant_column(whole or rows, ((row, row.line) for row in rows.rows), key)
        elif role == "condition":
            column = condition_column(rows, key)
        else:
            candidates = rows.named_like([role]) or rows.named_like(USUAL[role])
            column = rows.only_one(role, candidates, key)
        if column is None and is_needed:
            unnumbered = ", or set that to none if the rows are in order" if role == "trial" else ""
            raise rows.lacks(named or role, key + unnumbered)
        return column

    def _with_words(self, table: Table, column: str) -> list[Row]:
        """Without the runs of our experiment that were never finished, or rows with no word.

        `NA` is a syllable too. It stands for a blank if it does so in another column.
        """
        rows = [row for row in table.rows if row[column]]
        if is_ours(table):
            complete = table.find("complete")
            finished = {row.part for row in table.rows if label(row[complete]) == "true"}
            tasks = table.find("task")
            return [row for row in rows if row.part in finished and row[tasks] != "practice"]
        for mark in sorted(NO_LABEL.intersection(row[column] for row in rows)):
            others = [other for other in table.columns if other != column]
            if any(row[other] == mark for other in others for row in table.rows):
                rows = [row for row in rows if row[column] != mark]
            else:
                self.warnings.append(
                    f"{project_path(Path(table.path))}: '{mark}' in '{column}' is heard as a word."
                )
        return rows

    def _warn_of_tests(self, heard: Table, columns: Columns) -> None:
        """A learner that hears the test's items would seem to have learned them."""
        decided = {*columns.values(), *map(heard.find, self.settings.keep)}
        for column in [column for column in heard.columns if column not in decided]:
            values = {row[column] for row in heard.rows}
            tests = sorted(filter(_SAYS_TEST.fullmatch, values))
            if 0 < len(tests) < len(values):
                self.warnings.append(
                    f"{project_path(Path(self.settings.path))}: learners also hear the rows whose "
                    f"'{column}' is '{tests[0]}'. List the values to hear under heard.keep."
                )

    def _by_condition(self, parts: list[_Rows]) -> dict[str, list[tuple[_Rows, Row]]]:
        groups: dict[str, list[tuple[_Rows, Row]]] = {}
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

    def _in_order(self, condition: str, rows: list[tuple[_Rows, Row]]) -> Log:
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
        return Log(name, condition, trials, self._between_pauses([rows[n] for n in order], trials))

    def _trial(self, part: _Rows, row: Row) -> str:
        text = self._spelt(_cell(part, row))
        if not text:
            raise part.table.error(row, f"'{_cell(part, row)[:80]}' has no word. {NOT_HEARD}")
        if "word" in part.columns and " " in text and not self.letters:
            raise part.table.error(
                row,
                f"'{text[:80]}' is several words. If each trial is a string, name its column with "
                f"{setting('string', 'heard')}. {NOT_HEARD}",
            )
        return text

    def _between_pauses(self, rows: list[tuple[_Rows, Row]], trials: list[str]) -> list[str]:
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
    text = row[column] if row[column].isdecimal() else label(row[column])
    if not (text.isdecimal() and len(text) < 10):
        given = f"'{row[column][:80]}'" if row[column] else "blank"
        raise table.error(row, f"'{column}' should number the trials, but is {given}. {advice}")
    return int(text)


def _cell(part: _Rows, row: Row) -> str:
    return row[part.columns.get("word") or part.columns["string"]]
