"""The Bayesian segmenter of Goldwater, Griffiths and Johnson (2009), in its unigram form.

The input is taken to be a run of units from a Dirichlet process. A new unit has a geometric length,
and each of its words is uniform over the vocabulary. Whether a unit ends a stretch has a Beta(1, 1)
prior. Annealed Gibbs sampling over the boundaries gives one segmentation of all that was heard.

The defaults are the paper's as we recall them, and were not checked against it. That a string's
familiarity is its chance of being the next unit, given the last sample, is our assumption.
"""

from collections import Counter
from typing import Any

import numpy as np

from learnability.learners.contract import Learner
from learnability.learners.segmenter import kernel
from learnability.learners.streams import Stream, stream


class Segmenter(Learner):
    version = "1"
    citation = "Goldwater, Griffiths & Johnson (2009), Cognition, 112, 21-54"
    description = "Seeks a small lexicon that explains all the input."
    hears_more = "goes over the whole input many times"
    ranges = {
        "alpha": {"between": [1, 1000], "log": True},
        "p_boundary": {"between": [0.2, 0.8]},
        "temperature": {"between": [1, 20], "log": True},
        "iterations": [200],
        "annealing_steps": [1],
    }
    scale = "probability"
    seconds_per_word, megabytes, most_words = 1e-3, 300, 100_000

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        alpha: float = 20.0,
        p_boundary: float = 0.5,
        iterations: int = 20_000,
        annealing_steps: int = 10,
        temperature: float = 1.0,
    ) -> None:
        """
        alpha: how readily a unit is a new one.
        p_boundary: the chance that a new unit ends after each word.
        annealing_steps: 1 / temperature rises in so many equal steps. 1 is no annealing.
        temperature: where the annealing ends. Above 1 the sample is noisier than the posterior.
            Frank, Goldwater, Griffiths and Tenenbaum (2010) held it at 10.
        """
        if temperature < 1:
            raise ValueError("temperature is at least 1.")
        if alpha <= 0 or not 0.001 <= p_boundary <= 0.999 or not 1 <= annealing_steps <= iterations:
            raise ValueError(
                "alpha is above 0, p_boundary is from 0.001 to 0.999, and annealing_steps is from "
                "1 to iterations."
            )
        self.vocabulary, self.places = vocabulary, {w: i for i, w in enumerate(vocabulary)}
        self.seed, self.alpha, self.p_boundary = seed, float(alpha), p_boundary
        steps = np.arange(iterations) * annealing_steps // iterations + 1
        self.powers = steps / annealing_steps / temperature
        self.words: list[int] = []
        self.is_last: list[bool] = []
        """Whether each word ends a stretch."""
        self._ends: np.ndarray | None = None
        self._units: Counter[str] | None = None

    def learn(self, words: list[str]) -> None:
        """It is a batch learner, so it samples only once it is asked something."""
        self.words += [self.places[word] for word in words]
        self.is_last += [False] * (len(words) - 1) + [True]
        self._ends = self._units = None

    def familiarity(self, words: list[str]) -> float:
        units, prior = self.chunks(), np.exp(self._log_prior(len(words)))
        return float((units[" ".join(words)] + self.alpha * prior) / (units.total() + self.alpha))

    def chunks(self) -> Counter[str]:
        """How often each unit occurs in the last sample."""
        if self._units is None:
            parts = np.split(np.array(self.words, np.int64), np.flatnonzero(self.ends()) + 1)[:-1]
            self._units = Counter(" ".join(self.vocabulary[w] for w in part) for part in parts)
        return self._units

    def ends(self) -> np.ndarray:
        """Whether each word ends a unit."""
        if self._ends is None:
            random = np.random.Generator(stream(self.seed, Stream.LEARNING))
            words, is_last = np.array(self.words, np.uint64), np.array(self.is_last, bool)
            self._ends = is_last | (random.random(len(words)) < 0.5)
            new = np.log(self.alpha) + self._log_prior(np.arange(len(words) + 1))
            if len(words):
                kernel.sample(words, is_last, self._ends, new, self.alpha, self.powers, random)
        return self._ends

    def state(self) -> dict[str, Any]:
        return {
            "words": np.array(self.words, np.int64),
            "is_last": self.is_last,
            "ends": self.ends(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.words, self.is_last = state["words"].tolist(), state["is_last"].tolist()
        self._ends, self._units = state["ends"], None

    def _log_prior(self, length: Any) -> Any:
        per_word = np.log((1 - self.p_boundary) / len(self.vocabulary))
        return np.log(self.p_boundary / (1 - self.p_boundary)) + length * per_word
