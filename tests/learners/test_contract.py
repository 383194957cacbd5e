"""The contract: built-in learners keep it, and a user's learner that breaks it is told how."""

import math
import random
import re
import runpy

import numpy as np
import pytest
from projects import ROOT

import learnability
from learnability import InputError, Learner, check_learner, run_study
from learnability.learners.catalogue import built_in_names, load, reference, version

Decay = runpy.run_path(ROOT / "examples/my_learner/my_learner.py")["Decay"]
STUDY = {
    "patterns": ["a X b", "c X d"],
    "slots": {"X": "x y"},
    "pause": "#",
    "seeds": 2,
    "training": {"epochs": 3},
    "tests": {"t": {"ungrammatical": {"patterns": ["a X d", "c X b"]}}},
    "progress": False,
}


class Counting(Learner):
    def __init__(self, vocabulary, seed):
        self.counts = dict.fromkeys(vocabulary, 0)

    def learn(self, words):
        for word in words:
            self.counts[word] += 1

    def familiarity(self, words):
        return sum(self.counts[word] for word in words)


class Saving(Counting):
    def state(self):
        return {"words": list(self.counts), "counts": list(self.counts.values())}

    def restore(self, state):
        self.counts = dict(zip(state["words"].tolist(), state["counts"].tolist(), strict=True))


def changed(base=Counting, **methods):
    return type("Mine", (base,), methods)


@pytest.mark.parametrize(
    "model", [*sorted(set(built_in_names()) - {"torch", "language_model"}), Decay, Counting, Saving]
)
def test_it_conforms(model):
    """The models that need PyTorch are checked beside their other tests."""
    assert check_learner(model, **{"segmenter": {"iterations": 100}}.get(model, {})) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("srn", {"error": "cross_entropy", "hidden": 5}),
        ("ngram", {"order": 3, "gap": 1, "direction": "backward", "smoothing": 0.5}),
    ],
)
def test_it_conforms_with_other_settings(model, settings):
    assert check_learner(model, **settings) is None


def unseeded(self, words):
    self.counts[words[0]] += random.random()


def sharing(self, vocabulary, seed):
    self.counts.update({word: self.counts.get(word, 0) for word in vocabulary})


def learning_at_test(self, words):
    self.learn(words)
    return Counting.familiarity(self, words)


@pytest.mark.parametrize(
    ("model", "rule"),
    [
        (changed(learn=unseeded), "the same seed"),
        (changed(next_word=lambda self, words: {"pel": 2.0}), "sum to 2"),
        (changed(familiarity=learning_at_test), "a test must change nothing"),
        (changed(Saving, restore=lambda self, state: None), "state() and restore()"),
        (changed(learn_array=lambda self, heard, start, stop: None), "learn_array()"),
    ],
)
def test_each_broken_rule_is_caught(model, rule):
    with pytest.raises(InputError, match=re.escape(rule)):
        check_learner(model)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (
            changed(familiarity=lambda self, words: math.nan),
            "gave nan (float) for familiarity(['a'",
        ),
        (changed(familiarity=lambda self, words: None), "gave None (NoneType) for familiarity("),
        (changed(familiarity=lambda self, words: "1"), "gave '1' (str) for familiarity("),
        (changed(familiarity=lambda self, words: np.ones(2)), "(ndarray) for familiarity("),
        (changed(familiarity=learning_at_test), "gave two answers"),
        (changed(next_word=lambda self, words: {"a": 0.5}), "sum to 0.5"),
        (changed(next_word=lambda self, words: {"q": 1.0}), "predicted 'q'"),
        (changed(Saving, state=lambda self: {"x": {1: 2}}), "for 'x' in state()"),
        (changed(Saving, restore=lambda self, state: None), "Does state() hold all"),
        (changed(state=Saving.state), "both state() and restore()"),
        (changed(Learner, learn=Counting.learn), "needs a method called familiarity"),
        (changed(counts={}, __init__=sharing), "changed 'counts' as it learned"),
        (changed(scale="log-probability"), "The nearest is 'log probability'"),
        (changed(scale=2.0), "has the scale 2.0"),
        (changed(__init__=lambda self, v, s: setattr(self, "scale", "weight")), "sets self.scale"),
        (dict, "subclass of learnability.Learner"),
        ("ngarm", "The nearest is 'ngram'"),
        ("absent:Mine", "there is no absent.py"),
    ],
)
def test_a_study_refuses_by_name(model, message):
    with pytest.raises(InputError, match=re.escape(message)):
        run_study(**STUDY, learners={"mine": {"model": model}})


def test_a_fault_is_the_learners_with_only_its_traceback():
    with pytest.raises(InputError) as fault:
        run_study(**STUDY, learners={"mine": {"model": changed(learn=lambda self, words: 1 / 0)}})
    text = str(fault.value)
    assert re.search(r"learners/mine/all/seed-1: the learner .*Mine.* failed in learn", text)
    assert "ZeroDivisionError" in text and "test_contract.py" in text
    assert "src/learnability" not in text


