"""The figure that sets the learners side by side."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from learnability.notes import join_notes
from learnability.report.labels import distinct
from learnability.report.style import NARROW, WIDTH, new_figure, series_styles
from learnability.sequences.report.figures import (
    MOST_PANELS,
    error_bars,
    label_conditions,
    percent_axes,
)
from learnability.sequences.scores import SCORES


def scores(means: pd.DataFrame, factor: str) -> Figure:
    """A panel for each test set, by the score that the most learners have."""
    means = _drawn(means)
    learners, names = list(means["learner"].unique()), list(means["condition"].unique())
    tests = list(means.groupby("test", sort=False))[:MOST_PANELS]
    columns = min(2, len(tests))
    rows = -(-len(tests) // columns)
    figure = new_figure(1.0 + 2.4 * rows, WIDTH if columns > 1 else NARROW)
    styles = dict(zip(learners, series_styles(len(learners)), strict=True))
    keys: dict[object, Any] = {}
    titles = distinct(test for test, _ in tests)
    for place, (_, block) in enumerate(tests, start=1):
        axes, score = figure.add_subplot(rows, columns, place), block["score"].iloc[0]
        for learner, own in block.dropna(subset="mean").groupby("learner", sort=False):
            aside = 0.5 * ((learners.index(learner) + 0.5) / len(learners) - 0.5)
            keys[learner] = axes.errorbar(
                own["condition"].map(names.index) + aside,
                own["mean"],
                error_bars(own),
                markersize=4,
                linewidth=1.1,
                capsize=2,
                **styles[learner],
            )
            places, colour = own["condition"].map(names.index) + aside, styles[learner]["color"]
            axes.plot(places, own["trained"], "D", ms=6, mfc="none", mew=0.6, color=colour)
        percent_axes(axes, score)
        label_conditions(axes, names, factor)
        axes.set_title(f"{SCORES[score].title}, test set '{titles[place - 1]}'", loc="left")
    if keys:
        labels = distinct(keys)
        figure.legend(keys.values(), labels, loc="outside upper center", ncols=2 * columns)
    return figure


def _drawn(means: pd.DataFrame) -> pd.DataFrame:
    """A mean on training strings is drawn only if it is by the axis's own score."""
    means = means[means["shared"]]
    return means.assign(trained=means["trained"].where(means["trained_score"] == means["score"]))


def note(means: pd.DataFrame, units: str = "seeds") -> str:
    means = _drawn(means)
    absent = means[means["n"] == 0].groupby("learner", sort=False)["test"].unique()
    return join_notes(
        "Simulated learners.",
        f"Bars are 95% intervals of the mean over {units}." if means["low"].notna().any() else "",
        "Open diamonds: on training strings." if means["trained"].notna().any() else "",
        f"The first {MOST_PANELS} test sets." if means["test"].nunique() > MOST_PANELS else "",
        *(f"Not applicable to '{name}': {', '.join(tests)}." for name, tests in absent.items()),
        *means["note"].str.removeprefix("Not applicable.").str.strip(),
    )
