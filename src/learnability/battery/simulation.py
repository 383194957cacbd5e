"""All the runs of one learner in one experiment, as work that can be stopped and resumed."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from learnability.engine.learning.simulation import Recipe
from learnability.engine.storage.hdf5 import Arrays
from learnability.learners import catalogue
from learnability.sequences.language.strings import by_first_word
from learnability.sequences.language.test_sets import TestSet
from learnability.sequences.simulate import simulate_familiarity, simulate_trace
from learnability.sequences.stimuli import Stimuli

CHECK = "(heard, against another order)"
"""The test set that shows whether a learner has learned anything of the order of words."""
MOST_CHECKED = 6
EPOCHS = "training.epochs"
"""What `fit` may vary besides the model's own settings. It holds for every phase."""


class BatteryRuns:
    """Its arrays are by candidate and run, and are padded with NaN. Candidate 0 changes nothing.

    familiarity    of each string of each test set, with the test sets in alphabetical order
    untrained      the same before it has heard anything, if the inputs ask for `controls`
    scale          of those familiarities
    words          of each trial, as its place in the vocabulary, if the inputs have `guessed`
    expected       for each trial: the probability of its word, and then of each of `guessed`

    A learner that has no trace leaves out the last two.
    """

    unit, resumable, uses_length = "run", True, False

    def __init__(self, recipe: Recipe, number: int = 1) -> None:
        self.model, self.candidates = recipe.settings["model"], recipe.settings["candidates"]
        self.inputs, self.stimuli = recipe.inputs, stimuli_of(recipe)
        self.shape = len(self.candidates), len(self.inputs["runs"])
        self.total = self.shape[0] * self.shape[1]
        self.version = catalogue.version(self.model)
        self.source_hash = catalogue.source_hash(self.model)
        self.attributes = {"seed": number}
        self.arrays: Arrays = {}

    def advance(self, start: int, stop: int) -> int:
        for position in range(start, stop):
            run, candidate = divmod(position, len(self.candidates))  # so they share a seed's order
            condition, seed = self.inputs["runs"][run]
            heard = self.inputs["conditions"][condition]
            options = heard["options"] | self.candidates[candidate]
            stimuli, epochs = self.stimuli[condition], options.pop(EPOCHS, None)
            if epochs:
                earlier = [replace(phase, epochs=epochs) for phase in stimuli.earlier]
                stimuli = replace(stimuli, earlier=earlier)
            arguments = stimuli, self.model, options, epochs or heard["epochs"], seed
            found = (
                self._traced(*arguments) if "guessed" in self.inputs else self._tested(*arguments)
            )
            for name, values in found.items():
                self._keep(name, candidate, run, values)
        return stop

    def state(self) -> Arrays:
        return self.arrays

    def restore(self, state: Arrays) -> None:
        self.arrays = dict(state)

    def result(self) -> Arrays:
        return self.arrays | {"inputs": np.array(json.dumps(self.inputs).encode())}

    def _tested(self, *arguments: Any) -> Arrays:
        answers = simulate_familiarity(*arguments)
        scales = {scale for test, (_, scale) in answers.items() if test != CHECK}
        self.arrays["scale"] = np.array(scales.pop() if len(scales) == 1 else "")
        found = {"familiarity": _in_a_row(answers)}
        if "controls" in self.inputs:
            found["untrained"] = _in_a_row(simulate_familiarity(*arguments, hears=False))
        return found

    def _traced(self, *arguments: Any) -> Arrays:
        if (trace := simulate_trace(*arguments)) is None:
            return {}
        own = trace.expected[np.arange(len(trace.words)), trace.words]
        guessed = trace.expected[:, [*map(trace.vocabulary.index, self.inputs["guessed"])]]
        return {"words": trace.words, "expected": np.column_stack([own, guessed])}

    def _keep(self, name: str, candidate: int, run: int, values: np.ndarray) -> None:
        kept = self.arrays.get(name, np.empty((*self.shape, 0, *values.shape[1:])))
        if (lacking := len(values) - kept.shape[2]) > 0:
            more = np.full((*self.shape, lacking, *values.shape[1:]), np.nan)
            self.arrays[name] = kept = np.concatenate([kept, more], axis=2)
        kept[candidate, run, : len(values)] = values


def stimuli_of(recipe: Recipe) -> dict[str, Stimuli]:
    """By condition, with the test set `CHECK` if the inputs ask for `controls`."""
    found = {
        condition: Stimuli.from_json(heard["stimuli"])
        for condition, heard in recipe.inputs["conditions"].items()
    }
    if "controls" in recipe.inputs:
        return {condition: _with_check(stimuli) for condition, stimuli in found.items()}
    return found


def run_in_memory(recipe: Recipe) -> Arrays:
    runs = BatteryRuns(recipe)
    runs.advance(0, runs.total)
    return runs.arrays


def _with_check(stimuli: Stimuli) -> Stimuli:
    """The starts of some training strings, as long as a test string, against another order."""
    strings = (s for test in stimuli.tests.values() for s in test.grammatical.strings)
    length = max(len(string.split()) for string in strings)
    heard = list(dict.fromkeys(" ".join(s.split()[:length]) for s in stimuli.training.strings))
    foils = {}
    for string in heard[:: -(-len(heard) // MOST_CHECKED)]:
        words = string.split()
        for order in (words[1:] + words[:1], words[::-1]):  # backwards, unless that was heard too
            if " ".join(order) not in heard:
                foils[string] = " ".join(order)
    if not foils:
        return stimuli
    good, bad = by_first_word(list(foils)), by_first_word(list(foils.values()))
    pairs = [(good.strings.index(a), bad.strings.index(b)) for a, b in foils.items()]
    check = TestSet(good, bad, None, "discrimination", pairs=pairs)
    return replace(stimuli, tests=stimuli.tests | {CHECK: check})


def _in_a_row(answers: dict[str, tuple[np.ndarray, str]]) -> np.ndarray:
    return np.concatenate([answers[test][0] for test in sorted(answers)])
