"""The time and memory that a job asks for."""

import math

from learnability.engine.learning.simulation import Cost

LOCAL_SECONDS = 120  # more work than this does not belong on a login node
START_MINUTES = 3
BASE_MB = 800  # the job itself, and the two Snakemake processes around it


def minutes(cost: Cost, attempt: int = 1) -> int:
    """A job that ran out of time asks for more, since a cost is only an estimate."""
    return (START_MINUTES + math.ceil(cost.seconds / 60)) * min(attempt, 4)


def megabytes(cost: Cost) -> int:
    return BASE_MB + math.ceil(cost.megabytes)
