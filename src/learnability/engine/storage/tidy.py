"""Tidy CSV results, in which users' text stays text for spreadsheets and for us."""

import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from gzip import GzipFile
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
import pandas as pd

from learnability.engine.storage.files import write_whole

# A spreadsheet would run these as formulas. Plain signed numbers are harmless.
_FORMULA = r"(?![+-]\d+(?:\.\d+)?$)'*[=+\-@\t\n]"


def to_csv(frame: pd.DataFrame, header: bool = True) -> str:
    """CSV text. A cell that starts like a formula gets an apostrophe in front."""
    safe = frame.copy()
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        if any(_escape(cell) is not cell for cell in frame[column].unique()):
            safe[column] = frame[column].astype(object).map(_escape)
    safe.columns = [_escape(name) for name in frame.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def write_tidy(path: Path, frame: pd.DataFrame) -> None:
    write_whole(path, to_csv(frame))


class TableWriter:
    """Writes a table of any length, with only some of its rows in memory."""

    ROWS, PARTS = 20_000, 2000

    def __init__(self, file: IO[bytes] | GzipFile, columns: Sequence[str] = ()) -> None:
        """Only `columns` are written, if any are given. They are needed if there are no rows."""
        self.file, self.columns = file, columns
        self.waiting: list[tuple[int, Mapping[str, Any]]] = []
        self.rows, self.started = 0, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not failure and (self.waiting or not self.started):
            self._write()

    def add(self, columns: Mapping[str, Any]) -> None:
        """Add rows. Each column is an array, or one value for all the rows."""
        size = next(len(v) for v in reversed([*columns.values()]) if isinstance(v, np.ndarray))
        if size:
            self.waiting.append((size, columns))
            self.rows += size
        if self.rows >= self.ROWS or len(self.waiting) >= self.PARTS:
            self._write()

    def _write(self) -> None:
        sizes, table = [size for size, _ in self.waiting], {}
        for name in (self.columns or self.waiting[0][1]) if self.waiting else ():
            parts = [columns[name] for _, columns in self.waiting]
            whole = isinstance(parts[0], np.ndarray)
            kind = object if isinstance(parts[0], str) else None
            table[name] = np.concatenate(parts) if whole else np.array(parts, kind).repeat(sizes)
        frame = pd.DataFrame(table, columns=list(table or self.columns))
        self.file.write(to_csv(frame, header=not self.started).encode())
        self.waiting, self.rows, self.started = [], 0, True


def packing(file: IO[bytes], name: str) -> AbstractContextManager[IO[bytes] | GzipFile]:
    """Compress what is written, if the name ends in .gz. With no date, its bytes can repeat."""
    if name.endswith(".gz"):
        return GzipFile("", "wb", compresslevel=2, fileobj=file, mtime=0)
    return nullcontext(file)


@contextmanager
def writing(file: IO[bytes], name: str, columns: Sequence[str]) -> Iterator[TableWriter]:
    with packing(file, name) as out, TableWriter(out, columns) as writer:
        yield writer


def read_tidy(source: Path | IO[bytes], text: Collection[str]) -> pd.DataFrame:
    """Read what `write_tidy` wrote. A blank is "" in the `text` columns, and NaN in others."""
    names = set(text)
    with warnings.catch_warnings():
        # pandas 3.1 is exact by default, and deprecates the option that earlier ones need.
        warnings.filterwarnings("ignore", "The 'float_precision' argument")
        frame = pd.read_csv(
            source,
            dtype=dict.fromkeys(names, str),
            keep_default_na=False,
            na_values=[""],
            float_precision="round_trip",
        )
    for column in names.intersection(frame.columns):
        cells = frame[column].fillna("")
        escaped = any(map(_is_formula, cells.unique()))
        frame[column] = cells.map(_unescape) if escaped else cells
    return frame.rename(columns=_unescape)


def _escape(cell: object) -> object:
    if isinstance(cell, str) and "\r" in cell:  # Python's csv leaves it unquoted, to end the row
        cell = re.sub(r"\r\n?", "\n", cell)
    return f"'{cell}" if _is_formula(cell) else cell


def _unescape(cell: str) -> str:
    return cell.removeprefix("'") if _is_formula(cell) else cell


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and re.match(_FORMULA, cell) is not None
