"""Ranking learners over several papers, each with the candidate that does best on the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learnability.comparison import published_means
from learnability.comparison.published_means import Means
from learnability.learners.streams import Stream, stream

RESAMPLES = 400
REPEATS = 100
"""Simulated batteries for each row of the recovery matrix."""
_TIE = 1e-9


@dataclass(frozen=True)
class Evidence:
    """One learner's evidence in one experiment."""

    by_run: np.ndarray
    """By candidate, mean and run. It is NaN where a run had no trial of that kind."""

    @cached_property
    def mean(self) -> np.ndarray:
        return self.weighted(np.ones((1, self.by_run.shape[-1])))[0]

    @cached_property
    def se(self) -> np.ndarray:
        runs = (~np.isnan(self.by_run)).sum(axis=-1)
        squares = np.nansum((self.by_run - self.mean[..., None]) ** 2, axis=-1)
        return np.sqrt(squares / np.maximum(runs * (runs - 1), 1))

    def weighted(self, weights: np.ndarray) -> np.ndarray:
        """The mean under each row of weights on the runs. With no run, a mean is like the rest."""
        counts = ~np.isnan(self.by_run) @ weights.T
        sums = np.nan_to_num(self.by_run) @ weights.T
        overall = sums.sum(axis=1, keepdims=True) / counts.sum(axis=1, keepdims=True).clip(1)
        return np.moveaxis(np.where(counts > 0, sums / counts.clip(1), overall), -1, 0)


Learner = Sequence[Evidence | None]
"""By experiment, with the same candidates in each. None stands for one that it cannot take."""


@dataclass(frozen=True)
class Papers:
    """Experiments that have enough means for `explained`."""

    means: Sequence[Means]
    paper: Sequence[str]
    """Of each experiment."""

    def explained(
        self, learner: Learner, candidates: int = 1, means: Sequence[Means] = ()
    ) -> np.ndarray:
        """By candidate and experiment. Samples of other `means` add a first axis."""
        found, candidates = [], _candidates(learner, candidates)
        for evidence, people in zip(learner, means or self.means, strict=True):
            own = np.zeros((candidates, len(people.se)))
            found.append(published_means.explained(evidence.mean if evidence else own, people))
        return np.stack(found, axis=-1)

    def resampled(self, learner: Learner, candidates: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """The error and `explained`, each by resample, candidate and experiment.

        People's means and the learner's runs are resampled, in the same way for every learner.
        """
        found, candidates = [], _candidates(learner, candidates)
        for evidence, means in zip(learner, self.means, strict=True):
            evidence = evidence or Evidence(np.zeros((candidates, len(means.se), 1)))
            random = random_for(means)
            people = means.sampled(RESAMPLES, random)
            runs = evidence.weighted(_draws(evidence.by_run.shape[-1], RESAMPLES, random))
            found.append(published_means.resampled(evidence.mean, means, runs, people))
        errors, shares = np.stack(found, axis=-1)
        return errors, shares

    def chosen(self, explained: np.ndarray, paper: str) -> np.ndarray:
        """The candidate that explains most of the other papers. Negative scores only break ties."""
        others = np.array(self.paper) != paper
        merit = explained.clip(0) + 1e-6 * explained.clip(-10, 0)
        return np.nan_to_num(mean_of_known(self.by_paper(merit, others))).round(12).argmax(axis=-1)

    def held_out(self, explained: np.ndarray) -> np.ndarray:
        """Each experiment's score for the candidate chosen without its paper. It is at least 0."""
        choices = {paper: self.chosen(explained, paper) for paper in set(self.paper)}
        chosen = np.stack([choices[paper] for paper in self.paper], axis=-1)
        return np.take_along_axis(explained, chosen[..., None, :], axis=-2)[..., 0, :].clip(0)

    def by_paper(self, scores: np.ndarray, counted: np.ndarray) -> np.ndarray:
        """Each paper's mean over those of its experiments that are counted, and else NaN."""
        paper = np.array(self.paper)
        own = (scores[..., counted & (paper == name)] for name in dict.fromkeys(self.paper))
        return np.stack([mean_of_known(each) for each in own], axis=-1)

    def recovery(
        self, learners: Mapping[str, Learner], true: str, counted: np.ndarray
    ) -> tuple[np.ndarray, list[float]]:
        """Simulate people from one learner, and analyse them as the real ones were.

        They all have the candidate that does best on all the papers. Their true means follow its
        evidence, from a resample of its runs, with real people's level, spread and standard errors.
        Where its evidence is level, or it has none, so are they. Gives how often each learner is
        ranked first, and how often the true one `explains` each experiment.
        """
        explained, simulated, credited = self.explained(learners[true]), [], []
        candidate = self.chosen(explained, paper="")
        for evidence, means in zip(learners[true], self.means, strict=True):
            random, pattern = random_for(means), np.zeros(len(means.se))
            own, se = pattern, pattern
            if evidence:
                own, se = evidence.mean[candidate], evidence.se[candidate]
                if published_means.varies(own, se):
                    draws = _draws(evidence.by_run.shape[-1], REPEATS, random)
                    pattern = evidence.weighted(draws)[:, candidate]
            people = means.following(pattern).sampled(REPEATS, random)
            simulated.append(people.for_each_candidate())
            explains = published_means.explains(own, se, people)
            credited.append(float(explains.mean()) if evidence else np.nan)
        held_out = (
            self.held_out(self.explained(each, means=simulated)) for each in learners.values()
        )
        scores = [mean_of_known(self.by_paper(each, counted)) for each in held_out]
        return share_first(np.nan_to_num(scores)), credited


def mean_of_known(values: np.ndarray) -> np.ndarray:
    """The mean along the last axis of those that are not NaN."""
    counts = (~np.isnan(values)).sum(axis=-1)
    return np.nansum(values, axis=-1) / np.where(counts, counts, np.nan)


def share_first(scores: np.ndarray) -> np.ndarray:
    """How often each learner has the highest score, from scores by learner. Ties share it."""
    is_first = scores >= scores.max(axis=0) - _TIE
    return (is_first / is_first.sum(axis=0)).mean(axis=1)


def with_other_papers(by_paper: np.ndarray) -> np.ndarray:
    """The mean score in each resample, if the papers too are drawn again with replacement."""
    by_paper = by_paper[..., ~np.isnan(by_paper).all(axis=tuple(range(by_paper.ndim - 1)))]
    random = np.random.Generator(stream(0, Stream.RESAMPLING))
    papers = by_paper.shape[-1]
    return (by_paper * _draws(papers, RESAMPLES, random)).sum(axis=-1) / papers


def interval(estimate: float, resampled: np.ndarray) -> tuple[float, float]:
    """The middle 95% of the resamples, widened if need be to hold the estimate."""
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(np.minimum(low, estimate)), float(np.maximum(high, estimate))


def random_for(means: Means) -> np.random.Generator:
    """Each experiment's own random numbers, whichever others are in the battery."""
    return np.random.Generator(stream(round(1000 * np.abs(means.mean).sum()), Stream.RESAMPLING))


def _candidates(learner: Learner, otherwise: int) -> int:
    return max((len(evidence.by_run) for evidence in learner if evidence), default=otherwise)


def _draws(count: int, times: int, random: np.random.Generator) -> np.ndarray:
    return random.multinomial(count, np.full(count, 1 / count), times).astype(float)
