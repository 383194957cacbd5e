"""The look that all figures share, and saving them."""

import io
import re
import textwrap
import warnings
from itertools import cycle, islice
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.text import Text

from learnability.engine.files import Files
from learnability.notes import join_notes
from learnability.report import NO_FONT
from learnability.report.fonts import supply_fonts
from learnability.report.labels import in_place

# Okabe and Ito's palette. Colour never carries a meaning alone: markers or lines differ too.
BLUE, ORANGE, GREEN, PINK, SKY, RED = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
)
INK, GREY, FAINT = "#1a1a1a", "#666666", "#dddddd"
COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, INK)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
LINES = ("-", "--", "-.", ":")
WIDTH = 7.0
"""Inches: two columns of a journal page."""
NARROW = 4.0
"""Inches. At this width a figure can be read whole on a phone."""

STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "svg.hashsalt": "learnability",
    "text.parse_math": False,  # users' dollar signs are text
}
mpl.rcParams.update(STYLE)
_UNLABELLED = re.compile(r"_(child|container)\d+|_no_?legend_")
"""What Matplotlib calls a mark that was given no label."""


class StyledFigure(Figure):
    """Keeps its look in a notebook, whose own settings are put back once it has been made."""

    lacks_font = False

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with mpl.rc_context(STYLE), warnings.catch_warnings():
            if self.lacks_font:  # the report says so once, having read it in the PNG file
                warnings.filterwarnings("ignore", "Glyph .* missing from")
                if options.get("format") == "png":
                    options["metadata"] = {"Warning": NO_FONT}
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        if self.lacks_font:
            warnings.warn(NO_FONT, stacklevel=1)
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=110)
        return image.getvalue()


def new_figure(height: float, width: float = WIDTH) -> Figure:
    return StyledFigure(figsize=(width, height), layout="constrained")


def series_styles(count: int) -> list[dict[str, Any]]:
    """A colour, marker and line for each of several series."""
    styles = zip(cycle(COLOURS), cycle(MARKERS), cycle(LINES))
    return [{"color": c, "marker": m, "linestyle": ls} for c, m, ls in islice(styles, count)]


def legend_entries(figure: Figure) -> dict[str, Any]:
    """The mark of each label, from all the panels.

    Matplotlib's own search passes over any label that starts with an underscore, as a user's may.
    """
    entries = {}
    for axes in figure.axes:
        marks: list[Any] = [*axes.lines, *axes.patches, *axes.collections, *axes.containers]
        for mark in marks:
            label = mark.get_label()
            if label and not _UNLABELLED.fullmatch(str(label)):
                entries[str(label)] = mark
    return entries


def save(files: Files, name: str, figure: Figure, *notes: str) -> None:
    """Write a figure in each format, with notes at its foot on what kind of data it shows."""
    if note := join_notes(*notes):
        wrapped = textwrap.fill(note, int(figure.get_figwidth() * 18))
        figure.supxlabel(wrapped, x=0.01, ha="left", fontsize=7, color=GREY)
    assert isinstance(figure, StyledFigure)
    for text in figure.findobj(Text):
        text.set_text(in_place(text.get_text()))
    figure.lacks_font = not supply_fonts(figure)
    files.write_figure(name, figure)
