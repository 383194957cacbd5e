"""How the driver reads Slurm's answers, with stand-ins for Slurm's commands."""

import asyncio
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo

from learnability.engine.driver import leftovers, slurm_watch
from learnability.engine.driver.internals import SlurmPlugin
from learnability.engine.storage.files import write_whole
from learnability.engine.storage.receipts import fault_note
from learnability.errors import InputError

# Prints the file COMMAND.CLUSTER, and fails if there is none. Like the real squeue, it leaves out
# hidden partitions without --all, and obeys SQUEUE_PARTITION.
STAND_IN = """#!/bin/sh
name=${0##*/} cluster=here all=
for word; do case $word in --clusters=*) cluster=${word#*=};; --all) all=yes;; esac; done
[ $name = scancel ] && { echo "$@" >> cancelled; : > squeue.$cluster; : > squeue.all; exit; }
[ $name = squeue ] && [ -z "$all" -o -n "$SQUEUE_PARTITION" ] && exit
cat $name.$cluster 2>/dev/null || { echo "Unable to contact slurm controller" >&2; exit 1; }
"""


@pytest.fixture(autouse=True)
def commands(tmp_path, monkeypatch):
    for name in ("squeue", "sacct", "scancel"):
        (tmp_path / name).write_text(STAND_IN)
        (tmp_path / name).chmod(0o755)
    (tmp_path / "cancelled").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("SQUEUE_PARTITION", "my-usual-one")


class Executor:
    """Has job 7 in the queue, and notes what is reported of it."""

    run_uuid = "learnability_1"
    next_seconds_between_status_checks = 10
    settings = SimpleNamespace(init_seconds_before_status_checks=10, keep_successful_logs=False)
    workflow = SimpleNamespace(executor_settings=settings)

    def __init__(self, resubmit_faults=False, **resources):
        self.job = SimpleNamespace(resources=resources, log=["a.log"], attempt=1, restart_times=4)
        self.jobs = [SubmittedJobInfo(self.job, "7", {"slurm_logfile": Path("7.log")})]
        self.reports = []
        SlurmPlugin(self, resubmit_faults)

    def check_active_jobs(self, jobs):
        raise NotImplementedError

    def report_job_success(self, job):
        self.reports.append("success")

    def report_job_error(self, job, msg, aux_logs):
        self.reports.append(msg.partition(".")[0])

    def check(self, cluster="here", **answers):
        """A command that is given no answer fails."""
        for name in ("squeue", "sacct"):
            Path(f"{name}.{cluster}").unlink(missing_ok=True)
        for name, text in answers.items():
            Path(f"{name}.{cluster}").write_text(text)

        async def going():
            return [job async for job in self.check_active_jobs(self.jobs)]

        self.jobs = asyncio.run(going())
        assert len(self.jobs) + len(self.reports) == 1
        return self.reports


@pytest.mark.parametrize(
    ("answers", "reports"),
    [
        ({"squeue": "7|RUNNING\n70|FAILED"}, []),
        ({"squeue": "7|COMPLETING"}, []),
        ({"squeue": "7|PENDING", "sacct": "7|PREEMPTED"}, []),  # Slurm has requeued it
        ({"squeue": "7|COMPLETED"}, ["success"]),
        ({"squeue": "", "sacct": "7|COMPLETED"}, ["success"]),
        ({"sacct": "7|COMPLETED"}, ["success"]),
        ({"squeue": "7|PREEMPTED"}, ["Slurm job 7 ended as PREEMPTED"]),
        ({"squeue": "", "sacct": "7|CANCELLED by 0"}, ["Slurm job 7 ended as CANCELLED"]),
        ({"squeue": "7|OUT_OF_MEMORY"}, ["Slurm job 7 ended as OUT_OF_MEMORY"]),
    ],
)
def test_a_jobs_end_is_reported(answers, reports):
    assert Executor().check(**answers) == reports


def test_a_job_is_followed_on_the_cluster_that_it_was_sent_to():
    Path("squeue.here").write_text("7|COMPLETED")
    executor = Executor(clusters="far")
    assert executor.check("far", squeue="CLUSTER: far\n7|RUNNING") == []
    assert executor.check("far", squeue="7|PREEMPTED") == ["Slurm job 7 ended as PREEMPTED"]
    assert Path("cancelled").read_text() == "--clusters=far 7\n"


@pytest.mark.parametrize("records", [{}, {"sacct": ""}, {"sacct": "7|RUNNING"}])
def test_a_forgotten_job_is_announced_and_then_given_up(records, monkeypatch, caplog):
    executor = Executor()
    assert executor.check(squeue="", **records) == []
    assert "Slurm no longer shows job 7" in caplog.text
    monkeypatch.setattr(slurm_watch, "LOST_AFTER_SECONDS", -1)
    assert executor.check(squeue="", **records) == ["Slurm job 7 is no longer known to Slurm"]
    assert Path("cancelled").read_text() == "7\n"


def test_a_silent_controller_loses_no_job(monkeypatch, caplog):
    monkeypatch.setattr(slurm_watch, "LOST_AFTER_SECONDS", -1)
    executor = Executor()
    for _ in range(8):
        assert executor.check() == []
    assert caplog.text.count("squeue does not answer (Unable to contact slurm controller)") == 1
    assert executor.next_seconds_between_status_checks == 60
    assert executor.check(squeue="7|COMPLETED") == ["success"]
    assert executor.next_seconds_between_status_checks == 10


def test_a_killed_runs_jobs_are_cancelled_on_every_cluster(tmp_path):
    ours = f"learnability_1 {tmp_path}/.snakemake/slurm_logs/my study/%j.log"
    here = f"near 7 {ours}\nnear 8 learnability_2 /another/.snakemake/slurm_logs/8.log\n"
    Path("squeue.here").write_text(here)
    assert leftovers.queued_jobs(set()) == {"": ["7"]}
    Path("squeue.all").write_text(f"CLUSTER: far\nfar 8_[1-3] {ours}\nCLUSTER: near\n{here}")
    leftovers.stop_slurm_jobs(set())
    assert Path("cancelled").read_text() == "--clusters=far 8\n7\n"
    Path("squeue.here").unlink()
    with pytest.raises(InputError, match="squeue does not answer"):
        leftovers.stop_slurm_jobs(set())


def test_a_noted_run_is_found_whatever_its_prefix_and_wherever_its_logs_are():
    Path("squeue.here").write_text("near 7 lab_1 /scratch/7.log\nnear 8 lab_2 /scratch/8.log\n")
    assert leftovers.queued_jobs({"lab_1", ""}) == {"": ["7"]}


@pytest.mark.parametrize(
    ("state", "noted", "asked", "attempt"),
    [
        ("FAILED", True, False, 5),
        ("FAILED", False, False, 1),
        ("TIMEOUT", True, False, 1),  # its workers were stopped first
        ("FAILED", True, True, 1),
    ],
)
def test_only_a_learners_fault_uses_up_the_retries(state, noted, asked, attempt):
    if noted:
        write_whole(fault_note("a.log"), "")
    executor = Executor(resubmit_faults=asked)
    assert executor.check(squeue=f"7|{state}") == [f"Slurm job 7 ended as {state}"]
    assert executor.job.attempt == attempt
