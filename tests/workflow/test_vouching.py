"""The record lists a result only while a fresh run would write the same."""

import random
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from projects import run_here, snakemake, write_project
from runs import bits

from learnability.cli import main
from learnability.engine.storage.crate import listed_files

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("vouching")]

COUNTS = "verb,S1,S2\nV1,{},9\nV2,0,18\nV3,18,0\n"


def studies():
    verbs = {
        "kind": "verbs",
        "counts": "config/a.csv",
        "mcmc": {"chains": 1, "iterations": 30},
        "power": {"simulations": 10, "group_sizes": [4], "effects": [0.2]},
        "multiverse": [{"counts": ["config/a.csv", "config/b.csv"]}],
    }
    return {"verbs": verbs}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("vouching"), studies())
    for name, count in (("a", 9), ("b", 3)):
        (folder / f"config/{name}.csv").write_text(COUNTS.format(count))
    snakemake(folder, "multiverse", "power")
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "project")


def listed(folder):
    names = listed_files(folder / "results")
    return {f"results/{name}" for name in names if not name.startswith("provenance/")}


def assert_as_fresh(folder, fresh):
    """The fresh run is made in this process, without Snakemake."""
    shutil.copytree(folder / "config", fresh / "config")
    names = listed(folder)
    with chdir(fresh):
        run_here(*(name for name in names if name != "results/report.html"))
    compared = names - {"results/report.html", "results/summary.txt"}
    assert [
        n for n in compared if (fresh / n).exists() and bits(folder / n) != bits(fresh / n)
    ] == []
    assert all((fresh / name).exists() for name in compared if not name.endswith(".h5"))
    assert main(["verify", str(folder)]) == 0
    if "results/report.html" in names:
        page = (folder / "results/report.html").read_text()
        assert ("Across readings" in page) == ("results/verbs/multiverse.csv" in names)
        assert ("Planning an experiment" in page) == ("results/verbs/power.csv" in names)


def test_another_target_does_not_vouch_for_old_results(folder):
    assert "Across readings" in (folder / "results/report.html").read_text()
    (folder / "config/b.csv").write_text(COUNTS.format(4))
    snakemake(folder)
    assert "Across readings" not in (folder / "results/report.html").read_text()
    assert "results/verbs/multiverse.csv" not in listed(folder)

    (folder / "config/a.csv").write_text(COUNTS.format(1))
    snakemake(folder, "power")
    unaffected = {"chi_square", "columns", "multiverse_readings"}
    assert {Path(name).stem for name in listed(folder)} == {"power", *unaffected}

    # The name stays, and the kind changes.
    study = {"kind": "sequences", "patterns": "a b", "seeds": 1, "training": {"epochs": 1}}
    write_project(folder, {"verbs": study | {"learners": {"ngram": {}}, "controls": False}})
    done = snakemake(folder, "results/verbs/posterior.csv", check=False)
    assert done.returncode == 2 and "Traceback" not in done.stdout
    assert "is not a file of the study 'verbs' (kind: sequences)" in done.stdout
    snakemake(folder)
    assert "results/verbs/scores.csv" in listed(folder)
    assert "results/verbs/posterior.csv" not in listed(folder)


def test_after_any_edits_and_targets_the_listed_results_are_those_of_a_fresh_run(folder, tmp_path):
    chance, config = random.Random(10), studies()
    verbs = config["verbs"]

    def counts():
        path = folder / f"config/{chance.choice('ab')}.csv"
        path.write_text(COUNTS.format(chance.randrange(10, 99)))

    def result():
        chance.choice(sorted(folder.glob("results/**/*.csv"))).write_text("edited")

    edits = [
        counts,
        result,
        lambda: verbs.update(hbm={"epsilon": chance.random()}),
        lambda: verbs["mcmc"].update(chains=3 - verbs["mcmc"]["chains"]),
        lambda: verbs["power"].update(seed=chance.randrange(99)),
    ]
    targets = ["power", "all", "multiverse"]
    for turn, target in enumerate(chance.sample(targets, len(targets))):
        for change in chance.sample(edits, 2):
            change()
        snakemake(write_project(folder, config), target)
        assert_as_fresh(folder, tmp_path / f"fresh-{turn}")
