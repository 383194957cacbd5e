"""Every learner's evidence in the battery, and the candidate that each paper gets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learnability.battery.evidence import Reader
from learnability.battery.experiments import BatteryLearner, Experiment
from learnability.comparison import RULES
from learnability.comparison.papers import Evidence, Papers
from learnability.comparison.published_means import Means
from learnability.engine.storage.hdf5 import Arrays
from learnability.learners.ranges import Candidate

Option = tuple[int, str]
"""A candidate, of which 0 is the learner's own settings, and a rule."""


def means_of(experiment: Experiment) -> Means:
    means = experiment.entry.means
    return Means(
        np.array([each.mean for each in means]),
        np.array([each.standard_error for each in means]),
        (-np.inf, np.inf) if experiment.entry.slowing else (0, 100),
    )


def under(rule: str, evidence: dict[str, np.ndarray]) -> str:
    """This rule if it applies to the evidence, and otherwise the one that does."""
    return rule if rule in evidence else next(iter(evidence))


class Battery:
    """The experiments of sequences. `answers` gives a learner's stored arrays for one of them."""

    def __init__(
        self, experiments: Sequence[Experiment], answers: Callable[[Experiment, str], Arrays]
    ) -> None:
        self.experiments, self.answers = experiments, answers
        self.graded = [each for each in experiments if each.is_graded]
        self.papers = Papers([*map(means_of, self.graded)], [e.entry.paper for e in self.graded])
        self.readers = {each.name: Reader(each) for each in experiments}
        self.first_hand = np.array([e.entry.evidence == "first-hand" for e in self.graded], bool)

    def rows_of(self, learner: BatteryLearner) -> list["Row"]:
        """Its own settings, and then its candidates if a second paper can choose among them."""
        evidence = [
            self.readers[e.name].evidence(self.answers(e, learner.name)) for e in self.graded
        ]
        rows = [Row(learner.name, learner, [0], evidence, self.papers)]
        papers = {each.entry.paper for each in self.experiments}
        if learner.candidates and self.graded and len(papers) > 1:
            candidates = range(1, 1 + len(learner.candidates))
            rows.append(Row(learner.fitted, learner, candidates, evidence, self.papers))
        return rows


@dataclass(frozen=True)
class Row:
    """A row of the leaderboard: a learner with its own settings, or with its candidates."""

    name: str
    learner: BatteryLearner
    candidates: Sequence[int]
    by_rule: list[dict[str, np.ndarray]]
    """For each graded experiment, the evidence of all the learner's candidates."""
    papers: Papers

    @property
    def is_fitted(self) -> bool:
        return self.name != self.learner.name

    @property
    def is_ranked(self) -> bool:
        """The defaults of a learner that was designed on the battery were fitted to all of it."""
        return self.is_fitted or not self.learner.designed_on_battery

    @cached_property
    def options(self) -> list[Option]:
        return [(candidate, rule) for candidate in self.candidates for rule in RULES]

    @cached_property
    def evidence(self) -> list[Evidence | None]:
        """By graded experiment, with a row for each of `options`."""
        return [
            Evidence(np.array([own[under(rule, own)][c] for c, rule in self.options]))
            if own
            else None
            for own in self.by_rule
        ]

    @cached_property
    def explained(self) -> np.ndarray:
        """By option and graded experiment. It is 0 where the learner cannot take part."""
        return self.papers.explained(self.evidence, len(self.options))

    @cached_property
    def resampled(self) -> tuple[np.ndarray, np.ndarray]:
        """The error and `explained`, by resample, option and graded experiment."""
        return self.papers.resampled(self.evidence, len(self.options))

    def can_choose_for(self, paper: str) -> bool:
        return not self.is_fitted or any(other != paper for other in self.papers.paper)

    def chosen(self, paper: str) -> int:
        """The place in `options` of the one that does best on the other papers."""
        return int(self.papers.chosen(self.explained, paper)) if self.by_rule else 0

    def settings(self, paper: str) -> Candidate:
        """What the chosen candidate changes."""
        candidate, _ = self.options[self.chosen(paper)]
        return self.learner.candidates[candidate - 1] if candidate else {}
