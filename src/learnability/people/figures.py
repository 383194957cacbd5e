"""Figures of people's judgments and typed sentences, the models beside them, and power."""

import math
import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from learnability.people.comparison_figures import MOST_TESTS
from learnability.report.labels import distinct, short, width
from learnability.report.style import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    ORANGE,
    legend_entries,
    new_figure,
    series_styles,
)

SOURCES = {
    "collected": "Collected data.",
    "published": "Published data.",
    "scripted": "Scripted participants, not people.",
    "simulated": "Simulated participants, not people.",
}
INTERVALS = "Means over participants, with 95% intervals where there are two or more."
MARKS = "In training: (+) grammatical, (−) ungrammatical, (?) never shown."
MAX_PANELS = 24

_SIGNS = {"grammatical": "+", "ungrammatical": "−", "both": "±", "never shown": "?"}
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\")
_MODELS = {"hbm": "Generative model (HBM)", "logistic": "Discriminative model (logistic)"}
_MEASURES = {
    "balanced_accuracy": "{who}: balanced accuracy",
    "two_choice": "Networks: two-choice score",
    "discrimination": "Networks: discrimination",
}


def by_verb(means: pd.DataFrame, label: str) -> Figure:
    """The paper's Figures 3 and 4: a panel for each verb, and a bar for each group."""
    per_structure = max(1.5 * means["condition"].nunique(), means["structure"].str.len().max() + 1)
    crowded = means["structure"].nunique() * per_structure > 20
    figure, panels = _panels(means["verb"].unique(), 2 if crowded else 4, label)
    sizes = means.groupby("condition", sort=False)["n"].max()
    names = {name: f"{name} (n = {n})" for name, n in _generative_first(sizes)}
    for verb, axes in panels.items():
        rows = means[means["verb"] == verb]
        ticks = rows["structure"] + "\n" + rows["training"].map(_SIGNS)
        _bars(axes, rows.assign(tick=ticks), "condition", names)
    _legend(figure, participants(means))
    return figure


def agreement(means: pd.DataFrame) -> Figure:
    figure, panels = _panels(means["sentences"].unique(), 2, "Agreement with the model's verdict")
    names = {model: _MODELS.get(model, model) for model in means["model"].unique()}
    for sentences, axes in panels.items():
        rows = means[means["sentences"] == sentences]
        _bars(axes, rows.assign(tick=rows["condition"]), "model", names)
        axes.axhline(0.5, color=GREY, linestyle=":", linewidth=0.8, zorder=0)
        axes.set(title=f"Sentences {sentences}", xlabel=f"{participants(means)}, by condition")
    _legend(figure)
    return figure


