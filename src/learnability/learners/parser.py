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

import numba
import numpy as np

from learnability.learners.contract import Learner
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
        """`sizes` has the number of units in each percept."""
        heard = np.array([self.places[word] for word in words], np.int64)
        self.memory, self._chunks = Memory(*_hear(*self.memory, heard, sizes, *self.rule)), None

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


@numba.njit(cache=True)
def _hear(
    stored: np.ndarray,
    stored_lengths: np.ndarray,
    stored_weights: np.ndarray,
    has_entered: np.ndarray,
    heard: np.ndarray,
    sizes: np.ndarray,
    threshold: float,
    new_weight: float,
    gain: float,
    forgetting: float,
    interference: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """A chunk is a start and a length in `text`: the stored chunks, and then what is heard."""
    text, has_entered = np.concatenate((stored, heard)), has_entered.copy()
    count, room = len(stored_lengths), len(stored_lengths) + 2 * len(heard)
    starts, lengths = np.zeros(room, np.int64), np.zeros(room, np.int64)
    weights, changes = np.zeros(room), np.zeros(room)
    for chunk in range(count):
        starts[chunk] = starts[chunk - 1] + lengths[chunk - 1] if chunk else 0
        lengths[chunk], weights[chunk] = stored_lengths[chunk], stored_weights[chunk]
    units, in_unit = np.zeros(102, np.int64), np.zeros(len(has_entered), np.int64)

    units[0] = len(stored)  # where each unit of this percept starts, and then where the last ends
    for size in sizes:
        found = 0
        while found < size and units[found] < len(text):
            longest = 1
            for chunk in range(count):
                is_longer = weights[chunk] > threshold and lengths[chunk] > longest
                if is_longer and _stands_at(text, starts[chunk], lengths[chunk], units[found]):
                    longest = lengths[chunk]
            units[found + 1] = units[found] + longest
            found += 1
        if not found:
            break

        # The percept gains, and then each of its units if it has several.
        older = count
        changes[:older] = 0
        for part in range(-1, found if found > 1 else 0):
            start = units[max(part, 0)]
            length = (units[found] if part < 0 else units[part + 1]) - start
            chunk = _find(text, starts, lengths, older, start, length)
            if chunk >= 0:
                changes[chunk] += gain if weights[chunk] >= threshold else new_weight
            elif length > 1 or not has_entered[text[start]]:
                starts[count], lengths[count], weights[count] = start, length, new_weight
                has_entered[text[start]] |= length == 1
                count += 1

        for part in range(found):
            start, end = units[part], units[part + 1]
            own = _find(text, starts, lengths, older, start, end - start)
            if own >= 0 and weights[own] > threshold:
                for place in range(start, end):
                    in_unit[text[place]] += 1
                for chunk in range(older):
                    shared = 0
                    for place in range(starts[chunk], starts[chunk] + lengths[chunk]):
                        shared += in_unit[text[place]]
                    if chunk != own:
                        changes[chunk] -= shared * interference
                for place in range(start, end):
                    in_unit[text[place]] = 0

        kept = 0
        for chunk in range(count):
            weight = weights[chunk] + (changes[chunk] - forgetting if chunk < older else 0)
            if weight > 0:
                starts[kept], lengths[kept], weights[kept] = starts[chunk], lengths[chunk], weight
                kept += 1
        count, units[0] = kept, units[found]

    words, end = np.zeros(lengths[:count].sum(), np.int64), 0
    for chunk in range(count):
        for place in range(starts[chunk], starts[chunk] + lengths[chunk]):
            words[end] = text[place]
            end += 1
    return words, lengths[:count].copy(), weights[:count].copy(), has_entered


@numba.njit(cache=True)
def _stands_at(text: np.ndarray, start: int, length: int, place: int) -> bool:
    same = 0
    while same < length and place + same < len(text) and text[start + same] == text[place + same]:
        same += 1
    return same == length


@numba.njit(cache=True)
def _find(
    text: np.ndarray, starts: np.ndarray, lengths: np.ndarray, count: int, start: int, length: int
) -> int:
    """The chunk that has these words, or -1."""
    for chunk in range(count):
        if lengths[chunk] == length and _stands_at(text, starts[chunk], length, start):
            return chunk
    return -1


MODEL = Parser
