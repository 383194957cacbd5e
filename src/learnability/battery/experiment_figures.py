"""What people did in one experiment, with the learners beside it."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from learnability.battery.experiments import Experiment
from learnability.battery.styles import EVIDENCE_MARKS, Styles, draw_intervals, styles_of
from learnability.comparison.preferences import LEAST_EFFECT
from learnability.engine.files import Files
from learnability.engine.learning.simulation import RESULTS
from learnability.report.labels import distinct
from learnability.report.style import FAINT, GREY, INK, legend_entries, new_figure, save
from learnability.stats.intervals import Z_95

TEXT = ("series", "name")
"""Columns of battery_predictions.csv that hold text, though it may look like a number."""
MOST_CURVES, MOST_NAMES, LARGEST_EFFECT = 3, 24, 4
_UNITS = {
    "accuracy": "Percent correct",
    "endorsements": "Percent accepted",
    "guesses": "Percent of guesses",
    "slowing": "Slowing (ms)",
}
_BARS = "Bars are 95% intervals."


def draw(files: Files, experiment: Experiment) -> None:
    def own(name: str, text: tuple[str, ...] = ()) -> pd.DataFrame:
        table = files.table(RESULTS / f"{name}.csv", text)
        return table[table["experiment"] == experiment.name]

    styles, board = styles_of(experiment.learners), own("leaderboard")
    board = board[board["learner"].isin(styles) & board["score"].notna()]
    if experiment.entry.preferences:
        figure = effects(experiment, own("battery_preferences", ("result",)), styles)
        key = f"Cohen's d over {experiment.seeds} seeds, cut at ±{LARGEST_EFFECT}. A d within the "
        key += "grey band is no effect."
    elif experiment.is_graded:
        figure = graded(experiment, board, own("battery_predictions", TEXT), styles)
        key = "Above, the learners that explain most here, with each mean held out. Below, the "
        key += "grey band is where a true model would fall 95% of the time. Values are cut at -1."
    else:
        figure = ordered(experiment, board, own("battery_predictions", TEXT), styles)
        key = "With so few means no link is fitted, and only the order of a learner's is judged."
    source = (
        f"People's results are published ({experiment.entry.evidence}), and learners' simulated."
    )
    save(files, "battery", figure, source, key, _BARS, experiment.note)


def curves(
    experiments: list[Experiment], predictions: pd.DataFrame, names: list[str], styles: Styles
) -> Figure:
    """A panel for each experiment. One with many means has a row to itself."""
    wide = [each.name for each in experiments if len(each.entry.means) > MOST_NAMES]
    narrow = [each.name for each in experiments if each.name not in wide]
    rows: Any = [[*narrow[at : at + 2], "."][:2] for at in range(0, len(narrow), 2)]
    rows += [[name, name] for name in wide]
    figure = new_figure(0.9 + 2.2 * len(rows))
    if not rows:
        figure.text(0.5, 0.6, "This needs an experiment with four or more means.", ha="center")
        return figure
    panels = figure.subplot_mosaic(rows)
    for each in experiments:
        own = predictions[predictions["experiment"] == each.name]
        draw_means(panels[each.name], each, own, names, styles)
        title = f"{each.name}{EVIDENCE_MARKS[each.entry.evidence]}"
        panels[each.name].set_title(textwrap.fill(title, 40), loc="left")
    _add_legend(figure)
    return figure


def graded(
    experiment: Experiment, board: pd.DataFrame, predictions: pd.DataFrame, styles: Styles
) -> Figure:
    board, height = board.sort_values("score", kind="stable"), 0.4 + 0.15 * len(board)
    figure = new_figure(3.6 + height)
    upper, lower = figure.subfigures(2, height_ratios=[2.9, height + 0.3], squeeze=False)[:, 0]
    learner = board["learner"].str.removesuffix(" (fitted)")
    best = list(board["learner"][~learner.duplicated()][:MOST_CURVES])
    draw_means(upper.subplots(), experiment, predictions, best, styles)
    _add_legend(figure)
    axes, columns = lower.subplots(), ["explained", "explained_low", "explained_high"]
    draw_intervals(axes, board.assign(**board[columns].clip(lower=-1)), columns, styles)
    for low, high in board[["true_low", "true_high"]].dropna().head(1).to_numpy():
        axes.axvspan(low, high, color=FAINT, lw=0, zorder=0)
    axes.axvline(0, color=GREY, lw=0.6, zorder=0)
    axes.set_xlabel("Share explained (0 is the baseline, and 1 the noise ceiling)")
    return figure


def ordered(
    experiment: Experiment, board: pd.DataFrame, predictions: pd.DataFrame, styles: Styles
) -> Figure:
    """Each learner has one line, that of its fitted row if it has one."""
    learner = board["learner"].str.removesuffix(" (fitted)")
    names = list(board["learner"][~learner.duplicated(keep="last")])
    figure = new_figure(3.4 + 0.05 * len(names))
    draw_means(figure.subplots(), experiment, predictions, names, styles)
    _add_legend(figure)
    return figure


def effects(experiment: Experiment, table: pd.DataFrame, styles: Styles) -> Figure:
    """A panel for each result, headed by what people did."""
    results, columns = experiment.entry.preferences, ["d_chance", "low", "high"]
    figure = new_figure(1.7 + 0.15 * table["learner"].nunique())
    panels = figure.subplots(1, len(results), sharey=True, squeeze=False)[0]
    for result, axes in zip(results, panels, strict=True):
        rows = table[table["result"] == result.name]
        rows = rows.assign(**rows[columns].clip(-LARGEST_EFFECT, LARGEST_EFFECT))
        draw_intervals(axes, rows, columns, styles)
        axes.axvspan(-LEAST_EFFECT, LEAST_EFFECT, color=FAINT, lw=0, zorder=0)
        people = "People: an effect" if result.found else "People: no effect"
        lines = (result.name, people, result.published)
        title = "\n".join(textwrap.fill(line, 100 // len(results)) for line in lines if line)
        axes.set_title(title, loc="left", size=8)
        axes.set(xlim=(-LARGEST_EFFECT - 0.2, LARGEST_EFFECT + 0.2), xlabel="Lead of targets (d)")
    return figure


def draw_means(
    axes: Axes, experiment: Experiment, predictions: pd.DataFrame, names: list[str], styles: Styles
) -> None:
    """The series stand side by side, and each is joined by a line."""
    entry = experiment.entry
    means = pd.DataFrame(
        [(each.series or "", each.name, each.mean, each.standard_error) for each in entry.means],
        columns=["series", "name", "people", "se"],
    )
    group = pd.factorize(means["series"])[0]
    means["x"] = np.argsort(np.argsort(group, kind="stable")) + group
    for name in names:
        means[f"of {name}"] = predictions["mean"][predictions["learner"] == name].reset_index(
            drop=True
        )
    by_series = means.groupby("series", sort=False)
    for _, own in by_series:
        for name in names:
            style: Any = styles[name] | {"ms": 3}
            axes.plot(own["x"], own[f"of {name}"], label=name, lw=0.9, **style)
        bars, who = Z_95 * own["se"], "People (published)"
        axes.errorbar(
            own["x"], own["people"], bars, fmt="o", ms=3.5, lw=1, color=INK, label=who, zorder=3
        )
    middles = by_series["x"].mean()
    if len(means) > MOST_NAMES and len(middles) > 1:
        axes.set_xticks(middles, distinct(middles.index), rotation=40, ha="right", size=7)
    else:
        slanted: Any = {"rotation": 30, "ha": "right"} if means["name"].str.len().sum() > 45 else {}
        axes.set_xticks(means["x"], distinct(means["name"], 30), size=7, **slanted)
        for series, x in middles.items() if len(middles) > 1 else ():
            place: Any = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "bottom"}
            axes.text(x, 0.01, textwrap.fill(str(series), 12), size=7, color=GREY, **place)
    axes.margins(y=0.18 if len(middles) > 1 else 0.05)
    axes.set(xlabel=entry.axis, ylabel=_UNITS[entry.kind])


def _add_legend(figure: Figure) -> None:
    entries = legend_entries(figure)
    figure.legend(entries.values(), distinct(entries, 28), loc="outside upper center", ncols=4)
