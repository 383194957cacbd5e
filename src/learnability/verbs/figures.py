"""Figures of what each model of verbs accepts, and how that depends on the HBM's threshold."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from learnability.report.labels import distinct, width
from learnability.report.style import (
    BLUE,
    FAINT,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PINK,
    SKY,
    new_figure,
    series_styles,
)
from learnability.verbs import model_name

_MAX_PANELS, _MAX_ROWS, _MAX_COLUMNS = 8, 100, 6
_LOOKS = ((ORANGE, "///", "x"), (GREEN, "...", "+"), (PINK, "xxx", "1"), (SKY, "---", "2"))
"""The colour, hatching and marker of each model besides the HBM, as far as figures show them."""


def grammaticality_figure(verdicts: pd.DataFrame) -> Figure:
    """A panel for each verb, as in the paper's Figure 2. Where that cannot fit, a row or a map."""
    verbs, structures = verdicts["verb"].nunique(), verdicts["structure"].nunique()
    longest = verdicts["structure"].map(width).max()
    if verbs <= _MAX_PANELS and structures * (longest + 2) <= 16:  # the names fit side by side
        return _panels(verdicts)
    if verbs <= _MAX_ROWS and structures <= _MAX_COLUMNS:
        return _rows(verdicts)
    return _maps(verdicts)


