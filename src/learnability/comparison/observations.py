"""What people did, as one table. A row is a trial, or a published mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from learnability.comparison.measures import Measure
from learnability.learners.streams import Stream, permutation, stream

FOLDS = 5


@dataclass(frozen=True)
class Observations:
    """Each array has a value for each row. Those that name things number them from 0."""

    measure: Measure
    response: np.ndarray
    """From 0 to 1."""
    weight: np.ndarray
    """How many answers the row stands for."""
    kind: np.ndarray
    """Rows of one kind get the same evidence from a learner. It is their column in the evidence."""
    participant: np.ndarray
    """Whose answer it is. For a published mean, that is a whole paper's participants."""
    item: np.ndarray
    fold: np.ndarray
    """The rows of a fold are held out together."""
    cell: np.ndarray
    """The item in its condition, whose true mean the noise ceiling knows."""
    standard_error: np.ndarray | None = None
    """Of published means, with NaN where it is not known."""

    @property
    def folds(self) -> int:
        return int(self.fold.max()) + 1

    @cached_property
    def units(self) -> list[np.ndarray]:
        """What another study would draw afresh: participants and items.

        If each item belongs to one participant, drawing participants draws items too, and the
        other way round. One participant alone shows nothing of how others would differ.
        """
        pairs = len(pd.unique(self.participant * (self.item.max() + 1) + self.item))
        if self.participant.max() == 0:
            return []
        if pairs == self.item.max() + 1:
            return [self.participant]
        if pairs == self.participant.max() + 1:
            return [self.item] if self.item.max() else [self.participant]
        return [self.participant, self.item]

    def totals(self, by: np.ndarray, kinds: int) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The number of answers, and their sum, for each value of `by` and each kind."""
        places, shape = (by, self.kind), (by.max() + 1, kinds)
        return (
            sparse.csr_array((self.weight, places), shape),
            sparse.csr_array((self.weight * self.response, places), shape),
        )

    def ceiling(self) -> tuple[float, float]:
        """The squared error, and the loss, of a model that knew the true mean of each cell."""
        if self.standard_error is not None:
            return float(np.average(self.standard_error**2, weights=self.weight)), np.nan
        count = np.bincount(self.cell)
        if count.max() < 2:
            return np.nan, np.nan
        mean = np.bincount(self.cell, self.response) / count
        squares = np.bincount(self.cell, (self.response - mean[self.cell]) ** 2)
        mean, squares, count = mean[count > 1], squares[count > 1], count[count > 1]
        variance = squares / (count - 1)
        loss = self.measure.least_loss(mean, variance, count)
        return float(np.average(variance, weights=count)), float(np.average(loss, weights=count))


def of_trials(
    measure: Measure,
    response: ArrayLike,
    kind: ArrayLike,
    participant: ArrayLike,
    item: ArrayLike,
    condition: ArrayLike | None = None,
) -> Observations:
    """Trials, with the participants shuffled and dealt into folds, one condition after another."""
    people, items = _numbered(participant), _numbered(item)
    conditions = np.zeros_like(people) if condition is None else _numbered(condition)
    first_trials = np.unique(people, return_index=True)[1]
    shuffled = np.asarray(permutation(stream(1, Stream.RESAMPLING), len(first_trials)))
    dealt = shuffled[np.argsort(conditions[first_trials][shuffled], kind="stable")]
    return Observations(
        measure,
        response=np.asarray(response, float),
        weight=np.ones(len(people)),
        kind=np.asarray(kind),
        participant=people,
        item=items,
        fold=(np.argsort(dealt) % FOLDS)[people],
        cell=_numbered(conditions * (items.max() + 1) + items),
    )


def of_means(
    measure: Measure,
    mean: ArrayLike,
    standard_error: ArrayLike,
    group: ArrayLike,
    weight: ArrayLike = 1.0,
) -> Observations:
    """Means, each a kind of its own. Those of one `group`, such as a paper, make a fold."""
    groups = _numbered(group)
    rows = np.arange(len(groups))
    return Observations(
        measure,
        response=np.asarray(mean, float),
        weight=np.full(len(rows), weight, float),
        kind=rows,
        participant=groups,
        item=rows,
        fold=groups,
        cell=rows,
        standard_error=np.asarray(standard_error, float),
    )


def _numbered(names: ArrayLike) -> np.ndarray:
    return pd.factorize(np.asarray(names), sort=True)[0]
