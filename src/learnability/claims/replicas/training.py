"""One replica as one piece of work. It trains all its learners in turn, and keeps their scores.

Their weights would fill a disk, and `learnability verify --recompute` can make them again.
"""

import json
from bisect import bisect_right
from itertools import accumulate

import numpy as np

from learnability.claims.replicas.materials import Materials
from learnability.claims.replicas.plan import version
from learnability.engine.learning.simulation import Recipe
from learnability.engine.storage.hdf5 import Arrays
from learnability.engine.storage.provenance import digest
from learnability.learners import catalogue
from learnability.sequences.language.strings import Phase
from learnability.sequences.scores import PERCENTAGES, percentages
from learnability.sequences.simulate import answers_after, start_training
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.training import LearnerTraining


class ReplicaTraining:
    unit = "word"
    resumable = True
    uses_length = False

    def __init__(self, recipe: Recipe, number: int) -> None:
        self.runs, self.seeds = recipe.settings["runs"], recipe.settings["seeds"]
        self.inputs, self.materials = recipe.inputs, Materials(recipe.inputs["pools"], number)
        self.version = version(self.runs)
        self.source_hash = digest([catalogue.source_hash(run["model"]) for run in self.runs])
        self.attributes = {"replica": number, "seed": self.materials.seed}
        all_stimuli = [*map(Stimuli.from_json, self.inputs["exams"])]
        self.all_stimuli = [
            self.materials.stimuli(all_stimuli[r["exam"]], r["own_lexicon"]) for r in self.runs
        ]
        lengths = [
            _words(stimuli, run["epochs"])
            for run, stimuli in zip(self.runs, self.all_stimuli, strict=True)
            for _ in range(self.seeds)
        ]
        self.starts = [0, *accumulate(lengths)]
        self.total, self.tests = self.starts[-1], sorted(all_stimuli[0].tests)
        self.percentages: list[np.ndarray] = []
        self.current: LearnerTraining | None = None

    def advance(self, start: int, stop: int) -> int:
        while start < stop:
            procedure, first = self._learner(), self.starts[bisect_right(self.starts, start) - 1]
            until = min(stop - first, procedure.total) if procedure.resumable else procedure.total
            start = first + procedure.advance(start - first, until)
            if start == first + procedure.total:
                found = answers_after(procedure)
                rows = [[*percentages(found[test]).values()] for test in self.tests]
                self.percentages.append(np.array(rows))
                self.current = None
        return start

    def state(self) -> Arrays:
        return {"done": np.array(self.percentages)} | (self.current.state() if self.current else {})

    def restore(self, state: Arrays) -> None:
        self.percentages = list(state["done"])
        if learning := {name: array for name, array in state.items() if name != "done"}:
            self._learner().restore(learning)

    def result(self) -> Arrays:
        """The percentages are by run (a learner in a condition), seed, test set and score."""
        shape = len(self.runs), self.seeds, len(self.tests), len(PERCENTAGES)
        return {
            "percentages": np.array(self.percentages).reshape(shape),
            "tests": np.array(self.tests),
            "scores": np.array(PERCENTAGES),
            "drawn": np.array(
                json.dumps([*map(self.materials.drawn, self.all_stimuli)], sort_keys=True)
            ),
            "inputs": np.array(json.dumps(self.inputs).encode()),
        }

    def _learner(self) -> LearnerTraining:
        if self.current is None:
            index, seed = divmod(len(self.percentages), self.seeds)
            run, stimuli = self.runs[index], self.all_stimuli[index]
            first = self.materials.seed
            self.current = start_training(
                stimuli, run["model"], run["options"], run["epochs"], first + seed + 1, first
            )
        return self.current


def _words(stimuli: Stimuli, epochs: int) -> int:
    last = Phase(stimuli.training, stimuli.training_order, epochs, stimuli.per_sentence)
    return sum(
        phase.epochs * phase.sweeps_per_epoch(stimuli.pause) for phase in (*stimuli.earlier, last)
    )
