"""All that we use of Snakemake beyond its rules: its objects, its log and its Slurm plugin.

Little of this is promised to stay as it is. So no other module imports Snakemake, pyproject.toml
admits only the minor versions that we test, and a run checks for each part before any job starts.
"""

import importlib
import logging
import os
import re
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal

from snakemake.io import ancient as ancient

from learnability.engine.driver.slurm_watch import Ending, QueuedJob, SlurmWatch
from learnability.errors import InputError

_OF_MODULES = {
    "snakemake.cli": ["get_profile_dir"],
    "snakemake.dag": ["DAG.jobid", "DAG.jobs", "DAG.needrun_jobs"],
    "snakemake.jobs": [
        *("Job.attempt", "Job.is_local", "Job.is_shell", "Job.log", "Job.output"),
        *("Job.resources", "Job.restart_times", "Job.rule", "Job.wildcards"),
    ],
}
_OF_WORKFLOW = [
    *("dag", "get_rule", "global_resources", "is_main_process", "non_local_exec"),
    "deployment_settings.deployment_method",
    *("resource_settings.cores", "resource_settings.local_cores", "resource_settings.nodes"),
]
_OF_REQUEST = [
    *("dag_settings.forceall", "dag_settings.forcerun", "dag_settings.omit_from"),
    *("dag_settings.targets", "dag_settings.until", "group_settings.overwrite_groups"),
]
_OF_RUN = [
    *("dag.targetfiles", "executor_plugin.name", "scheduler._executor"),
    *("scheduler._open_jobs.release", "scheduler._schedule_reevalutation"),
]
_OF_SLURM = [
    *("check_active_jobs", "next_seconds_between_status_checks", "run_uuid"),
    *("report_job_error", "report_job_success"),
    "workflow.executor_settings.init_seconds_before_status_checks",
    "workflow.executor_settings.keep_successful_logs",
]
LONGEST_SLEEP_SECONDS = 5


def _require(holder: object, names: list[str]) -> None:
    for name in names:
        try:
            attrgetter(name)(holder)
        except AttributeError:
            raise InputError(
                f"this version of Snakemake, or of its Slurm plugin, has no '{name}', which "
                "learnability needs. Install learnability again, to get versions that fit."
            ) from None


@dataclass(frozen=True)
class PlannedJob:
    """A job that Snakemake has decided to run."""

    number: int
    rule: str
    wildcards: Any
    runs_here: bool
    """Whether it starts a command on this machine."""


