"""Giving a learner its tests. Any learner, trained or not, takes them here."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from learnability.learners.contract import Learner, answers_by_units, has
from learnability.learners.faults import checked_number, reporting_faults
from learnability.learners.heard import StartingPoint
from learnability.learners.options import takes
from learnability.sequences.answers import WORD_SCORES, Answers, Detail, WordScores
from learnability.sequences.asking import familiarities, predictions, preview
from learnability.sequences.items import Items
from learnability.sequences.network_tests import hear_alone, hear_stream
from learnability.sequences.stimuli import Stimuli

MOST_CHUNKS = 100
TIE = 1e-12
"""Two familiarities tie if they differ by less than this share of their size."""

_NOT_ASKED = np.empty(0)

Chunks = dict[str, float]
Values = dict[str, np.ndarray]


class Tester:
    """One learner as it is now, and the tests that follow one phase.

    `seed` is that of the order in which the learner heard the strings.
    """

    def __init__(self, learner: Learner, model: str, stimuli: Stimuli, seed: int) -> None:
        self.learner, self.model, self.stimuli, self.seed = learner, model, stimuli, seed
        self.hears_pause = takes(type(learner), "pause")
        self._trained: dict[int | None, WordScores] = {}

    def all_answers(self, detail: Detail = "words") -> dict[str, Answers]:
        """By test set."""
        return {name: self.answers(name, detail) for name in self.stimuli.tests}

    def answers(self, test: str, detail: Detail = "words") -> Answers:
        items = self.stimuli.items[test]
        found = self._over_starts(partial(self._ask, items, detail))
        if answers_by_units(self.learner):
            familiarity = np.bincount(items.string, found["luce"]) / np.bincount(items.string)
        else:
            familiarity = tied(found["familiarity" if "familiarity" in found else "luce"])
        scale = type(self.learner).scale if "familiarity" in found else "probability"
        if detail == "familiarity":
            return Answers(items, familiarity, scale, {}, {}, _NOT_ASKED)
        scored = {name: values for name, values in found.items() if name in WORD_SCORES}
        if answers_by_units(self.learner):
            scored = hear_stream(self.learner, items, self.seed)
        probability = found.get("probability", _NOT_ASKED)
        return Answers(items, familiarity, scale, scored, self._on_training(items), probability)

    def _ask(self, items: Items, detail: Detail) -> Values:
        """All that a test set needs from one starting point.

        A network's familiarity, or a predicting learner's at one position, follows from `luce`.
        """
        by_units, position = answers_by_units(self.learner), items.test.position
        if not by_units:
            preview(self.learner, self.model, items)
        found = self._heard_alone(items) if by_units or position or detail != "familiarity" else {}
        if not (by_units or (position and "luce" in found and not np.isnan(found["luce"]).any())):
            found["familiarity"] = familiarities(self.learner, self.model, items)
        if detail == "words":
            of_words = self._heard_alone(items.every_word) if position else found
            found["probability"] = of_words.get("luce", np.full(len(items.every_word), np.nan))
        return found

    def _on_training(self, items: Items) -> WordScores:
        """The training strings, scored at the same position. They explain a low test score."""
        position, trained = items.test.position, items.trained
        if trained and position not in self._trained:
            if answers_by_units(self.learner):
                self._trained[position] = hear_stream(self.learner, trained, self.seed)
            elif has(type(self.learner), "next_word"):
                self._trained[position] = self._over_starts(partial(self._ask_trained, trained))
        return self._trained.get(position, {})

    def _ask_trained(self, items: Items) -> WordScores:
        preview(self.learner, self.model, items)
        return self._heard_alone(items)

    def _heard_alone(self, items: Items) -> WordScores:
        """The learner's predictions, with each string heard by itself."""
        if answers_by_units(self.learner):
            return {"luce": hear_alone(self.learner, items)}
        if not has(type(self.learner), "next_word"):
            return {}
        return predictions(self.learner, self.model, items, self.hears_pause)

    def _over_starts(self, ask: Callable[[], Values]) -> Values:
        """The weighted mean of what the learner answers from each starting point."""
        if not has(type(self.learner), "settle"):
            return ask()
        totals: Values = {}
        for start in self._starts:
            with reporting_faults(self.model, "in settle()"):
                self.learner.settle([list(words) for words in start.stretches])
            for name, values in ask().items():
                totals[name] = totals.get(name, 0) + start.weight * values
        weight = sum(start.weight for start in self._starts)
        return {name: total / weight for name, total in totals.items()}

    @cached_property
    def _starts(self) -> list[StartingPoint]:
        return self.stimuli.starting_points(self.seed)


def untrained_answers(
    learner: Learner, model: str, stimuli: Stimuli, seed: int, detail: Detail
) -> dict[str, Answers]:
    """A learner that hears nothing takes the tests of every phase. By test set."""
    found: dict[str, Answers] = {}
    for of_phase in stimuli.by_phase.values():
        found |= Tester(learner, model, of_phase, seed).all_answers(detail)
    return found


def tied(values: np.ndarray) -> np.ndarray:
    """Values that differ only by rounding are made equal: a + b + c need not be c + b + a."""
    distinct = sorted(set(values.tolist()))
    lowest = {distinct[0]: distinct[0]}
    for below, value in pairwise(distinct):
        lowest[value] = value if value - below > TIE * abs(value) else lowest[below]
    return np.array([lowest[value] for value in values.tolist()])


def strongest_chunks(learner: Learner, model: str) -> Chunks:
    """Up to `MOST_CHUNKS` of the units that a learner has found, with their weights."""
    with reporting_faults(model, "in chunks()"):
        given = {" ".join(chunk.split()): weight for chunk, weight in learner.chunks().items()}
    weights = {c: checked_number(model, f"'{c}' in chunks()", w) for c, w in given.items()}
    return dict(sorted(weights.items(), key=lambda each: (-each[1], each[0]))[:MOST_CHUNKS])
