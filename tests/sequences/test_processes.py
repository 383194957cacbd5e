"""A language as a walk on a graph of states."""

from collections import Counter
from itertools import pairwise

import pytest
import yaml
from scipy.stats import chisquare

from learnability import run_study
from learnability.errors import InputError
from learnability.learners.heard import phases_heard

EVEN = [["A", "0", "A", 0.7], ["A", "1", "B", 0.3], ["B", "1", "A", 1]]
"""Ones come in runs of even length, which no n-gram describes."""
CYCLE = [
    [a, b, b, *((0.8, "regular") if a + b in "abcda" else (0.1, "irregular"))]
    for a in "abcd"
    for b in "abcd"
    if a != b
]


@pytest.fixture
def study(config):
    def resolve(files=None, **settings):
        return config(
            yaml.safe_dump({"studies": {"s": {"kind": "sequences", **settings}}}, sort_keys=False),
            files,
        ).main[0]

    return resolve


def heard(cohort, seed):
    """The words of each phase, as a job gets them from its recipe."""
    recipe = cohort.recipe
    phases = phases_heard(recipe.inputs, recipe.settings["order"], recipe.length, seed)
    return [[p.vocabulary[word] for word in p.words(0, p.total) if word >= 0] for p in phases]


def test_a_walk_follows_the_probabilities(study):
    (words,) = heard(study(process={"transitions": CYCLE, "words": 20_000}).learners[0], 1)
    pairs, firsts = Counter(pairwise(words)), Counter(words[:-1])
    assert len(words) == 20_000
    found = [pairs[a, b] for a, b, *_ in CYCLE]
    assert chisquare(found, [firsts[row[0]] * row[3] for row in CYCLE], ddof=3).pvalue > 0.01


def test_hidden_states_are_kept_from_word_to_word(study):
    (words,) = heard(study(process={"transitions": EVEN, "words": 2000}).learners[0], 1)
    runs = "".join(words).split("0")[1:-1]
    assert {len(run) % 2 for run in runs} == {0}
    assert max(map(len, runs)) >= 6


def test_each_seed_and_phase_has_its_own_walk_which_all_learners_and_people_share(study):
    made = study(
        process={"transitions": CYCLE, "words": 40},
        phases=[{}, {"process": {"words": 30}}, {"patterns": "a b", "training": {"epochs": 2}}],
        learners=["srn", "ngram"],
    )
    first, second, last = heard(made.learners[0], 3)
    assert (len(first), len(second), last) == (40, 30, list("abab"))
    assert first[:30] != second
    assert heard(made.learners[0], 4)[0] != first
    assert heard(made.learners[1], 3) == [first, second, last]
    written = [phase.strings.strings for phase in made.conditions[0].for_seed(3).phases]
    assert written == [[" ".join(first)], [" ".join(second)], ["a b"]]


def test_it_is_heard_once_unless_epochs_are_given(study):
    process = {"transitions": CYCLE, "words": 10}
    conditions = {"once": {}, "twice": {"training": {"epochs": 2}}, "other": {"patterns": "a b c"}}
    made = study(process=process, conditions=conditions, pause="#")
    assert [condition.sweeps for condition in made.conditions] == [11, 22, 4000]
    assert heard(made.learners[1], 1)[0] == 2 * heard(made.learners[0], 1)[0]


def test_a_condition_may_change_what_the_phases_leave_open(study):
    made = study(
        process={"transitions": CYCLE, "words": 5},
        phases=[{"process": {"words": 7}}, {"process": {"words": 8}}],
        conditions={"cycle": {}, "even": {"process": {"transitions": EVEN}}},
    )
    assert [set(words) <= {"0", "1"} for words in heard(made.learners[1], 1)] == [True, True]


