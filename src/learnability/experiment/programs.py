"""Running the two outside programs that a build needs."""

import shutil
import subprocess
from pathlib import Path

from learnability.errors import InputError

_NEEDS = {
    "npm": "to fetch jsPsych. Install Node.js, which includes it",
    "espeak-ng": "to synthesise speech. Install it, or set `experiment.recordings`",
}


def locate(program: str) -> str:
    found = shutil.which(program)
    if found is None:
        raise InputError(
            f"Building the experiment needs the program {program}, {_NEEDS[program]}. "
            "envs/experiment-packages.txt names the packages."
        )
    return found


def run(program: str, arguments: list[str], folder: Path | None = None, text: str = "") -> str:
    """Give what the program printed."""
    done = subprocess.run(
        [locate(program), *arguments],
        cwd=folder,
        input=text,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise InputError(f"`{program} {' '.join(arguments)}` failed:\n{done.stderr.strip()}")
    return done.stdout
