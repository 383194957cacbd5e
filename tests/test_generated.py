import re
import runpy

import pytest
from projects import ROOT

GENERATED = runpy.run_path(str(ROOT / "tools/generate.py"))["GENERATED"]


@pytest.mark.parametrize("path", GENERATED)
def test_a_generated_file_is_up_to_date(path):
    assert (ROOT / path).read_text() == GENERATED[path](), "run: python tools/generate.py"


def test_the_reber_strings_come_from_their_generator_and_obey_the_grammar():
    # The same language, written independently as a regular expression.
    language = re.compile("B(TS*X(S|XT*V(PXT*V)*(V|PS))|PT*V(PXT*V)*(V|PS))E")
    for name, text in runpy.run_path(str(ROOT / "examples/reber/generate.py"))[
        "generate"
    ]().items():
        assert (ROOT / "examples/reber/config" / name).read_text() == text
        strings = [line.split("\t")[0].replace(" ", "") for line in text.splitlines()]
        assert {bool(language.fullmatch(s)) for s in strings} == {name != "ungrammatical.txt"}
