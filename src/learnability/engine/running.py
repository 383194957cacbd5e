"""Running steps: one as a job that leaves a receipt, or a whole study in memory."""

import json
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from learnability.engine.files import Files, MemoryFiles
from learnability.engine.graph import Graph
from learnability.engine.learning.procedure import FIRST_PIECE, pieces, procedure_for
from learnability.engine.learning.simulation import RESULTS, Simulation
from learnability.engine.steps import Job
from learnability.engine.storage.provenance import loaded_code, machine, now
from learnability.engine.storage.receipts import RUN, Receipt, hashes
from learnability.errors import naming

BRIEF_SECONDS = 0.01
"""In memory, a simulation that should take less is done in one piece."""


def run_job(job: Job, shown: list[Path], loaded_since: float, text: Collection[str]) -> None:
    """Run a step and write its receipt.

    `shown` has its inputs from whole targets. `loaded_since` is when the process started.
    `text` names the columns that hold text.
    """
    started, inputs = now(), hashes(job.inputs + shown)
    files = Files(RESULTS / job.folder, [*job.inputs, *shown, *job.outputs], text)
    job.run(files)
    provenance = json.loads(RUN.read_bytes())["git"] | machine()
    what = job.step.name, job.folder, job.key, loaded_code(loaded_since)
    Receipt(*what, inputs, hashes(job.outputs), started, now(), provenance).write()


def in_order(graph: Graph, jobs: Iterable[Job]) -> tuple[list[Simulation], list[Job]]:
    """All the simulations and jobs that these jobs need, each after those that it reads."""
    ordered: dict[Job, None] = {}

    def add(job: Job) -> None:
        if job not in ordered:
            for path in job.tables + graph.shown(job):
                add(graph.makers[path])
            ordered[job] = None

    for job in jobs:
        add(job)
    simulations = {
        t.name: t for job in ordered for cohort in job.cohorts for t in cohort.simulations
    }
    return list(simulations.values()), list(ordered)


def run_in_memory(
    simulations: list[Simulation], jobs: list[Job], text: Collection[str], contents: dict[Path, Any]
) -> Iterator[float]:
    """Put what each file would hold in `contents`. Yields the count of all that is done."""
    cohorts = (c for job in jobs for c in job.cohorts if c.cost.seconds < BRIEF_SECONDS)
    brief = {simulation.name for cohort in cohorts for simulation in cohort.simulations}
    for done, simulation in enumerate(simulations):
        with naming(simulation.name):
            procedure = procedure_for(simulation.recipe, simulation.number)
            first = procedure.total if simulation.name in brief else FIRST_PIECE
            for position in pieces(procedure, first=first):
                yield done + position / procedure.total
            contents[simulation.result] = procedure.result()
    for done, job in enumerate(jobs, start=len(simulations) + 1):
        files = MemoryFiles(RESULTS / job.folder, job.inputs + job.outputs, text, contents)
        job.run(files)
        yield done
