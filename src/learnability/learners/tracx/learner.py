"""TRACX (French, Addyman & Mareschal, 2011): an autoencoder that chunks what it recognises.

It reproduces a pair of items through a hidden layer the size of one. If it reproduces a pair well,
that pair's hidden vector is the left item of the next pair, so chunks grow. A test string is folded
from the left in the same way, and the last pair's error is how unfamiliar it is.

As in its authors' program, the hidden errors use the output weights after their update. That a
pause starts a fresh pair is our assumption.
"""

from typing import Any

import numpy as np

from learnability.learners.contract import Learner
from learnability.learners.streams import Draws, Stream, stream, uniform
from learnability.learners.tracx import kernel

MAX_VOCABULARY = 2000


class Tracx(Learner):
    version = "1"
    citation = "French, Addyman & Mareschal (2011), Psychological Review, 118, 614-636"
    description = "An autoencoder chunks what it recognises."
    ranges = {
        "rate": {"between": [0.004, 0.2], "log": True},
        "criterion": {"between": [0.2, 1]},
        "reinforcement": {"between": [0.1, 1]},
    }
    scale = "negative error"
    seconds_per_word, megabytes = 5e-5, 500

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        rate: float = 0.04,
        criterion: float = 0.4,
        reinforcement: float = 0.25,
        fahlman_offset: float = 0.1,
        weight_limit: float = 0.5,
    ) -> None:
        """
        criterion: a pair whose error is below this counts as a chunk.
        reinforcement: the chance of learning from a pair whose left item is a chunk.
        fahlman_offset: added to the derivative of tanh, so that saturated units still learn.
        """
        self.rule = tuple(map(float, (rate, criterion, reinforcement, fahlman_offset)))
        if min(*self.rule, weight_limit) < 0 or reinforcement > 1:
            raise ValueError("no setting can be negative, and reinforcement is at most 1.")
        if (size := len(vocabulary)) > MAX_VOCABULARY:
            raise ValueError(f"{size:,} words are over its limit of {MAX_VOCABULARY:,}.")
        self.places, self.draws = {w: i for i, w in enumerate(vocabulary)}, Draws(seed)
        bits = stream(seed, Stream.WEIGHTS)
        # A row for each sending unit. The last is the bias.
        self.to_hidden, self.to_output = (
            (2 * uniform(bits, rows * columns).reshape(rows, columns) - 1) * weight_limit
            for rows, columns in ((2 * size + 1, size), (size + 1, 2 * size))
        )

    def learn(self, words: list[str]) -> None:
        self._hear(words, self.draws.take(len(words)), *self.rule)

    def familiarity(self, words: list[str]) -> float:
        """Minus the last pair's error, with every pair taken for a chunk and nothing learned."""
        return -self._hear(words, np.empty(0), 0.0, np.inf, 0.0, 0.0)

    def state(self) -> dict[str, Any]:
        return {"to_hidden": self.to_hidden, "to_output": self.to_output, "draws": self.draws.used}

    def restore(self, state: dict[str, Any]) -> None:
        self.to_hidden, self.to_output = state["to_hidden"].copy(), state["to_output"].copy()
        self.draws = Draws(self.draws.seed, int(state["draws"]))

    def _hear(self, words: list[str], draws: np.ndarray, *rule: float) -> float:
        heard = np.array([self.places[word] for word in words], np.int64)
        return kernel.hear(self.to_hidden, self.to_output, heard, draws, *rule)
