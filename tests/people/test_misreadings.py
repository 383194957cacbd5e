"""Files that could be misread: each gives what people did, or stops and names the setting."""

import json
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import yaml

from learnability import run_study
from learnability.cli import main
from learnability.errors import InputError
from learnability.people.accuracy import against_chance, trial_table
from learnability.project.plan import make_plan
from learnability.project.saved_plan import parse_plan, plan_text

CASES = Path(__file__).parents[1] / "data" / "cases"
TRUE = {"p1": 75, "p2": 75, "p3": 100, "p4": 50}
CHOICES = "choice-key-read-as-response"


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Resolves a case's study, with changes to its `judgments`. `edit` rewrites its trials."""
    monkeypatch.chdir(tmp_path)

    def resolve(case, file=None, edit=None, **changes):
        shutil.copytree(CASES / case, tmp_path, dirs_exist_ok=True)
        config = yaml.safe_load(Path("config/config.yaml").read_text())
        judgments = config["studies"]["s"]["judgments"]
        judgments |= changes | ({"path": f"data/{file}"} if file else {})
        if edit:
            edit(pd.read_csv(judgments["path"])).to_csv(judgments["path"], index=False)
        Path("config/config.yaml").write_text(json.dumps(config))
        return parse_plan(plan_text(make_plan())).main[0]  # as a job gets it

    return resolve


def accuracy(study):
    trials = pd.DataFrame(study.judgments.trials)
    is_right = trials["response"] == trials["grammatical"]
    return (100 * is_right.groupby(trials["participant"]).mean()).to_dict()


def as_responses(trials):
    return trials.drop(columns="correct").rename(columns={"clicked": "response"})


@pytest.mark.parametrize(
    ("file", "key", "response", "coding"),
    [
        ("trials.csv", "correct", "clicked", {}),
        ("key_is_the_string.csv", "answer", "selected", {}),
        ("key_is_a_button_number.csv", "correct", "button", {"first": 0, "second": 1}),
    ],
)
def test_an_answer_key_is_not_the_response(study, file, key, response, coding):
    with pytest.raises(InputError, match=f"'{key}'.*'{response}'.*judgments.columns.response"):
        study(CHOICES, file)
    with pytest.raises(InputError, match=f"'{key}'.*'{response}'.*judgments.columns.response"):
        study(CHOICES, file, lambda trials: trials[:4])
    found = study(CHOICES, file, columns={"response": response}, responses=coding)
    assert (accuracy(found), found.judgments.warnings) == (TRUE, [])


def test_keys_do_not_recode_a_score(study):
    case = "keys-recode-the-correct-column"
    for columns in {}, {"response": "correct"}:
        with pytest.raises(InputError, match=r"'correct' seems to say.*judgments.responses"):
            study(case, columns=columns)
    assert accuracy(study(case, columns={"response": "keypress"})) == TRUE
    assert accuracy(study(case, responses={})) == TRUE


def test_right_and_wrong_are_no_sides(study):
    def scored(trials):
        said = (trials["correct"] == trials["clicked"]).map({True: "right", False: "wrong"})
        return as_responses(trials).assign(response=said)

    with pytest.raises(InputError, match=r"'right' would name a side.*judgments.responses"):
        study(CHOICES, edit=scored)
    assert accuracy(study(CHOICES, edit=scored, responses={"correct": "right"})) == TRUE


@pytest.mark.parametrize("dropped", [[], ["correct"], ["correct_response"]])
@pytest.mark.parametrize("columns", [{}, {"response": "response"}])
def test_swapped_keys_are_noticed(study, dropped, columns):
    with pytest.raises(InputError, match=r"for '2', but not for '1'.*judgments.prepare"):
        study(
            "keys-swapped-for-half-the-people",
            None,
            lambda t: t.drop(columns=dropped),
            columns=columns,
        )


def test_a_score_gives_the_answers_to_a_yes_no_question(study):
    case = "keys-swapped-for-half-the-people"
    assert list(accuracy(study(case, columns={"response": "correct"})).values()) == [*TRUE.values()]
    found = study(
        case,
        edit=lambda trials: trials.rename(columns={"correct": "richtig"}),
        columns={"response": "richtig"},
        responses={"correct": 1, "incorrect": 0},
    )
    assert list(accuracy(found).values()) == [*TRUE.values()]


