"""A user's files are watched however they are imported, and no others are."""

import hashlib
import sys
from pathlib import Path

import pytest

from learnability import InputError, run_study
from learnability.learners import user_code

HERE = "import sys, pathlib; here = pathlib.Path(__file__).parent\n"
SIGN = "def sign():\n    return helper.SIGN\n"
LATE = "def sign():\n    {}\n    import helper\n    return helper.SIGN\n"
LEARNER = """
import learnability

class Mine(learnability.Learner):
    def __init__(self, vocabulary, seed):
        {}

    def learn(self, words):
        {}

    def familiarity(self, words):
        return sign()
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    user_code.forget()
    sys.modules.pop("helper", None)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def fresh_hash(reference="mine:sign"):
    user_code.forget()
    return user_code.source_hash(reference)


def familiarities(*models):
    learners = {f"x{n}": {"model": model} for n, model in enumerate(models)}
    found = run_study(patterns="a b", seeds=1, learners=learners, controls=False, progress=False)
    return found.familiarity["familiarity"].tolist()


@pytest.mark.parametrize(
    ("text", "helper"),
    [
        ("import helper\n" + SIGN, "helper.py"),
        (LATE.format("pass"), "helper.py"),
        (HERE + "sys.path.insert(0, str(here / 'a/b'))\nimport helper\n" + SIGN, "a/b/helper.py"),
        (HERE + "sys.path.append('lib')\nimport helper\n" + SIGN, "lib/helper.py"),
        (HERE + "sys.path.append('lib')\nimport helper\nsys.path.pop()\n" + SIGN, "lib/helper.py"),
        (HERE + "sys.path.append('lib')\nimport helper\n" + SIGN, "lib/helper/__init__.py"),
        (HERE + LATE.format("sys.path.append('lib')"), "lib/helper.py"),
        (HERE + "sys.path.append('../lab')\nimport helper\n" + SIGN, "../lab/helper.py"),
        (HERE + "sys.path.append('../lab')\n" + LATE.format("pass"), "../lab/helper.py"),
        ("import importlib\nhelper = importlib.import_module('helper')\n" + SIGN, "helper.py"),
        ("helper = __import__('helper')\n" + SIGN, "helper.py"),
        ("from lib import *\n" + SIGN, "lib/helper.py"),
    ],
)
def test_a_file_that_it_imports_is_watched_and_recorded_and_no_other(text, helper):
    write({"mine.py": text, helper: "SIGN = 1", "other.py": "", "notes/more.py": ""})
    if "*" in text:
        write({"lib/__init__.py": "__all__ = ['helper']"})
    before = fresh_hash()
    assert user_code.load("mine:sign")() == 1
    assert user_code.unwatched() == []
    write({"other.py": "edited = 1", "notes/more.py": "edited = 1"})
    assert fresh_hash() == before
    write({helper: "SIGN = 2"})
    assert fresh_hash() != before
    assert user_code.load("mine:sign")() == 2
    recorded = user_code.sources(["mine:sign"])
    assert "SIGN = 2" in recorded.values() and not any("lab" in name for name in recorded)


@pytest.mark.parametrize(
    "expression",
    [
        "importlib.import_module('lib.' + 'helper').SIGN",
        "importlib.import_module('.helper', 'lib').SIGN",
        "__import__('lib', fromlist=['helper']).helper.SIGN",
        "runpy.run_path('lib/helper.py')['SIGN']",
        "exec(open('lib/helper.py').read(), names := {}) or names['SIGN']",
    ],
)
def test_if_the_text_does_not_say_which_file_all_of_the_projects_are_watched(expression):
    others = {"env/pyvenv.cfg": "", "env/x.py": "", "results/x.py": "", "draft.py": "not ( Python"}
    text = f"import importlib, runpy\ndef sign():\n    return {expression}"
    write({"mine.py": text, "lib/helper.py": "SIGN = 1", **others})
    assert list(user_code.sources(["mine:sign"])) == ["draft.py", "lib/helper.py", "mine.py"]
    assert user_code.load("mine:sign")() == 1


def test_a_file_that_cannot_be_foreseen_is_named():
    write(
        {"mine.py": HERE + LATE.format("sys.path.append('../lab')"), "../lab/helper.py": "SIGN=1"}
    )
    user_code.load("mine:sign")()
    assert user_code.unwatched() == [Path("../lab/helper.py").resolve()]


def test_a_plain_import_has_the_hash_that_stored_results_hold():
    files = {
        "helper.py": "SIGN = 1",
        "mine.py": "import json, numpy, learnability, helper\n" + SIGN,
    }
    write(files | {"old/helper.py": ""})
    assert fresh_hash() == hashlib.sha256("".join(map("".join, files.items())).encode()).hexdigest()


@pytest.mark.parametrize("adding", ["insert(0, str(here))", "append(str(here))"])
def test_two_learners_cannot_be_given_one_anothers_helper(adding):
    text = HERE + f"sys.path.{adding}\nimport helper\n" + SIGN + LEARNER.format("pass", "pass")
    write({"a/mine.py": text, "a/helper.py": "SIGN = 1", "a/twin.py": text})
    write({"b/mine.py": text, "b/helper.py": "SIGN = 2"})
    assert familiarities("a.mine:Mine", "a.twin:Mine") == [1, 1]
    assert familiarities("b.mine:Mine") == [2]
    with pytest.raises(InputError, match=r"could mean .*a/helper.py or .*b/helper.py"):
        familiarities("a.mine:Mine", "b.mine:Mine")


@pytest.mark.parametrize(
    ("opening", "making", "learning"),
    [
        ("os.chdir('tool')", "pass", "pass"),
        ("", "os.chdir('tool')", "pass"),
        ("", "pass", "os.chdir('tool')"),
        ("", "pass", "os.mkdir('gone'); os.chdir('gone'); os.rmdir('../gone')"),
    ],
)
def test_a_learner_that_changes_folder_does_not_move_the_project(opening, making, learning):
    text = f"import os\n{opening}\nsign = lambda: 1" + LEARNER.format(making, learning)
    write({"mine.py": text, "tool/data": ""})
    before = Path.cwd()
    assert familiarities("mine:Mine") == [1] and Path.cwd() == before


def test_one_that_counts_on_staying_there_is_told():
    write({"mine.py": "import os" + LEARNER.format("os.chdir('tool')", "os.stat('data')")})
    write({"tool/data": ""})
    with pytest.raises(InputError, match="each call starts in the project's folder"):
        familiarities("mine:Mine")
