"""Each verb model's estimates against people's ratings."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from learnability.report.labels import short
from learnability.report.style import BLUE, FAINT, GREY, new_figure
from learnability.stats.intervals import Z_95
from learnability.verbs import model_name

MOST_NAMED = 40


def ratings(table: pd.DataFrame, structure: str) -> Figure:
    models = table.groupby("model", sort=False)
    rows, verbs = math.ceil(len(models) / 2), table["verb"].nunique()
    named = verbs if verbs <= MOST_NAMED else 0
    figure = new_figure(0.6 + rows * max(3, 0.7 + 0.1 * named))  # a name needs 0.1 inches
    for place, (model, own) in enumerate(models, start=1):
        axes = figure.add_subplot(rows, 2, place)
        axes.errorbar(
            own["estimate"],
            own["rating"],
            Z_95 * own["standard_error"].fillna(0),
            fmt="o",
            c=BLUE,
            ms=3.5,
            lw=0.8,
        )
        if named:
            _name_verbs(axes, own)
        axes.set(
            title=model_name(str(model)),
            xlabel=f"Estimate for {short(structure)}",
            xlim=(-0.05, 1.1),
        )
        axes.set_ylabel("Mean rating (percent of the scale)")
    return figure


def _name_verbs(axes: Axes, verbs: pd.DataFrame) -> None:
    """The names are evenly spaced beside the panel, so that none overlap, with lines to points."""
    line = {"arrowstyle": "-", "color": FAINT, "lw": 0.5, "relpos": (0, 0.5)}
    for rank, row in enumerate(verbs.sort_values(["rating", "estimate"]).itertuples()):
        axes.annotate(
            short(row.verb, 12),
            (row.estimate, row.rating),
            (1, (rank + 0.5) / len(verbs)),
            textcoords="axes fraction",
            arrowprops=line,
            va="center",
            size=6,
            color=GREY,
            zorder=0,
        )