def test_a_column_that_gives_each_person_their_key(study):
    def with_key(trials):
        yes = (trials["subject_nr"] % 2).map({1: "f", 0: "j"})
        return trials[["subject_nr", "string", "response"]].assign(ja=yes)

    with pytest.raises(InputError, match=r"'ja' gives some people the key 'f'.*judgments.prepare"):
        study("keys-swapped-for-half-the-people", edit=with_key)


def test_swapped_keys_that_no_column_shows_get_a_warning(study):
    def unmarked(trials):
        many = pd.concat([trials] * 12)[["subject_nr", "string", "response"]]
        return many.assign(row=range(len(many)))

    (warning,) = study("keys-swapped-for-half-the-people", edit=unmarked).judgments.warnings
    assert "'2' is far below chance" in warning


@pytest.mark.parametrize(("no", "yes", "scale"), [("j", "f", None), (2, 6, [1, 7])])
def test_a_column_that_divides_people_on_either_side_of_chance(study, no, yes, scale):
    """Each of 24 people is right on 3 of 4 trials, so nobody alone is far from chance."""

    def warnings(are_swapped):
        def edit(trials):
            own = trials[trials["subject_nr"] == 1]
            people = []
            for number in range(24):
                said_yes = (own["response"] == "f") ^ (are_swapped and number % 2 == 1)
                columns = {"subject_nr": number, "version": "AB"[number % 2]}
                answers = said_yes.map({True: yes, False: no})
                people.append(own[["string"]].assign(response=answers, **columns))
            return pd.concat(people)

        rated = {"scale": scale, "responses": {}} if scale else {}
        return study("keys-swapped-for-half-the-people", edit=edit, **rated).judgments.warnings

    assert any("'version' is 'B' are below chance" in each for each in warnings(True))
    assert not any("below chance" in each for each in warnings(False))


def test_a_survey_answer_is_its_value(study):
    case = "likert-answer-in-braces"
    found = study(case).judgments
    means = against_chance(trial_table(found, ["all"]), "rating")
    assert (means["mean"][0], len(found.trials)) == (pytest.approx(81.944444), 12)
    with pytest.raises(InputError, match=r"counts.*from 0.*judgments.scale"):
        study(case, edit=lambda t: t.replace('{"Q0":0}', '{"Q0":1}'), scale=[1, 7])
    with pytest.raises(InputError, match=r"several questions.*judgments.prepare"):
        study(case, edit=lambda t: t.assign(response='{"Q0":1,"Q1":2}'))


@pytest.mark.parametrize("form", ['{{"heard":"{}"}}', "['{}']", '{{"Q0":["{}"]}}'])
def test_an_answer_in_brackets(study, form):
    def edit(trials):
        return trials.assign(response=trials["response"].map(form.format))

    assert accuracy(study("sound-file-as-string", edit=edit)) == TRUE


@pytest.mark.parametrize(
    "form",
    [
        "audio/{}.wav",
        "C:\\my stimuli\\{}.WAV",
        "https://example.org/a.b/{}.mp3?v=2",
        '<audio src="s/{}.ogg" autoplay></audio>',
        '["{}.m4a"]',
        "<p>{}&nbsp;</p>",
    ],
)
def test_a_recording_stands_for_its_string(study, form):
    def edit(trials):
        return trials.assign(stimulus=trials["stimulus"].str[6:-4].map(form.format))

    assert accuracy(study("sound-file-as-string", edit=edit)) == TRUE


def test_practice_that_a_column_marks(study):
    case = "practice-marked-by-a-column"
    with pytest.raises(InputError, match=r"""'practice' is 'yes'.*keep.*\{practice: "no"\}"""):
        study(case)
    assert accuracy(study(case, keep={"practice": "no"})) == TRUE
    assert set(accuracy(study(case, keep={"practice": ["no", "yes"]}))) == set(TRUE)
    with pytest.raises(InputError, match=r'keep.*\{practice.thisN: "\(blank\)"\}'):
        study(case, "practice_loop.csv")
    for keep in {"practice.thisN": ""}, {"practice.thisN": "(blank)"}, {"trials.thisN": "(filled)"}:
        found = study(case, "practice_loop.csv", keep=keep)
        assert (accuracy(found), found.judgments.warnings) == (TRUE, [])


def test_practice_that_only_the_count_of_trials_marks(study):
    def counted(trials):
        number = trials.groupby(["subject_nr", "practice"]).cumcount()
        return trials.assign(n=number).drop(columns="practice")

    with pytest.raises(InputError, match=r"before 'n' starts again.*judgments.prepare"):
        study("practice-marked-by-a-column", edit=counted)


