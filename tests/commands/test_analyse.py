import random
import subprocess
import sys

import pytest

from learnability.cli import main

SCORES = {"a": (3, 5, 9), "b": (4, 4, 7), "c": (2, 6, 8), "d": (5, 7, 8), "e": (1, 3, 8)}
WIDE = "subject,2,6,24\n" + "".join(f"{who},{a},{b},{c}\n" for who, (a, b, c) in SCORES.items())
ROWS = [f"{w},{s},{y}\n" for w, ys in SCORES.items() for s, y in zip((2, 6, 24), ys, strict=True)]
LONG = "subject,size,recall\n"
# SS conditions = 190/3 on 2 degrees of freedom, and SS error = 32/3 on 8.
F = f"univariate {(190 / 2) / (32 / 8):g} 2 8 "


@pytest.fixture
def run(tmp_path, capsys):
    def analyse(text, *flags, code=0):
        (tmp_path / "t.csv").write_text(text)
        returned = main(["analyse", str(tmp_path / "t.csv"), *flags])
        output = capsys.readouterr()
        assert returned == code, output.err
        return "\n".join(" ".join(line.split()) for line in (output.out + output.err).split("\n"))

    return analyse


def test_wide_and_long_tables_in_any_order(run):
    assert F in run(WIDE)
    long = run(LONG + "".join(ROWS), "--score", "recall")
    assert F in long
    assert "size (within subjects): 2, 6, 24" in long
    assert "Unit of analysis: subject (n = 5)" in long
    assert "a 3.0 5.0 9.0" in long
    assert run(LONG + "".join(random.Random(0).sample(ROWS, 15)), "--score", "recall") == long


def test_an_absent_row_is_a_blank_cell(run):
    absent = run(LONG + "".join(ROWS[1:]), "--score", "recall")
    assert "Left out: a (no score for 2)" in absent
    assert run(LONG + "a,2,\n" + "".join(ROWS[1:]), "--score", "recall") == absent


def test_trials_are_averaged_only_when_asked(run):
    trials = LONG + "a,2,2\na,2,4\n" + "".join(ROWS[1:])
    assert "line 3: 'a' already has a score for 2, on line 2" in run(
        trials, "--score=recall", code=2
    )
    assert F in run(trials, "--score=recall", "--average")


def test_groups_are_recognised(run):
    mixed = run("id,group,pre,post\n1,1,3,4\n2,1,2,5\n3,2,4,9\n4,2,3,6\n5,2,1,7\n")
    assert "group (between subjects): 1, 2" in mixed
    assert "group × column univariate" in mixed
    assert "diet univariate 13.5 1 4" in run("diet,kg\nx,1\nx,2\nx,3\ny,4\ny,5\ny,6\n")


def test_the_workflows_own_scores(run):
    rows = [f"{row.strip()},{test},exact,1\n" for row in ROWS for test in ("novel", "trained")]
    output = run("seed,condition,percent,test,score,luce\n" + "".join(rows))
    assert output.count(F) == 2
    assert "== test: novel ==" in output


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (WIDE + "a,1,2,3\n", [], "line 7: 'a' is already on line 2"),
        (WIDE + "f,1,2x,3\n", [], "line 7: '6' should be a number"),
        (WIDE + "Mean,3,5,8\n", [], "line 7: 'Mean' looks like a summary"),
        (WIDE, ["--subject", "who"], "no column 'who'"),
        (LONG + "".join(ROWS), ["--between", "size"], "'a' has another 'size' on line 2"),
        ("id,a,b,c,score\n1,x,x,x,1\n2,y,y,y,2\n", [], "one or two factors"),
        ("id,name\n1,x\n", [], "no column holds scores"),
    ],
)
def test_bad_tables(run, text, flags, message):
    assert message in run(text, *flags, code=2)


def test_help_needs_no_heavy_library():
    code = "import sys, learnability.commands.analyse; print({'numpy', 'pandas'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_second_measure_is_not_taken_for_a_factor(run):
    rows = [f"{row.strip()},{400 + 7 * index}\n" for index, row in enumerate(ROWS)]
    assert F in run("subject,size,accuracy,latency\n" + "".join(rows))


