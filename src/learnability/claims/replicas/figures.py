"""Each replica's curve, beside any published one."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from learnability.report.labels import short
from learnability.report.style import BLUE, ORANGE, SKY, new_figure
from learnability.sequences.report.figures import MOST_PANELS, label_conditions, percent_axes
from learnability.sequences.scores import SCORES

MOST_LINES = 200


def curves(
    means: pd.DataFrame, titles: dict[str, str], published: dict[str, float], factor: str
) -> Figure:
    """A panel for each reading. `means` is for one learner and one test set."""
    names, score = list(means["condition"].unique()), means["score"].iloc[0]
    readings = list(means.groupby("reading", sort=False))[:MOST_PANELS]
    columns = min(3, len(readings))
    rows = -(-len(readings) // columns)
    figure = new_figure(1.2 + 2.1 * rows, 7 if columns > 1 else 4.5)
    for place, (reading, block) in enumerate(readings, start=1):
        axes = figure.add_subplot(rows, columns, place)
        wide = block.pivot(index="condition", columns="replica", values="mean").reindex(names)
        look: Any = {"color": SKY, "alpha": 0.45, "linewidth": 0.5, "marker": ".", "markersize": 2}
        keys = {"One replica (simulated)": axes.plot(wide.to_numpy()[:, :MOST_LINES], **look)[0]}
        median = wide.median(axis=1).to_numpy()
        keys["Their median"] = axes.plot(median, color=BLUE, marker="o", markersize=4)[0]
        if published:
            theirs = pd.Series(published).reindex(names).to_numpy()
            keys["Published"] = axes.plot(theirs, "s--", color=ORANGE, markersize=4)[0]
        percent_axes(axes, score)
        label_conditions(axes, names, factor)
        axes.set_ylabel(f"{SCORES[score].title} (%)" if (place - 1) % columns == 0 else "")
        lines = [short(line, 36) for line in titles[str(reading)].split(", ")]
        axes.set_title("\n".join([f"Reading {reading}", *lines]), loc="left", size=7)
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=min(3, columns + 1))
    return figure