@pytest.mark.parametrize("file", ["trials.csv", "side_only.csv"])
def test_a_target_and_its_side(study, file):
    found = study("target-and-its-side", file)
    assert (accuracy(found), found.judgments.warnings) == (TRUE, [])


def test_a_side_under_another_name(study):
    def as_keys(trials):
        return trials.rename(columns={"target_side": "wo"}).replace({"left": "f", "right": "j"})

    case = "target-and-its-side", "side_only.csv", as_keys
    for responses in {"first": "f", "second": "j"}, {"target": "f", "foil": "j"}:
        with pytest.raises(InputError, match=r"judgments.columns.target_side"):
            study(*case, responses=responses)
    found = study(*case, responses={"first": "f", "second": "j"}, columns={"target_side": "wo"})
    assert accuracy(found) == TRUE


def test_the_options_and_the_right_one_are_no_responses(study):
    def logged(trials):
        chosen = trials["left"].where(trials["response"] == "left", trials["right"])
        return trials.assign(response=chosen, answer=trials["target"])

    for rows in slice(4), slice(8, 12), slice(None):
        found = study("target-and-its-side", edit=lambda trials, rows=rows: logged(trials)[rows])
        assert accuracy(found).items() <= TRUE.items()
        assert found.judgments.warnings == []


def test_two_response_columns(study):
    with pytest.raises(InputError, match=r"'response' and 'judgment'.*judgments.columns.response"):
        study("two-response-columns")
    found = study("two-response-columns", columns={"response": "judgment"}).judgments
    assert [answer.yes for answer in found.answers] == [1, 0]


def test_one_id_with_twice_the_trials(study, capsys, tmp_path):
    def shared(trials):
        return as_responses(trials).replace("p4", "p3")

    with pytest.raises(InputError, match=r"'p3' has 8 test trials.* 4.*judgments.exclude"):
        study(CHOICES, edit=shared)
    assert set(accuracy(study(CHOICES, edit=shared, exclude={"p3": "two people"}))) == {"p1", "p2"}
    assert study(CHOICES, edit=shared, columns={"participant": "participant"}).judgments.warnings
    file = CASES / "one-id-with-twice-the-trials/trials.csv"
    flags = ["--score", "correct", "--between", "group", "--within", "none", "--average"]
    assert main(["analyse", str(file), *flags]) == 0
    assert "12 has 8 rows, where the others have 4" in capsys.readouterr().out
    apart = pd.read_csv(file)
    apart.loc[apart.duplicated(["subject", "trial"]), "subject"] = 99
    apart.to_csv(tmp_path / "apart.csv", index=False)
    assert main(["analyse", str(tmp_path / "apart.csv"), *flags]) == 0
    printed = capsys.readouterr().out
    assert "Rows in each mean: 4\n" in printed and "6.289199" in printed and "Warn" not in printed


def test_the_reading_is_shown(study):
    found = study(CHOICES, edit=lambda trials: as_responses(trials)[:-1])
    assert found.remarks == [
        "for example, p1 chose 'fi da ru' over 'ru zo be': correct.",
        "read 4 trials for p1, p2, p3; 3 trials for p4.",
    ]
    assert "p1 accepted 'ka mo li': correct" in study("sound-file-as-string").remarks[0]
    assert "p1 rated 'ka mo li' 6, where 6 is" in study("likert-answer-in-braces").remarks[0]


def test_prepare_is_watched_and_recorded(study):
    case = "sound-file-as-string", "choices.csv"
    with pytest.raises(InputError, match=r"'word_kamoli' is not a test string.*judgments.prepare"):
        study(*case)
    Path("mine.py").write_text(
        "from helper import START\n"
        "def rename(rows):\n"
        "    return rows.replace(START, '', regex=True)\n"
    )
    Path("helper.py").write_text("START = '^(word|foil|part)_'\n")
    found = study(*case, prepare="mine:rename")
    assert (accuracy(found), set(found.sources)) == (TRUE, {"mine.py", "helper.py"})
    Path("helper.py").write_text("START = '^(ward|foil|part)_'\n")
    with pytest.raises(InputError, match=r"choices.csv, line 2: 'word_kamoli' is not"):
        study(*case, prepare="mine:rename")


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        (
            "mine:f",
            "rows['rt']",
            r"(?s)the function mine:f failed on data/trials.csv.*KeyError: 'rt'",
        ),
        ("mine:f", "None", "gave NoneType for data/trials.csv"),
        ("mine:f", "rows[:0]", "judgments.prepare dropped all their rows: 4"),
        ("mine:f", "rows.reset_index().assign(response='x')", "prepared row 1: the answer 'x'"),
        ("mine:g", "rows", "mine has no function 'g'. The nearest is 'f'"),
        ("mine", "rows", "for a function in my_trials.py"),
        ("yours:f", "rows", "there is no yours.py"),
    ],
)
def test_a_fault_in_prepare(study, name, body, message):
    Path("mine.py").write_text(f"def f(rows):\n    return {body}\n")
    with pytest.raises(InputError, match=message):
        study("sound-file-as-string", prepare=name)


