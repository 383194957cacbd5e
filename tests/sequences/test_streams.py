"""Streams, phases, pairs and controls, mostly by what a learner that only listens is given."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from learnability import InputError, Learner, run_study
from learnability.engine.learning.procedure import procedure_for
from learnability.learners.schedule import Schedule
from learnability.sequences.language.strings import expand

WORDS = ["tu pi ro", "go la bu", "bi da ku", "pa do ti"]
SAFFRAN = {
    "patterns": WORDS,
    "training": {"epochs": 1, "strings_per_epoch": 180, "order": "no_repeats"},
    "tests": {"part": {"pairs": [["tu pi ro", "ro go la"], ["go la bu", "bu bi da"]]}},
    "progress": False,
}


def heard(**settings):
    """Each instance's stretches: the seeds in turn, and then any scrambled controls."""
    instances = []

    class Listening(Learner):
        def __init__(self, vocabulary, seed):
            instances.append([])
            self.own = instances[-1]

        def learn(self, words):
            self.own.append(" ".join(words))

        def familiarity(self, words):
            return len(self.own)

    usual = {"seeds": 1, "controls": False, "progress": False, "training": {"epochs": 1}}
    found = run_study(**usual | settings, learners={"ear": {"model": Listening}})
    return [each for each in instances if each], found


@given(st.lists(st.integers(0, 9), min_size=2, max_size=6), st.integers(1, 999))
def test_no_string_comes_twice_running_even_between_epochs(repeats, seed):
    assume(0 < 2 * max(repeats) <= sum(repeats))
    types = [[word] for word in range(len(repeats))]
    order = Schedule(types, repeats, [0] * len(types), "no_repeats", False, seed).words(0, 2)[0]
    assert all(a != b for a, b in pairwise(order))
    assert np.bincount(order, minlength=len(repeats)).tolist() == [2 * n for n in repeats]


def test_common_words_are_spread_evenly():
    streams = [
        Schedule([[0], [1], [2], [3]], [90, 90, 45, 45], [0] * 4, "no_repeats", False, seed)
        for seed in range(100)
    ]
    common = np.array([each.string_order(0) < 2 for each in streams])
    assert common.reshape(100, 3, 90).mean(axis=(0, 2)) == pytest.approx([2 / 3] * 3, abs=0.012)


def test_saffrans_stream():
    streams, found = heard(**SAFFRAN, seeds=12)
    assert len({stream for (stream,) in streams}) == 12
    assert Counter(streams[0][0].split()) == dict.fromkeys(" ".join(WORDS).split(), 45)
    table = found.transitions.query("distance == 1").groupby("across_boundary")["probability"]
    assert table.mean().tolist() == pytest.approx([1, 1 / 3]) and table.size().tolist() == [8, 12]
    follows = Counter(pair for (stream,) in streams for pair in pairwise(stream.split()))
    row = found.transitions.query("given == 'ro' and next == 'go' and distance == 1")
    total = sum(count for (first, _), count in follows.items() if first == "ro")
    assert row["probability"].item() == follows["ro", "go"] / total


def test_sentences_frequencies_and_a_files_own_order(tmp_path):
    training = {"epochs": 2, "strings_per_sentence": 4, "order": "as_listed"}
    ((sentences,), _) = heard(
        patterns=["a b", "c"], frequencies=[2, 3], pause="#", training=training
    )
    assert sentences == ["a b a b c c", "c"] * 2
    (tmp_path / "s.txt").write_text("KM\nRZZ\nKM\nKM\nZK\n")
    training = {"epochs": 1, "order": "as_listed"}
    ((stream,), _) = heard(strings=tmp_path / "s.txt", letters=True, training=training)
    assert stream == ["K M R Z Z K M K M Z K"]


def test_tags_and_fillers_of_several_words():
    assert expand(["A:1 B A:1"], {"A": ["a", "b c"], "B": ["x"]}).strings == ["a x a", "b c x b c"]
    assert len(expand(["A:1 A:2 A:1 A"], {"A": list("abc")}).strings) == 27
    for slot in ("the dog | cats", [["the", "dog"], "cats"]):
        ((strings,), _) = heard(patterns="N ran", slots={"N": slot}, pause=".")
        assert sorted(strings) == ["cats ran", "the dog ran"]


def test_a_position_from_the_end_scores_each_strings_last_word():
    study = {"patterns": ["a b", "c x x d"], "pause": "#", "seeds": 1, "progress": False}
    tests = {"last": {"position": -1}, "all": {}}
    items = run_study(**study, training={"epochs": 9, "reset_context": True}, tests=tests).items
    last = items.query("test == 'last'")
    assert last[["position", "word"]].values.tolist() == [[2, "b"], [4, "d"]]
    assert (
        last["luce"].tolist()
        == items.query("test == 'all' and word in ['b', 'd']")["luce"].tolist()
    )


PHASES = {
    "pause": "#",
    "training": {"epochs": 2, "order": "as_listed"},
    "phases": [
        {"patterns": ["a b"], "tests": {"early": {"pairs": [["a b", "a c"]]}}},
        {"patterns": ["a c", "d d"], "training": {"epochs": 3}},
    ],
    "tests": {"late": {"pairs": [["a b", "a c"]]}},
}


