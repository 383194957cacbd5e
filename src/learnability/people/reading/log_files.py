"""Which rows of a log's files were heard, by whom, and which column plays which role."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from learnability.errors import InputError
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
from learnability.people.reading.files import TrialFile
from learnability.people.reading.sessions import by_participant
from learnability.people.settings import HeardSettings

USUAL = {"word": ("word", "syllable", "symbol")} | {
    role: USUAL_NAMES[role] for role in ("string", "trial", "condition", "participant")
}
NOT_HEARD = "If this row was not heard, leave it out with heard.keep."
_SAYS_TEST = re.compile(r"(?i)(pre|post)?[ _-]?test(ing|s)?([ _-]?(\d+|phase|trials?))?")


@dataclass
class OwnRows:
    """One participant's rows in one file."""

    name: str
    table: Table
    columns: Columns
    heard: list[Row]
    every_row: list[Row] = field(repr=False)

    def cell(self, row: Row) -> str:
        """A row's word or string, as it was logged."""
        return row[self.columns.get("word") or self.columns["string"]]


def expected_names(settings: HeardSettings) -> list[str]:
    """Names that mark a log's header."""
    chosen = dict(settings.columns)
    return [name for role, usual in USUAL.items() for name in filter(None, [chosen[role], *usual])]


class LogFiles:
    """Gathers each participant's rows, in any order, from all the files."""

    def __init__(self, settings: HeardSettings, files: list[TrialFile]) -> None:
        self.settings = settings
        self.rows: dict[str, list[OwnRows]] = {}
        """By the participant's name, without its case."""
        self.roles: dict[Path, Columns] = {}
        self.warnings: list[str] = []
        self._runs: dict[tuple[str, ...], tuple[Path | str, int]] = {}
        self._lacking: InputError | None = None
        for file in files:
            if file.table:
                self._add(file.table)
        if not self.rows:
            raise self._lacking or InputError(
                f"{settings.path}: no row has a word that was heard. Check heard.keep, "
                "heard.columns and heard.prepare, which by default is judgments.prepare."
            )
        alike = len({tuple(columns.items()) for columns in self.roles.values()}) == 1
        for path, columns in self.roles.items():
            record_roles(project_path(Path(settings.path) if alike else path), columns.items())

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
        self.roles[Path(table.path)] = columns
        self._warn_of_tests(heard, columns)
        heard_ids = set(map(id, heard.rows))
        people = by_participant(table, heard.rows, heard.rows, columns["participant"], NOT_HEARD)
        for name, rows in people.items():
            if own := [row for row in rows if id(row) in heard_ids]:
                part = OwnRows(name, table, columns, own, rows)
                self.rows.setdefault(name.casefold(), []).append(part)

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
            rows = [row for row in rows if row.part in finished and row[tasks] != "practice"]
            return self._once_for_each_slot(table, rows)
        for mark in sorted(NO_LABEL.intersection(row[column] for row in rows)):
            others = [other for other in table.columns if other != column]
            if any(row[other] == mark for other in others for row in table.rows):
                rows = [row for row in rows if row[column] != mark]
            else:
                self.warnings.append(
                    f"{project_path(Path(table.path))}: '{mark}' in '{column}' is heard as a word."
                )
        return rows

    def _once_for_each_slot(self, table: Table, rows: list[Row]) -> list[Row]:
        """A second copy of a run, or a second run in the same slot, has the same words."""
        columns = [table.find(name) for name in ("participant", "design")]
        if not all(columns):
            return rows
        kept = []
        for row in rows:
            run = table.path, row.part
            if self._runs.setdefault(tuple(label(row[each]) for each in columns), run) == run:
                kept.append(row)
        return kept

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
