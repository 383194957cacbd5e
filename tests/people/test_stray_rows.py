"""Rows that are copies, confirmations, timeouts or a trial out never count in silence."""

import json
import random
from pathlib import Path

import pandas as pd
import pytest

from learnability import run_study
from learnability.errors import InputError
from learnability.people.reading.items import GivenTest
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings
from learnability.project.plan import make_plan

WORDS = ["ka li", "ne po", "fi li", "zo po"]
STRINGS = dict.fromkeys(WORDS, True) | {" ".join(w.split()[::-1]): False for w in WORDS}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def trials(skill=0.7, shuffled=True, seed=1):
    """Six people judge each string twice."""
    draw, rows = random.Random(seed), []
    for person in range(6):
        for _ in range(2):
            for string in draw.sample(list(STRINGS), 8) if shuffled else STRINGS:
                right = draw.random() < skill
                answer = "yes" if right == STRINGS[string] else "no"
                rows.append((f"p{person}", string, answer, int(right), draw.randrange(400, 2000)))
    return pd.DataFrame(rows, columns=["participant", "string", "response", "correct", "rt"])


def read(table, path="t.csv", **settings):
    if table is not None:
        table.to_csv(path, index=False)
    tests = {"all": {"t": GivenTest(STRINGS)}}
    return read_judgments(JudgmentSettings(path=path, **settings), tests=tests)


BARE = ["participant", "string", "response"]


@pytest.mark.parametrize("columns", [BARE, [*BARE, "correct", "rt"]])
def test_a_file_that_was_saved_twice(columns):
    once = trials()[columns]
    twice = pd.concat([once, once], ignore_index=True)
    for table in twice, twice.sort_values(BARE), twice.reset_index(names="Unnamed: 0"):
        with pytest.raises(InputError, match="every row of 'p0' comes 2 times"):
            read(table)
    assert len(read(twice.assign(trial=twice.groupby("participant").cumcount())).trials) == 192


def test_a_copy_of_a_file_is_no_other_participant():
    Path("data").mkdir()
    files = {name: own.drop(columns="participant") for name, own in trials().groupby("participant")}
    for name, own in (files | {"p9": files["p2"]}).items():
        own.to_csv(f"data/{name}.csv", index=False)
    with pytest.raises(InputError, match="'p9' and 'p2' have the same trials"):
        read(None, "data")
    assert read(None, "data", exclude={"p9": "a copy"}).warnings == []
    bare = trials()[BARE]
    copy = bare[bare["participant"] == "p2"]
    assert "'p9' and 'p2'" in read(pd.concat([bare, copy.assign(participant="p9")])).warnings[0]
    with pytest.raises(InputError, match="have the same trials"):
        read(pd.concat([bare, copy.assign(participant="p2 (1)")]))


@pytest.mark.parametrize("shuffled", [True, False])
@pytest.mark.parametrize("skill", [0.5, 0.9, 0.98])
def test_steady_people_are_no_copies(skill, shuffled):
    for seed in range(10):
        table = trials(skill, shuffled, seed)
        for own in table[BARE], table:
            assert not any("cop" in warning for warning in read(own).warnings)


def test_a_confirmation_that_spells_its_answer_otherwise():
    real = trials()[BARE].assign(screen="a")
    table = pd.concat([real, real.assign(screen="b", response="y")]).sort_index(kind="stable")
    with pytest.raises(InputError, match=r"'screen' is 'b'.*the answer 'y'"):
        read(table)
    with pytest.raises(InputError, match="both 'y' and 'yes'"):
        read(table[BARE])
    found = read(table[BARE], keep={"response": ["yes", "no"]})
    assert (found.trials, found.warnings) == (read(real).trials, [])
    (warning,) = read(table[BARE], responses={"grammatical": ["y", "yes"]}).warnings
    assert "Each item comes twice running" in warning
    by_person = real["response"].where(real["participant"] < "p3", real["response"].str[0])
    assert read(real.assign(response=by_person)).warnings == []


@pytest.mark.parametrize(
    ("column", "usual", "late"),
    [("rt", 800, None), ("Slide.RT", 800, 0), ("key", "f", None), ("timeout", False, True)],
)
def test_a_timeout_that_is_scored_as_wrong(column, usual, late):
    table = trials()[["participant", "string", "correct"]].assign(**{column: usual})
    score = {"columns": {"response": "correct"}}
    assert read(table, **score).warnings == []
    table.loc[table.index[table["correct"] == 0][:5], column] = late
    found = read(table, **score)
    (warning,) = found.warnings
    assert len(found.trials) == 96 and f"by '{column}', 5 trials may have had no answer" in warning
    as_wrong = read(table, keep={column: ["(filled)", "(blank)"]}, **score)
    assert (len(as_wrong.trials), as_wrong.warnings) == (96, [])


def during(first, answers, question="guess"):
    """The warnings, where the log counts from `first` and `answers` edits trials 0 to 59."""
    draw, rows = random.Random(1), []
    for person in "abc":
        for trial, word in enumerate(draw.choices(["ka", "mo", "ti"], k=60)):
            guess = word if draw.random() < 0.6 else draw.choice(["ka", "mo", "ti"])
            rows.append((person, trial, word, guess, draw.randrange(300, 900)))
    table = pd.DataFrame(rows, columns=["participant", "trial", "word", "response", "rt"])
    table.iloc[:, :3].assign(trial=table["trial"] + first).to_csv("log.csv", index=False)
    unread = ["word", "rt" if question == "guess" else "response"]
    answers(table.drop(columns=unread)).to_csv("t.csv", index=False)
    judgments = {"path": "t.csv", "question": question}
    study = {"kind": "sequences", "seeds": 1, "learners": ["ngram"], "heard": {"path": "log.csv"}}
    Path("c.yaml").write_text(json.dumps({"studies": {"s": study | {"judgments": judgments}}}))
    return make_plan(path=Path("c.yaml")).main[0].judgments.warnings


def from_one(table):
    return table.assign(trial=table["trial"] + 1)


def test_answers_that_count_from_another_number_than_the_log():
    with pytest.raises(InputError, match="from 0, but these answers seem to count from 1"):
        during(0, lambda t: from_one(t).query("trial < 60"))
    with pytest.raises(InputError, match="from 1, but these answers seem to count from 0"):
        during(1, lambda t: t.query("trial > 0"))
    with pytest.raises(InputError, match="seem to count from 1"):
        during(0, lambda t: from_one(t.assign(rt=t["rt"].where(t["trial"] < 59))), "reaction_time")
    (warning,) = during(0, lambda t: from_one(t).query("trial < 60"), "reaction_time")
    assert "may count from 1" in warning


def test_answers_that_count_as_the_log_does():
    assert during(0, lambda t: t.query("trial > 0")) == []
    assert during(1, lambda t: from_one(t).query("trial < 60")) == []
    assert during(0, lambda t: t.query("trial < 59"), "reaction_time") == []
    assert during(1, lambda t: from_one(t).query("trial < 50"), "reaction_time") == []


def test_two_people_never_take_the_same_times():
    table = pd.DataFrame({"trial": range(1, 41), "word": ["ka", "mo"] * 20, "rt": range(400, 440)})
    Path("data").mkdir()
    for name in "ab":
        table.to_csv(f"data/{name}.csv", index=False)
    with pytest.raises(InputError, match="'b' and 'a' have the same trials"):
        run_study(learners=["ngram"], judgments={"path": "data", "question": "reaction_time"})
