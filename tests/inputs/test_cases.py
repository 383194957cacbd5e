"""Files as researchers have them, each with the result that was worked out apart from our code."""

import re
from pathlib import Path

import pytest
import yaml
from people_data import as_tests

from learnability.cli import main
from learnability.errors import InputError
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings
from learnability.sequences.language.string_files import read_strings
from learnability.verbs.counts import read_counts

CASES = Path(__file__).parents[1] / "data" / "cases"
CELLS = {(verb, structure) for verb in ("V1", "V2") for structure in ("S1", "S2")}
STRINGS = {"a x b": True, "c x d": True, "a x d": False, "c x b": False}


@pytest.fixture
def judgments(monkeypatch):
    def read(case, **changes):
        monkeypatch.chdir(CASES / case)
        study = yaml.safe_load(Path("config/config.yaml").read_text())["studies"]["s"]
        items = (
            {"cells": CELLS} if study["kind"] == "verbs" else {"tests": as_tests({"all": STRINGS})}
        )
        return read_judgments(JudgmentSettings(**study["judgments"] | changes), **items)

    return read


@pytest.fixture
def analyse(capsys):
    def run(file, *flags, code=0):
        returned = main(["analyse", str(CASES / file), *flags])
        output = capsys.readouterr()
        assert returned == code, output.err
        return re.sub(" +", " ", output.out + output.err)

    return run


def yes(found):
    """Each person's answers, in the alphabetical order of the items."""
    people = {answer.participant for answer in found.answers}
    return {who: [a.yes for a in found.answers if a.participant == who] for who in people}


def test_an_answer_key_is_not_the_response(judgments):
    with pytest.raises(InputError, match=r"'key_resp.keys' and 'answer'.*columns.response"):
        judgments("answer-key-read-as-response")
    found = judgments("answer-key-read-as-response", columns={"response": "key_resp.keys"})
    assert yes(found) == {"p1": [1, 0], "p2": [0, 0], "p3": [1, 1], "p4": [1, 1]}


@pytest.mark.parametrize("columns", [{}, {"condition": "none"}])
def test_a_condition_column_that_is_not_a_group(judgments, columns):
    found = judgments("condition-column-is-not-a-group", columns=columns)
    assert yes(found) == {"p1": [1, 0, 0, 1], "p2": [1, 0, 1, 0]}
    assert {person.condition for person in found.participants} == {"all"}


def test_an_empty_file_in_a_folder(judgments):
    found = judgments("empty-file-in-folder")
    assert yes(found) == {"p1": [1, 0]}
    assert found.participants[1].file == "p2.csv"
    assert "empty" in found.participants[1].left_out


def test_a_jatos_export(judgments):
    found = judgments("jatos-export")
    assert yes(found) == {"p1": [1, 0], "p2": [1, 1]}
    assert [person.condition for person in found.participants] == ["one", "two"]


def test_pcibex_results(judgments):
    assert yes(judgments("pcibex-results")) == {"p1": [1, 0], "p2": [1, 1]}


def test_people_are_not_pooled_under_a_file_name(judgments):
    found = judgments("people-pooled-by-file-name")
    assert yes(found) == {"aa01": [1, 0], "bb02": [0, 0], "cc03": [1, 1]}


@pytest.mark.parametrize(
    ("file", "flags"),
    [
        ("qualtrics.csv", ["--subject", "ResponseId", "--score", "Q1", "Q2"]),
        (
            "gorilla.csv",
            ["--subject=Participant Private ID", "--score=Response", "--within=display"],
        ),
        ("spss.csv", ["--score", "Q1", "Q2"]),
        ("unused_twins.csv", ["--score", "Q1", "Q2"]),
        ("windows.csv", ["--score", "Q1", "Q2", "--encoding", "windows-1252"]),
    ],
)
def test_the_extras_of_an_export(analyse, file, flags):
    output = analyse(f"export-extras/{file}", *flags)
    assert "(n = 5)" in output
    assert "univariate 23.058824 1 4 0.008636" in output
    assert f"Left out: {'6 (no score for Q2)' if file == 'spss.csv' else 'nobody'}" in output


def test_another_encoding_is_asked_for(analyse):
    assert "--encoding windows-1252" in analyse("export-extras/windows.csv", code=2)


def test_letter_strings_without_spaces():
    with pytest.raises(InputError, match="Words need spaces between them"):
        read_strings(CASES / "letter-strings-without-spaces/config/train.txt")


