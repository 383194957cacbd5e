"""Many participants' runs of one learner and seed, as one piece of work with one file."""

from bisect import bisect_left
from itertools import accumulate
from typing import Any

import numpy as np

from learnability.engine.learning.simulation import Recipe
from learnability.engine.storage.hdf5 import Arrays
from learnability.errors import naming
from learnability.learners import catalogue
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
        return self.state()


def joined(kept: list[Arrays]) -> Arrays:
    """Everyone's arrays of one name, end to end, since a file is slow to hold many small ones.

    `NAME/values` has the values, and `NAME/shapes` a row for each array: its owner and its shape.
    """
    arrays: Arrays = {}
    for name in sorted({name for own in kept for name in own}):
        having = [(number, own[name]) for number, own in enumerate(kept) if name in own]
        arrays[f"{name}/values"] = np.concatenate([array.ravel() for _, array in having])
        arrays[f"{name}/shapes"] = np.array([(n, *array.shape) for n, array in having], np.int64)
    return arrays


def by_participant(arrays: Arrays) -> dict[str, Arrays]:
    """Each participant's own arrays, from a `ParticipantsTraining`'s file."""
    names = arrays["participants"].tolist()
    kept: list[Arrays] = [{} for _ in names]
    for name in (each.removesuffix("/shapes") for each in arrays if each.endswith("/shapes")):
        values, shapes = arrays[f"{name}/values"], arrays[f"{name}/shapes"]
        parts = np.split(values, shapes[:, 1:].prod(axis=1).cumsum()[:-1])
        for (number, *shape), part in zip(shapes.tolist(), parts, strict=True):
            kept[number][name] = part.reshape(shape)
    return dict(zip(names, kept, strict=True))
