"""The comparison in whole studies of strings, with simulated participants."""

import shutil
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from projects import ROOT, run_here
from scipy import stats
from scipy.special import expit

from learnability import run_study
from learnability.comparison import BASELINE
from learnability.comparison.measures import MEASURES
from learnability.comparison.ranking import compare
from learnability.people import accuracy, stream_runs
from learnability.people.predictions import evidence_of_learners
from learnability.people.records import Judgments, Trial
from learnability.project.columns import read_result
from learnability.project.plan import make_plan

WORDS = ["tu pi ro", "go la bu", "bi da ku", "pa do ti"]
PAIRS = [[word, part] for word in WORDS for part in ("ro go la", "bu bi da", word[:5])]


@pytest.fixture
def case(tmp_path, monkeypatch):
    def enter(name):
        monkeypatch.chdir(shutil.copytree(ROOT / "tests/data/cases" / name, tmp_path / name))

    return enter


def made(name):
    run_here(f"results/s/{name}.csv")
    return read_result(Path(f"results/s/{name}.csv"))


def counterbalanced_trials(familiarity):
    """28 people, half in each language, with the log odds that the learner gives each pair."""
    means = familiarity.groupby(["condition", "string"])["familiarity"].mean()
    trials = pd.concat(
        pd.read_csv(f"config/{language}.csv").assign(participant=f"p{n}", condition=language)
        for n, language in enumerate("AB" * 14)
    )
    target, foil = (
        means[list(zip(trials["condition"], trials[side], strict=True))].to_numpy()
        for side in ("target", "foil")
    )
    return trials.reset_index(drop=True), target - foil


def test_the_true_model_is_found_in_nine_studies_of_ten(case):
    case("true-model-missed")
    familiarity = made("familiarity")
    trials, log_odds = counterbalanced_trials(familiarity)
    trials = trials.rename(columns={"target": "string"}).assign(test="afc", response=0)
    design, random = MEASURES["choice"].observe(trials), np.random.default_rng(1)
    evidence = evidence_of_learners(design, familiarity)
    assert design.item.max() + 1 == 16  # a pair is one item, whichever is its target

    def beats(log_odds):
        answers = 1.0 * (random.random(len(trials)) < expit(log_odds))
        ranking = compare(replace(design, response=answers), evidence).ranking
        return ranking["beats_baseline"][ranking["learner"] == "mix"]

    def noise(unit):
        return random.normal(0, 0.5, unit.max() + 1)[unit]

    assert sum(beats(log_odds).all() for _ in range(20)) >= 18
    false = (0.8 + noise(design.participant) + noise(design.kind) for _ in range(20))
    assert sum(beats(each).any() for each in false) <= 3


@pytest.mark.slow
def test_the_report_opens_with_peoples_result_and_defines_its_terms(case):
    case("true-model-missed")
    trials, log_odds = counterbalanced_trials(made("familiarity"))
    trials["correct"] = 1 * (np.random.default_rng(1).random(len(trials)) < expit(log_odds))
    trials.to_csv("trials.csv", index=False)
    with Path("config/config.yaml").open("a") as file:
        file.write("    judgments: {path: trials.csv, source: simulated}\n")
    run_here("all")
    pooled = read_result(Path("results/s/people_accuracy.csv")).iloc[-1]
    assert (pooled["condition"], pooled["participants"]) == (accuracy.POOLED, 28)
    assert pooled["mean"] == pytest.approx(100 * trials["correct"].mean())

    summary = " ".join(Path("results/summary.txt").read_text().split())
    people = "28 participants (simulated data) chose between a target and a foil. Their accuracy"
    assert f"{people} was {pooled['mean']:.1f}% (95% interval {pooled['low']:.1f}" in summary
    assert summary.index(people) < summary.index("'mix' predicts best") < summary.index("- mix ")
    page = Path("results/report.html").read_text()
    for term in ("5 folds", "The noise ceiling is", "in bits a trial", "reliably beats the base"):
        assert term in page


def test_a_strength_of_zero_does_not_pin_a_rating(case):
    case("ratio-rule-worse-than-mean")
    scores = made("people_ranking").set_index(["rule", "learner"])["score"]
    assert scores["ratio", "parser"] < 13 < scores["ratio", BASELINE]


def test_yes_or_no_to_45000_strings_takes_little_memory():
    random, places = np.random.default_rng(1), np.arange(45_000)
    strings = pd.DataFrame({"condition": "all", "test": "t", "string": places.astype(str)})
    trials = strings.assign(
        participant=places // 100, foil="", response=random.random(45_000) < 0.5
    )
    familiarity = strings.assign(learner="a", seed=1, familiarity=random.random(45_000), scale="")
    tracemalloc.start()
    observed = MEASURES["yes_no"].observe(trials)
    ranking = compare(observed, evidence_of_learners(observed, familiarity)).ranking
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    assert ranking["bits"].to_numpy() == pytest.approx(1, abs=0.001)


