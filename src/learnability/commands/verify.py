"""`learnability verify`: check results against their provenance record."""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from fnmatch import fnmatchcase
from pathlib import Path

from learnability.engine.driver import JOB_ENVIRONMENT
from learnability.engine.storage.crate import METADATA, check_files, read_jobs
from learnability.engine.storage.provenance import named_commit
from learnability.engine.storage.receipts import STATE
from learnability.errors import InputError, suggest

PROCEDURES = {
    "network": "learnability.sequences.training:NetworkTraining",
    "learner": "learnability.sequences.training:LearnerTraining",
    "participants": "learnability.sequences.participants:ParticipantsTraining",
    "candidates": "learnability.sequences.candidate_training:CandidateTraining",
    "replica": "learnability.claims.replicas.training:ReplicaTraining",
    "battery": "learnability.battery.simulation:BatteryRuns",
    "chain": "learnability.verbs.sampling:ChainSampling",
}
"""By a file's format. The file does not name the class, so that the code can move."""
_PROGRAM = "import sys; from learnability.cli import main; sys.exit(main())"


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="learnability verify",
        description="Check every result against the hash in its provenance record. The exit code "
        "is 1 if any has changed, is missing, or comes out differently when recomputed.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path, help="a project, or its results")
    parser.add_argument(
        "--recompute",
        nargs="*",
        metavar="FILE",
        help="also make these networks or chains again, and compare the bits. Give paths under "
        "results/, folders, or quoted patterns such as '*/seed-1.h5'. By default, the first "
        "network (or chain) of each study",
    )
    parser.add_argument(
        "--trace",
        metavar="FILE",
        help="also list the jobs behind one file under results/, back to the networks and chains",
    )
    arguments = parser.parse_args(argv)
    folder = arguments.folder
    if not (folder / METADATA).exists() and (folder / "results").is_dir():
        folder /= "results"
    check = check_files(folder)
    listed = sorted(check.sound + check.changed + check.missing)
    chosen = [] if arguments.recompute is None else _choose(arguments.recompute, listed, folder)
    if any(map(_may_run_users_code, chosen)) and sys.flags.hash_randomization:
        # A job's order of sets can be had only in a new process.
        command = [sys.executable, "-P", "-c", _PROGRAM, "verify", *argv]
        return subprocess.call(command, env=os.environ | JOB_ENVIRONMENT)
    for fault in ("changed", "missing", "unlisted"):
        for name in getattr(check, fault):
            print(f"{fault:<10} {name}")
    print(
        f"{len(check.sound):,} of {len(listed):,} files are as recorded; {len(check.changed):,} "
        f"changed, {len(check.missing):,} missing, {len(check.unlisted):,} unlisted."
    )
    if (check.changed or check.missing) and (folder.parent / STATE).is_dir():
        print(
            "The record is written at the end of a whole run. If a later run was stopped, or made "
            "only some files, run the project to its end and verify again."
        )
    if arguments.trace:
        _trace(folder, Path(arguments.trace).as_posix().removeprefix("results/"))
    for name in sorted(set(chosen).difference(check.sound)):
        print(f"{'skipped':<10} {name}: only a file that is as recorded can be recomputed")
    with tempfile.TemporaryDirectory(prefix="learnability-") as cache:
        if chosen:  # compiled afresh from the source, so that no cache has to be trusted
            os.environ["NUMBA_CACHE_DIR"] = cache
        same = [_recompute(folder, name) for name in chosen if name in check.sound]
    return int(bool(check.changed or check.missing) or not all(same))


def _trace(folder: Path, name: str) -> None:
    makers = read_jobs(folder)
    if name not in makers:
        raise InputError(f"--trace: no recorded job made '{name}'. {suggest(name, makers)}")
    files = [name]
    for file in files:  # it grows as inputs are found
        job, made = makers[file], makers[file].details
        commit = named_commit(made) or "none"
        if made["project_git_commit"] not in ("", made["git_commit"]):
            commit += f", the project's commit {named_commit(made, 'project_git')}"
        slurm = f", Slurm job {made['slurm_job_id']}" if made["slurm_job_id"] else ""
        print(file)
        print(f"    {job.name.split()[0]} at {job.ended}, commit {commit}, {made['cpu']}{slurm}")
        files += [source for source in job.inputs if source in makers and source not in files]


def _choose(patterns: list[str], listed: list[str], folder: Path) -> list[str]:
    learned = [name for name in listed if name.endswith(".h5")]
    if not patterns:
        # A variant's folder lies inside its study's, so the study's own files are the shallowest.
        files = sorted(learned, key=lambda name: ("/networks/" not in name, name.count("/")))
        return sorted({name.split("/")[0]: name for name in reversed(files)}.values())
    chosen: list[str] = []
    for pattern in patterns:
        path, root = Path(pattern).resolve(), folder.resolve()
        given = path.relative_to(root) if path.is_relative_to(root) else Path(pattern)
        forms = {given.as_posix(), Path(pattern).as_posix().removeprefix("results/")}
        found = [
            name
            for name in learned
            if any(fnmatchcase(p.as_posix(), f) for p in _lineage(name) for f in forms)
        ]
        if not found:
            raise InputError(
                f"--recompute: '{pattern}' matches no network or chain in {folder}. "
                + suggest(pattern, learned)
            )
        chosen += found
    return list(dict.fromkeys(chosen))


def _may_run_users_code(name: str) -> bool:
    return any(f"/{folder}/" in name for folder in ("learners", "replicas", "fits", "recovery"))


def _lineage(name: str) -> list[Path]:
    return [Path(name), *Path(name).parents]


def _recompute(folder: Path, name: str) -> bool:
    from tqdm import tqdm

    from learnability.engine.learning.recompute import differing, recompute, stored_procedure
    from learnability.engine.storage.hdf5 import read_record
    from learnability.engine.storage.provenance import machine

    record = read_record(folder / name)
    layout = "{desc}: {percentage:.0f}%, {remaining} left"
    kind = record.attributes["format"].split()[0]
    if kind == "learner" and "participants" in record.attributes:
        kind = "participants"
    with chdir(folder.parent):  # a user's learner, and what it reads, is in the project's folder
        procedure = stored_procedure(record, PROCEDURES[kind])
        with tqdm(desc=name, total=100, bar_format=layout, leave=False, disable=None) as bar:
            made = recompute(procedure, lambda share: bar.update(int(100 * share) - bar.n))
    different = differing(record.arrays, made)
    if not different:
        print(f"{'same bits':<10} {name}")
        return True
    print(f"{'differs':<10} {name}: {', '.join(different)}")
    then = record.attributes
    if then.get("version", then["code_hash"]) != procedure.version:
        version = then["git_commit"] or then["packages"]["learnability"]
        print(f"{'':<10} It was made by other code than this (version {version}).")
    if kind == "chain":
        print(
            f"{'':<10} Draws repeat only on one type of CPU with the same packages. These came "
            f"from {then['cpu']} with NumPy {then['packages']['numpy']}; this is "
            f"{machine()['cpu']} with NumPy {machine()['packages']['numpy']}."
        )
    return False
