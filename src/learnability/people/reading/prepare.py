"""`judgments.prepare`: a user's own function, from a file's rows to the rows to read."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from learnability.errors import InputError
from learnability.inputs.cells import MAX_ROWS, NO_LABEL, Row, Table, too_many_rows
from learnability.inputs.headers import name_columns
from learnability.inputs.participants import NO_ID, find_participant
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
        places = frame.index.astype(int).tolist()
        origins = [table.rows[place] for place in places]
        for column in set(columns).intersection(given.columns):
            originals = _texts(given[column])
            before = (originals[place] for place in places)
            texts[column] = [
                row[column] if old == new else new
                for row, old, new in zip(origins, before, texts[column], strict=True)
            ]
    else:
        origins = [Row(number, {}) for number in range(1, len(frame) + 1)]
        table = replace(table, place="prepared row", header_line=None)
    rows = [
        Row(origin.line, dict(zip(columns, cells, strict=True)), origin.part)
        for origin, *cells in zip(origins, *texts.values(), strict=True)
    ]
    return replace(table, columns=columns, rows=rows, unclear=unclear)


def dropped_participants(before: Table, after: Table, name: str, column: str | None) -> list[str]:
    """Those who lost all their rows to the function `name`. Nobody, if it renamed people."""
    everyone, kept = _ids(before, column), _ids(after, column)
    if not kept and len({row.part for row in before.rows}) > 1 and after.place != before.place:
        raise after.error(
            None,
            f"the file joins several runs, and {name} has lost which row is from which. "
            "Keep the data frame's index, or add a column of participants.",
        )
    if not after.rows:
        return sorted(everyone) or [Path(before.path).stem]
    return sorted(everyone - kept) if kept and kept <= everyone else []


def _ids(table: Table, named: str | None) -> set[str]:
    """Empty if no one column is plainly the participants'."""
    with suppress(InputError):
        column = table.find(named) if named else find_participant(table, "")
        return {row[column] for row in table.rows}.difference(NO_ID)
    return set()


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
    texts, tidy = [], cache(clean)  # a long cell may stand in a great many rows
    for value, is_missing in zip(values.tolist(), values.isna(), strict=True):
        text = "" if is_missing else tidy(str(value))
        texts.append(text.removesuffix(".0") if isinstance(value, float) else text)
    return texts