def test_phases_are_heard_in_turn_with_tests_between():
    (strings,), found = heard(**PHASES)
    assert strings == ["a b"] * 2 + ["a c", "d d"] * 3
    assert found.familiarity.groupby("test")["familiarity"].max().to_dict() == {
        "early": 2,
        "late": 8,
    }
    assert heard(**PHASES | {"pause": None})[0] == [["a b a b", "a c d d a c d d a c d d"]]

    replicas = {"count": 2}
    found = run_study(
        **PHASES, learners=["srn", "ngram"], seeds=1, replicas=replicas, progress=False
    )
    assert found.familiarity.query("learner == 'ngram'")["familiarity"].tolist() == [0.4, 0.6, 1, 0]
    assert found.replicas.query("learner == 'ngram'")["mean"].tolist() == [0, 100] * 2
    assert found.scores.set_index("test")["epoch"].to_dict() == {"early": 2, "late": 5}
    alone = run_study(
        **PHASES["phases"][0]
        | {"pause": "#", "novel_words": "c d", "training": PHASES["training"]},
        seeds=1,
        progress=False,
    )
    early = found.familiarity.query("learner == 'srn' and test == 'early'")
    assert early["familiarity"].tolist() == alone.familiarity["familiarity"].tolist()


@pytest.mark.parametrize("learner", ["srn", "ngram", "parser"])
def test_resuming_across_phases_changes_no_bit(config, learner):
    import json

    study = PHASES | {"kind": "sequences", "learners": [learner], "seeds": 1}
    simulation = config(json.dumps({"studies": {"s": study}})).main[0].simulations[0]
    whole = procedure_for(simulation.recipe, 1)
    whole.advance(0, whole.total)
    for cut in (3, 6, 9):
        first, second = (procedure_for(simulation.recipe, 1) for _ in range(2))
        position = first.advance(0, cut)
        second.restore({name: np.array(array) for name, array in first.state().items()})
        second.advance(position, whole.total)
        ours, theirs = (
            {n: np.array(a).tobytes() for n, a in w.result().items()} for w in (second, whole)
        )
        assert ours == theirs and any(name.startswith("after/1/") for name in ours)


def test_pairs_from_a_table_are_compared_only_with_each_other(tmp_path):
    (tmp_path / "p.csv").write_text("My pairs\nFoil;Target\nb c;a b\nb a;b c\n")
    study = {"patterns": ["a b", "b c", "b d"], "pause": "#", "learners": "ngram", "seeds": 1}
    found = run_study(**study, tests={"t": {"pairs": tmp_path / "p.csv"}}, progress=False)
    assert found.choices[["target", "foil", "correct"]].values.tolist() == [
        ["a b", "b c", 1],
        ["b c", "b a", 1],
    ]
    assert found.learner_scores["percent"].tolist() == [100]  # all four pairs would give 87.5
    assert found.surprisal["surprisal"].tolist() == [0, 1, 1, np.inf]


def test_controls_hear_the_same_words_and_fail_unless_the_test_is_flawed(caplog):
    training = {"epochs": 2, "strings_per_epoch": 40, "strings_per_sentence": 2}
    (real, scrambled), _ = heard(**SAFFRAN | {"training": training}, pause="#", controls=True)
    assert (
        sorted(" ".join(real).split()) == sorted(" ".join(scrambled).split()) and real != scrambled
    )
    assert {len(sentence.split()) for sentence in scrambled} == {6}

    tests = SAFFRAN["tests"] | {"flawed": {"pairs": [["tu pi ro", "tu pi new"]]}}
    learners = {"ngram": {}, "words": {"model": "ngram", "order": 1}, "parser": {}}
    found = run_study(**SAFFRAN | {"tests": tests}, novel_words="new", learners=learners)
    passing = found.controls.query("passes")[["learner", "test", "control"]].values.tolist()
    assert ["words", "flawed", "scrambled"] in passing and {test for _, test, _ in passing} == {
        "flawed"
    }
    assert "A control passes" in caplog.text
    assert (
        found.controls.query("learner == 'ngram' and test == 'part'")["learner_mean"].min() == 100
    )
    strongest = found.chunks.groupby("chunk")["weight"].sum().nlargest(4).index
    assert set(strongest) == set(WORDS)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"frequencies": [9, 1, 1, 1]}, "'tu pi ro' is over half of the strings"),
        ({"frequencies": [1]}, "one frequency for each"),
        ({"training": {"strings_per_sentence": 2}}, "needs a pause"),
        ({"phases": [{"network": {"hidden": 2}}]}, "phases.0.network: a phase can set only"),
        ({"phases": [{"tests": {"part": {}}}, {}]}, "another test set has this name"),
        ({"tests": {"t": {"pairs": [["tu pi", "tu pi"]]}}}, "pairs.0: the target and the foil are"),
        ({"tests": {"t": {"pairs": [["tu pi", "tu po"]]}}}, "the word 'po' is not in"),
        ({"tests": {"t": {"position": -3}}}, "no word at position -3"),
        ({"learners": "segmenter", "training": {"epochs": 10**5}}, "over its limit of 100,000"),
    ],
)
def test_a_faulty_design_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        run_study(**SAFFRAN | settings)


def test_what_would_be_misread_is_read_rightly_or_refused(caplog):
    assert heard(patterns="a # b", pause="#")[0] == [["a", "b"]]
    tagged = heard(patterns="A:1BA:1", slots={"A": "p q", "B": "xy"}, letters=True, pause="#")[0]
    assert sorted(tagged[0]) == ["p x y p", "q x y q"]
    heard(patterns=WORDS, training={"epochs": 3})
    assert "one loop of 4" in caplog.text
    (_, scrambled), _ = heard(
        patterns="a b c d e f g h", pause="#", training={"epochs": 3}, controls=True
    )
    assert len(set(scrambled)) == 3
    phases = {"phases": [{"patterns": "a b"}, {"patterns": "b a"}]}
    with pytest.raises(InputError, match=r"conditions\.other\.patterns: every phase sets this"):
        heard(**phases, conditions={"usual": {}, "other": {"patterns": "a a"}})
    with pytest.raises(InputError, match="every phase sets patterns"):
        heard(**phases, multiverse={"patterns": ["a a"]})
