"""People's accuracy beside the learners' predictions, and the learners' ranking."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from learnability.people.choice_rules import RULES
from learnability.people.entrants import BASELINE
from learnability.report.labels import distinct
from learnability.report.style import BLUE, GREY, INK, legend_entries, new_figure, series_styles
from learnability.sequences.figures import error_bars, label_conditions

RULE_NAMES = {"ratio": "Ratio rule", "standardised": "Standardised difference"}
MOST_TESTS = 4


def draw_curves(
    axes: Axes, people: pd.DataFrame, learners: pd.DataFrame, styles: dict[str, Any], who: str
) -> None:
    """Both tables have `place` and `mean`. People have `low` and `high` too."""
    for name, rows in learners.groupby("learner", sort=False):
        aside = 0.04 + 0.2 * (1 + list(styles).index(str(name))) / len(styles)  # so none is hidden
        axes.plot(
            rows["place"] + aside, rows["mean"], label=name, ms=3.5, lw=0.9, **styles[str(name)]
        )
    look: Any = {"color": INK, "marker": "o", "mfc": "white", "lw": 2.2, "capsize": 2, "zorder": 3}
    axes.errorbar(people["place"], people["mean"], error_bars(people), label=who, **look)
    axes.axhline(50, color=GREY, linewidth=0.6, zorder=0)
    axes.set(ylabel="Percent correct", xlim=(-0.4, people["place"].max() + 0.4))


def add_legend(figure: Figure) -> None:
    entries = legend_entries(figure)
    figure.legend(entries.values(), distinct(entries, 28), loc="outside upper center", ncols=4)


def learner_styles(names: pd.Series) -> dict[str, Any]:
    return dict(zip(names.unique(), series_styles(names.nunique()), strict=True))


def curves(people: pd.DataFrame, predictions: pd.DataFrame, factor: str, who: str) -> Figure:
    """A row for each test set, and a column for each rule."""
    tests, names = list(people["test"].unique())[:MOST_TESTS], list(people["condition"].unique())
    styles = learner_styles(predictions["learner"])
    figure = new_figure(1.3 + 2.2 * len(tests))
    grid = figure.subplots(len(tests), len(RULES), sharey=True, squeeze=False)
    people, predictions = (
        t.assign(place=t["condition"].map(names.index)) for t in (people, predictions)
    )
    for test, title, panels in zip(tests, distinct(tests), grid, strict=True):
        for rule, axes in zip(RULES, panels, strict=True):
            own = predictions[(predictions["test"] == test) & (predictions["rule"] == rule)]
            draw_curves(axes, people[people["test"] == test], own, styles, who)
            label_conditions(axes, names, factor)
            axes.set_title(f"{RULE_NAMES[rule]}, '{title}'", loc="left")
    add_legend(figure)
    return figure


def ranking(table: pd.DataFrame) -> Figure:
    figure = new_figure(1.3 + 0.25 * table["learner"].nunique())
    for rule, axes in zip(RULES, figure.subplots(1, len(RULES), sharex=True), strict=True):
        rows = table[(table["rule"] == rule) & table["score"].notna()]
        colours = [GREY if name == BASELINE else BLUE for name in rows["learner"]]
        axes.hlines(range(len(rows)), rows["low"], rows["high"], colors=colours or None, lw=1.2)
        axes.scatter(rows["score"], range(len(rows)), 16, colours or None)
        for ceiling in rows["ceiling"].dropna().head(1):
            axes.axvline(ceiling, color=INK, linestyle=":", linewidth=0.8)
        axes.set_yticks(range(len(rows)), distinct(rows["learner"]))
        axes.set(title=RULE_NAMES[rule], xlabel="Held-out error", ylim=(len(rows) - 0.4, -0.6))
    return figure
