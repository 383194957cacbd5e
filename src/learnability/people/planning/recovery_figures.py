"""Which learner was chosen, and which settings came back."""

import pandas as pd
from matplotlib.figure import Figure

from learnability.people.fitting.figures import new_panels, scale_as
from learnability.people.fitting.plan import Fit
from learnability.report.style import GREY, INK, series_styles


def confusion_matrices(table: pd.DataFrame) -> Figure:
    """One for each number of participants."""
    true, chosen = list(table["true"].unique()), list(table["chosen"].unique())
    figure, panels = new_panels(table["participants"].nunique(), 1.5 + 0.25 * len(true))
    for axes, (size, own) in zip(panels, table.groupby("participants"), strict=True):
        shares = own.pivot_table("share", "true", "chosen").loc[true, chosen].to_numpy()
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for row, column in ((r, c) for r in range(len(true)) for c in range(len(chosen))):
            share = shares[row, column]
            colour = "white" if share > 0.6 else INK
            axes.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color=colour)
        axes.set_xticks(range(len(chosen)), chosen, rotation=40, ha="right")
        axes.set_yticks(range(len(true)), true)
        axes.set(title=f"{size:,} simulated participants", xlabel="Chosen (%)", ylabel="True")
        if not axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set(yticklabels=[], ylabel="")
    return figure


def true_against_recovered(fits: list[Fit], table: pd.DataFrame) -> Figure:
    ranges = {(fit.learner, name): values for fit in fits for name, values in fit.ranges.items()}
    groups = list(table.groupby(["learner", "setting"], sort=False))
    figure, panels = new_panels(max(1, len(groups)))
    for axes, ((learner, setting), own) in zip(panels, groups, strict=False):
        kind = float if own["low"].notna().all() else str
        sizes = list(own.groupby("participants"))
        for (size, rows), style in zip(sizes, series_styles(len(sizes)), strict=True):
            style.update(linestyle="", markersize=3.5, fillstyle="none")
            axes.plot(
                *(rows[side].to_numpy(kind) for side in ("true", "estimate")),
                **style,
                label=f"{size:,} participants",
            )
        ends = sorted(own["true"].to_numpy(kind))
        axes.plot(ends, ends, color=GREY, linewidth=0.8, zorder=0)
        scale_as(ranges[str(learner), str(setting)], axes, "xy")
        axes.set(title=learner, xlabel=f"True {setting}", ylabel="Recovered")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    return figure
