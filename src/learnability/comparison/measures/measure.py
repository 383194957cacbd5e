"""What every measure provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import Any

import numpy as np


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
        return Link(*(getattr(self, field.name)[index] for field in fields(self)))


class Measure(ABC):
    """Answers and predictions both run from 0 to 1."""

    in_bits: bool
    """Whether answers are categories, so that the loss is a number of bits."""
    has_criterion: bool
    """Whether a string is judged alone, against a threshold."""
    outcome: str
    """The column of people_trials.csv that holds the answer."""
    task: str
    """What participants did, to follow the word 'They'."""
    accuracy: str
    """A sentence that defines accuracy."""
    method: str
    """Sentences that describe the link and the loss."""

    @abstractmethod
    def fit(self, evidence: np.ndarray, mean: np.ndarray, weight: np.ndarray) -> Link:
        """The likeliest link for each row. All three arrays are by fit and kind of trial.

        `mean` is the mean answer, and `weight` is the number of answers.
        """

    @abstractmethod
    def predict(self, link: Link, evidence: np.ndarray) -> np.ndarray:
        """The expected answer. The link's arrays are broadcast against the evidence."""

    @abstractmethod
    def loss(self, predicted: np.ndarray, response: np.ndarray) -> np.ndarray:
        """How badly each answer was predicted. Less loss is more likelihood."""

    @abstractmethod
    def least_loss(self, mean: np.ndarray, variance: np.ndarray, count: np.ndarray) -> np.ndarray:
        """The loss to expect from knowing an item's true mean, given two or more answers to it."""

    @abstractmethod
    def draw(self, predicted: np.ndarray, random: np.random.Generator, sd: float) -> np.ndarray:
        """A simulated answer for each prediction. Only answers on a scale use `sd`."""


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
