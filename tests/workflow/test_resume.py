"""Interruptions of a local run. Each ends with the bits of an unbroken run."""

import json
import resource
import signal
import subprocess
import sys
from types import SimpleNamespace

import h5py
import psutil
import pytest
from projects import command, snakemake, write_project
from runs import (
    ALWAYS,
    CHAIN,
    EPOCHS,
    ITERATIONS,
    LEARNED,
    NETWORK,
    TABLES,
    Run,
    assert_same_results,
    bits,
    checkpoints,
    learnability,
    new_project,
    positions,
    stretches,
    studies,
    wait_for,
)
from workflow.soak import soak

from learnability.engine.driver import resources
from learnability.engine.driver.flow import Flow
from learnability.project.plan import make_plan

pytestmark = pytest.mark.slow

BOTH = NETWORK, CHAIN
FORKED = [*LEARNED, "results/verbs/posterior.csv"]
"""With a third job, the run starts a warm process."""


def latest(folder):
    return {name: max(checkpoints(folder, name)) for name in BOTH}


def snapshot(folder):
    files = (p for top in ("results", "checkpoints", "logs") for p in (folder / top).rglob("*"))
    notes = (p for p in (folder / ".learnability").rglob("*") if p.suffix != ".meanwhile")
    return {path: path.stat().st_mtime_ns for path in (*files, *notes) if path.is_file()}


def test_one_fault_after_another(tmp_path, unbroken):
    folder = new_project(tmp_path, checkpoint_seconds=30)

    # A second run is refused, whatever its settings. Then Ctrl-C, before any checkpoint is due.
    with Run(folder, *FORKED) as run:
        for job in run.hold(*BOTH):
            assert job.num_threads() == 1
        before = snapshot(folder)
        other = "studies={frames: {training: {rate: 0.5}}}"
        second = snakemake(folder, *LEARNED, "--config", other, check=False)
        assert second.returncode != 0
        assert (
            f"another run is still going in this folder (process {run.process.pid},"
            in second.stdout
        )
        assert snapshot(folder) == before
        assert (
            "2 running, 0 interrupted, 1 waiting. A run is" in learnability("status", folder).stdout
        )
        run.signal(signal.SIGINT)
        run.release()
        assert run.wait() != 0
    saved = positions("saved", run.output)
    assert saved == latest(folder)

    # The driver alone is killed. Its jobs live on, and the next run must stop them first.
    write_project(folder, studies(), checkpoint_seconds=ALWAYS)
    with Run(folder, *FORKED) as first:
        orphans = first.hold(*BOTH)
        # With none of its members left in the foreground, the system would hang up on the group.
        keeper = subprocess.Popen("cat", stdin=subprocess.PIPE, process_group=first.process.pid)
        first.process.kill()
        first.wait()
        with keeper, Run(folder, *FORKED) as run:
            run.held += orphans  # they report once more as they stop, and must not be caught again
            jobs = run.hold(*BOTH)
            assert not any(o.is_running() and o.status() != psutil.STATUS_ZOMBIE for o in orphans)
            # Then the disk fills, so that no further checkpoint fits.
            for job in jobs:
                job.rlimit(resource.RLIMIT_FSIZE, (4000, 4000))
            run.release()
            assert run.wait() != 0
    assert first.output.count("stopped by SIGTERM") == 2
    assert positions("resumed", first.output) == saved
    assert positions("resumed", run.output) == positions("saved", first.output) != saved
    for name in BOTH:
        assert "cannot be written (File too large)" in (folder / f"logs/{name}.log").read_text()

    # The latest checkpoints are cut short. Then the driver alone is sent SIGINT, as it advises.
    earlier = {}
    for name in BOTH:
        (_, newest), (earlier[name], _) = checkpoints(folder, name).items()
        newest.write_bytes(newest.read_bytes()[:-1000])
    with Run(folder, *FORKED) as run:
        run.hold(*BOTH)
        run.process.send_signal(signal.SIGINT)
        run.until(lambda: "Terminating" in run.output)
        run.release()
        assert run.wait() != 0
    assert positions("resumed", run.output) == earlier
    assert run.output.count("is damaged") == len(list(folder.rglob("*.damaged"))) == 2
    saved = positions("saved", run.output)
    assert saved == latest(folder)

    # The config and a table are ruined while jobs wait their turn.
    with Run(folder, *TABLES) as run:
        run.until(lambda: " at sweep " in run.output or " at step " in run.output)
        (folder / "config/config.yaml").write_text("studies: [")
        (folder / "config/counts.csv").unlink()
        assert run.wait() == 0
    assert positions("resumed", run.output) == saved
    assert min(len(stretches(folder, name)) for name in BOTH) >= 4
    assert_same_results(folder, unbroken, LEARNED + TABLES)


