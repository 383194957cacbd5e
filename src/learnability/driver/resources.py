"""The time and memory that a job asks for, from the size of its work."""

import math

from learnability.jobs.learning.task import Problem
from learnability.study.plan import SequenceStudy, Study

# Rates of a slow node: about a quarter of those in docs/performance.md.
SECONDS_PER_WEIGHT_UPDATE = 6e-10
SECONDS_PER_SWEEP = 3e-7
SECONDS_PER_CELL_STEP = 2e-6
START_MINUTES = 3
BASE_MB = 800  # the job itself, and the two Snakemake processes around it
SNAPSHOTS = 35


def minutes(problem: Problem) -> int:
    if problem.kind == "chain":
        counts = problem.inputs["counts"]
        seconds = problem.length * len(counts[0]) * (10 + min(len(counts), 500))
        seconds *= SECONDS_PER_CELL_STEP
    else:
        pairs = zip(problem.inputs["strings"], problem.inputs["repeats"], strict=True)
        sweeps = problem.length * sum(len(string) * count for string, count in pairs)
        seconds = sweeps * (SECONDS_PER_SWEEP + _weights(problem) * SECONDS_PER_WEIGHT_UPDATE)
    return START_MINUTES + math.ceil(seconds / 60)


def megabytes(problem: Problem) -> int:
    """A checkpoint is in memory about four times over while it is written."""
    if problem.kind == "chain":
        size = 8 * problem.length * (len(problem.inputs["counts"][0]) + 1)
    else:
        size = 4 * (_weights(problem) * SNAPSHOTS + len(problem.inputs["words"]) * _width(problem))
    return BASE_MB + math.ceil(4 * size / 1e6)


def scoring_minutes(study: Study) -> int:
    assert isinstance(study, SequenceStudy)
    words = sum(
        strings.sweeps(condition.settings.pause) * len(condition.lexicon.words)
        for condition in study.conditions
        for test in condition.tests.values()
        for strings in (test.grammatical, test.ungrammatical)
    )
    return START_MINUTES + math.ceil(study.settings.seeds * SNAPSHOTS * words * 3e-7 / 60)


def _width(problem: Problem) -> int:
    codes = problem.inputs["codes"]
    return len(codes[0] if codes else problem.inputs["words"])


def _weights(problem: Problem) -> int:
    hidden = problem.settings["hidden"]
    return hidden * (hidden + 2 * _width(problem))
