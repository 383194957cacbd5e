"""An experiment of the battery as it is planned: its entry, and each learner's runs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from learnability.battery.entries import BatteryEntry, Result
from learnability.battery.simulation import EPOCHS
from learnability.engine.learning.simulation import Cohort, Cost, Recipe
from learnability.errors import InputError
from learnability.inputs.names import folder_names
from learnability.learners import catalogue, options
from learnability.learners.ranges import Candidate, Values, checked, draw_candidates
from learnability.notes import join_notes
from learnability.sequences.cohorts import LearnerCohort, with_stimuli
from learnability.sequences.language.conditions import Condition
from learnability.sequences.settings import OwnTraining

CANDIDATES = 16
PREFERENCE_SEEDS = 96
LEAST_MEANS = 4
"""With fewer, a link could not be tested, so only their order is judged."""
SECONDS_PER_RUN = 0.02
"""On a slow node, to make a learner and test it."""

Run = tuple[str, int]
"""A condition and a seed."""


@dataclass(frozen=True)
class BatteryLearner:
    """One of the config's learners. It is the same in every experiment."""

    name: str
    model: str
    settings: list[str]
    """Those in force, in words. There are several if its conditions differ."""
    candidates: list[Candidate]
    description: str
    uses_features: bool
    designed_on_battery: bool
    requires: str
    hears_more: str

    @property
    def fitted(self) -> str:
        """The name of its row with candidates."""
        return f"{self.name} (fitted)"


@dataclass(frozen=True, kw_only=True)
class LearnerRuns(Cohort):
    """All the runs of one learner in one experiment, which make one simulation and one file."""

    exposure: str
    """A sentence that says so, if it heard another number of epochs than the study gives."""

    def with_candidate(self, candidate: Candidate) -> Recipe:
        """The same runs, with these settings alone."""
        return replace(self.recipe, settings=self.recipe.settings | {"candidates": [candidate]})


@dataclass(frozen=True)
class Experiment:
    name: str
    entry: BatteryEntry
    """With all its results' defaults written out."""
    seeds: int
    """Runs for each result."""
    has_features: bool
    note: str
    learners: dict[str, BatteryLearner]
    runs: dict[str, LearnerRuns]
    """By learner."""

    @property
    def is_graded(self) -> bool:
        """Whether it has enough means to be predicted. Candidates run only if it has."""
        return len(self.entry.means) >= LEAST_MEANS

    def with_only(self, learner: str) -> "Experiment":
        return replace(
            self, learners={learner: self.learners[learner]}, runs={learner: self.runs[learner]}
        )

    def runs_for(self, result: Result) -> list[Run]:
        """The seeds take turns in the result's conditions."""
        conditions = islice(cycle(result.conditions or []), self.seeds)
        return [(condition, seed) for seed, condition in enumerate(conditions, start=1)]

    @property
    def all_runs(self) -> list[Run]:
        return sorted({run for result in self.entry.results for run in self.runs_for(result)})


def plan_experiment(
    name: str,
    folder: str,
    entry: BatteryEntry,
    conditions: list[Condition],
    cohorts: list[LearnerCohort],
    fit: Mapping[str, Mapping[str, Values]],
    note: str,
) -> Experiment:
    """`cohorts` are the study's ordinary learners, and `fit` has any ranges from the config."""
    least = PREFERENCE_SEEDS if entry.preferences else 2
    turns = math.lcm(*(len(result.conditions or []) for result in entry.results))
    seeds = turns * math.ceil(max(cohorts[0].size, least) / turns)
    has_features = any(condition.lexicon.codes for condition in conditions)
    experiment = Experiment(name, entry, seeds, has_features, note, {}, {})

    by_learner: dict[str, list[LearnerCohort]] = {}
    for cohort in cohorts:
        by_learner.setdefault(cohort.learner, []).append(cohort)
    folders, models = folder_names(list(by_learner)), set()
    for learner, own in by_learner.items():
        # Only a model's first learner is fitted, so that listing it twice gains it no candidates.
        is_first = own[0].model not in models
        declared = vars(catalogue.load(own[0].model)).get("ranges", {})  # not a parent's
        ranges = fit.get(learner, declared if is_first else {})
        models.add(own[0].model)
        experiment.learners[learner] = _learner(own, ranges)
        stem = f"{folder}/battery/learners/{folders[learner]}/runs"
        experiment.runs[learner] = _runs(experiment, own, conditions, stem)
    return experiment


def _learner(cohorts: list[LearnerCohort], ranges: Mapping[str, Any]) -> BatteryLearner:
    kind = catalogue.load(cohorts[0].model)
    return BatteryLearner(
        name=cohorts[0].learner,
        model=cohorts[0].model,
        settings=sorted({cohort.description for cohort in cohorts}),
        candidates=_candidates(cohorts[0], ranges) if ranges else [],
        description=kind.description,
        uses_features=options.takes(kind, "codes"),
        designed_on_battery=kind.designed_on_battery,
        requires=kind.requires,
        hears_more=kind.hears_more,
    )


def _candidates(cohort: LearnerCohort, ranges: Mapping[str, Any]) -> list[Candidate]:
    """With each value as its setting's type wants it, since the config gives text."""
    kind, found = catalogue.load(cohort.model), []
    try:
        for drawn in draw_candidates(checked(kind, ranges), CANDIDATES):
            own = {name: value for name, value in drawn.items() if name != EPOCHS}
            typed = options.typed(kind, cohort.options | options.parsed(kind, own))
            found.append(to_jsonable_python({name: typed[name] for name in own}))
            if EPOCHS in drawn:
                found[-1][EPOCHS] = OwnTraining(epochs=drawn[EPOCHS]).epochs
    except ValidationError as error:
        fault = error.errors()[0]
        setting = ".".join(map(str, fault["loc"][:1]))
        cause = "it has no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
        raise InputError(
            f"The range of '{setting}' for the learner '{cohort.learner}': {cause}."
        ) from None
    return found


def _runs(
    experiment: Experiment, cohorts: list[LearnerCohort], conditions: list[Condition], stem: str
) -> LearnerRuns:
    """People's figures are no part of the key, so mending one runs no learner again."""
    first, entry, runs = cohorts[0], experiment.entry, experiment.all_runs
    candidates = experiment.learners[first.learner].candidates if experiment.is_graded else []
    heard = {
        cohort.condition: {
            "stimuli": stimuli.as_json(),
            "options": cohort.options,
            "epochs": cohort.recipe.length,
        }
        for cohort, stimuli in with_stimuli(cohorts, conditions)
    }
    inputs: dict[str, Any] = {"conditions": heard, "runs": runs}
    if entry.needs_trace:
        inputs["guessed"] = sorted({guess.word for guess in entry.guesses})
    if entry.preferences:
        inputs["controls"] = True
    settings = {"model": first.model, "candidates": [{}, *candidates]}
    procedure = "learnability.battery.simulation:BatteryRuns"
    costs = {cohort.condition: cohort.cost for cohort in cohorts}
    seconds = sum(costs[condition].seconds + SECONDS_PER_RUN for condition, _ in runs)
    return LearnerRuns(
        recipe=Recipe("battery", procedure, first.recipe.version, 1, settings, inputs),
        stem=stem,
        size=1,
        cost=Cost(seconds * (1 + len(candidates)), max(c.megabytes for c in costs.values())),
        learner=first.learner,
        exposure=join_notes(*(cohort.exposure for cohort in cohorts)),
    )