@pytest.mark.parametrize("pause", ["#", None])
def test_all_learners_hear_the_same_and_no_boundary_that_a_listener_would_not(pause):
    heard = {}

    class Listening(Counting):
        def __init__(self, vocabulary, seed, name="first"):
            super().__init__(vocabulary, seed)
            self.stretches = heard[name, seed] = []

        def learn(self, words):
            self.stretches.append(words)

    learners = {name: {"model": Listening, "name": name} for name in ("first", "second")}
    learners["short"] = {"model": Listening, "name": "short", "training": {"epochs": 1}}
    results = run_study(**STUDY | {"pause": pause}, learners=learners, controls=False)
    assert heard["first", 1] == heard["second", 1] != heard["first", 2]
    assert [len(words) for words in heard["first", 1]] == ([3] * 12 if pause else [36])
    assert sum(map(len, heard["short", 1])) == 12
    assert "'short' heard its own 1 epoch." in results.learner_scores["note"].iloc[-1]


def test_settings_are_typed_by_the_class_and_a_wrong_one_is_named():
    def familiarity(**settings):
        study = run_study(**STUDY, learners={"mine": {"model": Decay, **settings}})
        return study.familiarity["familiarity"].tolist()

    assert familiarity(decay="0.5") == familiarity(decay=0.5) != familiarity()
    with pytest.raises(InputError, match=r"learners\.mine\.dekay: .* nearest is 'decay'"):
        familiarity(dekay=0.5)


@pytest.mark.slow
def test_every_learner_gets_tables_statistics_a_multiverse_and_figures():
    results = run_study(
        **STUDY | {"seeds": 3},
        conditions={"two": {}, "three": {"slots": {"X": "x y z"}}},
        learners={"srn": {}, "gap": {"model": "ngram", "gap": 1}, "words": {"model": Saving}},
        multiverse=[{"learners.gap.gap": [0, 1]}],
    )
    assert list(results.familiarity) == [
        "learner",
        "condition",
        "seed",
        "test",
        "string",
        "familiarity",
        "scale",
    ]
    assert list(results.choices) == [
        "learner",
        "condition",
        "seed",
        "test",
        "target",
        "foil",
        "correct",
    ]
    by_choice = 100 * results.choices.groupby("learner")["correct"].mean()
    assert (by_choice["gap"], by_choice["words"]) == (100, 50)
    ours = results.learner_scores.query("learner == 'srn'")["percent"]
    assert ours.tolist() == results.scores["percent"].tolist()
    assert set(results.learner_anova["learner"]) == {"srn", "gap", "words"}
    readings = results.multiverse_learners.query("learner == 'gap' and shared")
    assert readings.groupby("reading")["mean"].mean().tolist() == [100, 50]
    assert results.multiverse_readings["learners.gap.gap"].tolist() == [1, 0]
    assert {"learners", "learner_specification_curve", "generalisation"} <= results.figures.keys()


def test_an_installed_learner_is_found_by_its_entry_point(tmp_path, monkeypatch):
    (tmp_path / "lab_models.py").write_text(
        (ROOT / "examples/my_learner/my_learner.py").read_text()
    )
    info = tmp_path / "lab_models-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: lab_models\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[learnability.learners]\nforgetful = lab_models:Decay\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    results = learnability.run_study(**STUDY, learners={"forgetful": {}, "same": {"model": Decay}})
    first, second = (
        rows.tolist() for _, rows in results.familiarity.groupby("learner")["familiarity"]
    )
    assert first == second


def test_rounding_error_decides_no_choice():
    def summed(self, words):
        return sum({"a": 0.1, "x": 0.2, "b": 0.3}.get(word, 0) for word in words)

    assert summed(None, "axb") != summed(None, "bxa")
    tests = {"t": {"patterns": "a x b", "ungrammatical": {"patterns": "b x a"}}}
    found = run_study(
        **STUDY | {"tests": tests}, learners={"x": {"model": changed(familiarity=summed)}}
    )
    assert set(found.learner_scores["percent"]) == {50} and set(found.choices["correct"]) == {0.5}


def test_a_default_in_a_multiverse_is_the_study_itself():
    found = run_study(
        **STUDY, learners={"d": {"model": Decay}}, multiverse={"learners.d.decay": [0.1, 0.5]}
    )
    assert found.multiverse_readings["learners.d.decay"].tolist() == [0.1, 0.5]


def familiarities(model):
    found = run_study(**STUDY, learners={"x": {"model": model}}, controls=False)
    return found.familiarity.groupby("string")["familiarity"].first().to_dict()


def test_a_subclass_learns_by_its_own_method_though_its_parent_has_a_faster():
    class Backwards:
        def learn(self, words):
            super().learn(words[::-1])

    class Mixed(Backwards, load("ngram")):
        pass

    class Grandchild(Mixed):
        pass

    plain = changed(load("ngram"))
    assert familiarities(plain)["a x b"] == 1 / 2 * 1 / 2
    # It has heard x before a and c, and never after them; a is followed by nothing.
    assert familiarities(Mixed)["a x b"] == familiarities(Grandchild)["a x b"] == 0
    assert version(reference(Mixed)) != version(reference(plain))


def test_a_network_answers_by_its_own_methods():
    own = changed(load("srn"), familiarity=lambda self, words: float(words[-1] == "b"))
    assert all(value == string.endswith("b") for string, value in familiarities(own).items())
    sure = changed(load("srn"), next_word=lambda self, words: {"x": 1.0})
    found = run_study(**STUDY, learners={"x": {"model": sure}}, controls=False).surprisal
    assert set(found.query("word == 'x'")["surprisal"]) == {0}
