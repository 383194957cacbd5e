"""The published experiments, with quick learners, in this process."""

import io
import shutil
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from projects import run_here

from learnability import InputError
from learnability.battery import preferences
from learnability.battery.entries import BatteryEntry
from learnability.battery.experiments import Experiment
from learnability.cli import main
from learnability.engine.graph import Graph
from learnability.engine.running import in_order
from learnability.learners.heard import phases_heard
from learnability.people.entrants import BASELINE
from learnability.project.columns import read_result
from learnability.project.in_memory import compute
from learnability.project.plan import make_plan
from learnability.project.steps import STEPS

pytestmark = pytest.mark.xdist_group("battery")
LEARNERS = {
    "frank_tp": {"model": "ngram", "count_pauses": True},
    "gap": {"model": "ngram", "gap": 1},
}


def project(folder, keep=None):
    main(["init", str(folder), "--example", "battery"])
    config = yaml.safe_load((folder / "config/config.yaml").read_text())
    config["defaults"]["sequences"] |= {"learners": LEARNERS, "fit": {}}
    config["defaults"]["verbs"] = {"mcmc": {"chains": 2, "iterations": 1500}}
    (folder / "config/config.yaml").write_text(yaml.safe_dump(config))
    for each in (folder / "config/experiments").iterdir():
        if keep and each.name not in keep:
            shutil.rmtree(each)
    return folder


