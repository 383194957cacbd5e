"""The graph of a process: states round a circle, and an arrow for each transition."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path

from learnability.report.labels import distinct, short
from learnability.report.style import COLOURS, GREY, INK, LINES, NARROW, WIDTH, new_figure
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.processes import Process, Transition

MOST_PANELS, MOST_ARROWS = 6, 500
MOST_NAMED_STATES, MOST_NAMED_ARROWS = 30, 40

Styles = dict[str, tuple[str, Any]]
"""The colour and the kind of line for each label."""


def graphs(conditions: list[Condition], factor: str) -> tuple[Figure, str]:
    """A panel for each different graph. Also gives a note on what is left out."""
    panels = _panels(conditions, factor)
    shown = panels[:MOST_PANELS]
    columns = min(len(shown), 2)
    rows, width = -(-len(shown) // columns), NARROW + 0.5 if columns == 1 else WIDTH
    figure = new_figure(rows * width / columns + 0.7, width)
    labels = sorted({each.label for _, process in shown for each in process.transitions} - {""})
    styles: Styles = {"": (GREY if labels else INK, "-")}
    for number, label in enumerate(labels):
        styles[label] = COLOURS[number % len(COLOURS)], LINES[number % len(LINES)]
    for place, (title, process) in enumerate(shown, start=1):
        axes = figure.add_subplot(rows, columns, place, title=title if len(panels) > 1 else "")
        _draw(axes, process, styles)
    if labels := labels[: len(COLOURS)]:
        lines = [Line2D([], [], color=styles[x][0], linestyle=styles[x][1]) for x in labels]
        figure.legend(lines, distinct(labels, 16), loc="outside upper center", ncols=4)
    notes = ["Thicker arrows are likelier. A walk starts in a state with a bold ring."]
    if len(panels) > MOST_PANELS:
        notes.append(f"The first {MOST_PANELS} of {len(panels)} graphs are shown.")
    if any(len(process.transitions) > MOST_ARROWS for _, process in shown):
        notes.append(f"Only the {MOST_ARROWS} likeliest transitions of a graph are drawn.")
    return figure, " ".join(notes)


def _panels(conditions: list[Condition], factor: str) -> list[tuple[str, Process]]:
    """Each graph once, titled by all the conditions and phases that have it."""
    found: dict[tuple[object, ...], tuple[list[str], Process]] = {}
    for condition in conditions:
        for number, phase in enumerate(condition.phases, start=1):
            if process := phase.strings.process:
                where = [f"{factor} {condition.name}"] if len(conditions) > 1 else []
                where += [f"phase {number}"] if condition.earlier else []
                key = *process.transitions, *process.start
                found.setdefault(key, ([], process))[0].append(", ".join(where))
    titles = distinct(["; ".join(places) for places, _ in found.values()], 50)
    return [(title, process) for title, (_, process) in zip(titles, found.values(), strict=True)]


def _draw(axes: Axes, process: Process, styles: Styles) -> None:
    axes.set(xlim=(-1.6, 1.6), ylim=(-1.6, 1.6), aspect="equal")
    axes.set_axis_off()
    arrows = [each for leaving in process.leaving.values() for each in leaving]
    arrows = sorted(arrows, key=lambda each: -each.probability)[:MOST_ARROWS]
    drawn = {state for each in arrows for state in (each.source, each.target)}
    states = [state for state in _likeliest_route(process) if state in drawn]
    # Points are complex numbers, so that multiplying by 1j turns a direction to the left.
    points = {s: -np.exp(-2j * np.pi * n / len(states)) for n, s in enumerate(states)}
    radius = min(0.17, 2 / len(states))
    for state, name in zip(states, distinct(states, 6), strict=True):
        ring, centre = 2 if state in process.start else 0.6, _xy(points[state])
        axes.add_patch(Circle(centre, radius, fc="white", ec=INK, linewidth=ring, zorder=3))
        if len(states) <= MOST_NAMED_STATES:
            axes.text(*centre, name, ha="center", va="center", fontsize=7.5, zorder=4)
    between: dict[tuple[str, str], int] = {}
    words_are_states = all(each.word == each.target for each in arrows)
    for each in arrows:
        ends = each.source, each.target
        between[ends] = between.get(ends, 0) + 1
        curve = _curve(points[each.source], points[each.target], radius, between[ends], len(states))
        colour, line = styles[each.label]
        look: dict[str, Any] = {
            "color": colour,
            "linestyle": line,
            "linewidth": 0.4 + 1.8 * each.probability,
        }
        path = Path([_xy(point) for point in curve], [Path.MOVETO, *[Path.CURVE4] * 3])
        axes.add_patch(FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=9, **look))
        if len(arrows) <= MOST_NAMED_ARROWS:
            axes.text(
                *_xy(_along(curve, 0.5 if each.source == each.target else 0.36)),
                _name(each, words_are_states),
                ha="center",
                va="center",
                fontsize=6.5,
                bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.6},
            )


def _likeliest_route(process: Process) -> list[str]:
    """All the states, each followed by its likeliest new successor, so a cycle shows as a ring."""
    route: dict[str, None] = {}
    for state in (*process.start, *process.states):
        while state not in route:
            route[state] = None
            if onward := [each for each in process.leaving[state] if each.target not in route]:
                state = max(onward, key=lambda each: each.probability).target
    return list(route)


def _curve(start: complex, end: complex, radius: float, turn: int, states: int) -> list[complex]:
    """A Bézier curve from rim to rim. Each further `turn` between two states swings wider."""
    if start == end:
        outward = start * np.exp(1.25j * (turn // 2) * (-1) ** turn)
        left, right = outward * np.exp(0.5j), outward * np.exp(-0.5j)
        return [start + way for way in (radius * left, 0.6 * left, 0.6 * right, radius * right)]
    aside = (end - start) * 0.13j * turn
    first, second = start + (end - start) / 3 + aside, end - (end - start) / 3 + aside
    are_neighbours = abs(np.angle(end / start)) < 3 * np.pi / states
    if not are_neighbours and abs(start + end) / 2 > 0.7:  # it would pass behind another state
        first, second = 0.7 * first, 0.7 * second
    leaves, arrives = (first - start) / abs(first - start), (second - end) / abs(second - end)
    return [start + radius * leaves, first, second, end + radius * arrives]


def _along(curve: list[complex], share: float) -> complex:
    """The point at this share of a Bézier curve, by De Casteljau's rule."""
    while len(curve) > 1:
        curve = [a + share * (b - a) for a, b in pairwise(curve)]
    return curve[0]


def _name(transition: Transition, words_are_states: bool) -> str:
    probability = f"{transition.probability:.2g}"
    return probability if words_are_states else f"{short(transition.word, 10)}: {probability}"


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag
