"""The cost of the workflow around the kernel. Each figure is a ratio within this one run.

`whole` runs the papers at full size. CPU times are those of a process and all that it starts.
"""

import argparse
import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from learnability.engine.driver import JOB_ENVIRONMENT

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "benchmarks/results/workflow.csv"

BASELINE = """
import h5py, numba

@numba.njit(cache=True)
def double(x):
    return 2 * x

double(1.0)
"""

Row = tuple[str, float, float, str]


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float
    """The peak of the largest single process."""


def measure(command: list[str], folder: Path) -> Cost:
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read()[-3000:])
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - began, peak)


def run(project: Path, config: Path, changes: str, *arguments: str) -> Cost:
    """Snakemake on a copy of a config folder, with changes to its studies."""
    shutil.copytree(config, project / "config", dirs_exist_ok=True)
    command = [sys.executable, "-m", "snakemake", *arguments, "-s", str(ROOT / "Snakefile")]
    return measure([*command, "--cores", "2", "--config", f"studies={{{changes}}}"], project)


def whole(folder: Path) -> Iterator[Row]:
    """The README's command in a clean clone of the last commit, after its set-up."""
    clone = folder / "clone"
    subprocess.run(["git", "clone", "--quiet", str(ROOT), str(clone)], check=True)
    set_up = measure([sys.executable, "run.py", "setup"], clone)
    quick = measure([sys.executable, "run.py", "quick", "--cores", "2"], clone)
    cost = measure([sys.executable, "run.py", "--cores", "2"], clone)
    print(*(clone / "results/inoue/table1.csv").read_text().splitlines()[:4], sep="\n")
    yield "set-up: wall time against a minute", set_up.wall, 60, "s"
    yield "quick look: wall time against a minute", quick.wall, 60, "s"
    logs = (path.read_text() for path in clone.glob("logs/inoue/networks/*/*.log"))
    kernel = sum(float(re.findall(r"([\d.]+) s of CPU in the learner", log)[0]) for log in logs)
    yield "default run: kernel against all CPU time", kernel, cost.cpu, "s"
    yield "default run: wall time against ten minutes", cost.wall, 600, "s"


def start(folder: Path) -> Iterator[Row]:
    """A whole job that trains for one epoch, and then the memory of one at full length."""

    def job(epochs: int) -> Cost:
        (recipe,) = folder.glob(f".learnability/recipes/*-{epochs}.json")
        script = ["env", *(f"{name}={value}" for name, value in JOB_ENVIRONMENT.items())]
        script += [sys.executable, str(ROOT / "workflow/scripts/job.py"), "learn", "again-1"]
        shutil.rmtree(folder / "checkpoints")
        return measure([*script, "--recipe", str(recipe), "--log", "log"], folder)

    def plan(epochs: int) -> None:
        same = "multiverse: [], conditions: {2: {slots: {X: X1}}, 24: {slots: {X: X1}}}"
        changes = f"inoue: {{{same}, training: {{epochs: {epochs}}}}}"
        run(folder, ROOT / "config", changes, "results/inoue/networks/1/seed-1.h5")

    plan(1)
    (folder / "baseline.py").write_text(BASELINE)
    turns = [(job(1), measure([sys.executable, "baseline.py"], folder)) for _ in range(8)]
    ours, theirs = (min(cost.cpu for cost in side) for side in zip(*turns, strict=True))
    yield "one-epoch job against importing h5py and calling numba", ours, theirs, "s"
    plan(200_000)
    yield (
        "training job's memory: 200,000 epochs against 1",
        job(200_000).megabytes,
        turns[-1][0].megabytes,
        "MB",
    )


def gomez(folder: Path, runs: int, *arguments: str) -> Cost:
    """The gomez example in a new project. It has four conditions, and its networks are short."""
    project, changes = Path(tempfile.mkdtemp(dir=folder)), f"gomez: {{seeds: {runs // 4}}}"
    return run(project, ROOT / "examples/gomez/config", changes, *arguments)


def many(folder: Path) -> Iterator[Row]:
    """Planning many short networks, and taking them to their tables."""
    planning = gomez(folder, 100_000, "-n")
    yield "planning 100,000 short networks: CPU time against 30 s", planning.cpu, 30, "s"
    tables = [f"results/gomez/{name}.csv" for name in ("table1", "anova", "choices")]
    large, small = (gomez(folder, runs, *tables) for runs in (10_000, 1000))
    case = "10,000 short networks against 1,000"
    yield f"{case}: CPU time", large.cpu, small.cpu, "s"
    yield f"{case}: largest process", large.megabytes, small.megabytes, "MB"


def short(folder: Path) -> Iterator[Row]:
    """The gomez example from nothing to its report, once its networks have been compiled."""
    _, few, more = (gomez(folder, runs).cpu for runs in (8, 48, 448))
    yield "gomez example: CPU time against a minute", few, 60, "s"
    yield "each further short network: CPU time against 0.05 s", (more - few) / 400, 0.05, "s"


PARTS = {part.__name__: part for part in (whole, start, short, many)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default, all")
    names = parser.parse_args().parts
    if not PARTS.keys() >= set(names):
        parser.error(f"the parts are {', '.join(PARTS)}")
    header = ["case", "ours", "baseline", "unit", "ratio"]
    print(*header, sep="\t")
    rows = {}
    if RESULTS.exists():
        rows = {row[0]: row for row in csv.reader(RESULTS.read_text().splitlines()[1:])}
    for name in names or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for case, ours, baseline, unit in PARTS[name](Path(folder)):
                rows[case] = [
                    case,
                    f"{ours:.4g}",
                    f"{baseline:.4g}",
                    unit,
                    f"{ours / baseline:.3g}",
                ]
                print(*rows[case], sep="\t", flush=True)
    with RESULTS.open("w") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows.values()])


if __name__ == "__main__":
    main()
