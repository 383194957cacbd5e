"""A job ends when it should, whatever its learner starts or catches."""

import json
import signal
import sys
from pathlib import Path

import pytest
from projects import ROOT
from runs import Run

from learnability.engine.storage.files import write_whole
from learnability.engine.storage.receipts import RUN
from learnability.learners import user_code

pytestmark = pytest.mark.slow

LEARNER = """
import multiprocessing, pathlib, signal, subprocess, threading, time
import learnability

def has_usual_handler(_):
    return signal.getsignal(signal.SIGTERM) == signal.SIG_DFL

def begun():
    pathlib.Path("begun").touch()

class Plain(learnability.Learner):
    def __init__(self, vocabulary, seed):
        pass

    def learn(self, words):
        {}

    def familiarity(self, words):
        return 1.0

class Saving(Plain):
    def state(self):
        return dict(nothing=0)

    def restore(self, state):
        pass
"""
STUDY = """
studies:
  s:
    kind: sequences
    patterns: [a b]
    pause: "#"
    training: {epochs: 1, strings_per_epoch: 1}
    seeds: 1
    controls: false
    learners: {x: {model: "job:%s"}}
"""


@pytest.fixture
def job(config, tmp_path):
    """Starts the job of a learner whose `learn` has these lines. Its file has our script's name."""

    def start(model, *lines):
        files = {"job.py": LEARNER.format("\n        ".join(lines))}
        (simulation,) = config(STUDY % model, files).main[0].simulations
        simulation.recipe.write()
        write_whole(RUN, json.dumps({"checkpoint_seconds": 30, "git": {}}))
        words = [sys.executable, "-P", ROOT / "workflow/scripts/job.py", "learn", simulation.name]
        runs.append(
            Run(tmp_path, words=[*words, "--recipe", simulation.recipe.path, "--log", "log"])
        )
        return runs[-1]

    runs = []
    yield start
    for run in runs:
        run.kill()
    user_code.forget()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pools_workers_can_be_ended(job, method):
    pool = f"with multiprocessing.get_context('{method}').Pool(1) as pool:"
    run = job("Saving", pool, "    assert all(pool.map(has_usual_handler, words))")
    assert run.wait() == 0, run.output
    assert run.output.count("started from the beginning") == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(
    ("model", "lines"),
    [
        ("Saving", ["subprocess.run('touch begun; exec sleep 300', shell=True)"]),
        ("Saving", ["pool = multiprocessing.Pool(1); begun()", "pool.map(time.sleep, [300])"]),
        ("Plain", ["try: begun(); time.sleep(300)", "except BaseException: pass"]),
    ],
)
def test_what_was_learned_from_a_stopped_worker_is_not_kept(job, model, lines, number):
    run = job(model, *lines)
    run.until(Path("begun").exists)
    run.signal(number)
    assert run.wait() in (128 + number, -number)
    assert not list(Path().rglob("*.h5"))


@pytest.mark.parametrize("kind", ["threading.Thread", "multiprocessing.Process"])
def test_it_does_not_wait_for_what_a_learner_left_running(job, kind):
    assert job("Plain", f"{kind}(target=time.sleep, args=[3000]).start()").wait() == 0
    assert list(Path("results").rglob("*.h5"))
