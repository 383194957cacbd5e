"""A map of where in the multiverse the curve over conditions rises, falls or forms a U."""

from itertools import product
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from learnability.claims.figures import HATCH, choices_table, uncounted, without_folder
from learnability.claims.variants import Variant
from learnability.report.labels import distinct
from learnability.report.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PINK,
    RED,
    SKY,
    new_figure,
)
from learnability.sequences.scores import SCORES

_SHAPES: dict[str, dict[str, Any]] = {
    "rise": {"marker": "^", "color": BLUE, "s": 26},
    "partial rise": {"marker": "2", "color": SKY, "s": 30, "linewidths": 1.2},
    "fall": {"marker": "v", "color": RED, "s": 26},
    "partial fall": {"marker": "1", "color": PINK, "s": 30, "linewidths": 1.2},
    "U": {"marker": "D", "color": ORANGE, "s": 16},
    "inverted U": {"marker": "P", "color": GREEN, "s": 26},
    "unresolved": {"marker": ".", "color": "#aaaaaa", "s": 14},
}


def shape_map(
    shapes: pd.DataFrame, published: pd.DataFrame, variants: list[Variant], score: str
) -> Figure:
    """A row for each reading, and a column for each snapshot."""
    scores = [s for s in dict.fromkeys([score, "two_choice"]) if (shapes["score"] == s).any()]
    scores = scores or [score]
    choices, shapes = choices_table(variants), shapes[shapes["epoch"] > 0]
    epochs = sorted(shapes["epoch"].unique())
    figure = new_figure(2.6 + 0.16 * len(choices), 8)
    widths = [0.55 * len(choices.columns) + 0.3] + [2.4] * len(scores)
    table, *panels = figure.subplots(1, len(scores) + 1, sharey=True, width_ratios=widths)
    for column, key in enumerate(choices.columns):
        labels = distinct(map(without_folder, choices[key]), 11)
        for (number, value), label in zip(choices[key].items(), labels, strict=True):
            changed = value != choices[key].iloc[0]
            table.text(
                column,
                number,
                label,
                size=6,
                ha="center",
                va="center",
                color=INK if changed else GREY,
                weight="bold" if changed else "normal",
            )
    table.set_xticks(range(len(choices.columns)), choices.columns, rotation=90, size=7)
    table.set_yticks(choices.index, map(str, choices.index), size=6)
    table.set(
        xlim=(-0.6, len(choices.columns) - 0.4), ylim=(len(choices) + 0.7, 0.3), ylabel="Reading"
    )
    for axes, name in zip(panels, scores, strict=True):
        own = shapes[shapes["score"] == name]
        for shape, look in _SHAPES.items():
            rows = own[own["full_shape"] == shape]
            axes.scatter(
                rows["epoch"].map(epochs.index), rows["reading"], **{"linewidths": 0} | look
            )
        boxed = (
            published[published["compatible"].astype(bool) & (published["epoch"] > 0)]
            if name == score
            else published[:0]
        )
        for rows, marker in ((own[own["first_beats_last"].astype(bool)], "o"), (boxed, "s")):
            axes.scatter(
                rows["epoch"].map(epochs.index),
                rows["reading"],
                s=52,
                marker=marker,
                facecolors="none",
                edgecolors=INK,
                linewidths=0.5,
            )
        axes.set_xticks(range(len(epochs)), [f"{epoch:,}" for epoch in epochs], rotation=90, size=7)
        axes.set(xlabel="Epoch", title=SCORES[name].title)
        axes.tick_params(left=False)
    for axes, number in product(figure.axes, uncounted(variants)):
        axes.axhspan(number - 0.5, number + 0.5, zorder=0, **HATCH)
    keys = {
        name: _key(str(look["marker"]), str(look["color"]), str(look["color"]))
        for name, look in _SHAPES.items()
    }
    keys["first condition beats last"] = _key("o", INK, "none")
    if len(published):
        keys["compatible with published\n(allowing for seeds alone)"] = _key("s", INK, "none")
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=5, handletextpad=0.1)
    return figure


def _key(marker: str, edge: str, fill: str) -> Line2D:
    return Line2D([], [], marker=marker, color=edge, markerfacecolor=fill, linewidth=0)
