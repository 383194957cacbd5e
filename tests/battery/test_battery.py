"""Small batteries, from the config to the tables and the page."""

from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
from battery_runs import LEARNERS, planned, project, tables_of
from projects import run_here, snakemake

from learnability import InputError
from learnability.battery import sentences
from learnability.battery.simulation import BatteryRuns, run_in_memory
from learnability.comparison import BASELINE
from learnability.engine.learning.recompute import differing
from learnability.project.plan import make_plan

pytestmark = pytest.mark.xdist_group("battery")
TWO = {"ngram": {"smoothing": 10}, "rare": LEARNERS["rare"]}
FIT = {"ngram": {"smoothing": [0.01, 30]}}
OWN_ENTRY = """
kind: sequences
seeds: 2
patterns: [a b c, d e f, g h i]
training: {strings_per_epoch: 90, order: no_repeats}
tests:
  words: {foils: shifted}
battery:
  paper: Doe (2020)
  citation: Doe (2020), Journal of Examples, 1, 1-10
  version: 1
  read_in: its Table 1
  evidence: first-hand
  accuracy: [{mean: 70, sd: 12, n: 20}]
"""
OWN_LEARNER = """
from learnability import Learner

class Pairs(Learner):
    requires = "numpy"

    def __init__(self, vocabulary, seed):
        self.pairs = set()

    def learn(self, words):
        self.pairs.update(zip(words, words[1:]))

    def familiarity(self, words):
        return sum(pair in self.pairs for pair in zip(words, words[1:]))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return project(tmp_path_factory.mktemp("battery"), ["barth", "black", "marcus"], TWO, fit=FIT)


@pytest.fixture(scope="module")
def tables(folder):
    return tables_of(folder)


def test_the_leaderboard_follows_from_the_predictions_and_the_published_figures(tables):
    board = tables["leaderboard"]
    assert list(board.columns[:6]) == ["learner", "experiment", "score", "low", "high", "ceiling"]
    board = board.set_index(["learner", "experiment"])
    for key, rows in tables["battery_predictions"].groupby(["learner", "experiment"]):
        error, noise = ((rows["mean"] - rows["people"]) ** 2).mean(), (rows["se"] ** 2).mean()
        base = board["score"][BASELINE, key[1]] ** 2
        assert base == pytest.approx(rows["people"].var() * len(rows) / (len(rows) - 1))
        assert board["score"][key] ** 2 == pytest.approx(error)
        assert board["explained"][key] == pytest.approx((base - error) / (base - noise))
    assert board["note"]["rare", "barth"].startswith("Not applicable")
    assert board["score"]["ngram (fitted)", "marcus"] == 0

    shares = board["explained"].unstack()[["barth", "black"]].fillna(0).clip(0)
    ranking = tables["battery_ranking"].query("rule == 'either'").set_index("learner")
    assert ranking["score"].to_dict() == pytest.approx(shares.mean(axis=1).drop(BASELINE).to_dict())
    assert ranking["shared_score"].to_dict() == pytest.approx(
        shares["black"].drop(BASELINE).to_dict()
    )


def test_the_report_says_who_leads_how_surely_and_whether_it_was_designed_for_that(tables):
    ranking, differences = tables["battery_ranking"], tables["battery_differences"]
    assert ranking["score"][0] > 0.3
    who, how_surely = sentences.best(ranking, differences, {"ngram"})
    assert who.startswith("The highest score belongs to ngram: 0.") and "flatters it" in who
    assert how_surely.startswith("ngram is first in ")


def test_mending_peoples_figures_or_adding_a_learner_changes_no_other_key(folder):
    def keys(overrides=None):
        with chdir(folder):
            return {c.stem: c.recipe.key for s in make_plan(overrides).main for c in s.cohorts}

    means = [{"trials": [2 + n, 144], "regular": ["2 6"], "mean": n} for n in range(4)]
    changes = {"studies": {"barth": {"battery": {"slowing": means}}}}
    changes |= {"defaults": {"sequences": {"learners": {"parser": {}}}}}
    assert len(keys()) == 6 and keys().items() < keys(changes).items()


def test_stopping_between_runs_changes_no_bit():
    recipe = planned("ferdinand", "bigram").runs["bigram"].with_candidate({"order": 3})
    first, second = BatteryRuns(recipe), BatteryRuns(recipe)
    first.advance(0, 7)
    second.restore({name: np.copy(values) for name, values in first.state().items()})
    second.advance(7, second.total)
    assert not differing(second.state(), run_in_memory(recipe))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("onnis", 'condition: "24"', 'condition: "42"', "no condition '42'"),
        ("onnis", 'condition: "24"', 'condition: "2"', "already have a mean"),
        ("onnis", "seeds: 24", "published: means.csv", "leaderboard_only|means.csv"),
        ("barth", "1010, 1152", "1010, 1153", "from 1 to 1,152"),
        ("barth", "[2 6,", "[2 7,", "no word '7'"),
        ("gomez", "    ungrammatical: {patterns: [a X e, b X f, c X d]}\n", "", "needs foils"),
    ],
)
def test_a_fault_names_the_file_that_it_is_in(tmp_path, name, old, new, message):
    path = project(tmp_path, [name], TWO) / f"config/experiments/{name}/study.yaml"
    path.write_text(path.read_text().replace(old, new))
    with chdir(tmp_path), pytest.raises(InputError, match=message) as error:
        make_plan()
    assert "study.yaml, line" in str(error.value) or "means.csv" in str(error.value)


def test_fit_may_vary_the_epochs_and_a_wrong_range_is_named(tmp_path):
    project(tmp_path, ["barth", "black"], {"ngram": {"smoothing": 1}}, seeds=2)
    fit = {"defaults": {"sequences": {"fit": {"ngram": {"training.epochs": [3]}}}}}
    board = (
        tables_of(tmp_path, fit)["leaderboard"].set_index(["experiment", "learner"]).loc["black"]
    )
    assert "its own 3 epochs" in board["note"]["ngram (fitted)"]
    assert board["correlation"]["ngram (fitted)"] != board["correlation"]["ngram"]
    with chdir(tmp_path), pytest.raises(InputError, match="ordr"):
        make_plan({"defaults": {"sequences": {"fit": {"ngram": {"ordr": [3]}}}}})


def test_an_optional_learner_is_left_out_without_its_package(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("learnability.sequences.learner_plan.find_spec", lambda name: None)
    with chdir(project(tmp_path, ["onnis"], TWO | {"torch": {"optional": True}})):
        experiment = make_plan().main[0].published_experiment
    assert set(experiment.learners) == set(TWO) and "pip install torch" in caplog.text


@pytest.mark.slow
def test_a_users_learner_and_entry_join_and_only_what_is_new_runs(tmp_path):
    project(tmp_path, ["barth", "black", "onnis"], {"ngram": {}}, fit=FIT)
    (tmp_path / "config/experiments/doe").mkdir()
    (tmp_path / "config/experiments/doe/study.yaml").write_text(OWN_ENTRY)
    (tmp_path / "my_learner.py").write_text(OWN_LEARNER)
    snakemake(tmp_path, "results/leaderboard.csv")
    made = [*tmp_path.glob("results/**/*.h5"), *tmp_path.glob("results/**/chosen.npz")]
    times = [path.stat().st_mtime_ns for path in made]

    config = tmp_path / "config/config.yaml"
    mine = '      ngram: {}\n      mine: {model: "my_learner:Pairs"}\n'
    config.write_text(config.read_text().replace("      ngram: {}\n", mine))
    assert "was read with" not in snakemake(tmp_path).stdout
    assert len(made) == 7 and times == [path.stat().st_mtime_ns for path in made]
    board = (tmp_path / "results/leaderboard.csv").read_text()
    assert "\nngram,doe,1.0," in board and "\nmine,doe,0.0," in board
    assert (tmp_path / "results/doe/learner_scores.csv").exists()
    page = (tmp_path / "results/report.html").read_text()
    assert page.index("more than the baseline does") < page.index("No learner explains these")
    assert "result falls and then rises" in page and "Source: Doe (2020)" in page
    assert "Learners that need another package" in page


@pytest.mark.slow
def test_the_datives_alone_run_to_a_report(tmp_path, caplog):
    with chdir(project(tmp_path, ["datives"], TWO)):
        run_here("all")
        page = Path("results/report.html").read_text()
    assert "Warning: datives" not in caplog.text
    assert "This rests on the 25 verbs" in page and "no negative evidence" in page
    assert "0.64 (95% interval" in page or "0.63 (95% interval" in page
