"""The leaderboard at a glance, and each graded experiment's curve."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from learnability.people.comparison_figures import add_legend, draw_curves, learner_styles
from learnability.people.entrants import BASELINE
from learnability.report.labels import distinct
from learnability.report.style import BLUE, INK, new_figure
from learnability.sequences.figures import label_conditions
from learnability.stats.intervals import Z_95

_MARKS = {"first-hand": "", "second-hand": " †", "unverified": " ‡"}
_FILLS = {
    "Explains the result": BLUE,
    "Only beats the baseline": "#bfdff2",
    "Neither": "#eeeeee",
}
GLANCE = (
    "Simulated learners against published results. A number is the held-out error in percentage "
    "points, so less is better."
)


def marks(board: pd.DataFrame) -> str:
    notes = []
    if board["developed_on"].any():
        notes.append("* The learner's authors developed it on this experiment.")
    for evidence in ("second-hand", "unverified"):
        if (board["evidence"] == evidence).any():
            notes.append(f"{_MARKS[evidence].strip()} People's figures are {evidence}.")
    return " ".join(notes)


def glance(board: pd.DataFrame) -> Figure:
    """A row for each learner, and a column for each experiment."""
    board = board.sort_values("measure", key=lambda each: each != "error", kind="stable")
    learners = sorted(board["learner"].unique(), key=lambda name: name == BASELINE)
    experiments = board.drop_duplicates("experiment")
    names = list(experiments["experiment"])
    figure = new_figure(2.2 + 0.24 * len(learners), max(4.5, 2.2 + 0.42 * len(names)))
    axes, (good, fair, poor) = figure.subplots(), _FILLS.values()
    for row in board.itertuples():
        x, y = names.index(row.experiment), learners.index(row.learner)
        beats = pd.notna(row.beats_baseline) and row.beats_baseline
        fill = good if row.explains else fair if beats else poor
        axes.add_patch(Rectangle((x - 0.47, y - 0.45), 0.94, 0.9, color=fill, lw=0))
        text = ("pass" if row.score else "fail") if row.measure == "pass" else f"{row.score:.1f}"
        text = "n/a" if np.isnan(row.score) else text + ("*" if row.developed_on else "")
        axes.text(
            x, y, text, ha="center", va="center", size=7.5, color="white" if row.explains else INK
        )
    labels = [a + _MARKS[b] for a, b in zip(distinct(names), experiments["evidence"], strict=True)]
    axes.set_xticks(range(len(names)), labels, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(learners)), distinct(learners, 28))
    axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(learners) - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    keys = [Patch(color=colour, label=label) for label, colour in _FILLS.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=3)
    return figure


def curves(predictions: pd.DataFrame, factors: dict[str, str]) -> Figure:
    """A panel for each experiment. `factors` names what each one's conditions differ in."""
    groups, styles = (
        predictions.groupby("experiment", sort=False),
        learner_styles(predictions["learner"]),
    )
    columns = min(2, max(1, len(groups)))
    rows = max(1, -(-len(groups) // columns))
    figure = new_figure(1.4 + 2.2 * rows)
    for place, (name, own) in enumerate(groups, start=1):
        varied = [key for key in ("condition", "test") if own[key].nunique() > 1] or ["condition"]
        labels = own[varied].agg(", ".join, axis=1)
        names = list(labels.unique())
        own = own.assign(place=labels.map(names.index))
        people = own.drop_duplicates("place")
        reach = Z_95 * people["se"]
        people = people.assign(
            mean=people["people"], low=people["people"] - reach, high=people["people"] + reach
        )
        axes = figure.add_subplot(rows, columns, place)
        draw_curves(axes, people, own, styles, "People (published)")
        label_conditions(axes, names, factors[str(name)] if "condition" in varied else "test set")
        axes.set_title(textwrap.fill(f"{name}{_MARKS[own['evidence'].iloc[0]]}", 40), loc="left")
        axes.set_ylim(min(45, own["mean"].min() - 2, own["people"].min() - 2), 102)
    if len(groups):
        add_legend(figure)
    else:
        figure.text(0.5, 0.5, "This needs graded results from two papers.", ha="center")
    return figure
