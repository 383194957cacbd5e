"""The time and memory that a job asks for, and how long it holds up a run."""

import math

from learnability.engine.learning.simulation import Cost

LOCAL_SECONDS = 120  # more work than this does not belong on a login node
START_MINUTES = 3
START_SECONDS = 4  # what a job is expected to cost on a slow node, besides its own work
BASE_MB = 800  # the job itself, and the two Snakemake processes around it
STEPS_IN_A_ROW = 6  # about how many lie between learning and the end of a run

Work = dict[int, tuple[str, float]]
"""Each job's rule and its seconds of work, by the job's number."""


def minutes(cost: Cost, attempt: int = 1) -> int:
    """A job that ran out of time asks for more, since a cost is only an estimate."""
    return (START_MINUTES + math.ceil(cost.seconds / 60)) * min(attempt, 4)


def megabytes(cost: Cost) -> int:
    return BASE_MB + math.ceil(cost.megabytes)


def expected_seconds(learning: Work, steps: Work, cores: int) -> dict[int, float]:
    """Each job's share of the time that a run takes, on so many cores or places in a queue.

    Learning fills all the cores. Steps fill few, since one waits for another. So they take at
    least as long as the longest job of each rule, one after another, and on a cluster a little of
    the work is much of the time.
    """
    longest: dict[str, float] = {}
    for rule, seconds in steps.values():
        longest[rule] = max(seconds, longest.get(rule, 0))
    one_by_one = sum(longest.values()) + START_SECONDS * min(len(longest), STEPS_IN_A_ROW)
    slowest = max((seconds + START_SECONDS for _, seconds in learning.values()), default=0)
    shares: dict[int, float] = {}
    for jobs, least in ((learning, slowest), (steps, one_by_one)):
        costs = {number: seconds + START_SECONDS for number, (_, seconds) in jobs.items()}
        total = sum(costs.values())
        shares |= {n: cost / total * max(least, total / cores) for n, cost in costs.items()}
    return shares
