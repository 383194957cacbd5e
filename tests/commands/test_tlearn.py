"""Both networks, and the command, against what the Unix tlearn program wrote."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest

from learnability.cli import main
from learnability.commands import tlearn
from learnability.learners.srn import plain, training

RECORDED = Path(__file__).parents[1] / "data" / "tlearn"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Work in a copy of a project that has none of its recorded results."""

    def enter(name):
        for suffix in ("cf", "data", "teach", "reset", "0.wts"):
            for path in (RECORDED / name).glob(f"{name}.{suffix}"):
                shutil.copy(path, tmp_path)
        monkeypatch.chdir(tmp_path)

    return enter


def run(options):
    return main(["tlearn", *options.split()])


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new, 1))


def weights(path):
    return np.loadtxt(path, skiprows=1)


@pytest.mark.slow
@pytest.mark.parametrize("network", ["kernel", "plain"])
@pytest.mark.parametrize("name", ["axb", "words", "entropy", "xor"])
def test_recorded_commands_give_the_recorded_results(name, network, project, capsys, monkeypatch):
    project(name)
    if network == "plain":
        monkeypatch.setattr(training, "train_patterns", plain.train_patterns)
        monkeypatch.setattr(
            training,
            "predict",
            lambda weights, codes, rows, resets: plain.predict_patterns(
                weights, codes[rows], resets
            ),
        )
    for line in (RECORDED / name / "commands.txt").read_text().splitlines():
        command, _, output = line.partition(" > ")
        assert main(command.split()) == 0
        printed = capsys.readouterr().out
        if output:
            recorded = RECORDED / name / output
            assert len(printed) == len(recorded.read_text())
            difference = np.loadtxt(io.StringIO(printed)) - np.loadtxt(recorded)
            assert abs(difference).max() < 0.0011  # one in the last printed place
    for recorded in (RECORDED / name).glob("*.wts"):
        np.testing.assert_allclose(weights(recorded.name), weights(recorded), rtol=0, atol=2e-4)


def test_weights_are_written_exactly_as_tlearn_writes_them(project):
    project("words")
    shutil.copy(RECORDED / "words/words.6000.wts", "saved")
    assert run("-f words -l saved -s 0") == 0
    assert Path("words.6000.wts").read_bytes() == Path("saved").read_bytes()


def test_an_earlier_file_is_kept_and_a_seed_repeats(project, monkeypatch):
    project("xor")
    written = []
    for seed in (1, 2, 3, 3):
        assert run(f"-f xor -s 50 -m 0.9 -S {seed}") == 0
        written.append(Path("xor.50.wts").read_bytes())
        monkeypatch.setattr(tlearn, "WEIGHT_UPDATES_A_PIECE", 4000 * len(written))
    assert len(set(written)) == 3
    assert [path.read_bytes() for path in sorted(Path().glob("*.bak"))] == written[:2]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("xor.teach", "distributed\n4\n0\n1\n1\n0\n"),
        ("xor.teach", "distributed\n3\n0 0\n1 1\n3 0\n"),
        ("xor.data", "\ufeffDistributed \r\n4\r\n\r\n0\t0\r\n 1.  0\r\n0 1\r\n1 1"),
        ("xor.data", "distributed\r4\r0 0\r1 0\r0 1\r1 1\r"),
    ],
)
def test_other_spellings_of_a_project_train_alike(name, text, project):
    project("xor")
    Path(name).write_bytes(text.encode())
    assert run("-f xor -l xor.0.wts -s 4000 -r 0.5 -m 0.9") == 0
    recorded = weights(RECORDED / "xor/xor.4000.wts")
    np.testing.assert_allclose(weights("xor.4000.wts"), recorded, rtol=0, atol=2e-4)


@pytest.mark.parametrize("senders", ["i1-i6,37-66", "37-66,i1-i3,0,i4-i6"])
def test_one_list_may_have_inputs_and_nodes(senders, project):
    project("axb")
    assert run("-f axb -l axb.0.wts -s 50") == 0
    expected = Path("axb.50.wts").read_bytes()
    edit("axb.cf", "1-30 from 37-66\n", "")
    edit("axb.cf", "from i1-i6", f"from {senders}")
    assert run("-f axb -l axb.0.wts -s 50") == 0
    assert Path("axb.50.wts").read_bytes() == expected


def test_a_localist_pattern_may_list_several_units(project, capsys):
    project("words")
    printed = []
    for text in ("localist\n1\n1, 3-4\n", "distributed\n1\n1 0 1 1 0 0 0 0 0 0 0\n"):
        Path("words.data").write_text(text)
        assert run("-f words -s 3 -V") == 0
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1] != ""


@pytest.mark.parametrize(
    ("suffix", "old", "new", "message"),
    [
        ("cf", "nodes = 31", "nodes = 999999999", "line 2: 'nodes' should be from 1 to 2,000"),
        ("cf", "groups = 0", "groups = 2", "line 7: groups of weights are not supported"),
        ("cf", "1-10 from i1", "1-11 from i1", "line 9: the connection '11 from i1' is not"),
        ("cf", "1-10 from i1", "2-10 from i1", "line 12: the connections end without '1 from i1'"),
        ("cf", "11-21 from 1-10", "11-21 from 1-10 fixed", "line 10: '11-21 from 1-10 fixed'"),
        ("cf", "1. & 1.", ".5 & .5", "line 11: '22-31 from 1-10 = .5 & .5"),
        ("cf", "linear = 22-31", "linear = 11-31", "line 14: linear nodes"),
        ("cf", "linear = 22-31\n", "", "line 11: copy links need one linear node"),
        ("cf", "selected", "bipolar", "line 15: 'bipolar = 1-10' is not supported"),
        ("data", "120", "121", "line 2: the count is 121, but 120 follow"),
        ("data", "\n9\n", "\n12\n", "line 4: a unit should be from 1 to 11"),
        ("teach", "\n1 5", "\n1 *", "line 4: don't-care values"),
        ("teach", "\n1 5", "\n5", "line 4: a pattern should be"),
        ("teach", "120\n0 9\n", "119\n", "line 3: the first time stamp should be 0"),
        ("reset", "\n6\n", "\n2\n", "line 4: time stamps should rise"),
        ("0.wts", "\n1.000000\n", "\n0.500000\n", "the weight '22 from 1' is fixed at 1"),
        ("0.wts", "\n0.000000\n", "\n", "after 1332 weights; this network has 1333"),
        ("0.wts", "\n0.000000\n", "\nnan\n", "line 17: 'nan' should be a number"),
    ],
)
def test_faults_are_refused_with_file_and_line(suffix, old, new, message, project, capsys):
    project("words")
    edit(f"words.{suffix}", old, new)
    assert run("-f words -l words.0.wts -s 5 -X") == 2
    error = capsys.readouterr().err
    assert f"words.{suffix}, line " in error
    assert message in error
    assert not Path("words.5.wts").exists()


def test_other_flags_are_refused_by_name(capsys):
    assert run("-f xor -s 5 -R") == 2
    assert "'-R' is not supported" in capsys.readouterr().err
