"""What the answers to a test have in common: choices, yes or no, and ratings.

Answers and predictions run from 0 to 1. Evidence has a value for each kind of trial, which is an
item after one stream. So a fit needs only each kind's mean answer, however many people there are.
"""

from abc import abstractmethod
from dataclasses import astuple, replace

import numpy as np
import pandas as pd

from learnability.comparison import rules
from learnability.comparison.measures.measure import Link, Measure
from learnability.comparison.observations import Observations, of_trials

_AT_ONCE = 200_000
"""Fits times kinds of trial. It bounds the memory that fitting takes."""

ANSWERS_FOR_BITS = 5
"""With fewer to an item, the entropy of accurate answers can be out by half a bit."""


class Judgment(Measure):
    rules = ("ratio", "standardised")
    has_criterion: bool
    """Whether a string is judged alone, against a threshold."""
    accuracy: str
    """A sentence that defines accuracy."""

    @abstractmethod
    def fit(self, evidence: np.ndarray, mean: np.ndarray, weight: np.ndarray) -> Link:
        """The likeliest link for each row. All three arrays are by fit and kind of trial.

        `mean` is the mean answer, and `weight` is the number of answers.
        """

    @abstractmethod
    def predict(self, link: Link, evidence: np.ndarray) -> np.ndarray:
        """The expected answer. The link's arrays are broadcast against the evidence."""

    @abstractmethod
    def least_loss(self, mean: np.ndarray, variance: np.ndarray, count: np.ndarray) -> np.ndarray:
        """The loss to expect from knowing an item's true mean, given two or more answers to it."""

    @abstractmethod
    def draw(self, predicted: np.ndarray, random: np.random.Generator, sd: float) -> np.ndarray:
        """A simulated answer for each prediction. Only answers on a scale use `sd`."""

    def observe(self, trials: pd.DataFrame) -> Observations:
        """The table has participant, condition, test, string, foil and response.

        It may have `seed`, the seed whose stream the person heard (or 0), and `listener`, the
        participant whose log the learners heard.
        """
        shown = ["condition", "test", "string", "foil"]
        labels = trials[[*shown, *trials.columns.intersection(["seed", "listener"])]]
        kind = labels.groupby(list(labels), sort=False).ngroup().to_numpy()
        kinds = labels.drop_duplicates(ignore_index=True)
        found = of_trials(
            self,
            trials["response"],
            kind,
            trials["participant"],
            item_numbers(kinds)[kind],
            trials["condition"],
        )
        cell = kinds.groupby(shown, sort=False).ngroup().to_numpy()[kind]
        if "listener" in trials and not _are_shared(cell, found.participant):
            alike = trials.columns.intersection(["condition", "test", "grammatical"])
            cell = trials.groupby(list(alike), sort=False).ngroup().to_numpy()
        return replace(found, kinds=kinds, cell=cell)

    def evidence(self, observations: Observations, answers: pd.DataFrame) -> dict[str, np.ndarray]:
        """`answers` are one learner's rows of familiarity.csv."""
        assert observations.kinds is not None
        return rules.evidence_from_table(observations.kinds, answers)

    def fit_links(self, observations: Observations, evidence: np.ndarray) -> Link:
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
            pieces.append(astuple(self.fit(evidence[candidate], mean, weight)))
        return Link(*np.concatenate(pieces, axis=1).reshape(len(pieces[0]), -1, candidates))

    def expected(self, observations: Observations, evidence: np.ndarray, link: Link) -> np.ndarray:
        return self.predict(link, evidence[observations.kind])

    def simulate(
        self,
        observations: Observations,
        evidence: np.ndarray,
        link: Link,
        random: np.random.Generator,
        sd: float,
    ) -> Observations:
        predicted = self.expected(observations, evidence, link)
        return replace(observations, response=self.draw(predicted, random, sd))

    def ceiling(self, observations: Observations) -> tuple[float, float]:
        """That of a model that knew the true mean of each item in each condition.

        It is unknown if most answers are the only one to their item.
        """
        if observations.standard_error is not None:
            variances = observations.standard_error**2
            return float(np.average(variances, weights=observations.weight)), np.nan
        cell, response = observations.cell, observations.response
        count = np.bincount(cell)
        if 2 * count[count > 1].sum() < len(cell):
            return np.nan, np.nan
        mean = np.bincount(cell, response) / count
        squares = np.bincount(cell, (response - mean[cell]) ** 2)
        mean, squares, count = mean[count > 1], squares[count > 1], count[count > 1]
        variance = squares / (count - 1)
        error = float(np.average(variance, weights=count))
        if self.in_bits and 2 * count[count >= ANSWERS_FOR_BITS].sum() < len(cell):
            return error, np.nan
        loss = np.average(self.least_loss(mean, variance, count), weights=count)
        return error, max(float(loss), 0)


def _are_shared(item: np.ndarray, participant: np.ndarray) -> bool:
    """Whether most trials' items were also given to someone else."""
    return bool((pd.Series(participant).groupby(item).transform("nunique") > 1).mean() >= 0.5)


def item_numbers(trials: pd.DataFrame) -> np.ndarray:
    """A number for each string, or pair of strings.

    Counterbalancing makes one group's target the other's foil. A liking for one of the two then
    shows in both groups, so the pair is one item whichever way round it is.
    """
    both = pd.factorize(pd.concat([trials["string"], trials["foil"]]), sort=True)[0].reshape(2, -1)
    return pd.factorize(both.min(axis=0) * (both.max() + 1) + both.max(axis=0), sort=True)[0]
