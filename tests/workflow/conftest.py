import fcntl
import os

import pytest
from projects import snakemake
from runs import USER, new_project


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """A finished local run, made once for all of pytest's workers. Copy it before changing it."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder = base / "unbroken"
    with (base / "unbroken.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "terminal.txt").exists():
            folder.mkdir(exist_ok=True)
            user = {"USER": USER, "LOGNAME": USER}
            done = snakemake(new_project(folder), env=os.environ | user)
            (folder / "terminal.txt").write_text(done.stdout)
    return folder
