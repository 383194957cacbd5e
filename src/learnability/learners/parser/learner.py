"""PARSER (Perruchet & Vinter, 1998): chunks compete in a memory that forgets.

Each step perceives a few units. A unit is the longest chunk that is strong enough to shape
perception, or else one word. The percept becomes a chunk, or gains weight, as do its units. Then
every older chunk loses weight, the more so if it shares words with a unit that shaped perception.

These details are not in the paper, and follow its authors' program as pyagl documents it. A chunk
below the threshold gains as much as a new one gets. A new chunk loses nothing in its first step.
A single word that has been forgotten does not come back. That a percept stops at a pause, and that
a string's familiarity is its weight as one chunk, are our assumptions.
"""

from typing import Any, NamedTuple

import numpy as np

from learnability.learners.contract import Learner
from learnability.learners.parser import kernel
from learnability.learners.streams import Draws


class Rule(NamedTuple):
    threshold: float
    new_weight: float
    gain: float
    forgetting: float
    interference: float


class Memory(NamedTuple):
    words: np.ndarray
    """Those of all the chunks, one after another."""
    lengths: np.ndarray
    weights: np.ndarray
    has_entered: np.ndarray
    """For each word, whether it has ever been a chunk by itself."""


class Parser(Learner):
    version = "1"
    citation = "Perruchet & Vinter (1998), Journal of Memory and Language, 39, 246-263"
    description = "Chunks compete in a memory that forgets."
    ranges = {
        "forgetting": {"between": [0.001, 0.2], "log": True},
        "interference": {"between": [0.0001, 0.02], "log": True},
        "gain": {"between": [0.25, 1]},
        "most_units": [2, 3, 4],
    }
    scale = "chunk weight"
    seconds_per_word, megabytes = 1e-5, 300

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        threshold: float = 1.0,
        new_weight: float = 1.0,
        gain: float = 0.5,
        forgetting: float = 0.05,
        interference: float = 0.005,
        most_units: int = 3,
    ) -> None:
        """
        threshold: a chunk above this weight is perceived as a unit.
        new_weight, gain: a new chunk's weight, and what a known one gains.
        forgetting: what every chunk loses at each step.
        interference: what it loses for each word that it shares with a perceived unit.
        most_units: each percept has from 1 to so many units.
        """
        self.rule = Rule(*map(float, (threshold, new_weight, gain, forgetting, interference)))
        if min(self.rule) < 0 or new_weight == 0 or not 1 <= most_units <= 100:
            raise ValueError(
                "no setting can be negative, nor new_weight 0; most_units is 1 to 100."
            )
        self.vocabulary, self.places = vocabulary, {w: i for i, w in enumerate(vocabulary)}
        self.most_units, self.draws = most_units, Draws(seed)
        nothing = np.empty(0, np.int64)
        self.memory = Memory(nothing, nothing, np.empty(0), np.zeros(len(vocabulary), bool))
        self._chunks: dict[str, float] | None = None

    def learn(self, words: list[str]) -> None:
        sizes = 1 + (self.most_units * self.draws.take(len(words))).astype(np.int64)
        self.perceive(words, sizes)

    def perceive(self, words: list[str], sizes: np.ndarray) -> None:
        """Hear a stretch. `sizes` has the number of units in each percept."""
        heard = np.array([self.places[word] for word in words], np.int64)
        self.memory = Memory(*kernel.hear(*self.memory, heard, sizes, *self.rule))
        self._chunks = None

    def familiarity(self, words: list[str]) -> float:
        return self.chunks().get(" ".join(words), 0.0)

    def chunks(self) -> dict[str, float]:
        if self._chunks is None:
            parts = np.split(self.memory.words, self.memory.lengths.cumsum())[:-1]
            names = (" ".join(self.vocabulary[word] for word in part) for part in parts)
            self._chunks = dict(zip(names, self.memory.weights.tolist(), strict=True))
        return self._chunks

    def state(self) -> dict[str, Any]:
        return self.memory._asdict() | {"draws": self.draws.used}

    def restore(self, state: dict[str, Any]) -> None:
        self.memory, self._chunks = Memory(*(state[name] for name in Memory._fields)), None
        self.draws = Draws(self.draws.seed, int(state["draws"]))
