"""Files in which only the pattern of answers shows a fault. The sound twin of each is quiet."""

import numpy as np
import pandas as pd
import pytest

from learnability.errors import InputError
from learnability.people.reading.items import GivenTest
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings

WORDS = [f"{a} {b}" for a in ("ka", "ne", "fi", "zo") for b in ("li", "po")]
FOILS = [" ".join(reversed(word.split())) for word in WORDS]
TESTS = {"all": {"t": GivenTest(dict.fromkeys(WORDS, True) | dict.fromkeys(FOILS, False))}}
KEYS = {"responses": {"grammatical": "f", "ungrammatical": "j"}}
SCORE = {"columns": {"response": "correct"}}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def truth(blocks=1, skill=0.78, seed=1):
    """Twelve people judge each string once in a block. One trial in twenty has no answer."""
    draw = np.random.default_rng(seed)
    rows = [
        (person, 16 * block + place, block + 1, (WORDS + FOILS)[item], item < 8)
        for person in range(12)
        for block in range(blocks)
        for place, item in enumerate(draw.permutation(16))
    ]
    t = pd.DataFrame(rows, columns=["subject", "n", "block", "string", "legal"])
    t["yes"] = t["legal"] == (draw.random(len(t)) < skill)
    return t.assign(late=draw.random(len(t)) < 0.05, coin=draw.random(len(t)) < 0.5)


def logged(t, yes=None, **columns):
    keys = (t["yes"] if yes is None else yes).map({True: "f", False: "j"}).mask(t["late"])
    return t[["subject", "string"]].assign(**{"response": keys} | columns)


def read(table, **settings):
    table.to_csv("t.csv", index=False)
    return read_judgments(JudgmentSettings(path="t.csv", **settings or KEYS), tests=TESTS)


def said(table, **settings):
    return " ".join(read(table, **settings).warnings)


def after(first, second):
    return pd.concat([first, second]).sort_values("subject", kind="stable")


