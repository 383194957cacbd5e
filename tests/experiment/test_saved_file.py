import json
from itertools import product
from pathlib import Path

import pytest
from sequence_studies import analysed, planned

from learnability.errors import InputError
from learnability.experiment import sequence_trials
from learnability.people.reading.items import GivenTest
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings
from learnability.verbs.counts import Counts

# Saved by Chromium. Labs keep such files for years, so it is never made again.
VERSION_1 = Path(__file__).parents[1] / "data/experiment/version_1.json"


def test_a_file_of_version_1_is_read_as_it_is():
    cells = {(verb, structure) for verb in ("V1", "V2") for structure in ("S1", "S2")}
    read = read_judgments(JudgmentSettings(path=str(VERSION_1)), cells=cells)
    assert read.source == "scripted"
    assert [(p.participant, p.condition) for p in read.participants] == [("007", "discriminative")]
    assert {(a.verb, a.structure): (a.yes, a.trials) for a in read.answers} == {
        ("V1", "S1"): (2, 2),
        ("V1", "S2"): (0, 2),
        ("V2", "S1"): (2, 2),
        ("V2", "S2"): (4, 4),
    }
    assert sorted(p.verb for p in read.productions) == ["V1"] * 4 + ["V2"] * 4
    assert {r.question: r.response for r in read.replies} == {
        "alternation": "yes",
        "comments": "=1+1 <b>guessed</b>",
    }


def test_someone_trained_on_other_counts_is_left_out():
    rows = [row for row in json.loads(VERSION_1.read_text()) if row["task"] == "training"]
    verbs, structures = ["V1", "V2"], ["S1", "S2"]
    heard = [(row["verb"], row["structure"], row["grammatical"]) for row in rows]
    good, bad = (
        [[heard.count((v, s, g)) for s in structures] for v in verbs] for g in (True, False)
    )
    settings, cells = JudgmentSettings(path=str(VERSION_1)), set(product(verbs, structures))
    assert read_judgments(
        settings, cells=cells, counts=Counts(verbs, structures, good, bad)
    ).answers
    bad[1][1] += 1
    with pytest.raises(InputError, match="trained on other counts"):
        read_judgments(settings, cells=cells, counts=Counts(verbs, structures, good, bad))


def read_runs(folder, *runs):
    """Each run is the saved file, with some fields of every row changed."""
    for number, changes in enumerate(runs):
        rows = [row | changes for row in json.loads(VERSION_1.read_text())]
        (folder / f"{number}.json").write_text(json.dumps(rows))
    cells = set(product(["V1", "V2"], ["S1", "S2"]))
    return read_judgments(JudgmentSettings(path=str(folder)), cells=cells).participants


def test_of_two_runs_the_first_is_kept(tmp_path):
    people = read_runs(tmp_path, {"started": "2027"}, {}, {"complete": False})
    assert [each.left_out[:15] for each in people] == ["a later run tha", "", "an earlier copy"]
    people = read_runs(tmp_path, {"started": "2027"}, {"started": "2028"}, {"complete": False})
    assert [each.note for each in people if not each.left_out] == [
        "007 had met the language in an earlier, unfinished run."
    ]


def test_one_id_in_two_slots_is_one_person_only_online(tmp_path):
    runs = [{"started": "2027", "slot": 4}, {}]
    with pytest.raises(InputError, match="give two people different ids"):
        read_runs(tmp_path, *runs)
    people = read_runs(tmp_path, *(run | {"jatos_batch": "1"} for run in runs))
    assert [each.file for each in people if not each.left_out] == ["1.json"]


@pytest.mark.parametrize(
    ("block", "left_out", "note"),
    [
        ({}, "", ""),
        ({"speech_played": False}, "did not hear 100% of the exposure", None),
        ({"speech_played": False, "words_heard": 94}, "did not hear 6% of the exposure", None),
        ({"speech_played": False, "words_heard": 95}, "", "P did not hear 5% of the exposure."),
        ({"hidden": True}, "", "P had the tab hidden during the exposure."),
        ({"resumed": True, "repeats": 1}, "", "may have heard a block twice."),
    ],
)
def test_what_was_not_heard_is_noted_even_in_files_that_do_not_count_the_words(
    tmp_path, block, left_out, note
):
    about = {"format_version": 1, "data_source": "scripted", "complete": True}
    heard = {"task": "exposure", "words": 100, "speech_played": True, "hidden": False}
    chosen = {"task": "choice", "test": "t", "target": "a b", "foil": "b a", "response": "target"}
    for name, rows in {"P": [heard | block, chosen], "Q": [heard, chosen]}.items():
        text = json.dumps([about | row | {"participant": name} for row in rows])
        (tmp_path / f"{name}.json").write_text(text)
    tests = {"all": {"t": GivenTest({"a b": True, "b a": False})}}
    person, _ = read_judgments(JudgmentSettings(path=str(tmp_path)), tests=tests).participants
    assert person.left_out == left_out
    assert note is None or (person.note.endswith(note) and bool(person.note) == bool(note))


def test_a_file_from_the_first_site_for_sequences_is_read_and_its_slot_is_unchanged(tmp_path):
    """With the same `design`, a session that a browser has kept can still be resumed."""
    saved = VERSION_1.with_name("sequences_version_1.json")
    results = analysed(saved)
    assert results.people_trials[["seed", "correct"]].values.tolist() == [[2, 1]] * 8
    assert results.people_participants["note"].tolist() == [""]
    study = planned(tmp_path)
    design = sequence_trials.plan(study.design, study.taught[0], 2)["design"]
    assert design == json.loads(saved.read_text())[0]["design"]
