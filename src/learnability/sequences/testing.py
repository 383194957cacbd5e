"""Getting each trained learner's answers to its tests."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from learnability.engine.files import Files
from learnability.engine.learning.simulation import Simulation
from learnability.engine.storage.hdf5 import Arrays
from learnability.errors import InputError, naming
from learnability.learners import catalogue
from learnability.learners.arrays import group, in_group
from learnability.learners.contract import Learner, Network, has
from learnability.learners.faults import blaming, checked_number
from learnability.learners.heard import StartingPoint
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.scoring import (
    PERCENTAGES,
    Answers,
    take_test,
    trained_percentages,
    word_probabilities,
)
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.training import create, restore

MOST_CHUNKS = 100
Chunks = dict[str, float]


def with_stimuli(
    cohorts: list[LearnerCohort], conditions: list[Condition]
) -> Iterator[tuple[LearnerCohort, Stimuli]]:
    by_name = {condition.name: condition for condition in conditions}
    for cohort in cohorts:
        yield cohort, Stimuli.of(by_name[cohort.condition], cohort.reset_at_test)


def answers(
    files: Files,
    cohort: LearnerCohort,
    stimuli: Stimuli,
    simulation: Simulation,
    words: bool = True,
) -> tuple[dict[str, Answers], Chunks]:
    """By test set; and its chunks in the end. `words` asks for each word's probability too.

    A learner that could not save its state answered as each phase ended.
    """
    arrays, inputs = files.result(simulation), cohort.recipe.inputs
    found: dict[str, Answers] = {}
    if "exam" in inputs:
        names, weights = (arrays[f"chunks/{name}"].tolist() for name in ("strings", "weights"))
        return stored_answers(arrays, stimuli), dict(zip(names, weights, strict=True))
    with naming(simulation.name):
        for phase, of_phase in stimuli.by_phase.items():
            learner = trained(cohort, stimuli, simulation.number, kept_after(arrays, phase))
            found |= answer(
                learner, cohort.model, of_phase, simulation.number, cohort.hears_pause, words
            )
            if not phase:
                chunks = _chunks(learner, cohort.model)
    return {name: found[name] for name in stimuli.tests}, chunks


def kept_after(arrays: Arrays, phase: int) -> Arrays:
    return group(arrays, f"after/{phase}") if phase else arrays


def untrained(cohort: LearnerCohort, stimuli: Stimuli, seed: int) -> Learner:
    if catalogue.version(cohort.model) != cohort.recipe.version:
        raise InputError(
            f"the learner {cohort.model} was edited after this run began. "
            "Run the same command again."
        )
    inputs = cohort.recipe.inputs
    if issubclass(catalogue.load(cohort.model), Network):
        # Its weights hold nothing of the coded words that it never heard, so it can take them now.
        inputs = {
            "words": stimuli.lexicon.words,
            "codes": stimuli.lexicon.codes,
            "pause": stimuli.pause,
        }
    given = {name: inputs[name] for name in ("codes", "pause") if name in inputs}
    return create(cohort.model, inputs["words"], seed, cohort.options | given)


def trained(cohort: LearnerCohort, stimuli: Stimuli, seed: int, arrays: Arrays) -> Learner:
    learner = untrained(cohort, stimuli, seed)
    restore(learner, cohort.model, arrays)
    return learner


def answer(
    learner: Learner, model: str, stimuli: Stimuli, seed: int, with_pause: bool, words: bool = False
) -> dict[str, Answers]:
    """One sitting. `seed` is that of the order in which the learner heard the strings."""
    starts = (
        stimuli.starting_points(seed) if has(type(learner), "settle") else [StartingPoint([], 1)]
    )
    learned, found = trained_percentages(learner, model, stimuli, seed, with_pause, starts), {}
    for name, items in stimuli.items.items():
        found[name] = take_test(learner, model, items, seed, with_pause, starts)
        found[name].percentages["trained"] = learned[name]
        if words:
            chances = word_probabilities(learner, model, items, with_pause, starts)
            found[name] = replace(found[name], probabilities=chances)
    return found


def answer_now(
    learner: Learner, model: str, inputs: dict[str, Any], seed: int, phase: int
) -> Arrays:
    """What `answers` reads back, for the tests that follow this phase."""
    of_phase, with_pause = (
        Stimuli.from_json(inputs["exam"]).by_phase.get(phase),
        bool(inputs.get("pause")),
    )
    found = answer(learner, model, of_phase, seed, with_pause, words=True) if of_phase else {}
    chunks = _chunks(learner, model)
    listed = {"strings": np.array(list(chunks), str), "weights": np.array([*chunks.values()])}
    return as_arrays(found) | in_group("chunks", listed)


def as_arrays(found: dict[str, Answers]) -> Arrays:
    arrays: Arrays = {}
    for index, name in enumerate(sorted(found)):
        percentages = np.array([found[name].percentages[score] for score in PERCENTAGES])
        arrays |= in_group(f"tests/{index}", vars(found[name]) | {"percentages": percentages})
    return arrays


def stored_answers(arrays: Arrays, stimuli: Stimuli) -> dict[str, Answers]:
    found = {}
    for phase, of_phase in stimuli.by_phase.items():
        for index, name in enumerate(sorted(of_phase.tests)):
            own = group(kept_after(arrays, phase), f"tests/{index}")
            percentages = dict(zip(PERCENTAGES, own["percentages"], strict=True))
            found[name] = Answers(own["familiarity"], percentages, own["probabilities"])
    return {name: found[name] for name in stimuli.tests}


def _chunks(learner: Learner, model: str) -> Chunks:
    """The strongest."""
    with blaming(model, "in chunks()"):
        given = {" ".join(chunk.split()): weight for chunk, weight in learner.chunks().items()}
    weights = {c: checked_number(model, f"'{c}' in chunks()", w) for c, w in given.items()}
    return dict(sorted(weights.items(), key=lambda each: (-each[1], each[0]))[:MOST_CHUNKS])
