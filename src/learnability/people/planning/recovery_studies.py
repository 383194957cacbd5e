"""Running a recovery: every simulated study, and what the analysis made of each."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from learnability.comparison import BASELINE, FITTED, estimates, recovery, verdict
from learnability.comparison.estimates import Fitted
from learnability.comparison.measures import DURING_EXPOSURE
from learnability.comparison.observations import Observations
from learnability.comparison.ranking import Key, reliable_losses
from learnability.comparison.recovery import Noise
from learnability.engine.files import Files
from learnability.errors import InputError
from learnability.people.fitting.evidence import (
    Copies,
    evidence_by_rule,
    signals_of_candidates,
    with_evidence,
)
from learnability.people.fitting.plan import Fit
from learnability.people.planning.recovery_plan import Recovery
from learnability.people.planning.simulated_trials import Streams, unanswered
from learnability.sequences.trace import stored_trace

ACCURACY, ACCURACY_OF_TIMES = 0.75, 0.55
CHOICES = ["participants", "true", "repeat", "chosen"]
SETTINGS = ["participants", "learner", "repeat", "setting", "true", "estimate", "low", "high"]


@dataclass(frozen=True)
class _Evidence:
    """All that the runs say about one set of trials."""

    kinds: pd.DataFrame | None
    learners: dict[Key, np.ndarray]
    signals: verdict.Signals
    fitted: dict[str, Fitted]
    people: dict[str, np.ndarray] = field(default_factory=dict)
    """For each learner, its single runs by truth and run."""


@dataclass(frozen=True)
class SimulatedStudies:
    files: Files
    plan: Recovery
    fits: list[Fit]
    pilot: Observations | None

    @cached_property
    def noise(self) -> Noise:
        settings = self.plan.settings
        usual = ACCURACY_OF_TIMES if settings.question == "reaction_time" else ACCURACY
        noise = Noise(settings.accuracy or usual, settings.between_people, settings.between_items)
        if self.pilot is None:
            return noise
        return recovery.with_pilot(noise, self.pilot, self._of_analysis(self.pilot, None).learners)

    def run(self, repeats: list[int]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """For each repeat in turn, the learners that were chosen, and the settings' estimates."""
        settings, choices, recovered, known = self.plan.settings, [], [], None
        for size in sorted(set(settings.participants)):
            design, copies = unanswered(self.plan, size, self._streams)
            if not (known and design.kinds is not None and design.kinds.equals(known.kinds)):
                known = self._with_people(design, copies)
            for (true, runs), repeat in product(known.people.items(), repeats):
                # A stream of its own, so that no row depends on which others are asked for.
                random = np.random.default_rng([settings.seed, size, repeat, *true.encode()])
                truth = (repeat - 1) % len(runs)
                people = recovery.simulate_people(design, runs[truth], self.noise, random)
                choices += [(size, true, repeat, name) for name in self._chosen(people, known)]
                if fitted := known.fitted.get(true):
                    labels = {"participants": size, "learner": true, "repeat": repeat}
                    truths = self.plan.people[true].truths[truth]
                    recovered += [labels | row for row in _recovered(people, fitted, truths)]
        return (
            pd.DataFrame(choices, columns=CHOICES).sort_values("repeat", kind="stable"),
            pd.DataFrame(recovered, columns=SETTINGS, dtype=object).sort_values(
                "repeat", kind="stable"
            ),
        )

    def _chosen(self, people: Observations, known: _Evidence) -> list[str]:
        """A learner is found whether it is chosen as fitted or at its own settings."""
        reliable = reliable_losses(people, known.learners)
        rows = verdict.chosen(people, known.learners, reliable, known.signals)
        learners = {fit.name: fit.learner for fit in self.fits}
        return list(dict.fromkeys(learners.get(row, row) for row in rows)) or [BASELINE]

    def _of_analysis(self, trials: Observations, copies: Copies | None) -> _Evidence:
        """The rows that the ranking of these trials would have."""
        learners = {
            (name, rule): own
            for name, runs in self.plan.unfitted.items()
            for rule, own in evidence_by_rule(self.files, runs, trials, copies).items()
        }
        fitted = {fit.learner: with_evidence(self.files, fit, trials, copies) for fit in self.fits}
        for fit in self.fits:
            by_rule = fitted[fit.learner].by_rule
            learners |= {(fit.name, rule): own.evidence for rule, own in by_rule.items()}
        runs = self.plan.unfitted | {fit.name: fit.runs for fit in self.fits}
        signals = cache(lambda: signals_of_candidates(self.files, runs, trials))
        return _Evidence(trials.kinds, learners, signals, fitted)

    def _with_people(self, design: Observations, copies: Copies) -> _Evidence:
        """People follow the last of the measure's rules, which applies to any learner."""
        known, rule = self._of_analysis(design, copies), design.measure.rules[-1]
        for name, people in self.plan.people.items():
            runs = evidence_by_rule(self.files, people.runs, design, copies).get(rule)
            if {(name, rule), (name + FITTED, rule)} & known.learners.keys():
                if runs is None:
                    raise InputError(
                        f"fit.{name}: with some of these settings it predicts no words."
                    )
                by_truth = np.split(runs, len(people.truths))
                scaled = [recovery.in_typical_sizes(design, own) for own in by_truth]
                known.people[name] = np.array(scaled)
        return known

    @cached_property
    def _streams(self) -> Streams:
        if self.plan.settings.question not in DURING_EXPOSURE:
            return {}
        for people in self.plan.people.values():
            streams = {
                (listener.condition, listener.name): np.array(trace.vocabulary, object)[trace.words]
                for listener, _, arrays in next(people.runs.read(self.files))
                if (trace := stored_trace(arrays))
            }
            if streams:
                return streams
        raise InputError("recovery: with their settings, none of the learners predicts words.")


def confusion(choices: pd.DataFrame) -> pd.DataFrame:
    """How often each learner was chosen. Several that are chosen together `share` the study."""
    sides, learners = ["participants", "true", "chosen"], list(choices["true"].unique())
    count = choices.groupby(["participants", "true", "repeat"])["chosen"].transform("size")
    credit = choices.assign(share=1 / count, alone=count == 1).groupby(sides)[["share", "alone"]]
    every = [choices["participants"].unique(), learners, [*learners, BASELINE]]
    table = credit.sum().reindex(pd.MultiIndex.from_product(every, names=sides), fill_value=0)
    return (table / choices["repeat"].nunique()).reset_index()


def _recovered(people: Observations, fitted: Fitted, truths: dict[str, Any]) -> list[Any]:
    table, _ = estimates.fit_settings(people, fitted)
    return [row | {"true": truths[row["setting"]]} for row in table.to_dict("records")]