def test_prepare_gets_numbers_and_keeps_what_it_leaves_alone(study, capsys, monkeypatch):
    def typed(trials):
        ids = trials["participant"].map({"p1": "1.10", "p2": "1.1", "p3": "3", "p4": "4"})
        return as_responses(trials).assign(participant=ids, code="007", rt=["", "NA", 9.5, 8] * 4)

    def prepare(rows):
        assert (rows["rt"].sum(), rows["code"][0], rows.attrs["file"]) == (70, "007", "trials.csv")
        return rows[rows["participant"] != 4]

    settings = study(CHOICES, edit=typed).settings
    own = yaml.safe_load(Path("config/config.yaml").read_text())["studies"]["s"]
    del own["kind"]
    monkeypatch.setattr("__main__.prepare", prepare, raising=False)
    own["judgments"] = {"path": settings.judgments.path, "prepare": "__main__:prepare"}
    people = run_study(**own).people_participants.set_index("participant")
    assert people["included"].to_dict() == {"1.1": True, "1.10": True, "3": True, "4": False}
    assert "dropped all their rows" in people["left_out"]["4"]
    assert "read 4 trials for 1.1, 1.10, 3." in capsys.readouterr().err


def test_prepare_turns_a_column_for_each_item_into_trials(study):
    def wide(trials):
        return trials.pivot(
            index="participant", columns="stimulus", values="response"
        ).reset_index()

    Path("mine.py").write_text(
        "def f(rows):\n"
        "    return rows.melt('participant', var_name='string', value_name='response')\n"
    )
    assert accuracy(study("sound-file-as-string", edit=wide, prepare="mine:f")) == TRUE


def test_a_folder_of_compressed_spss_files_and_workbooks(study, caplog):
    Path("folder").mkdir()
    trials = as_responses(pd.read_csv(CASES / CHOICES / "data/trials.csv"))
    pyreadstat.write_sav(trials[:12], "folder/a.zsav", compress=True)
    book = openpyxl.Workbook()
    old, new = book.active, book.create_sheet("data")
    old.sheet_state, book.active = "hidden", 1
    for sheet, rows in (old, trials[12:].assign(response="left")), (new, trials[12:]):
        for row in [list(rows), *rows.to_numpy().tolist()]:
            sheet.append(row)
    book.create_sheet("empty")
    book.save("folder/b.xlsx")
    assert accuracy(study(CHOICES, path="folder")) == TRUE
    assert "sheet" not in caplog.text
    old.sheet_state = "visible"
    book.save("folder/b.xlsx")
    study(CHOICES, path="folder")
    assert "b.xlsx: Only the sheet 'Sheet' is read, and not 'data'." in caplog.text
    old.sheet_state = "hidden"
    book.create_sheet("notes", 0)
    book.save("folder/b.xlsx")
    with pytest.raises(InputError, match="Only the sheet 'notes' is read, and not 'data'"):
        study(CHOICES, path="folder")


def test_the_manual_s_prepare(study):
    page = (Path(__file__).parents[2] / "docs/reading.md").read_text()
    Path("my_trials.py").write_text(page.split("```python\n")[1].split("```")[0])

    def with_more(trials):
        trials = trials.assign(kind="test", rt=900)
        catch = trials.drop_duplicates("subject_nr").assign(kind="catch", string="press f")
        hasty = trials[:1].assign(rt=150, response="j", correct=0)
        return pd.concat([trials, catch.assign(correct=[1, 1, 0, 1]), hasty])

    found = study("keys-swapped-for-half-the-people", edit=with_more, prepare="my_trials:prepare")
    assert (accuracy(found), found.judgments.warnings) == ({"1": 75, "2": 75, "4": 50}, [])
    assert [each.participant for each in found.judgments.participants if each.left_out] == ["3"]