class Snakemake:
    """The `workflow` object that a Snakefile is given."""

    def __init__(self, workflow: Any) -> None:
        for module, names in _OF_MODULES.items():
            _require(importlib.import_module(module), names)
        _require(workflow, _OF_WORKFLOW)
        self._workflow, self._timer = workflow, threading.Timer(0, lambda: None)
        self.is_driver: bool = workflow.is_main_process
        """Snakemake reads the rules again inside each job on a cluster, where this is false."""
        self.local_cores: int = workflow.resource_settings.local_cores or 1
        self.most_minutes: int | None = workflow.global_resources.get("runtime").value
        self.uses_conda = "conda" in map(str, workflow.deployment_settings.deployment_method)

    def describe_rule(self, name: str, purpose: str) -> None:
        self._workflow.get_rule(name).docstring = purpose

    # These are known once all the rules have been read.

    @property
    def is_remote(self) -> bool:
        return self._workflow.non_local_exec

    def request(self) -> "Request":
        _require(self._workflow, _OF_REQUEST)
        asked, limits = self._workflow.dag_settings, self._workflow.resource_settings
        named = {*asked.forcerun, *asked.until, *asked.omit_from}
        named |= set(self._workflow.group_settings.overwrite_groups)
        cores = limits.nodes if self.is_remote else limits.cores
        return Request(
            [*asked.targets, *(each for each in asked.forcerun if "/" in each)],
            cores or 1,  # options that run nothing, such as --dag, need no --cores
            # An option that forces, stops at or groups `train_network` needs jobs of that rule.
            batching=not (asked.forceall or "train_network" in named),
        )

    def planned_jobs(self) -> list[PlannedJob]:
        dag = self._workflow.dag
        return [
            PlannedJob(dag.jobid(job), job.rule.name, job.wildcards, job.is_local and job.is_shell)
            for job in dag.needrun_jobs()
        ]

    def outputs(self) -> set[Path]:
        """The files of all the jobs that the targets need, whether or not those had to run."""
        return {Path(path) for job in self._workflow.dag.jobs for path in job.output}

    def target_files(self) -> set[Path]:
        return set(map(Path, self._workflow.dag.targetfiles))

    # These are for the start of a run.

    def start(self, resubmit_faults: bool) -> str:
        """Put our timer and Slurm watch in place. Give the name of the run's Slurm jobs, if any."""
        _require(self._workflow, _OF_RUN)
        scheduler = self._workflow.scheduler
        scheduler._schedule_reevalutation = self._wake_scheduler_later
        if self._workflow.executor_plugin.name != "slurm":
            return ""
        return SlurmPlugin(scheduler._executor, resubmit_faults).watch.name

    def _wake_scheduler_later(self, seconds: float) -> None:
        """Under `--max-jobs-per-timespan`, the scheduler must look again when it may start more.

        Snakemake starts one more timer for each finished job, which slows a long run, and waits
        for them all before it exits, which may take the whole timespan. One is enough.
        """
        self._timer.cancel()
        wake = self._workflow.scheduler._open_jobs.release
        self._timer = threading.Timer(min(seconds, LONGEST_SLEEP_SECONDS), wake)
        self._timer.daemon = True
        self._timer.start()


@dataclass(frozen=True)
class Request:
    """What the user asked of Snakemake."""

    targets: list[str] = field(default_factory=list)
    """Names or paths."""
    cores: int = 1
    batching: bool = True


def run_snakemake() -> None:
    """Its command, without the opening line about our profile, on which no user can act."""
    from snakemake import cli

    def say(*words: object, **options: Any) -> None:
        if not any("for setting default command line arguments" in str(each) for each in words):
            print(*words, **options)

    vars(cli)["print"] = say
    cli.main()


def profile_file(profile: str) -> Path | None:
    """The file that `--profile` would read."""
    from snakemake.cli import get_profile_dir

    found = get_profile_dir(profile)
    return found[1] if found else None


class SlurmPlugin:
    """The plugin submits the jobs, but our watch takes the place of its check on them."""

    def __init__(self, executor: Any, resubmit_faults: bool) -> None:
        _require(executor, _OF_SLURM)
        self.executor, self.settings = executor, executor.workflow.executor_settings
        shortest_pause = self.settings.init_seconds_before_status_checks
        self.watch = SlurmWatch(executor.run_uuid, shortest_pause, resubmit_faults)
        executor.check_active_jobs = self.check_active_jobs

    async def check_active_jobs(self, submitted: list[Any]) -> AsyncIterator[Any]:
        """Report the jobs that have ended, and yield the others."""
        jobs = {self._queued(each): each for each in submitted}
        endings = self.watch.endings(list(jobs))
        self.executor.next_seconds_between_status_checks = self.watch.pause
        for job, each in jobs.items():
            if job in endings:
                self._report(each, endings[job])
            else:
                yield each

    def _queued(self, submitted: Any) -> QueuedJob:
        job = submitted.job
        # The plugin sends a job to the cluster that the first of these resources names.
        named = (job.resources.get(key) for key in ("cluster", "clusters", "slurm_cluster"))
        cluster = next(filter(None, named), os.environ.get("SBATCH_CLUSTERS", ""))
        return QueuedJob(str(cluster), str(submitted.external_jobid), tuple(map(str, job.log)))

    def _report(self, submitted: Any, ending: Ending) -> None:
        slurm_log = submitted.aux["slurm_logfile"]
        if not ending.failure:
            self.executor.report_job_success(submitted)
            if not self.settings.keep_successful_logs:
                with suppress(OSError):
                    slurm_log.unlink()
            return
        if ending.is_final:
            submitted.job.attempt = submitted.job.restart_times + 1
        self.executor.report_job_error(submitted, msg=ending.failure, aux_logs=[str(slurm_log)])


