"""What an earlier release stored is never made again. A failure here needs a new version."""

import shutil
import subprocess

import h5py
import numpy as np
import pandas as pd
import pytest
from projects import BIN, ROOT, snakemake
from runs import positions

from learnability.commands.verify import PROCEDURES
from learnability.engine.learning.recompute import recompute, stored_procedure
from learnability.engine.storage.hdf5 import read_record
from learnability.engine.storage.provenance import digest
from learnability.project.plan import make_plan

RELEASE, SECOND = (ROOT / f"tests/data/release-{number}" for number in (1, 2))
STORED = sorted(RELEASE.glob("*/results/**/*.h5"))
LONGER = (
    "studies={coded: {training: {epochs: 60}}, localist: {training: {epochs: 25}}, "
    "verbs: {mcmc: {iterations: 150}}}"
)


def assert_same_arrays(made, path):
    """Weights repeat on any CPU. Draws go through the CPU's own exp and log."""
    stored = read_record(path).arrays
    assert made.keys() == stored.keys()
    for name, array in stored.items():
        if name.startswith("draws/"):
            np.testing.assert_allclose(made[name], array, rtol=1e-6)
        else:
            assert np.asarray(made[name]).tobytes() == array.tobytes(), name


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.mark.slow
def test_the_keys_of_both_papers_and_all_their_variants(monkeypatch):
    monkeypatch.chdir(ROOT)
    studies = make_plan().studies.values()
    keys = sorted(
        {(simulation.name, simulation.key) for study in studies for simulation in study.simulations}
    )
    assert digest(keys) == "3015b432fb105466120fc3c3d7919d6fabe646c0cf24ddeb4f6048e91116814d"


@pytest.mark.slow
@pytest.mark.parametrize("path", STORED, ids=lambda path: str(path.relative_to(RELEASE)))
def test_a_whole_result_comes_out_again(path):
    record = read_record(path)
    procedure = stored_procedure(record, PROCEDURES[record.attributes["format"].split()[0]])
    assert_same_arrays(recompute(procedure, lambda share: None), path)


@pytest.mark.slow
def test_an_old_project_retrains_nothing_and_its_checkpoints_carry_on(tmp_path):
    folder = shutil.copytree(RELEASE / "project", tmp_path / "project")
    learned = {path: path.read_bytes() for path in folder.glob("results/**/*.h5")}
    tables = {path: read(path) for path in folder.glob("results/[cl]*/*.csv*")}
    assert (len(learned), len(tables)) == (7, 28)
    snakemake(folder, "results/coded/table1.csv", "results/localist/table1.csv")
    assert [path for path in learned if path.read_bytes() != learned[path]] == []
    for path, old in tables.items():  # a later release may add columns, after the old ones
        assert read(path).iloc[:, : old.shape[1]].equals(old), path

    longer = [path.relative_to(RELEASE / "longer") for path in RELEASE.glob("longer/**/*.h5")]
    done = snakemake(folder, *longer, "--config", LONGER)
    assert sorted(positions("resumed", done.stdout).values()) == [960, 1008, 1100]
    for path in longer:
        assert_same_arrays(read_record(folder / path).arrays, RELEASE / "longer" / path)
        with h5py.File(folder / path) as new, h5py.File(RELEASE / "longer" / path) as old:
            assert new.attrs["key"] == old.attrs["key"]


@pytest.mark.slow
def test_a_project_with_other_learners_and_replicas_retrains_nothing(tmp_path):
    folder = shutil.copytree(SECOND / "project", tmp_path / "project")
    learned = {path: path.read_bytes() for path in folder.glob("results/**/*.h5")}
    tables = {path: read(path) for path in folder.glob("results/*/*.csv*")}
    assert (len(learned), len(tables)) == (16, 45)
    snakemake(folder, "replicas", *(path.relative_to(folder) for path in tables))
    assert [path for path in learned if path.read_bytes() != learned[path]] == []
    for path, old in tables.items():
        assert read(path).iloc[:, : old.shape[1]].equals(old), path
    done = subprocess.run(
        [BIN / "learnability", "verify", folder, "--recompute", "*.h5"], capture_output=True
    )
    assert done.stdout.count(b"same bits") == len(learned), done.stdout + done.stderr
