"""Taking the folder over at the start of a run, and giving it up at the end."""

import atexit
import os
import shutil
import signal
from contextlib import chdir, suppress
from dataclasses import replace
from pathlib import Path

from learnability.engine.driver import leftovers, ownership
from learnability.engine.storage.receipts import STATE
from learnability.errors import InputError


def take_over(earlier: list[ownership.Claim], job_name: str, remote: bool) -> None:
    """Claim the folder until this process ends, and stop what an interrupted run left going.

    `remote` is true of any executor that sends jobs elsewhere, and only Slurm's has a `job_name`.
    """
    claim = ownership.claim_folder(earlier, slurm=bool(job_name), job_name=job_name)
    atexit.register(_finish, claim, Path.cwd())
    before = ownership.left_behind(earlier)
    if job_name or (any(old.slurm for old in before) and shutil.which("squeue")):
        leftovers.stop_slurm_jobs({old.job_name for old in before})
    leftovers.stop_local_jobs({old.token for old in before})
    leftovers.remove_partial_files()
    for old in earlier:
        old.path.unlink(missing_ok=True)
    os.environ[leftovers.TOKEN] = claim.token
    if remote:
        # There Snakemake starts in the project's folder, where a random.py would hide Python's.
        os.environ.setdefault("PYTHONSAFEPATH", "learnability")
        # A compute node's home may be read-only.
        os.environ["XDG_CACHE_HOME"] = str((STATE / "cache").resolve())
    signal.signal(signal.SIGINT, leftovers.interrupt_own_jobs)


def _finish(claim: ownership.Claim, folder: Path) -> None:
    """Snakemake misses a job that it was submitting, or asking after, at the moment of Ctrl-C."""
    with suppress(OSError), chdir(folder):  # by now Snakemake has gone back to where it was called
        if claim.slurm:
            with suppress(InputError, KeyboardInterrupt):  # the next run tries again
                leftovers.stop_slurm_jobs({claim.job_name})
                claim = replace(claim, slurm=False)
        with suppress(KeyboardInterrupt):
            leftovers.stop_workers(claim.token)
        claim.release()
