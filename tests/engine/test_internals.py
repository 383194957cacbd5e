"""What we use of Snakemake: it is in one file, it is checked for, and its versions are bounded."""

import logging
import re
import tomllib
from types import SimpleNamespace

import pytest
from projects import ROOT

from learnability.engine.driver.internals import Message, SlurmPlugin, Snakemake, read_message
from learnability.engine.driver.options import Options
from learnability.errors import InputError


def test_no_other_file_reaches_into_snakemake():
    sources = [*ROOT.glob("src/**/*.py"), *ROOT.glob("workflow/rules/*.smk")]
    use = re.compile(r"^\s*(from|import) snakemake|(?<![`\w] )\bworkflow\.[a-z]", re.MULTILINE)
    assert [path.name for path in sources if use.search(path.read_text())] == ["internals.py"]


@pytest.mark.parametrize("package", ["snakemake", "snakemake-executor-plugin-slurm"])
def test_only_the_tested_minor_version_is_admitted(package):
    lock = (ROOT / "requirements.lock").read_text()
    major, minor = re.search(rf"^{package}==(\d+)\.(\d+)", lock, re.MULTILINE).groups()
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert f"{package}>={major}.{minor},<{major}.{int(minor) + 1}" in needed


def test_a_missing_part_is_named(monkeypatch):
    with pytest.raises(InputError, match="has no 'dag'"):
        Snakemake(SimpleNamespace())
    with pytest.raises(InputError, match="has no 'check_active_jobs'"):
        SlurmPlugin(SimpleNamespace(), False)
    monkeypatch.delattr("snakemake.jobs.Job.restart_times")
    with pytest.raises(InputError, match=r"has no 'Job\.restart_times'"):
        Snakemake(SimpleNamespace())


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"event": "job_finished", "job_id": 3}, Message("finished", (3,))),
        ({"msg": "Select jobs to execute..."}, Message("routine")),
        ({"event": "job_finished", "number": 3}, Message("unknown")),
        ({"event": "job_error", "msg": "Error in rule a"}, Message("unknown")),
        ({"event": "something_new", "msg": "News"}, Message("unknown")),
        ({"msg": "There is nothing to do."}, Message("unknown")),
        ({"msg": "Provided cores are too few", "levelno": logging.WARNING}, Message("unknown")),
    ],
)
def test_a_record_in_another_form_is_unknown(fields, message):
    assert read_message(logging.makeLogRecord({"levelno": logging.INFO} | fields)) == message


@pytest.mark.parametrize(
    ("typed", "profile", "passed_over", "sets_retries"),
    [
        ("", "rerun-triggers: mtime\nnolock: true", [], False),
        ("", "scheduler: ilp\nretries: 0", ["scheduler"], True),
        ("--scheduler ilp -T0", "scheduler: ilp", [], True),
        ("--workflow-profile none --retr=0", "scheduler: ilp", [], True),
        ("--set-threads train_batch=4", "jobs: 2", ["set-threads"], False),
        ("--slurm-status-attempts 9", "jobs: 2", ["slurm-status-attempts"], False),
        ("", "slurm-status-command: sacct", ["slurm-status-command"], False),
    ],
)
def test_an_option_without_effect_is_named(
    tmp_path, monkeypatch, typed, profile, passed_over, sets_retries
):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/config.yaml").write_text(profile)
    monkeypatch.setenv("PWD", str(tmp_path))
    options = Options(["--profile", "lab", *typed.split()])
    assert [option for option, _ in options.passed_over(on_slurm=True)] == passed_over
    assert options.sets_retries == sets_retries


def test_our_own_profile_draws_no_warning():
    assert Options(["--profile", str(ROOT / "profiles/slurm")]).passed_over(on_slurm=True) == []
