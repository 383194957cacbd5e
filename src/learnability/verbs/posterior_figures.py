"""Figures of the HBM's posterior and of its chains."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from learnability.report.labels import distinct
from learnability.report.style import (
    BLUE,
    new_figure,
    series_styles,
)
from learnability.verbs import MOST_LABELS

_MAX_TRACES, _TRACE_POINTS = 5, 400


def posterior_figure(summary: pd.DataFrame, alpha: np.ndarray) -> Figure:
    """Alpha's draws, the commonest structures' beta, and theta if there are few cells."""
    row = summary[summary["parameter"] == "alpha"].iloc[0]
    beta, theta = (summary[summary["parameter"] == name] for name in ("beta", "theta"))
    shown = beta.nlargest(MOST_LABELS, "mean").sort_index()
    with_theta = len(theta) <= MOST_LABELS
    figure = new_figure(max(2.7, 1 + 0.14 * len(theta if with_theta else shown)))
    panels = figure.subplots(1, 3 if with_theta else 2)
    panels[0].hist(alpha.ravel(), 50, density=True, color=BLUE, histtype="stepfilled")
    panels[0].set(xlabel="α (higher: verbs are more alike)", ylabel="Posterior density")
    panels[0].set_title(f"α = {row['mean']:.3g} [{row['low']:.3g}, {row['high']:.3g}]")
    panels[0].xaxis.set_major_locator(MaxNLocator(4))
    _intervals(panels[1], shown, distinct(shown["structure"]))
    part = f" (top {len(shown)} of {len(beta)})" if len(shown) < len(beta) else ""
    panels[1].set(title=f"Structures overall{part}", xlabel="β, mean and 95% interval")
    if with_theta:
        cells = zip(distinct(theta["verb"], 12), distinct(theta["structure"], 12), strict=True)
        _intervals(panels[2], theta, [f"{v} in {s}" for v, s in cells])
        panels[2].set(title="Each verb", xlabel="θ, mean and 95% interval")
    return figure


def traces_figure(
    summary: pd.DataFrame, draws: np.ndarray, alpha: np.ndarray, beta: np.ndarray
) -> Figure:
    """Alpha, and the betas with the highest R-hat. `draws` numbers the iterations."""
    betas = summary[summary["parameter"] == "beta"].reset_index(drop=True)
    worst = sorted(betas.sort_values("r_hat", ascending=False, kind="stable").index[:_MAX_TRACES])
    series = [("α", alpha, summary[summary["parameter"] == "alpha"].iloc[0])]
    names = distinct(betas["structure"])
    series += [(f"β for {names[k]}", beta[..., k], betas.loc[k]) for k in worst]
    figure = new_figure(0.8 + 1.15 * len(series))
    panels = figure.subplots(len(series), 2, width_ratios=(5, 1), sharey="row")
    every = max(len(draws) // _TRACE_POINTS, 1)
    styles = series_styles(min(len(alpha), 7))
    for (trace, margin), (name, values, row) in zip(panels, series, strict=True):
        for chain, style in enumerate(styles):
            line = {"color": style["color"], "linestyle": style["linestyle"]}
            trace.plot(draws[::every], values[chain, ::every], lw=0.5, alpha=0.7, c=line["color"])
            heights, edges = np.histogram(
                values[chain], np.linspace(values.min(), values.max(), 31)
            )
            margin.stairs(
                heights, edges, orientation="horizontal", label=f"Chain {chain + 1}", **line
            )
        r_hat, ess = (
            "undefined" if pd.isna(row[column]) else format(row[column], form)
            for column, form in (("r_hat", ".3f"), ("ess_bulk", ",.0f"))
        )
        trace.set_title(f"{name}: R-hat {r_hat}, effective draws {ess}", loc="left")
        trace.margins(x=0)
        margin.set_xticks([])
    gap = draws[every] - draws[0] if len(draws) > 1 else 1
    shown = f" (one in {gap:,} is shown)" if gap > 1 else ""
    panels[-1, 0].set_xlabel(f"Iteration after warm-up{shown}")
    panels[-1, 1].set_xlabel("Draws")
    title = f"The first {len(styles)} of {len(alpha)} chains" if len(styles) < len(alpha) else None
    handles = panels[0, 1].get_legend_handles_labels()
    figure.legend(*handles, loc="outside upper center", ncols=len(styles), title=title)
    return figure


def _intervals(axes: Axes, rows: pd.DataFrame, labels: list[str]) -> None:
    places = np.arange(len(rows))
    axes.hlines(places, rows["low"], rows["high"], color=BLUE, lw=1.2)
    axes.plot(rows["mean"], places, "o", color=BLUE, ms=3.5)
    axes.set_yticks(places, labels)
    axes.set(xlim=(-0.04, 1.04), ylim=(len(rows) - 0.4, -0.6))
