"""The leaderboard at a glance, and the recovery matrix."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from learnability.battery.experiment_figures import TEXT, curves
from learnability.battery.experiments import Experiment
from learnability.battery.styles import EVIDENCE_MARKS, Styles, draw_intervals, marks, styles_of
from learnability.engine.files import Files
from learnability.report.labels import distinct
from learnability.report.style import BLUE, FAINT, GREY, INK, new_figure, save

_SHADES = LinearSegmentedColormap.from_list("", ["#f3f3f3", BLUE])
_GROUPS = {"error": "Share explained", "order": "Order", "pass": "Preference"}
_FAILURES = {"no effect": "none", "reversed": "rev.", "did not learn": "DNL", "no contrast": "both"}
_KEYS = {
    "error": "A number is the share of the explainable variance that a simulated learner explains "
    "in held-out means: 0 is the baseline, and 1 the noise ceiling. A frame says that what it "
    "misses could be sampling error.",
    "pass": "A preference fails with no effect (none), a reversed one (rev.), no learning (DNL), "
    "or an effect where people had none too (both).",
}
_TRUE = "(a true model)"
MOST_CURVES = 3


def draw_all(files: Files, experiments: list[Experiment], notes: list[str]) -> None:
    """Learners that need another package have their own picture, so the first is everyone's."""
    board, ranking = files.table("leaderboard.csv"), files.table("battery_ranking.csv")
    ranking = ranking[ranking["rule"] == "either"]
    learners = experiments[0].learners if experiments else {}
    styles = styles_of(learners)
    apart = {name for own in learners.values() if own.requires for name in (own.name, own.fitted)}
    names = [n for n in dict.fromkeys([*ranking["learner"], *board["learner"]]) if n in styles]
    usual = [name for name in names if name not in apart] or names
    is_rated = board["measure"] == "rating error"
    for file, own, rated in (
        ("leaderboard", usual, board[is_rated]),
        ("leaderboard_optional", [name for name in names if name not in usual], board[:0]),
    ):
        shown = pd.concat([board[~is_rated & board["learner"].isin(own)], rated])
        kinds = set(shown["measure"].replace("rating error", "error"))
        keys = [key for measure, key in _KEYS.items() if measure in kinds]
        keys += [
            f"'{n}' {learners[n].hears_more}."
            for n in own
            if n in learners and learners[n].hears_more
        ]
        save(files, file, glance(shown, ranking, own, styles), *keys, marks(shown), *notes)

    predictions = files.table("battery_predictions.csv", TEXT)
    unranked = set(ranking["learner"][ranking["rank"].isna()])
    best = _each_learner_once([name for name in usual if name not in unranked])[:MOST_CURVES]
    graded = [each for each in experiments if each.is_graded]
    figure = curves(graded, predictions, best, styles)
    key = "Each prediction is made without its own mean. Bars are 95% intervals of people's means."
    save(files, "battery_curves", figure, key, marks(predictions), *notes)
    figure = recovery(files.table("battery_recovery.csv", ("chosen",)))
    save(files, "battery_recovery", figure, "Percent of batteries of simulated people.", *notes)


def glance(board: pd.DataFrame, ranking: pd.DataFrame, names: list[str], styles: Styles) -> Figure:
    """A row for each learner, with its mean score and then a column for each experiment."""
    rated = board[board["measure"] == "rating error"]
    board = board[board["measure"] != "rating error"]
    heights = [len(names) + 1] * bool(names) + [rated["experiment"].nunique()] * bool(len(rated))
    if not heights:
        return _message("No learner here needs another package.")
    width = max(6.0, 3.3 + 0.37 * board["experiment"].nunique())
    figure = new_figure(2.2 + 0.19 * sum(heights) + 0.7 * (len(heights) - 1), width)
    layout = figure.add_gridspec(
        len(heights), 2, width_ratios=[1.4, width - 3], height_ratios=heights
    )
    if names:
        overall, grid = figure.add_subplot(layout[0, 0]), figure.add_subplot(layout[0, 1])
        _draw_overall(overall, ranking, names, styles)
        _draw_grid(grid, board, names)
    if len(rated):
        _draw_rated(figure.add_subplot(layout[-1, 1]), rated)
    return figure


def recovery(matrix: pd.DataFrame) -> Figure:
    if matrix.empty:
        return _message("This needs first-hand experiments with four or more means.")
    names = list(matrix["true"].unique())
    figure = new_figure(2 + 0.25 * len(names), max(4.5, 2 + 0.33 * len(names)))
    axes = figure.subplots()
    for true, chosen, share in matrix[["true", "chosen", "share"]].to_numpy():
        text = f"{100 * share:.0f}" if share >= 0.005 else ""
        _draw_cell(axes, names.index(chosen), names.index(true), text, share)
    _label_grid(axes, range(len(names)), distinct(names, 28), len(names))
    axes.set_yticks(range(len(names)), distinct(names, 28))
    axes.set(xlabel="Ranked first", ylabel="People simulated from")
    return figure


