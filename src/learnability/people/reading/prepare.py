"""`judgments.prepare`: a user's own function, from a file's rows to the rows to read."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from learnability.errors import InputError
from learnability.inputs.cells import MAX_ROWS, NO_LABEL, Row, Table, too_many_rows
from learnability.inputs.headers import name_columns
from learnability.inputs.text import clean
from learnability.learners import user_code
from learnability.learners.faults import reporting_faults

if TYPE_CHECKING:
    import pandas as pd

_INDEX = "row of the file"
"""The name of the frame's index. While the index keeps it, each row's line and run are known."""
_NUMBER = re.compile(r"-?((0|[1-9]\d{0,14})([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
"""Not an id such as 007, nor one that is too long for a number to hold."""
_NO_NUMBER = {"", "null", "None", "undefined", *NO_LABEL}


def prepared(table: Table, name: str) -> Table:
    """The table as the function `name` returns it. A cell that it leaves alone keeps its text."""
    import pandas as pd

    given = pd.DataFrame({column: _values(table, column) for column in table.columns})
    given.index.name, given.attrs["file"] = _INDEX, Path(table.path).name
    function = user_code.load(name, "function")
    if not callable(function):
        raise InputError(f"judgments.prepare: {name} should be a function.")
    with reporting_faults(name, f"on {table.path}", role="function"):
        frame = function(given.copy())
    if not isinstance(frame, pd.DataFrame) or frame.columns.nlevels > 1:
        raise InputError(
            f"judgments.prepare: {name} gave {type(frame).__name__} for {table.path}. "
            "It should return a data frame, with one name for each column."
        )
    if len(frame) > MAX_ROWS:
        raise too_many_rows(table.path, MAX_ROWS)
    keeps_rows = frame.index.name == _INDEX and bool(frame.index.isin(given.index).all())
    if not keeps_rows and any(frame.index.names):  # columns that groupby or pivot made the index
        frame = frame.reset_index(allow_duplicates=True)
    unclear = dict(table.unclear)
    columns = name_columns([clean(str(column)) for column in frame.columns], {}, unclear)
    texts = {column: _texts(frame.iloc[:, place]) for place, column in enumerate(columns)}
    if keeps_rows:
        origins = [table.rows[int(place)] for place in frame.index]
        for column in set(columns).intersection(given.columns):
            before = _texts(given[column].loc[frame.index])
            texts[column] = [
                row[column] if old == new else new
                for row, old, new in zip(origins, before, texts[column], strict=True)
            ]
    else:
        origins = [Row(number, {}) for number in range(1, len(frame) + 1)]
        table = replace(table, place="prepared row", header_line=None)
    rows = [
        Row(origin.line, {column: texts[column][place] for column in columns}, origin.part)
        for place, origin in enumerate(origins)
    ]
    return replace(table, columns=columns, rows=rows, unclear=unclear)


def _values(table: Table, column: str) -> "pd.Series":
    """Numbers, or true and false, if all the filled cells are. Otherwise text."""
    import pandas as pd

    cells = [row[column] for row in table.rows]
    filled = set(cells) - _NO_NUMBER
    may_be_thousands = table.separator != ";" and any(
        re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in filled
    )
    if all(map(_NUMBER.fullmatch, filled)) and not may_be_thousands:
        numbers = [cell.replace(",", ".") if cell in filled else None for cell in cells]
        return pd.to_numeric(pd.Series(numbers, dtype="str"))
    if {cell.casefold() for cell in filled} <= {"true", "false"}:
        return pd.Series([cell.casefold() == "true" if cell in filled else None for cell in cells])
    return pd.Series([cell or None for cell in cells], dtype="str")


def _texts(values: "pd.Series") -> list[str]:
    """As a file would have them: a missing value is blank, and a whole number has no '.0'."""
    texts = []
    for value, is_missing in zip(values.tolist(), values.isna(), strict=True):
        text = "" if is_missing else clean(str(value))
        texts.append(text.removesuffix(".0") if isinstance(value, float) else text)
    return texts
