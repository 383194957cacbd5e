"""The package as users install it, away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from manual import assert_as_printed
from projects import ROOT, require, unavailable

from learnability.cli import main
from learnability.commands.run import snakemake_command
from learnability.project.columns import read_result
from learnability.project.plan import make_plan

pytestmark = pytest.mark.xdist_group("installed")


def run(*command, cwd=None, code=0):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working files as a git repository of their own."""
    require("git")
    copy = tmp_path_factory.mktemp("source") / "repository"
    patterns = [".git", *(line.rstrip("/") for line in (ROOT / ".gitignore").read_text().split())]

    def ignored(folder, names):
        own = [each.removeprefix("/") for each in patterns] if Path(folder) == ROOT else patterns
        return shutil.ignore_patterns(*own)(folder, names)

    shutil.copytree(ROOT, copy, symlinks=True, ignore=ignored)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run(*git, *step, cwd=copy)
    return copy


def install(source, folder):
    """Into a new environment. It borrows the pinned libraries, so that no test needs a network."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (site,) = folder.glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    pip = [folder / "bin/python", "-m", "pip", "install", "--no-index", "--no-build-isolation"]
    run(*pip, "--no-deps", "--ignore-installed", source)
    where = run(
        folder / "bin/python", "-c", "import learnability as l; print(l.__file__)", cwd=folder
    )
    assert str(site) in where
    return folder / "bin/learnability"


@pytest.fixture(scope="module")
def from_wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=repository)
    options = "--no-index", "--no-deps", "--no-build-isolation"
    run(sys.executable, "-m", "pip", "wheel", *options, *folder.glob("*.tar.gz"), cwd=folder)
    return install(*folder.glob("*.whl"), folder / "env")


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        "replications",
        "tutorial",
        "add-a-learner",
        "compare",
        "trial-by-trial",
        "experiment",
        "cluster",
    ],
)
def test_from_a_wheel_each_guide_prints_what_it_shows(from_wheel, tmp_path, page):
    if page == "experiment":
        require("npm", "espeak-ng")
    if page == "cluster" and "LEARNABILITY_TEST_SLURM" not in os.environ:
        unavailable("no test cluster is running; tests/slurm/cluster.sh starts one")
    assert_as_printed(f"{page}.md", tmp_path, from_wheel.parent)
    assert not (tmp_path / ".learnability").exists()


@pytest.mark.slow
def test_from_a_git_url_options_and_exit_codes_pass_through(repository, tmp_path):
    program = install(f"git+file://{repository}", tmp_path / "env")
    run(program, "init", "papers", cwd=tmp_path)
    assert re.search(r"train_network +36\n", run(program, "run", "papers", "-n", cwd=tmp_path))
    assert "nonsense" in run(program, "run", "papers", "nonsense", cwd=tmp_path, code=1)
    run(program, "init", "reber", "--example", "reber", cwd=tmp_path)
    few = ["--config", "studies={reber: {seeds: 1}}"]
    target = "results/reber/scores.csv"
    printed = run(program, "run", "reber", target, *few, cwd=tmp_path)
    assert (
        "reber: 6 simulations, new." in printed
        and "100% done" in printed
        and "jobid" not in printed
    )
    assert "jobid" in next(tmp_path.glob("reber/.snakemake/log/*")).read_text()
    scores = read_result(tmp_path / "reber/results/reber/scores.csv").query("test == 'novel'")
    assert scores.set_index("condition")["percent"]["16"] > 90
    few[1] = "studies={reber: {seeds: 1, training: {rate: 0.2, epochs: 1}}}"
    printed = run(program, "run", "reber", target, *few, cwd=tmp_path)
    assert "6 simulations, because the learner's settings changed." in printed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "conditions"),
    [
        ("papers", 3),
        ("gomez", 4),
        ("reber", 3),
        ("my_learner", 2),
        ("saffran", 1),
        ("marcus", 1),
        ("onnis", 3),
        ("gerken", 4),
        ("starting_small", 2),
    ],
)
def test_init_writes_a_valid_project_and_never_overwrites(
    example, conditions, tmp_path, monkeypatch, capsys
):
    assert main(["init", str(tmp_path), "--example", example]) == 0
    monkeypatch.chdir(tmp_path)
    assert len(make_plan().main[0].conditions) == conditions
    (tmp_path / "config/config.yaml").write_text("mine")
    assert main(["init", str(tmp_path)]) == 2
    assert "already exists" in capsys.readouterr().err
    assert (tmp_path / "config/config.yaml").read_text() == "mine"


@pytest.mark.parametrize("options", [["--profile", "slurm"], ["--profile=slurm"]])
def test_the_slurm_profile_is_the_projects_own(tmp_path, options):
    main(["init", str(tmp_path)])
    command = snakemake_command(tmp_path, options)
    assert command[-2:] == ["--profile", str(tmp_path / "profiles/slurm")]
    assert "--cores" not in command


@pytest.mark.parametrize("command", ["", "init", "run", "status", "verify", "analyse", "tlearn"])
def test_help_imports_no_heavy_library(command):
    code = "from learnability.cli import main; main()"
    printed = run(sys.executable, "-X", "importtime", "-c", code, *command.split(), "--help")
    assert "usage: learnability" in printed
    assert not re.search(r"\| +(numba|pandas|scipy|snakemake|matplotlib)$", printed, re.M)
