import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from learnability import run_study
from learnability.learners.srn import SRN, plain
from learnability.project.plan import make_plan
from learnability.sequences import network_tests
from learnability.sequences.network_tests import hear_alone, hear_stream, score_outputs
from learnability.sequences.scores import discrimination, percent
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.tables import hidden
from learnability.sequences.tables.summaries import falls, item_choice

B = np.array([[0, 0, 0, 1, 1, 0], [0, 1, 0, 1, 0, 0], [0, 1, 1, 1, 1, 0]], float)


def against_b3(*outputs):
    alternatives = np.tile([True, True, False], (len(outputs), 1))
    return score_outputs(np.array(outputs), B, np.full(len(outputs), 2), alternatives)


def test_the_papers_two_examples():
    found = against_b3(
        [0.002, 1, 0.917, 0.998, 0.737, 0.004], [0.005, 0.999, 0.399, 0.998, 0.584, 0.006]
    )
    assert found["exact"].tolist() == [True, False]
    assert found["no_word"].tolist() == [False, True]


def test_a_rivals_code_is_a_wrong_word_and_indifference_is_chance():
    found = against_b3(np.clip(B[0], 0.125, 0.875), [0.5] * 6)
    assert found["wrong_word"][0] and not found["exact"][0]
    assert found["two_choice"].tolist() == [0.25, 0.5]  # loses to B1 and ties with B2; two ties
    assert found["luce"][1] == pytest.approx(1 / 3)


@given(st.integers(0, 999))
def test_the_localist_short_cut_agrees_with_one_hot_codes(seed):
    random = np.random.default_rng(seed)
    outputs, targets = random.choice([0.125, 0.25, 0.5, 0.75], (30, 4)), random.integers(4, size=30)
    alternatives = (random.random((30, 4)) < 0.6) & (np.arange(4) != targets[:, None])
    quick, general = (
        score_outputs(outputs, codes, targets, alternatives) for codes in (None, np.eye(4))
    )
    for name in ("exact", "wrong_word", "no_word", "two_choice"):
        np.testing.assert_array_equal(quick[name], general[name])
    np.testing.assert_allclose(quick["luce"], outputs[range(30), targets] / outputs.sum(axis=1))


@given(*[st.lists(st.integers(0, 5), min_size=1)] * 2)
def test_discrimination_is_mann_and_whitneys_u(good, bad):
    u = stats.mannwhitneyu(good, bad, method="exact").statistic
    assert discrimination(np.array(good), np.array(bad)) == pytest.approx(
        100 * u / len(good) / len(bad)
    )


def test_the_test_order_is_one_shuffle_for_every_network(papers):
    one, _, many = make_plan().studies["inoue"].conditions
    first, second = (Stimuli.of(each, False).items["novel"] for each in (one, many))
    assert first.order(1).tolist() == second.order(7).tolist()
    assert sorted(first.order(1)) == list(range(99)) != first.order(1).tolist()
    alternatives = [one.lexicon.words[i] for i in first.alternatives(np.array([0]))[0].nonzero()[0]]
    assert sorted([*alternatives, one.lexicon.words[first.word[0]]]) == ["B1", "B2", "B3"]


def test_scores_are_those_of_the_plain_network_run_string_by_string(papers):
    changes = {"testing": {"order": "training"}}
    condition = make_plan({"studies": {"inoue": changes}}).studies["inoue"].conditions[1]
    lexicon, items = condition.lexicon, Stimuli.of(condition, True).items["novel"]
    network = SRN(lexicon.words, 1, lexicon.codes, weight_limit=2.0)
    by_item, expected = hear_stream(network, items, 3), []
    for string in items.strings:
        a, x, b = (network.inputs[lexicon.words.index(word)] for word in string.split())
        heard = np.array([a, x]), np.array([True, False])
        output = plain.predict_patterns(network.now.weights, *heard)[1][1]
        distance = np.linalg.norm(output - b)
        expected.append(
            np.mean([distance < np.linalg.norm(output - r) for r in B if (r != b).any()])
        )
    assert by_item["two_choice"].tolist() == expected
    score = percent(items, by_item["two_choice"])
    assert 0 < score == pytest.approx(100 * np.mean(expected))


@pytest.mark.parametrize("reset", [False, True])
def test_where_a_test_is_cut_into_pieces_changes_no_bit(papers, monkeypatch, reset):
    condition = make_plan().studies["inoue"].conditions[1]
    lexicon, items = condition.lexicon, Stimuli.of(condition, reset).items["novel"]
    network = SRN(lexicon.words, 1, lexicon.codes, weight_limit=2.0)
    whole = hear_stream(network, items, 1)["luce"], hear_alone(network, items)
    monkeypatch.setattr(network_tests, "PART_VALUES", 64 * 7)
    assert hear_stream(network, items, 1)["luce"].tobytes() == whole[0].tobytes()
    assert hear_alone(network, items).tobytes() == whole[1].tobytes()


def test_the_spread_over_items_is_hypergeometric():
    items = pd.DataFrame({"string": [f"a n{i}" for i in range(33)], "exact": [1] * 16 + [0] * 17})
    found = item_choice(items.assign(condition="c", grammatical=True), "exact", 2, 24).iloc[0]
    expected = stats.hypergeom(33, 16, 24).ppf([0.025, 0.975]) / 24 * 100
    assert [found["low"], found["high"]] == pytest.approx(expected, abs=100 / 24)
    assert found["low"] < found["mean"] < found["high"]


def test_the_hidden_plane_keeps_the_distances_between_three_means():
    states, classes = np.random.default_rng(0).random((3, 30)), np.array(list("abc"))
    origin, axes = hidden.plane(states, classes)
    flat = (states - origin) @ axes
    assert np.linalg.norm(flat[0] - flat[2]) == pytest.approx(np.linalg.norm(states[0] - states[2]))
    assert hidden.nearest_to_own(states, classes, states[[0, 2, 1]], classes) == pytest.approx(
        100 / 3
    )
    line = np.array([[0.0], [2], [4], [6]])
    assert hidden.variance_explained(line, np.array(list("aabb"))) == pytest.approx(80)


def test_the_trained_score_is_that_of_a_test_set_of_training_strings():
    found = run_study(
        patterns=["a X b", "c X d"],
        slots={"X": "x y"},
        novel_words="n",
        seeds=2,
        training={"epochs": 300},
        tests={
            name: {"position": 3, "score": "luce", "slots": {"X": words}}
            for name, words in (("new", "n"), ("old", "x y"))
        },
        progress=False,
    )
    new, old = (rows for _, rows in found.scores_by_epoch.groupby("test"))
    assert new["trained"].tolist() == old["percent"].tolist() != new["percent"].tolist()
    assert found.table1["trained"].iloc[0] == pytest.approx(
        old.query("epoch == 300")["percent"].mean()
    )
    assert found.falls.empty


@pytest.mark.parametrize(
    ("last", "warned"), [([60, 55, 58], True), ([88, 85, 87], False), ([90, 92, 0], False)]
)
def test_a_large_and_reliable_fall_is_warned_of(last, warned):
    table = (
        pd.DataFrame({0: [0, 0, 0], 10: [90, 92, 91], 20: last}).rename_axis("seed").reset_index()
    )
    table = table.melt("seed", var_name="epoch", value_name="trained")
    found = falls(
        table.assign(learner="srn", condition="24", test="t", trained_score="exact"), "set size"
    )
    assert ["from 91.0% at epoch 10 to 57.7%" in note for note in found["note"]] == [True] * warned
