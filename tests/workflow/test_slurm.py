"""Runs on the real Slurm that tests/slurm/cluster.sh starts.

Each test touches only its own jobs, so they can share the cluster.
"""

import os
import re
import shutil
import signal
import subprocess

import pytest
import yaml
from projects import BIN, ROOT, snakemake, unavailable, write_project
from runs import (
    CHAIN,
    LEARNED,
    NETWORK,
    TABLES,
    Run,
    assert_same_results,
    checkpoints,
    copy_checkout,
    edit,
    learnability,
    new_project,
    stretches,
    studies,
    wait_for,
)

pytestmark = pytest.mark.slow

# Every Python process runs this first. In a job, it takes away the home, locks and network. The
# driver it only hurries, for that would ask Slurm less and less often.
SITE = """
import asyncio, errno, os, sys

def refuse(event, arguments):
    if event in ("fcntl.flock", "fcntl.lockf"):
        raise OSError(errno.ENOLCK, "No locks available")
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise OSError(errno.ENETUNREACH, "Network is unreachable")

if job := os.environ.get("SLURM_JOB_ID"):
    os.environ["HOME"] = "/dev/null/home"
    sys.addaudithook(refuse)
    open(os.path.join(os.path.dirname(__file__), f"job-{job}"), "w").close()
else:
    asyncio.sleep = lambda seconds, sleep=asyncio.sleep: sleep(min(seconds, 0.5))
"""

EARLIER = set()  # jobs of another pytest session that used the same folder


