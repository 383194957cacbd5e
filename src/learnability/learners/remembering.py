"""A base for the models that keep all that they hear, and work on it once they are asked."""

from typing import Any

import numpy as np

from learnability.learners.contract import Learner
from learnability.learners.heard import PAUSE, Heard


class Remembering(Learner):
    seconds_per_word, megabytes, most_words = 1e-5, 500, 200_000

    def __init__(self, vocabulary: list[str]) -> None:
        self.places = {word: place for place, word in enumerate(vocabulary)}
        self.heard: list[int] = []
        """Places in the vocabulary, with `PAUSE` between one stretch and the next."""
        self.worked_out: dict[Any, Any] = {}
        """What a model has derived from `heard`. It is emptied whenever more is heard."""

    def learn(self, words: list[str]) -> None:
        self._add([PAUSE, *(self.places[word] for word in words)])

    def learn_array(self, heard: Heard, start: int, stop: int) -> None:
        if start == 0:
            self._add([PAUSE])
        self._add(heard.words(start, stop).tolist())

    def state(self) -> dict[str, Any]:
        return {"heard": np.array(self.heard, np.int32)}

    def restore(self, state: dict[str, Any]) -> None:
        self.heard, self.worked_out = state["heard"].tolist(), {}

    def stream(self) -> np.ndarray:
        """All that was heard, with exactly one `PAUSE` before each stretch and after the last."""
        if "stream" not in self.worked_out:
            marked = np.array([PAUSE, *self.heard, PAUSE], np.int64)
            is_second_pause = (marked[1:] == PAUSE) & (marked[:-1] == PAUSE)
            self.worked_out["stream"] = marked[np.append(True, ~is_second_pause)]
        return self.worked_out["stream"]

    def runs(self, length: int) -> np.ndarray:
        """A row for every run of so many words that no pause interrupts, in the order heard."""
        stream = self.stream()
        runs = stream[np.arange(len(stream) - length + 1)[:, None] + np.arange(length)]
        return runs[(runs != PAUSE).all(axis=1)]

    def numbered(self, words: list[str]) -> np.ndarray:
        """The words' places in the vocabulary."""
        return np.array([self.places[word] for word in words], np.int64)

    def _add(self, words: list[int]) -> None:
        self.heard += words
        self.worked_out = {}
