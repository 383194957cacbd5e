"""A table once it is read. Cells stay text, and rows keep their line numbers."""

import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from learnability.errors import InputError
from learnability.inputs.text import fold, is_number, squeeze

MAX_ROWS = 1_000_000
MISSING = {"", ".", "na", "<na>", "n/a", "#n/a", "nan", "null", "#null!", "none"}
"""Spellings of a missing *number*, without their case. In a column of words, these are words."""
NO_LABEL = {".", "NA", "<NA>", "N/A", "#N/A", "NaN", "nan", "NULL", "#NULL!"}
"""What programs write for a missing *group*. `none` and `null` are names that people give."""


@dataclass(frozen=True, slots=True)
class Row:
    """One row's cells, by their columns, and its place in the file."""

    line: int
    cells: dict[str, str]
    part: int = 1
    """Counts up at each further header, or each further run in a file of several."""

    def __getitem__(self, column: str | None) -> str:
        """The cell's text. An absent column reads as a blank cell."""
        return self.cells.get(column or "", "")


@dataclass(frozen=True)
class Table:
    """A file's columns and rows, with ways to find a column and to refuse a cell."""

    path: Path | str
    columns: list[str]
    rows: list[Row]
    header_line: int | None = 1
    separator: str = ","
    place: str = "line"
    unclear: dict[str, str] = field(default_factory=dict)
    """Columns whose header is blank or repeated, with that header. They go by their position."""
    parts_are_runs: bool = False
    """Whether each part is one run of an experiment, as in JATOS's and PCIbex's results."""
    cut_short: bool = False
    """Whether the file stops in the middle of its last row."""
    remark: str = ""
    """What every refusal adds, such as that a workbook has other sheets."""

    def error(self, row: Row | None, cause: str) -> InputError:
        """An error at a row, or at the header."""
        number = row.line if row else self.header_line
        place = f", {self.place} {number}" if number else ""
        return InputError(f"{self.path}{place}: {cause} {self.remark}".rstrip())

    def find(self, *names: str) -> str | None:
        """The column that has the first of these names, whatever its case and spacing."""
        for name in names:
            for column in self.columns:
                if fold(column) == fold(name):
                    return column
                if fold(self.unclear.get(column, column)) == fold(name):
                    self.refuse_unclear([column])
        return None

    def require(self, *names: str, setting: str = "") -> str:
        """The column that has the first of these names. It is an error if there is none."""
        column = self.find(*names)
        if column is None:
            raise self.lacks(names[0], setting)
        return column

    def lacks(self, name: str, setting: str = "") -> InputError:
        """The error for an absent column, which lists those that there are."""
        advice = f" Name yours with {setting}." if setting else ""
        found = ", ".join(self.columns)
        return self.error(None, f"there is no column '{name}'. The columns are: {found}.{advice}")

    def refuse_unclear(self, columns: Iterable[str]) -> None:
        """A blank or repeated header matters only for a column that is used."""
        for column in filter(self.unclear.__contains__, columns):
            header = self.unclear[column]
            if not header:
                row = next((row for row in self.rows if row[column]), self.rows[0])
                raise self.error(row, f"'{row[column]}' is in a column that has no header.")
            namesakes = [f"'{c}'" for c, name in self.unclear.items() if fold(name) == fold(header)]
            raise self.error(
                None,
                f"{len(namesakes)} columns are called '{header}'. "
                f"Rename them, or choose one as {' or '.join(namesakes)}.",
            )

    def named_like(self, names: Iterable[str]) -> list[str]:
        """Every column that has one of a role's usual names, in the order of the names."""
        headers = {column: squeeze(self.unclear.get(column, column)) for column in self.columns}
        wanted = dict.fromkeys(map(squeeze, names))
        return [column for name in wanted for column in headers if headers[column] == name]

    def only_one(
        self,
        role: str,
        candidates: Sequence[str],
        setting: str,
        read_column: Callable[[str], Sequence[Hashable]] | None = None,
    ) -> str | None:
        """The rule for every reader: a role is inferred only if it has one sensible column.

        `read_column` gives what each row would say if a column had the role, and None for a cell
        that would say nothing. A column that says nothing is passed over, and columns that say the
        same count as one. By default, a column says its text.
        """
        if len(candidates) < 2:
            return next(iter(candidates), None)
        readings: dict[tuple[Hashable, ...], str] = {}
        for column in candidates:
            said = (
                read_column(column) if read_column else [row[column] or None for row in self.rows]
            )
            if any(value is not None for value in said):
                readings.setdefault(tuple(said), column)
        if len(readings) > 1:
            raise self.undecided(role, list(readings.values()), setting)
        return next(iter(readings.values()), candidates[0])

    def undecided(self, role: str, candidates: Sequence[str], setting: str) -> InputError:
        """The error for a role that several columns could play."""
        *others, last = (f"'{column}'" for column in candidates)
        which = "both" if len(others) == 1 else "each of"
        return self.error(
            None,
            f"{which} {', '.join(others)} and {last} could be the {role}. "
            f"Say which with {setting}.",
        )

    def is_numeric(self, column: str) -> bool:
        """Mostly numbers, so that a slip in one cell is reported, and makes no column of words."""
        cells = Counter(row[column] for row in self.rows if row[column].casefold() not in MISSING)
        return 2 * sum(n for cell, n in cells.items() if is_number(cell)) > cells.total()

    def counts_up(self, column: str) -> bool:
        """Whether a column is 1, 2, 3, ... or 0, 1, 2, ... from top to bottom."""
        first = self.rows[0][column]
        return first in ("0", "1") and all(
            row[column] == str(number) for number, row in enumerate(self.rows, start=int(first))
        )

    def text(self, row: Row, column: str) -> str:
        """A cell that may not be blank."""
        if not row[column]:
            raise self.error(row, f"'{column}' is blank.")
        return row[column]

    def number(self, row: Row, column: str | None) -> float | None:
        """A number with a decimal point or comma, or None where it is missing."""
        cell = row[column]
        if cell.casefold() in MISSING:
            return None
        if self.separator != ";" and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell):
            raise self._ambiguous(row, column)
        try:
            value = float(cell.replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value) or "_" in cell:
            raise self.error(row, f"'{column}' should be a number, but is '{cell}'.")
        return value

    def refuse_mixed_decimals(self, columns: Sequence[str]) -> None:
        """Refuse 1.234 where other cells have decimal commas, since it may then be thousands."""
        cells = [(row, column) for row in self.rows for column in columns]
        if any("," in row[column] for row, column in cells):
            for row, column in cells:
                if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", row[column]):
                    raise self._ambiguous(row, column)

    def count(self, row: Row, column: str | None) -> int:
        """A whole number from 0 up. A missing one is 0."""
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", row[column]):
            raise self._ambiguous(row, column)
        value = self.number(row, column) or 0.0
        if value < 0 or not value.is_integer():
            fault = "negative" if value < 0 else "fractional"
            raise self.error(row, f"'{column}' is a count, and cannot be {fault} ({row[column]}).")
        return int(value)

    def _ambiguous(self, row: Row, column: str | None) -> InputError:
        return self.error(
            row,
            f"'{row[column]}' in '{column}' could be a decimal or thousands. "
            "Write it without a thousands separator, and any decimal with a point.",
        )


@lru_cache(maxsize=4096)
def label(text: str) -> str:
    """A value without its case, or the '.0' that programs add to whole numbers."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", text).casefold()


def is_label(cell: str) -> bool:
    """Whether a cell names a group or level, and does not stand for a missing one."""
    return bool(cell) and cell not in NO_LABEL


def is_none(name: str | None) -> bool:
    """Whether a setting switches a role off."""
    return name is not None and name.casefold() == "none"


def too_many_rows(path: Path | str, limit: int) -> InputError:
    return InputError(f"{path}: the table is over the limit of {limit:,} rows.")
