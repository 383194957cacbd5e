"""A user's learner in a real run, and short simulations that share jobs."""

import shutil

import pytest
import yaml
from projects import snakemake
from runs import bits, copy_checkout, edit, learnability, rules

from learnability import run_study
from learnability.cli import main
from learnability.engine.learning.batches import LARGEST_SECONDS, divide
from learnability.engine.learning.simulation import Cost
from learnability.project.columns import read_result

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("learners")]
TABLE = "results/mine/familiarity.csv"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mine")
    main(["init", str(folder), "--example", "my_learner"])
    edit(folder / "config/config.yaml", "seeds: 12", "seeds: 3")
    assert rules(snakemake(folder)).keys() & {"train_network", "train_batch"} == {"train_batch"}
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "project")


def trained(done):
    return {line.partition(":")[0] for line in done.stdout.splitlines() if ": done, after" in line}


def test_it_stands_beside_the_others_in_the_report_and_the_record(finished):
    page = (finished / "results/report.html").read_text()
    for words in (
        "Each learner&#39;s scores",
        "my_learner:Decay, with decay = 0.2",
        "bigram 50.0%",
    ):
        assert words in page
    assert "class Decay" in (finished / "results/provenance/studies.json").read_text()
    done = learnability("verify", finished, "--recompute", "*/2/seed-1.h5")
    assert (done.returncode, done.stdout.count("same bits")) == (0, 8), done.stderr
    assert "Nothing to be done" in snakemake(finished).stdout


def test_a_notebook_gets_the_workflows_numbers(finished, monkeypatch):
    monkeypatch.chdir(finished)
    study = yaml.safe_load((finished / "config/config.yaml").read_text())["studies"]["mine"]
    results = run_study(progress=False, **study)
    tables = {path.stem: read_result(path) for path in finished.glob("results/mine/*.csv")}
    assert len(tables) > 15
    assert [
        name for name, table in tables.items() if not table.equals(getattr(results, name))
    ] == []


def test_a_notebook_takes_up_an_edit(folder, monkeypatch):
    monkeypatch.chdir(folder)
    study = {"patterns": "a b", "seeds": 1, "learners": {"x": {"model": "my_learner:Decay"}}}
    (before,) = run_study(**study).familiarity["familiarity"]
    edit(folder / "my_learner.py", "return sum(", "return -sum(")
    assert run_study(**study).familiarity["familiarity"].tolist() == [-before]


def test_editing_it_reruns_it_alone_and_a_fault_is_its_own(folder):
    edit(folder / "my_learner.py", "*= 1 - self.decay", "*= 1 / 0")
    done = snakemake(folder, TABLE, check=False)
    assert done.returncode and "the learner my_learner:Decay failed in learn()" in done.stdout
    assert 'my_learner.py", line' in done.stdout and "*= 1 / 0" in done.stdout
    edit(folder / "my_learner.py", "*= 1 / 0", "*= 0.5")
    runs = [f"learners/decay/{size}/seed-{n}" for size in (2, 24) for n in (1, 2, 3)]
    expected = {f"mine/{control}{run}" for control in ("", "scrambled/") for run in runs}
    assert trained(snakemake(folder, TABLE)) == expected


def test_only_new_and_damaged_ones_are_trained_and_a_batch_changes_no_bit(folder, finished):
    damaged, asked = "mine/networks/2/seed-2", "mine/networks/24/seed-3"
    (folder / f"results/{damaged}.h5").write_bytes(b"damaged")
    shutil.rmtree(folder / "checkpoints")
    edit(folder / "config/config.yaml", "seeds: 3", "seeds: 4")
    done = snakemake(folder, "results/mine/scores.csv")
    networks = {name for name in trained(done) if name.startswith("mine/networks/")}
    assert networks == {damaged, "mine/networks/2/seed-4", "mine/networks/24/seed-4"}
    (folder / f"results/{asked}.h5").unlink()
    assert rules(snakemake(folder, f"results/{asked}.h5")) == {"train_network": 1}
    for name in (damaged, asked):
        assert bits(folder / f"results/{name}.h5") == bits(finished / f"results/{name}.h5")


def test_batches_are_sized_by_cost():
    def sizes(count, seconds, cores):
        return [
            len(batch.simulations) for batch in divide([(None, Cost(seconds, 1))] * count, cores)
        ]

    assert sizes(48, 0.01, 50) == [48]
    assert sizes(48, 1.9, 2) == [24, 24]
    many = sizes(10_000, 0.4, 2)
    assert sum(many) == 10_000 and max(many) * 0.5 <= LARGEST_SECONDS and len(many) < 50


def test_braces_in_the_clones_path_and_the_crates_own_snakefile(folder, tmp_path):
    table = folder / "results/mine/training.csv"
    before, target = table.read_bytes(), table.relative_to(folder)
    crate = shutil.copytree(folder / "results/provenance", tmp_path / "crate")
    for root in (copy_checkout(tmp_path / "a {clone} here"), crate):
        table.unlink()
        snakemake(folder, target, root=root)
        assert table.read_bytes() == before
