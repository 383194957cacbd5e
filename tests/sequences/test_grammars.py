import itertools
import re
from collections import Counter

import pytest
from projects import ROOT
from scipy import stats

from learnability.errors import InputError
from learnability.learners.streams import Stream, stream
from learnability.project.plan import make_plan
from learnability.sequences.language.grammars import Grammar

# The same language as the example's grammar, written independently.
REBER = re.compile("B(TS*X(S|XT*V(PXT*V)*(V|PS))|PT*V(PXT*V)*(V|PS))E")


def balanced(text):
    depths = list(itertools.accumulate(1 if word == "a" else -1 for word in text))
    return min(depths) == depths[-1] == 0


def test_listing_finds_every_string_despite_empty_rules_cycles_and_ambiguity():
    grammar = Grammar("S -> S S | 'a' S 'b' | T | \nT -> S")
    every = [" ".join(s) for n in range(1, 9) for s in itertools.product("ab", repeat=n)]
    assert grammar.strings(8) == [each for each in every if balanced(each.split())]
    assert all(grammar.accepts(each) == balanced(each.split()) for each in every[:62])
    assert Grammar("S -> A A\nA -> 'x' | 'y' 'z'").strings(None) == [
        "x x",
        "x y z",
        "y z x",
        "y z y z",
    ]


def test_draws_follow_the_probabilities():
    grammar = Grammar("S -> 'a' S 'b' [0.3] | 'a' 'b' [0.7]")
    lengths = Counter(map(len, itertools.islice(grammar.draws(6, stream(0, Stream.GRAMMAR)), 3000)))
    expected = [3000 * 0.3**depth / 1.39 for depth in range(3)]
    assert stats.chisquare([lengths[n] for n in (3, 7, 11)], expected).pvalue > 0.01


def test_the_reber_example_holds_out_legal_strings_and_makes_illegal_foils(monkeypatch):
    monkeypatch.chdir(ROOT / "examples/reber")
    condition = make_plan().main[0].conditions[0]
    test, training = condition.tests["novel"], condition.training.strings
    assert (len(test.pairs), sum(condition.training.repeats)) == (40, 200)
    assert not set(test.grammatical.strings) & set(training)
    assert condition.tests["trained"].grammatical.strings == training
    for target, foil in test.pairs:
        good, bad = (
            s.replace(" ", "")
            for s in (test.grammatical.strings[target], test.ungrammatical.strings[foil])
        )
        assert REBER.fullmatch(good) and not REBER.fullmatch(bad)
        assert sum(a != b for a, b in zip(good, bad, strict=True)) == 1
    assert all(REBER.fullmatch(string.replace(" ", "")) for string in training)


def test_swapped_foils_and_strings_that_have_none(config):
    study = """studies: {s: {kind: sequences, grammar: "S -> 'a' S | 'a' 'b' | 'a' 'a'",
        max_words: 3, tests: {t: {foils: swapped}}}}"""
    condition = config(study).main[0].conditions[0]
    test = condition.tests["t"]
    assert test.grammatical.strings == ["a b", "a a b"]
    assert [sorted(s.split()) for s in test.ungrammatical.strings] == [list("ab"), list("aab")]
    assert not any(foil.endswith("b") for foil in test.ungrammatical.strings)
    assert condition.notes == [
        "The test set 't' leaves out 2 of its strings, for which no foil was found."
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("grammar", "settings", "message"),
    [
        ("S -> 'a' S", "max_words: 9", "S never ends"),
        ("S -> 'a' S | 'a'", "seeds: 1", "recursive, so it needs max_words"),
        ("S -> 'a' S | 'b' S | 'c' S | 'a'", "max_words: 900", "too many strings"),
        ("S -> S S S [0.9] | 'a' [0.1]", "seeds: 1", "may never end"),
        ("S -> 'a' 'a' 'a' [1.0]", "max_words: 2", "too few of this grammar's strings"),
        ("S -> 'a' b", "seeds: 1", "b has no rule. A word needs quotation marks"),
        ("S -> 'a' [0.5] | 'b' [0.2]", "seeds: 1", "do not sum to 1"),
        ("S -> 'a' 'b'", "tests: {t: {held_out: 2}}", "only 1 strings"),
        ("S -> 'a' 'b'", "tests: {t: {held_out: 1}}", "none to hear"),
    ],
)
def test_a_faulty_grammar_is_refused(config, grammar, settings, message):
    with pytest.raises(InputError, match=rf"(?s)config.yaml, line 1.*{message}"):
        config(f'studies: {{s: {{kind: sequences, grammar: "{grammar}", {settings}}}}}')


def test_a_test_sets_own_sample_is_not_the_training_sample_again(config):
    grammar = "[S -> W W W W W W, \"W -> 'a' | 'b' | 'c' | 'd' | 'e' | 'f'\"]"
    study = f"{{kind: sequences, grammar: {grammar}, sample: 20, tests: {{t: {{sample: 10}}}}}}"
    condition = config(f"studies: {{s: {study}}}").main[0].conditions[0]
    assert not set(condition.tests["t"].grammatical.strings) & set(condition.training.strings)
