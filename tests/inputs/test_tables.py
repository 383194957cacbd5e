import csv
import io
import re

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learnability.errors import InputError
from learnability.inputs import tables
from learnability.inputs import text as plumbing
from learnability.inputs.tables import read_table
from learnability.inputs.text import clean

WORDS = ["NA", "null", "no", "007", "größe"]
CLEAN = "word,score\n" + "".join(f"{word},{n}.5\n" for n, word in enumerate(WORDS))
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(tmp_path, content, expected=("word",), name="t.csv"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, expected)


def values(table):
    word, score = table.require("word"), table.require("score")
    return [(row[word], table.number(row, score)) for row in table.rows]


SAVED_AS = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "Excel's separator line": "sep=;\n" + EUROPEAN,
    "titles with commas": "Study 1, May\nLab, Kyoto\n" + EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "PsychoPy's trailing comma": CLEAN.replace("\n", ",\n"),
    "stray spaces": CLEAN.replace(",", " ,\u00a0"),
    "header case": CLEAN.replace("word,score", "WORD,Score"),
    "empty rows": CLEAN.replace("\n", "\n,\n\n"),
    "title": "My words\n\n" + CLEAN,
    "title as wide as the table": "Words, May\n" + CLEAN,
    "decomposed accents": CLEAN.replace("ö", "o\u0308"),
    "an empty column": CLEAN.replace(",", ",,"),
    "R's row numbers": '"","word","score"\n'
    + "".join(f'"{n + 3}","{word}",{n}.5\n' for n, word in enumerate(WORDS)),
    "unused columns with one name, or none": CLEAN.replace(",", ",x,x,").replace(
        "word,x,x,", "word,a,A,"
    ),
    "a column of notes with no header": CLEAN.replace(",", ",x,").replace("word,x,", "word,,"),
    "E-DataAid's export": ("C:\\data\\all.emrg2\r\n" + CLEAN.replace(",", "\t")).encode("utf-16"),
    "Gorilla's last line": CLEAN + "END OF FILE,\n",
    "a second header in another order": CLEAN.replace(
        "no,2.5\n007,3.5\ngröße,4.5", "score,word\n2.5,no\n3.5,007\n4.5,größe"
    ),
    "write.table": '"word" "score"\n'
    + "".join(f'"{n + 1}" "{w}" {n}.5\n' for n, w in enumerate(WORDS)),
    "R's row names": CLEAN.replace("word,", '"",'),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_as_people_save_it(tmp_path, form):
    assert values(read(tmp_path, SAVED_AS[form])) == [(w, n + 0.5) for n, w in enumerate(WORDS)]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Title"], [], ["Word", "Score"], ["007", 1.5], ["NA", None]]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", ["word"])
    assert values(table) == [("007", 1.5), ("NA", None)]
    assert [row.line for row in table.rows] == [4, 5]


def test_an_spss_file_with_declared_missing_values(tmp_path):
    import pyreadstat

    frame = pd.DataFrame({"Word": ["größe", "007", "NA", "x"], "score": [1.5, 99, None, 2]})
    labels = {"score": {2: "agree"}}
    path = tmp_path / "t.sav"
    pyreadstat.write_sav(frame, path, missing_ranges={"score": [99]}, variable_value_labels=labels)
    assert values(read_table(path)) == [("größe", 1.5), ("007", None), ("NA", None), ("x", 2)]
    for size in 0, 100, -10:
        with pytest.raises(InputError, match=r"cut\.sav"):
            read(tmp_path, path.read_bytes()[:size], name="cut.sav")


@pytest.mark.parametrize("expected", [[], ["word"]])
def test_cells_of_many_lines_keep_the_separator_and_line_numbers(tmp_path, expected):
    page = "<p style='a: 1; b: 2'>\n" + "\tfont: big;\n" * 20
    table = read(tmp_path, f'score,word\n1,"{page}"\n2,5" nail\n', expected)
    assert values(table) == [(clean(page), 1), ('5" nail', 2)]
    assert [row.line for row in table.rows] == [2, 24]


def test_a_value_is_not_taken_for_the_header(tmp_path):
    table = read(tmp_path, "task,key\nfixation,a\nfixation,b\nresponse,c\nend,d\n", ["response"])
    assert table.columns == ["task", "key"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs a header"),
        ("word,score\n", "needs a header"),
        ("word,Word\na,b\n", "line 1: 2 columns are called 'word'"),
        ("word,score\na,1\nb,1,5\n", "line 3: there are 3 cells, but 2 headers"),
        ("1,2\n3,4\n5,6\n", "line 1: '1, 2' looks like data"),
        ('word,score\na,1\n"b,2\nc,3', "line 3: a quotation mark is never closed"),
        (CLEAN.encode("cp1252"), "line 6: this is not UTF-8"),
        ("word,score\na,1".encode("utf-16-le"), "line 1: this is not UTF-8"),
        ("word,score\na,high\n", "line 2: 'score' should be a number"),
        ("word,score\na,inf\n", "should be a number"),
        ("word,score\na,1_0\n", "should be a number"),
        ('word,score\na,"1,234"\n', "could be a decimal or thousands"),
        ("word,points\na,1\n", "no column 'score'. The columns are: word, points"),
    ],
)
def test_a_bad_table_gets_its_place_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"t\.csv.*{re.escape(message)}"):
        values(read(tmp_path, content))


@pytest.mark.parametrize(
    ("cell", "message"), [("-1", "negative"), ("1.5", "fractional"), ("1.000", "thousands")]
)
def test_a_bad_count(tmp_path, cell, message):
    table = read(tmp_path, f"word,n\na,{cell}\n")
    with pytest.raises(InputError, match=f"line 2.*{message}"):
        table.count(table.rows[0], "n")


def test_files_that_cannot_be_read(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="cannot be read"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="not a readable Excel workbook"):
        read(tmp_path, CLEAN, name="t.xlsx")
    for module, limit in (tables, "MAX_ROWS"), (plumbing, "MAX_BYTES"):
        with monkeypatch.context() as patch, pytest.raises(InputError, match="over the limit"):
            patch.setattr(module, limit, 3)
            read(tmp_path, CLEAN)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    st.lists(st.lists(st.text("a7é,;\t|\"' \n", max_size=6), min_size=2, max_size=2), min_size=1),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [["word", "x", "y"], *[["w", *r] for r in rows]]
    )
    table = read(tmp_path_factory.getbasetemp(), text.getvalue())
    assert [[row["x"], row["y"]] for row in table.rows] == [list(map(clean, r)) for r in rows]
