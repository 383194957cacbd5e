"""The fit over each setting's range."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, MaxNLocator, NullFormatter

from learnability.learners.ranges import Range, Values
from learnability.people.fitting.plan import Fit
from learnability.report.style import BLUE, FAINT, GREY, INK, NARROW, WIDTH, new_figure

IN_A_ROW = 3


def fit_over_ranges(fits: list[Fit], estimates: pd.DataFrame, curves: pd.DataFrame) -> Figure:
    ranges = {(fit.learner, name): values for fit in fits for name, values in fit.ranges.items()}
    figure, panels = new_panels(len(estimates))
    for axes, (_, row) in zip(panels, estimates.iterrows(), strict=True):
        own = curves[(curves["learner"] == row["learner"]) & (curves["setting"] == row["setting"])]
        values = ranges[row["learner"], row["setting"]]
        if pd.isna(row["low"]):
            place = own["value"].to_numpy(str)
        else:
            place = own["value"].to_numpy(float)
            axes.axvspan(row["low"], row["high"], color=FAINT, linewidth=0)
            axes.axvline(float(row["estimate"]), color=INK, linewidth=0.8)
            scale_as(values, axes, "x")
        left = own["plausible"].to_numpy(bool)
        colours: dict[str, Any] = {
            "facecolors": np.where(left, BLUE, "none"),
            "edgecolors": np.where(left, BLUE, GREY),
        }
        axes.scatter(place, own["deviance"], 10, linewidths=0.5, zorder=3, clip_on=False, **colours)
        axes.set_yscale("symlog", linthresh=10, linscale=2)
        axes.yaxis.set_major_formatter(FormatStrFormatter("%g"))
        axes.set_yticks([0, 2, 4, 6, 8, *10.0 ** np.arange(1, 9)])
        axes.set_ylim(0, max(10, 1.1 * own["deviance"].max()))
        axes.set(title=row["learner"], xlabel=row["setting"], ylabel="Deviance")
    return figure


def new_panels(count: int, height: float = 2.4) -> tuple[Figure, list[Axes]]:
    columns, rows = min(count, IN_A_ROW), math.ceil(count / IN_A_ROW)
    figure = new_figure(0.5 + height * rows, NARROW if count == 1 else WIDTH)
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def scale_as(values: Values, axes: Axes, which: str) -> None:
    """Make the axes named in `which`, such as "xy", suit a setting's values."""
    if not isinstance(values, Range):
        return
    for name in which:
        axis = getattr(axes, f"{name}axis")
        if values.log:
            axes.set(**{f"{name}scale": "log"})
            axis.set_major_formatter(FormatStrFormatter("%g"))
            is_wide = values.between[1] >= 10 * values.between[0]
            axis.set_minor_formatter(NullFormatter() if is_wide else FormatStrFormatter("%g"))
        elif values.whole:
            axis.set_major_locator(MaxNLocator(6, integer=True))
