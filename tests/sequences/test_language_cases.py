"""Languages that are easily misread. Each gives its right value, or a message with the cause."""

import random
import re
import string
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from projects import ROOT

from learnability import run_study
from learnability.errors import InputError
from learnability.inputs.roles import TableSettings, reading_tables
from learnability.project.plan import make_plan
from learnability.sequences.language.grammars import MAX_RULE, Grammar
from learnability.sequences.language.pair_files import read_pairs
from learnability.sequences.language.string_files import read_strings
from learnability.sequences.language.strings import spelt


@pytest.fixture
def case(monkeypatch):
    """Enters a case's folder, and gives the settings of its study."""

    def enter(name):
        monkeypatch.chdir(ROOT / "tests/data/cases" / name)
        (study,) = yaml.safe_load(Path("config/config.yaml").read_text())["studies"].values()
        return study

    return enter


@pytest.fixture
def conditions(config):
    """Resolves a study of sequences, from its settings as YAML and any files."""

    def resolve(settings, files=None):
        return config(f"studies: {{s: {{kind: sequences, {settings}}}}}", files).main[0].conditions

    return resolve


def percents(study):
    return run_study(progress=False, **study).learner_scores["percent"].tolist()


def test_frequencies_are_not_dropped_by_a_condition(case):
    study = case("frequencies-dropped")
    with pytest.raises(InputError, match=r"line 10: .*B.patterns: is 'frequencies: \[3, 1\]'"):
        make_plan()
    study["conditions"]["B"]["frequencies"] = [3, 1]
    assert percents(study) == [100] * 4


def test_frequencies_are_not_dropped_by_a_phase_or_a_test_set(conditions):
    study = "patterns: [a b, c d], frequencies: [3, 1], "
    with pytest.raises(InputError, match=r"phases.1.patterns: is 'frequencies"):
        conditions(study + "phases: [{}, {patterns: [a d, c b]}]")
    (equal,) = conditions(study + "phases: [{}, {patterns: [a d, c b], frequencies: []}]")
    assert [phase.strings.repeats for phase in equal.phases] == [[3, 1], [1, 1]]
    assert not equal.notes
    (fewer,) = conditions(study + "phases: [{}, {patterns: a d}]")
    assert "Phase 2 has its own strings" in fewer.notes[0]
    (tested,) = conditions(study + "tests: {own: {frequencies: [1, 5]}, plain: {}}")
    assert [test.grammatical.repeats for test in tested.tests.values()] == [[1, 5], [1, 1]]


@pytest.mark.parametrize(
    ("file", "types"), [("accent.cfg", 2), ("old_mac.cfg", 2), ("empty_word.cfg", 4)]
)
def test_a_grammar_reads_however_it_is_saved(case, file, types):
    case("grammar-file-forms")
    plan = make_plan({"studies": {"s": {"grammar": f"config/{file}"}}})
    strings = plan.main[0].conditions[0].training.strings
    assert len(strings) == types and "l\u00e9 dax" in strings


def test_a_probability_may_have_an_exponent(case):
    case("grammar-file-forms")
    grammar = Grammar(Path("config/small_chance.pcfg").read_text())
    assert [rule.prob() for rule in grammar.cfg.productions()] == [0.99995, 0.00005]
    assert Grammar("# [1e-3] isn't read\nS -> '[1e-3]' \"''\" \\").strings(None) == ["[1e-3] ''"]


@pytest.mark.parametrize(
    ("file", "named", "wrong", "right", "types"),
    [
        ("language.cfg", "rules for S, V.", "NP -> Det N\n", "%start S\nNP -> Det N\n", 8),
        ("typo.cfg", "rules for Np, Adj.", "Np", "NP", 16),
        ("no_probability.pcfg", "them: N -> 'dax'.", "| 'wug' [1.0]", "[.5] | 'wug' [.5]", 2),
    ],
)
def test_rules_that_no_string_uses_are_named(case, file, named, wrong, right, types):
    case("grammar-rules-never-used")
    with pytest.raises(InputError, match=f"{file}: .*{re.escape(named)}"):
        make_plan({"studies": {"s": {"grammar": f"config/{file}"}}})
    mended = Path("config", file).read_text().replace(wrong, right)
    assert len(Grammar(mended).strings(None)) == types


