"""Choices, ratings and conditions within participants; and which learner predicts them."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from projects import require
from scipy.special import expit

from learnability import InputError, run_study
from learnability.comparison import BASELINE
from learnability.comparison.measures import MEASURES
from learnability.comparison.sentences import ranking_sentences
from learnability.people import accuracy, mixed_model, string_tables
from learnability.people.predictions import Predictions, evidence_of_learners
from learnability.people.reading.items import GivenTest
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings
from learnability.stats.resampling import resampled_means

TESTS = {c: {"t": GivenTest({"a b": True, "c d": True, "b c": False, "d a": False})} for c in "xy"}
WORDS = ["a b c", "d e f", "g h i", "j k l", "m n o", "p q r"]
STUDY = {
    "patterns": WORDS,
    "frequencies": [40, 3, 30, 5, 20, 8],  # so forward and backward probabilities differ
    "seeds": 4,
    "controls": False,
    "training": {"epochs": 1},
    "learners": {
        "forward": {"model": "ngram", "smoothing": 0.5},
        "backward": {"model": "ngram", "smoothing": 0.5, "direction": "backward"},
        "frequency": {"model": "ngram", "order": 1},
    },
    "tests": {"words": {"foils": "shifted"}},
}


def read(tmp_path, text, **settings):
    (tmp_path / "t.csv").write_text(text)
    return read_judgments(JudgmentSettings(path=str(tmp_path / "t.csv"), **settings), tests=TESTS)


@pytest.mark.parametrize(
    ("header", "right", "wrong", "settings"),
    [
        ("target,foil,response", "a b,b c,A-B", "c d,d a,d a", {}),
        ("Target,Distractor,choice", "a b,b c,target", "c d,d a,foil", {}),
        ("target,foil,correct", "a b,b c,1", "c d,d a,FALSE", {}),
        ("left,right,response", "b c,a b,right", "c d,d a,right", {}),
        (
            "first,second,resp",
            "a b,b c,f",
            "d a,c d,f",
            {"responses": {"first": "f", "second": "j"}},
        ),
        ("stimulus,target,foil,response", "Which?,a b,b c,a b", "Which?,c d,d a,d a", {}),
    ],
)
def test_a_choice_reads_alike_however_it_is_logged(tmp_path, header, right, wrong, settings):
    found = read(tmp_path, f"subject,group,{header}\n1,x,{right}\n1,x,{wrong}\n", **settings)
    assert [(t.string, t.foil, t.response) for t in found.trials] == [
        ("a b", "b c", 1),
        ("c d", "d a", 0),
    ]


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("target,foil,response\n1,x,a b,b c,1", {}, "neither of the two strings"),
        ("target,foil,response\n1,x,b c,a b,target", {}, "Are the columns swapped"),
        ("string,response\n1,x,a b,5", {}, "give judgments.scale"),
        ("string,rating\n1,x,a b,9", {"scale": [1, 7]}, "not on the scale from 1 to 7"),
        ("string,response\n1,x,a b,yes\n1,y,a b,no", {}, "judgments.within"),
    ],
)
def test_what_has_two_readings_is_refused(tmp_path, text, settings, cause):
    with pytest.raises(InputError, match=f"t.csv, line .*{cause}"):
        read(tmp_path, f"subject,group,{text}\n", **settings)


def test_ratings_within_participants_on_a_scale_that_runs_either_way(tmp_path):
    text = "subject,group,string,rating\n1,x,a b,7\n1,x,b c,4\n1,y,a b,1\n1,y,b c,1\n"
    for scale, expected in (([1, 7], [75, 50]), ([7, 1], [25, 50])):
        trials = accuracy.trial_table(read(tmp_path, text, scale=scale, within=True), ["x", "y"])
        assert accuracy.against_chance(trials, "rating")["mean"].tolist() == expected


def test_saying_yes_to_everything_is_chance_however_many_are_grammatical(tmp_path):
    rows = "".join(f"{n},x,{string},yes\n" for n in (1, 2) for string in ("a b", "c d", "b c"))
    trials = accuracy.trial_table(read(tmp_path, f"subject,group,string,response\n{rows}"), ["x"])
    assert accuracy.against_chance(trials, "yes_no").iloc[0][["mean", "high"]].tolist() == [50, 50]


def test_a_bias_is_no_difference_in_accuracy_and_a_shared_string_counts_in_both_tests(tmp_path):
    strings = {"a b": True, "b c": False, "d a": False}
    rows = [
        f"{c}{n},{c},{s},{'yes' if c == 'x' else 'no'}"
        for c in "xy"
        for n in (1, 2)
        for s in strings
    ]
    (tmp_path / "t.csv").write_text("\n".join(["subject,group,string,response", *rows]))
    own = {foil: GivenTest({"a b": True, foil: False}) for foil in ("b c", "d a")}
    found = read_judgments(
        JudgmentSettings(path=str(tmp_path / "t.csv")), tests={"x": own, "y": own}
    )
    assert string_tables.scored(found, ["x", "y"])["pairwise"]["difference"].tolist() == [0]
    means = accuracy.against_chance(accuracy.trial_table(found, ["x", "y"]), "yes_no")
    assert means["mean"].tolist() == [50] * 4


def test_a_string_may_be_a_target_and_a_foil(tmp_path):
    tests = {
        "x": {"t": GivenTest({"a b": True, "b c": False, "d a": False}, 0, frozenset(["b c"]))}
    }
    (path := tmp_path / "t.csv").write_text(
        "subject,left,right,response\n1,b c,a b,left\n1,d a,b c,right"
    )
    trials = read_judgments(JudgmentSettings(path=str(path)), tests=tests).trials
    assert [(t.string, t.foil, t.response) for t in trials] == [
        ("a b", "b c", 0),
        ("b c", "d a", 1),
    ]
    path.write_text("subject,string,response\n1,b c,yes")
    with pytest.raises(InputError, match="both as a target and as a foil"):
        read_judgments(JudgmentSettings(path=str(path)), tests=tests)


def test_the_resamples_vary_as_participants_and_items_do_together():
    random, people, items = np.random.default_rng(1), *np.indices((30, 20)).reshape(2, -1)
    by_person, by_item = random.normal(size=30), random.normal(size=20)
    means = resampled_means(
        (by_person[people] + by_item[items])[:, None], pd.Series(people), pd.Series(items)
    )
    assert means.var() == pytest.approx(by_person.var() / 30 + by_item.var() / 20, rel=0.1)


@pytest.fixture(scope="module")
def learners():
    return run_study(progress=False, **STUDY)


def simulate(learners, model, temperature, people=400, lapse=0.1, seed=1):
    """Each person is a seed of a learner, and chooses by the ratio rule; or tosses a coin."""
    own = learners.familiarity.query(f"learner == '{model or 'forward'}'")
    strength = own.set_index(["seed", "string"])["familiarity"] ** (1 / temperature)
    pairs = learners.choices[["target", "foil"]].drop_duplicates()
    trials = pd.DataFrame({"participant": range(people)}).merge(pairs, how="cross")
    target, foil = (
        strength[list(zip(trials["participant"] % 4 + 1, trials[side], strict=True))].to_numpy()
        for side in ("target", "foil")
    )
    chance = lapse / 2 + (1 - lapse) * target / (target + foil) if model else 0.5
    return trials.assign(correct=(np.random.default_rng(seed).random(len(trials)) < chance) * 1)


def compare(learners, trials, tmp_path):
    trials.to_csv(tmp_path / "t.csv", index=False)
    is_good = dict.fromkeys(trials["target"], True) | dict.fromkeys(trials["foil"], False)
    judgments = read_judgments(
        JudgmentSettings(path=str(tmp_path / "t.csv")), tests={"all": {"words": GivenTest(is_good)}}
    )
    table = accuracy.trial_table(judgments, ["all"])
    observed = MEASURES["choice"].observe(table)
    return Predictions(
        observed,
        evidence_of_learners(observed, learners.familiarity),
        {},
    ).tables("")


@pytest.mark.parametrize(
    ("model", "temperature"), [("forward", 0.5), ("backward", 1), ("frequency", 2)]
)
def test_each_learner_and_its_temperature_come_back(learners, tmp_path, model, temperature):
    ranking, _, fits = compare(learners, simulate(learners, model, temperature), tmp_path).values()
    best = ranking[ranking["rule"] == "ratio"].iloc[0]
    assert (best["learner"], best["wins"]) == (model, True)
    assert best["score"] == pytest.approx(best["ceiling"], abs=0.5)
    fit = fits[(fits["learner"] == model) & (fits["rule"] == "ratio")].iloc[-1]
    assert fit["temperature"] == pytest.approx(temperature, rel=0.3)


@pytest.mark.parametrize("seed", range(3))
def test_on_coin_flips_nobody_wins(learners, tmp_path, seed):
    trials = simulate(learners, "", 1, 40, seed=seed)
    ranking, differences, _ = compare(learners, trials, tmp_path).values()
    assert not ranking[["wins", "beats_baseline"]].any(axis=None)
    assert ranking_sentences(ranking, differences)[0].startswith("Under both rules, no learner rel")


def test_a_listed_setting_is_fitted_on_yes_or_no_answers(learners, tmp_path):
    own = (
        learners.familiarity.query("learner == 'backward'").groupby("string")["familiarity"].mean()
    )
    trials = pd.DataFrame({"participant": range(200)}).merge(own.reset_index(), how="cross")
    yes = np.random.default_rng(1).random(len(trials)) < expit(
        2 * np.log(trials.pop("familiarity") / own.median())
    )
    trials.assign(response=yes).to_csv(tmp_path / "t.csv", index=False)
    changes = {
        "learners": {"tp": STUDY["learners"]["forward"]},
        "fit": {"tp": {"direction": ["forward", "backward"]}},
        "judgments": {"path": tmp_path / "t.csv", "source": "simulated"},
    }
    results = run_study(progress=False, **STUDY | changes)
    assert set(results.people_ranking["learner"]) == {"tp", "tp (fitted)", BASELINE}
    assert results.people_ranking["learner"][0] == "tp (fitted)"
    fits = results.people_fits.query("learner == 'tp (fitted)' and rule == 'ratio'")
    assert set(fits["best_fit"]) == {"tp (direction backward)"}
    assert fits["temperature"].iloc[-1] == pytest.approx(0.5, rel=0.3)
    assert {"tp_ratio", "tp (fitted)_standardised", "baseline"} < set(results.people_trials)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "within", "formula"),
    [
        ("choice", False, "correct ~ condition + (1 | participant) + (1 + condition | item)"),
        (
            "yes_no",
            False,
            "response ~ grammatical * condition + (1 + grammatical | participant) "
            "+ (1 + condition | item)",
        ),
        (
            "rating",
            True,
            "rating ~ grammatical * condition + (1 + grammatical + condition | participant) "
            "+ (1 + condition | item)",
        ),
    ],
)
def test_lme4_fits_the_designs_formula(tmp_path, question, within, formula):
    require("Rscript")
    rows = [
        (
            f"'=p{person}",
            condition,
            "t",
            f"NA {item}" if item else "NA",
            question == "choice" or item < 4,
        )
        for person in range(16)
        for condition in (["1", "01"] if within else [["1", "01"][person % 2]])
        for item in range(8)
    ]
    trials = pd.DataFrame(rows, columns=["participant", "condition", "test", "item", "grammatical"])
    answers = (
        np.random.default_rng(1).random(len(trials)) < np.where(trials["grammatical"], 0.8, 0.2)
    ) * 1
    assert mixed_model.formula(trials, question) == formula
    (folder := tmp_path / "a study").mkdir()
    evidence = np.tile([3, 4, 5, 6, -1, 0, 1, 2], len(trials) // 8)
    columns = {"a b_ratio_evidence": evidence, "level_ratio_evidence": 0.1}
    table = trials.assign(**{formula.split()[0]: answers}, **columns)
    table.to_csv(folder / "people_trials.csv", index=False)
    (folder / "people_trials.R").write_text(mixed_model.script(trials, question, "simulated"))
    done = subprocess.run(["Rscript", folder / "people_trials.R"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "participant, 16; item, 8" in done.stdout
    term = "(Intercept)" if question == "choice" else "grammatical1 "
    line = next(
        line
        for line in done.stdout.partition("Fixed effects")[2].splitlines()
        if line.startswith(term)
    )
    assert float(line.split()[1]) == pytest.approx(
        0.3 if question == "rating" else np.log(4), rel=0.3
    )
    learner, level = (line.split() for line in done.stdout.splitlines()[-2:])
    assert learner[:2] == ["a", "b_ratio"] and level == ["level_ratio", *["NA"] * 4]
    assert (float(learner[-1]) < 0.001) == (question != "choice")
