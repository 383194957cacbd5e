"""PPM-Decay (Harrison, Bianco, Chait & Pearce, 2020): n-grams of every order, whose counts fade.

Each time that an n-gram was heard adds to its count a weight, which depends on how long ago that
was. The weight is steady while the n-gram is in a buffer. It then falls exponentially through
short-term memory, and then again through long-term memory. Each order of context is blended with
the next shorter, by how much evidence it has:

    P(word | context) = (count(context, word) + P(word | shorter context)) / (count(context) + 1)

Time is counted in words. As in the authors' program, no context reaches back over a pause. We leave
out its retrieval noise. That a string's familiarity is the log of its probability, from the memory
as training left it, is our assumption.
"""

import numba
import numpy as np

from learnability.learners.heard import PAUSE
from learnability.learners.remembering import Remembering


class Ppm(Remembering):
    version = "1"
    citation = "Harrison, Bianco, Chait & Pearce (2020), PLoS Computational Biology, 16, e1008304"
    description = "Blends n-grams of several lengths, whose counts fade."
    ranges = {
        "order_bound": [1, 2, 3, 5],
        "ltm_half_life": {"between": [5, 5000], "log": True},
        "ltm_weight": {"between": [0.01, 1], "log": True},
        "stm_duration": [0, 15],
    }
    scale = "log probability"
    seconds_per_word = 1e-4

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        order_bound: int = 10,
        buffer_length: int = 0,
        buffer_weight: float = 1.0,
        stm_weight: float = 1.0,
        stm_duration: float = 0.0,
        ltm_weight: float = 1.0,
        ltm_half_life: float = 10.0,
        ltm_asymptote: float = 0.0,
    ) -> None:
        """
        order_bound: the most words in a context.
        buffer_length, buffer_weight: the words in the buffer, and an n-gram's weight there.
        stm_weight, stm_duration: its weight on entering short-term memory, and how long it stays.
        ltm_weight, ltm_half_life, ltm_asymptote: its weight on entering long-term memory, how
            quickly that falls, and to what. The defaults are those of the authors' program.
        """
        if not 0 <= order_bound <= 50 or min(buffer_length, buffer_weight, stm_duration) < 0:
            raise ValueError("order_bound is from 0 to 50, and no setting can be negative.")
        if (
            not 0 <= ltm_asymptote <= ltm_weight <= stm_weight
            or min(ltm_weight, ltm_half_life) <= 0
        ):
            raise ValueError(
                "ltm_weight and ltm_half_life are above 0, and 0 <= ltm_asymptote <= ltm_weight "
                "<= stm_weight."
            )
        super().__init__(vocabulary)
        self.order_bound, self.buffer = order_bound, (buffer_length, buffer_weight)
        self.stm, self.ltm = (stm_weight, stm_duration), (ltm_weight, ltm_half_life, ltm_asymptote)

    def trace(self, words: list[str]) -> np.ndarray:
        self.learn(words)
        text = self.stream()[:-1]
        return _expect(text, len(text) - len(words), len(text), self.weights(), len(self.places))

    def familiarity(self, words: list[str]) -> float:
        string = self.numbered(words)
        return float(np.log(self._at_test(string)[np.arange(len(string)), string]).sum())

    def next_word(self, words: list[str]) -> dict[str, float]:
        chances = self._at_test(np.append(self.numbered(words), 0))[-1]
        return dict(zip(self.places, chances.tolist(), strict=True))

    def weights(self) -> np.ndarray:
        """The memory's kernel: by order of context, the weight of an n-gram of each age."""
        if "weights" not in self.worked_out:
            (buffer_length, buffer_weight), (stm_weight, stm_duration) = self.buffer, self.stm
            ltm_weight, half_life, asymptote = self.ltm
            in_buffer = np.maximum(buffer_length - np.arange(self.order_bound + 1), 0)
            since = np.arange(len(self.heard) + 1)  # it left the buffer
            fading = 0.5 ** (np.maximum(since - stm_duration, 0) / half_life)
            kernel = asymptote + (ltm_weight - asymptote) * fading
            in_stm = since < stm_duration
            through_stm = since[in_stm] / stm_duration
            kernel[in_stm] = stm_weight * (ltm_weight / stm_weight) ** through_stm
            kernel[0] = buffer_weight
            self.worked_out["weights"] = kernel[np.maximum(since - in_buffer[:, None], 0)]
        return self.worked_out["weights"]

    def _at_test(self, string: np.ndarray) -> np.ndarray:
        """The chance of every word at each position of a string that is not learned."""
        memory = self.stream()
        text = np.append(memory, string)
        return _expect(text, len(memory), len(memory), self.weights(), len(self.places))


@numba.njit(cache=True)
def _expect(
    text: np.ndarray, first: int, learned: int, weights: np.ndarray, size: int
) -> np.ndarray:
    """The chances before each word from `first` on. Only the words before `learned` are counted."""
    orders = len(weights)
    expected, counts = np.zeros((len(text) - first, size)), np.zeros((orders, size))
    for now in range(first, len(text)):
        counts[:], age = 0, 0
        for then in range(min(now, learned) - 1, 0, -1):
            if text[then] != PAUSE:
                age += 1
                for order in range(orders):  # for as long as the two contexts agree
                    counts[order, text[then]] += weights[order, age]
                    before = text[then - order - 1]
                    if before == PAUSE or before != text[now - order - 1]:
                        break
        chances = expected[now - first]
        chances[:] = 1 / (size + 1)  # as in the authors' program, which rescales them at the end
        for order in range(orders):
            total = counts[order].sum()
            for word in range(size):
                chances[word] = (counts[order, word] + chances[word]) / (total + 1)
        chances /= chances.sum()
    return expected


MODEL = Ppm