def test_rules_that_are_switched_off_or_too_long_get_a_warning(conditions):
    grammar = "grammar: \"S -> 'a' 'b' [%s] | 'a' 'c' 'b' [%s]\", sample: 5"
    for settings in grammar % (1, 0), grammar % (0.5, 0.5) + ", max_words: 2":
        assert "never uses these rules" in (note := conditions(settings)[0].notes[0])
        assert "S -> 'a' 'c' 'b'" in note and "S -> 'a' 'b'" not in note
    assert not conditions(grammar % (0.5, 0.5) + ", phases: [{max_words: 2}, {}]")[0].notes


def test_a_long_rule_is_listed():
    assert Grammar("S -> " + "'a' 'b' " * 600).strings(None) == [" ".join(["a b"] * 600)]
    with pytest.raises(ValueError, match="over the limit of 5,000"):
        Grammar("S -> " + "'a' " * (MAX_RULE + 1))


def test_a_nasal_vowel_is_one_letter(case):
    case("letters-split-phonetic-signs")
    assert make_plan().main[0].conditions[0].sweeps == 10


SOUNDS = [
    "m",
    "ɔ̃",
    "aː",
    "ɛ̃ː",
    "kʰ",
    "kʷʰ",
    "t͡ʃ",
    "t͡sʰ",
    "d͜ʒ",
    "n̩",
    "é",
    "कि",
    "กั",
    "한",
    "👍🏽",
    "ー",
]


@given(st.lists(st.sampled_from(SOUNDS), min_size=1, max_size=6))
def test_marks_stay_with_their_letter(sounds):
    assert spelt("".join(sounds), letters=True) == " ".join(sounds)


def test_letters_are_alike_in_patterns_fillers_and_pairs(conditions):
    study = "letters: true, patterns: [X:1t͡ʃaːX:1], slots: {X: ⁿdɔ̃}"
    (condition,) = conditions(study + ", tests: {t: {pairs: [[t͡ʃaː, aːt͡ʃ]]}}")
    assert condition.training.strings == ["ⁿd ɔ̃ t͡ʃ aː ⁿd ɔ̃"]
    assert condition.tests["t"].ungrammatical.strings == ["aː t͡ʃ"]
    assert "stress mark ˈ is heard" in conditions("letters: true, patterns: ˈpa")[0].notes[0]


def test_the_default_test_set_is_only_for_a_study_with_none(case):
    scores = run_study(progress=False, **case("phantom-trained-test")).learner_scores
    assert set(scores["test"]) == {"afc"} and set(scores["percent"]) == {100}


def test_the_default_test_set_follows_the_last_phase_if_nothing_else_does(conditions):
    for phases, tests in [
        ("{}, {tests: {t: {}}}", ["t"]),
        ("{tests: {t: {}}}, {}", ["t", "trained"]),
    ]:
        assert list(conditions(f"patterns: a b, phases: [{phases}]")[0].tests) == tests


def test_pairs_listed_by_position(case):
    study = case("pairs-listed-by-position")
    with pytest.raises(InputError, match="does 'corrAns' say which string is right"):
        make_plan()
    assert percents(study | {"columns": {"first": "sound1", "second": "sound2"}}) == [100, 100]


def test_test_rows_in_the_training_list(case):
    study = case("test-rows-in-the-training-list")
    with pytest.raises(InputError, match=r"'phase' divides the rows \(training, test\)"):
        make_plan()
    assert percents(study | {"keep": {"phase": "training"}}) == [50, 50]
    assert percents(study | {"columns": {"ignored": "phase"}}) == [100, 100]