@pytest.fixture(autouse=True)
def cluster(tmp_path, monkeypatch):
    if "LEARNABILITY_TEST_SLURM" not in os.environ:
        unavailable("no test cluster is running; tests/slurm/cluster.sh starts one")
    (tmp_path / "sitecustomize.py").write_text(SITE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    EARLIER.update(jobs(tmp_path))
    yield
    for job in jobs(tmp_path, "pending,running"):
        slurm("scancel", job)


def slurm(*words):
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def jobs(folder, states="all"):
    """What Slurm knows of the jobs that were submitted from a folder, by their ids."""
    listing = slurm("squeue", "--noheader", f"--states={states}", "--format=%i|%T|%l|%m|%C|%P|%Z")
    rows = sorted(line.split("|") for line in listing.splitlines())
    names = ("state", "time", "memory", "cores", "partition")
    ours = (row for row in rows if row[-1].startswith(str(folder)) and row[0] not in EARLIER)
    return {row[0]: dict(zip(names, row[1:-1], strict=True)) for row in ours}


def edit_profile(folder, resources=None, defaults=None):
    """The profile as it is shipped, but with a user's settings."""
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    profile["resources"] |= resources or {}
    profile["default-resources"] |= defaults or {}
    (folder / "profiles/slurm").mkdir(parents=True, exist_ok=True)
    (folder / "profiles/slurm/config.yaml").write_text(yaml.safe_dump(profile, sort_keys=False))
    return "--profile", folder / "profiles/slurm"


def job_id(process):
    return process.environ()["SLURM_JOB_ID"]


def test_a_fresh_clone_on_bare_nodes_outlives_its_driver(tmp_path, unbroken, monkeypatch):
    monkeypatch.delenv("LEARNABILITY_COMPILED")
    clone = new_project(copy_checkout(tmp_path / "clone"), checkpoint_seconds=30)
    defaults = {"slurm_partition": "main", "slurm_account": "lab"}
    edit_profile(clone, {"runtime": 2, "mem_mb": 800}, defaults)
    literal = [BIN / "snakemake", "--profile", "slurm"]
    simulations = NETWORK, "frames/networks/few/seed-2", CHAIN

    # All start together with nothing compiled. The cap is for each job, and not for their sum.
    with Run(clone, words=literal) as run:
        first = [job_id(job) for job in run.hold(*simulations)]
        asked = {"state": "RUNNING", "time": "2:00", "memory": "800M", "cores": "1"}
        assert jobs(clone) == dict.fromkeys(first, asked | {"partition": "main"})
        assert all(job.num_threads() == 1 for job in run.held)
        assert "3 running" in learnability("status", clone).stdout
        run.kill()

    # The same command again, now with a damaged cache. The config is ruined while jobs wait.
    archives = list(clone.glob(".learnability/numba/*.zip"))
    assert len(archives) == 2
    for archive in archives:
        whole = archive.read_bytes()
        archive.write_bytes(whole[:5000] + b"damaged..." * 10 + whole[5100:])
    with Run(clone, words=literal) as run:
        run.until(lambda: "Execute" in run.output)
        (clone / "config/config.yaml").write_text("studies: [")
        assert run.wait() == 0
    assert "Cancelling Slurm jobs that an interrupted run left going" in run.output
    states = {job: known["state"] for job, known in jobs(clone).items()}
    assert [states.pop(job) for job in first] == ["CANCELLED"] * 3
    assert list(states.values()) == ["COMPLETED"] * 3  # no other rule waited in the queue
    logs = "".join((clone / f"logs/{name}.log").read_text() for name in simulations)
    assert logs.count("resumed at") == 3
    assert logs.count("Compiling afresh") >= 2
    for name, job in zip(simulations, first, strict=True):
        before, after = (stretch["slurm_job_id"] for stretch in stretches(clone, name))
        assert before == job
        assert after in states
        assert (tmp_path / f"job-{after}").exists()
    assert_same_results(clone, unbroken, [*LEARNED, TABLES[0]])
    assert learnability("verify", clone).returncode == 0


def test_ctrl_c_then_scancel_then_the_time_limit(tmp_path, unbroken):
    folder = new_project(tmp_path / "my study", checkpoint_seconds=30)
    changes = "studies={frames: {seeds: 1}}"
    arguments = LEARNED[0], "--config", changes, *edit_profile(folder)
    with Run(folder, *arguments) as run:
        run.hold(NETWORK)
        run.signal(signal.SIGINT)
        assert run.wait() != 0
    assert not jobs(folder, "pending,running")
    assert checkpoints(folder, NETWORK)
    assert re.search(rf"{NETWORK} +interrupted", learnability("status", folder).stdout)

    with Run(folder, *arguments) as run:
        slurm("scancel", job_id(*run.hold(NETWORK)))
        slurm("scontrol", "update", f"JobId={job_id(*run.hold(NETWORK))}", "EndTime=now+1")
        assert run.wait() == 0
    known = jobs(folder)
    used = [known[stretch["slurm_job_id"]]["state"] for stretch in stretches(folder, NETWORK)]
    assert used == ["CANCELLED", "CANCELLED", "TIMEOUT", "COMPLETED"]
    assert re.findall(r"Slurm job \d+ ended as (\w+)", run.output)[:2] == used[1:3]
    assert "resumed at" in (folder / f"logs/{NETWORK}.log").read_text()
    assert_same_results(folder, unbroken, LEARNED[:1])


def test_a_job_cancelled_just_as_it_ends_keeps_its_result(tmp_path, unbroken):
    folder = new_project(tmp_path)
    arguments = TABLES[1], *edit_profile(folder)
    with Run(folder, *arguments) as run:
        (job,) = run.hold(CHAIN)
        wrapper = next(p for p in job.parents() if "--target-jobs" in p.cmdline())
        wrapper.suspend()  # Slurm wakes it when the next run cancels the job
        run.kill()
        run.release()
        wait_for((folder / LEARNED[1]).exists)
    shutil.rmtree(folder / ".snakemake/incomplete")  # as when the wrapper has got that far
    assert "Cancelling Slurm jobs" in snakemake(folder, *arguments).stdout
    assert_same_results(folder, unbroken, [LEARNED[1], TABLES[1]])


def test_short_jobs_can_share_a_submission_and_long_scoring_is_spread(tmp_path):
    study = studies()["frames"] | {"seeds": 3, "training": {"epochs": 2}}
    folder = write_project(new_project(copy_checkout(tmp_path)), {"frames": study})
    limit = "MOST_PARTS = 60,", "MOST_PARTS = 0.01,"  # so that this scoring counts as long
    edit(folder / "src/learnability/engine/parts.py", *limit)
    grouping = "--groups", "train_network=networks", "--group-components", "networks=20"
    snakemake(folder, TABLES[0], *grouping, *edit_profile(folder), root=folder)
    wait_for(lambda: not jobs(folder, "running,completing"))
    (number, group), *scoring = sorted(jobs(folder).items(), key=lambda job: int(job[0]))
    assert (group["cores"], group["time"]) == ("1", "12:00")
    assert [job["state"] for _, job in scoring] == ["COMPLETED"] * 4  # three parts, then joined
    for seed in (1, 2, 3):
        assert stretches(folder, f"frames/networks/few/seed-{seed}")[0]["slurm_job_id"] == number
    assert len((folder / TABLES[0]).read_text().splitlines()) == 4


LEARNER = """
import pathlib, time
import learnability

class Mine(learnability.Learner):
    def __init__(self, vocabulary, seed):
        pass

    def learn(self, words):
        if not pathlib.Path("begun").exists():
            pathlib.Path("begun").touch()
            time.sleep(300)
        raise ValueError("my own mistake")

    def familiarity(self, words):
        return 1.0
"""


def test_a_killed_runs_job_is_found_by_any_name_and_a_learners_fault_is_tried_once(tmp_path):
    study = {"kind": "sequences", "patterns": "a b", "seeds": 1, "controls": False}
    folder = write_project(tmp_path / "p", {"s": study | {"learners": {"x": {"model": "x:Mine"}}}})
    (folder / "x.py").write_text(LEARNER)
    (folder / "random.py").write_text("raise SystemExit('this hid a module of Python')")
    words = [BIN / "learnability", "run", ".", "results/s/familiarity.csv", "--profile", "slurm"]
    words += ["--slurm-logdir", tmp_path / "elsewhere", "--slurm-jobname-prefix", "lab"]
    with Run(folder, words=words) as run:
        run.until((folder / "begun").exists)
        run.kill()
    with Run(folder, words=words) as run:
        assert run.wait() == 1
    assert [job["state"] for job in jobs(folder).values()] == ["CANCELLED", "FAILED"]
    assert "ValueError: my own mistake" in run.output and "not submitted again" in run.output
    assert "jobid" not in run.output
    print(run.output)
