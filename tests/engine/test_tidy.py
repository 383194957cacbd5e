import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learnability.engine.storage.tidy import read_tidy, to_csv, write_tidy


def test_names_stay_text_and_numbers_keep_their_bits(tmp_path):
    frame = pd.DataFrame(
        {
            "condition": ["007", "NA", "24", "", "true"],
            "=mine": [0.1 + 0.2, np.nan, -1e-300, 1 / 3, 5],
            "extra": ["1", "2", "3", "4", "05"],
        }
    )
    write_tidy(tmp_path / "t.csv", frame)
    found = read_tidy(tmp_path / "t.csv", text=("condition", "extra"))
    pd.testing.assert_frame_equal(found, frame, check_exact=True)


def test_a_spreadsheet_finds_no_formula():
    cells = ["=1+1", "@SUM(A1)", "-2+3", "+cmd", "-3", "plain"]
    frame = pd.DataFrame({"=h": cells, "kind": pd.Categorical(cells), "x": -1.5})
    header, *rows = csv.reader(io.StringIO(to_csv(frame)))
    assert header == ["'=h", "kind", "x"]
    safe = ["'=1+1", "'@SUM(A1)", "'-2+3", "'+cmd", "-3", "plain"]
    assert rows == [[cell, cell, "-1.5"] for cell in safe]


def test_a_table_with_no_rows(tmp_path):
    write_tidy(tmp_path / "t.csv", pd.DataFrame(columns=["verb", "p"]))
    found = read_tidy(tmp_path / "t.csv", ["verb"])
    assert (list(found), len(found)) == (["verb", "p"], 0)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.text("'=+-@\t\r\n\", 1aé", max_size=4), min_size=1))
def test_any_text_comes_back(tmp_path_factory, words):
    path = tmp_path_factory.getbasetemp() / "t.csv"
    write_tidy(path, pd.DataFrame({"word": words, "n": 1}))
    assert read_tidy(path, ["word"])["word"].tolist() == [
        word.replace("\r\n", "\n").replace("\r", "\n") for word in words
    ]