def test_one_list_serves_every_condition_and_test_set(conditions):
    rows = ["1,L1,train,yes,a b", "2,L2,train,yes,b a", "3,L1,train,yes,a c", "4,L2,train,yes,c a"]
    rows += ["5,L1,test,yes,a a", "6,L1,test,no,b b", "7,L2,test,yes,b b", "8,L2,test,no,a a"]
    files = {"s.csv": "\n".join(["item,Language,phase,legal,string", *rows])}
    study = """strings: s.csv, keep: {phase: %s},
        conditions: {one: {keep: {language: l1}}, two: {keep: {language: L2}}},
        tests: {t: {keep: {phase: test, legal: yes}, ungrammatical: {keep: {legal: no}}}}"""
    found = [
        (c.training.strings, c.tests["t"].grammatical.strings, c.tests["t"].ungrammatical.strings)
        for c in conditions(study % "train", files)
    ]
    assert found == [(["a b", "a c"], ["a a"], ["b b"]), (["b a", "c a"], ["b b"], ["a a"])]
    with pytest.raises(InputError, match=r"no row has 'trian' in 'phase'. The nearest is 'train'"):
        conditions(study % "[train, trian]", files)


def write_columns(path, columns, draw):
    order = draw.sample(list(columns), len(columns))
    rows = zip(*([name, *map(str, columns[name])] for name in order), strict=True)
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    return path


def any_name(draw):
    return "".join(draw.choices(string.ascii_letters, k=7))


def harmless_columns(strings, draw):
    return {
        any_name(draw): [f"{each.replace(' ', '_')}.wav" for each in strings],
        any_name(draw): [each.split()[0] for each in strings],
        any_name(draw): ["pilot"] * len(strings),
    }


@pytest.mark.parametrize("seed", range(30))
def test_a_column_that_divides_strings_is_asked_about_under_any_name(tmp_path, seed):
    draw = random.Random(seed)
    strings = [f"a{n % 2} x{n} b" for n in range(draw.randint(4, 30))]
    columns = {"string": strings} | harmless_columns(strings, draw)
    plain = read_strings(write_columns(tmp_path / "s.csv", columns, draw))
    assert (plain.strings.strings, plain.warnings) == (strings, [])

    values = draw.choice([["A", "B"], ["1", "2"], ["0", "1", "2"], ["Übung", ""], ["fam", "2AFC"]])
    groups = values + draw.choices(values, k=len(strings) - len(values))
    path = write_columns(tmp_path / "s.csv", columns | {(name := any_name(draw)): groups}, draw)
    with reading_tables(TableSettings(columns={"frequency": "none"})):
        with pytest.raises(InputError, match=f"'{name}' divides the rows"):
            read_strings(path)
        kept = read_strings(path, keep={name: values[:1]}).strings.strings
    assert kept == [each for each, group in zip(strings, groups, strict=True) if group == values[0]]


@pytest.mark.parametrize("seed", range(30))
def test_a_column_of_right_answers_is_used_or_asked_about_under_any_name(tmp_path, seed):
    draw = random.Random(seed)
    pairs = [(f"a x{n}", f"x{n} a") for n in range(draw.randint(3, 20))]
    sides = [0, 1, *draw.choices([0, 1], k=len(pairs) - 2)]
    codes = draw.choice(["1 2", "Left Right", "A B", "one two", "0 1", "f j", ""]).split()
    columns = {
        "one": [pair[side] for pair, side in zip(pairs, sides, strict=True)],
        "two": [pair[1 - side] for pair, side in zip(pairs, sides, strict=True)],
        (name := any_name(draw)): [codes[s] for s in sides] if codes else [t for t, _ in pairs],
    }
    path = write_columns(tmp_path / "p.csv", columns, draw)
    with (
        reading_tables(TableSettings(columns={"target": "one", "foil": "two"})),
        pytest.raises(InputError, match=f"'{name}' (say which string is right|divides the rows)"),
    ):
        read_pairs(path, {})
    with reading_tables(TableSettings(columns={"first": "one", "second": "two", "correct": name})):
        if codes in (["0", "1"], ["f", "j"]):  # which could be either way round
            with pytest.raises(InputError, match="does not say which string is right"):
                read_pairs(path, {})
        else:
            assert [pair[:2] for pair in read_pairs(path, {})[0]] == pairs


