"""One live run to a folder, without file locks, which many clusters lack.

A run claims the folder by making the next numbered file in .learnability/runs/. Only one process
can create a given file, even over NFS, and that needs no hard links, which exFAT lacks. The file is
empty until the claim is written into it. Then the run looks again, and gives way to any new claim.
"""

import json
import os
import shlex
import uuid
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import psutil

from learnability.engine.machine import boot_token, host_token, name_token
from learnability.engine.storage.files import write_whole
from learnability.engine.storage.provenance import digest, now
from learnability.engine.storage.receipts import STATE
from learnability.errors import InputError

RUNS = STATE / "runs"


@dataclass(frozen=True)
class Claim:
    """A run's note that it is using the project's folder, and how to tell if it still is."""

    number: int
    token: str
    """In the environment of every process that the run starts."""
    place: str
    """A hash of the folder's path. In a copy of the folder, the claim means nothing."""
    host: str
    pid: int
    process_started: float
    started: str
    slurm: bool
    """Whether the run may have jobs in a Slurm queue."""
    ended: bool = False
    boot: str = ""
    """Shows that this is the same Linux machine, even if it has been renamed meanwhile."""
    job_name: str = ""
    """What its jobs are called in the Slurm queue, which no other run's are."""

    @property
    def path(self) -> Path:
        return RUNS / f"{self.number}.json"

    def alive(self) -> bool | None:
        """Whether its run is still going. None if that cannot be told, as on another machine."""
        if self.ended:
            return False
        if not self._made_here():  # another machine may know a shared folder by another path
            return None
        if self.place != _place():
            return False
        try:
            process = psutil.Process(self.pid)
            same = abs(_since_boot(process) - self.process_started) < 1
            return same and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    def release(self) -> None:
        with suppress(InputError):  # on a full disk, the next run finds that the process is gone
            write_whole(self.path, json.dumps(asdict(replace(self, ended=True))))

    def _made_here(self) -> bool:
        same_boot = bool(self.boot) and self.boot == boot_token()
        # The first release knew a Mac, too, by its name.
        return same_boot or self.host in (host_token(), name_token())


def claims() -> list[Claim]:
    """The claims whose runs may have left jobs behind, with the latest last."""
    found = []
    for path in RUNS.glob("[0-9]*.json"):  # on exFAT, macOS puts ._1.json beside 1.json
        try:
            if text := path.read_bytes():  # an empty file's run has started no job
                found.append(Claim(**json.loads(text)))
        except FileNotFoundError:
            continue
        except (ValueError, TypeError):
            raise InputError(
                f"{path} is damaged. If no other run is going on, delete it."
            ) from None
    return sorted(found, key=lambda claim: claim.number)


def left_behind(earlier: list[Claim]) -> list[Claim]:
    return [claim for claim in earlier if claim.place == _place()]


def refusal(earlier: list[Claim]) -> InputError | None:
    """Why a new run may not start, if there is a reason."""
    last = earlier[-1] if earlier else None
    if last is None or (alive := last.alive()) is False:
        return None
    if alive:
        return InputError(
            f"another run is still going in this folder (process {last.pid}, since "
            f"{last.started}). Wait for it, or stop it with: kill -INT {last.pid}"
        )
    return InputError(
        f"a run was started in this folder from another machine at {last.started}, and it is not "
        "possible to tell from here whether it is still going. Run the same command on that "
        "machine; or, if you are sure that the run has ended, go on with:\n"
        f"    rm {shlex.quote(str(last.path.resolve()))}"
    )


def claim_folder(earlier: list[Claim], slurm: bool, job_name: str = "") -> Claim:
    """Claim the folder for this run, after the claims that it saw before it read any result."""
    if reason := refusal(earlier):
        raise reason
    taken = InputError("another run has just started in this folder. Wait for it to end.")
    number = _reserve(earlier[-1].number + 1 if earlier else 1)
    if number is None:
        raise taken
    claim = Claim(
        number=number,
        token=uuid.uuid4().hex,
        place=_place(),
        host=host_token(),
        pid=os.getpid(),
        process_started=_since_boot(psutil.Process()),
        started=now(),
        slurm=slurm,
        boot=boot_token(),
        job_name=job_name,
    )
    write_whole(claim.path, json.dumps(asdict(claim)))
    known = {claim.token, *(old.token for old in earlier)}
    if any(other.token not in known for other in claims()):
        claim.path.unlink()
        raise taken
    return claim


def _reserve(number: int) -> int | None:
    """Create this numbered file, or the next if its run was cut off. None if a claim is in it."""
    RUNS.mkdir(parents=True, exist_ok=True)
    while True:
        path = RUNS / f"{number}.json"
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            with suppress(FileNotFoundError):  # its run has just given way
                if path.read_bytes():
                    return None
            number += 1
        else:
            return number


def _place() -> str:
    return digest(str(Path.cwd().resolve()))[:16]


def _since_boot(process: psutil.Process) -> float:
    """When a process began. With its id, this names it, even if the clock is set meanwhile."""
    return process.create_time() - psutil.boot_time()
