"""Many participants' runs of one learner and seed, as one piece of work with one file."""

import json
from bisect import bisect_left
from itertools import accumulate
from typing import Any

import numpy as np

from learnability.engine.learning.simulation import Recipe
from learnability.engine.storage.hdf5 import Arrays
from learnability.errors import naming
from learnability.learners import catalogue
from learnability.learners.arrays import joined, separated
from learnability.sequences.simulate import start_training
from learnability.sequences.stimuli import Stimuli


class ParticipantsTraining:
    """A new learner hears each participant's input in turn, and takes their tests.

    The settings are `model` and its `options`. The inputs have `participants`, a list of each
    one's name, words in an epoch, and stimuli. Work can stop between two participants.
    """

    unit = "word"
    resumable = True
    uses_length = True

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self.recipe, self.seed = recipe, seed
        self.model, self.options = recipe.settings["model"], recipe.settings["options"]
        self.version = catalogue.version(self.model)
        self.source_hash = catalogue.source_hash(self.model)
        self.people: list[dict[str, Any]] = recipe.inputs["participants"]
        self.ends = list(accumulate(recipe.length * each["words"] for each in self.people))
        self.total = self.ends[-1]
        self.attributes = {"seed": seed, "epochs": recipe.length, "participants": len(self.people)}
        self.kept: list[Arrays] = []

    def advance(self, start: int, stop: int) -> int:
        for person in self.people[len(self.kept) : bisect_left(self.ends, stop) + 1]:
            with naming(f"participant {person['name']}"):
                training = start_training(
                    Stimuli.from_json(person["stimuli"]),
                    self.model,
                    self.options,
                    self.recipe.length,
                    self.seed,
                    scrambled=self.recipe.inputs.get("scrambled", False),
                )
                training.advance(0, training.total)
                self.kept.append(training.kept(0))
        return self.ends[len(self.kept) - 1]

    def state(self) -> Arrays:
        names = [person["name"] for person in self.people[: len(self.kept)]]
        return joined(self.kept) | {"participants": np.array(names, str)}

    def restore(self, state: Arrays) -> None:
        self.kept = list(by_participant(state).values())

    def result(self) -> Arrays:
        return self.state() | {"inputs": np.array(json.dumps(self.recipe.inputs).encode())}


def by_participant(arrays: Arrays) -> dict[str, Arrays]:
    """Each participant's own arrays, from a `ParticipantsTraining`'s file."""
    names = arrays["participants"].tolist()
    return dict(zip(names, separated(arrays, len(names)), strict=True))