def test_each_test_set_is_read_on_the_scale_in_its_rows():
    trials = pd.DataFrame({"test": ["one word", "whole"], "string": "a b", "foil": "b a"})
    trials = trials.assign(participant="p", condition="all", response=1)
    answers = pd.DataFrame(
        [
            ("one word", "a b", 0.3, "probability"),
            ("one word", "b a", 0.1, "probability"),
            ("whole", "a b", -0.1, "negative error"),
            ("whole", "b a", -0.5, "negative error"),
        ],
        columns=["test", "string", "familiarity", "scale"],
    ).assign(condition="all", seed=1)
    evidence = MEASURES["choice"].evidence(MEASURES["choice"].observe(trials), answers)
    assert evidence["ratio"] == pytest.approx(np.log([3, 5]))


def test_with_a_lexicon_each_the_ceiling_is_that_of_each_kind_of_item():
    random, (person, item) = np.random.default_rng(1), np.indices((200, 10)).reshape(2, -1)
    trials = pd.DataFrame({"participant": person, "listener": person, "grammatical": item < 5})
    trials = trials.assign(
        condition="all", test="t", foil="", string=(10 * person + item).astype(str)
    )
    trials["response"] = random.random(2000) < np.where(item < 5, 0.8, 0.2)
    measure = MEASURES["yes_no"]
    assert measure.ceiling(measure.observe(trials)) == pytest.approx((0.16, 0.722), abs=0.02)
    assert np.isnan(measure.ceiling(measure.observe(trials.drop(columns="listener")))).all()


def test_a_person_is_predicted_by_many_runs_on_their_stream(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config").mkdir()
    Path("config/config.yaml").write_text(
        f"studies: {{s: {{kind: sequences, patterns: {WORDS}, seeds: 2, controls: false,"
        "training: {epochs: 1, strings_per_epoch: 60}, learners: [parser, ngram],"
        f"tests: {{t: {{pairs: {PAIRS}}}}}}}}}"
    )
    familiarity, study = made("familiarity"), make_plan().main[0]
    trials = [Trial(f"p{n}", "all", "t", *pair, True, 1, n) for n in (0, 2) for pair in PAIRS]
    judgments = Judgments("simulated", [], [], [], [], trials, "choice")
    reruns = pd.concat(
        map(pd.DataFrame, stream_runs.rows(judgments, study.learners, study.conditions))
    )
    assert reruns.groupby("learner")["seed"].nunique().to_dict() == {"ngram": 1, "parser": 20}

    def lead(table, **wanted):
        own = table[(table[list(wanted)] == pd.Series(wanted)).all(axis=1)]
        means = own.groupby("string")["familiarity"].mean()
        return np.array([means[target] - means[foil] for target, foil in PAIRS])

    own_seed = lead(familiarity, learner="ngram", seed=2)
    assert lead(reruns, learner="ngram") == pytest.approx(own_seed)
    observed = MEASURES["choice"].observe(accuracy.trial_table(judgments, ["all"]))
    evidence = evidence_of_learners(observed, pd.concat([familiarity, reruns]))
    expected = np.r_[lead(familiarity, learner="parser"), lead(reruns, learner="parser")]
    assert np.corrcoef(evidence["parser", "standardised"][0], expected)[0, 1] == pytest.approx(1)


def test_tests_between_phases_give_a_curve_and_a_paired_test(tmp_path):
    chance, random = {"early": 0.5, "late": 0.85}, np.random.default_rng(1)
    trials = pd.DataFrame(
        (f"p{n}", test, *pair, int(random.random() < chance[test]))
        for n in range(12)
        for test in chance
        for pair in PAIRS
    ).set_axis(["participant", "when", "target", "foil", "correct"], axis=1)
    trials.to_csv(tmp_path / "t.csv", index=False)
    results = run_study(
        progress=False,
        patterns=WORDS,
        training={"epochs": 1, "strings_per_epoch": 40},
        phases=[{"tests": {test: {"pairs": PAIRS}}} for test in chance],
        seeds=2,
        controls=False,
        learners=["ngram"],
        judgments={"path": tmp_path / "t.csv", "columns": {"test": "when"}},
    )
    scores = 100 * trials.pivot_table("correct", "participant", "when")
    assert results.people_phases["mean"].to_numpy() == pytest.approx(scores.mean())
    (change,) = results.people_change.itertuples()
    expected = stats.ttest_rel(scores["late"], scores["early"])
    assert (change.a, change.b, change.test) == ("2", "1", "early, late")
    assert (change.t, change.p) == pytest.approx((expected.statistic, expected.pvalue))
