"""The one reader of users' tables: delimited text, a workbook, or experiment software's export."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path

from learnability.errors import InputError
from learnability.inputs import spss
from learnability.inputs.cells import MAX_ROWS, Row, Table, too_many_rows
from learnability.inputs.exports import read_export
from learnability.inputs.headers import Line, fill, line_of, split_header
from learnability.inputs.text import (
    UTF_8,
    BrokenOffError,
    Encoding,
    clean,
    count_lines,
    is_number,
    lines_of,
    read_bytes,
    read_text,
    squeeze,
)
from learnability.notes import warn

__all__ = ["Row", "Table", "clean", "read_table", "read_text"]

WORKBOOKS = (".xlsx", ".xlsm")
_OWN_FORMATS = {
    "E-DataAid": (".edat", ".edat2", ".edat3", ".emrg", ".emrg2", ".emrg3"),
    "R": (".rds", ".rda", ".rdata"),
    "your spreadsheet program": (".ods", ".numbers"),
}
_LINES_ABOVE = 100
"""Room for a title and a header, when rows are counted against a limit."""
_BLANK_LINES = 2_000_000
"""A spreadsheet may save all of its million empty rows."""

RawRows = Iterable[tuple[int, list[str]]]


def read_table(
    path: Path,
    expected: Iterable[str] = (),
    encoding: Encoding = UTF_8,
    *,
    row_names: Sequence[str] | None = None,
    limit: int | None = None,
) -> Table:
    """Any of the `expected` column names marks the header row; lines above it are a title.

    R and pandas write a first column with no header. If it holds names, it plays the role whose
    usual names are `row_names`, which by default is the first expected column.
    """
    expected, limit = list(expected), limit or MAX_ROWS
    known = set(map(squeeze, expected)) - {""}
    for program, suffixes in _OWN_FORMATS.items():
        if path.suffix.lower() in suffixes:
            raise InputError(f"{path}: this format is not read. From {program}, export it as CSV.")
    if path.suffix.lower() in spss.SUFFIXES:
        return spss.read_spss(path, limit)
    remarks: list[str] = []
    if path.suffix.lower() in WORKBOOKS:
        text, separator = "", ","
        lines = _filled(path, _sheet_rows(path, remarks), limit)
    else:
        text = read_text(path, encoding)
        if export := read_export(path, text, limit):
            return export
        separator = _separator(path, text, known)
        if count_lines(text) > limit:  # count before anything is kept
            for _ in _within_limit(path, _text_rows(path, text, separator), limit):
                pass
        lines = _filled(path, _text_rows(path, text, separator), limit)
    table = Table(path, [], [], separator=separator, remark=" ".join(remarks))
    header, body = split_header(table, lines, known, quoted=text.startswith('"'))
    if len(body) > limit:
        raise too_many_rows(path, limit)
    full = all(line.width >= header.width for line in body[:-1])
    cut_short = full and body[-1].width < len(header.cells) and text[-1:] not in "\r\n"
    table = replace(table, header_line=header.number, cut_short=cut_short)
    names = _with_remarks(header, body, in_workbook=not text)
    return fill(table, names, body, expected[:1] if row_names is None else row_names)


def _with_remarks(header: Line, body: list[Line], in_workbook: bool) -> list[str]:
    """The header, with a blank for each column of remarks that was typed beside the table.

    A number there, or a line with more separators than the header, may be a cell that was split.
    """
    named = len(header.cells)
    longer = [line for line in body if len(line.cells) > named]
    if not in_workbook and any(
        line.width > header.width or is_number(line.cells[named]) for line in longer
    ):
        return header.cells
    return header.cells + [""] * max((len(line.cells) - named for line in longer), default=0)


def _text_rows(path: Path, text: str, separator: str) -> RawRows:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    # The blank line added here is the last row, unless an open quotation mark swallows it.
    reader = csv.reader(chain(lines_of(text), ["\n"]), delimiter=separator, skipinitialspace=True)
    line = next_line = 1
    cells: list[str] = []
    for cells in reader:
        line, next_line = next_line, reader.line_num + 1
        yield line, cells
    if cells:
        kind = InputError if text.endswith(("\n", "\r")) else BrokenOffError
        raise kind(f"{path}, line {line}: a quotation mark is never closed.")


def _sheet_rows(path: Path, remarks: list[str]) -> RawRows:
    """The rows of the first visible sheet. `remarks` gains a sentence about any others."""
    import openpyxl  # slow to import, and seldom needed

    if not (data := read_bytes(path)):
        return
    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheet, *others = [each for each in book.worksheets if each.sheet_state == "visible"]
        for each in (sheet, *others):
            each.reset_dimensions()
        filled = [each for each in others if any(map(any, each.iter_rows(values_only=True)))]
        if names := ", ".join(f"'{each.title}'" for each in filled):
            remarks.append(f"Only the sheet '{sheet.title}' is read, and not {names}.")
            warn(path.name, f"{remarks[-1]} Hide the sheets that are not meant to be read.")
        for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            yield line, ["" if value is None else str(value) for value in values]
    except Exception as error:  # openpyxl passes on whatever zipfile or the XML parser raises
        raise InputError(f"{path}: this is not a readable Excel workbook ({error}).") from None


def _within_limit(path: Path, rows: RawRows, limit: int) -> Iterator[tuple[int, list[str]]]:
    filled = 0
    for seen, (line, cells) in enumerate(rows):
        if any(cells):
            filled += 1
            yield line, cells
        if filled > limit + _LINES_ABOVE or seen - filled > _BLANK_LINES:
            raise too_many_rows(path, limit)


def _filled(path: Path, rows: RawRows, limit: int) -> list[Line]:
    """The rows that hold something, without stray spaces. Equal cells share their memory."""
    tidy = cache(clean)
    lines = (line_of(n, list(map(tidy, cells))) for n, cells in _within_limit(path, rows, limit))
    return [line for line in lines if line.cells]


def _separator(path: Path, text: str, expected: set[str]) -> str:
    """The separator that reveals an expected header, and splits the largest share of rows."""

    def top(separator: str) -> list[list[str]]:
        rows: list[list[str]] = []
        with suppress(InputError):
            for _, cells in islice(_text_rows(path, text, separator), 200):
                if any(cells):
                    rows.append(cells)
        return rows

    def fit(separator: str) -> tuple[bool, float]:
        rows = top(separator)
        split = [cells for cells in rows if len(cells) > 1]
        named = any(squeeze(cell) in expected for cells in split for cell in cells)
        return named, len(split) / max(len(rows), 1)

    best = max("\t;,|", key=fit)
    if fit(best)[0] or any(squeeze(cells[0]) in expected for cells in top(best)[:10]):
        return best
    # R's write.table puts spaces between cells, and quotation marks round text.
    spaced = fit(best)[1] <= 0.5 or '" "' in text[:1000].partition("\n")[0]
    return " " if spaced and fit(" ")[1] > 0.5 else best
