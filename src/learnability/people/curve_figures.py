"""People's learning curves: trial by trial beside the learners', and from phase to phase."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from learnability.comparison import BASELINE
from learnability.people.accuracy import CHANCE, POOLED
from learnability.people.comparison_figures import (
    MOST_TESTS,
    add_legend,
    draw_ranking,
    learner_styles,
)
from learnability.people.exposure_results import PEOPLE
from learnability.report.labels import distinct
from learnability.report.style import GREY, INK, new_figure, series_styles
from learnability.sequences.report.figures import error_bars

MOST_CONDITIONS = 4
_OF_PEOPLE: Any = {"color": INK, "marker": "o", "mfc": "white", "lw": 1.8, "ms": 4, "capsize": 2}


def by_trial(curves: pd.DataFrame, who: str) -> Figure:
    """A row for each measure, and a column for each condition."""
    conditions = [name for name in curves["condition"].unique() if name != POOLED]
    conditions, measures = conditions[:MOST_CONDITIONS], curves["measure"].unique()
    figure = new_figure(1.2 + 2.1 * len(measures))
    grid = figure.subplots(len(measures), len(conditions), sharey="row", squeeze=False)
    styles = _styles(curves)
    for measure, panels in zip(measures, grid, strict=True):
        for condition, title, axes in zip(conditions, distinct(conditions), panels, strict=True):
            own = curves[(curves["measure"] == measure) & (curves["condition"] == condition)]
            _draw(axes, own, styles, who)
            axes.set_title(title if len(conditions) > 1 else "")
        panels[0].set_ylabel(measure)
    add_legend(figure)
    return figure


def best(curves: pd.DataFrame, ranking: pd.DataFrame, who: str) -> Figure:
    """The last measure's curve over all conditions, with the best learner's; and the ranking."""
    figure = new_figure(max(3.3, 1.5 + 0.2 * len(ranking)))
    left, right = figure.subplots(1, 2)
    learners = ranking["learner"][(ranking["learner"] != BASELINE) & ranking["score"].notna()]
    own = curves[curves["measure"] == curves["measure"].iloc[-1]]
    own = own[own["condition"] == own["condition"].iloc[-1]]
    _draw(left, own[own["learner"].isin([PEOPLE, BASELINE, *learners[:1]])], _styles(curves), who)
    left.set_ylabel(own["measure"].iloc[0])
    draw_ranking(right, ranking)
    add_legend(figure)
    return figure


def by_phase(means: pd.DataFrame, who: str) -> Figure:
    """A panel for each repeated test set, and a line for each condition."""
    tests, conditions = means["test"].unique()[:MOST_TESTS], means["condition"].unique()
    figure = new_figure(3.2, 7.0 if len(tests) > 1 else 4.5)
    panels = figure.subplots(1, max(1, len(tests)), sharey=True, squeeze=False)[0]
    styles = series_styles(len(conditions))
    for test, title, axes in zip(tests, distinct(tests), panels, strict=False):
        for place, (condition, style) in enumerate(zip(conditions, styles, strict=True)):
            own = means[(means["test"] == test) & (means["condition"] == condition)]
            x, label = own["phase"] + 0.04 * place, condition if len(conditions) > 1 else who
            axes.errorbar(x, own["mean"], error_bars(own), label=label, ms=4, lw=1.1, **style)
        axes.axhline(CHANCE, color=GREY, linewidth=0.6, zorder=0)
        axes.set(title=title, xlabel="After phase", xticks=sorted(means["phase"].unique()))
    panels[0].set_ylabel(f"{who}: percent correct")
    if len(conditions) > 1:
        add_legend(figure)
    return figure


def _styles(curves: pd.DataFrame) -> dict[str, Any]:
    learners = curves["learner"][~curves["learner"].isin([PEOPLE, BASELINE])]
    return learner_styles(learners) | {BASELINE: {"color": GREY, "linestyle": ":"}}


def _draw(axes: Axes, curves: pd.DataFrame, styles: dict[str, Any], who: str) -> None:
    for name, own in curves.groupby("learner", sort=False):
        middle = (own["first_trial"] + own["last_trial"]) / 2
        if name == PEOPLE:
            bars = [own["mean"] - own["low"], own["high"] - own["mean"]]
            axes.errorbar(middle, own["mean"], bars, label=who, elinewidth=0.8, **_OF_PEOPLE)
        else:
            label = "Baseline" if name == BASELINE else name
            axes.plot(middle, own["mean"], label=label, ms=3, lw=1, zorder=3, **styles[str(name)])
    axes.set_xlabel("Trial")
