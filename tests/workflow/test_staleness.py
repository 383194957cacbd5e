"""A change reruns what depends on it, and nothing else, with or without Snakemake's own notes."""

import os
import shutil
import time
from dataclasses import replace

import pytest
from projects import snakemake, write_project
from runs import (
    CHAIN,
    LEARNED,
    NETWORK,
    TABLES,
    assert_same_results,
    bits,
    copy_checkout,
    edit,
    new_project,
    rules,
    studies,
)

from learnability.engine.driver.ownership import claim_folder, claims
from learnability.engine.graph import Graph
from learnability.engine.learning.resume import run_simulation
from learnability.errors import InputError
from learnability.inputs.config import merged
from learnability.project import steps as project
from learnability.project.plan import make_plan

pytestmark = pytest.mark.slow

SECOND = "frames/networks/few/seed-2"
STEPS = {"test_learners": "frames", "describe_language": "frames", "gather_chains": "verbs"}
FRAMES = {NETWORK, SECOND, "test_learners"}
VERBS = {CHAIN, "gather_chains"}


@pytest.fixture
def folder(tmp_path, unbroken):
    return shutil.copytree(unbroken, tmp_path / "project")


def stale():
    plan = make_plan()
    fresh = Graph(plan, project.STEPS)
    simulations = (simulation for study in plan.main for simulation in study.simulations)
    steps = {step for step, study in STEPS.items() if not fresh.receipt(fresh.jobs[step, study])}
    return steps | {simulation.name for simulation in simulations if not fresh.is_done(simulation)}


@pytest.mark.parametrize(
    ("change", "least", "spared"),
    [
        ("frames.training.rate=0.2", FRAMES, VERBS),
        ("frames.training.momentum=0", FRAMES, VERBS),
        ("frames.training.order=cyclic", FRAMES, VERBS),
        ("frames.training.reset_context=true", FRAMES, VERBS),
        ("frames.training.epochs=5", FRAMES, VERBS),
        ("frames.network.hidden=8", FRAMES, VERBS),
        ("frames.conditions.few.slots.X=X1 X3", FRAMES | {"describe_language"}, VERBS),
        ("frames.seeds=3", {"frames/networks/few/seed-3", "test_learners"}, {NETWORK, SECOND}),
        ("frames.conditions.more.slots.X=X3", {"frames/networks/more/seed-1"}, {NETWORK, SECOND}),
        ("frames.tests.novel.slots.X=N3", {"test_learners"}, VERBS | {NETWORK, SECOND}),
        ("frames.training.rate=1e-1", set(), FRAMES | VERBS),
        ("frames.title=Another title", set(), FRAMES | VERBS),
        ("verbs.hbm.alpha_rate=2", VERBS, FRAMES),
        ("verbs.mcmc.seed=2", VERBS, FRAMES),
        ("verbs.hbm.epsilon=0.3", set(), FRAMES | VERBS),
    ],
)
def test_a_setting(folder, monkeypatch, change, least, spared):
    keys, value = change.split("=")
    for key in reversed(keys.split(".")):
        value = {key: value}
    monkeypatch.chdir(write_project(folder, merged(studies(), value)))
    assert least <= stale()
    assert not spared & stale()


def test_a_table_counts_by_its_content(folder, monkeypatch):
    monkeypatch.chdir(folder)
    counts = folder / "config/counts.csv"
    header, *rows = counts.read_text().splitlines()
    counts.write_text("\r\n".join([header, *reversed(rows)]).replace(",", ";"))
    assert stale() == set()
    edit(counts, "v0;s0;", "v0;s0;1")
    assert stale() == VERBS
    lexicon = folder / "config/inoue/lexicon.csv"
    for old, new in (("X1,", "spare,"), ("X3,", "X1,")):  # X1 takes another's code
        edit(lexicon, old, new)
    assert stale() >= VERBS | FRAMES


def test_a_damaged_or_edited_result_is_made_again(folder, monkeypatch):
    monkeypatch.chdir(folder)
    edit(folder / TABLES[0], "novel", "other")
    assert stale() == {"test_learners"}
    (folder / LEARNED[1]).write_bytes((folder / LEARNED[1]).read_bytes()[:-1])
    assert stale() == VERBS | {"test_learners"}


