"""What results record, and `learnability verify`."""

import gzip
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import h5py
import numpy as np
import pytest
from projects import BIN, ROOT, require, snakemake, write_project
from runs import CHAIN, EPOCHS, LEARNED, NETWORK, TABLES, USER, learnability, studies

from learnability.cli import main
from learnability.commands import verify
from learnability.engine.storage import provenance
from learnability.engine.storage.crate import METADATA
from learnability.engine.storage.hdf5 import read_record, write_record
from learnability.inputs.config import merged
from learnability.project.steps import STEPS


@pytest.fixture
def results(tmp_path, unbroken):
    """A results folder on its own, as it would be shared."""
    return shutil.copytree(unbroken / "results", tmp_path / "shared")


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_each_file_says_what_made_it(unbroken):
    for path in (*(unbroken / name for name in LEARNED), *unbroken.glob("checkpoints/**/*.h5")):
        with h5py.File(path) as file:
            recorded = dict(file.attrs)
        assert (recorded["format_version"], recorded["slurm_job_id"]) == (1, "")
        assert {"seed", "git_commit", "git_dirty"} <= recorded.keys()
        assert len({recorded[name] for name in ("key", "inputs_hash", "code_hash")}) == 3
        assert recorded["cpu"].startswith(platform.machine())
        packages = json.loads(recorded["packages"])
        assert all(packages[name] == version(name) for name in ("numpy", "numba", "h5py"))
    with h5py.File(unbroken / "results/frames/networks/few/seed-2.h5") as file:
        assert (file.attrs["seed"], file.attrs["epochs"]) == (2, EPOCHS)
        assert json.loads(file.attrs["settings"])["order"] == "reshuffled"


@pytest.mark.slow
def test_the_commit_is_recorded_and_whether_the_tree_was_dirty(tmp_path, monkeypatch):
    require("git")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(provenance, "PACKAGE", tmp_path / "src/learnability")
    assert provenance.git_state()["git_commit"] == ""
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for words in ("init -q", "commit -q --allow-empty -m first", "log --format=%H"):
        commit = subprocess.check_output(git + words.split(), text=True).strip()
    assert list(provenance.git_state().values()) == [commit, False] * 2
    Path("new.py").touch()
    assert list(provenance.git_state().values()) == [commit, True] * 2


def test_the_crate_gives_each_file_its_hash_and_its_job(results):
    graph = json.loads((results / METADATA).read_text())["@graph"]
    files = {path.relative_to(results).as_posix(): path for path in results.rglob("*")}
    present = {name: sha256(path) for name, path in files.items() if path.is_file()}
    del present[METADATA]
    assert {each["@id"]: each["sha256"] for each in graph if "sha256" in each} == present
    formats = {Path(each["@id"]).suffix: each.get("encodingFormat") for each in graph}
    assert [formats[kind] for kind in (".smk", ".csv", ".png")] == [
        *("text/plain", "text/csv", "image/png")
    ]
    jobs = [each for each in graph if each["@id"].startswith("#job-")]
    made_by = {file["@id"]: job for job in jobs for file in job["result"]}
    assert made_by.keys() == {name for name in present if not name.startswith("provenance/")}
    assert {"@id": f"{NETWORK}.h5"} in made_by["frames/scores.csv"]["object"]
    assert {"@id": f"{CHAIN}.h5"} in made_by["verbs/posterior.nc"]["object"]


