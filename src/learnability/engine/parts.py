"""Sharing a long step among jobs. Each takes some simulations or repeats, and rows are joined."""

import math
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from gzip import GzipFile
from pathlib import Path

from learnability.engine.files import Files
from learnability.engine.learning.simulation import Cohort, Cost

PARTS = "/parts/"
"""What stands between a study's folder and a part's number."""
PART_SECONDS, MOST_PARTS = 60, 100
REPEATS_SECONDS = 5 * PART_SECONDS
"""A part that takes some repeats still reads every input, so it is made longer."""
JOINING_SHARE = 0.02
"""What joining the parts costs, as a share of making them."""

Cohorts = Mapping[str, Sequence[Cohort]]
"""Lists of cohorts, by the name of the step's parameter that takes each."""


def count_parts(cost: Cost, cohorts: Cohorts, repeats: int) -> int:
    """0 for work that fills under three jobs. The cores play no part, so any run has the same."""
    seconds = REPEATS_SECONDS if repeats else PART_SECONDS
    count = min(math.floor(cost.seconds / seconds), MOST_PARTS, repeats or _total(cohorts))
    return count if count >= 3 else 0


def repeats_of_part(repeats: list[int], number: int, count: int) -> list[int]:
    return repeats[len(repeats) * (number - 1) // count : len(repeats) * number // count]


def cohorts_of_part(cohorts: Cohorts, number: int, count: int) -> dict[str, list[Cohort]]:
    """Cut all the simulations, in order, into `count` runs, and give one. Numbers start at 1."""
    start, stop = (_total(cohorts) * n // count for n in (number - 1, number))
    found: dict[str, list[Cohort]] = {name: [] for name in cohorts}
    before = 0
    for name, listed in cohorts.items():
        for cohort in listed:
            first, last = max(1, start - before + 1), min(cohort.size, stop - before)
            if first <= last:
                found[name].append(replace(cohort, first=first, size=last))
            before += cohort.size
    return found


def join_tables(files: Files, name: str, parts: Sequence[Path]) -> None:
    """Write the rows of each of these tables in turn, under their one header."""
    from learnability.engine.storage.tidy import packing  # pandas is slow to import

    first_header = b""
    with files.create(name) as file, packing(file, name) as joined:
        for path in parts:
            with files.open(path) as stored:
                rows = GzipFile(fileobj=stored) if name.endswith(".gz") else stored
                header = rows.readline()
                if not first_header:
                    joined.write(first_header := header)
                if header != first_header:
                    raise ValueError(f"{path} has other columns than {parts[0]}.")
                shutil.copyfileobj(rows, joined)


def _total(cohorts: Cohorts) -> int:
    return sum(cohort.size for listed in cohorts.values() for cohort in listed)
