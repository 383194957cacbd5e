"""The pieces of the page. All their text is escaped when it is rendered."""

import base64
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from learnability.engine.files import Files
from learnability.engine.learning.simulation import RESULTS
from learnability.report import NO_FONT
from learnability.report.cells import columns_of

MOST_ROWS = 100_000
_FIRST = ("source", "learners")
"""Columns that say whose numbers a row holds, and so must be on a narrow screen."""


@dataclass(frozen=True)
class Block:
    """One part of the page, such as a paragraph, a figure or a table."""

    kind: str
    """question, answer, heading, paragraph, warning, quote, list, figure, table, claims or fold."""
    text: str = ""
    title: str = ""
    source: str = ""
    """The file under results/ that it shows."""
    data: Any = None
    open: bool = False
    """Whether a fold starts unfolded."""


@dataclass(frozen=True)
class Section:
    """A titled run of blocks, such as one study's."""

    title: str
    blocks: list[Block] = field(default_factory=list)


@dataclass(frozen=True)
class Image:
    """A figure, as the page embeds it."""

    base64: str
    pixels: int
    """Its width."""
    lacks_font: bool


def heading(text: str) -> Block:
    return Block("heading", text)


def paragraph(text: str) -> Block:
    return Block("paragraph", text)


def warnings(*texts: str) -> list[Block]:
    return [Block("warning", text) for text in texts if text]


def bullets(lines: list[str], kind: str = "list") -> Block:
    return Block(kind, data=lines)


def folded(blocks: list[Block]) -> list[Block]:
    """Each heading becomes a fold, which holds the blocks up to the next. The first must be one.

    A table with no rows is left out, and so is a fold that has nothing else.
    """
    folds: list[Block] = []
    for block in blocks:
        if block.kind == "heading":
            folds.append(Block("fold", title=block.text, data=[]))
        elif block.kind != "table" or block.data:
            folds[-1].data.append(block)
    return [fold for fold in folds if fold.data]


def table(
    rows: pd.DataFrame, title: str, caption: str = "", source: str = "", percent: bool = False
) -> Block:
    """Columns that are empty are left out, and a note that every row has goes in the caption.

    `percent` says that its means and intervals are percentages, or differences of them.
    """
    notes = rows["note"].unique() if "note" in rows else []
    if len(notes) == 1:
        rows, caption = rows.drop(columns="note"), f"{caption} {notes[0]}".strip()
    if len(rows) > MOST_ROWS:
        caption = f"{caption} Only the start of the file's {len(rows):,} rows is here:".strip()
    if percent and "low" in rows and "difference" not in rows:
        if (rows["low"] < 0).any() or (rows["high"] > 100).any():
            caption += " Intervals are cut at 0 and 100 here, but not in the file."
        rows = rows.assign(low=rows["low"].clip(0, 100), high=rows["high"].clip(0, 100))
    first = [name for name in _FIRST if name in rows and rows[name].nunique() > 1]
    rows = rows[[*first, *rows.columns.drop(first)]].head(MOST_ROWS)
    return Block("table", caption, title, source, columns_of(rows, percent))


@dataclass(frozen=True)
class Results:
    """Makes blocks from the tables and figures in one study's folder."""

    files: Files
    folder: str

    def has(self, file: str) -> bool:
        """Whether a file is up to date. Others may be left from an earlier config."""
        return self._path(file) in self.files

    def read(self, name: str, text: tuple[str, ...] = ()) -> pd.DataFrame:
        return self.files.table(self._path(f"{name}.csv"), text)

    def text(self, file: str) -> str:
        with self.files.open(self._path(file)) as opened:
            return opened.read().decode()

    def table(
        self,
        name: str,
        title: str,
        caption: str = "",
        rows: pd.DataFrame | None = None,
        percent: bool = False,
    ) -> Block:
        shown = self.read(name) if rows is None else rows
        return table(shown, title, caption, self._source(f"{name}.csv"), percent)

    def figure(self, name: str, title: str, caption: str) -> Block:
        with self.files.open(self._path(f"figures/{name}.png")) as file:
            png = file.read()
        (width,) = struct.unpack_from(">I", png, offset=16)
        image = Image(base64.b64encode(png).decode(), width, NO_FONT.encode() in png)
        return Block("figure", caption, title, self._source(f"figures/{name}.png"), image)

    def _source(self, file: str) -> str:
        return Path(self.folder, file).as_posix()

    def _path(self, file: str) -> Path:
        return RESULTS / self.folder / file
