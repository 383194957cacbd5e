"""From a language, its tests and a model to that model's answers, with no file and no config."""

from typing import Any

import numpy as np

from learnability.engine.learning.simulation import Recipe
from learnability.learners import catalogue
from learnability.sequences.answers import Answers
from learnability.sequences.cohorts import learner_inputs
from learnability.sequences.kept_answers import kept_answers
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.testing import Tester
from learnability.sequences.trace import Trace
from learnability.sequences.training import LearnerTraining, hear


def simulate(
    stimuli: Stimuli,
    model: str,
    options: dict[str, Any],
    epochs: int,
    seed: int,
    order_seed: int | None = None,
) -> dict[str, Answers]:
    """A learner hears the stimuli and takes their tests. Gives its answers, by test set.

    `epochs` are those of the last phase. `seed` is the learner's own, and also orders the strings
    unless `order_seed` is given. A study's jobs do the same in pieces, so that they can be resumed.
    """
    training = start_training(stimuli, model, options, epochs, seed, order_seed)
    training.advance(0, training.total)
    return answers_after(training)


def simulate_familiarity(
    stimuli: Stimuli,
    model: str,
    options: dict[str, Any],
    epochs: int,
    seed: int,
    *,
    hears: bool = True,
) -> dict[str, tuple[np.ndarray, str]]:
    """Just `simulate`'s familiarities and their scale. Unless it `hears`, it is untrained."""
    training = start_training(stimuli, model, options, epochs, seed)
    found: dict[str, tuple[np.ndarray, str]] = {}
    for number, heard in enumerate(training.phases, start=1):
        if hears:
            hear(training.learner, model, heard, 0, heard.total)
        if of_phase := stimuli.by_phase.get(number % len(training.phases)):
            tester = Tester(training.learner, model, of_phase, seed)
            found |= {test: tester.familiarity(test) for test in of_phase.tests}
    training.check_sharing()
    return found


def simulate_trace(
    stimuli: Stimuli,
    model: str,
    options: dict[str, Any],
    epochs: int,
    seed: int,
    order_seed: int | None = None,
) -> Trace | None:
    """Like `simulate`, but gives what the learner expected before each word, if it can say."""
    return start_training(stimuli, model, options, epochs, seed, order_seed).trace()


def start_training(
    stimuli: Stimuli,
    model: str,
    options: dict[str, Any],
    epochs: int,
    seed: int,
    order_seed: int | None = None,
    scrambled: bool = False,
) -> LearnerTraining:
    """The first half of `simulate`, for work that may be stopped before `answers_after`."""
    settings = {"model": model, "options": options, "order": stimuli.training_order}
    inputs = learner_inputs(catalogue.load(model), stimuli)
    if scrambled:
        inputs["scrambled"] = True
    recipe = Recipe("learner", "", "", epochs, settings, inputs)
    return LearnerTraining(recipe, seed, order_seed, stimuli)


def answers_after(training: LearnerTraining) -> dict[str, Answers]:
    """The answers of a learner from `start_training` that has heard everything, by test set."""
    stimuli, scale = training.stimuli, type(training.learner).scale
    assert stimuli is not None
    arrays = training.for_tests(0) | training.earlier
    return {test: kept_answers(arrays, stimuli, test, scale) for test in stimuli.tests}
