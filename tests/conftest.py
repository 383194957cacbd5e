import gc
import os

import pytest
from hypothesis import settings
from projects import paper_study, write_project

os.environ["OMP_NUM_THREADS"] = "1"  # each worker has one core
gc.set_threshold(200_000)  # as in a job: the libraries hold a great many objects
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    """All the tests' projects share their compiled code."""
    os.environ["LEARNABILITY_COMPILED"] = str(config.rootpath / ".pytest_cache/compiled")


def pytest_collection_modifyitems(items):
    """Whole runs take longest, so they go first. The quick tests then fill both workers' ends."""
    items.sort(key=lambda item: item.path.parent.name != "workflow")


@pytest.fixture
def papers(tmp_path, monkeypatch):
    """The two papers, without their multiverses, as the working directory."""
    write_project(tmp_path, {name: paper_study(name) for name in ("inoue", "hsu_griffiths")})
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def config(tmp_path, monkeypatch):
    """Writes a config from text, with any other files, and resolves it."""
    from learnability.project.plan import make_plan

    monkeypatch.chdir(tmp_path)
    (tmp_path / "config").mkdir(exist_ok=True)

    def resolve(text, files=None, overrides=None):
        for name, content in {"config/config.yaml": text, **(files or {})}.items():
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / name).write_bytes(data)
        return make_plan(overrides)

    return resolve
