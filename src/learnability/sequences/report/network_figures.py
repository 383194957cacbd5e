"""Figures of the network itself: its layers, and its hidden states."""

import textwrap

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch

from learnability.report.labels import distinct, short
from learnability.report.style import BLUE, GREY, INK, ORANGE, new_figure, series_styles
from learnability.sequences.report.figures import label_conditions

MOST_CONDITIONS, MOST_WORDS = 6, 8


def architecture(width: int, hidden: int, recurrent: bool) -> Figure:
    figure = new_figure(2.9, 4.5)
    axes = figure.add_subplot(xlim=(0, 10), ylim=(0, 6.4))
    axes.set_axis_off()
    middle = 4.4 if recurrent else 5
    _layer(axes, middle, 5.6, f"Output: {width} units\nthe next word")
    _layer(axes, middle, 3.2, f"Hidden: {hidden} units")
    _layer(axes, 2.0 if recurrent else 5, 0.8, f"Input: {width} units\nthis word")
    _arrow(axes, (middle, 3.8), (middle, 5.0))
    _arrow(axes, (2.4, 1.4) if recurrent else (5, 1.4), (3.6, 2.6) if recurrent else (5, 2.6))
    if recurrent:
        _layer(axes, 6.8, 0.8, f"Context: {hidden} units\nthe last hidden state")
        _arrow(axes, (6.4, 1.4), (5.2, 2.6))
        _arrow(axes, (6.25, 3.2), (8.0, 1.4), linestyle="--", connectionstyle="arc3,rad=-0.45")
        axes.text(8.1, 3.0, "copied,\none to one", color=GREY, va="center")
    axes.text(middle + 0.2, 4.4, "trained weights", color=GREY, va="center")
    return figure


def hidden_states(states: pd.DataFrame, separation: pd.DataFrame, factor: str) -> Figure:
    """Above, one network in each condition. Below, two measures for every network."""
    names = list(separation["condition"].unique())
    shown, test = names[:MOST_CONDITIONS], states["test"].iloc[0]
    words = sorted(states["word"].value_counts(sort=False).nlargest(MOST_WORDS).index)
    styles = dict(zip(words, series_styles(len(words)), strict=True))
    columns = len(shown) if len(shown) <= 4 else 3
    rows = -(-len(shown) // columns)
    figure = new_figure(3.4 + 2.2 * rows)
    titles = distinct(shown, 72 // columns - 6)
    seed = states["seed"].iloc[0]
    heights = [2.2 * rows + 0.6, 2.5]
    grid = figure.add_gridspec(2, height_ratios=heights)
    above, below = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    for place, name in enumerate(shown, start=1):
        axes = above.add_subplot(rows, columns, place)
        points = states[states["condition"] == name]
        far = outlying(points)
        for (kind, word), own in points[~far].groupby(["strings", "word"]):
            if style := styles.get(str(word)):
                fill = style["color"] if kind == "trained" else "none"
                look = {"marker": style["marker"], "edgecolors": style["color"], "facecolors": fill}
                axes.scatter(own["x"], own["y"], s=13, linewidths=0.6, **look)
        title = f"{short(factor, 80 // columns)} {titles[place - 1]}, seed {seed}"
        axes.set_title(textwrap.fill(title, 80 // columns), loc="left")
        axes.set(
            xlabel="Component 1" + (f"\n(outliers not drawn: {far.sum():,})" if far.any() else ""),
            ylabel="Component 2" if place % columns == 1 % columns else "",
        )
        axes.set_aspect("equal", adjustable="datalim")
    keys = {
        f"before {word}": _key(s["color"], s["marker"], s["color"])
        for word, s in zip(distinct(styles, 14), styles.values(), strict=True)
    }
    keys |= {
        "training strings": _key(INK, "o", INK),
        f"test set '{short(test, 14)}'": _key(INK, "o", "none"),
    }
    above.legend(keys.values(), keys, loc="outside upper center", ncols=5, columnspacing=1)

    left, right = below.subplots(1, 2, sharey=True)
    offsets = (
        separation["condition"].map(names.index)
        + 0.2 * separation["seed"] / separation["seed"].max()
    )
    left.scatter(
        offsets - 0.25,
        separation["variance_by_next_word"],
        s=10,
        color=BLUE,
        label="the word to come",
    )
    left.scatter(
        offsets + 0.05,
        separation["variance_by_last_word"],
        s=10,
        color=ORANGE,
        marker="s",
        label="the word just heard",
    )
    left.legend(loc="upper center", ncols=2, handletextpad=0, columnspacing=0.5, borderpad=0)
    left.set(ylim=(-3, 118), yticks=range(0, 101, 25), ylabel="Percent, for each network")
    left.set_title("Variance of test states explained by", loc="left")
    right.scatter(offsets - 0.1, separation["nearest_to_own"], s=10, color=INK)
    right.set_title("Test states nearest their own trained cluster", loc="left")
    for axes in (left, right):
        label_conditions(axes, names, factor)
    return figure


def outlying(points: pd.DataFrame) -> pd.Series:
    """The few states, such as a stream's first, that lie so far out as to squash all the others.

    The bulk reaches over the central 90% of every cluster, so no cluster is ever left out.
    """
    clusters, places = points.groupby(["strings", "word"])[["x", "y"]], points[["x", "y"]]
    low = clusters.quantile(0.05, interpolation="nearest").min()
    high = clusters.quantile(0.95, interpolation="nearest").max()
    room = (high - low).max() / 2
    return ((places < low - room) | (places > high + room)).any(axis=1)


def _key(edge: str, marker: str, fill: str) -> Line2D:
    return Line2D(
        [], [], color=edge, marker=marker, markerfacecolor=fill, markersize=4, linewidth=0
    )


def _layer(axes: Axes, x: float, y: float, label: str) -> None:
    box = FancyBboxPatch((x - 1.7, y - 0.45), 3.4, 0.9, "round,pad=0.15", fc="#e8f2f8", ec=BLUE)
    axes.add_patch(box)
    axes.text(x, y, label, ha="center", va="center")


def _arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float], **look: str) -> None:
    axes.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": INK, **look})
