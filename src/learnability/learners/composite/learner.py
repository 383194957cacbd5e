"""A learner of our own, which joins what the published models do best.

It was designed with the battery in view, and its defaults were fitted to the whole of it, so its
scores there flatter it. It is told nothing of the experiment that it is in.
"""

from typing import Any, NamedTuple

import numpy as np

from learnability.learners.composite import kernel
from learnability.learners.contract import Learner
from learnability.learners.features import centred

MAX_VOCABULARY = 1000


class Rule(NamedTuple):
    rate: float
    reach: float
    identity: float
    similarity: float
    segmenting: float
    adaptation: float
    half_life: float


class Composite(Learner):
    version = "1"
    description = "Learns by prediction from near and far words, repetitions, features and edges."
    designed_on_battery = True
    ranges = {
        "rate": {"between": [0.015, 0.15], "log": True},
        "reach": {"between": [0.1, 0.6]},
        "identity": {"between": [0.03, 1], "log": True},
        "similarity": {"between": [0.5, 8], "log": True},
        "segmenting": {"between": [0, 1]},
        "adaptation": {"between": [0.5, 1]},
        "half_life": {"between": [5, 200], "log": True},
    }
    scale = "log probability"
    seconds_per_word, megabytes = 2e-5, 600

    slows = discounts_frequency = shifts_attention = True
    """Mechanisms that have no setting. benchmarks/composite.py switches them off."""

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        codes: list[list[float]] | None = None,
        rate: float = 0.05,
        reach: float = 0.34,
        identity: float = 0.09,
        similarity: float = 3.2,
        segmenting: float = 0.35,
        adaptation: float = 0.77,
        half_life: float = 43.0,
    ) -> None:
        """
        rate: how much one surprise teaches.
        reach: the attention that a surprise sends to earlier words, which shrinks so at each step.
        identity: the attention paid to a word's being a repetition.
        similarity: how far what is learned of a word spreads to those that share its features.
        segmenting: how much a drop in predictability counts as a pause.
        adaptation: how far a string is judged against what has lately been usual.
        half_life: the words after which a word counts half as much towards what is usual.
        """
        if not all(0 <= share <= 1 for share in (rate, reach, segmenting, adaptation)):
            raise ValueError("rate, reach, segmenting and adaptation are from 0 to 1.")
        if not (0 <= identity <= 20 and 0 <= similarity <= 20):
            raise ValueError("identity and similarity are from 0 to 20.")
        if half_life <= 0:
            raise ValueError("half_life is above 0.")
        if (size := len(vocabulary)) > MAX_VOCABULARY:
            raise ValueError(f"{size:,} words are over its limit of {MAX_VOCABULARY:,}.")
        self.rule = Rule(rate, reach, identity, similarity, segmenting, adaptation, half_life)
        switches = self.slows, self.discounts_frequency, self.shifts_attention
        self._rule = np.array([*self.rule, *switches], np.float64)
        self.places = {word: place for place, word in enumerate(vocabulary)}
        self.features = _features(codes) if codes else np.zeros((size + 1, 0))
        self.memory = np.zeros((2, 1 + kernel.SPAN * (size + 1), size + 1 + kernel.SPAN))
        self.totals = np.zeros(2)

    def learn(self, words: list[str]) -> None:
        self._hear(words, 0)

    def trace(self, words: list[str]) -> np.ndarray:
        return self._hear(words, len(words))

    def familiarity(self, words: list[str]) -> float:
        return self._judge(words)[0]

    def next_word(self, words: list[str]) -> dict[str, float]:
        chances = self._judge(words)[1][:-1]
        return dict(zip(self.places, (chances / chances.sum()).tolist(), strict=True))

    def state(self) -> dict[str, Any]:
        return {"memory": self.memory, "totals": self.totals}

    def restore(self, state: dict[str, Any]) -> None:
        self.memory, self.totals = state["memory"].copy(), state["totals"].copy()

    def _hear(self, words: list[str], traced: int) -> np.ndarray:
        expected = np.empty((traced, len(self.places)))
        kernel.hear(
            self.memory, self.totals, self.features, self._rule, self._text(words), expected
        )
        return expected

    def _judge(self, words: list[str]) -> tuple[float, np.ndarray]:
        chances = np.empty(len(self.features))
        return kernel.judge(
            self.memory, self.totals, self._rule, self._text(words), chances
        ), chances

    def _text(self, words: list[str]) -> np.ndarray:
        pause = len(self.places)
        return np.array([pause, *(self.places[word] for word in words), pause], np.int64)


def _features(codes: list[list[float]]) -> np.ndarray:
    """Each word less the mean word, scaled to a mean square length of 1. The pause has zeros."""
    features = centred(codes)
    features -= features.mean(axis=0)
    features /= np.sqrt((features**2).sum(axis=1).mean()) or 1.0
    return np.ascontiguousarray(np.pad(features, ((0, 1), (0, 0))))
