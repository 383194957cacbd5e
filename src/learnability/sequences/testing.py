"""Giving a learner its tests. Any learner, trained or not, takes them here."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from learnability.learners.contract import Learner, answers_by_units, has
from learnability.learners.faults import checked_number, reporting_faults
from learnability.learners.heard import StartingPoint
from learnability.learners.options import takes
from learnability.sequences.answers import Answers, WordScores
from learnability.sequences.asking import familiarities, predictions
from learnability.sequences.items import Items
from learnability.sequences.network_tests import hear_alone, hear_stream
from learnability.sequences.stimuli import Stimuli

MOST_CHUNKS = 100
TIE = 1e-12
"""Two familiarities tie if they differ by less than this share of their size."""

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

    def all_answers(self, every_word: bool = True) -> dict[str, Answers]:
        """By test set."""
        return {name: self.answers(name, every_word) for name in self.stimuli.tests}

    def answers(self, test: str, every_word: bool = True) -> Answers:
        """`every_word` asks for each word's probability too, which no score needs."""
        items, position = self.stimuli.items[test], self.stimuli.tests[test].position
        alone = self._heard_alone(items)
        predicted = alone.get("luce", np.full(len(items), np.nan))
        (familiarity, scale), scored = self._familiarity(items, alone), alone
        if answers_by_units(self.learner):
            scored = hear_stream(self.learner, items, self.seed)
        if every_word and position:
            unknown = np.full(len(items.every_word), np.nan)
            predicted = self._heard_alone(items.every_word).get("luce", unknown)
        probability = predicted if every_word else np.empty(0)
        return Answers(items, familiarity, scale, scored, self._on_training(items), probability)

    def familiarity(self, test: str) -> tuple[np.ndarray, str]:
        """Just the `familiarity` and `scale` of its answers, which take far less asking."""
        items = self.stimuli.items[test]
        is_predicted = items.test.position or answers_by_units(self.learner)
        return self._familiarity(items, self._heard_alone(items) if is_predicted else {})

    def _familiarity(self, items: Items, alone: WordScores) -> tuple[np.ndarray, str]:
        predicted = alone.get("luce", np.full(len(items), np.nan))
        if answers_by_units(self.learner):
            return np.bincount(items.string, predicted) / np.bincount(items.string), "probability"
        if items.test.position and not np.isnan(predicted).any():
            return tied(predicted), "probability"
        found = self._over_starts(
            lambda: {"familiarity": familiarities(self.learner, self.model, items)}
        )
        return tied(found["familiarity"]), type(self.learner).scale

    def _on_training(self, items: Items) -> WordScores:
        """The training strings, scored at the same position. They explain a low test score."""
        position = items.test.position
        if items.trained and position not in self._trained:
            if answers_by_units(self.learner):
                self._trained[position] = hear_stream(self.learner, items.trained, self.seed)
            else:
                self._trained[position] = self._heard_alone(items.trained)
        return self._trained.get(position, {})

    def _heard_alone(self, items: Items) -> WordScores:
        """The learner's predictions, with each string heard by itself."""
        learner = self.learner
        if answers_by_units(learner):
            return self._over_starts(lambda: {"luce": hear_alone(learner, items)})
        if not has(type(learner), "next_word"):
            return {}
        return self._over_starts(partial(predictions, learner, self.model, items, self.hears_pause))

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
