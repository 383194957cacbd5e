"""Figures of the main learner's scores, and of learning curves."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from learnability.report.labels import distinct, short, width
from learnability.report.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    NARROW,
    ORANGE,
    SKY,
    WIDTH,
    new_figure,
    series_styles,
)
from learnability.sequences.cohorts import SRN
from learnability.sequences.scores import SCORES, shown_score

MOST_PANELS = 12


def simulated(*learners: str) -> str:
    """For a figure's foot."""
    if len(learners) > 1:
        return "Simulated learners."
    return "Simulated networks." if learners == (SRN,) else f"Simulated learner '{learners[0]}'."


def intervals(marks: str, scores: pd.DataFrame) -> str:
    """For a figure's foot, if it has any."""
    unit = "participant" if "participant" in scores else "seed"
    return f"{marks} are 95% intervals of the mean." if scores[unit].nunique() > 1 else ""


def generalisation(
    scores: pd.DataFrame, table: pd.DataFrame, factor: str, alone: bool = False
) -> Figure:
    """The first test set by its shown score. Unless `alone`, also by one that people have."""
    test = scores["test"].iloc[0]
    scores, table = scores[scores["test"] == test], table[table["test"] == test]
    score = shown_score(scores)
    names = list(scores["condition"].unique())
    panels = [score]
    if alone:
        table = table[table["learners"] != "people"]
    elif SCORES[score].chance is None and scores["two_choice"].notna().any():
        panels.append("two_choice")
    wide = len(panels) > 1 or len(names) > 8
    figure = new_figure(3.7, WIDTH if wide else NARROW)
    for axes, shown in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        _runs(axes, scores, table, names, shown)
        if shown == score:
            _trained(axes, table, names, score)
        published = (table["score"] == shown) & (table["source"] != "simulated")
        people = (table["learners"] == "people") & (shown == panels[-1])
        for (source, _), rows in table[published | people].groupby(
            ["source", "learners"], sort=False
        ):
            _published(axes, rows, names, str(source), 72 if wide else 26)
        percent_axes(axes, shown)
        label_conditions(axes, names, factor)
        axes.set_title(f"{SCORES[shown].title}, test set '{short(test)}'", loc="left")
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=2, columnspacing=1)
    return figure


