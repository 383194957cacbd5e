"""Every learner, under any name, goes down one road: from `simulate` to answers, and to scores."""

import inspect
import json

import numpy as np
import pandas as pd
import pytest
from projects import run_here

from learnability import InputError, Learner, run_study
from learnability.engine.learning import resume
from learnability.learners.ngram import Ngram
from learnability.project.plan import make_plan
from learnability.sequences import costs, scores
from learnability.sequences.cohorts import with_stimuli
from learnability.sequences.simulate import simulate, simulate_familiarity

STUDY = {
    "patterns": ["a X b", "c X d"],
    "slots": {"X": "x y"},
    "pause": "#",
    "seeds": 3,
    "training": {"epochs": 20},
    "conditions": {"two": {}, "three": {"slots": {"X": "x y z"}}},
    "tests": {
        "last": {"position": 3, "score": "luce", "ungrammatical": {"patterns": ["a X d", "c X b"]}}
    },
    "controls": False,
    "progress": False,
}
GAP = {"model": "ngram", "gap": 1, "smoothing": 1}


class Erring(Learner):
    """It predicts the last word from the first, declares an error, and has no state()."""

    scale = "negative error"

    def __init__(self, vocabulary, seed):
        self.last, self.vocabulary = {}, vocabulary

    def learn(self, words):
        self.last[words[0]] = words[-1]

    def familiarity(self, words):
        return -float(self.last.get(words[0]) != words[-1])

    def next_word(self, words):
        chances = dict.fromkeys(self.vocabulary, 0.2 / len(self.vocabulary))
        chances[self.last.get(words[0], words[0])] += 0.8
        return chances


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "published.csv").write_text(
        "source,learners,test,condition,mean,sd,n\nOthers,networks,last,two,80,1,12\n"
    )
    claim = {"place": "p. 1", "published": "x", "test": "last"}
    claims = [
        claim | {"claim": "mean", "kind": "mean", "condition": "two", "mean": 85},
        claim
        | {"claim": "exact", "kind": "mean", "condition": "two", "mean": 85, "score": "exact"},
    ]
    (tmp_path / "claims.yaml").write_text(json.dumps(claims))
    return STUDY | {"published": "published.csv", "claims": "claims.yaml"}, claims


def test_the_srn_under_another_name_has_the_same_tables(paper):
    named, renamed = (
        run_study(**paper[0], learners={name: {"model": "srn"}}) for name in ("srn", "net")
    )
    for table in (
        "scores_by_epoch",
        "items",
        "table1",
        "shape",
        "anova",
        "hidden_states",
        "claims",
    ):
        ours, theirs = (
            getattr(each, table).drop(columns="learner", errors="ignore")
            for each in (named, renamed)
        )
        assert len(ours)
        pd.testing.assert_frame_equal(ours, theirs)


def test_an_ngram_gets_published_means_claims_items_curves_and_replicas(paper):
    found = run_study(
        **paper[0],
        learners={"counter": GAP},
        replicas={"count": 2},
        multiverse=[{"learners.counter.smoothing": [1, 2]}],
    )
    # After e epochs, 'a _ b' has been heard 2e times, and smoothing adds 1 to each of 7 words.
    curve = found.learning_curves.query("condition == 'two' and score == 'luce'")
    assert curve["epoch"].tolist() == [1, 2, 5, 10, 20]
    expected = [100 * (2 * e + 1) / (2 * e + 7) for e in curve["epoch"]]
    assert curve["mean"].tolist() == pytest.approx(expected)
    assert found.table1.query("source != 'simulated'")["mean"].tolist() == [80]
    assert found.claims["verdict"].tolist() == ["reproduced", "cannot be checked"]
    assert "needs output units" in found.claims["reason"][1]
    assert found.items["luce"].notna().all() and set(found.items["learner"]) == {"counter"}
    assert set(found.multiverse_verdicts["reading"]) == {"1", "2"}
    assert found.replicas_published["percent_below"].tolist() == [0, 100]  # 41/47 and 42/54
    assert {"generalisation", "learning_curves", "specification_curve"} <= set(found.figures)


