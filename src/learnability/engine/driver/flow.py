"""All that the rule files need to know, so that they can hold no logic."""

import json
import math
import os
import re
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from learnability.engine.driver import ownership, resources
from learnability.engine.driver.dispatch import Dispatch
from learnability.engine.driver.internals import Request, ancient
from learnability.engine.driver.takeover import take_over
from learnability.engine.graph import Graph
from learnability.engine.learning.batches import BATCHES, Batch
from learnability.engine.learning.simulation import RESULTS, Cohort, Cost, Recipe, Simulation
from learnability.engine.record import crate_is_current
from learnability.engine.steps import PROJECT, Figure, Job, Step
from learnability.engine.storage.files import write_whole
from learnability.engine.storage.provenance import git_state
from learnability.engine.storage.receipts import FAULTS, PLAN, RUN, STATE
from learnability.engine.study import Plan
from learnability.errors import InputError, suggest
from learnability.inputs.roles import print_reading

STAMP = STATE / "out-of-date"
"""Every rule's input. It is new at each run, but counts as old for a job that is current."""

Wildcards = Any


def refuse(error: object) -> NoReturn:
    """End Snakemake with a message. It would turn any exception into a traceback."""
    sys.stdout.flush()
    print(f"Error: {error}", file=sys.stderr, flush=True)
    os._exit(2)


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        refuse(error)
    except OSError as error:
        refuse(f"{error.filename or Path.cwd()}: {error.strerror}.")


