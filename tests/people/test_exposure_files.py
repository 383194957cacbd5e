"""Guesses and reaction times are read beside the word of their own trial, or the run stops."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from learnability.errors import InputError
from learnability.people import section
from learnability.people.exposure_table import exposure_table
from learnability.project.plan import make_plan
from learnability.project.saved_plan import parse_plan, plan_text

WORDS = ["ka", "na", "ka", "mo"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(question, columns, judgments=None, **settings):
    """One person's four trials, unless `columns` says otherwise."""
    trials = pd.DataFrame({"participant": "p1", "trial": [1, 2, 3, 4], "word": WORDS} | columns)
    trials.sample(frac=1, random_state=1).dropna(axis=1, how="all").to_csv("t.csv", index=False)
    judged = {"path": "t.csv", "question": question} | (judgments or {})
    own = {"kind": "sequences", "seeds": 1, "learners": ["ngram"], "judgments": judged}
    Path("config.yaml").write_text(json.dumps({"studies": {"s": own | settings}}))
    return parse_plan(plan_text(make_plan(path=Path("config.yaml")))).main[0]


def read(*given, **settings):
    return exposure_table(study(*given, **settings).judgments)


def test_a_word_is_heard_though_its_guess_is_missing():
    found = study("guess", {"response": ["na", None, "KA", "NA"]})
    table = exposure_table(found.judgments)
    assert table["word"].tolist() == WORDS
    assert table["response"].tolist() == ["na", "", "ka", ""]
    assert table["correct"].tolist() == [False, False, True, False]
    assert found.learners[0].words == 4
    assert found.remarks[:2] == [
        "for example, at word 1, p1 guessed 'na', and was then shown 'ka': wrong.",
        "read 2 trials for p1.",
    ]


def test_the_answers_may_be_in_another_file_than_the_log():
    Path("log.csv").write_text("subject,trial,syllable\nP1,1,mo\nP1,0,ka\nP1,2,ka\n")
    answers = {"trial": [2, 0], "word": None, "guess": ["mo", "ka"]}
    table = read("guess", answers, heard={"path": "log.csv"})
    assert table[["trial", "word", "response"]].to_numpy().tolist() == [
        [1, "ka", "ka"],
        [2, "mo", ""],
        [3, "ka", "mo"],
    ]
    for trials, message in ([3, 1], "answers at trial 3, but heard"), ([1, 1], "trial 1 twice"):
        with pytest.raises(InputError, match=message):
            read("guess", answers | {"trial": trials}, heard={"path": "log.csv"})


def test_a_key_is_no_guess():
    with pytest.raises(InputError, match=r"line \d: the guess 'f' is no word"):
        read("guess", {"response": ["f", "ka", "ka", "ka"]})


def test_a_pause_is_no_trial():
    columns = {"word": ["ka", "#", "ka", "mo"], "response": ["mo", None, "ka", "ka"]}
    found = study("guess", columns, pause="#")
    assert exposure_table(found.judgments)["response"].tolist() == ["mo", "ka", "ka"]
    assert found.conditions[0].participants["p1"].training.strings == ["ka", "ka mo"]


@pytest.mark.parametrize(
    "columns",
    [
        {"RT": [400, 0, 351.5, 500], "correct": [1, None, 0, 1]},
        {"key_resp.rt": [0.4, None, 0.3515, 0.5], "key_resp.corr": [True, True, False, True]},
        {"rt": ["400", "NA", "351,5", "500"], "response": ["ka", "", "mo", "mo"]},
    ],
)
def test_times_are_milliseconds_and_errors_are_marked(columns):
    table = read("reaction_time", columns)
    np.testing.assert_array_equal(table["rt"], [400, np.nan, 351.5, 500])
    assert table["correct"].tolist() == [True, True, False, True]


def test_our_experiment_s_interruptions_cost_two_times_and_are_flagged():
    trial = np.tile(np.arange(1, 41), 2)
    logged = {
        **{"participant": np.repeat(["p1", "p2"], 40), "trial": trial, "word": WORDS * 20},
        **{"format_version": 1, "data_source": "scripted", "task": "reaction_time"},
        **{"rt": 400 + trial, "complete": True, "phase": 1, "block": 1 + (trial > 20)},
        **{"resumed": trial == 9, "hidden_ms": 2500 * (trial == 40)},
        "speech_played": np.r_[trial[:40] != 30, trial[:40] > 10],
    }
    judgments = study("reaction_time", logged).judgments
    left_out = exposure_table(judgments).groupby("left_out")["trial"].agg(list)
    assert left_out["first two after a break or interruption"] == [9, 10, 21, 22, 30, 31, 40]
    gone, noted, _ = section.cautions(None, judgments, "")
    assert gone == "The analysis leaves out p2 (did not hear 25% of the exposure)."
    assert noted.startswith("p1 did not hear 3% of the exposure, and had the tab hidden for 2 s")


def test_a_word_s_commonest_key_is_its_right_one():
    columns = {"word": ["ka", "ka", "ka", "mo"], "rt": 400, "response": ["d", "k", "d", "k"]}
    found = study("reaction_time", columns)
    assert found.judgments.exposures[0].correct == [True, False, True, True]
    assert "commonest key" in found.remarks[-1]


