"""The jobs of a plan, and which are current. That is judged by content, and never by dates."""

from collections.abc import Collection, Iterator, Mapping
from copy import copy
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from learnability.engine.learning.job import is_done
from learnability.engine.learning.simulation import RESULTS, Cohort, Simulation
from learnability.engine.steps import Job, Step
from learnability.engine.storage.files import sha256
from learnability.engine.storage.provenance import module_hash
from learnability.engine.storage.receipts import Receipt, read_receipt
from learnability.engine.study import Plan, is_variant


class Graph:
    """Every job, and whether it is current. Files are read once: after a change, make a new one."""

    def __init__(self, plan: Plan, steps: Mapping[str, Step]) -> None:
        self.plan, self.steps, self.asked = plan, steps, {"all"}
        self.jobs = {
            (step.name, folder): Job(step, subject, folder)
            for step in steps.values()
            for folder, subject in step.subjects_in(plan).items()
            if step.when(subject)
        }
        parts = [part for job in self.jobs.values() for part in job.parts]
        self.jobs |= {(part.step.name, part.folder): part for part in parts}
        self.hash = cache(_hash)
        self.receipt = cache(self._receipt)
        self._done: dict[str, bool] = {}

    def asking(self, targets: Collection[str]) -> Self:
        """The same jobs, in a run that is about to make these named targets."""
        graph = copy(self)
        graph.asked, graph.receipt = {*self.asked, *targets}, cache(graph._receipt)
        return graph

    @cached_property
    def makers(self) -> dict[Path, Job]:
        return {path: job for job in self.jobs.values() for path in job.outputs}

    @cached_property
    def cohorts(self) -> dict[str, Cohort]:
        """Every cohort, by its stem. Of variants that share one, the one with the most seeds."""
        every = (cohort for study in self.plan.studies.values() for cohort in study.all_cohorts)
        return {cohort.stem: cohort for cohort in sorted(every, key=lambda cohort: cohort.size)}

    def simulation(self, path: Path) -> Simulation | None:
        """The simulation that has this result."""
        stem, _, number = path.as_posix().removeprefix(f"{RESULTS}/").rpartition("-")
        cohort, number = self.cohorts.get(stem), number.removesuffix(".h5")
        if cohort and number.isdecimal() and 1 <= int(number) <= cohort.size:
            return cohort.simulation(int(number))
        return None

    def of_target(self, target: str, folder: str | None = None) -> list[Job]:
        """A named target's jobs, for one study or for all. Variants follow as their inputs."""
        return [
            job
            for job in self._main_jobs
            if job.step.target == target and folder in (None, job.folder)
        ]

    def shown(self, job: Job) -> list[Path]:
        """The inputs that a job takes from whole targets."""
        paths: list[Path] = []
        for target in job.step.shows:
            for folder in dict.fromkeys(other.folder for other in self._main_jobs):
                jobs = [other for other in self.of_target(target, folder) if other is not job]
                if target in self.asked or all(map(self.receipt, jobs)):
                    paths += [path for other in jobs for path in other.outputs]
        return paths

    def is_done(self, simulation: Simulation) -> bool:
        if simulation.name not in self._done:
            self._done[simulation.name] = is_done(simulation)
        return self._done[simulation.name]

    def done_simulations(self) -> Iterator[Simulation]:
        return (
            t for cohort in self.cohorts.values() for t in cohort.simulations if self.is_done(t)
        )

    def receipts(self) -> Iterator[Receipt]:
        return filter(None, map(self.receipt, self.jobs.values()))

    def _receipt(self, job: Job) -> Receipt | None:
        """The job's receipt, if the job is current: a fresh run would write the same outputs.

        The receipt must hold, the set of inputs must be the same, and each must be current too.
        """
        receipt = read_receipt(job.step.name, job.folder)
        if receipt is None or receipt.key != job.key:
            return None
        tables, files = job.tables + self.shown(job), receipt.inputs | receipt.outputs
        current = (
            all(module_hash(name) == known for name, known in receipt.code.items())
            and receipt.inputs.keys() == {path.as_posix() for path in job.inputs + tables}
            and all(
                self.is_done(simulation)
                for cohort in job.cohorts
                for simulation in cohort.simulations
            )
            and all(self.receipt(self.makers[path]) for path in tables)
            and all(self.hash(path) == known for path, known in files.items())
        )
        return receipt if current else None

    @cached_property
    def _main_jobs(self) -> list[Job]:
        return [job for job in self.jobs.values() if not (is_variant(job.folder) or job.whole)]


def _hash(path: str) -> str | None:
    return sha256(Path(path)) if Path(path).is_file() else None
