"""Many runs of one model with different settings, as one piece of work with one file."""

import json
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from learnability.engine.learning.simulation import Recipe
from learnability.engine.storage.hdf5 import Arrays
from learnability.errors import naming
from learnability.learners import catalogue
from learnability.learners.arrays import group, in_group, joined, separated
from learnability.sequences.simulate import answers_after, start_training
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.training import LearnerTraining

SEEDS_APART = 2048
"""From one file to the next. Within a file they are neighbours, whose orders are drawn together."""
STEPS = 1000
"""Progress is counted in so many parts of a run, so that a long run can be stopped part way."""


class CandidateTraining:
    """Each candidate hears each listener's input in turn, and keeps its familiarities and trace.

    The inputs are `candidates` and `listeners`, as `candidates.plan_runs` writes them. A run's seed
    is the file's number, unless the candidate has an `offset`, and so seeds of its own.
    """

    unit = "step"
    resumable = True
    uses_length = True

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self.model, self.inputs, self.seed = recipe.settings["model"], recipe.inputs, seed
        self.same_streams = recipe.settings["same_streams"]
        self.version = catalogue.version(self.model)
        self.source_hash = catalogue.source_hash(self.model)
        self.attributes = {"seed": seed, "candidates": len(self.inputs["candidates"])}
        self.total = STEPS * len(self.inputs["candidates"]) * len(self.inputs["listeners"])
        self.kept: list[Arrays] = []
        self.current: LearnerTraining | None = None
        self.heard = 0
        """The words that the current run has heard."""
        self._changed: dict[tuple[Any, ...], Stimuli] = {}

    def advance(self, start: int, stop: int) -> int:
        while (steps := stop - STEPS * len(self.kept)) > 0:
            with naming(self._next()[0]["label"] or self.model):
                run = self._training()
                share = min(steps, STEPS) if run.resumable else STEPS
                if self.heard < (until := run.total * share // STEPS):
                    self.heard = run.advance(self.heard, until)
                if share < STEPS:
                    return stop
                self.kept.append(_kept(run))
            self.current, self.heard = None, 0
        return STEPS * len(self.kept)

    def state(self) -> Arrays:
        arrays = self._finished()
        if self.current:
            arrays |= in_group("current", self.current.state()) | {"heard": np.array(self.heard)}
        return arrays

    def restore(self, state: Arrays) -> None:
        self.kept = kept_runs(state)
        if "heard" in state:
            self.heard = int(state["heard"])
            self._training().restore(group(state, "current"))

    def result(self) -> Arrays:
        return self._finished() | {"inputs": np.array(json.dumps(self.inputs).encode())}

    def _finished(self) -> Arrays:
        return in_group("runs", joined(self.kept)) | {"count": np.array(len(self.kept))}

    def _next(self) -> tuple[dict[str, Any], int]:
        """The candidate whose turn it is, and the number of its listener."""
        candidate, listener = divmod(len(self.kept), len(self.inputs["listeners"]))
        return self.inputs["candidates"][candidate], listener

    def _training(self) -> LearnerTraining:
        if self.current is None:
            candidate, listener = self._next()
            shared = self.seed if self.same_streams else None
            self.current = start_training(
                self._stimuli_of(candidate, listener),
                self.model,
                candidate["options"],
                candidate["epochs"][-1],
                SEEDS_APART * self.seed + candidate["offset"] if candidate["offset"] else self.seed,
                self.inputs["listeners"][listener]["stream"] or shared,
                detail="familiarity",
            )
        return self.current

    def _stimuli_of(self, candidate: dict[str, Any], listener: int) -> Stimuli:
        """Candidates that hear and are tested alike share one object, and what it has cached."""
        reset, epochs = candidate["reset_at_test"], candidate["epochs"][:-1]
        if (key := (listener, reset, *epochs)) not in self._changed:
            given = self._stimuli[listener]
            earlier = [replace(p, epochs=n) for p, n in zip(given.earlier, epochs, strict=True)]
            self._changed[key] = replace(given, reset_context=reset, earlier=earlier)
        return self._changed[key]

    @cached_property
    def _stimuli(self) -> list[Stimuli]:
        return [Stimuli.from_json(each["stimuli"]) for each in self.inputs["listeners"]]


def kept_runs(arrays: Arrays) -> list[Arrays]:
    """What each run in a file kept: by candidate, and within that by listener."""
    return separated(group(arrays, "runs"), int(arrays["count"]))


def _kept(run: LearnerTraining) -> Arrays:
    """Its trace, if that is asked for. Otherwise its familiarities, by the test sets' names."""
    assert run.stimuli is not None
    if run.stimuli.trace:
        trace = run.trace()
        return (
            replace(trace, expected=trace.expected.astype(np.float32)).as_arrays() if trace else {}
        )
    answers = [found for _, found in sorted(answers_after(run).items())]
    return {
        "familiarity": np.concatenate([each.familiarity for each in answers]),
        "scale": np.array([each.scale for each in answers]),
    }
