"""Further runs of each learner, on the very streams that participants heard.

A seed gives both a stream and a learner's own random draws. A person shares the stream, but not
the draws, so one run would predict them no better than one PARSER predicts another.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from learnability.engine.learning.simulation import Cost
from learnability.people.records import Judgments
from learnability.sequences.answers import Answers
from learnability.sequences.cohorts import LearnerCohort, with_stimuli
from learnability.sequences.language.conditions import Condition
from learnability.sequences.simulate import simulate
from learnability.sequences.stimuli import Stimuli

RUNS = 20
RUNS_ALIKE = 3
"""A learner whose first runs all give the same answers draws nothing at random."""
MOST_WORDS = 50_000
"""Nobody hears more. A learner that does predicts everyone by all its seeds."""
COLUMNS = ["learner", "condition", "stream", "seed", "test", "string", "familiarity", "scale"]


def streams_heard(judgments: Judgments, cohort: LearnerCohort) -> list[int]:
    """The seeds whose streams people in a cohort's condition are known to have heard."""
    if cohort.words > MOST_WORDS:
        return []
    seeds = {trial.seed for trial in judgments.trials if trial.condition == cohort.condition}
    return sorted(seeds - {0})


def cost(judgments: Judgments, learners: list[LearnerCohort]) -> Cost:
    seconds = sum(RUNS * len(streams_heard(judgments, own)) * own.cost.seconds for own in learners)
    return Cost(seconds, max(own.cost.megabytes for own in learners))


def rows(
    judgments: Judgments, learners: list[LearnerCohort], conditions: list[Condition]
) -> Iterator[dict[str, Any]]:
    """The `COLUMNS`, for one run and test set at a time."""
    for cohort, stimuli in with_stimuli(learners, conditions):
        for stream in streams_heard(judgments, cohort):
            labels = {"learner": cohort.learner, "condition": cohort.condition, "stream": stream}
            for seed, run in enumerate(_runs(cohort, stimuli, stream), start=1):
                for test, found in run.items():
                    answers = {"string": found.items.texts, "familiarity": found.familiarity}
                    yield labels | {"seed": seed, "test": test} | answers | {"scale": found.scale}


def _runs(cohort: LearnerCohort, stimuli: Stimuli, stream: int) -> list[dict[str, Answers]]:
    def run(seed: int) -> dict[str, Answers]:
        return simulate(stimuli, cohort.model, cohort.options, cohort.recipe.length, seed, stream)

    runs = [run(seed) for seed in range(1, RUNS_ALIKE + 1)]
    first, *others = (np.concatenate([test.familiarity for test in own.values()]) for own in runs)
    if all(np.array_equal(first, other) for other in others):
        return runs[:1]
    return runs + [run(seed) for seed in range(RUNS_ALIKE + 1, RUNS + 1)]
