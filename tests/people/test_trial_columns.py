"""Which column plays which role, and whose each row is, in the files of other software."""

import json

import pytest
from people_data import CELLS, save, session

from learnability.errors import InputError
from learnability.inputs.roles import TableSettings, reading_tables
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings

ITEMS = "V1,S1", "V2,S2", "V3,S1"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()

    def folder(files, **settings):
        for name, text in files.items():
            (tmp_path / "data" / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return read_judgments(JudgmentSettings(path="data", **settings), cells=set(CELLS))

    return folder


def rows(answers, before="", after=""):
    return "".join(f"{before}{i},{a}{after}\n" for i, a in zip(ITEMS, answers, strict=False))


def table(who, answers):
    return "participant,verb,structure,response\n" + rows(answers, f"{who},")


def run(answers, **first):
    trials = [
        dict(zip(("verb", "structure", "response"), r.split(","), strict=True))
        for r in rows(answers).split()
    ]
    return json.dumps([{"stimulus": "Welcome", **first}, *trials]) + "\n"


def said(found):
    answers = {}
    for a in found.answers:
        assert a.trials == 1
        answers[a.participant] = answers.get(a.participant, "") + "ny"[a.yes]
    return answers


def left_out(found):
    return {person.file: person.left_out for person in found.participants if person.left_out}


@pytest.mark.parametrize(
    ("key", "logged", "pressed"),
    [
        ("answer", "key_resp_2.keys", "f"),
        ("answer", "Slide.RESP", "y"),
        ("answer", "pressed", "y"),
        ("response", "key_resp.keys", "y"),
    ],
)
def test_a_key_beside_the_answers(read, key, logged, pressed):
    text = f"verb,structure,{key},{logged}\n" + rows("yny", after=f",{pressed}")
    with pytest.raises(InputError, match=r"could be the response.*judgments.columns.response"):
        read({"a.csv": text})
    found = read({}, columns={"response": logged}, responses={"grammatical": pressed})
    assert said(found) == {"a": "yyy"}


def test_columns_that_are_not_used_never_matter(read):
    text = "verb,structure,response,next.keys,rt,rt,\n" + rows("yny", after=",space,1,2,late")
    assert said(read({"a.csv": text})) == {"a": "yny"}


def test_several_people_under_an_unknown_name(read):
    text = "vp,verb,structure,response\n" + rows("yny", "k1,") + rows("nny", "k2,")
    with pytest.raises(InputError, match=r"'vp' could tell.*judgments.columns.participant"):
        read({"all.csv": text})
    assert said(read({}, columns={"participant": "vp"})) == {"k1": "yny", "k2": "nny"}
    for found in read({}, columns={"participant": "none"}), read({"all.csv": "block" + text[2:]}):
        assert [(a.participant, a.trials) for a in found.answers] == [("all", 2)] * 3


def test_an_id_that_numbers_the_trials(read):
    with pytest.raises(InputError, match="'id' could be the participant, or number"):
        read({"a.csv": "id,verb,structure,response\n1,V1,S1,y\n2,V2,S2,n\n"})


def test_a_second_header_loses_nobody(read):
    other = "verb,structure,response,participant\n" + rows("nnn", after=",b")
    found = read({"all.csv": table("a", "yny") + other + "\ufeff" + table("c", "yyy")})
    assert said(found) == {"a": "yny", "b": "nnn", "c": "yyy"}


def test_runs_of_jatos(read):
    text = run("yny", subject="a") + run("nnn", subject="b") + run("y", subject="b")
    found = read({"jatos.txt": text})
    assert said(found) == {"a": "yny", "b": "nnn"}
    assert "unfinished, with 1 of the 3" in left_out(found)["jatos.txt"]
    with pytest.raises(InputError, match="the participant is blank"):
        read({"jatos.txt": run("yny", subject="a") + run("nnn")})
    with pytest.raises(InputError, match="joins several runs"):
        read({"jatos.txt": run("yny") + run("nnn")})
    found = read({}, columns={"participant": "none"})
    assert said(found) == {"jatos-1": "yny", "jatos-2": "nnn"}


def test_pcibex_with_columns_that_change(read):
    def results(who, answers):
        names = "Results reception time", "Group", "Parameter", "Value", "Comments"
        return (
            "#\n# Results on Monday\n# Columns below this comment are as follows:\n"
            + "".join(f"# {n}. {name}.\n" for n, name in enumerate(names, start=1))
            + "17,NULL,_Trial_,Start,NULL\n# 5. id.\n# 6. verb.\n# 7. structure.\n# 8. Comments.\n"
            + "".join(
                f"17,NULL,_Trial_,Start,{who},{item},NULL\n17,NULL,PressedKey,{key},{who},{item},ok\n"
                for item, key in zip(ITEMS, answers, strict=True)
            )
        )

    files = {"results.csv": results("a", "YNY") + results("b", "NNY")}
    found = read(files, columns={"response": "Value"}, keep={"Parameter": "PressedKey"})
    assert said(found) == {"a": "yny", "b": "nny"}


def test_the_logs_of_e_prime(read):
    def frame(level, *lines):
        lines = f"Level: {level}", "*** LogFrame Start ***", *lines, "*** LogFrame End ***"
        return "".join("\t" * (level - 1) + line + "\r\n" for line in lines)

    log = "*** Header Start ***\r\nSubject: 4\r\n*** Header End ***\r\n"
    log += frame(3, "Verb: V1", "Slide.RESP: y") + frame(3, "Verb: V2", "Slide.RESP: n")
    log += frame(2, "Structure: S1")
    whole = log + frame(1, "Subject: 4", "Group: 2")
    found = read({"run-4.txt": whole.encode("utf-16"), "run-5.txt": log.encode("utf-16")})
    assert (said(found), found.answers[0].condition) == ({"4": "yn"}, "2")
    assert "broken off" in left_out(found)["run-5.txt"]


def test_files_that_were_broken_off_are_listed(read):
    broken = {
        "empty.csv": "",
        "empty2.json": "",
        "empty3.xlsx": "",
        "header.csv": table("h", ""),
        "row.csv": table("r", "yy")[:-4],
        "quote.csv": table("q", "y") + 'q,"V2',
        "half.json": run("yny", subject="j")[:-25],
        "a_first_try.csv": table("a", "n"),
        "notes.txt": "Ann was late, and so, she said, was the bus.\nTired.\n",
    }
    found = read({"a.csv": table("a", "yny"), **broken})
    assert (said(found), set(left_out(found))) == ({"a": "yny"}, set(broken))


def test_our_unfinished_file_beside_the_finished_one(read, tmp_path):
    save(tmp_path / "data", session("p", "g"))
    found = read({"p_early.json": json.dumps(session("p", "g", complete=False))})
    assert left_out(found) == {"p_early.json": "an earlier copy of a run that they finished"}
    assert len(found.answers) == len(CELLS)


def test_a_missing_group_is_no_group(read):
    text = "participant,group,verb,structure,response\n" + rows("y", "a,one,") + rows("y", "b,NA,")
    with pytest.raises(InputError, match="'group' is NA for the participant 'b'"):
        read({"all.csv": text})
    assert {a.condition for a in read({}, columns={"condition": "none"}).answers} == {"all"}
    with pytest.raises(InputError, match=r"c.csv: no column gives the condition"):
        read({"c.csv": table("c", "y")}, exclude={"b": "no group"})


def test_the_roles_are_recorded_and_the_encoding_is_followed(read):
    files = {f"{who}.csv": table(f"{who}é", "y").encode("cp1252") for who in "ab"}
    with pytest.raises(InputError, match="encoding: windows-1252"):
        read(files)
    with reading_tables(TableSettings(encoding="windows-1252")) as roles:
        assert said(read({})) == {"aé": "y", "bé": "y"}
    named = "participant", "verb", "structure", "response"
    assert {(r.file, r.role, r.column) for r in roles} == {
        ("data", "condition", "(none)"),
        *(("data", role, role) for role in named),
    }
