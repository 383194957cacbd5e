import hashlib
import json
import shutil

import h5py
import numpy as np
import pytest
from projects import ROOT

from learnability.commands.verify import PROCEDURES
from learnability.engine.learning.recompute import stored_procedure
from learnability.engine.storage import hdf5
from learnability.engine.storage.crate import check_files
from learnability.engine.storage.hdf5 import (
    DamagedError,
    Record,
    read_arrays,
    read_record,
    write_record,
)
from learnability.errors import InputError
from learnability.learners.srn import SRN
from learnability.verbs.posterior_file import read_posterior, read_theta

# Written by the first release. Never make these again: later releases must go on reading them.
FORMAT_1 = ROOT / "tests/data/format-1"
NETWORK = FORMAT_1 / "results/frames/networks/all/seed-1.h5"
CHAIN = FORMAT_1 / "results/verbs/chains/chain-1.h5"


@pytest.fixture
def path(tmp_path):
    arrays = {"weights/a": np.arange(6, dtype=np.float32).reshape(2, 3), "none": np.empty((0, 3))}
    write_record(tmp_path / "a.h5", Record({"key": "k", "settings": {"ä": [1, None]}}, arrays))
    return tmp_path / "a.h5"


def test_plain_h5py_reads_what_was_written(path):
    with h5py.File(path) as file:
        assert file["weights/a"].dtype == np.float32
        assert file["weights/a"][()].tolist() == [[0, 1, 2], [3, 4, 5]]
        assert json.loads(file.attrs["settings"]) == {"ä": [1, None]}
    record = read_record(path)
    assert record.attributes == {"format_version": 1, "key": "k", "settings": {"ä": [1, None]}}
    assert record.arrays["none"].shape == (0, 3)
    data = path.read_bytes()
    assert data.split()[2].decode() == hashlib.sha256(data[512:]).hexdigest()


def test_any_flipped_bit_or_lost_end_is_noticed(path):
    whole, chance = path.read_bytes(), np.random.default_rng(1)
    for place in (0, 511, 512, len(whole) - 1, *chance.integers(len(whole), size=50)):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for damaged in (flipped, whole[:place]):
            path.write_bytes(damaged)
            with pytest.raises(DamagedError, match=r"a\.h5 is damaged"):
                read_record(path)


def test_another_key_or_a_later_format_is_refused(path, monkeypatch):
    with pytest.raises(InputError, match="other settings, inputs or code"):
        read_arrays(path, "another")
    with monkeypatch.context() as later:
        later.setattr(hdf5, "FORMAT_VERSION", 2)
        write_record(path, Record({}, {}))
    with pytest.raises(hdf5.NewerFormatError, match="Upgrade"):
        read_record(path)


def test_version_1_results_are_read():
    network = SRN([], 1)
    network.restore(read_record(NETWORK).arrays)
    assert list(network.earlier) == [0, 1, 2]
    with h5py.File(NETWORK) as file:
        assert np.array_equal(network.now.weights.context_hidden, file["weights/context_hidden"])
        assert np.array_equal(network.earlier[2].output_bias, file["snapshots/output_bias"][2])
    alpha, beta = (read_record(CHAIN).arrays[f"draws/{name}"] for name in ("alpha", "beta"))
    with (FORMAT_1 / "results/verbs/posterior.nc").open("rb") as file:
        posterior, (theta,) = read_posterior(file), read_theta(file)
    assert (alpha.shape, beta.shape) == ((10,), (10, 3))
    assert np.array_equal(posterior.alpha[0], alpha)
    assert np.array_equal(posterior.beta[0], beta)
    assert np.allclose(theta.sum(axis=-1), 1)


@pytest.mark.parametrize(("kind", "result"), [("network", NETWORK), ("chain", CHAIN)])
def test_version_1_checkpoints_carry_on_to_their_results(kind, result):
    saved, end = read_record(FORMAT_1 / f"{kind}-checkpoint.h5"), read_record(result)
    procedure = stored_procedure(end, PROCEDURES[kind])
    assert saved.attributes["position"] < procedure.total
    procedure.restore(saved.arrays)
    procedure.advance(saved.attributes["position"], procedure.total)
    made = procedure.result()
    assert made.keys() == end.arrays.keys()
    for name in made.keys() - {"inputs"}:  # draws have the same bits on one type of CPU only
        np.testing.assert_allclose(made[name], end.arrays[name], 0 if kind == "network" else 1e-6)


def test_a_version_1_crate_is_checked(tmp_path):
    results = shutil.copytree(FORMAT_1 / "results", tmp_path / "results")
    check = check_files(results)
    assert (check.changed, check.missing, check.unlisted) == ([], [], [])
    assert "verbs/posterior.nc" in check.sound
    (results / "verbs/posterior.nc").write_bytes(b"")
    assert check_files(results).changed == ["verbs/posterior.nc"]