# Snakemake's log.


@dataclass(frozen=True)
class Message:
    """What a record in the log tells us. `unknown` is for one that we do not recognise."""

    kind: Literal[
        "started",
        "finished",
        "failed",
        "killed",
        "nothing to do",
        "stopping",
        "routine",
        "unknown",
    ]
    jobs: tuple[int, ...] = ()
    """The numbers of the jobs that started or finished."""
    rule: str = ""
    logs: tuple[str, ...] = ()
    cause: str = ""
    """Of a job that failed: its rule, its logs and, only on a cluster, what became of it."""


_ROUTINE_EVENTS = {
    *("run_info", "workflow_started", "shellcmd", "job_info", "group_info"),
    *("resources_info", "debug_dag", "progress", "rulegraph"),
}
_ROUTINE_OPENINGS = (
    *("Assuming unrestricted", "Building DAG", "host: ", "Using shell", "Provided ", "Processed "),
    *("Rules claiming", "Conda environments: ignored", "Singularity containers: ignored"),
    *("Group jobs: inactive", "Select jobs", "Execute ", "Finished jobid", "Touching output"),
    *("Activating conda", "Removing output files", "Trying to restart", "Job rate limit"),
    *("Shutting down", "Will exit after", "Complete log", "Elapsed time", "Config file "),
    *("SLURM run ID", "Cleaning up SLURM", "Submitted ", "MinJobAge"),
)
_SAID_ALREADY = re.compile(
    r"non-zero exit status (1|2|130)\."  # the job has said what went wrong, or was told to stop
    r"|At least one job did not complete|Exiting because a job|--keep-incomplete mode"
    r"|has been submitted with SLURM jobid|^\s*(\[[\w :]+\]\s*)?$"  # or only the time
)
_KILLED = re.compile(r"exit status (134|135|137|139)\.|died with <Signals\.SIG(ABRT|BUS|KILL|SEGV)")


def read_message(record: logging.LogRecord) -> Message:
    try:
        return _read_message(record)
    except (KeyError, TypeError, ValueError):  # an event that we know, in a form that we do not
        return Message("unknown")


def _read_message(record: logging.LogRecord) -> Message:
    fields, text = vars(record), record.getMessage()
    event = str(getattr(fields.get("event"), "value", fields.get("event") or ""))
    if event == "job_started":
        return Message("started", tuple(map(int, fields["jobs"])))
    if event == "job_finished":
        return Message("finished", (int(fields["job_id"]),))
    if event == "job_error":
        logs, cause = tuple(fields["log"]), fields["rule_msg"] or ""
        return Message("failed", rule=fields["rule_name"], logs=logs, cause=cause)
    if text.startswith("Nothing to be done"):
        return Message("nothing to do")
    if text.startswith("Terminating processes"):
        return Message("stopping")
    if _KILLED.search(text):
        return Message("killed")
    is_routine = event in _ROUTINE_EVENTS or text.startswith(_ROUTINE_OPENINGS)
    if (is_routine and record.levelno < logging.WARNING) or _SAID_ALREADY.search(text):
        return Message("routine")
    return Message("unknown")


def filter_terminal(is_shown: Callable[[Message], bool]) -> None:
    """Have Snakemake print only some of its log. Its log file still gets all."""
    for handler in logging.getLogger("snakemake.logging").handlers:
        if not isinstance(handler, logging.FileHandler):
            handler.addFilter(lambda record: is_shown(read_message(record)))


def log_files() -> list[str]:
    handlers = logging.getLogger("snakemake.logging").handlers
    return [each.baseFilename for each in handlers if isinstance(each, logging.FileHandler)]
