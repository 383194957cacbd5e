"""The hidden layer just before the scored word: does it hold what is needed to predict it?"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.learners.contract import Network
from learnability.sequences.cohorts import LearnerCohort, with_stimuli
from learnability.sequences.items import Items
from learnability.sequences.language.conditions import Condition
from learnability.sequences.network_tests import activations
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.stored_runs import StoredRun

SHOWN_SEED = 1
_POINT = ["condition", "seed", "test", "string", "position", "word", "strings", "x", "y"]
MAX_STATES, MAX_VALUES = 100_000, 10_000_000
"""Of a longer test, only the first states are looked at."""


def write_hidden_states(
    files: Files, networks: list[LearnerCohort], conditions: list[Condition]
) -> None:
    """One network is in memory at a time."""
    found = HiddenStates()
    for cohort, stimuli in with_stimuli(networks, conditions):
        for simulation in cohort.simulations:
            run = StoredRun(cohort, stimuli, simulation.number, files.result(simulation))
            assert isinstance(run.learner, Network)
            found.add(run.learner, stimuli.by_phase[0], cohort.condition, run.seed)
    points = pd.concat(found.points) if found.points else pd.DataFrame(columns=_POINT)
    files.write_table("hidden_states.csv", points)
    files.write_table("hidden_separation.csv", pd.DataFrame(found.separation))


@dataclass
class HiddenStates:
    """For the first test set, against the training strings scored at the same position."""

    points: list[pd.DataFrame] = field(default_factory=list)
    separation: list[dict[str, Any]] = field(default_factory=list)

    def add(self, network: Network, stimuli: Stimuli, condition: str, seed: int) -> None:
        name, test = next(iter(stimuli.items.items()))
        sets = {"trained": test.trained or test, "test": test}
        views = {kind: hidden_states(network, items, seed) for kind, items in sets.items()}
        (known, known_states), (tested, states) = views.values()
        labels = {"condition": condition, "seed": seed, "test": name}
        self.separation.append(
            labels
            | {
                "variance_by_next_word": variance_explained(states, tested["word"]),
                "variance_by_last_word": variance_explained(states, tested["heard"]),
                "nearest_to_own": nearest_to_own(
                    known_states, known["word"], states, tested["word"]
                ),
            }
        )
        if seed == SHOWN_SEED:
            origin, axes = plane(known_states, known["word"])
            for kind, (items, each) in views.items():
                x, y = ((each - origin) @ axes).round(6).T
                shown = {column: items[column] for column in ("string", "position", "word")}
                self.points.append(pd.DataFrame(labels | shown | {"strings": kind, "x": x, "y": y}))


def hidden_states(
    network: Network, items: Items, seed: int
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """One state for each presentation of a grammatical string's scored word, and its labels."""
    most, count, parts = min(MAX_STATES, MAX_VALUES // network.hidden), 0, []
    for part, hidden, _ in activations(network, items, seed):
        good = items.grammatical[part.items]
        parts.append((part.items[good], part.words[part.scored][good], hidden[good]))
        count += good.sum()
        if count >= most:
            break
    chosen, heard, states = (np.concatenate(part)[:most] for part in zip(*parts, strict=True))
    return {name: v[chosen] for name, v in items.columns.items()} | {"heard": heard}, states.astype(
        float
    )


def plane(states: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An origin and two axes: the principal components of the classes' mean states.

    Three means lie in this plane exactly. With fewer classes, the states' own components serve.
    """
    _, means, _ = _class_means(states, classes)
    points = means if len(means) >= 3 else states
    origin = points.mean(axis=0)
    found = np.linalg.svd(points - origin, full_matrices=False)[2][:2]
    axes = np.zeros((2, states.shape[1]))
    axes[: len(found)] = found
    largest = axes[[0, 1], np.abs(axes).argmax(axis=1)]  # a component's sign is arbitrary
    return origin, (axes * np.sign(largest)[:, None]).T


def variance_explained(states: np.ndarray, classes: np.ndarray) -> float:
    """The percentage of the states' variance that lies between the classes."""
    _, means, places = _class_means(states, classes)
    total = ((states - states.mean(axis=0)) ** 2).sum()
    return (
        float(100 * ((means[places] - states.mean(axis=0)) ** 2).sum() / total) if total else np.nan
    )


def nearest_to_own(
    trained: np.ndarray, trained_classes: np.ndarray, tested: np.ndarray, tested_classes: np.ndarray
) -> float:
    """The percentage of test states whose nearest mean of trained states is their own class's."""
    words, means, _ = _class_means(trained, trained_classes)
    least, nearest = np.full(len(tested), np.inf), np.empty(len(tested), object)
    for word, mean in zip(words, means, strict=True):
        distance = ((tested - mean) ** 2).sum(axis=1)
        nearest[distance < least] = word
        least = np.minimum(least, distance)
    return float(100 * (nearest == tested_classes).mean())


def _class_means(states: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, ...]:
    """The classes in order, their mean states, and the place of each state's class."""
    names, places, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    totals = np.add.reduceat(states[np.argsort(places, kind="stable")], sizes.cumsum() - sizes)
    return names, totals / sizes[:, None], places
