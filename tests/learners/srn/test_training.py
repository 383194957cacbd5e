"""The kernel against the plain network, and its promise of the same bits."""

import hashlib
import os
import shutil
import subprocess
import sys
from copy import deepcopy
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import learnability
from learnability.learners.schedule import Schedule
from learnability.learners.srn import plain, programs, training
from learnability.learners.srn.network import Rule, initial_state
from learnability.learners.streams import Stream, stream, uniform

# Kind of code, its width, hidden units, recurrent, error, order, and whether the context is reset.
CASES = {
    "inoue": ("bits", 6, 30, True, "squared", "shuffled", False),
    "entropy": ("bits", 6, 30, True, "cross_entropy", "cyclic", True),
    "localist": ("localist", 19, 47, True, "squared", "reshuffled", True),
    "wide": ("localist", 70, 100, True, "cross_entropy", "blocked", False),
    "forward": ("real", 17, 3, False, "squared", "reshuffled", False),
}
# Every release must give these. If they change, so does every result that users have published.
PINNED = {
    "inoue": "de28189f34a49d5d",
    "entropy": "4aa581d4550f4b4f",
    "localist": "caa016696fe41eaa",
    "wide": "c39abe718f5bee83",
    "forward": "400622f8ffac1440",
}


def build(case):
    kind, width, hidden, recurrent, error, order, reset = CASES[case]
    bits = stream(1, Stream.RESAMPLING)
    real = uniform(bits, 20 * width).reshape(20, width)
    # The last localist code is silence: no unit is on.
    codes = {"bits": real.round(), "real": real, "localist": np.eye(width + 1, width)}[kind]
    strings = [(bits.random_raw(2 + n % 4) % len(codes)).tolist() for n in range(12)]
    strings[0].append(len(codes) - 1)
    schedule = Schedule(strings, [1, 2] * 6, [0, 1, 2] * 4, order, reset, 2)
    state = initial_state(width, hidden, width, recurrent, 0.5, 3)
    return state, codes.astype(np.float32), schedule, Rule(0.1, 0.3, error)


def flat(state):
    arrays = [*state.weights.arrays(), *state.momentum.arrays(), state.context]
    return np.concatenate([array.ravel() for array in arrays])


def fingerprint(case):
    state, codes, schedule, rule = build(case)
    state = training.train(state, codes, schedule, rule, 0, 1001)
    words, _, resets = schedule.words(0, 1)
    arrays = [flat(state), *training.predict(state.weights, codes, words, resets)]
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]


def fingerprints_elsewhere(cases, **environment):
    command = [sys.executable, __file__, *cases]
    return subprocess.check_output(command, env=os.environ | environment, text=True).split()


@pytest.mark.parametrize("case", CASES)
def test_the_kernel_agrees_with_the_plain_network(case):
    state, codes, schedule, rule = build(case)
    words, following, resets = schedule.words(0, 5)
    expected = plain.train_patterns(state, codes[words], codes[following], resets, rule, 0, 301)
    trained = training.train(state, codes, schedule, rule, 0, 301)
    np.testing.assert_allclose(flat(trained), flat(expected), atol=2e-5)
    ours = training.predict(trained.weights, codes, words, resets)
    theirs = plain.predict_patterns(trained.weights, codes[words], resets)
    np.testing.assert_allclose(np.hstack(ours), np.hstack(theirs), atol=2e-6)


@pytest.mark.parametrize("case", CASES)
def test_pieces_give_the_same_bits_and_leave_their_argument_alone(case, monkeypatch):
    state, *rest = build(case)
    whole = training.train(state, *rest, 0, 3000)
    monkeypatch.setattr(training, "RESHUFFLED_SWEEPS", 150)
    epoch = rest[1].sweeps_per_epoch
    cuts = [0, 0, 1, 2, epoch, 2 * epoch, *np.random.default_rng(1).integers(2000, size=20), 3000]
    for start, stop in pairwise(sorted(cuts)):
        given, copy = state, deepcopy(state)
        state = training.train(given, *rest, start, stop)
        assert flat(given).tobytes() == flat(copy).tobytes()
    assert flat(state).tobytes() == flat(whole).tobytes()


@pytest.mark.parametrize("case", CASES)
def test_the_bits_are_pinned(case):
    assert fingerprint(case) == PINNED[case]


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_other_width_of_vector_gives_the_same_bits(case, monkeypatch):
    other = {8: 16, 16: 8}[programs.widest_lanes()]
    monkeypatch.setattr(training, "widest_lanes", lambda: other)
    assert fingerprint(case) == PINNED[case]


