"""Which line of a table is its header, and what each column is then called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from learnability.errors import InputError
from learnability.inputs.cells import MISSING, Row, Table
from learnability.inputs.text import BrokenOffError, fold, is_number, squeeze

_LINES_SEARCHED = 200
_MADE_UP = re.compile(r"Unnamed: \d+(\.\d+)?|Unnamed\.\.\d+|\.\.\.\d+")
"""What pandas and readr call a column that had no header."""
_ROW_NUMBERS = re.compile(r"X(\.?\d+)?|V1|index|level_0")
"""What R and pandas call the row numbers of a table that was saved, read and saved again."""


class Line(NamedTuple):
    number: int
    cells: list[str]
    """Without blank cells at the end."""
    width: int
    """The number of cells, with those."""


def line_of(number: int, cells: list[str]) -> Line:
    width = len(cells)
    while cells and not cells[-1]:
        cells.pop()
    return Line(number, cells, width)


def split_header(
    table: Table, lines: list[Line], expected: set[str], quoted: bool = False
) -> tuple[Line, list[Line]]:
    """The header, and the lines of data. Lines above the header are a title."""
    lines = [line for line in lines if line.cells != ["END OF FILE"]]  # Gorilla's last line
    start = _header_index(lines, expected)
    for index in (start, start - 1):
        if index >= 0 and _has_row_names(lines[index:], table.separator, expected, quoted):
            line = lines[index]
            return Line(line.number, ["", *line.cells], line.width + 1), lines[index + 1 :]
    body = _without_questions(lines[start:])
    if not body:
        raise _no_rows(table)
    header = lines[start]
    if not _names_any(header, expected) and _is_like_data(header, body):
        raise table.error(
            Row(header.number, {}),
            f"'{', '.join(header.cells)[:80]}' looks like data, so the table has no header. "
            "Add a first line that names the columns, with a letter in each name.",
        )
    return header, body


def _no_rows(table: Table) -> InputError:
    """A workbook with other sheets was not broken off: its data may be on one of those."""
    message = f"{table.path}: the table needs a header and a row below it."
    return InputError(f"{message} {table.remark}") if table.remark else BrokenOffError(message)


def _names_any(line: Line, expected: set[str]) -> bool:
    return not expected.isdisjoint(map(squeeze, line.cells))


def _header_index(lines: list[Line], expected: set[str]) -> int:
    """The first row that names an expected column and is as wide as most; else that is as wide."""
    top = lines[:_LINES_SEARCHED]
    widths = Counter(len(line.cells) for line in top)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    wide = [index for index, line in enumerate(top) if len(line.cells) >= usual]
    # Below two full rows the data have begun, and a cell such as 'response' is a value.
    above = top[: wide[2]] if len(wide) > 2 else top
    named = [index for index, line in enumerate(above) if _names_any(line, expected)]
    return next(iter([index for index in named if index in wide] or named or wide), 0)


def _is_like_data(line: Line, body: list[Line]) -> bool:
    """Whether a line has a number at the head of each column of numbers."""
    below = [other.cells for other in body[:_LINES_SEARCHED]]
    heads = [
        cell
        for index, cell in enumerate(line.cells)
        if 2 * sum(is_number("".join(cells[index : index + 1])) for cells in below) > len(below)
    ]
    numbers = [cell for cell in heads if cell.casefold() not in MISSING]
    return bool(line.cells[0] and numbers) and all(map(is_number, numbers))


def _has_row_names(lines: list[Line], separator: str, expected: set[str], quoted: bool) -> bool:
    """Whether the first line is a header as R's write.table leaves it: one cell short."""
    if len(lines) < 2:
        return False
    header, body = lines[0], [line for line in lines[1:] if line.cells != lines[0].cells]
    if not body or any(line.width != len(header.cells) + 1 for line in body):
        return False
    if header.width != len(header.cells) or all(len(line.cells) < line.width for line in body):
        return False  # a separator ends each line
    names = [line.cells[0] for line in body]
    if _names_any(body[0], expected) or (len(body) == len(lines) - 1 > len(set(names))):
        return False
    if not _names_any(header, expected) and not _is_like_data(body[0], body[1:] or body):
        return False  # a title, above the real header
    if quoted or separator == ",":  # unquoted decimal commas would also add a cell
        return quoted
    # Without R's quotation marks, the header could as well lack its last name as its first.
    numbered = all(map(str.isdecimal, names)) and not is_number("".join(body[0].cells[1:2]))
    return numbered or (squeeze(header.cells[0]) not in expected and len(header.cells) > 1)


