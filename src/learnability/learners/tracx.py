"""TRACX (French, Addyman & Mareschal, 2011): an autoencoder that chunks what it recognises.

It reproduces a pair of items through a hidden layer the size of one. If it reproduces a pair well,
that pair's hidden vector is the left item of the next pair, so chunks grow. A test string is folded
from the left in the same way, and the last pair's error is how unfamiliar it is.

As in its authors' program, the hidden errors use the output weights after their update. That a
pause starts a fresh pair is our assumption.
"""

from typing import Any

import numba
import numpy as np

from learnability.learners.contract import Learner
from learnability.learners.streams import Draws, Stream, stream, uniform

BIAS = -1.0
WORST_ERROR = 2.0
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
        """With every pair taken for a chunk, and none reinforced."""
        return -self._hear(words, np.empty(0), 0.0, np.inf, 0.0, 0.0)

    def state(self) -> dict[str, Any]:
        return {"to_hidden": self.to_hidden, "to_output": self.to_output, "draws": self.draws.used}

    def restore(self, state: dict[str, Any]) -> None:
        self.to_hidden, self.to_output = state["to_hidden"].copy(), state["to_output"].copy()
        self.draws = Draws(self.draws.seed, int(state["draws"]))

    def _hear(self, words: list[str], draws: np.ndarray, *rule: float) -> float:
        heard = np.array([self.places[word] for word in words], np.int64)
        return _hear(self.to_hidden, self.to_output, heard, draws, *rule)


@numba.njit(cache=True, error_model="numpy")
def _hear(
    to_hidden: np.ndarray,
    to_output: np.ndarray,
    words: np.ndarray,
    draws: np.ndarray,
    rate: float,
    criterion: float,
    reinforcement: float,
    offset: float,
) -> float:
    """Give the last pair's error. Without `draws`, it learns nothing."""
    size = to_hidden.shape[1]
    pair, hidden, output = np.full(2 * size + 1, BIAS), np.full(size + 1, BIAS), np.zeros(2 * size)
    output_errors, hidden_errors, error = np.zeros(2 * size), np.zeros(size), WORST_ERROR
    for place in range(1, len(words)):
        is_chunk = place > 1 and error < criterion
        for unit in range(size):
            pair[unit], pair[size + unit] = hidden[unit] if is_chunk else -1.0, -1.0
        pair[size + words[place]] = 1
        if not is_chunk:
            pair[words[place - 1]] = 1
        _layer(pair, to_hidden, hidden)
        _layer(hidden, to_output, output)

        if len(draws) and (not is_chunk or draws[place] < reinforcement):
            for unit in range(2 * size):
                slope = 1 - output[unit] * output[unit] + offset
                output_errors[unit] = (pair[unit] - output[unit]) * slope
            _update(hidden, to_output, output_errors, rate)
            hidden_errors[:] = 0
            for receiver in range(2 * size):
                for unit in range(size):
                    hidden_errors[unit] += output_errors[receiver] * to_output[unit, receiver]
            for unit in range(size):
                hidden_errors[unit] *= 1 - hidden[unit] * hidden[unit] + offset
            _update(pair, to_hidden, hidden_errors, rate)
            _layer(pair, to_hidden, hidden)
            _layer(hidden, to_output, output)

        error = 0.0
        for unit in range(2 * size):
            error = max(error, abs(pair[unit] - output[unit]))
    return error


@numba.njit(cache=True, error_model="numpy", inline="always")
def _layer(senders: np.ndarray, weights: np.ndarray, receivers: np.ndarray) -> None:
    """Four units at a time, so that their sums stay in registers."""
    rows, columns = weights.shape
    for first in range(0, columns - 3, 4):
        a = b = c = d = 0.0
        for row in range(rows):
            a += senders[row] * weights[row, first]
            b += senders[row] * weights[row, first + 1]
            c += senders[row] * weights[row, first + 2]
            d += senders[row] * weights[row, first + 3]
        receivers[first], receivers[first + 1], receivers[first + 2], receivers[first + 3] = (
            a,
            b,
            c,
            d,
        )
    for unit in range(columns - columns % 4, columns):
        receivers[unit] = 0
        for row in range(rows):
            receivers[unit] += senders[row] * weights[row, unit]
    for unit in range(columns):
        receivers[unit] = _tanh(receivers[unit])


@numba.njit(cache=True, error_model="numpy", inline="always")
def _update(senders: np.ndarray, weights: np.ndarray, errors: np.ndarray, rate: float) -> None:
    for row in range(weights.shape[0]):
        step = rate * senders[row]
        for unit in range(weights.shape[1]):
            weights[row, unit] += step * errors[unit]


@numba.njit(cache=True, error_model="numpy", inline="always")
def _tanh(x: float) -> float:
    """Within 1e-10, by arithmetic alone: quicker than the system's, and the same on any CPU."""
    y = min(max(x, -20.0), 20.0) / 32
    e = 1 + y * (
        1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * (1 / 720 + y / 5040)))))
    )
    for _ in range(6):
        e *= e  # from exp(x / 32) to exp(2x)
    return 1 - 2 / (e + 1)


MODEL = Tracx
