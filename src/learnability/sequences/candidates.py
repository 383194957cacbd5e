"""Runs of a learner at other settings than its own: planning them, and reading their answers.

Candidates are not learners. They get no rows in learners' tables, no controls and no file each.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from learnability.engine.files import Files
from learnability.engine.learning.simulation import Cohort, Cost, Recipe
from learnability.engine.storage.hdf5 import Arrays
from learnability.inputs.config import Document, Keys
from learnability.inputs.names import folder_names
from learnability.learners import catalogue
from learnability.learners.ranges import Candidate
from learnability.sequences.candidate_training import kept_runs
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.learner_plan import Changed, changed_learner
from learnability.sequences.settings import SequenceSettings
from learnability.sequences.stimuli import Stimuli

MAX_RUNS, MAX_VALUES = 2_000_000, 1_000_000_000
"""Of one learner's candidates: their runs, and the familiarities or expectations that they keep."""
IN_A_FILE, VALUES_IN_A_FILE = 64, 1_000_000
SECONDS_PER_RUN, SECONDS_PER_VALUE = 0.01, 2e-5
"""What starting and testing a learner take on a slow node."""


@dataclass(frozen=True)
class Listener:
    """Someone whose input the candidates hear, and whose tests they take."""

    condition: str
    name: str
    """Empty where everyone in a condition gets the same language and tests."""
    stimuli: Stimuli
    words: int
    """How many they hear."""
    stream: int = 0
    """The seed that orders those words, or 0 if that is not fixed."""

    @property
    def values(self) -> int:
        """How many numbers a run keeps."""
        if self.stimuli.trace:
            return self.words * len(self.stimuli.lexicon.words)
        tests = self.stimuli.tests.values()
        return sum(len(t.grammatical.strings) + len(t.ungrammatical.strings) for t in tests)


class Run(NamedTuple):
    listener: Listener
    seed: int
    """The number of its file."""
    arrays: Arrays


@dataclass(frozen=True)
class CandidateRuns:
    listeners: list[Listener]
    blocks: list[dict[str, Cohort]]
    """For some candidates at a time, their cohort in each condition."""
    same_streams: bool
    """Whether each run in file n heard the stream of seed n."""

    @property
    def cohorts(self) -> list[Cohort]:
        return [cohort for block in self.blocks for cohort in block.values()]

    def read(self, files: Files) -> Iterator[list[Run]]:
        """All the runs of each candidate in turn. Only one block is in memory at a time."""
        for block in self.blocks:
            runs: dict[int, list[Run]] = {}
            for condition, cohort in block.items():
                listeners = [each for each in self.listeners if each.condition == condition]
                for simulation in cohort.simulations:
                    for place, arrays in enumerate(kept_runs(files.result(simulation))):
                        candidate, listener = divmod(place, len(listeners))
                        run = Run(listeners[listener], simulation.number, arrays)
                        runs.setdefault(candidate, []).append(run)
            yield from runs.values()