@pytest.mark.parametrize(
    ("cpu", "lanes"),
    [
        ("x86_64 cascadelake +avx2,+avx512f", 16),
        ("x86_64 znver5 +avx2,+avx512f", 16),
        ("x86_64 znver4 +avx2,+avx512f", 8),
        ("x86_64 haswell +avx2,-avx512f", 8),
        ("arm64 apple-m1 ", 8),
    ],
)
def test_wide_vectors_go_to_the_cpus_that_gain_by_them(cpu, lanes, monkeypatch):
    monkeypatch.setattr(programs, "processor", lambda: cpu)
    assert programs.widest_lanes() == lanes


@pytest.mark.slow
def test_a_cpu_without_vector_extensions_gives_the_same_bits_from_its_own_files(tmp_path):
    cases, cache = ["inoue", "entropy", "localist"], {"NUMBA_CACHE_DIR": str(tmp_path)}
    fingerprints_elsewhere(["inoue"], **cache)
    ours = {path: path.read_bytes() for path in tmp_path.rglob("*.nb[ic]")}
    theirs = fingerprints_elsewhere(cases, NUMBA_CPU_NAME="generic", **cache)
    assert theirs == [PINNED[case] for case in cases]
    assert ours and all(path.read_bytes() == ours[path] for path in ours)


@pytest.mark.slow
def test_an_edit_to_the_kernel_is_never_hidden_by_the_cache(tmp_path):
    shutil.copytree(Path(learnability.__file__).parent, tmp_path / "learnability")
    environment = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    before = fingerprints_elsewhere(["forward"], **environment)
    assert list(tmp_path.glob("cache/**/*.nbc"))
    with (tmp_path / "learnability/learners/srn/kernel.py").open("a") as kernel:
        kernel.write("LN2 = 0.7\n")
    assert fingerprints_elsewhere(["forward"], **environment) != before


def test_the_logistic_is_accurate_and_clamped():
    weights = initial_state(1, 1, 1, False, 0.0, 1).weights
    weights.input_hidden[:] = 1
    net = np.linspace(-12, 12, 100_001, dtype=np.float32)[:, None]
    hidden, _ = training.predict_patterns(weights, net, np.zeros(len(net), dtype=bool))
    np.testing.assert_allclose(hidden, 1 / (1 + np.exp(-net.astype(float).clip(-10, 10))), 4e-7)


@pytest.mark.parametrize("case", ["inoue", "localist"])
def test_momentum_of_silent_units_never_becomes_denormal(case):
    state, codes, schedule, _ = build(case)
    rule = Rule(0.1, 0.9)
    state = training.train(state, codes, schedule, rule, 0, 500)
    state = training.train(
        state, codes, Schedule([[1]], [1], [0], "blocked", True, 1), rule, 0, 10**5
    )
    sizes = abs(flat(state))
    assert sizes[sizes > 0].min() >= np.finfo(np.float32).smallest_normal


def test_the_weights_from_an_unheard_localist_word_never_change():
    state, codes, _, rule = build("localist")
    schedule = Schedule([[0, 1, 2]], [1], [0], "shuffled", False, 1)
    trained = training.train(state, codes, schedule, rule, 0, 1000)
    changed = (trained.weights.input_hidden != state.weights.input_hidden).any(axis=1)
    assert np.flatnonzero(changed).tolist() == [0, 1, 2]


def test_sizes_and_indices_are_checked_before_the_kernel_runs():
    state, codes, schedule, rule = build("inoue")
    with pytest.raises(ValueError, match="from 0 to 2"):
        training.train(state, codes[:3], schedule, rule, 0, 1)
    with pytest.raises(ValueError, match="6 units"):
        training.train(state, codes[:, :5], schedule, rule, 0, 1)
    with pytest.raises(ValueError, match="from sweep 2 to sweep 1"):
        training.train(state, codes, schedule, rule, 2, 1)
    with pytest.raises(ValueError, match="from 0 to 19"):
        training.predict(state.weights, codes, [-1], [False])
    with pytest.raises(ValueError, match="one reset"):
        training.predict(state.weights, codes, [0, 1], [False])


if __name__ == "__main__":
    print(*map(fingerprint, sys.argv[1:]))
