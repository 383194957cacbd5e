"""Predicting each fold from the others. The link and the candidate are both chosen without it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from learnability.comparison.measures.measure import Link
from learnability.comparison.observations import Observations


@dataclass(frozen=True)
class HeldOut:
    """One learner's fits and predictions. The fit after those of the folds is to everyone."""

    predicted: np.ndarray
    """For each row, from the fit without its fold. It is NaN if there is only one fold."""
    chosen: np.ndarray
    """For each fit, the candidate with the least loss."""
    links: Link
    """By fit and candidate."""

    @property
    def chosen_links(self) -> Link:
        return self.links[np.arange(len(self.chosen)), self.chosen]


def predict(observations: Observations, learners: Sequence[np.ndarray]) -> list[HeldOut]:
    """Each learner's held-out predictions, from its evidence: a row for each candidate."""
    links, found, start = fit_links(observations, np.concatenate(learners)), [], 0
    for evidence in learners:
        own, start = links[:, start : start + len(evidence)], start + len(evidence)
        chosen = own.loss.round(9).argmin(axis=1)
        predicted = by_fold(observations, evidence, own, chosen, observations.measure.expected)
        found.append(HeldOut(predicted, chosen, own))
    return found


def by_fold(
    observations: Observations,
    evidence: np.ndarray,
    links: Link,
    chosen: np.ndarray,
    expected: Callable[[Any, np.ndarray, Link], np.ndarray],
) -> np.ndarray:
    """What is expected of each row, by the candidate and link that were fitted without its fold."""
    predicted = np.full(len(observations.fold), np.nan)
    if observations.folds > 1:
        for fold, candidate in enumerate(chosen[:-1]):
            values = expected(observations, evidence[candidate], links[fold, candidate])
            np.copyto(predicted, values, where=observations.fold == fold)
    return predicted


def fit_links(observations: Observations, evidence: np.ndarray) -> Link:
    """A link for each candidate without each fold, and then with everyone: by fit and candidate."""
    return observations.measure.fit_links(observations, evidence)
