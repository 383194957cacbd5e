"""Whole runs of learners that go through sets, change folder, and are killed with their workers."""

import os
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest
from projects import BIN, write_project
from runs import bits, learnability

pytestmark = pytest.mark.slow

LEARNER = """
import os, pathlib, signal, subprocess
from concurrent.futures import ProcessPoolExecutor
import learnability

class Wanders(learnability.Learner):
    def __init__(self, vocabulary, seed):
        self.order = list(set(vocabulary))

    def learn(self, words):
        os.chdir("config")

    def familiarity(self, words):
        return self.order.index(words[0])

class Killed(Wanders):
    def learn(self, words):
        with ProcessPoolExecutor(1) as pool, open("workers", "a") as workers:
            program = subprocess.Popen(["sleep", "3000"])
            print(pool.submit(os.getpid).result(), program.pid, file=workers, flush=True)
            os.kill(os.getpid(), signal.SIGKILL)
"""
LIMIT = "--max-jobs-per-timespan"
RESULT = "results/s/learners/x/all/seed-1.h5"


def project(folder, model):
    study = {
        "kind": "sequences",
        "patterns": ["a b", "c d", "e f", "g h", "i j"],
        "training": {"epochs": 1},
        "seeds": 1,
        "controls": False,
        "learners": {"x": {"model": f"mine:{model}"}},
    }
    (write_project(folder, {"s": study}) / "mine.py").write_text(LEARNER)
    return folder


def test_its_bits_repeat_wherever_and_however_the_command_is_typed(tmp_path):
    first, second = (project(tmp_path / name, "Wanders") for name in ("first", "second"))
    shutil.copy(first / "mine.py", tmp_path)
    (tmp_path / "random.py").write_text("raise SystemExit('this hid a module of Python')")
    (tmp_path / "default").mkdir()  # Snakemake would take it for a profile

    def run(*words, order):
        environment = os.environ | {"PYTHONHASHSEED": order}
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        done = subprocess.run([BIN / words[0], *words[1:]], timeout=600, **options)
        assert done.returncode == 0, done.stderr
        return done

    done = run("learnability", "run", "first", order="1")
    ours = ("s: ", "All studies: ", *"123456789")
    assert [line for line in done.stderr.splitlines() if not line.startswith(ours)] == []
    assert "same bits" in run("learnability", "verify", "first", "--recompute", order="2").stdout

    # A limit on jobs makes them wait their turn, but the run does not wait out the last hour.
    target = "results/s/familiarity.csv"
    done = run("learnability", "run", "second", target, "-p", LIMIT, "1/8s", order="3")
    assert "Job rate limit reached" in done.stderr
    assert bits(first / RESULT) == bits(second / RESULT)
    (second / target).unlink()
    done = run("learnability", "run", "second", target, "--verbose", LIMIT, "100/1h", order="4")
    assert "maximum 100 job(s) over 3600" in done.stderr


@pytest.mark.parametrize("target", [RESULT, "all"])  # in a new process, and in a warm fork
def test_a_killed_job_is_reported_and_retried_as_asked_and_leaves_no_worker(tmp_path, target):
    done = learnability("run", project(tmp_path, "Killed"), target, "--retries", "1", "-c", "1")
    assert done.returncode == 1 and "crashed or was killed" in done.stderr
    workers = [int(number) for number in Path(tmp_path, "workers").read_text().split()]
    assert len(workers) == 2 * 2
    alive = [psutil.Process(number) for number in workers if psutil.pid_exists(number)]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