def test_a_longer_run_continues_a_shorter_one_whose_results_are_open(tmp_path, unbroken):
    folder, short = new_project(tmp_path), studies()
    short["frames"] |= {"seeds": 1, "training": short["frames"]["training"] | {"epochs": 777}}
    short["verbs"]["mcmc"]["iterations"] = 55
    snakemake(write_project(folder, short), *LEARNED)
    ends, weights = latest(folder), bits(folder / LEARNED[0])["weights/hidden_output"]

    with h5py.File(folder / LEARNED[0]) as network, h5py.File(folder / LEARNED[1], "r+"):
        done = snakemake(write_project(folder, studies()), *LEARNED)
        assert network["weights/hidden_output"][()].tobytes() == weights
    assert positions("resumed", done.stdout) == ends
    assert_same_results(folder, unbroken, LEARNED)
    with h5py.File(folder / LEARNED[0]) as network, h5py.File(folder / LEARNED[1]) as chain:
        assert (network.attrs["epochs"], len(chain["draws/alpha"])) == (EPOCHS, ITERATIONS)
        for result in (network, chain):  # two jobs start afresh, and import only what they need
            assert not json.loads(result.attrs["packages"]).keys() & {"pandas", "matplotlib"}


@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux are jobs forked")
def test_a_forked_job_and_the_script_that_waits_for_it_end_together(tmp_path, unbroken):
    folder = new_project(tmp_path, checkpoint_seconds=30)
    other = "frames/networks/few/seed-2"
    targets = [*LEARNED, f"results/{other}.h5"]

    def script(run, name):
        everything = psutil.Process(run.process.pid).children(recursive=True)
        return [process for process in everything if name in process.cmdline()][-1]

    with Run(folder, words=[*command(folder, *targets), "--cores", "3"]) as run:
        stopped, crashed, abandoned = run.hold(NETWORK, CHAIN, other)
        assert script(run, NETWORK) != stopped
        script(run, NETWORK).terminate()
        crashed.kill()
        waiting = script(run, other)
        waiting.kill()
        wait_for(lambda: not waiting.is_running())
        run.release()
        assert run.wait() != 0
    assert not abandoned.is_running()
    assert f"{NETWORK}: stopped by SIGTERM" in run.output
    assert f"the job 'learn {CHAIN}' crashed or was killed" in run.output
    assert not any((folder / target).exists() for target in targets)
    assert f"{other}: done" not in run.output
    snakemake(folder, *targets)
    assert_same_results(folder, unbroken, targets)


def test_kill_9_at_random_moments(tmp_path, unbroken):
    folder = new_project(tmp_path, checkpoint_seconds=ALWAYS)
    assert soak(folder, LEARNED, kills=3, seed=1, longest=0.3) == 3
    assert_same_results(folder, unbroken, LEARNED)
    assert max(len(stretches(folder, name)) for name in BOTH) > 1


def test_a_long_job_is_allowed_submissions_enough(tmp_path, monkeypatch):
    monkeypatch.chdir(new_project(tmp_path))
    job = SimpleNamespace(stem="frames/networks/few/seed", number="1")
    usual, long = (
        Flow(make_plan({"studies": {"frames": {"training": {"epochs": n}}}}), {}, driver=True)
        for n in (EPOCHS, 10**9)
    )
    minutes = resources.minutes(long.simulation_cost(job))
    assert resources.minutes(usual.simulation_cost(job)) < 10 < 100 < minutes
    assert usual.submissions(cap=10) < 10 < minutes / 9 < long.submissions(cap=10)
    assert long.submissions(cap=None) == 0