def by_condition(means: pd.DataFrame, factor: str) -> Figure:
    """A column for each test set: percentages above, and people's d-prime below."""
    who = participants(means[means["learners"] == "people"])
    means = means[means["measure"] != "accuracy"]  # a bias to say yes would move it from 50
    every_test = list(means["test"][means["learners"] == "networks"].unique())
    tests = every_test[:MOST_TESTS]
    conditions = list(means["condition"].unique())
    has_d_prime = (means["measure"][means["test"].isin(tests)] == "d_prime").any()
    down, height = (2, 4.4) if has_d_prime else (1, 3)
    figure = new_figure(height, max(5.0, min(7.0, 3.0 * len(tests))))
    grid = figure.subplots(down, len(tests), sharex=True, sharey="row", squeeze=False)
    styles: dict[str, Any] = dict(zip(_MEASURES, series_styles(3), strict=True))
    for test, column in zip(tests, grid.T, strict=True):
        for measure, rows in means[means["test"] == test].groupby("measure", sort=False):
            below = measure == "d_prime"
            kind = "balanced_accuracy" if below else str(measure)
            x = rows["condition"].map(conditions.index) + 0.08 * list(styles).index(kind) - 0.08
            label = _MEASURES[kind].format(who=who)
            column[1 if below else 0].errorbar(
                x, rows["mean"], _errors(rows), label=label, ms=4, linewidth=1, **styles[kind]
            )
        for axes, chance in zip(column, (50, 0), strict=False):
            axes.axhline(chance, color=GREY, linestyle=":", linewidth=0.8)
        column[0].set(
            title=distinct(tests)[tests.index(test)],
            ylim=(-3, 103),
            xlim=(-0.5, len(conditions) - 0.5),
        )
        _ticks(column[-1], conditions, 60 // len(tests))
        column[-1].set_xlabel(factor)
    for axes, label in zip(grid[:, 0], ("Percent (chance is 50)", "d′"), strict=False):
        axes.set_ylabel(label)
    _say_if_cut(figure, len(tests), len(every_test))
    _legend(figure, across=2)
    return figure


def by_item(items: pd.DataFrame, factor: str) -> Figure:
    labels = zip(distinct(items["test"]), distinct(items["condition"]), strict=True)
    titles = pd.Series([f"{test}\n{short(factor)} {name}" for test, name in labels], items.index)
    across = min(4, max(2, items["condition"].nunique()))
    figure, panels = _panels(titles.unique(), across, "Proportion judged grammatical")
    kinds = [(True, "Grammatical", BLUE, "o"), (False, "Ungrammatical", ORANGE, "^")]
    for title, axes in panels.items():
        for grammatical, label, colour, marker in kinds:
            rows = items[(titles == title) & (items["grammatical"] == grammatical)]
            if len(rows):
                points = rows["luce"], rows["accepted"]
                axes.scatter(*points, 24, colour, marker=marker, label=label, alpha=0.8, lw=0)
        axes.set(title=title, xlabel="Networks' Luce ratio", ylim=(-0.05, 1.05))
        axes.locator_params(axis="x", nbins=3)
    _legend(figure, f"Strings judged by {participants(items).lower()}")
    return figure


def power(table: pd.DataFrame) -> Figure:
    first = table.iloc[0]
    cell = f" of {first['verb']} in {first['structure']}" if first.get("verb") else ""
    of_verbs = f"difference between the groups' acceptance{cell}"
    what = of_verbs if "verb" in table else "lead in accuracy"
    figure, panels = _panels(table["test"].unique(), 2, "Chance of detecting a difference", 3.3)
    titles = {"permutation": "Permutation test", "chi-square": "Chi-square on shares"}
    for test, axes in panels.items():
        effects = table[table["test"] == test].groupby("effect")
        for (effect, rows), style in zip(effects, series_styles(len(effects)), strict=True):
            size, label = rows["group_size"], f"{effect:+g}" if effect else "none"
            axes.plot(size, rows["power"], label=label, ms=4, linewidth=1.2)[0].set(**style)
            axes.fill_between(
                size, rows["low"], rows["high"], color=style["color"], alpha=0.2, lw=0
            )
        for line in first["level"], 0.8:
            axes.axhline(line, color=GREY, linestyle=":", linewidth=0.8, zorder=0)
        axes.set(
            title=titles.get(test, test.capitalize()), xlabel="People in each group", ylim=(0, 1.03)
        )
        axes.locator_params(axis="x", integer=True)
    _legend(figure, f"Simulated {what}", 7)
    return figure


def _panels(
    names: Any, across: int, label: str, tall: float = 2.8
) -> tuple[Figure, dict[str, Axes]]:
    shown = list(names)[:MAX_PANELS]
    across = min(across, len(shown))
    down = math.ceil(len(shown) / across)
    figure = new_figure(tall + 1.8 * (down - 1), 7.0 if across > 1 else 4.5)
    grid = figure.subplots(down, across, sharey=True, squeeze=False)
    for axes in grid.flat[len(shown) :]:
        axes.remove()
    for axes in grid[:, 0]:
        axes.set_ylabel(textwrap.fill(label, 22))
    panels = dict(zip(shown, grid.flat, strict=False))
    for title, axes in zip(distinct(shown), panels.values(), strict=True):
        axes.set_title(title)
    _say_if_cut(figure, len(shown), len(names))
    return figure, panels


def _bars(axes: Axes, rows: pd.DataFrame, series: str, names: dict[Any, str]) -> None:
    ticks, step = list(rows["tick"].unique()), 0.8 / len(names)
    for index, (name, label) in enumerate(names.items()):
        own = rows[rows[series] == name]
        x = np.array([ticks.index(tick) for tick in own["tick"]]) - 0.4 + step * (index + 0.5)
        colour, hatch = COLOURS[index % len(COLOURS)], _HATCHES[index % len(_HATCHES)]
        look: Any = {"color": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0}
        axes.bar(x, own["mean"], step * 0.92, label=label if len(own) else None, **look)
        # The dash shows a mean of 0, which has no bar.
        axes.errorbar(x, own["mean"], _errors(own), fmt="_", color=INK, ms=4, lw=0.8, clip_on=False)
        for place in x[own["mean"].isna().to_numpy()]:
            axes.text(place, 0.03, "no data", rotation=90, size=6.5, color=GREY, ha="center")
    axes.set(ylim=(0, 1.03), xlim=(-0.6, len(ticks) - 0.4))
    _ticks(axes, ticks, 80 // axes.get_gridspec().ncols)  # type: ignore[union-attr]


def _ticks(axes: Axes, names: list[str], room: int) -> None:
    """Upright if that many letters fit side by side, and otherwise slanted."""
    longest = max(width(line) for name in names for line in name.split("\n"))
    if (longest + 1) * len(names) <= room:
        axes.set_xticks(range(len(names)), names)
    else:
        flat = distinct((name.replace("\n", " ") for name in names), 28)
        axes.set_xticks(range(len(names)), flat, rotation=45, ha="right", rotation_mode="anchor")


def _generative_first(sizes: pd.Series) -> list[tuple[Any, int]]:
    """So that a group has the colour of its model in the other figures."""
    return sorted(sizes.items(), key=lambda group: group[0] != "generative")


def _errors(rows: pd.DataFrame) -> np.ndarray:
    return np.abs([rows["mean"] - rows["low"], rows["high"] - rows["mean"]])


def _legend(figure: Figure, title: str | None = None, across: int = 3) -> None:
    entries = legend_entries(figure)
    figure.legend(entries.values(), entries, title=title, loc="outside upper center", ncols=across)


def _say_if_cut(figure: Figure, shown: int, total: int) -> None:
    if shown < total:
        figure.supylabel(f"The first {shown} of {total:,} panels; the table has all.", size=7)


def participants(table: pd.DataFrame) -> str:
    return called(table["source"].iloc[0])


def called(source: str) -> str:
    """What a figure calls participants, so that simulated ones never pass for people."""
    return "People" if source in ("collected", "published") else f"{source.title()} participants"
