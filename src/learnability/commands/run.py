"""`learnability run DIR`: hand a project to Snakemake."""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from learnability.engine.driver import BRIEF, JOB_ENVIRONMENT
from learnability.engine.storage.provenance import workflow_root
from learnability.errors import InputError

_CHOOSES_CORES = ("-c", "-j", "--cores", "--jobs", "--profile", "--executor")
_PROFILES = ("--profile=", "--workflow-profile=")
_WANTS_SNAKEMAKES_OUTPUT = (
    *("-n", "--dry", "-p", "--print", "-q", "--quiet", "--verbose", "--debug", "--logger", "-l"),
    *("--list", "--lint", "-S", "--summary", "-D", "--detailed", "--report", "--delete", "--clean"),
    "--show",
)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="learnability run",
        description="Run a project, on all cores unless told otherwise. After an interruption, "
        "the same command carries on.",
        epilog="Targets: all (the default), multiverse, replicas, experiment, power, recovery. "
        "Useful options: --cores N, --dry-run, --profile slurm, --config, and -p for "
        "Snakemake's own output.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument(
        "options", nargs=argparse.REMAINDER, help="targets, then Snakemake's options"
    )
    arguments = parser.parse_args(argv)
    folder = arguments.folder.resolve()
    if not (folder / "config/config.yaml").is_file():
        raise InputError(
            f"{arguments.folder} has no config/config.yaml. 'learnability init' writes one."
        )
    if not any(option.startswith(_WANTS_SNAKEMAKES_OUTPUT) for option in arguments.options):
        os.environ[BRIEF] = "1"
    os.environ["PYTHONHASHSEED"] = JOB_ENVIRONMENT["PYTHONHASHSEED"]  # a setting may be a set
    # Snakemake takes this process's place, and so gets its signals and gives its exit code.
    os.execv(sys.executable, snakemake_command(folder, arguments.options))


def snakemake_command(folder: Path, options: list[str]) -> list[str]:
    root = workflow_root()
    slurm = _profile(folder, "slurm")
    options = [
        part for option in options
        for part in (option.split("=", 1) if option.startswith(_PROFILES) else [option])
    ]  # fmt: skip
    options = [
        slurm if (before, option) == ("--profile", "slurm") else option
        for before, option in zip(["", *options], options, strict=False)
    ]
    if "--workflow-profile" not in options[:-1]:  # or Snakemake would look where this is typed
        options = ["--workflow-profile", _profile(folder, "default"), *options]
    chosen = any(option.startswith(_CHOOSES_CORES) for option in options)
    chosen = chosen or _chooses_cores(options[options.index("--workflow-profile") + 1])
    cores = [] if chosen or "SNAKEMAKE_PROFILE" in os.environ else ["--cores", "all"]
    where = ["--snakefile", str(root / "Snakefile"), "--directory", str(folder)]
    # Snakemake fails a finished job if it cannot set the permissions of its own notes on it.
    notes = [] if _can_set_permissions(folder) else ["--drop-metadata"]
    # With -P, Python imports nothing from the folder in which this is typed.
    snakemake = [sys.executable, "-P", "-m", "learnability.engine.driver"]
    return [*snakemake, *cores, *notes, *where, *options]


def _profile(folder: Path, name: str) -> str:
    """The project's own profile of this name, or else the workflow's."""
    own = folder / "profiles" / name
    return str(own if own.is_dir() else workflow_root() / "profiles" / name)


def _chooses_cores(profile: str) -> bool:
    """Whether a workflow profile says how many jobs to run, which our own option would override."""
    places = Path(profile), Path("profiles", profile)
    files = [file for place in places for file in (place, *place.glob("*.yaml")) if file.is_file()]
    return any(re.search(rb"(?m)^(cores|jobs|executor) *:", file.read_bytes()) for file in files)


def _can_set_permissions(folder: Path) -> bool:
    """Not in a shared folder that gives every new file to another owner."""
    try:
        with tempfile.NamedTemporaryFile(dir=folder) as trial:
            Path(trial.name).chmod(0o666)
    except OSError:
        return False
    return True