@dataclass(frozen=True)
class RunPlanner:
    """What all the candidates of one study share. `conditions` still have their `learners`."""

    settings: SequenceSettings
    conditions: list[Condition]
    learners: list[LearnerCohort]
    document: Document
    at: Keys

    @cached_property
    def models(self) -> dict[str, str]:
        """Of each learner, in the first condition."""
        first = self.conditions[0].name
        return {each.learner: each.model for each in self.learners if each.condition == first}

    def listeners(self, traced: bool) -> list[Listener]:
        """Each participant with a log of their own, or else one for each condition.

        A trace is of one stream, so with `traced` each of the study's seeds is a listener.
        """
        found = []
        for condition in self.conditions:
            for name, own in condition.each_participant():
                stimuli = replace(Stimuli.of(own, reset_context=False), trace=traced)
                stimuli = replace(stimuli, tests={}) if traced else stimuli
                listener = Listener(condition.name, name, stimuli, own.sweeps)
                if traced and not name:
                    seeds = range(1, self.settings.seeds + 1)
                    found += [replace(listener, name=str(n), stream=n) for n in seeds]
                else:
                    found.append(listener)
        return found

    def plan_runs(
        self,
        learner: str,
        candidates: Sequence[tuple[Candidate, int]],
        listeners: list[Listener],
        folder: str,
        blamed: Keys,
        seeds: int = 1,
        same_streams: bool = False,
    ) -> CandidateRuns:
        """Each candidate comes with the offset of its seeds. A fault is reported at `blamed`."""
        runs = len(candidates) * seeds * len(listeners)
        values = sum(listener.values for listener in listeners)
        if runs > MAX_RUNS or len(candidates) * seeds * values > MAX_VALUES:
            raise self.document.error(
                blamed,
                f"{runs:,} runs of '{learner}', which keep {len(candidates) * seeds * values:,} "
                f"numbers, are over the limit of {MAX_RUNS:,} runs or {MAX_VALUES:,} numbers.",
            )
        size = min(IN_A_FILE, max(2, VALUES_IN_A_FILE // values))
        starts = range(0, len(candidates), size)
        blocks: list[dict[str, Cohort]] = [{} for _ in starts]
        folder += f"/{folder_names(list(self.models))[learner]}"
        folders = folder_names([condition.name for condition in self.conditions])
        for condition in self.conditions:
            if not (own := [each for each in listeners if each.condition == condition.name]):
                continue
            changed = self._changed(learner, [each for each, _ in candidates], condition, blamed)
            heard = [{"stream": each.stream, "stimuli": each.stimuli.as_json()} for each in own]
            for number, start in enumerate(starts):
                part = [(changed[label(c)], c, n) for c, n in candidates[start : start + size]]
                blocks[number][condition.name] = Cohort(
                    recipe=_recipe(part, heard, same_streams),
                    stem=f"{folder}/{folders[condition.name]}/{number + 1}/seed",
                    size=seeds,
                    cost=_cost([each for each, _, _ in part], own),
                    learner=learner,
                    short_seconds=30,
                )
        return CandidateRuns(listeners, blocks, same_streams)

    def _changed(
        self, learner: str, candidates: list[Candidate], condition: Condition, blamed: Keys
    ) -> dict[str, Changed]:
        """Each candidate's settings, checked as the learner's own are, by its label."""
        longest = max((own for _, own in condition.each_participant()), key=lambda c: c.sweeps)
        return {
            name: changed_learner(
                learner, each, longest, self.settings, self.document, self.at, blamed
            )
            for name, each in {label(each): each for each in candidates}.items()
        }


def label(candidate: Mapping[str, Any]) -> str:
    """Such as "forgetting 0.05, gain 1"."""
    return ", ".join(f"{name} {value}" for name, value in candidate.items())


def _recipe(
    candidates: list[tuple[Changed, Candidate, int]], listeners: list[Any], same_streams: bool
) -> Recipe:
    model = candidates[0][0].model
    described = [
        {"label": label(candidate), "offset": offset, "options": changed.options}
        | {"epochs": changed.epochs, "reset_at_test": changed.reset_at_test}
        for changed, candidate, offset in candidates
    ]
    return Recipe(
        "candidates",
        "learnability.sequences.candidate_training:CandidateTraining",
        catalogue.version(model),
        1,
        {"model": model, "same_streams": same_streams},
        {"candidates": described, "listeners": listeners},
    )


def _cost(candidates: list[Changed], listeners: list[Listener]) -> Cost:
    """Of one file."""
    values = len(candidates) * sum(listener.values for listener in listeners)
    each = sum(candidate.cost.seconds + SECONDS_PER_RUN for candidate in candidates)
    memory = max(candidate.cost.megabytes for candidate in candidates) + 24e-6 * values
    return Cost(each * len(listeners) + SECONDS_PER_VALUE * values, memory)