def _draw_overall(axes: Axes, ranking: pd.DataFrame, names: list[str], styles: Styles) -> None:
    rows = ranking.set_index("learner").reindex(names).reset_index()
    draw_intervals(axes, rows, ["score", "low", "high"], styles)
    is_unranked = rows["rank"].isna() & rows["score"].notna()
    labels = [
        f"{a} (unranked)" if b else a for a, b in zip(distinct(names, 28), is_unranked, strict=True)
    ]
    axes.set_yticks(range(len(names) + 1), [*labels, _TRUE])
    axes.set(
        xlim=(0, max(1, rows["high"].max())), ylim=(len(names) + 0.5, -0.5), xticks=[0, 0.5, 1]
    )
    axes.set_xlabel("Mean over first-hand\npapers (95% interval)")
    axes.set_title("Overall", size=8.5)
    axes.grid(axis="x", color=FAINT, lw=0.6)
    axes.spines["left"].set_visible(False)


def _draw_grid(axes: Axes, board: pd.DataFrame, names: list[str]) -> None:
    columns = board.drop_duplicates("experiment")
    columns = columns.assign(group=columns["measure"].map(list(_GROUPS).index))
    columns = columns.sort_values(["group", "evidence"], kind="stable").set_index("experiment")
    columns["x"] = np.arange(len(columns)) + 0.3 * columns["group"].rank(method="dense") - 0.3
    for line in board.to_dict("records"):
        text, shade = _content(line)
        text += "*" if line["developed_on"] else ""
        x, y = columns["x"][line["experiment"]], names.index(line["learner"])
        _draw_cell(axes, x, y, text, shade, line["measure"] == "error" and line["explains"])
    for x, share in columns[["x", "true_model"]].dropna().to_numpy():
        axes.text(x, len(names), _share(share), ha="center", va="center", size=7, color=GREY)
    labels = [
        a + EVIDENCE_MARKS[b]
        for a, b in zip(distinct(columns.index), columns["evidence"], strict=True)
    ]
    _label_grid(axes, list(columns["x"]), labels, len(names) + 1)
    for measure, own in columns.groupby("measure"):
        axes.text(own["x"].mean(), -0.8, _GROUPS[str(measure)], ha="center", size=8.5)


def _draw_rated(axes: Axes, rated: pd.DataFrame) -> None:
    models, experiments = list(rated["learner"].unique()), list(rated["experiment"].unique())
    for line in rated.to_dict("records"):
        x, y = models.index(line["learner"]), experiments.index(line["experiment"])
        _draw_cell(axes, x, y, *_content(line), line["explains"])
    _label_grid(axes, range(len(models)), distinct(models), len(experiments))
    axes.set_xticks(range(len(models)), distinct(models), rotation=0, ha="center")
    axes.set_title(f"Verbs: {', '.join(distinct(experiments))}", size=8.5)


def _content(line: dict[Any, Any]) -> tuple[str, float]:
    """A cell's text, and its shade from 0 to 1."""
    if np.isnan(line["score"]):
        return "n/a", 0
    if line["measure"] in ("order", "pass"):
        return ("pass", 0.45) if line["score"] else (_FAILURES.get(line["failure"], "fail"), 0)
    if np.isnan(line["explained"]):
        return "level", 0
    return _share(line["explained"]), min(max(line["explained"], 0), 1)


def _share(value: float) -> str:
    return "<0" if value <= -0.005 else f"{value:z.2f}".removeprefix("0")


def _draw_cell(axes: Axes, x: float, y: int, text: str, shade: float, framed: bool = False) -> None:
    edge = INK if framed else "none"
    fill = _SHADES(float(shade))  # a whole number would be taken for a place in the map
    axes.add_patch(Rectangle((x - 0.46, y - 0.43), 0.92, 0.86, fc=fill, ec=edge, lw=0.9))
    colour = "white" if shade > 0.65 else INK if shade else GREY
    axes.text(
        x, y, text, ha="center", va="center_baseline", size=6.8, color=colour, in_layout=False
    )


def _label_grid(axes: Axes, places: Any, labels: list[str], rows: int) -> None:
    axes.set_xticks(places, labels, rotation=40, ha="right", rotation_mode="anchor")
    axes.set(xlim=(-0.5, places[-1] + 0.5), ylim=(rows - 0.5, -0.5), yticks=[])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _each_learner_once(names: list[str]) -> list[str]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(name.removesuffix(" (fitted)"), name)
    return list(first.values())


def _message(text: str) -> Figure:
    figure = new_figure(1.2)
    figure.text(0.5, 0.6, text, ha="center")
    return figure
