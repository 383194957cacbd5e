"""Learning as it happens: mean surprisal in each block of trials."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from learnability.notes import join_notes
from learnability.report.labels import distinct, short
from learnability.report.style import GREY, NARROW, WIDTH, new_figure, series_styles
from learnability.sequences.report.figures import MOST_PANELS
from learnability.sequences.tables.trace_tables import ALL


def surprisal_curves(curves: pd.DataFrame, factor: str) -> tuple[Figure, str]:
    """A panel for each condition and label, with a line for each learner; and a note."""
    panels = list(curves.groupby(["condition", "label"], sort=False))
    cut = f"The first {MOST_PANELS} of {len(panels)} panels." if len(panels) > MOST_PANELS else ""
    panels, learners = panels[:MOST_PANELS], list(curves["learner"].unique())
    if not panels:
        return new_figure(0.5, NARROW), "None of these learners gives a trace."
    columns = 2 if len(panels) == 4 else min(3, len(panels))
    rows = -(-len(panels) // columns)
    figure = new_figure(1.1 + 2.1 * rows, WIDTH if columns > 1 else NARROW)
    styles = dict(zip(learners, series_styles(len(learners)), strict=True))
    titles, lines, first = _titles(curves, factor), {}, None
    for place, (cell, panel) in enumerate(panels, start=1):
        axes = figure.add_subplot(rows, columns, place, sharey=first, xlabel="Trial")
        first = first or axes
        axes.set_title(titles[cell], loc="left")
        axes.set_ylabel("Surprisal (bits)" if (place - 1) % columns == 0 else "")
        axes.axhline(panel["chance"].mean(), color=GREY, linewidth=0.6, linestyle=":")
        for (learner, _), own in panel.groupby(["learner", "phase"], sort=False):
            own = own.sort_values("block").replace(np.inf, np.nan)
            trial, style = (own["first_trial"] + own["last_trial"]) / 2, styles[learner]
            axes.fill_between(
                trial, own["low"], own["high"], color=style["color"], alpha=0.15, lw=0
            )
            (lines[learner],) = axes.plot(trial, own["mean"], markersize=2.5, lw=1.1, **style)
    assert first
    first.set_ylim(bottom=0)
    figure.legend(lines.values(), distinct(lines), loc="outside upper center", ncols=columns + 1)
    return figure, join_notes(
        "Simulated learners. The dotted line is for expecting all words alike.",
        "Bands are 95% intervals of the mean." if curves["low"].notna().any() else "",
        "A block with an infinite surprisal is left out." if curves["impossible"].any() else "",
        cut,
    )


def _titles(curves: pd.DataFrame, factor: str) -> dict[object, str]:
    conditions, labels = (list(curves[name].unique()) for name in ("condition", "label"))
    titles: dict[object, str] = {}
    for condition, name in zip(conditions, distinct(conditions, 18), strict=True):
        for label, kind in zip(labels, distinct(labels, 18), strict=True):
            parts = [f"{short(factor, 12)} {name}"] if len(conditions) > 1 else []
            parts += ["all words" if label == ALL else kind] if len(labels) > 1 else []
            titles[condition, label] = "\n".join(parts)
    return titles
