"""Tidy CSV results, in which users' text stays text for spreadsheets and for us."""

import re
from pathlib import Path

import pandas as pd

from learnability.storage.files import write_whole

# A spreadsheet would run these as formulas. Plain signed numbers are harmless.
_FORMULA = r"(?![+-]\d+(?:\.\d+)?$)'*[=+\-@\t\r]"

TEXT_COLUMNS = {
    *("a", "b", "claim", "condition", "given", "next", "note", "object", "participant"),
    *("reading", "sentence", "source", "string", "structure", "study", "subject", "test"),
    *("verb", "word", "frame", "value", "setting", "group"),
}
"""Columns that hold names, and are read as text even when they look like 24, 007 or NA."""


def to_csv(frame: pd.DataFrame, header: bool = True) -> str:
    """CSV text. A cell that starts like a formula gets an apostrophe in front."""
    safe = frame.copy()
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        risky = {v: f"'{v}" for v in frame[column].unique() if _is_formula(v)}
        if risky:
            safe[column] = frame[column].astype(object).replace(risky)
    safe.columns = [f"'{name}" if _is_formula(name) else name for name in frame.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def write_tidy(path: Path, frame: pd.DataFrame) -> None:
    write_whole(path, to_csv(frame))


def read_tidy(path: Path, text: tuple[str, ...] = ()) -> pd.DataFrame:
    """Read what `write_tidy` wrote. A blank is "" in a text column, and NaN in any other."""
    names = TEXT_COLUMNS.union(text)
    frame = pd.read_csv(
        path,
        dtype=dict.fromkeys(names, str),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
    )
    for column in names.intersection(frame.columns):
        cells = frame[column].fillna("")
        escaped = {v: v[1:] for v in cells.unique() if v.startswith("'") and _is_formula(v)}
        frame[column] = cells.replace(escaped)
    return frame


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and re.match(_FORMULA, cell) is not None
