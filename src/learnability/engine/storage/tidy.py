"""Tidy CSV results, in which users' text stays text for spreadsheets and for us."""

import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from gzip import GzipFile
from itertools import chain
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
import pandas as pd

from learnability.engine.storage.files import write_whole

# A spreadsheet would run these as formulas. Plain signed numbers are harmless.
_FORMULA = r"(?![+-]\d+(?:\.\d+)?$)'*[=+\-@\t\n]"


def to_csv(frame: pd.DataFrame, header: bool = True) -> str:
    """CSV text. A cell that starts like a formula gets an apostrophe in front."""
    columns = [
        _cells(column.to_numpy(None if isinstance(column.dtype, np.dtype) else object))
        for _, column in frame.items()
    ]
    return _lines(frame.columns if header else None, columns)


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
        sizes, table = np.array([size for size, _ in self.waiting]), []
        names = self.columns or (self.waiting[0][1] if self.waiting else ())
        for name in names if self.waiting else ():
            parts = [columns[name] for _, columns in self.waiting]
            if isinstance(parts[0], np.ndarray):
                table.append(_cells(np.concatenate(parts)))
            else:
                kind = object if isinstance(parts[0], str) else None
                table.append(_cells(np.array(parts, kind)).repeat(sizes))
        self.file.write(_lines(None if self.started else names, table).encode())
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


def _lines(names: Iterable[Any] | None, columns: list[np.ndarray]) -> str:
    """Any header, and then these columns of `_cells` side by side."""
    header = [] if names is None else [[*map(_cell, names)]]
    rows = chain(header, zip(*(column.tolist() for column in columns), strict=True))
    return "".join([(",".join(row) or '""') + "\n" for row in rows])  # a blank line is no row


def _cells(values: np.ndarray) -> np.ndarray:
    """A column as text. Tidy tables repeat themselves, so each different value is spelt once."""
    if values.dtype.kind in "biuf":
        places, bits = pd.factorize(values.view(f"u{values.itemsize}"))  # -0.0 is not 0.0
        numbers = bits.view(values.dtype)
        return np.where(np.isnan(numbers), "", numbers.astype(str)).astype(object)[places]
    cells = values.tolist()
    spelt = {cell: _cell(cell) for cell in set(cells) if isinstance(cell, str)}  # True is not 1
    return np.array([spelt[cell] if cell in spelt else _cell(cell) for cell in cells], object)


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        text = "" if pd.isna(value) else str(value)
    else:
        text = re.sub(r"\r\n?", "\n", value)
        text = f"'{text}" if _is_formula(text) else text
    return '"{}"'.format(text.replace('"', '""')) if re.search('[,"\n]', text) else text


def _unescape(cell: str) -> str:
    return cell.removeprefix("'") if _is_formula(cell) else cell


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and re.match(_FORMULA, cell) is not None
