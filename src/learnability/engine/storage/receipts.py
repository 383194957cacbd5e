"""Receipts: what each step read and wrote, by content. They show when it must run again."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from learnability.engine.storage.files import sha256, write_whole

STATE = Path(".learnability")
"""The workflow's own notes. Deleting them loses no result."""
PLAN, RUN = STATE / "plan.jsonl", STATE / "run.json"
"""What the driver resolved when the run began. No job reads the config or the user's tables."""
FAULTS = STATE / "faults"


@dataclass(frozen=True)
class Receipt:
    """What one job of a step read and wrote, and with which code."""

    step: str
    study: str
    key: str
    """A hash of the settings and templates that the step depends on."""
    code: dict[str, str]
    """The hash of each of the package's modules that the step loaded."""
    inputs: dict[str, str]
    outputs: dict[str, str]
    """Each file's SHA-256, by its path."""
    started: str
    ended: str
    provenance: dict[str, Any]

    def write(self) -> None:
        write_whole(_path(self.step, self.study), json.dumps(asdict(self), indent=1))


def read_receipt(step: str, study: str) -> Receipt | None:
    """None if there is none that can be used, in which case the step simply runs again."""
    try:
        return Receipt(**json.loads(_path(step, study).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def fault_note(log: str) -> Path:
    """The file by which the job with this log says that a learner failed in this run."""
    return FAULTS / log.lstrip("/")


def hashes(paths: Iterable[Path]) -> dict[str, str]:
    """The hash of each file, and of each file under each folder."""
    files = (file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file())
    files = (file for file in files if file.name != ".snakemake_timestamp")
    return {file.as_posix(): sha256(file) for file in files}


def _path(step: str, study: str) -> Path:
    return STATE / "receipts" / study / f"{step}.json"
