"""Snakemake's options that describe the workflow and run nothing."""

import subprocess

import pytest
from projects import BIN, ROOT
from runs import new_project

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("option", "shown"),
    [("--rulegraph", "write_report"), ("--dag", "write_report"), ("--summary", "report.html")],
)
def test_a_listing_needs_no_cores(tmp_path, option, shown):
    new_project(tmp_path)
    command = [BIN / "snakemake", "--snakefile", ROOT / "Snakefile", option]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert shown in done.stdout
