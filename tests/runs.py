"""Runs of a small project that can be caught in the middle, and compared with an unbroken one."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import h5py
import numpy as np
import psutil
from projects import BIN, ROOT, command, write_project

# Each network and chain takes about a second. A shorter one may end before it can be caught.
EPOCHS, ITERATIONS = 400_000, 100_000
NETWORK, CHAIN = "frames/networks/few/seed-1", "verbs/chains/chain-1"
LEARNED = [f"results/{NETWORK}.h5", f"results/{CHAIN}.h5"]
TABLES = ["results/frames/scores.csv", "results/verbs/posterior.csv"]
USER = "someone-in-particular"
ALWAYS = 0.001
"""As `checkpoint_seconds`: after every piece of work."""


def studies():
    frames = {
        "kind": "sequences",
        "seeds": 2,
        "lexicon": "config/inoue/lexicon.csv",
        "patterns": ["A1 X B1", "A2 X B2"],
        "conditions": {"few": {"slots": {"X": "X1 X2"}}},
        "training": {"epochs": EPOCHS, "order": "reshuffled"},
        "tests": {"novel": {"slots": {"X": "N1 N2"}, "position": 3}},
    }
    verbs = {
        "kind": "verbs",
        "counts": "config/counts.csv",
        "mcmc": {"chains": 1, "iterations": ITERATIONS},
    }
    return {"frames": frames, "verbs": verbs}


def new_project(folder, **top):
    write_project(folder, studies(), **top)
    counts = np.random.default_rng(1).integers(0, 200, (12, 6))
    rows = [f"v{verb},s{structure},{n}" for (verb, structure), n in np.ndenumerate(counts)]
    (folder / "config/counts.csv").write_text("\n".join(["verb,structure,grammatical", *rows]))
    return folder


def copy_checkout(folder):
    """What a clone has of the workflow."""
    skipped = shutil.ignore_patterns("__pycache__", "node_modules")
    for name in ("config", "envs", "profiles", "src", "workflow"):
        shutil.copytree(ROOT / name, folder / name, ignore=skipped)
    for name in ("Snakefile", "slurm", ".gitignore"):
        shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    return folder


def learnability(*arguments):
    words = [str(BIN / "learnability"), *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, timeout=600)


def wait_for(event, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := event()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


class Run:
    """Snakemake in a process group of its own, as a shell starts it."""

    def __init__(self, folder, *arguments, words=None, **options):
        self.folder, self.held, self.started = folder, [], time.time()
        self.path = folder / f"terminal-{time.monotonic_ns()}.txt"
        with self.path.open("w") as terminal:
            self.process = subprocess.Popen(
                words or command(folder, *arguments),
                stdin=subprocess.DEVNULL,
                stdout=terminal,
                stderr=subprocess.STDOUT,
                cwd=folder,
                process_group=0,
                **options,
            )

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            print(self.output)
            self.kill()

    @property
    def output(self):
        return self.path.read_text()

    def until(self, event):
        """Wait for something that must happen before the run ends."""

        def happened():
            ended, found = self.process.poll() is not None, event()
            assert found or not ended, "the run ended too soon"
            return found

        return wait_for(happened)

    def hold(self, *names):
        """Suspend each simulation once a new job has done some of it. Give the processes."""
        jobs, beat = {}, {}

        def caught():
            for name in set(names) - jobs.keys():
                with suppress(FileNotFoundError, psutil.NoSuchProcess):
                    path = self.folder / f".learnability/progress/{name}.json"
                    beat.update(json.loads(path.read_text()))
                    job = psutil.Process(beat["pid"])
                    if beat["time"] > self.started and job not in self.held:
                        job.suspend()
                        jobs[name] = job
            return len(jobs) == len(names)

        self.until(caught)
        self.held += jobs.values()
        return [jobs[name] for name in names]

    def release(self):
        for job in self.held:
            with suppress(psutil.NoSuchProcess):
                job.resume()

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()

    def wait(self):
        return self.process.wait(600)


def positions(event, text):
    """Where each simulation was last 'saved' or 'resumed', by a log."""
    found = re.findall(rf"([\w/-]+): (?:stopped by \w+; )?{event} at \w+ ([\d,]*\d)", text)
    return {name: int(position.replace(",", "")) for name, position in found}


def checkpoints(folder, name):
    """A simulation's checkpoint files by position, latest first."""
    paths = sorted((folder / "checkpoints" / name).glob("*.h5"), reverse=True)
    return {int(path.stem.split("-")[1]): path for path in paths}


def bits(path):
    """Every array of an HDF5 file, read by plain h5py. For any other file, its bytes."""
    if path.suffix != ".h5":
        return path.read_bytes()
    with h5py.File(path) as file:
        names = []
        file.visit(names.append)
        arrays = {n: file[n][()] for n in names if isinstance(file[n], h5py.Dataset)}
    assert arrays
    return {name: np.asarray(array).tobytes() for name, array in arrays.items()}


def stretches(folder, name):
    with h5py.File(folder / f"results/{name}.h5") as file:
        found, end = json.loads(file.attrs["stretches"]), file.attrs["position"]
    # No gap and no overlap.
    assert [0, *(each["to"] for each in found)] == [*(each["from"] for each in found), end]
    return found


def assert_same_results(folder, unbroken, at_least):
    """All weights, draws and tables in `folder`, which must include those named."""
    made = [path.relative_to(folder) for path in (folder / "results").rglob("*")]
    compared = [str(path) for path in made if path.suffix in (".h5", ".nc", ".csv", ".gz")]
    assert set(at_least) <= set(compared)
    assert [name for name in compared if bits(folder / name) != bits(unbroken / name)] == []
    assert not [*folder.glob("results/**/*.partial"), *folder.glob("checkpoints/**/*.partial")]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def rules(done):
    """How many jobs of each rule Snakemake planned."""
    table = done.stdout.partition("Job stats:")[2].partition("total")[0]
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.M)}