def test_pairs_of_two_languages_are_not_pooled(conditions):
    files = {"p.csv": "target,foil,v\na b,b a,1\nb c,c b,1\nb a,a b,2\nc b,b c,2\n"}
    study = "patterns: a b c, tests: {t: {pairs: p.csv, %s}}"
    with pytest.raises(InputError, match=r"p.csv, line 1: 'v' divides the rows \(1, 2\)"):
        conditions(study % "", files)
    (condition,) = conditions(study % "keep: {v: 2}", files)
    assert condition.tests["t"].grammatical.strings == ["b a", "c b"]


def test_a_column_that_is_probably_harmless_gets_a_warning(conditions):
    files = {
        "s.csv": "string,speaker\na b,f\nb c,m\nc a,f\n",
        "p.csv": "target,foil,target_side\na b,b a,left\nb c,c b,right\n",
    }
    study = "strings: s.csv, tests: {t: {pairs: p.csv}}"
    first, second = conditions(study, files)[0].notes
    assert "whatever 'speaker' says (f, m)" in first and "'target_side'" in second
    assert not conditions(study + ", columns: {ignored: [speaker, target_side]}", files)[0].notes


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.txt", "a b\nc d\n*b a\n", r"line 3: does '\*' mark"),
        ("s.txt", "# heard first\na b\nc d\n", "line 1: does '#' mark"),
        ("s.txt", "a b\nc d\n\nTest items:\nb a\n", "line 4: is 'Test items:' a heading"),
        ("s.csv", "stimulus\n<p>a b</p>\n", "has HTML tags"),
        ("s.csv", "stimulus\nab.wav\ncd.wav\n", "'ab.wav' names a file"),
        ("s.csv", "string,f\na,train/w\nb,train/x\nc,test/y\nd,test/z\n", "'f' divides the rows"),
        ("s.csv", "string,nReps\na b,2\nc d,2\n", "frequencies in 'nReps'"),
    ],
)
def test_what_is_no_training_string(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_strings(tmp_path / name, letters=True)


@pytest.mark.parametrize(
    "text",
    [
        "string\n* a b\nb * a\n% a a\n",
        "string\ntest a\na test\nlist the cat\n",
        "string,dur,length\na b,0.81,2\na c d,0.79,3\nc d,0.8,2\n",
    ],
)
def test_symbols_and_measures_are_harmless(tmp_path, text):
    (tmp_path / "s.csv").write_text(text)
    assert read_strings(tmp_path / "s.csv").strings.repeats == [1, 1, 1]


def test_rows_are_not_lost_or_pooled_by_a_slip(tmp_path):
    def read(*cells, **keep):
        rows = [f"a {word},{cell}" for word, cell in zip("bcde", cells, strict=True)]
        (tmp_path / "s.csv").write_text("\n".join(["string,x", *rows]))
        return read_strings(tmp_path / "s.csv", keep=keep).warnings

    with pytest.raises(InputError, match="merged cells"):
        read("training", "", "test", "", x=["training"])
    assert "slip for 'training'" in read("training", "trainng", "training", "u", x=["training"])[0]
    assert "slip for 'test'" in read("test", "test.", "test", "u", x=["test"])[0]
    assert read("training", "test", "training", "", x=["training"]) == []
    assert "whatever 'x' says (g..., u...)" in read("G1", "G2", "U1", "U2")[0]
    assert read("w1", "w2", "w3", "w4") == []


def test_pairs_whose_foil_is_sometimes_the_trained_string(conditions):
    study, start = "patterns: [a b, c d], tests: {t: {pairs: p.csv}}", "target,foil\na b,b a\n"
    assert not conditions(study, {"p.csv": f"{start}c d,d c\n"})[0].notes
    (note,) = conditions(study, {"p.csv": f"{start}d c,c d\n"})[0].notes
    assert "line 3: the foil is a string of the language" in note
