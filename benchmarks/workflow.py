"""The cost of the workflow around the kernel. Each figure is a ratio within this one run.

It runs the papers at full size, and takes about half an hour on two cores.
CPU times are those of a process and all that it starts. `many` gives wall times.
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
SCALE_EPOCHS = 5000
"""Short, so that the workflow's own cost, which is what might grow too fast, dominates."""
FIRST_RELEASE = "5a633a4"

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


def run(folder: Path, *arguments: str, inoue: str = "") -> Cost:
    shutil.copytree(ROOT / "config", folder / "config", dirs_exist_ok=True)
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *arguments,
        "--snakefile",
        str(ROOT / "Snakefile"),
    ]
    return measure(
        [*command, "--cores", "2", "--config", f"studies={{inoue: {{{inoue}}}}}"], folder
    )


def first_release(folder: Path) -> Path:
    release = folder / "release"
    subprocess.run(["git", "clone", "--quiet", str(ROOT), str(release)], check=True)
    subprocess.run(["git", "-C", str(release), "checkout", "--quiet", FIRST_RELEASE], check=True)
    return release


def whole(folder: Path) -> Iterator[Row]:
    """The README's command in a clean clone of the last commit, after its set-up."""
    clone = folder / "clone"
    subprocess.run(["git", "clone", "--quiet", str(ROOT), str(clone)], check=True)
    set_up = measure([sys.executable, "run.py", "setup"], clone)
    quick = measure([sys.executable, "run.py", "quick", "--cores", "2"], clone)
    cost = measure([sys.executable, "run.py", "--cores", "2"], clone)
    print(*(clone / "results/inoue/table1.csv").read_text().splitlines()[:4], sep="\n")
    before = measure([sys.executable, "run.py", "setup"], first_release(folder))
    yield "set-up: wall time against the first release", set_up.wall, before.wall, "s"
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
        run(
            folder,
            "results/inoue/networks/1/seed-1.h5",
            inoue=f"{same}, training: {{epochs: {epochs}}}",
        )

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


def scale(folder: Path) -> Iterator[Row]:
    costs, sizes = [], []
    for seeds in (120, 12):
        project = folder / str(seeds)
        costs.append(run(project, inoue=f"seeds: {seeds}, training: {{epochs: {SCALE_EPOCHS}}}"))
        sizes.append(sum(p.stat().st_size for p in project.rglob("*") if p.is_file()) / 1e6)
    yield "120 seeds against 12: CPU time", costs[0].cpu, costs[1].cpu, "s"
    yield "120 seeds against 12: disk", sizes[0], sizes[1], "MB"
    yield "120 seeds against 12: largest process", costs[0].megabytes, costs[1].megabytes, "MB"


def many(folder: Path) -> Iterator[Row]:
    """Short simulations of the gomez example, which has four conditions."""

    def gomez(runs: int, *arguments: str) -> Cost:
        project = Path(tempfile.mkdtemp(dir=folder))
        shutil.copytree(ROOT / "examples/gomez/config", project / "config")
        command = [sys.executable, "-m", "snakemake", *arguments, "-s", str(ROOT / "Snakefile")]
        changes = f"studies={{gomez: {{seeds: {runs // 4}}}}}"
        return measure([*command, "--cores", "2", "--config", changes], project)

    yield (
        "planning 100,000 short simulations: wall time against 30 s",
        gomez(100_000, "-n").wall,
        30,
        "s",
    )
    tables = [f"results/gomez/{name}.csv" for name in ("table1", "anova", "choices")]
    large, small = gomez(10_000, *tables), gomez(1000, *tables)
    yield (
        "10,000 short simulations to their tables: wall time against ten minutes",
        large.wall,
        600,
        "s",
    )
    yield (
        "10,000 short simulations against 1,000: largest process",
        large.megabytes,
        small.megabytes,
        "MB",
    )


def short(folder: Path) -> Iterator[Row]:
    """The gomez example from nothing to its report, beside the first release."""
    release = first_release(folder)

    def gomez(root: Path, seeds: int) -> float:
        project = Path(tempfile.mkdtemp(dir=folder))
        shutil.copytree(root / "examples/gomez/config", project / "config")
        command = [sys.executable, "-m", "snakemake", "--snakefile", str(root / "Snakefile")]
        changes = f"studies={{gomez: {{seeds: {seeds}}}}}"
        return measure([*command, "--cores", "2", "--config", changes], project).cpu

    ours, theirs, more = gomez(ROOT, 12), gomez(release, 12), gomez(ROOT, 112)
    yield "gomez example: CPU time against the first release", ours, theirs, "s"
    yield "each further short network: CPU time against 0.05 s", (more - ours) / 400, 0.05, "s"


PARTS = {part.__name__: part for part in (whole, start, scale, many, short)}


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
