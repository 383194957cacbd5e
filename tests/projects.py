"""Small projects for tests that run the whole workflow."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml

from learnability.engine.files import Files
from learnability.project.columns import TEXT_COLUMNS

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent


class AnyFiles(Files):
    """For a step that is called directly, with nothing declared."""

    def __init__(self, folder):
        super().__init__(folder, [], TEXT_COLUMNS)

    def __contains__(self, name):
        return True


def require(*programs):
    """Skip where a program is missing, except in CI. Mark any test that calls this as slow."""
    for program in programs:
        if not shutil.which(program):
            unavailable(f"{program} is not installed")


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def paper_study(name):
    """A paper's entry in config/config.yaml, without its multiverse."""
    study = yaml.safe_load((ROOT / "config/config.yaml").read_text())["studies"][name]
    return study | {"multiverse": []}


def write_project(folder, studies, **top):
    """A project with the papers' tables, and these studies as its config."""
    if not (folder / "config").exists():
        shutil.copytree(ROOT / "config", folder / "config")
    text = yaml.safe_dump({"studies": studies, **top}, sort_keys=False, allow_unicode=True)
    (folder / "config/config.yaml").write_text(text)
    return folder


def command(folder, *arguments, root=ROOT):
    """Targets come first among the arguments, then options."""
    where = ["--snakefile", str(root / "Snakefile"), "--directory", str(folder)]
    cores = [] if "--profile" in arguments else ["--cores", "2"]
    return [str(BIN / "snakemake"), *map(str, arguments), *where, *cores]


def snakemake(folder, *arguments, check=True, root=ROOT, **options):
    """Run to the end. `.stdout` has both output streams."""
    done = subprocess.run(
        command(folder, *arguments, root=root),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=folder,
        timeout=900,
        **options,
    )
    assert done.returncode == 0 or not check, done.stdout
    return done


def run_here(*targets):
    """Make named targets, or paths, in the working directory, without Snakemake."""
    from learnability.engine.graph import Graph
    from learnability.engine.learning.resume import run_simulation
    from learnability.engine.running import in_order, run_job
    from learnability.engine.storage.files import write_whole
    from learnability.engine.storage.provenance import git_state
    from learnability.engine.storage.receipts import RUN
    from learnability.project.plan import make_plan
    from learnability.project.steps import STEPS

    graph, git = Graph(make_plan(), STEPS).asking(targets), git_state()
    write_whole(RUN, json.dumps({"git": git}))
    wanted = [graph.makers[Path(path)] for path in targets if Path(path) in graph.makers]
    simulations, jobs = in_order(
        graph, wanted + [j for name in targets for j in graph.of_target(name)]
    )
    for simulation in simulations:
        run_simulation(simulation, 30, git, lambda: None)
    for job in jobs:
        run_job(job, graph.shown(job), time.time(), TEXT_COLUMNS)