class Flow:
    """Gives each of Snakemake's rules its inputs and resources, from the plan and the steps."""

    def __init__(
        self,
        plan: Plan,
        steps: Mapping[str, Step],
        driver: bool,
        request: Callable[[], Request] = Request,
    ) -> None:
        """Snakemake reads the rules again inside each Slurm job, where `driver` is false.

        It knows the request only once it has read them all.
        """
        self.plan, self.driver, self.request = plan, driver, request
        self.recipes: dict[Path, Recipe] = {}
        with refusing():
            self.earlier = ownership.claims() if driver else []
            self.refusal = ownership.refusal(self.earlier)
            # A live run's stamp is left alone, for its jobs' outputs must be newer than it.
            self.stamp = STAMP.with_suffix(".meanwhile") if self.refusal else STAMP
            if driver:
                write_whole(self.stamp, uuid.uuid4().hex)
        self.unasked = Graph(plan, steps)

    @cached_property
    def graph(self) -> Graph:
        with refusing():
            return self.unasked.asking(self.request().targets)

    @cached_property
    def dispatch(self) -> Dispatch:
        with refusing():
            request = self.request()
        paths = [Path(os.path.normpath(each)) for each in request.targets]
        return Dispatch(self.graph, request.cores, paths, request.batching)

    # The steps.

    def pattern(self, step: Step) -> str:
        """A wildcard constraint that matches the studies and variants that have this step."""
        folders = (folder for name, folder in self.unasked.jobs if name == step.name)
        return "|".join(map(re.escape, folders)) or "(?!)"

    def inputs(self, step: Step) -> Callable[[Wildcards], list[str]]:
        """The step's files, and the stamp, which reruns it unless it is current."""

        def files(wildcards: Wildcards) -> list[str]:
            job = self._job(step, wildcards)
            if not self.driver:
                return [self._stamp(True, [])]
            with refusing():
                if step.check:
                    step.check(job.subject)
                learned = (path for cohort in job.cohorts for path in self.dispatch.needs(cohort))
                paths = dict.fromkeys([*job.tables, *self.graph.shown(job), *learned])
                return [*map(str, paths), self._stamp(bool(self.graph.receipt(job)), job.outputs)]

        return files

    def is_quick(self, step: Step) -> bool:
        """Whether a step may run on the driver's machine. If not, it goes to the queue."""
        jobs = (job for job in self.unasked.jobs.values() if job.step is step)
        return not any(job.parts or job.cost.seconds > resources.LOCAL_SECONDS for job in jobs)

    def step_cost(self, step: Step) -> Callable[[Wildcards], Cost]:
        return lambda wildcards: self._job(step, wildcards).cost

    def caption(self, figure: Figure, step: Step) -> str:
        """The path of a file with the figure's caption, which `snakemake --report` needs."""
        path = STATE / "captions" / f"{step.name}-{figure.name}.rst"
        if self.driver and not (path.exists() and path.read_bytes() == figure.caption.encode()):
            with refusing():
                write_whole(path, figure.caption)
        return str(path.resolve())

    # The learners and chains.

    def simulation(self, wildcards: Wildcards) -> Simulation:
        return self._cohort(wildcards).simulation(int(wildcards.number))

    def watch_simulation(self, wildcards: Wildcards) -> str:
        """An input that reruns a simulation when, and only when, its key has changed."""
        simulation = self.simulation(wildcards)
        self.recipes[simulation.recipe.path] = simulation.recipe
        with refusing():
            return self._stamp(
                not self.driver or self.graph.is_done(simulation), [simulation.result]
            )

    def simulation_cost(self, wildcards: Wildcards) -> Cost:
        return self._cohort(wildcards).cost

    def watch_batch(self, wildcards: Wildcards) -> str:
        """An input that always runs a batch, since one is planned only if it has work to do."""
        return self._stamp(not self.driver, [self._batch(wildcards).receipt])

    def batch_cost(self, wildcards: Wildcards) -> Cost:
        return self._batch(wildcards).cost

    def submissions(self, cap: int | None) -> int:
        """Retries enough for the longest job to finish under a cap on minutes, and some over."""
        if not (cap and self.driver):
            return 0
        longest = max(resources.minutes(cohort.cost) for cohort in self.unasked.cohorts.values())
        return 3 + math.ceil(longest / max(cap - 1, 0.5))

    # The named targets.

    def target_files(self, target: str, needs: str) -> list[str]:
        """The files of a named target. `needs` says what a config without this target lacks."""
        jobs = self.graph.of_target(target)
        if not jobs:
            refuse(f"the target '{target}' needs {needs} in config/config.yaml.")
        with refusing():
            # A report that is current now would be out of date without what this target adds.
            before = self.unasked
            showing = (job for job in before.jobs.values() if target in job.step.shows)
            jobs += filter(before.receipt, showing)
        return [str(path) for job in jobs for path in job.outputs]

    def watch_crate(self, wildcards: Wildcards) -> str:
        with refusing():
            return self._stamp(not self.driver or crate_is_current(self.graph), [])

    def start(self, saved_plan: bytes, job_name: str, remote: bool) -> None:
        """Claim the folder, stop what an interrupted run left going, and fix the plan."""
        with refusing():
            if self.refusal:
                raise self.refusal
            take_over(self.earlier, job_name, remote)
            for study in self.plan.main:
                print_reading(study.name, study.columns_to_check, study.remarks)
            for folder in (BATCHES, FAULTS):
                shutil.rmtree(folder, ignore_errors=True)
            for batch in self.dispatch.batches.values():
                self.recipes |= {
                    simulation.recipe.path: simulation.recipe for simulation in batch.simulations
                }
                batch.write()
            for recipe in self.recipes.values():
                recipe.write()
            write_whole(PLAN, saved_plan)
            run = {"checkpoint_seconds": self.plan.checkpoint_seconds, "git": git_state()}
            write_whole(RUN, json.dumps(run))

    def check_paths(self, arguments: list[str]) -> None:
        """Refuse a file of ours that its study lacks. Snakemake might call an old copy current."""
        graph = self.unasked
        ours = tuple(f"/{name}" for step in graph.steps.values() for name in step.files)
        for path in (Path(os.path.normpath(each)) for each in arguments if self.driver):
            in_results = path.parts[:1] == RESULTS.parts and len(path.parts) > 2
            study = self.plan.studies.get(path.parts[1]) if in_results else None
            made = path in graph.makers or graph.simulation(path)
            if study and not made and path.as_posix().endswith((*ours, ".h5")):
                known = [cohort.simulation(1).result for cohort in study.all_cohorts]
                known += [each for each, job in graph.makers.items() if job.subject is study]
                refuse(
                    f"{path} is not a file of the study '{study.name}' (kind: "
                    f"{study.settings.kind}) as it is now set. "
                    + suggest(str(path), map(str, known))
                )

    def _job(self, step: Step, wildcards: Wildcards) -> Job:
        return self.graph.jobs[step.name, wildcards.get("study", PROJECT)]

    def _cohort(self, wildcards: Wildcards) -> Cohort:
        cohort = self.graph.cohorts.get(wildcards.stem)
        if cohort is None or int(wildcards.number) > cohort.size:
            refuse(f"the config has no results/{wildcards.stem}-{wildcards.number}.h5.")
        return cohort

    def _batch(self, wildcards: Wildcards) -> Batch:
        return self.dispatch.batches.get(wildcards.batch) or Batch.read(wildcards.batch)

    def _stamp(self, current: bool, outputs: list[Path]) -> str:
        if current:
            return ancient(str(self.stamp))
        # Snakemake compares dates, so a stale file from a clock that ran ahead would look new.
        stamped = self.stamp.stat().st_mtime
        for path in outputs:
            if not self.refusal and path.exists() and path.stat().st_mtime >= stamped:
                os.utime(path, (stamped - 2, stamped - 2))
        return str(self.stamp)
