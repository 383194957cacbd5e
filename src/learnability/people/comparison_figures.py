"""People's accuracy beside the learners' predictions, and the learners' ranking."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from learnability.comparison import BASELINE, RULE_NAMES, RULES
from learnability.report.labels import distinct, short
from learnability.report.style import BLUE, GREY, INK, legend_entries, new_figure, series_styles
from learnability.sequences.report.figures import error_bars, label_conditions

MOST_TESTS = 4
MOST_POINTS = 300
"""With more items than this, a figure shows groups of them."""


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
            axes.set_title(f"{_title(rule)}, '{title}'", loc="left")
    add_legend(figure)
    return figure


def ranking(table: pd.DataFrame) -> Figure:
    """A panel for each rule."""
    rules = table["rule"].unique()
    figure = new_figure(1.3 + 0.25 * table["learner"].nunique())
    for rule, axes in zip(
        rules, figure.subplots(1, len(rules), sharex=True, squeeze=False)[0], strict=True
    ):
        draw_ranking(axes, table[table["rule"] == rule])
        axes.set_title(_title(rule))
    return figure


def draw_ranking(axes: Axes, rows: pd.DataFrame) -> None:
    """The losses under one rule: in bits where the answers are categories."""
    rows, label = rows[rows["score"].notna()], "Held-out error"
    columns = ["score", "low", "high", "ceiling"]
    if rows["bits"].notna().any():
        columns, label = ["bits", "bits_low", "bits_high", "bits_ceiling"], "Held-out bits a trial"
    loss, low, high, ceilings = (rows[name] for name in columns)
    colours = [GREY if name == BASELINE else BLUE for name in rows["learner"]]
    axes.hlines(range(len(rows)), low, high, colors=colours or None, lw=1.2)
    axes.scatter(loss, range(len(rows)), 16, colours or None)
    for ceiling in ceilings.dropna().head(1):
        axes.axvline(ceiling, color=INK, linestyle=":", linewidth=0.8)
    axes.set_yticks(range(len(rows)), distinct(rows["learner"]))
    axes.set(xlabel=f"{label} (less is better)", ylim=(max(1, len(rows)) - 0.4, -0.6))


def best(items: pd.DataFrame, ranked: pd.DataFrame, who: str) -> Figure:
    """People's answers against the best learner's predictions, and the ranking under its rule."""
    learner, rule = items[["learner", "rule"]].iloc[0]
    figure = new_figure(max(3.3, 1.3 + 0.2 * ranked["learner"].nunique()))
    left, right = figure.subplots(1, 2)
    title = "Each point is an item"
    if len(items) > MOST_POINTS:
        items, title = _in_groups(items), "Each point is a group of items"
    conditions = items["condition"].unique()
    styles = series_styles(len(conditions))
    for condition, label, style in zip(conditions, distinct(conditions), styles, strict=True):
        own = items[items["condition"] == condition]
        look = style | {"linestyle": "", "ms": 4, "alpha": 0.7, "mew": 0, "label": label}
        left.plot(own["predicted"], own["people"], **look)
    if 1 < len(conditions) <= 8:
        left.legend(left.lines, distinct(conditions))
    left.axline((items["people"].mean(),) * 2, slope=1, color=GREY, linewidth=0.6, zorder=0)
    left.set(title=title, xlabel=f"Prediction of '{short(learner)}' (%)")
    left.set_ylabel(f"{who}:\nmean answer (%)")
    draw_ranking(right, ranked[ranked["rule"] == rule])
    right.set_title(_title(rule))
    return figure


def _in_groups(items: pd.DataFrame, groups: int = 20) -> pd.DataFrame:
    """Each condition's items, in groups of equal size by their prediction."""
    place = items.groupby("condition")["predicted"].rank(method="first", pct=True, na_option="top")
    sums = (
        items[["people", "predicted"]].mul(items["trials"], axis=0).assign(trials=items["trials"])
    )
    totals = sums.groupby([items["condition"], -(-place * groups // 1)], sort=False).sum(
        min_count=1
    )
    return totals.div(totals["trials"], axis=0).reset_index("condition")


def _title(rule: str) -> str:
    return RULE_NAMES[rule].removeprefix("the ").capitalize()
