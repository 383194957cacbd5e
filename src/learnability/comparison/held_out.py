"""Predicting each fold from the others. The link and the candidate are both chosen without it."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from learnability.comparison.measures.measure import Link
from learnability.comparison.observations import Observations

_AT_ONCE = 200_000
"""Fits times kinds of trial. It bounds the memory that fitting takes."""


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
    """Each learner's held-out predictions, from its evidence by candidate and kind of trial."""
    links, found, start = fit_links(observations, np.concatenate(learners)), [], 0
    for evidence in learners:
        own, start = links[:, start : start + len(evidence)], start + len(evidence)
        chosen = own.loss.round(9).argmin(axis=1)
        fold, candidate = observations.fold, chosen[observations.fold]
        predicted = observations.measure.predict(
            own[fold, candidate], evidence[candidate, observations.kind]
        )
        if observations.folds == 1:
            predicted[:] = np.nan
        found.append(HeldOut(predicted, chosen, own))
    return found


def fit_links(observations: Observations, evidence: np.ndarray) -> Link:
    """A link for each candidate without each fold, and then with everyone: by fit and candidate.

    If there is only one fold, both fits are to everyone.
    """
    candidates, kinds = evidence.shape
    counts, sums = observations.totals(observations.fold, kinds)
    all_counts, all_sums = counts.sum(axis=0), sums.sum(axis=0)
    for each in (counts, sums):
        each.resize(observations.folds + 1, kinds)  # a last fold, which leaves out nobody
    fits, pieces = np.arange((observations.folds + 1) * candidates), []
    size = max(1, _AT_ONCE // kinds)
    for start in range(0, len(fits), size):
        fold, candidate = np.divmod(fits[start : start + size], candidates)
        if observations.folds == 1:
            fold[:] = 1
        weight = all_counts - counts[fold].toarray()
        mean = (all_sums - sums[fold].toarray()) / np.where(weight > 0, weight, 1)
        pieces.append(astuple(observations.measure.fit(evidence[candidate], mean, weight)))
    return Link(*np.concatenate(pieces, axis=1).reshape(len(pieces[0]), -1, candidates))