def test_a_mixed_anova_with_unequal_groups(analyse):
    output = analyse("mixed-anova-unequal-groups/scores.csv")
    assert "group univariate 3.142166 1 6" in output
    assert "column univariate 41.59205 1 6 0.000658" in output
    assert "column univariate, type III 3.922594 1 6 0.094951" in output
    assert "group × column univariate 51.972803 1 6" in output


def test_one_column_for_each_group(analyse):
    assert "--between column" in analyse("one-column-per-group/scores.csv", code=2)
    output = analyse("one-column-per-group/scores.csv", "--between", "column")
    assert "8.834525 1 9 0.015644" in output
    assert re.search(r"-3.136812 \S+ 0.013929", output)
    assert "Left out: nobody" in output
    assert "81 1 4" in analyse("one-column-per-group/scores.csv", "--within", "column")


@pytest.mark.parametrize("file", ["row_names.txt", "with_subject.txt", "spaces.txt"])
def test_what_write_table_writes(analyse, file):
    output = analyse(f"r-write-table/{file}")
    assert "(n = 6)\nScores: pre, mid, post\n" in output
    assert "univariate 19.470588 2 10 0.000356" in output
    assert "wilks 39.906028 2 4" in output


def test_a_first_row_is_not_the_header(analyse):
    assert "has no header" in analyse("r-write-table/no_header.csv", code=2)


@pytest.mark.parametrize("file", ["train.csv", "renamed.csv"])
def test_a_stimulus_list_with_other_columns(file, tmp_path):
    (tmp_path / "plain.txt").write_text("a x b\nc x d\n")
    found = read_strings(CASES / "stimulus-list-with-other-columns/config" / file).strings
    assert found.strings == ["a x b", "c x d"]
    assert found == read_strings(tmp_path / "plain.txt")[0]


def test_totals_and_row_numbers_are_no_structures():
    folder = CASES / "totals-and-row-numbers-become-structures"
    for file in "plain.csv", "row_numbers.csv", "unnamed.csv":
        counts = read_counts(folder / file)
        assert (counts.structures, counts.grammatical) == (["NP", "PP"], [[0, 12], [14, 3], [4, 9]])
    with pytest.raises(InputError, match="'All' is the sum"):
        read_counts(folder / "margins.csv")


@pytest.mark.parametrize("file", ["unknown_name.csv", "row_id.csv"])
def test_trials_are_not_subjects(analyse, file):
    output = analyse(f"trials-taken-as-subjects/{file}", "--between", "group", "--average")
    assert "(n = 6)" in output
    assert "4.5 1 4 0.101192" in output


def test_within_subjects_but_nobody_has_both(analyse):
    file = "within-but-nobody-has-both/scores.csv"
    refusal = analyse(file, "--within", "cond", code=2)
    assert re.search("nobody .* more than one level of 'cond'.*--between", refusal)
    assert "13.778689 1 4 0.020619" in analyse(file, "--between", "cond")


@pytest.mark.parametrize(
    ("study", "text", "message"),
    [
        ("sequences, strings", "string,grammatical\na b,yes\nb a,no\n", "mark some strings as"),
        ("sequences, strings", "string,type\na b,G\nb a,NG\n", "does 'type' mark some strings"),
        (
            "verbs, counts",
            "verb,NP,PP,*NP\ngive,9,3,0\ndonate,0,8,2\n",
            "call it 'NP ungrammatical'",
        ),
    ],
)
def test_what_is_marked_as_ungrammatical_is_not_taken_for_grammatical(config, study, text, message):
    with pytest.raises(InputError, match=message):
        config(f"studies: {{s: {{kind: {study}: t.csv}}}}", {"t.csv": text})


def test_practice_trials_need_a_decision(config):
    files = {"t.csv": "id,phase,string,response\n1,practice,a b,no\n1,test,a b,yes\n"}
    study = "studies: {s: {kind: sequences, patterns: a b, judgments: {path: t.csv, %s}}}"
    with pytest.raises(InputError, match="'phase' is 'practice' test trials"):
        config(study % "", files)
    (answer,) = config(study % "keep: {phase: test}", files).main[0].judgments.answers
    assert (answer.yes, answer.trials) == (1, 1)


def test_analyse_does_not_pool_learners(tmp_path, capsys):
    rows = [f"{who},{c},{n},t,{n + c}" for who in "ab" for c in (1, 2) for n in (1, 2, 3)]
    (tmp_path / "s.csv").write_text("\n".join(["learner,condition,seed,test,percent", *rows]))
    assert main(["analyse", str(tmp_path / "s.csv"), "--average"]) == 2
    assert "--keep learner=NAME" in capsys.readouterr().err
    assert main(["analyse", str(tmp_path / "s.csv"), "--keep", "learner=a"]) == 0
