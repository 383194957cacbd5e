import csv
import json
import random
from pathlib import Path

import pytest
from people_data import CELLS, as_tests, save, session
from pydantic import TypeAdapter, ValidationError

from learnability.errors import InputError
from learnability.people.reading.judgments import read_judgments
from learnability.people.records import Judgments
from learnability.people.settings import JudgmentSettings
from learnability.people.verbs.reconstructed import read_reconstructed

HEADER = "participant,condition,verb,structure,response\n"
PLAIN = HEADER + "007,g,V1,S1,yes\n007,g,V1,S1,no\nNA,d,v4,s2,Yes\n"
STRINGS = {"2": {"pel wadim rud": True, "pel wadim jic": False}, "24": {"pel wadim rud": True}}


def read(path, strings=None, **settings):
    settings = JudgmentSettings(path=str(path), **settings)
    return read_judgments(settings, cells=None if strings else set(CELLS), tests=as_tests(strings))


def read_text(folder, text, name="t.csv", **settings):
    (folder / name).write_text(text)
    return read(folder / name, **settings)


def left_out(judgments):
    return {p.participant: p.left_out for p in judgments.participants if p.left_out}


def test_a_plain_table(tmp_path):
    found = read_text(tmp_path, PLAIN)
    assert [(a.participant, a.verb, a.structure, a.yes, a.trials) for a in found.answers] == [
        ("007", "V1", "S1", 1, 2),
        ("NA", "V4", "S2", 1, 1),
    ]
    for blank in "", "NA", "None":
        assert read_text(tmp_path, PLAIN + f"007,g,V2,S1,{blank}\n") == found
    adapter = TypeAdapter(Judgments)
    assert adapter.validate_json(adapter.dump_json(found)) == found


