"""From a language, its tests and a model to that model's answers, with no file and no config."""

from typing import Any

import numpy as np

from learnability.engine.learning.simulation import Recipe
from learnability.learners import catalogue
from learnability.sequences.answers import Answers, Detail
from learnability.sequences.cohorts import learner_inputs
from learnability.sequences.kept_answers import kept_answers
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.testing import Tester, untrained_answers
from learnability.sequences.trace import Trace
from learnability.sequences.training import LearnerTraining


def simulate(
    stimuli: Stimuli,
    model: str,
    options: dict[str, Any],
    epochs: int,
    seed: int,
    order_seed: int | None = None,
    detail: Detail = "words",
) -> dict[str, Answers]:
    """A learner hears the stimuli and takes their tests. Gives its answers, by test set.

    `epochs` are those of the last phase. `seed` is the learner's own, and also orders the strings
    unless `order_seed` is given. A study's jobs do the same in pieces, so that they can be resumed.
    """
    training = start_training(stimuli, model, options, epochs, seed, order_seed, detail=detail)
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
    if hears:
        found = simulate(stimuli, model, options, epochs, seed, detail="familiarity")
    else:
        learner = start_training(stimuli, model, options, epochs, seed).learner
        found = untrained_answers(learner, model, stimuli, seed, "familiarity")
    return {test: (answers.familiarity, answers.scale) for test, answers in found.items()}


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
    detail: Detail = "words",
) -> LearnerTraining:
    """The first half of `simulate`, for work that may be stopped before `answers_after`."""
    settings = {"model": model, "options": options, "order": stimuli.training_order}
    inputs = learner_inputs(catalogue.load(model), stimuli)
    if scrambled:
        inputs["scrambled"] = True
    recipe = Recipe("learner", "", "", epochs, settings, inputs)
    return LearnerTraining(recipe, seed, order_seed, stimuli, detail)


def answers_after(training: LearnerTraining) -> dict[str, Answers]:
    """The answers of a learner from `start_training` that has heard everything, by test set."""
    stimuli, scale = training.stimuli, type(training.learner).scale
    assert stimuli is not None
    found = {}
    if of_last := stimuli.by_phase.get(0):
        tester = Tester(training.learner, training.model, of_last, training.order_seed)
        found = tester.all_answers(training.detail)
    return {  # the tests that follow an earlier phase were taken then
        test: found.get(test) or kept_answers(training.earlier, stimuli, test, scale)
        for test in stimuli.tests
    }