def scored(folder, overrides=None):
    with chdir(folder):
        graph = Graph(make_plan(overrides), STEPS)
        contents = compute(*in_order(graph, [graph.jobs["score_battery", "."]]), "", False, {})
    return {
        path.stem: read_result(io.BytesIO(data))
        for path, data in contents.items()
        if path.suffix == ".csv"
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return project(tmp_path_factory.mktemp("battery"))


@pytest.fixture(scope="module")
def tables(folder):
    return scored(folder)


def test_franks_own_scores_for_transitional_probability_come_back(tables):
    ours = tables["battery_predictions"].query("learner == 'frank_tp'").groupby("experiment")
    for name, theirs in (
        ("frank_sentences", [1, 0.909, 0.889, 0.872, 0.860, 0.849, 0.848, 0.843]),
        ("frank_vocabulary", [0.728, 0.800, 0.841, 0.868, 0.914]),
    ):
        assert (ours.get_group(name)["unfitted_ratio"] / 100).tolist() == pytest.approx(
            theirs, abs=0.01
        )
    board = tables["leaderboard"].set_index(["learner", "experiment"])
    row = board.loc["frank_tp", "frank_vocabulary"]
    assert row["correlation"] < -0.9 and not row["explains"] and row["developed_on"]


def test_the_leaderboard_follows_from_the_predictions_and_the_published_figures(tables):
    board = tables["leaderboard"]
    assert list(board.columns[:6]) == ["learner", "experiment", "score", "low", "high", "ceiling"]
    board = board.set_index(["learner", "experiment"])
    for key, rows in tables["battery_predictions"].groupby(["learner", "experiment"]):
        assert board["score"][key] == pytest.approx(
            np.sqrt(((rows["mean"] - rows["people"]) ** 2).mean())
        )
        assert np.isnan(board["ceiling"][key]) == (not key[1].startswith("frank"))
    others = np.mean([np.mean([60, 66.5, 65, 90]), np.mean([75.5, 61.6]), 75.95, 76.5])
    assert board["score"][BASELINE, "onnis"] == pytest.approx(
        np.sqrt(np.mean((others - np.array([90, 65, 75])) ** 2))
    )
    passes = board.query("measure == 'pass'")["score"]["frank_tp"]
    assert set(passes[passes == 1].index) == {"saffran_infants", "aslin", "perruchet_forward"}


def test_the_smoothed_share_of_datives_correlates_as_reported(tables):
    scores = tables["rating_scores"].set_index("model")
    assert scores["correlation"]["(smoothed share)"] == pytest.approx(0.64, abs=0.02)
    assert "no negative evidence" in scores["note"]["logistic"]


def test_a_papers_own_figures_never_reach_its_predictions(tmp_path):
    project(tmp_path, ["gomez", "onnis"])
    few = {"defaults": {"sequences": {"seeds": 2}}}
    means = [{"condition": name, "mean": 99} for name in ("1", "2", "24")]
    before, after = (
        scored(tmp_path, few | changes)["battery_predictions"]
        .groupby("experiment")["mean"]
        .agg(list)
        for changes in ({}, {"studies": {"onnis": {"battery": {"accuracy": means}}}})
    )
    assert before["onnis"] == after["onnis"] and before["gomez"] != after["gomez"]


def test_aslins_words_and_part_words_are_heard_equally_often(folder):
    with chdir(folder):
        recipe = make_plan().studies["aslin"].learners[0].recipe
    (heard,) = phases_heard(recipe.inputs, "shuffled", 1, seed=3)
    stream = " ".join(next(heard.stretches(heard.words(0, heard.total))))
    assert [stream.count(s) for s in ("c1 c2 c3", "d1 d2 d3", "a3 b1 b2", "b3 a1 a2", "a1")] == [
        45
    ] * 4 + [90]


@pytest.mark.parametrize(
    ("diagonal", "column", "untrained", "passes"),
    [
        (90, 50, 50, True),
        (90, 90, 50, False),
        (10, 50, 50, False),
        (90, 50, 90, False),
        (50, 50, 10, False),
    ],
)
def test_gerkens_two_conditions_are_one_contrast_and_the_learners_sign_counts(
    diagonal, column, untrained, passes
):
    results = [{"name": c, "conditions": c, "found": c == "d", "n": 16} for c in "dc"]
    source = {"paper": "p", "citation": "", "version": 1, "read_in": "", "evidence": "unverified"}

    def scores(*means):
        rows = [
            ("x", c, seed, "t", mean + 5 * (-1) ** seed)
            for c, mean in zip("dc", means, strict=True)
            for seed in range(1, 17)
        ]
        return pd.DataFrame(
            rows, columns=["learner", "condition", "seed", "test", "discrimination"]
        )

    entry = BatteryEntry(**source, preferences=results)
    experiment = Experiment(
        "e", entry, {}, ["d", "c"], "t", None, scores(diagonal, column), scores(untrained, 50), ""
    )
    assert preferences.score(experiment, "x", "x")[0]["explains"] == passes


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "experiments/onnis/study.yaml",
            'condition: "24"',
            'condition: "42"',
            r"onnis/study.yaml, line \d+: .*no condition '42'",
        ),
        (
            "config.yaml",
            "gap: 1",
            "gpa: 1",
            r"config/config.yaml, line \d+: .*The nearest is 'gap'",
        ),
    ],
)
def test_a_fault_names_the_file_that_it_is_in(tmp_path, file, old, new, message):
    path = project(tmp_path, ["onnis"]) / "config" / file
    path.write_text(path.read_text().replace(old, new))
    with chdir(tmp_path), pytest.raises(InputError, match=message):
        make_plan()


def test_an_optional_learner_is_left_out_without_its_package(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("learnability.sequences.cohorts.find_spec", lambda name: None)
    with chdir(project(tmp_path, ["onnis"])):
        plan = make_plan({"defaults": {"sequences": {"learners": {"torch": {"optional": True}}}}})
    assert set(plan.main[0].entrants) == set(LEARNERS) and "pip install torch" in caplog.text


def test_the_report_says_what_no_learner_explains(tmp_path):
    project(tmp_path, ["onnis", "saffran_adults", "marcus"])
    with chdir(tmp_path):
        run_here("all")
        page = Path("results/report.html").read_text()
    assert "No learner explains these" in page and "accuracy falls and then rises" in page
    assert "marcus (Marcus et al. (1999); second-hand)" in page


def test_the_datives_alone_run_to_a_report(tmp_path):
    with chdir(project(tmp_path, ["datives"])):
        run_here("all")
        page = Path("results/report.html").read_text()
    assert "This rests on the 25 verbs" in page and "no negative evidence" in page
