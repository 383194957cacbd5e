"""Specification curves (Simonsohn, Simmons & Nelson, 2020): a result under every variant."""

from itertools import product
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from learnability.claims.variants import Variant
from learnability.report.labels import distinct, short
from learnability.report.style import (
    BLUE,
    FAINT,
    INK,
    RED,
    new_figure,
    series_styles,
)
from learnability.sequences.language.lexicon import UNTRAINED_UNITS
from learnability.sequences.report.figures import error_bars, simulated
from learnability.sequences.scores import SCORES

MOST_CELLS = 4

HATCH: dict[str, Any] = {"facecolor": "none", "edgecolor": "#cccccc", "hatch": "////", "lw": 0}


def hatching_note(variants: list[Variant]) -> str:
    """For a figure's foot, if any of it is hatched."""
    hatched = "Hatched readings are repeats, extensions or implausible, and are not counted."
    return hatched if any(each.left_out for each in variants) else ""


def foot(learner: str, test: str, variants: list[Variant]) -> tuple[str, str, str]:
    """For a figure of one learner on one test set: the start of its label, and two notes."""
    localist = any("localist" in each.choices.values() for each in variants)
    label = f"{simulated(learner).removesuffix('.')}, test set '{test}'"
    return label, hatching_note(variants), UNTRAINED_UNITS if localist else ""


def uncounted(variants: list[Variant]) -> list[int]:
    """The numbers of the variants that are not counted, and so are hatched."""
    return [number for number, each in enumerate(variants, start=1) if each.left_out]


def choices_table(variants: list[Variant]) -> pd.DataFrame:
    """A row for each reading, numbered from 1, and a column for each setting that varies."""
    return pd.DataFrame([each.choices for each in variants], range(1, len(variants) + 1))


def sequence_specifications(
    means: pd.DataFrame, variants: list[Variant], published: dict[str, float], factor: str
) -> Figure:
    """A column for each reading and length, in order of the last condition's mean."""
    names = list(means["condition"].unique())
    last = means[means["condition"] == names[-1]].sort_values("mean", kind="stable")
    order = pd.MultiIndex.from_frame(last[["reading", "epoch"]])
    columns = (
        choices_table(variants)
        .drop(columns="training.epochs", errors="ignore")
        .loc[last["reading"]]
    )
    columns = columns.assign(epochs=[f"{epoch:,}" for epoch in last["epoch"]])
    default = (
        order.get_loc((1, last.loc[last["reading"] == 1, "epoch"].max()))
        if 1 in columns.index
        else None
    )
    figure, panels = _panels_over_grid(len(names), columns, default, uncounted(variants))
    labels = dict(zip(names, distinct(names, 18), strict=True))
    for axes, name, style in zip(panels, names[::-1], series_styles(len(names))[::-1], strict=True):
        own = means[means["condition"] == name].set_index(["reading", "epoch"]).reindex(order)
        look = {"color": style["color"], "marker": style["marker"], "markersize": 2.5}
        axes.errorbar(
            range(len(own)),
            own["mean"],
            error_bars(own),
            linewidth=0,
            elinewidth=0.6,
            **look,
        )
        if name in published:
            axes.axhline(published[name], color=INK, linewidth=0.7, linestyle="--")
            axes.text(
                1.005,
                published[name],
                "published",
                size=7,
                va="center",
                transform=axes.get_yaxis_transform(),
            )
        axes.set(ylim=(-5, 105), yticks=[0, 50, 100])
        axes.set_ylabel(f"{short(factor)}\n{labels[name]} (%)", rotation=0, ha="right", va="center")
    panels[0].set_title(SCORES[means["score"].iloc[0]].title, loc="left")
    return figure