def test_a_claim_may_name_its_learner(paper, tmp_path):
    study, (mean, _) = paper
    claims = [mean, mean | {"claim": "other", "learner": "near"}]
    (tmp_path / "claims.yaml").write_text(json.dumps(claims))
    learners = {"counter": GAP, "near": {"model": "ngram"}}
    assert run_study(**study, learners=learners).claims["replicated"].tolist() == ["87.2%", "50.0%"]
    with pytest.raises(InputError, match="no learner 'near'"):
        run_study(**study, learners={"counter": GAP})


def test_a_scored_position_gives_a_probability_whatever_the_class_declares():
    found = run_study(**STUDY, learners={"mine": {"model": Erring}})
    assert set(found.familiarity["scale"]) == {"probability"}
    assert set(found.answers["quantity"]) >= {"familiarity: probability", "probability", "luce"}
    assert (found.choices["correct"] == 1).all()


def test_a_mended_score_reaches_a_learner_without_state(config, monkeypatch):

    text = "from learnability import Learner\n" + inspect.getsource(Erring)
    study = {key: value for key, value in STUDY.items() if key != "progress"}
    study |= {"kind": "sequences", "learners": {"mine": {"model": "mine:Erring"}}}
    config(json.dumps({"studies": {"s": study}}), {"mine.py": text})
    run_here("results/s/learner_scores.csv")
    monkeypatch.setattr(scores, "percent", lambda items, values: 12.5)
    monkeypatch.setattr(resume, "run_simulation", lambda *_: None)
    run_here("results/s/learner_scores.csv")
    assert set(pd.read_csv("results/s/learner_scores.csv")["luce"]) == {12.5}


@pytest.mark.parametrize("model", ["srn", "ngram", "parser"])
def test_simulate_gives_the_answers_of_a_study(config, model):
    settings = STUDY | {"conditions": {"all": {}}, "learners": [model]}
    expected = run_study(**settings).familiarity.query("seed == 2")["familiarity"]
    del settings["progress"]
    study = config(json.dumps({"studies": {"s": settings | {"kind": "sequences"}}})).main[0]
    cohort, stimuli = next(with_stimuli(study.learners, study.conditions))
    found = simulate(stimuli, model, cohort.options, 20, seed=2)["last"]
    np.testing.assert_array_equal(found.familiarity, expected)
    familiarity, scale = simulate_familiarity(stimuli, model, cohort.options, 20, 2)["last"]
    np.testing.assert_array_equal(familiarity, expected)
    assert scale == found.scale


def test_a_learner_is_shown_the_test_strings_and_the_training_strings_once_each():
    shown = []

    class Watched(Ngram):
        def preview(self, strings):
            shown.append(strings)

    tests = {"t": {"pairs": [["a b", "b a"]], "position": 2}}
    study = {"patterns": ["a b c"], "training": {"epochs": 1}, "tests": tests, "seeds": 1}
    run_study(**study, learners={"w": {"model": Watched}}, controls=False, progress=False)
    assert shown == [[["a", "b"], ["b", "a"]], [["a", "b", "c"]]]


def test_the_cost_of_testing_counts_the_training_strings(config):
    def seconds(strings):
        text = "\n".join(f"a w{n % 50} w{n // 50}" for n in range(strings))
        study = {"kind": "sequences", "strings": "s.txt", "learners": ["ngram"], "seeds": 1}
        study |= {"training": {"epochs": 1}, "tests": {"t": {"pairs": [["a w0 w0", "w0 a w0"]]}}}
        config(json.dumps({"studies": {"s": study}}), {"s.txt": text})
        return costs.of_testing(make_plan().main[0]).seconds - costs.SECONDS_PER_FILE

    assert seconds(2000) == pytest.approx(10 * seconds(200), rel=0.05)