@pytest.mark.parametrize("blocks", [1, 2, 3])
def test_missing_answers_make_no_block_into_practice(blocks):
    for seed in range(5):
        t = truth(blocks, seed=seed)
        node = t["block"].astype(str) + "-" + t["n"].astype(str)
        table = logged(t, block=t["block"], quarter=t["n"] // 4, n=t["n"] % 16, node=node)
        assert said(table) == ""
        assert said(table.sort_values(["subject", "string"])) == ""


@pytest.mark.parametrize(
    ("practice", "test"),
    [
        (lambda n: n + 1, lambda n: n + 1),
        (lambda n: n - 4, lambda n: n + 1),
        (lambda n: f"P{n}", str),
        (lambda n: f"0.0-2.0-0.{n}", lambda n: f"0.0-4.0-0.{n}"),
        (lambda n: 0, lambda n: 1 + n // 4),
    ],
)
def test_practice_that_only_a_number_or_code_marks(practice, test):
    early, t = truth(seed=2).query("n < 4"), truth()
    table = after(logged(early, x=early["n"].map(practice)), logged(t, x=t["n"].map(test)))
    with pytest.raises(InputError, match=r"'x'.*as practice is.*judgments.keep"):
        read(table)
    assert said(table, keep={"x": "(filled)"}, **KEYS) == ""


@pytest.mark.parametrize(("name", "skill"), [("training", 0.78), ("A", 0.45)])
def test_an_earlier_phase_is_not_pooled_in_silence(name, skill):
    table = after(logged(truth(2, skill, 2), part=name), logged(truth(), part="B"))
    assert f"'part' is '{name}' test trials? They come first" in said(table)
    assert said(table, keep={"part": "B"}, **KEYS) == ""


def test_a_second_question_about_each_item():
    t = truth()
    screens = [logged(t, q="old"), logged(t.assign(late=False), t["coin"], q="sure")]
    table = pd.concat(screens).sort_index(kind="stable")
    with pytest.raises(InputError, match=r"'q' is 'sure'.*twice running"):
        read(table)
    assert "twice running" in said(table.drop(columns="q"))
    found = read(table, keep={"q": "old"}, **KEYS)
    assert (found.trials, found.warnings) == (read(logged(t)).trials, [])


def test_keys_that_are_the_other_way_round():
    t = truth(2)
    assert said(logged(t, order=t["coin"], label=t["yes"])) == ""
    assert "far below chance. Check that judgments.responses" in said(logged(t, ~t["yes"]))
    assert "participants are below it" in said(logged(t, t["yes"] ^ (t["subject"] < 6)))
    assert "'order' divides trials" in said(logged(t, t["yes"] ^ t["coin"], order=t["coin"]))
    label = t["yes"].map({True: "old", False: "new"})
    assert "'label' follows the right answer" in said(logged(t, t["coin"], label=label))


def test_a_liking_for_yes_is_not_below_chance():
    t = truth(3, skill=0.5).query("not legal or n % 4 == 0")
    assert "chance" not in said(logged(t, t["yes"] | t["coin"]))


def test_sides_that_are_listed_as_target_and_foil():
    t = truth(2)
    target = t["n"].map(lambda n: WORDS[n % 8])
    foil = t["n"].map(lambda n: FOILS[n % 8])
    table = logged(t, target=target, foil=foil, one=target.where(t["legal"], foil))
    table = table.drop(columns="string")
    warning = said(table, responses={"target": "f", "foil": "j"})
    assert "name 'one' with judgments.columns.first" in warning
    found = read(table, responses={"first": "f", "second": "j"}, columns={"first": "one"})
    right = ((t["yes"] == t["legal"]) & ~t["late"]).sum()
    assert (sum(trial.response for trial in found.trials), found.warnings) == (right, [])


def test_a_scale_that_is_reversed_or_too_long():
    t = truth()
    table = logged(t, response=1 + 2 * t["yes"] + t["n"] % 3)
    assert said(table, scale=[1, 5]) == ""
    assert "judgments.scale is the right way round" in said(table, scale=[5, 1])
    assert "only from 1 to 5, but judgments.scale from 1 to 7" in said(table, scale=[1, 7])


def test_an_answer_key_with_no_answers_like_it():
    t = truth()
    table = t[["subject", "string"]].assign(answer=t["legal"])
    with pytest.raises(InputError, match="'answer' was taken for the response"):
        read(table, question="yes_no")
    with pytest.raises(InputError, match="'said' looks like people's answers"):
        read(table.assign(said=logged(t)["response"].fillna("slow")), question="yes_no")


def test_no_press_may_be_an_answer():
    t = truth().assign(late=False)
    table = logged(t).replace("j", "None")
    with pytest.raises(InputError, match=r'responses.ungrammatical to "\(blank\)"'):
        read(table)
    for no in "(blank)", "None":
        found = read(table, responses={"grammatical": "f", "ungrammatical": no})
        assert (found.trials, found.warnings) == (read(logged(t)).trials, [])
    assert said(table, keep={"response": "(filled)"}, **KEYS).count("no press") == 0


def test_faint_signs_of_timeouts_warn_too():
    t = truth(2)
    right = (t["yes"] == t["legal"]) & ~t["late"]
    table, times = t[["subject", "string"]].assign(correct=right), 400 + t.index.to_series()
    signs = [
        {"rt": times.mask(t["late"], 3000)},
        {"rt": times.where(right)},  # as for an analysis of times
        {"RZ": times.mask(t["late"])},
        {"text": right.map({True: "good", False: "bad"}).mask(t["late"], "faster!")},
        {"rt": times, "sure.keys": t["coin"].mask(t["late"])},
    ]
    for columns in signs:
        found = read(table.assign(**columns), **SCORE)
        assert len(found.trials) == len(t)
        assert "may have had no answer" in found.warnings[0]
    assert said(table.assign(rt=times, text=right.map({True: "good", False: ""})), **SCORE) == ""
    slider = logged(t, response=(2 + 4 * t["yes"]).mask(t["late"], 4), rt=times.mask(t["late"]))
    assert "each has '4' in 'response'" in said(slider, scale=[2, 6])


def test_an_empty_column_of_keys_is_no_response():
    columns = {"subject": 1, "target": WORDS, "foil": FOILS, "intro.keys": None}
    table = pd.DataFrame(columns | {"correct": [1, 1, 1, 0] * 2})
    assert sum(trial.response for trial in read(table, question="choice").trials) == 6


def test_one_id_that_goes_through_the_items_again():
    t = truth()
    again = after(logged(truth(seed=2).query("subject == 3 and n < 5")), logged(t))
    assert "'3' has 21 test trials, where others have 16" in said(again)
    table = logged(t, subject=t["subject"] % 6, when=t["subject"].map("2024-03-1{}".format))
    assert "'0' takes the same items 2 times, each with another 'when'" in said(table)
    assert said(table, keep={"when": "(filled)"}, **KEYS) == ""


def test_keep_loses_no_rows_in_silence():
    t = truth()
    table = logged(t, x=t["coin"], top=t["n"].map({0: "test"}))
    assert "no row has 'flase' in 'x'" in said(table, keep={"x": [True, "flase"]}, **KEYS)
    assert "one trial for each person" in said(table, keep={"top": "test"}, **KEYS)


def test_one_mark_for_no_answer_needs_no_list():
    t = truth()
    found = read(logged(t).fillna("-99"), responses=KEYS["responses"] | {"missing": -99})
    assert found.trials == read(logged(t)).trials


@pytest.mark.parametrize(
    ("column", "usual", "marked"),
    [("exclude", 0, 1), ("Included", "yes", "no"), ("DistributionChannel", "anonymous", "preview")],
)
def test_people_whom_the_file_marks_to_be_left_out(column, usual, marked):
    t = truth()
    table = logged(t, **{column: np.where(t["subject"] < 2, marked, usual)})
    assert f"whose '{column}' is '{marked}'" in said(table)
    assert said(table, keep={column: str(usual)}, **KEYS) == ""
