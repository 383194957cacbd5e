import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import ROOT

from learnability.engine.driver.resources import LOCAL_SECONDS
from learnability.inputs.names import folder_names
from learnability.project.plan import make_plan
from learnability.sequences.costs import of_testing


def keys(study, **changes):
    plan = make_plan({"studies": {study: changes}})
    return [
        (simulation.key, simulation.checkpoints.key)
        for simulation in plan.studies[study].simulations
    ]


def test_inoues_study_is_the_size_that_the_paper_gives(papers):
    study = make_plan().studies["inoue"]
    assert [len(c.training.strings) for c in study.conditions] == [3, 6, 72]
    assert [set(c.training.repeats) for c in study.conditions] == [{24}, {12}, {1}]
    assert {c.sweeps_per_epoch for c in study.conditions} == {288}
    assert len(study.simulations) == 36
    lexicon = study.conditions[0].lexicon
    assert len({tuple(code) for code in lexicon.codes}) == 64
    assert lexicon.codes[lexicon.words.index("B3")] == [0, 1, 1, 1, 1, 0]


@pytest.mark.slow
def test_keys_follow_what_training_depends_on_and_nothing_else(papers):
    before = keys("inoue")
    assert keys("inoue", tests={"novel": {"slots": {"X": "N1..N30"}}}, title="x") == before
    assert keys("inoue", seeds=13)[:12] == before[:12]
    longer = keys("inoue", training={"epochs": 300_000})
    assert all(a[0] != b[0] and a[1] == b[1] for a, b in zip(before, longer, strict=True))
    assert not set(keys("inoue", training={"rate": 0.2})) & set(before)

    lexicon = papers / "config/inoue/lexicon.csv"
    lexicon.write_text(lexicon.read_text().replace("X2,0 0 1 0 1 0", "X2,0 0 1 0 1 1"))
    same = [a == b for a, b in zip(before, keys("inoue"), strict=True)]
    assert same == [True] * 12 + [False] * 24  # set size 1 never hears X2

    assert keys("hsu_griffiths", hbm={"epsilon": 0.1}) == keys("hsu_griffiths")
    assert keys("hsu_griffiths", hbm={"alpha_rate": 2}) != keys("hsu_griffiths")


@pytest.mark.slow
def test_the_shipped_multiverse_trains_each_network_once(monkeypatch):
    monkeypatch.chdir(ROOT)
    plan = make_plan()
    simulations = {
        simulation.result: simulation
        for study in plan.studies.values()
        for simulation in study.simulations
    }
    assert len({simulation.key for simulation in simulations.values()}) == len(simulations)
    assert Counter(simulation.recipe.length for simulation in simulations.values()) == {
        200_000: 288,
        20_000: 36,
        10_000: 12,
    }
    readings = plan.studies["inoue"].readings
    assert len({tuple(reading.choices.values()) for reading in readings}) == len(readings) == 33
    assert readings[0].folder == "inoue"
    assert list(readings[0].choices.values()) == [
        "shuffled",
        "false",
        "shuffled",
        "false",
        "distributed",
        "200000",
    ]


@given(st.sets(st.text("aA./ '$é-", min_size=1, max_size=4), min_size=1))
def test_any_names_get_safe_and_distinct_folders(names):
    folders = folder_names(sorted(names)).values()
    assert len({folder.casefold() for folder in folders}) == len(names)
    assert all(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", folder) for folder in folders)


def test_the_papers_scoring_suits_a_login_node_and_a_very_long_test_does_not(papers):
    long = {"studies": {"inoue": {"tests": {"novel": {"presentations": 100_000}}}}}
    usual, longer = (of_testing(make_plan(each).studies["inoue"]) for each in ({}, long))
    assert usual.seconds < LOCAL_SECONDS < longer.seconds