def learning_curves(curves: pd.DataFrame, scores: pd.DataFrame, factor: str) -> tuple[Figure, str]:
    """A panel for each learner and test set that has a curve, and a note of any left out."""
    by, names = ["learner", "test"], list(scores["condition"].unique())
    epochs = curves.groupby(by)["epoch"].nunique()
    cells = [(cell, shown_score(rows)) for cell, rows in scores.groupby(by, sort=False)]
    cells = [each for each in cells if epochs.get(each[0], 0) > 1] or cells
    cut = f"The first {MOST_PANELS} of {len(cells)} panels." if len(cells) > MOST_PANELS else ""
    cells = cells[:MOST_PANELS]
    columns = min(2, len(cells))
    rows = -(-len(cells) // columns)
    figure = new_figure(0.9 + 2.1 * rows, 7 if columns > 1 else 4.5)
    tests, learners = (
        dict(zip(scores[name].unique(), distinct(scores[name].unique()), strict=True))
        for name in ("test", "learner")
    )
    for place, ((learner, test), score) in enumerate(cells, start=1):
        axes = figure.add_subplot(rows, columns, place)
        wanted = (curves[[*by, "score"]] == [learner, test, score]).all(axis=1)
        shown = curves[wanted & (curves["epoch"] > 0)]
        lines = []
        for name, style in zip(names, series_styles(len(names)), strict=True):
            own = shown[shown["condition"] == name]
            low, high = own["low"].clip(0), own["high"].clip(upper=100)
            axes.fill_between(own["epoch"], low, high, color=style["color"], alpha=0.15, lw=0)
            lines += axes.plot("epoch", "mean", data=own, markersize=3, linewidth=1.2, **style)
        axes.set(xlim=(0.8, 1.25 * max([2, *shown["epoch"]])), xscale="log", xlabel="Epoch")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
        percent_axes(axes, score)
        whose = f"{learners[learner]}\n" if len(learners) > 1 else ""
        axes.set_title(f"{whose}{SCORES[score].title}, test set '{tests[test]}'", loc="left")
    labels = [f"{short(factor)} {name}" for name in distinct(names)]
    figure.legend(lines, labels, loc="outside upper center", ncols=min(len(names), 2 * columns))
    return figure, cut


def label_conditions(axes: Axes, names: list[str], factor: str) -> None:
    crowded = len(names) * max(map(width, names)) > 36
    slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if crowded else {}
    axes.set_xticks(range(len(names)), distinct(names), **slant)
    axes.set(xlim=(-0.5, len(names) - 0.5), xlabel=short(factor[:1].upper() + factor[1:], 48))


def _runs(
    axes: Axes, scores: pd.DataFrame, table: pd.DataFrame, names: list[str], score: str
) -> None:
    kinds = set(table.loc[table["source"] == "simulated", "learners"])
    one, seeds = "network" if "networks" in kinds else "run", scores["seed"].max()
    mean = f"Mean of {seeds} (ours)" if seeds > 1 else None
    if "participant" in scores:  # a point is then the mean over the seeds that heard one log
        one, mean = "participant's input", "Mean over inputs (ours)"
        scores = scores.groupby(["condition", "participant"], as_index=False)[[score]].mean()
        scores["seed"] = scores.groupby("condition").cumcount() + 1
    places = (
        scores["condition"].map(names.index) - 0.28 + 0.2 * scores["seed"] / scores["seed"].max()
    )
    axes.scatter(places, scores[score], s=9, color=SKY, linewidths=0, label=f"One {one} (ours)")
    means = table[(table["score"] == score) & (table["source"] == "simulated")]
    axes.errorbar(
        means["condition"].map(names.index),
        means["mean"],
        error_bars(means),
        color=BLUE,
        marker="o",
        capsize=2,
        label=mean,
    )


def _trained(axes: Axes, table: pd.DataFrame, names: list[str], score: str) -> None:
    """The training strings' means, if they are by the axis's own score."""
    rows = table[(table["source"] == "simulated") & (table["trained_score"] == score)]
    rows = rows.dropna(subset="trained")
    if len(rows := rows.drop_duplicates("condition")):
        places, label = rows["condition"].map(names.index), "Ours on training strings"
        axes.plot(places, rows["trained"], "D", ms=5, mfc="none", color=INK, label=label, zorder=4)


def error_bars(means: pd.DataFrame) -> np.ndarray:
    """How far each percentage's interval reaches down and up, within 0 and 100."""
    low, high = means["low"].clip(0, 100), means["high"].clip(0, 100)
    return np.nan_to_num(np.abs([means["mean"] - low, high - means["mean"]]))


def _published(axes: Axes, rows: pd.DataFrame, names: list[str], source: str, letters: int) -> None:
    people = rows["learners"].iloc[0] == "people"
    rows = rows.assign(place=rows["condition"].map(names.index)).sort_values("place")
    axes.errorbar(
        rows["place"] + 0.12,
        rows["mean"],
        error_bars(rows) if rows["high"].notna().all() else None,
        color=GREEN if people else ORANGE,
        marker="^" if people else "s",
        linestyle=":" if people else "--",
        capsize=2,
        label=textwrap.fill(f"{rows['learners'].iloc[0].capitalize()}, {source}", letters),
    )


def percent_axes(axes: Axes, score: str) -> None:
    axes.set(ylim=(-3, 103), ylabel="Percent", yticks=np.arange(0, 101, 25))
    if chance := SCORES[score].chance:
        axes.axhline(chance, color=GREY, linewidth=0.6, zorder=0)
        axes.text(
            0.99,
            chance - 2,
            "chance",
            color=GREY,
            size=7,
            ha="right",
            va="top",
            transform=axes.get_yaxis_transform(),
        )
