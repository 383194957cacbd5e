"""Small projects for tests that run the whole workflow."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent


def require(*programs):
    """Skip where a program is missing, except in CI, where nothing may be skipped."""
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