@pytest.mark.slow
def test_roc_validator_accepts_the_crate(results, tmp_path):
    # Offline, the validator cannot fetch the standard's vocabulary, so that is put in its place.
    with gzip.open(ROOT / "tests/data/ro-crate/context-1.1.jsonld.gz") as file:
        context = json.load(file)
    crate = json.loads((results / METADATA).read_text())
    assert crate["@context"][0] == context["@id"]
    crate["@context"] = context["@context"] | crate["@context"][1]
    (results / METADATA).write_text(json.dumps(crate))
    report = tmp_path / "report.json"
    options = ["-y", "validate", "--offline", "-p", "workflow-run-crate-0.5", "-f", "json"]
    words = [BIN / "rocrate-validator", *options, "--cache-path", tmp_path / "cache", "-o", report]
    done = subprocess.run([*words, results], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr + report.read_text()
    verdict = json.loads(report.read_text())
    assert (verdict["passed"], verdict["issues"]) == (True, [])
    assert verdict["statistics"]["total_passed_checks"] > 40


def test_verify_names_what_changed_is_missing_or_is_unlisted(results, unbroken, capsys):
    assert main(["verify", str(unbroken)]) == 0
    (results / "notes.txt").write_text("mine")
    assert main(["verify", str(results)]) == 0
    assert "unlisted   notes.txt\n" in capsys.readouterr().out

    table = results / "frames/scores.csv"
    whole = table.read_text()
    table.write_text(whole.replace("novel", "Novel"))
    assert main(["verify", str(results)]) == 1
    assert "changed    frames/scores.csv\n" in capsys.readouterr().out
    table.write_text(whole)
    (results / f"{CHAIN}.h5").unlink()
    assert main(["verify", str(results)]) == 1
    assert f"missing    {CHAIN}.h5\n" in capsys.readouterr().out


def test_verify_says_why_it_cannot_start(results, capsys):
    assert main(["verify", str(results), "--recompute", "frames/networks/few/seed-9.h5"]) == 2
    assert "matches no network or chain" in capsys.readouterr().err
    assert main(["verify", str(results / "frames/scores.csv")]) == 2
    assert "cannot be read" in capsys.readouterr().err
    for text in ("", "[]", '{"@graph": []}', '{"@graph": [1]}'):
        (results / METADATA).write_text(text)
        assert main(["verify", str(results)]) == 2
        assert "is damaged" in capsys.readouterr().err
    (results / METADATA).unlink()
    assert main(["verify", str(results)]) == 2
    assert "does not exist" in capsys.readouterr().err


def test_recomputing_takes_one_file_of_each_study_by_default(results, monkeypatch):
    chosen = []
    monkeypatch.setenv("NUMBA_CACHE_DIR", "")  # so that it is put back
    monkeypatch.setattr(verify, "_recompute", lambda _, name: chosen.append(name))
    main(["verify", str(results), "--recompute"])
    assert chosen == [f"{NETWORK}.h5", f"{CHAIN}.h5"]


@pytest.mark.slow
def test_recomputing_finds_one_changed_bit_that_the_hashes_cannot(results):
    path = results / "frames/networks/few/seed-2.h5"
    record, old = read_record(path), sha256(path)
    record.arrays["weights/hidden_bias"].view(np.uint32)[0] ^= 1
    write_record(path, record)
    (results / METADATA).write_text((results / METADATA).read_text().replace(old, sha256(path)))
    done = learnability("verify", results, "--recompute", "*/seed-?.h5", "results/verbs")
    assert done.returncode == 1
    assert done.stdout.splitlines()[1:] == [
        f"same bits  {NETWORK}.h5",
        "differs    frames/networks/few/seed-2.h5: weights/hidden_bias",
        f"same bits  {CHAIN}.h5",
    ]


@pytest.mark.slow
def test_results_name_no_user_host_or_folder(tmp_path, unbroken):
    """Even when the config gives a table by its full path."""
    folder = shutil.copytree(unbroken, tmp_path / "project")
    counts = {"verbs": {"counts": str(folder / "config/counts.csv")}, "frames": {"title": "New"}}
    snakemake(write_project(folder, merged(studies(), counts)), env=os.environ | {"USER": USER})
    assert '"New"' in (folder / "results/provenance/studies.json").read_text()
    assert main(["verify", str(folder)]) == 0
    private = [USER, f"{Path.home()}/.", str(ROOT), sys.prefix, str(unbroken), str(folder)]
    private += [platform.node()] * (len(platform.node()) > 5)  # shorter ones occur by chance
    files = [path for path in (folder / "results").rglob("*") if path.is_file()]
    assert folder / TABLES[0] in files
    for path in files:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert not [word for word in private if word.encode() in data], path


@pytest.mark.slow
def test_snakemake_report_has_the_figures_with_their_captions(tmp_path, unbroken):
    folder = shutil.copytree(unbroken, tmp_path / "project")
    snakemake(folder, "--report", "workflow.html")
    page = (folder / "workflow.html").read_text()
    figures = list(folder.glob("results/*/figures/*.png"))
    assert len(figures) >= 8
    captions = {each.name: each.caption for step in STEPS.values() for each in step.figures}
    for figure in figures:
        caption = captions[figure.stem]
        assert figure.name in page
        assert max(re.findall("[A-Za-z ]+", caption), key=len) in page


@pytest.mark.slow
def test_a_number_is_traced_back_to_its_networks(unbroken):
    printed = learnability("verify", unbroken, "--trace", "results/frames/table1.csv").stdout
    for line in (
        "frames/learner_scores_by_epoch.csv\n    test_learners at",
        "few/seed-2.h5\n    learn at",
    ):
        assert line in printed
    assert "chain-1.h5" not in printed
    assert learnability("verify", unbroken, "--trace", "table1.csv").returncode == 2


@pytest.mark.slow
def test_the_trace_gives_the_commit_of_a_project_that_has_its_own(unbroken, tmp_path):
    shutil.copytree(unbroken / "results", tmp_path / "results")
    crate = tmp_path / "results/ro-crate-metadata.json"
    trace = "verify", tmp_path, "--trace", "frames/table1.csv"
    assert "the project's commit" not in learnability(*trace).stdout
    record = json.loads(crate.read_text())
    for job in (each for each in record["@graph"] if each["@id"].startswith("#job-")):
        own = {"project_git_commit": "ab" * 20, "project_git_dirty": True}
        job["description"] = json.dumps(json.loads(job["description"]) | own)
    crate.write_text(json.dumps(record))
    assert "the project's commit abababababab with local changes" in learnability(*trace).stdout