def test_dates_comments_and_lost_notes_retrain_nothing(folder):
    edit(folder / "config/config.yaml", "studies:", "# A comment.\nstudies:")
    for path in (folder / "config").rglob("*"):
        os.utime(path, (time.time() + 1000,) * 2)
    shutil.rmtree(folder / ".snakemake")
    assert "Nothing to be done" in snakemake(folder, "--dry-run").stdout
    shutil.rmtree(folder / ".learnability")
    for path in (folder / "results").rglob("*"):
        os.utime(path, (time.time() + 1000,) * 2)
    planned = rules(snakemake(folder, "--dry-run"))
    assert "test_learners" in planned
    assert not planned.keys() & {"train_network", "sample_chain"}


def test_a_stale_result_is_remade_even_if_dated_in_the_future(folder, unbroken):
    shutil.rmtree(folder / ".snakemake")
    os.utime(folder / LEARNED[1], (time.time() + 1000,) * 2)
    write_project(folder, merged(studies(), {"verbs": {"hbm": {"alpha_rate": 2}}}))
    done = snakemake(folder, *LEARNED)
    assert rules(done) == {"sample_chain": 1}
    assert f"{CHAIN}: started from the beginning" in done.stdout
    assert bits(folder / LEARNED[1])["draws/alpha"] != bits(unbroken / LEARNED[1])["draws/alpha"]

    # Going back costs nothing, for the first settings' checkpoint is still there.
    done = snakemake(write_project(folder, studies()), *LEARNED)
    assert f"{CHAIN}: resumed at step 101,000 of 101,000" in done.stdout
    assert_same_results(folder, unbroken, LEARNED)


def test_editing_a_figure_redraws_it_and_only_a_new_version_retrains(tmp_path, folder, monkeypatch):
    monkeypatch.chdir(folder)
    claim_folder(claims(), slurm=False)  # a dry run is right even while another run is alive
    root = copy_checkout(tmp_path / "checkout")
    with (root / "src/learnability/sequences/report/figures.py").open("a") as source:
        source.write("# Another colour.\n")
    planned = rules(snakemake(folder, "--dry-run", root=root))
    assert "draw_scores" in planned
    assert not planned.keys() & {"train_network", "sample_chain", "test_learners"}

    with (root / "src/learnability/learners/readout.py").open("a") as source:
        source.write("# No list names this module, yet scoring loads it.\n")
    planned = rules(snakemake(folder, "--dry-run", root=root))
    assert "test_learners" in planned
    assert not planned.keys() & {"train_network", "sample_chain"}

    # The unedited kernel runs first, to leave its compiled code and its checkpoint in the way.
    short = merged(studies(), {"frames": {"training": {"epochs": 10}}})
    folder = write_project(new_project(tmp_path / "short"), short)
    snakemake(folder, LEARNED[0], root=root)
    before = bits(folder / LEARNED[0])
    kernel = root / "src/learnability/learners/srn/kernel.py"
    edit(kernel, "rounded.low_bits_as_exponent().fma(above, below)", "(above + below)")
    assert "Nothing to be done" in snakemake(folder, LEARNED[0], root=root).stdout
    edit(kernel.with_name("learner.py"), 'version = "', 'version = "2')
    done = snakemake(folder, LEARNED[0], root=root)
    assert f"{NETWORK}: started from the beginning" in done.stdout
    after = bits(folder / LEARNED[0])
    assert after["weights/input_hidden"] != before["weights/input_hidden"]
    assert after["inputs"] == before["inputs"]


def test_a_waiting_job_stops_if_the_learner_was_edited_meanwhile(tmp_path, monkeypatch):
    monkeypatch.chdir(new_project(tmp_path))
    simulation = make_plan().studies["frames"].simulations[0]
    planned = replace(simulation, recipe=replace(simulation.recipe, version="as it was"))
    with pytest.raises(InputError, match="edited after this run began"):
        run_simulation(planned, 1, {}, lambda: None)
