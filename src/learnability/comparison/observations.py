"""What people did, as one table. A row is a trial, or a published mean."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from learnability.learners.streams import Stream, permutation, stream

if TYPE_CHECKING:
    from learnability.comparison.measures.measure import Measure

FOLDS = 5


@dataclass(frozen=True)
class Observations:
    """Each array has a value for each row. Those that name things number them from 0."""

    measure: "Measure"
    response: np.ndarray
    """In the measure's own units: from 0 to 1 for the answers to a test."""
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
    kinds: pd.DataFrame | None = None
    """What each kind of trial shows, and after which stream."""
    held_out: str = "participants"
    """What the folds divide."""
    spread_left: float = 1.0
    """The share of the variance between people that is left, if `response` is less a curve that was
    fitted to them all."""

    @cached_property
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


def of_trials(
    measure: "Measure",
    response: ArrayLike,
    kind: ArrayLike,
    participant: ArrayLike,
    item: ArrayLike,
    condition: ArrayLike | None = None,
) -> Observations:
    """Trials, of which each participant's are held out together."""
    people, items = _numbered(participant), _numbered(item)
    conditions = np.zeros_like(people) if condition is None else _numbered(condition)
    return Observations(
        measure,
        response=np.asarray(response, float),
        weight=np.ones(len(people)),
        kind=np.asarray(kind),
        participant=people,
        item=items,
        fold=dealt_into_folds(people, conditions),
        cell=_numbered(conditions * (items.max() + 1) + items),
    )


def of_means(
    measure: "Measure",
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


def dealt_into_folds(units: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    """Each row's fold. The units are shuffled, and dealt out one condition after another."""
    first_rows = np.unique(units, return_index=True)[1]
    shuffled = np.asarray(permutation(stream(1, Stream.RESAMPLING), len(first_rows)))
    dealt = shuffled[np.argsort(conditions[first_rows][shuffled], kind="stable")]
    return (np.argsort(dealt) % FOLDS)[units]


def _numbered(names: ArrayLike) -> np.ndarray:
    return pd.factorize(np.asarray(names), sort=True)[0]
