"""A random walk on a graph of states. It follows from the seed, so it is never stored."""

from bisect import bisect_right
from itertools import accumulate
from typing import TypedDict

from learnability.learners.streams import Stream, stream, uniform


class Graph(TypedDict):
    """A process as a learner's file holds it. The lists have an entry for each transition."""

    sources: list[int]
    targets: list[int]
    probabilities: list[float]
    start: list[int]
    """The states in which a walk may start, each as likely."""
    steps: int


def walk(graph: Graph, seed: int, phase: int) -> list[int]:
    """The transition that is taken at each step. Phases count from 0."""
    leaving: dict[int, list[int]] = {}
    for transition, source in enumerate(graph["sources"]):
        leaving.setdefault(source, []).append(transition)
    bounds = {
        state: list(accumulate(graph["probabilities"][each] for each in transitions))
        for state, transitions in leaving.items()
    }
    first, *draws = uniform(stream(seed, Stream.WALK).jumped(phase), graph["steps"] + 1).tolist()
    state, taken = graph["start"][int(first * len(graph["start"]))], []
    for draw in draws:
        taken.append(leaving[state][bisect_right(bounds[state], draw * bounds[state][-1])])
        state = graph["targets"][taken[-1]]
    return taken
