"""MINERVA 2 (Hintzman, 1984): every event leaves a trace, and a probe wakes all that are like it.

An event is a list of features, each +1 or -1. Each is stored with chance L, and is otherwise 0.

    similarity     = (probe . trace) / the features in the probe
    activation     = similarity cubed
    echo intensity = the sum of the activations, which is the probe's familiarity
    echo content   = the sum of the traces, each weighted by its activation

The model says nothing of sequences, so these are our assumptions. A word's features are its code,
or else are random. A string is its words' features side by side. Every run of as many words as the
probe has is a trace, as is a whole stretch that is shorter. To predict, the probe is the last few
words, and each word's chance follows its likeness to the echo of what came next, plus one trace's
worth that is shared evenly.
"""

import numba
import numpy as np

from learnability.learners.features import centred
from learnability.learners.heard import PAUSE
from learnability.learners.remembering import Remembering
from learnability.learners.streams import Stream, stream, uniform

MAX_VALUES = 50_000_000


class Minerva(Remembering):
    version = "1"
    citation = "Hintzman (1984), Behavior Research Methods, Instruments, & Computers, 16, 96-101"
    description = "Stores every event imperfectly, and sums a string's likeness to them all."
    ranges = {
        "learning_rate": {"between": [0.05, 1]},
        "features": [5, 10, 20, 40],
        "context": [1, 2, 3, 4],
    }
    scale = "weight"
    seconds_per_word, megabytes = 1e-4, 1500

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        codes: list[list[float]] | None = None,
        learning_rate: float = 0.5,
        features: int = 20,
        context: int = 2,
    ) -> None:
        """
        learning_rate: Hintzman's L, the chance that a feature is stored.
        features: how many random ones a word has, if the lexicon has no codes.
        context: the words in the probe from which it predicts. These defaults are ours.
        """
        if not 0 < learning_rate <= 1 or not 1 <= features <= 1000 or context < 1:
            raise ValueError(
                "learning_rate is above 0 and at most 1, features is from 1 to 1,000, and context "
                "is at least 1."
            )
        super().__init__(vocabulary)
        self.seed, self.learning_rate, self.context = seed, learning_rate, context
        if codes:
            self.features = centred(codes)
        else:
            draws = uniform(stream(seed, Stream.WEIGHTS), len(vocabulary) * features)
            self.features = np.where(draws < 0.5, -1.0, 1.0).reshape(-1, features)

    def familiarity(self, words: list[str]) -> float:
        return _intensity(self.stream(), self.likeness(), self.numbered(words))

    def trace(self, words: list[str]) -> np.ndarray:
        self.learn(words)
        text = self.stream()[:-1]
        return _expect(text, len(text) - len(words), len(text), self.likeness(), self.context)

    def next_word(self, words: list[str]) -> dict[str, float]:
        memory = self.stream()
        text = np.concatenate([memory, self.numbered(words), [0]])
        chances = _expect(text, len(text) - 1, len(memory), self.likeness(), self.context)[0]
        return dict(zip(self.places, chances.tolist(), strict=True))

    def likeness(self) -> np.ndarray:
        """For each word of the vocabulary, its similarity to each word that was stored."""
        if "likeness" not in self.worked_out:
            heard, width = self.stream(), self.features.shape[1]
            if len(heard) * max(self.features.shape) > MAX_VALUES:
                raise ValueError(
                    f"the words heard, times the vocabulary or features, are over {MAX_VALUES:,}."
                )
            draws = uniform(stream(self.seed, Stream.LEARNING), len(heard) * width)
            is_stored = draws.reshape(len(heard), width) < self.learning_rate
            stored = self.features[heard] * (is_stored & (heard != PAUSE)[:, None])
            self.worked_out["likeness"] = self.features @ stored.T / max(width, 1)
        return self.worked_out["likeness"]


@numba.njit(cache=True)
def _intensity(heard: np.ndarray, likeness: np.ndarray, probe: np.ndarray) -> float:
    intensity = 0.0
    for start in range(1, len(heard)):
        length, similarity = 0, 0.0
        while length < len(probe) and heard[start + length] != PAUSE:
            similarity += likeness[probe[length], start + length]
            length += 1
        if length == len(probe) or heard[start - 1] == PAUSE:
            intensity += (similarity / len(probe)) ** 3
    return intensity


@numba.njit(cache=True)
def _expect(
    text: np.ndarray, first: int, learned: int, likeness: np.ndarray, context: int
) -> np.ndarray:
    """The chances before each word from `first` on. Only the words before `learned` are stored.

    Where a stretch has only just begun, the pause is part of the probe, and matches other pauses.
    """
    size = len(likeness)
    expected = np.zeros((len(text) - first, size))
    for now in range(first, len(text)):
        length = 1
        while length < context and text[now - length] != PAUSE:
            length += 1
        stored = min(now, learned)
        similarity = np.zeros(stored)  # of the words before each stored word
        for back in range(1, length + 1):
            word = text[now - back]
            for then in range(back, stored):
                if word == PAUSE:
                    similarity[then] += text[then - back] == PAUSE
                else:
                    similarity[then] += likeness[word, then - back]
        for then in range(stored):
            similarity[then] = (similarity[then] / length) ** 3
        chances = expected[now - first]
        for word in range(size):
            echo = 0.0
            for then in range(stored):
                echo += similarity[then] * likeness[word, then]
            chances[word] = max(echo, 0.0) + 1 / size
        chances /= chances.sum()
    return expected


MODEL = Minerva
