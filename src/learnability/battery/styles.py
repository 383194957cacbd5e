"""Each learner's colour and marker, which are the same in every figure of the battery."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from learnability.battery.experiments import BatteryLearner
from learnability.report.labels import distinct
from learnability.report.style import BLUE, GREEN, MARKERS, ORANGE, PINK, RED, SKY

Styles = dict[str, dict[str, Any]]

# Okabe and Ito's palette, and then Tol's.
COLOURS = (BLUE, ORANGE, SKY, PINK, GREEN, "#332288", "#999933", "#882255", "#44AA99", "#AA4499")
COLOURS += ("#8c613c", RED, "#117733", "#888888", "#CC6677", "#DDCC77")  # type: ignore[assignment]
EVIDENCE_MARKS = {"first-hand": "", "second-hand": " †", "unverified": " ‡"}


def styles_of(learners: Mapping[str, BatteryLearner]) -> Styles:
    """By row of the leaderboard. A marker is open where a fitted row has it filled."""
    styles = {}
    for learner, colour, marker in zip(learners.values(), cycle(COLOURS), cycle(MARKERS[:7])):
        style = {"color": colour, "marker": marker, "ms": 4.5}
        styles[learner.fitted] = style
        styles[learner.name] = style | ({"mfc": "white"} if learner.candidates else {})
    return styles


def draw_intervals(axes: Axes, rows: pd.DataFrame, columns: list[str], styles: Styles) -> None:
    """A line for each of the rows' `learner`. `columns` are the estimate and its two bounds."""
    for y, (name, estimate, low, high) in enumerate(rows[["learner", *columns]].to_numpy()):
        axes.plot([low, high], [y, y], color=styles[name]["color"], lw=1.2)
        axes.plot(estimate, y, clip_on=False, **styles[name])
    axes.set_yticks(range(len(rows)), distinct(rows["learner"], 28))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def marks(board: pd.DataFrame) -> str:
    """What the signs in a figure mean."""
    notes = []
    if "developed_on" in board and board["developed_on"].any():
        notes.append("* The learner was developed or designed with this experiment in view.")
    for evidence in ("second-hand", "unverified"):
        if (board["evidence"] == evidence).any():
            notes.append(f"{EVIDENCE_MARKS[evidence].strip()} People's figures are {evidence}.")
    return " ".join(notes)