def epsilon_figure(epsilon: pd.DataFrame) -> Figure:
    """How many cells the HBM passes, against its threshold."""
    figure = new_figure(2.9, 4.6)
    axes = figure.subplots()
    for name, style in zip(("attested", "unattested"), series_styles(2), strict=True):
        label = f"{name.capitalize()} (of {epsilon[f'{name}_cells'].iloc[0]:,})"
        (line,) = axes.plot(epsilon["epsilon"], epsilon[f"{name}_grammatical"], label=label, ms=3)
        line.set(**style)
    chosen = epsilon["epsilon"][epsilon["chosen"]].iloc[0]
    axes.axvline(chosen, color=GREY, linestyle=":", label=f"ε used ({chosen:.3g})")
    axes.set(xscale="log", xlabel="Threshold ε", ylabel="Cells that the HBM passes")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def _panels(verdicts: pd.DataFrame) -> Figure:
    verbs = verdicts.groupby("verb", sort=False)
    columns = min(len(verbs), 4)
    lines = -(-len(verbs) // columns)
    figure = new_figure(0.9 + 1.9 * lines)
    panels = figure.subplots(lines, columns, sharey=True, squeeze=False)
    for unused in panels.flat[len(verbs) :]:
        unused.remove()
    titles = distinct(verdicts["verb"].unique())
    for axes, verb, (_, rows) in zip(panels.flat, titles, verbs, strict=False):
        hbm, others = rows[rows["model"] == "hbm"], _others(rows)
        step = 0.8 / max(2, 1 + len(others))
        places, offset = np.arange(len(hbm)), step * len(others) / 2
        label = f"HBM (generative): 1 if mean θ ≥ {hbm['threshold'].iloc[0]:.3g}, else 0"
        handles = [
            axes.bar(
                places - offset, hbm["grammatical"].astype(float), 0.95 * step, fc=BLUE, label=label
            )
        ]
        for index, (label, own, (colour, hatch, _)) in enumerate(others, start=1):
            look = {"fc": colour, "ec": "white", "lw": 0, "hatch": hatch, "label": label}
            handles.append(
                axes.bar(places - offset + index * step, own["estimate"], 0.95 * step, **look)
            )
        axes.vlines(places - offset, hbm["low"], hbm["high"], color=INK, lw=1)
        look = {"mfc": "white", "mec": INK, "ms": 4, "label": "HBM: θ, mean and 95% interval"}
        handles += axes.plot(places - offset, hbm["estimate"], "o", clip_on=False, zorder=3, **look)
        names = list(hbm["structure"])
        marked = [n if seen else f"{n}*" for n, seen in zip(names, hbm["presented"], strict=True)]
        axes.set_xticks(places, marked)
        heard = ", ".join(np.array(names)[hbm["attested"]]) or "none"
        axes.set(title=textwrap.fill(f"{verb} ({heard})", 18), ylim=(0, 1.03))
    for axes in panels[:, 0]:
        axes.set_ylabel("Predicted grammaticality")
    if not verdicts["presented"].all():
        handles.append(Line2D([], [], linestyle="", label="* Never presented"))
    figure.legend(handles=handles, loc="outside upper center", ncols=2)
    return figure


def _rows(verdicts: pd.DataFrame) -> Figure:
    hbm = verdicts[verdicts["model"] == "hbm"]
    verbs, structures = _by_preference(hbm), hbm["structure"].unique()
    figure = new_figure(1.7 + 0.105 * len(verbs))
    panels = figure.subplots(1, len(structures), sharey=True)
    look: dict[str, Any]
    place = {verb: index for index, verb in enumerate(verbs)}
    letters = 72 // len(structures)
    titles = distinct(structures, 2 * letters)
    for axes, structure, title in zip(panels, structures, titles, strict=True):
        column = verdicts[verdicts["structure"] == structure]
        for (attested, passed), rows in column[column["model"] == "hbm"].groupby(
            ["attested", "grammatical"]
        ):
            y, colour = rows["verb"].map(place), BLUE if attested else ORANGE
            kind = f"{'attested' if attested else 'unattested'}, {'≥' if passed else '<'} ε"
            axes.hlines(y, rows["low"], rows["high"], color=colour, lw=0.9)
            look = {"mec": colour, "mfc": colour if passed else "white", "label": f"HBM: {kind}"}
            axes.plot(rows["estimate"], y, "o" if attested else "s", ms=3.5, **look)
        for label, rows, (*_, marker) in (others := _others(column)):
            axes.plot(rows["estimate"], rows["verb"].map(place), marker, c=INK, ms=3.5, label=label)
        label = f"ε = {hbm['threshold'].iloc[0]:.3g}"
        axes.axvline(hbm["threshold"].iloc[0], color=GREY, linestyle=":", lw=0.8, label=label)
        axes.set(title=textwrap.fill(title, letters), xlim=(-0.05, 1.05))
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.grid(axis="y", color=FAINT, lw=0.3)
        both = "θ or estimate" if others else "θ"
        axes.set_xlabel(both if len(structures) > 3 else f"{both} (line: θ's 95% interval)")
    panels[0].set_yticks(range(len(verbs)), distinct(verbs), fontsize=7)
    panels[0].set_ylim(len(verbs), -1)
    handles = {line.get_label(): line for axes in panels for line in axes.get_lines()}
    figure.legend(
        handles=[handles[k] for k in sorted(handles)], loc="outside upper center", ncols=3
    )
    return figure


def _maps(verdicts: pd.DataFrame) -> Figure:
    hbm = verdicts[verdicts["model"] == "hbm"]
    verbs, structures = _by_preference(hbm), hbm["structure"].unique()
    maps = [
        ("HBM: mean θ", hbm, "estimate"),
        (f"HBM: 1 if mean θ ≥ ε\n(ε = {hbm['threshold'].iloc[0]:.3g})", hbm, "grammatical"),
    ]
    maps += [(label.replace(": ", ":\n"), rows, "estimate") for label, rows, _ in _others(verdicts)]
    named = len(verbs) <= _MAX_ROWS
    figure = new_figure(2.2 + 0.105 * len(verbs) if named else 7.5)
    panels = figure.subplots(1, len(maps), sharey=True)
    for axes, (title, rows, column) in zip(panels, maps, strict=True):
        grid = rows.pivot(index="verb", columns="structure", values=column).loc[verbs, structures]
        look = {"cmap": "Blues", "vmin": 0, "vmax": 1, "interpolation": "nearest"}
        image = axes.imshow(grid.to_numpy(float), aspect="auto", **look)
        every = -(-len(structures) * len(maps) // 48)
        names = distinct(structures[::every], 12)
        axes.set_xticks(range(0, len(structures), every), names, rotation=90, fontsize=7)
        axes.set_title(title)
    if named:
        panels[0].set_yticks(range(len(verbs)), distinct(verbs), fontsize=7)
    else:
        panels[0].set_ylabel(f"{len(verbs):,} verbs, ordered by preferred structure")
    figure.colorbar(image, ax=panels, shrink=0.5)
    return figure


def _others(verdicts: pd.DataFrame) -> list[tuple[str, pd.DataFrame, tuple[str, str, str]]]:
    """The label, rows and look of each model besides the HBM."""
    models = verdicts[verdicts["model"] != "hbm"].groupby("model", sort=False)
    return [
        (
            f"{model_name(str(name))}: {'P(grammatical)' if name == 'logistic' else 'estimate'}",
            rows,
            look,
        )
        for (name, rows), look in zip(models, _LOOKS, strict=False)
    ]


def _by_preference(hbm: pd.DataFrame) -> list[str]:
    """The verbs, by their likeliest structure and then by how much they prefer it."""
    theta = hbm.pivot(index="verb", columns="structure", values="estimate")
    grid = theta.loc[hbm["verb"].unique(), hbm["structure"].unique()]
    values = grid.to_numpy()
    if values.shape[1] == 2:  # one scale, from the first structure to the second
        return list(grid.index[np.argsort(values[:, 1], kind="stable")])
    return list(grid.index[np.lexsort((-values.max(axis=1), values.argmax(axis=1)))])
