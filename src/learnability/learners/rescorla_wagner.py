"""Rescorla and Wagner's (1972) rule: cues compete to predict an outcome.

Each cue that is present moves its weight to each outcome by rate x (outcome - summed weights).

The rule says nothing of sequences, so these are our assumptions. The outcome is the next word. The
cues are the last few words, each marked by how far back it lies, and a background cue that is
always present. A pause clears them. A string's familiarity is the mean summed weight of its words
after the first.

Nor does the rule give probabilities, since summed weights start at 0 and can be negative. For a
trace, we share what they lack of 1 equally among the words, raise each to at least a hundredth of
chance, and divide by their sum.
"""

from typing import Any

import numba
import numpy as np

from learnability.learners.contract import Learner

MAX_WEIGHTS = 50_000_000
NO_CUE = -1
LEAST_EXPECTED = 0.01
"""Of chance."""


class RescorlaWagner(Learner):
    version = "1"
    citation = "Rescorla & Wagner (1972), in Classical Conditioning II, 64-99"
    description = "The last few words compete to predict the next."
    ranges = {
        "rate": {"between": [0.001, 0.3], "log": True},
        "window": [1, 2, 3, 4],
        "background": [True, False],
    }
    scale = "associative strength"
    seconds_per_word, megabytes = 1e-5, 1200

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        rate: float = 0.01,
        window: int = 2,
        background: bool = True,
    ) -> None:
        """
        rate: alpha times beta. The default is pyndl's, 0.1 x 0.1.
        window: how many of the last words are cues.
        """
        size = len(vocabulary)
        if window < 1 or not 0 < rate * (window + background) < 2:
            raise ValueError(
                "window is at least 1, and rate times the number of cues is in (0, 2)."
            )
        if window * size * size > MAX_WEIGHTS:
            raise ValueError(f"window × words × words is over the limit of {MAX_WEIGHTS:,}.")
        self.places = {word: place for place, word in enumerate(vocabulary)}
        self.rate, self.window, self.background = float(rate), window, background
        self.weights = np.zeros((window * size + 1, size))
        """A row for each cue, and a column for each outcome. The background is the last row."""

    def learn(self, words: list[str]) -> None:
        learn_events(self.weights, *self.events(words), self.rate)

    def trace(self, words: list[str]) -> np.ndarray:
        size = len(self.places)
        strengths = np.zeros((len(words), size))
        strengths[0] = self.weights[-1]  # before the first word, the only cue is the background
        learn_events(self.weights, *self.events(words), self.rate, strengths[1:])
        strengths += (1 - strengths.sum(axis=1, keepdims=True)) / size
        strengths = np.maximum(strengths, LEAST_EXPECTED / size)
        return strengths / strengths.sum(axis=1, keepdims=True)

    def familiarity(self, words: list[str]) -> float:
        cues, outcomes = self.events(words)
        strengths = np.where(cues == NO_CUE, 0, self.weights[cues, outcomes[:, None]])
        return float(strengths.sum() / max(len(outcomes), 1))

    def events(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """A row of cues, and an outcome, for every word but the first."""
        heard = np.array([self.places[word] for word in words], np.int64)
        cues = np.full((len(heard), self.window + 1), NO_CUE)
        for back in range(1, self.window + 1):
            cues[back:, back - 1] = (back - 1) * len(self.places) + heard[:-back]
        cues[:, -1] = len(self.weights) - 1 if self.background else NO_CUE
        return cues[1:], heard[1:]

    def state(self) -> dict[str, Any]:
        return {"weights": self.weights}

    def restore(self, state: dict[str, Any]) -> None:
        self.weights = state["weights"].copy()


@numba.njit(cache=True)
def learn_events(
    weights: np.ndarray,
    cues: np.ndarray,
    outcomes: np.ndarray,
    rate: float,
    strengths: np.ndarray | None = None,
) -> None:
    """Change the weights. Any `strengths` get the summed weights from before each event."""
    errors = np.zeros(weights.shape[1])
    for event in range(len(outcomes)):
        errors[:] = 0
        errors[outcomes[event]] = 1
        for cue in cues[event]:
            if cue != NO_CUE:
                for outcome in range(len(errors)):
                    errors[outcome] -= weights[cue, outcome]
                    if strengths is not None:
                        strengths[event, outcome] += weights[cue, outcome]
        for cue in cues[event]:
            if cue != NO_CUE:
                for outcome in range(len(errors)):
                    weights[cue, outcome] += rate * errors[outcome]


MODEL = RescorlaWagner