@pytest.mark.parametrize(
    ("transitions", "start", "firsts"),
    [(CYCLE, [], "abcd"), (CYCLE, "a", "bcd"), ([["go", "d", "d", 1], *CYCLE], [], "d")],
)
def test_where_a_walk_starts(study, transitions, start, firsts):
    cohort = study(process={"transitions": transitions, "words": 1, "start": start}).learners[0]
    assert {heard(cohort, seed)[0][0] for seed in range(1, 80)} == set(firsts)


def test_a_table_gives_the_same_walks_whatever_its_order_and_labels(study):
    table = "The even process\nTo;Symbol;From;P;label\nA;1;B;1;x\nB;1;A;3/10;\nA;0;A;0,7;y\n"
    keys = [
        study({"t.csv": table}, process={"transitions": given, "words": 9}).learners[0].recipe
        for given in (EVEN, "t.csv")
    ]
    assert keys[0].inputs == keys[1].inputs


@pytest.mark.parametrize(
    ("transitions", "message"),
    [
        ([["A", "x", "A", 0.7], ["A", "y", "A", 0.2]], "state 'A' sum to 0.9"),
        ([["A", "x", "A", 0.7], ["A", "y", "B", 0.3]], "'B' is a dead end"),
        ([["A", "x", "A", 1.5], ["A", "y", "A", -0.5]], "from 0 to 1"),
        ([["A", "x", "A", "nan"]], "from 0 to 1"),
        ([["A", "x", "A", "1/0"]], "from 0 to 1"),
        ([["A", "x", "A", 0.5], ["A", "x", "A", 0.5]], "listed twice"),
        ([["A", "x y", "A", 1]], "several words"),
        ([["A", "x", 1]], "from, word, to and probability"),
        ([], "give from 1 to"),
        ("t.csv", "t.csv, line 3: the state 'C' is a dead end"),
    ],
)
def test_a_graph_that_cannot_be_walked_is_refused(study, transitions, message):
    with pytest.raises(InputError, match=message):
        study(
            {"t.csv": "from,word,to,probability\nA,x,B,1\nB,y,C,1\n"},
            process={"transitions": transitions, "words": 9},
        )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"patterns": "a b"}, "give either"),
        ({"pause": "a"}, "cannot be a word in it"),
        ({"tests": {"t": {"held_out": 1}}}, "kept out of a process"),
    ],
)
def test_what_cannot_go_with_a_process(study, settings, message):
    with pytest.raises(InputError, match=message):
        study(process={"transitions": CYCLE, "words": 9}, **settings)


@pytest.mark.parametrize(
    ("start", "note"), [([], "2 parts that a walk can never leave"), ("A", "reach the state 'a'")]
)
def test_parts_that_are_never_heard_are_named(study, start, note):
    made = study(process={"transitions": EVEN + CYCLE, "words": 9, "start": start})
    assert note in " ".join(made.conditions[0].notes)


def test_test_strings_are_its_runs_and_foils_are_not(study):
    tests = {"all": {}, "foiled": {"max_words": 4, "foils": "changed"}}
    made = study(process={"transitions": EVEN, "words": 9}, tests=tests).conditions[0].tests
    every = {f"{n >> 2} {n >> 1 & 1} {n & 1}" for n in range(8)}
    assert set(made["all"].grammatical.strings) == every - {"0 1 0"}
    assert all("0 1 0" in foil for foil in made["foiled"].ungrammatical.strings)


def test_learners_learn_it_and_their_controls_do_not():
    results = run_study(
        process={"transitions": CYCLE, "words": 400},
        tests={"t": {"pairs": [[f"{a} {b}", f"{b} {a}"] for a, b in pairwise("abcda")]}},
        learners={"ngram": {}, "rescorla_wagner": {}},
        progress=False,
    )
    assert set(results.learner_scores["percent"]) == {100}
    assert set(results.controls["control"]) == {"untrained", "scrambled"}
    assert not results.controls["passes"].any()
    adjacent = results.transitions.query("distance == 1").set_index(["given", "next"])
    assert adjacent.loc[("a", "b"), "probability"] == pytest.approx(0.8, abs=0.04)
