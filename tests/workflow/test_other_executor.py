"""An executor that sends jobs elsewhere, as cluster-generic does, is not taken for Slurm's."""

import os

import pytest
from projects import snakemake
from runs import LEARNED, assert_same_results, new_project

pytestmark = pytest.mark.slow

PLUGIN = """
import subprocess
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor
from snakemake_interface_executor_plugins.settings import CommonSettings

common_settings = CommonSettings(
    non_local_exec=True, implies_no_shared_fs=False, job_deploy_sources=False
)

class Executor(RemoteExecutor):
    def run_job(self, job):
        subprocess.run(self.format_job_exec(job), shell=True, check=True)
        self.report_job_submission(SubmittedJobInfo(job))

    async def check_active_jobs(self, jobs):
        for job in jobs:
            self.report_job_success(job)
        return
        yield

    def cancel_jobs(self, jobs):
        pass
"""


def test_another_remote_executor_needs_no_slurm(tmp_path, unbroken):
    plugin = tmp_path / "snakemake_executor_plugin_elsewhere"
    plugin.mkdir()
    (plugin / "__init__.py").write_text(PLUGIN)
    (tmp_path / "squeue").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "squeue").chmod(0o755)
    paths = {
        name: os.pathsep.join([str(tmp_path), os.environ.get(name, "")])
        for name in ("PATH", "PYTHONPATH")
    }
    folder = new_project(tmp_path / "project")
    options = "--executor", "elsewhere", "--jobs", "1", "--seconds-between-status-checks", "1"
    snakemake(folder, LEARNED[1], *options, env=os.environ | paths)
    assert_same_results(folder, unbroken, LEARNED[1:])
