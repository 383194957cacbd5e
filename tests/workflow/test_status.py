"""`learnability status`. test_resume.py and test_slurm.py also call it on live runs."""

import json
import shutil
import time
from itertools import count
from types import SimpleNamespace

import pytest
from projects import write_project
from runs import CHAIN, EPOCHS, LEARNED, NETWORK, checkpoints, new_project, studies

from learnability.cli import main
from learnability.engine.learning import progress
from learnability.inputs.config import merged
from learnability.project.plan import make_plan

SECOND = "frames/networks/few/seed-2"


@pytest.fixture
def status(capsys):
    def rows(folder):
        assert main(["status", str(folder)]) == 0
        lines = capsys.readouterr().out.partition("\n\n")[0].splitlines()
        return {name: " ".join(rest) for name, *rest in map(str.split, lines)}

    return rows


def test_before_any_run_the_config_is_used_and_nothing_is_written(tmp_path, status):
    variants = {"frames": {"multiverse": [{"training.rate": [0.2, 0.3]}]}}
    folder = write_project(new_project(tmp_path), merged(studies(), variants))
    assert status(folder) == dict.fromkeys([NETWORK, SECOND, CHAIN], "waiting")
    assert [path.name for path in folder.iterdir()] == ["config"]


def test_a_variant_is_shown_once_it_is_begun(tmp_path, status, monkeypatch):
    variants = {"frames": {"multiverse": [{"training.rate": [0.2, 0.3]}]}}
    monkeypatch.chdir(write_project(new_project(tmp_path), merged(studies(), variants)))
    variant = next(study for name, study in make_plan().studies.items() if "/" in name)
    begun, other = variant.simulations
    with progress.Progress(begun, 100) as report:
        report.update(1)
        shown = status(tmp_path)
    assert (shown[begun.name], shown[other.name], len(shown)) == ("running 1%", "waiting", 5)


def test_running_shows_time_left_and_a_silent_job_is_interrupted(
    tmp_path, status, monkeypatch, caplog
):
    monkeypatch.chdir(new_project(tmp_path))
    simulation = make_plan().studies["frames"].simulations[0]
    clock = SimpleNamespace(monotonic=count(0, 60).__next__, time=time.time)
    monkeypatch.setattr(progress, "time", clock)
    caplog.set_level("INFO")
    report = progress.Progress(simulation, 100)
    report.update(10)
    report.update(40)  # 30 in a minute, so 60 in two
    assert status(tmp_path)[NETWORK] == "running 40%, 2 min left"
    assert f"{NETWORK}: 40%, 2 min left." in caplog.text

    path = tmp_path / f".learnability/progress/{NETWORK}.json"
    beat = json.loads(path.read_text())
    for change, state in (
        ({"host": "a node"}, "running"),
        ({"host": "a node", "time": time.time() - 600}, "interrupted"),
        ({"pid": 2**22 + 1}, "interrupted"),
        ({"time": 0}, "interrupted"),  # the number has passed to another process
    ):
        path.write_text(json.dumps(beat | change))
        assert status(tmp_path)[NETWORK].split()[0] == state


def test_done_interrupted_and_to_be_continued(tmp_path, unbroken, status):
    folder = shutil.copytree(unbroken, tmp_path / "project")
    assert set(status(folder).values()) == {"done"}

    (folder / LEARNED[0]).unlink()
    end, path = next(iter(checkpoints(folder, NETWORK).items()))
    path.rename(path.with_name(path.name.replace(f"{end:012}", f"{end // 4:012}")))
    write_project(folder, merged(studies(), {"frames": {"training": {"epochs": 2 * EPOCHS}}}))
    assert status(folder) == {NETWORK: "interrupted 25% saved", SECOND: "done", CHAIN: "done"}
    shutil.rmtree(folder / ".learnability")
    assert status(folder)[SECOND] == "waiting 50% saved"


def test_a_folder_that_is_no_project(tmp_path, capsys):
    assert main(["status", str(tmp_path / "absent")]) == 2
    assert "absent is not a project" in capsys.readouterr().err
