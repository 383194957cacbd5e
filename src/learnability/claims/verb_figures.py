"""The verb models' verdicts beside published ones, small enough to open the report."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from learnability.claims.kinds import Claim, Verdicts
from learnability.report.labels import distinct
from learnability.report.style import BLUE, INK, NARROW, ORANGE, new_figure
from learnability.verbs import model_name
from learnability.verbs.counts import Counts

MOST_CELLS = 12
_SCALES = {"hbm": "Share of the verb's\nuses (θ)", "logistic": "P(grammatical)"}


def overview(verdicts: pd.DataFrame, counts: Counts, claims: list[Claim]) -> tuple[Figure, str]:
    """The figure, and a note on which cells it shows."""
    cells, note = _cells(verdicts, counts)
    published: dict[tuple[str, ...], bool] = {
        (claim.model, *cell): accepted
        for claim in claims
        if isinstance(claim, Verdicts)
        for accepted, named in ((True, claim.grammatical), (False, claim.ungrammatical))
        for cell in named
    }
    models = cells[["verb", "structure", "place"]].merge(verdicts).groupby("model", sort=False)
    figure = new_figure(1.7 + 0.16 * len(cells), max(NARROW, 1 + 1.5 * len(models)))
    panels = figure.subplots(1, len(models), sharey=True, squeeze=False)[0]
    keys: dict[str, Any] = {}
    for axes, (model, rows) in zip(panels, models, strict=True):
        threshold = rows["threshold"].iloc[0]
        for accepted, own in rows.groupby("grammatical"):
            axes.hlines(own["place"], own["low"], own["high"], color=BLUE, lw=1)
            look: Any = {"color": BLUE, "mfc": BLUE if accepted else "white", "ms": 4.5}
            label = "Ours: accepts" if accepted else "Ours: rejects"
            (keys[label],) = axes.plot(own["estimate"], own["place"], "o", **look)
        keys["Threshold"] = axes.axvline(threshold, color=INK, linestyle=":", lw=0.8)
        for row in rows.itertuples():
            if (said := published.get((str(model), row.verb, row.structure))) is not None:
                reach = (1.08 if said else -0.08) - threshold
                look = {"color": ORANGE, "alpha": 0.4, "lw": 0, "zorder": 0}
                bar = axes.barh(row.place, reach, 0.7, left=threshold, **look)
                keys["Published verdict: this side"] = bar
        title, scale = model_name(str(model)), _SCALES.get(str(model), "Estimate")
        axes.set(title=title, xlabel=scale, xlim=(-0.08, 1.08))
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    names = distinct(cells["verb"], 12), distinct(cells["structure"], 10), cells["presented"]
    labels = [f"{v} in {s}{'' if seen else '*'}" for v, s, seen in zip(*names, strict=True)]
    panels[0].set_yticks(cells["place"], labels)
    panels[0].set_ylim(len(cells) - 0.4, -0.6)
    keys = dict(sorted(keys.items()))
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=2)
    return figure, note


def _cells(verdicts: pd.DataFrame, counts: Counts) -> tuple[pd.DataFrame, str]:
    """Those that never occur come first, and then those of the commonest verbs."""
    every = verdicts[["verb", "structure", "presented"]].drop_duplicates()
    every = every.assign(rarity=-every["verb"].map(counts.verb_totals()))
    cells = every.sort_values(["presented", "rarity"], kind="stable").head(MOST_CELLS)
    note = "Lines are 95% intervals."
    if not cells["presented"].all():
        note += " * Never occurs."
    if len(cells) < len(every):
        note += f" {len(cells)} of {len(every):,} pairs: any that never occur come first, "
        note += "and the commonest verbs."
    return cells.assign(place=range(len(cells))), note