GROUPS = "x,1\nx,2\nx,3\ny,4\ny,5\ny,6\n"
TRIALS = "".join(f"k{n},{line}\n" * 2 for n, line in enumerate(GROUPS.split()))


@pytest.mark.parametrize("flags", [[], ["--between=diet"], ["--between=diet", "--average"]])
@pytest.mark.parametrize("numbered", [False, True])
def test_trials_under_an_unknown_name_are_not_subjects(run, flags, numbered):
    lines = ("vp,diet,score\n" + TRIALS).split()
    text = "".join(f"{n or 'id'}," * numbered + f"{line}\n" for n, line in enumerate(lines))
    assert "subject in 'vp'. Name the subjects' column with --subject" in run(text, *flags, code=2)
    assert "13.5 1 4" in run(text, "--subject=vp", "--average")
    assert "(n = 12)" in run(text, "--subject=none", "--between=diet")


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("diet,kg\n" + GROUPS, ["--average"], "with --subject"),
        (WIDE, ["--average"], "each 'subject' has one row"),
        (
            "id,cond,rt,accuracy\n1,a,400,1\n1,b,500,0\n",
            [],
            "'accuracy' and 'rt' could be the score",
        ),
        ("id,age,pre,post\n1,20,3,4\n2,31,2,5\n", [], "'age' holds numbers, but may be no score"),
        ("id,diet,a,b\n1,1,9,8\n2,1,7,9\n3,2,6,8\n4,2,5,9\n", [], "'diet' holds numbers"),
        ("diet,kg\n" + GROUPS + "\uff59,7\n", [], "differ only in how they are typed"),
        ("vp,pre,post\n1,3,4\n2,2,5\n3,4,4\n", [], "'vp' holds numbers"),
        ("id,pre,pre\n1,3,4\n2,2,5\n", [], "2 columns are called 'pre'"),
        ("subject,participant,a,b\n1,x,1,2\n1,y,3,5\n", [], "could be the participant"),
        (WIDE + "All,15,25,40\n", [], "'All' looks like a summary"),
        (WIDE, ["--between=column"], "add --subject none"),
        (LONG + "a,NA,1\n" + "".join(ROWS), ["--score=recall"], "no level of 'size'"),
        (WIDE, ["--keep=subject=z"], "--keep leaves no row"),
    ],
)
def test_a_table_with_two_readings(run, text, flags, message):
    assert message in run(text, *flags, code=2)


@pytest.mark.parametrize("missing", ["NA", "", "#NULL!"])
def test_a_missing_group_is_no_group(run, missing):
    output = run(f"diet,kg\n{GROUPS}{missing},9\n{missing},7\n")
    assert "diet univariate 13.5 1 4" in output
    assert "Left out: line 8 (no diet); line 9 (no diet)" in output


def test_any_role_can_be_switched_off(run):
    text = "id,group,pre,post\n1,1,3,4\n2,1,2,5\n3,2,4,9\n4,2,3,6\n5,2,1,7\n"
    output = run(text, "--between", "none")
    assert "Columns not used: group" in output
    assert "group × column" not in output


@pytest.mark.parametrize("header", ["DistributionChannel", "Notes", "Participant Browser"])
def test_what_was_noted_on_the_side_is_no_factor(run, header):
    lines = zip(WIDE.split(), [header, *"xxyyy"], strict=True)
    assert F in run("".join(f"{line},{cell}\n" for line, cell in lines))


def test_a_second_header_loses_nobody(run):
    assert run(WIDE.replace("c,", "subject,2,6,24\nc,")) == run(WIDE)


def test_rows_are_chosen_with_keep(run):
    rows = "".join(f"test,{row}wait,a,2,continue\n" for row in ROWS)
    assert F in run(f"screen,{LONG}{rows}", "--score=recall", "--keep", "screen=test")


@pytest.mark.slow
def test_a_reader_that_stops_early_causes_no_traceback(tmp_path):
    (tmp_path / "t.csv").write_text(WIDE)
    code = "import sys, learnability.cli; sys.exit(learnability.cli.main())"
    command = [sys.executable, "-c", code, "analyse", tmp_path / "t.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
