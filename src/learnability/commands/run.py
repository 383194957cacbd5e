"""`learnability run DIR`: hand a project to Snakemake."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from learnability.engine.driver import BRIEF
from learnability.engine.storage.provenance import workflow_root
from learnability.errors import InputError

_CHOOSES_CORES = ("-c", "-j", "--cores", "--jobs", "--profile", "--executor")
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
        epilog="Targets: all (the default), multiverse, replicas, experiment, power. "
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
    # Snakemake takes this process's place, and so gets its signals and gives its exit code.
    os.execv(sys.executable, snakemake_command(folder, arguments.options))


def snakemake_command(folder: Path, options: list[str]) -> list[str]:
    root = workflow_root()
    own = folder / "profiles/slurm"
    slurm = str(own if own.is_dir() else root / "profiles/slurm")
    options = [
        part for option in options
        for part in (option.split("=", 1) if option.startswith("--profile=") else [option])
    ]  # fmt: skip
    options = [
        slurm if (before, option) == ("--profile", "slurm") else option
        for before, option in zip(["", *options], options, strict=False)
    ]
    chosen = any(option.startswith(_CHOOSES_CORES) for option in options)
    cores = [] if chosen or "SNAKEMAKE_PROFILE" in os.environ else ["--cores", "all"]
    where = ["--snakefile", str(root / "Snakefile"), "--directory", str(folder)]
    # Snakemake fails a finished job if it cannot set the permissions of its own notes on it.
    notes = [] if _can_set_permissions(folder) else ["--drop-metadata"]
    return [sys.executable, "-m", "snakemake", *cores, *notes, *where, *options]


def _can_set_permissions(folder: Path) -> bool:
    """Not in a shared folder that gives every new file to another owner."""
    try:
        with tempfile.NamedTemporaryFile(dir=folder) as trial:
            Path(trial.name).chmod(0o666)
    except OSError:
        return False
    return True
