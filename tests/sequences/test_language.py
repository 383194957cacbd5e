import re

import pytest

from learnability.errors import InputError
from learnability.sequences.language.lexicon import Lexicon, read_lexicon
from learnability.sequences.language.string_files import read_strings
from learnability.sequences.language.strings import StringSet, expand, split_words


def saved(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize(
    "text",
    [
        "word,code\nNA,011\n007,100\nné,001\n",
        "\ufeffMy words\r\n\r\n Word ; CODE;\r\n"
        "007;1 0 0;\r\nNA ;0 1 1;\r\n;;\r\nne\u0301;0,0 0,0 1,0;\r\n",
        'word\tcode\tgloss\nné\t(0, 0, 1)\tborn\nNA\t0,1,1\t\n"007"\t100\t\n',
    ],
)
def test_a_lexicon_reads_alike_however_it_is_saved(tmp_path, text):
    expected = Lexicon(["007", "NA", "né"], [[1, 0, 0], [0, 1, 1], [0, 0, 1]])
    assert read_lexicon(saved(tmp_path, "l.csv", text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "word,code\na,011\nb,11\nc,101\n",
            "line 3: the code of 'b' has 2 values, but most have 3",
        ),
        ("word,code\na,01\na,10\n", "line 3: 'a' is already on line 2"),
        ("word,code\na,01\nb,\n", "line 3: 'code' is blank"),
        ("word,code\na,0 x\n", "line 2: the code '0 x' should be numbers with spaces between"),
        ('word,code\na,"-1,1"\n', "line 2: is the code '-1,1' one number or two"),
        ("word,u1,u2\na,0,1\n", "are the codes in 'u1, u2'?"),
        ("word\nice cream\n", "line 2: the word 'ice cream' has a space"),
    ],
)
def test_a_faulty_lexicon_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_lexicon(saved(tmp_path, "l.csv", text))


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("s.txt", "a b\nc 7 b\na b\n", "utf-8"),
        ("s.txt", " a  b\t2\r\n\r\nc 7 b \t1\r\nd e\t0", "utf-16"),
        ("s.txt", "Title\nString\tFrequency\na b\t2\nc 7 b\t1\n", "utf-16"),
        ("s.csv", "Training\nString;Frequency\na b;2\nc 7 b;1\n", "utf-8-sig"),
    ],
)
def test_strings_read_alike_however_they_are_saved(tmp_path, name, text, encoding):
    strings = read_strings(saved(tmp_path, name, text, encoding)).strings
    assert strings == StringSet(["a b", "c 7 b"], [2, 1], [0, 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b\t2\na b\t3\n", "line 2: 'a b' is already on line 1"),
        ("a b\t-2\n", "line 1: 'frequency' is a count, and cannot be negative"),
        ("a b\t1\na c\t1.5\n", "line 2: 'frequency' is a count, and cannot be fractional"),
        ("My title\na b\t2\n", "line 1: 'My title' has no frequency"),
        ("a b\t2\na c\t1\nTotal\t3\n", "line 3: this row is the sum"),
        ("a\tb\tc\n", "line 1: words have only spaces between them"),
        ("a b 2\nc d 5\n", "line 1: every line ends in a number"),
        ("a b,2\n", "line 1: words have only spaces between them"),
        ("\n", "should hold from 1"),
    ],
)
def test_faulty_strings_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_strings(saved(tmp_path, "s.txt", text))


def test_an_unknown_word_is_traced_to_its_line(config):
    study = "studies: {s: {kind: sequences, strings: s.txt, lexicon: l.csv}}"
    with pytest.raises(InputError, match=r"s.txt, line 3: the word 'kat' is not in l.csv.*'cat'"):
        config(study, {"s.txt": "the cat\n\nthe kat\n", "l.csv": "word\nthe\ncat\n"})


def test_a_column_that_may_hold_frequencies_is_not_dropped(tmp_path):
    with pytest.raises(InputError, match="are there frequencies in 'weight'"):
        read_strings(saved(tmp_path, "s.csv", "string,weight\na b,30\n"))


def test_a_test_set_does_not_inherit_training_frequencies(config):
    study = "studies: {s: {kind: sequences, strings: s.txt, tests: {t: {}, u: {strings: s.txt}}}}"
    tests = config(study, {"s.txt": "a b\t5\na c\t1\n"}).studies["s"].conditions[0].tests
    assert [test.grammatical.repeats for test in tests.values()] == [[1, 1], [5, 1]]


def test_patterns_fill_every_slot_in_every_way():
    fillers = {"X": split_words("x08..x10")}
    strings = expand(["a X", "X X"], fillers)
    assert strings.strings[:5] == ["a x08", "a x09", "a x10", "x08 x08", "x08 x09"]
    assert strings.frames == [0] * 3 + [1] * 9