def test_our_files_as_json_or_one_shuffled_csv(tmp_path):
    typed = [("V1", 'a "b",\nc'), ("V2", "NA")]
    sessions = [session("1", "g", {("V4", "S2"): 0.25}, typed), session("2", "d")]
    found = read(save(tmp_path / "data", *sessions))
    crucial = [(a.yes, a.trials) for a in found.answers if (a.verb, a.structure) == ("V4", "S2")]
    assert (crucial, found.source) == ([(1, 4), (0, 4)], "scripted")
    assert [typed.sentence for typed in found.productions] == ['a "b", c', "NA"]
    rows = [
        {key: value if isinstance(value, str) else json.dumps(value) for key, value in row.items()}
        for rows in sessions
        for row in rows
    ]
    random.Random(0).shuffle(rows)
    with (tmp_path / "all.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, sorted(set().union(*rows)), quoting=csv.QUOTE_ALL)
        writer.writeheader()
        writer.writerows(rows)
    (tmp_path / "all.csv").write_text((tmp_path / "all.csv").read_text().replace("task", "Task"))
    again = read(tmp_path / "all.csv")
    assert vars(again) | {"participants": []} == vars(found) | {"participants": []}


def test_who_is_left_out_and_why(tmp_path):
    real = {"data_source": "collected"}
    save(tmp_path, session("kept", "g", **real), session("robot", "g"), session("x", "g", **real))
    save(tmp_path, session("early", "g", complete=False, **real))
    (tmp_path / "crashed.csv").write_text("participant,date,\ncrashed,today,\n")
    (tmp_path / "._kept.json").write_bytes(b"\0\5")
    found = read(tmp_path, exclude={"X": "native speaker"})
    assert left_out(found) == {
        "crashed": "the file has no column 'response'",
        "early": "did not finish the experiment",
        "robot": "scripted, so not pooled with collected participants",
        "x": "native speaker",
    }
    assert (found.source, {a.participant for a in found.answers}) == ("collected", {"kept"})


def test_two_files_with_one_id_are_refused(tmp_path):
    save(tmp_path, session("P1", "g"))
    (tmp_path / "again.json").write_text(json.dumps(session("p1", "g")))
    with pytest.raises(InputError, match=r"again.json, trial 1.*'p1' is also in .*P1.json"):
        read(tmp_path)


def test_psychopy_and_jspsych_files_of_strings(tmp_path):
    (tmp_path / "ann.csv").write_text(
        "\ufeffitem,phase,size,key,\n,,24.0,space,\npel wadim rud,practice,24.0,0,\n"
        "PEL-WADIM-RUD,test,24.0,1.0,\npel wadim rud,test,24.0,None,\n"
    )
    trials = [
        {"size": 2, "key": " "},
        {"phase": "test", "stimulus": "<p>pel wadim jic</p>", "key": 0},
    ]
    (tmp_path / "bob.json").write_text(json.dumps({"trials": trials}))
    found = read(
        tmp_path,
        STRINGS,
        columns={"condition": "size", "response": "key"},
        keep={"phase": "test"},
        responses={"grammatical": 0, "ungrammatical": [1]},
    )
    assert [
        (a.participant, a.condition, a.grammatical, a.yes, a.trials) for a in found.answers
    ] == [
        ("ann", "24", True, 0, 1),
        ("bob", "2", False, 1, 1),
    ]


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (PLAIN + "3,g,V1,S1,1\n", {}, "line 5: the answer '1' is not listed"),
        (PLAIN + "3,g,V11,S1,no\n", {}, "line 5: 'V11' is not a verb.*nearest is 'V1'"),
        (PLAIN + "007,d,V1,S1,no\n", {}, "line 5: .*in both 'g' and 'd'"),
        (PLAIN + "3,G,V1,S1,no\n", {}, "line 5: 'G' is also spelt 'g'"),
        (PLAIN + ",g,V1,S1,no\n", {}, "line 5: the participant is blank"),
        (PLAIN + "3,,V1,S1,no\n", {}, "line 5: 'condition' is blank"),
        (PLAIN.replace("participant", "who"), {}, "no column 'participant'"),
        (PLAIN, {"columns": {"condition": "arm"}}, "no column 'arm'"),
        (PLAIN, {"keep": {"verb": "V9"}}, "nobody to analyse"),
        (PLAIN, {"exclude": {"7": "asleep"}}, "no participant is called '7'"),
        ("id,group,item,answer\n1,24,pel wadim jic,no", {"strings": STRINGS}, "not a test string"),
        ('[{"a": 1},\n{', {"name": "t.json"}, "line 2: this is not JSON"),
        ("[1]", {"name": "t.json"}, "list of trials"),
    ],
)
def test_bad_files(tmp_path, text, settings, message):
    with pytest.raises(InputError, match=message):
        read_text(tmp_path, text, **settings)


def test_an_answer_has_one_meaning():
    with pytest.raises(ValidationError, match="cannot mean both"):
        JudgmentSettings(path="x", responses={"grammatical": "N"})


def test_the_file_that_the_experiment_saved():
    found = read(Path(__file__).parents[1] / "data/experiment/version_1.json")
    assert found.answers and found.productions and found.replies
    assert found.source == "scripted"


@pytest.mark.parametrize(
    ("row", "message"),
    [("V1,S1,d,12,11", "from 0 to"), ("V1,S1,g,1,2", "already a row"), ("V1,S1,G,1,2", "case")],
)
def test_bad_reconstructed_counts(tmp_path, row, message):
    path = tmp_path / "r.csv"
    path.write_text(f"verb,structure,condition,yes,people\nV1,S1,g,7.5,11\n{row}\n")
    with pytest.raises(InputError, match=f"line 3.*{message}"):
        read_reconstructed(path, set(CELLS))


def test_people_who_learned_other_words_are_not_pooled(tmp_path):
    for name, word in (("a", "norg"), ("b", "wug")):
        rows = session(name, "g")
        save(tmp_path, [rows[0] | {"task": "vocabulary", "word": word}, *rows])
    settings = JudgmentSettings(path=str(tmp_path))
    found = read_judgments(settings, cells=set(CELLS), vocabulary={"norg"})
    assert left_out(found) == {"b": "learned other words than this study's vocabulary has"}
    with pytest.raises(InputError, match="builds with different words"):
        read_judgments(settings, cells=set(CELLS), vocabulary={"dax"})