def learner_specifications(means: pd.DataFrame, variants: list[Variant], factor: str) -> Figure:
    """A panel for each condition, and in it a point for each learner under each reading."""
    learners, conditions = list(means["learner"].unique()), means.groupby("condition", sort=False)
    figure, panels = _panels_over_grid(
        len(conditions), choices_table(variants), 0, uncounted(variants)
    )
    names = distinct(means["condition"].unique(), 18)
    for axes, name, (_, rows) in zip(panels, names, conditions, strict=True):
        keys: list[Any] = []
        for place, style in enumerate(series_styles(len(learners))):
            own = rows[rows["learner"] == learners[place]]
            aside = 0.6 * ((place + 0.5) / len(learners) - 0.5)
            errors = error_bars(own)
            look: Any = style | {"linestyle": "none", "markersize": 3, "elinewidth": 0.6}
            keys.append(axes.errorbar(own["reading"] - 1 + aside, own["mean"], errors, **look))
        axes.set(ylim=(-5, 105), yticks=[0, 50, 100])
        axes.set_ylabel(f"{short(factor)}\n{name} (%)", rotation=0, ha="right", va="center")
    panels[0].set_title(SCORES[means["score"].iloc[0]].title, loc="left")
    figure.legend(keys, distinct(learners), loc="outside upper right", ncols=min(len(keys), 4))
    return figure


def verb_specifications(verdicts: pd.DataFrame, variants: list[Variant]) -> Figure:
    """Each model's estimate and threshold in each reading, for the first unobserved cells."""
    unseen = verdicts[~verdicts["presented"]] if not verdicts["presented"].all() else verdicts
    cells = unseen[["verb", "structure"]].drop_duplicates().head(MOST_CELLS)
    groups = list(verdicts.merge(cells).groupby(["verb", "structure", "model"], sort=False))
    figure, panels = _panels_over_grid(len(groups), choices_table(variants), 0, uncounted(variants))
    for axes, ((verb, structure, model), rows) in zip(panels, groups, strict=True):
        place = rows["reading"] - 1
        axes.scatter(place, rows["threshold"], marker="_", color=INK, s=60, label="threshold")
        for passed, label, marker, colour in (
            (True, "grammatical", "^", BLUE),
            (False, "ungrammatical", "v", RED),
        ):
            own = rows["grammatical"] == passed
            axes.scatter(
                place[own], rows["estimate"][own], s=26, marker=marker, color=colour, label=label
            )
        if model == "hbm":
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:g}")
            axes.tick_params(axis="y", which="minor", labelleft=False)
        else:
            axes.set_ylim(0, 1.08)
        names = {"hbm": "HBM: mean θ", "logistic": "Logistic regression:\nP(grammatical)"}
        name = names.get(str(model), model)
        axes.set_ylabel(f"{name}\n{verb} in {structure}", rotation=0, ha="right", va="center")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    return figure


def _panels_over_grid(
    panels: int, columns: pd.DataFrame, default: int | None, left_out: list[int]
) -> tuple[Figure, list[Axes]]:
    """Panels for the estimates, above a grid that shows each column's choices.

    `default` is the place of the column to shade. `left_out` numbers the variants to hatch.
    """
    rows = [
        (key, value) for key in columns for value in columns[key].sort_index(kind="stable").unique()
    ]
    heights = [1.0] * panels + [0.14 * len(rows)]
    figure = new_figure(0.9 + sum(heights))
    *above, grid = figure.subplots(panels + 1, sharex=True, height_ratios=heights)
    for place, (key, value) in enumerate(rows):
        if list(columns).index(key) % 2:
            grid.axhspan(place - 0.5, place + 0.5, color="#f3f3f3", linewidth=0)
        chosen = (columns[key] == value).to_numpy().nonzero()[0]
        grid.scatter(
            chosen, [place] * len(chosen), marker="s", s=7, color=INK, linewidths=0, zorder=3
        )
    grid.set_yticks(
        range(len(rows)),
        distinct((f"{key}: {without_folder(value)}" for key, value in rows), 50),
        size=7,
    )
    grid.set(ylim=(len(rows) - 0.5, -0.5), xlim=(-1, len(columns)), xticks=[], xlabel="Readings")
    for axes, place in product(figure.axes, columns.index.isin(left_out).nonzero()[0]):
        axes.axvspan(place - 0.5, place + 0.5, zorder=1, **HATCH)
    if default is not None:
        for axes in figure.axes:
            axes.axvspan(default - 0.5, default + 0.5, color=FAINT, linewidth=0, zorder=1)
    return figure, above


def without_folder(value: str) -> str:
    """A setting's value as a label: "config/words.csv" becomes "words.csv"."""
    return PurePosixPath(value).name or value
