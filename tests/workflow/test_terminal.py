"""What `learnability run` prints when it is stopped, when a job fails, and when it makes a file."""

import signal

import pytest
from projects import BIN, write_project
from runs import Run, learnability

pytestmark = pytest.mark.slow

LEARNER = """
import pathlib, time

import learnability

class Fussy(learnability.Learner):
    def __init__(self, vocabulary, seed):
        pass

    def learn(self, words):
        if pathlib.Path("fail").exists():
            raise ValueError("my own mistake")
        if pathlib.Path("dawdle").exists():
            pathlib.Path("begun").touch()
            time.sleep(0.05)

    def familiarity(self, words):
        return 1.0
"""
STUDY = {
    "kind": "sequences",
    "patterns": "a b",
    "pause": "#",
    "seeds": 1,
    "learners": {"fussy": {"model": "fussy:Fussy"}},
    "training": {"epochs": 500},
    "controls": False,
}
TARGET = "results/s/familiarity.csv"
SNAKEMAKES_WORDS = ("RuleException", "CalledProcessError", "WorkflowError", "jobid")


def test_a_fault_then_ctrl_c_then_the_end(tmp_path):
    write_project(tmp_path, {"s": STUDY})
    (tmp_path / "fussy.py").write_text(LEARNER)
    (tmp_path / "fail").touch()
    failed = learnability("run", tmp_path, TARGET)
    assert failed.returncode == 1 and "ValueError: my own mistake" in failed.stderr
    assert failed.stderr.count("did not finish. See logs/") == 1
    assert failed.stderr.splitlines()[-1].startswith("The run failed.")
    assert not [word for word in SNAKEMAKES_WORDS if word in failed.stderr]
    (log,) = tmp_path.glob(".snakemake/log/*")
    assert all(word in log.read_text() for word in SNAKEMAKES_WORDS)

    (tmp_path / "fail").rename(tmp_path / "dawdle")
    with Run(tmp_path, words=[BIN / "learnability", "run", ".", TARGET]) as run:
        run.until((tmp_path / "begun").exists)
        run.signal(signal.SIGINT)
        assert run.wait() != 0
    assert run.output.splitlines()[-1].startswith("Stopped. The same command carries on")
    assert not [word for word in (*SNAKEMAKES_WORDS, "Error", "failed") if word in run.output]

    (tmp_path / "dawdle").unlink()
    done = learnability("run", tmp_path, TARGET)
    assert "1 simulation, new" in done.stderr
    assert done.stdout.splitlines()[-1] == f"Made: {tmp_path / TARGET}"
