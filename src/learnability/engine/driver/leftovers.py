"""Clearing up after a run that was killed: its jobs, and its half-written files."""

import logging
import shlex
import signal
import time
from contextlib import suppress
from pathlib import Path

import psutil

from learnability.engine.driver import slurm
from learnability.engine.learning.simulation import RESULTS
from learnability.engine.storage.checkpoints import CHECKPOINTS
from learnability.engine.storage.files import PARTIAL
from learnability.engine.storage.receipts import STATE
from learnability.errors import InputError

TOKEN = "LEARNABILITY_RUN"
SLURM_PREFIX = "learnability_"  # as in profiles/slurm
SLURM_LOGS = Path(".snakemake/slurm_logs")
WAIT_SECONDS = 300

log = logging.getLogger(__name__)


def interrupt_own_jobs(*_: object) -> None:
    """A handler for SIGINT. Snakemake counts on a terminal to send that to its jobs as well."""
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.send_signal(signal.SIGINT)
    raise KeyboardInterrupt


def stop_local_jobs(tokens: set[str]) -> None:
    """Stop what earlier runs, with these tokens, left going. Jobs save checkpoints as they go."""
    if jobs := _processes(tokens):
        log.warning("Stopping the jobs that an interrupted run left going.")
        _stop(jobs, seconds=60)


def stop_workers(token: str) -> None:
    """At the end of a run, stop the processes that its learners started and left."""
    _stop(_processes({token}), seconds=5)


def _processes(tokens: set[str]) -> list[psutil.Process]:
    """The processes that carry one of these tokens, but for this one and its parents."""
    own = psutil.Process()
    spared = {own.pid, *(parent.pid for parent in own.parents())}
    return [
        process
        for process in psutil.process_iter(["environ"])
        if (process.info["environ"] or {}).get(TOKEN) in tokens and process.pid not in spared
    ]


def _stop(jobs: list[psutil.Process], seconds: float) -> None:
    """Ask processes to end, and kill any that has not done so in time."""
    for process in jobs:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            process.terminate()
            process.resume()  # in case of Ctrl-Z
    deadline = time.monotonic() + seconds
    for process in jobs:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.1)
            process.kill()


def stop_slurm_jobs(names: set[str]) -> None:
    """Cancel this folder's jobs, and wait until they have saved their checkpoints and gone."""
    jobs = queued_jobs(names)
    if not jobs:
        return
    log.warning("Cancelling Slurm jobs that an interrupted run left going: %s", _numbers(jobs))
    for cluster, numbers in jobs.items():
        with suppress(slurm.NoAnswer):  # a job may have just ended; any that stays is named below
            slurm.cancel(cluster, numbers)
    deadline = time.monotonic() + WAIT_SECONDS
    while jobs := queued_jobs(names):
        if time.monotonic() > deadline:
            raise InputError(
                "jobs of an earlier run are still in the queue. End them with "
                f"'{_scancel(jobs)}', and run the same command again."
            )
        time.sleep(2)


def queued_jobs(names: set[str]) -> dict[str, list[str]]:
    """The Slurm jobs of this folder's runs, by cluster.

    `names` are those that the runs noted. Without a note, a job is known by its prefix and log.
    """
    layout = "--Format=Cluster:100 ,JobArrayID:40 ,Name:100 ,STDOUT:4096"
    try:
        here = _our_jobs(slurm.squeue("", layout), names)
    except slurm.NoAnswer as reason:
        raise InputError(
            "squeue does not answer, so it is not possible to tell whether an earlier run still "
            f"has jobs in the queue ({reason}). If Slurm is not used here any more, go on with:\n"
            f"    rm -r {shlex.quote(str(STATE.resolve() / 'runs'))}"
        ) from None
    try:
        everywhere = _our_jobs(slurm.squeue("all", layout), names)
    except slurm.NoAnswer as failure:  # there is only this cluster, or one of the others is down
        everywhere = _our_jobs(failure.printed, names)
    jobs: dict[str, list[str]] = {}
    for cluster, number in sorted(here | everywhere):
        jobs.setdefault("" if (cluster, number) in here else cluster, []).append(number)
    return jobs


def _our_jobs(listing: str, names: set[str]) -> set[tuple[str, str]]:
    logs = SLURM_LOGS.resolve()
    rows = (line.strip().split(maxsplit=3) for line in listing.splitlines())
    return {
        (cluster, number.partition("_[")[0])
        for cluster, number, name, output in (row for row in rows if len(row) == 4)
        if name in names
        or (name.startswith(SLURM_PREFIX) and logs in Path(output).resolve().parents)
    }


def _numbers(jobs: dict[str, list[str]]) -> str:
    return " ".join(number for numbers in jobs.values() for number in numbers)


def _scancel(jobs: dict[str, list[str]]) -> str:
    commands = (slurm.cancel_command(cluster, numbers) for cluster, numbers in jobs.items())
    return "; ".join(map(shlex.join, commands))


def remove_partial_files() -> None:
    for folder in (RESULTS, CHECKPOINTS, STATE):
        for path in folder.rglob(f".*{PARTIAL}"):
            path.unlink(missing_ok=True)
