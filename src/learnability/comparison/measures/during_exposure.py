"""What answers during exposure have in common. They are predicted from a learner's trace.

The table of trials has a row for every word that each person heard, in order: participant,
condition, stream (a number that people who heard the same words share), trial, word, response, rt
and correct. A row whose `left_out` gives a reason is heard, but not analysed.
"""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from learnability.comparison.measures.measure import Link, Measure
from learnability.comparison.observations import FOLDS, Observations, dealt_into_folds
from learnability.comparison.rules import possible
from learnability.sequences.trace import Trace

Traces = Iterable[tuple[str, str, Trace]]
"""Each run of one learner, after the condition and the participant whose stream it heard."""
LARGEST_FOLD = 2 / 3
"""If more of the trials than this share a stream, too few would be left to predict them from."""
SHARED = 0.9
"""The share of the trials that a noise ceiling must rest on. People who go on alone, after the
others have stopped, may be unlike them."""


@dataclass(frozen=True, kw_only=True)
class Course(Observations):
    """The trials that are analysed, in the table's order."""

    trial: np.ndarray
    word: np.ndarray
    """The one that came, as its place in `words`."""
    words: pd.Index
    logs: dict[tuple[str, str], np.ndarray] = field(repr=False)
    """The rows of each condition and participant."""


class DuringExposure(Measure):
    exclusions: str
    """A sentence that says which trials are left out. It may name {least} and {most}, and have
    {restarts} for the trials after interruptions."""
    enough: str
    """How many people must have answered one trial of one stream, for it to have a ceiling."""
    curve: str
    """What a learning curve shows."""
    unit: str
    """What follows one of its numbers in a sentence."""
    average: str = "mean"
    """What such a number is, in a sentence."""
    curve_has_gap: bool = False
    """Whether learning shows not in that, but in how surprising words differ from the others."""
    regression: str
    """For lme4: the fixed effects. `evidence` is a learner's, and `practice` is log trial."""

    @abstractmethod
    def observe(self, trials: pd.DataFrame) -> Course:
        """A row for each trial that has no `left_out`."""

    @abstractmethod
    def left_out(self, trials: pd.DataFrame, rt_limits: tuple[float, float]) -> np.ndarray:
        """Why each trial is not analysed, or "". Any column `restart` marks an interruption."""

    @abstractmethod
    def columns(self, course: Any) -> dict[str, np.ndarray]:
        """What people_trials.csv needs for `regression`, beyond the table of trials."""

    @abstractmethod
    def performance(self, course: Any) -> np.ndarray:
        """What a learning curve averages, for each row."""

    @abstractmethod
    def expected_performance(self, course: Any, evidence: np.ndarray, link: Link) -> np.ndarray:
        """What a link predicts of that."""

    def on_curve(self, means: np.ndarray) -> np.ndarray:
        """Means of `performance`, in the units of `curve`."""
        return 100 * means

    def course(self, trials: pd.DataFrame) -> dict[str, Any]:
        """The fields of a `Course`, other than `response` and `kind`."""
        words = pd.Index(np.sort(trials["word"].unique().astype(object)))
        trials = trials[analysed(trials)]
        people, conditions, streams = (
            pd.factorize(trials[name], sort=True)[0]
            for name in ("participant", "condition", "stream")
        )
        trial = trials["trial"].to_numpy(np.int64)
        groups = _sharing_streams(people, streams)
        is_by_stream = groups.max() < people.max()
        if np.bincount(groups).max() > LARGEST_FOLD * len(groups):
            groups, is_by_stream = people, False
        # A few streams tell nothing of how others would differ, so their trials are the items.
        has_many = streams.max() + 1 >= FOLDS and (is_by_stream or streams.max() >= people.max())
        place = pd.factorize(streams * (trial.max() + 1) + trial)[0]
        return {
            "measure": self,
            "weight": np.ones(len(trials)),
            "participant": people,
            "item": streams if has_many else place,
            "cell": pd.factorize(place * (conditions.max() + 1) + conditions)[0],
            "fold": dealt_into_folds(groups, conditions),
            "held_out": "streams" if is_by_stream else "participants",
            "trial": trial,
            "word": words.get_indexer(trials["word"]),
            "words": words,
            "logs": trials.groupby(["condition", "participant"], sort=False).indices,
        }

    def log_expectation(
        self, course: Course, traces: Traces, words: np.ndarray
    ) -> np.ndarray | None:
        """The log of a learner's mean probability of `words`, whose last axis is by row."""
        total, runs = np.zeros(words.shape), np.zeros(len(course.trial))
        for condition, participant, trace in traces:
            if (rows := course.logs.get((condition, participant))) is None:
                continue
            places = pd.Index(trace.vocabulary).get_indexer(course.words)[words[..., rows]]
            trials = course.trial[rows] - 1
            if (
                np.array(trace.vocabulary)[trace.words[trials]] != course.words[course.word[rows]]
            ).any():
                raise LookupError(
                    f"A learner's trace is not of the words that {participant} heard."
                )
            total[..., rows] += np.where(places < 0, 0, trace.expected[trials, places])
            runs[rows] += 1
        if not runs.all():
            return None
        total /= runs
        for rows in course.logs.values():
            total[..., rows] = possible(total[..., rows], len(rows))
        return np.log(total)


def analysed(trials: pd.DataFrame) -> np.ndarray:
    return (trials["left_out"] == "").to_numpy()


def over_shared(values: np.ndarray, is_shared: np.ndarray) -> float:
    """The mean over the rows whose trial enough people answered, or NaN if those are too few."""
    return float(values[is_shared].mean()) if is_shared.mean() >= SHARED else np.nan


def _sharing_streams(people: np.ndarray, streams: np.ndarray) -> np.ndarray:
    """A number for each row, such that no participant and no stream has two."""
    heard = sparse.csr_array((np.ones(len(people), bool), (people, streams)))
    graph = sparse.block_array([[None, heard], [heard.T, None]])
    return connected_components(graph, directed=False)[1][people]