def _without_questions(lines: list[Line]) -> list[Line]:
    """What is below the header, without Qualtrics' lines of questions and of import ids."""
    for index in (2, 1):
        if index < len(lines) and lines[index].cells[-1].startswith('{"ImportId"'):
            return lines[index + 1 :]
    pairs = zip(*(line.cells for line in lines[:2]), strict=False) if len(lines) > 1 else ()
    if {("StartDate", "Start Date"), ("ResponseId", "Response ID")}.intersection(pairs):
        return lines[2:]
    return lines[1:]


def fill(table: Table, header: list[str], body: list[Line], row_names: Sequence[str]) -> Table:
    """An empty table with its columns and rows. A further header starts a further part.

    A first column with no header is dropped if it holds row numbers. If it holds names, it is
    called `row_names[0]`, unless some header is already among `row_names`.
    """
    header = ["" if _MADE_UP.fullmatch(name) else name for name in header]
    has_names = not all(re.fullmatch(r"[\d.]*", line.cells[0]) for line in body)
    if row_names and has_names and not header[0]:
        taken = set(map(squeeze, header)).intersection(map(squeeze, row_names))
        header[0] = "" if taken else row_names[0]
    known: dict[str, str] = {}
    unclear: dict[str, str] = {}
    columns = first = name_columns(header, known, unclear)
    filled = line_of(0, list(header)).cells
    words = {name.casefold() for name in header if name and not is_number(name)}
    rows, part = [], 1
    for line in body:
        if _is_further_header(line.cells, header, words):
            same = filled[1:] in (line.cells, line.cells[1:])
            columns = first if same else name_columns(line.cells, known, unclear)
            part += 1
            continue
        rows.append(Row(line.number, dict(zip(columns, line.cells, strict=False)), part))
        if len(line.cells) > len(columns) or (
            table.separator == " " and len(line.cells) < len(columns)
        ):
            cause = f"there are {len(line.cells)} cells, but {len(columns)} headers."
            raise table.error(rows[-1], cause)
    if not rows:
        raise _no_rows(table)
    return _without_unused_columns(
        replace(table, columns=list(known.values()), rows=rows, unclear=unclear)
    )


def _is_further_header(cells: list[str], header: list[str], words: set[str]) -> bool:
    """Whether a line has most of the header's words, in any order, and no other numbers."""
    shared = len(words.intersection(map(str.casefold, cells)))
    if not shared or len(header) < 2:
        return False
    if any(is_number(cell) and cell not in header for cell in cells):
        return False
    return 2 * shared > len(words) and (shared > 1 or any(map(is_number, header)))


def name_columns(header: list[str], known: dict[str, str], unclear: dict[str, str]) -> list[str]:
    """A name for each column, which goes into `known`, and into `unclear` if it is our own."""
    times = Counter(map(fold, header))
    columns = []
    for position, name in enumerate(header, start=1):
        column = name
        if not name or times[fold(name)] > 1:
            column = f"{name} (column {position})".strip()
            unclear[column] = name
        columns.append(known.setdefault(fold(column), column))
    return columns


def _without_unused_columns(table: Table) -> Table:
    """Without columns that have no header and no content, or that only number the rows."""
    blank = {column for column, header in table.unclear.items() if not header}
    unused = {column for column in blank if not any(row[column] for row in table.rows)}
    for column in table.columns:
        if column in blank:
            numbers = all(re.fullmatch(r"[\d.]*", row[column]) for row in table.rows)
        else:
            numbers = bool(_ROW_NUMBERS.fullmatch(column)) and _is_each_row_number(table, column)
        if not numbers:
            break
        unused.add(column)
    return replace(table, columns=[column for column in table.columns if column not in unused])


def _is_each_row_number(table: Table, column: str) -> bool:
    """In any order, since the rows may have been sorted since they were numbered."""
    cells, size = {row[column] for row in table.rows}, len(table.rows)
    return size > 1 and any(cells == set(map(str, range(first, size + first))) for first in (0, 1))