@pytest.mark.parametrize(("right", "wrong"), [("0", "1"), ("False", "True"), ("Correct!", "Wrong")])
def test_an_unread_column_that_may_mark_wrong_keys(right, wrong):
    columns = {"rt": 400, "fb": [right, right, wrong, right]}
    (warning,) = study("reaction_time", columns).judgments.warnings
    assert "'fb' may say which were wrong" in warning
    named = {"columns": {"correct": "fb"}, "responses": {"correct": right, "incorrect": wrong}}
    found = study("reaction_time", columns, named).judgments
    assert (found.exposures[0].correct, found.warnings) == ([True, True, False, True], [])
    assert not study("reaction_time", columns, {"columns": {"correct": "none"}}).judgments.warnings


def test_practice_during_exposure_is_noticed_until_its_answers_are_blank():
    columns = {"part": ["practice", "main", "main", "main"], "response": "ka"}
    (warning,) = study("guess", columns).judgments.warnings
    assert "'part' is 'practice'" in warning
    assert not study("guess", columns | {"response": [None, "ka", "ka", "ka"]}).judgments.warnings


def test_two_columns_of_times_need_a_decision():
    with pytest.raises(InputError, match=r"'rt' and 'Slide.RT'.*judgments.columns.rt"):
        read("reaction_time", {"rt": 650, "Slide.RT": 400})


def test_prepare_may_blank_an_answer_but_not_drop_its_word():
    Path("fast.py").write_text(
        "def drop(rows):\n    return rows[rows.rt > 200]\n\n"
        "def blank(rows):\n    return rows.assign(rt=rows.rt.where(rows.rt > 200))\n"
    )
    times = {"rt": [400, 90, 350, 500]}
    with pytest.raises(InputError, match="no word at trial 2"):
        read("reaction_time", times, {"prepare": "fast:drop"})
    blanked = read("reaction_time", times, {"prepare": "fast:blank"})
    as_logged = {"path": "t.csv", "prepare": "none"}
    assert blanked.equals(read("reaction_time", times, {"prepare": "fast:drop"}, heard=as_logged))
    assert blanked["rt"].isna().tolist() == [False, True, False, False]


def test_an_answer_key_and_guesses_that_are_a_row_early_are_noticed():
    words = random.Random(1).choices("abc", k=101)
    columns = {"trial": range(100), "word": words[:-1]}
    with pytest.raises(InputError, match="as in an answer key"):
        read("guess", columns | {"answer": words[:-1]})
    (warning,) = study("guess", columns | {"response": words[1:]}).judgments.warnings
    assert "but the next word 100%" in warning


def test_people_who_stop_sooner_share_the_stream():
    streams = {"p1": "abab", "p2": "abba", "p3": "aba", "p4": "abba", "p5": "b"}
    rows = [(name, n, word) for name, own in streams.items() for n, word in enumerate(own)]
    columns = dict(zip(["participant", "trial", "word"], zip(*rows, strict=True), strict=True))
    table = read("guess", columns | {"response": [word for *_, word in rows]})
    shared = table.groupby("stream")["participant"].unique().map(sorted)
    assert sorted(shared) == [["p1", "p3"], ["p2", "p4"], ["p5"]]


def test_a_slip_in_a_word_or_a_time_is_noticed():
    found = study("reaction_time", {"word": ["ka", "Ka", "mo", "ka"], "rt": 400})
    assert "'Ka' and 'ka' are heard as two different words" in found.conditions[0].notes[0]
    with pytest.raises(InputError, match=r"'1.232' could be a decimal or thousands"):
        study("reaction_time", {"rt": ["717", "1.232", "640", "580"]})


def test_the_guide_s_prepare_keeps_each_person_s_first_visit():
    page = (Path(__file__).parents[2] / "docs/trial-by-trial.md").read_text()
    Path("sessions.py").write_text(page.split("```python\n")[2].split("```")[0])
    shown, guessed = "0110" * 5, "0011" * 5
    columns = {"participant": None, "trial": None, "word": None, "input_type": ["x", "y", "y"]}
    columns |= {"participantID": ["A", "A", "B"], "date_ts": [12, 9, 10]}
    columns |= {"input_sequence": [guessed, shown, shown], "output_sequence": guessed}
    table = read("guess", columns, {"prepare": "sessions:prepare"})
    found = table.groupby(["participant", "condition"])[["word", "response"]].agg("".join)
    assert found.to_dict("index") == {
        (name, "y"): {"word": shown, "response": guessed} for name in "AB"
    }


def test_one_stream_may_be_everyone_s():
    Path("stream.txt").write_text("ka\nmo\nka\n")
    answers = {"participant": ["p1", "p2"], "trial": [1, 3], "word": None, "response": "ka"}
    table = read("guess", answers, heard={"path": "stream.txt"})
    assert table["word"].tolist() == ["ka", "mo", "ka"] * 2
    assert table["response"].tolist() == ["ka", "", "", "", "", "ka"]
