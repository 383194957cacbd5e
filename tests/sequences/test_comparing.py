"""Strings that are compared with each other are each scored from the same state."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from projects import ROOT

import learnability

CASE = ROOT / "tests/data/both-labels-win.yaml"
STRINGS = [f"{a} {b} {c}" for a in "ab" for b in "xy" for c in "abcd"]
AXB = {"patterns": ["a X b", "c X d"], "slots": {"X": "x y z"}, "pause": "#"}


def by_test(results):
    return results.scores.pivot(index="seed", columns="test", values="percent")


@pytest.mark.slow
def test_both_labels_cannot_win():
    study = yaml.safe_load(CASE.read_text())["studies"]["marcus"]
    scores = by_test(learnability.run_study(progress=False, **study))
    assert (scores["aba_is_right"] + scores["abb_is_right"]).tolist() == [100] * 12
    reset = by_test(
        learnability.run_study(progress=False, **study, testing={"reset_context": True})
    )
    # With resets the first release already scored each string alone, and gave these.
    assert reset["aba_is_right"].tolist() == [25, 75, 50, 50, 75, 25, 75, 50, 50, 50, 100, 50]


@pytest.mark.slow
@settings(max_examples=8)
@given(st.permutations(STRINGS), st.integers(1, 7), st.sampled_from([None, "#"]), st.booleans())
def test_labels_and_order_do_not_reach_a_strings_score(strings, cut, pause, reset):
    good, bad = strings[:cut], strings[cut:8]
    tests = {
        "plain": {"patterns": good, "ungrammatical": {"patterns": bad}},
        "swapped": {"patterns": bad, "ungrammatical": {"patterns": good}},
        "reordered": {"patterns": good[::-1], "ungrammatical": {"patterns": bad[::-1]}},
    }
    network = learnability.train_network(
        **AXB | {"pause": pause},
        training={"epochs": 30, "reset_context": reset},
        network={"weight_limit": 2},
        tests=tests,
        progress=False,
    )
    plain, swapped, reordered = network.scores["discrimination"]
    assert (plain + swapped, reordered) == (pytest.approx(100), plain)


@pytest.mark.parametrize("reset", [False, True])
def test_a_learned_dependency_shows_and_an_unlearned_one_does_not(reset):
    results = learnability.run_study(
        **AXB,
        seeds=4,
        training={"epochs": 3000, "order": "reshuffled", "reset_context": reset},
        tests={"t": {"ungrammatical": {"patterns": ["a X d", "c X b"]}, "position": 3}},
        progress=False,
    )
    by_epoch = results.scores_by_epoch.groupby("epoch")["discrimination"].mean()
    assert by_epoch[3000] == 100
    assert 30 < by_epoch[0] < 70
    assert results.choices["correct"].mean() == 1


def test_item_choice_may_be_set_in_one_condition():
    choice = {"tests": {"t": {"item_choice": {"position": 2, "words": 2}}}}
    results = learnability.run_study(
        **AXB,
        seeds=2,
        training={"epochs": 5},
        tests={"t": {"position": 3}},
        conditions={"plain": {}, "drawn": choice},
        progress=False,
    )
    assert results.item_choice[["condition", "words", "of"]].values.tolist() == [["drawn", 2, 3]]
