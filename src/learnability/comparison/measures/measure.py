"""What every measure provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import digamma

from learnability.comparison.observations import Observations


@dataclass(frozen=True)
class Link:
    """The numbers that turn evidence into a prediction. Each is an array, by fit."""

    intercept: np.ndarray
    slope: np.ndarray
    """Never negative. At 0 the prediction is the mean answer, as the baseline's is."""
    lapse: np.ndarray
    """The share of answers that are guesses."""
    margin: np.ndarray
    """No prediction comes nearer than this to either end of the scale."""
    loss: np.ndarray
    """In total, on the answers that it was fitted to. It serves to choose among candidates."""

    def __getitem__(self, index: Any) -> "Link":
        return type(self)(*(getattr(self, field.name)[index] for field in fields(self)))


class Measure(ABC):
    """A kind of answer. A learner's evidence is an array whose layout only the measure knows."""

    in_bits: bool
    """Whether answers are categories, so that the loss is a number of bits."""
    rules: tuple[str, ...]
    """Its ways from a learner's answers to evidence."""
    outcome: str
    """The column of people_trials.csv that holds the answer."""
    task: str
    """What participants did, to follow the word 'They'."""
    method: str
    """Sentences that describe the evidence, the link and the loss."""
    baseline: str = "a baseline that knows only the mean answer"

    @abstractmethod
    def observe(self, trials: pd.DataFrame) -> Observations:
        """A row for each trial of the table that is analysed, in its order."""

    @abstractmethod
    def evidence(self, observations: Observations, answers: Any) -> dict[str, np.ndarray]:
        """One learner's evidence, from all its runs, under each rule that applies to it."""

    @abstractmethod
    def fit_links(self, observations: Observations, evidence: np.ndarray) -> Link:
        """A link for each row of evidence without each fold, and then with everyone.

        They are by fit and candidate. If there is only one fold, both fits are to everyone.
        """

    @abstractmethod
    def expected(self, observations: Observations, evidence: np.ndarray, link: Link) -> np.ndarray:
        """The prediction for each row. The link has one value of each number, or one a row."""

    @abstractmethod
    def loss(self, predicted: np.ndarray, response: np.ndarray) -> np.ndarray:
        """How badly each answer was predicted. Less loss is more likelihood."""

    @abstractmethod
    def simulate(
        self,
        observations: Observations,
        evidence: np.ndarray,
        link: Link,
        random: np.random.Generator,
        sd: float,
    ) -> Observations:
        """The same trials, answered as the link says. Only answers that are amounts use `sd`."""

    def losses(self, observations: Observations, evidence: np.ndarray, link: Link) -> np.ndarray:
        """The loss of each row."""
        return self.loss(self.expected(observations, evidence, link), observations.response)

    def errors(self, predicted: np.ndarray, response: np.ndarray) -> np.ndarray:
        """How far each prediction was from the answer. `score` is 100 times their RMS."""
        return predicted - response

    def ceiling(self, observations: Observations) -> tuple[float, float]:
        """The least squared error, and the least loss, that any model could expect, or NaN."""
        return np.nan, np.nan

    def beyond_baseline(
        self, observations: Observations, evidence: np.ndarray
    ) -> tuple[Observations, np.ndarray]:
        """The answers, and each row of evidence by kind, less what the baseline knows of them.

        A learner beats the baseline if the one rises with the other. Means need not be taken off.
        """
        return observations, evidence

    def spread(self, observations: Observations, evidence: np.ndarray) -> float:
        """The SD of the evidence over the trials, or 1 if it does not vary."""
        trials, values = self.beyond_baseline(observations, evidence[None])
        counts = np.bincount(trials.kind, trials.weight, values.shape[1])
        return float(centred(values, counts[None])[2][0])


def least_bits(alike: np.ndarray, answers: np.ndarray, by_parity: Any = True) -> np.ndarray:
    """-log2(alike / answers) for an answer that `alike` of an item's `answers` share, corrected.

    Its mean estimates their entropy, which the plain shares put far too low in a small sample. With
    `by_parity` it is exact for two equally likely options, even from two answers, but noisier.
    """
    parity = (-1.0) ** alike * (digamma((alike + 1) / 2) - digamma(alike / 2)) / 2
    return (digamma(answers) - digamma(alike) - parity * by_parity) / np.log(2)


def centred(evidence: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row in standard scores, with its mean and SD. A level row is all 0, with an SD of 1."""
    share = weight / weight.sum(axis=1, keepdims=True)
    first = np.take_along_axis(evidence, share.argmax(axis=1)[:, None], axis=1)
    shifted = np.where(weight > 0, evidence - first, 0)  # so that a level row is exactly 0
    size = np.abs(shifted).max(axis=1, keepdims=True)
    is_level = size <= 1e-12 * np.abs(first)
    shifted = np.where(is_level, 0, shifted / np.where(is_level, 1, size))
    mean = (share * shifted).sum(axis=1, keepdims=True)
    sd = np.sqrt((share * (shifted - mean) ** 2).sum(axis=1, keepdims=True))
    scores = (shifted - mean) / np.where(is_level, 1, sd)
    return scores, (first + size * mean)[:, 0], np.where(is_level, 1, size * sd)[:, 0]
