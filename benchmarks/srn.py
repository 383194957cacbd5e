"""How fast the SRN kernel trains, as ratios in one run: `python benchmarks/srn.py`.

Writes benchmarks/results/srn.csv. A ratio is baseline / ours, so above 1 the kernel is ahead.
Everything runs on one core. A figure is the best CPU time of its turns, which the two sides
take alternately, after compiling.
"""

import csv
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from learnability.engine.learning.procedure import PIECE_SECONDS
from learnability.learners.schedule import Schedule
from learnability.learners.srn import training
from learnability.learners.srn.network import Rule, initial_state
from learnability.learners.srn.training import train

RESULTS = Path(__file__).parent / "results" / "srn.csv"
RULE = Rule(rate=0.1, momentum=0.3)
NETWORKS = 12
UNROLL = 4  # of 1, 2, 4, 8 and 16, the best for JAX's scan on 6-30-6
# Inputs (and outputs), and hidden units.
SHAPES = [(6, 30), (64, 30), (19, 47), (150, 150), (1000, 300)]

SMALLEST_SCRIPT = """
import h5py, numba
@numba.njit(cache=True)
def double(x): return 2 * x
double(1)
"""
TRAINING_SCRIPT = """
import h5py, numpy
from learnability.learners.srn import network, training
from learnability.learners import schedule
strings = schedule.Schedule([[0, 1, 2]], [1], [0], "shuffled", False, 1)
state = network.initial_state(6, 30, 6, True, 0.1, 1)
training.train(state, numpy.eye(6), strings, network.Rule(0.1, 0.3), 0, 1)
"""

Row = tuple[str, float, float, str]


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def race(ours: Callable, baseline: Callable, scale: float, turns: int = 9) -> tuple[float, float]:
    def seconds(work: Callable) -> float:
        began = cpu_time()
        work()
        return cpu_time() - began

    times = [(seconds(ours), seconds(baseline)) for _ in range(1 + turns)]
    return tuple(np.min(times[1:], axis=0) * scale)


def language(width: int) -> tuple[np.ndarray, Schedule]:
    """Random four-word strings: 6-bit codes for a width of 6, and otherwise localist."""
    codes = (np.arange(64)[:, None] >> np.arange(6)) & 1 if width == 6 else np.eye(width)
    types = max(72, width)
    strings = np.random.default_rng(1).integers(len(codes), size=(types, 4)).tolist()
    schedule = Schedule(strings, [1] * types, [0] * types, "shuffled", False, 1)
    return codes.astype(np.float32), schedule


def against_jax(width: int, hidden: int) -> Row:
    """The kernel runs as many sweeps in a call as in real training. JAX's networks share them."""
    import jax
    import srn_jax

    codes, schedule = language(width)
    states = [initial_state(width, hidden, width, True, 0.1, seed) for seed in range(NETWORKS)]
    schedules = [replace(schedule, seed=seed) for seed in range(NETWORKS)]
    short, long = (partial(train, states[0], codes, schedule, RULE, 0, n) for n in (100, 2100))
    sweeps = int(PIECE_SECONDS * 2000 / np.diff(race(short, long, 1, 2))[0])
    sweeps -= sweeps % NETWORKS
    epochs = sweeps // NETWORKS // schedule.sweeps_per_epoch + 1
    streams = np.array([each.words(0, epochs)[:2] for each in schedules], dtype=np.int32)
    stacked, trainer = srn_jax.stack(states), srn_jax.trainer(codes, RULE, UNROLL)

    def theirs(stop: int = sweeps // NETWORKS) -> tuple:
        return jax.block_until_ready(trainer(stacked, streams[:, 0, :stop], streams[:, 1, :stop]))

    ours = partial(train, states[0], codes, schedule, RULE, 0, sweeps)
    early = [train(s, codes, each, RULE, 0, 100) for s, each in zip(states, schedules, strict=True)]
    for our, their in zip(srn_jax.stack(early)[0], theirs(100)[0], strict=True):
        np.testing.assert_allclose(our, their, atol=1e-5)
    name = f"{width}-{hidden}-{width}{'' if width == 6 else ' localist'} against JAX unrolled"
    return name, *race(ours, theirs, 1e9 / sweeps, turns=3), "ns per sweep"


def wide_against_narrow(width: int, hidden: int) -> Row:
    """Vectors of 16 numbers against those of 8, whichever this CPU would be given."""
    codes, schedule = language(width)
    state = initial_state(width, hidden, width, True, 0.1, 1)
    sweeps = 2 * 10**8 // (hidden * (hidden + 2 * width))

    def run(lanes: int) -> None:
        with patch.object(training, "widest_lanes", lambda: lanes):
            train(state, codes, schedule, RULE, 0, sweeps)

    times = race(partial(run, 16), partial(run, 8), 1e9 / sweeps, turns=10)
    return f"{width}-{hidden}-{width} on 16 lanes against 8", *times, "ns per sweep"


def against_itself() -> Iterator[Row]:
    """Ratios near 1 show that reshuffling, and momentum that dies away, cost little."""
    sweeps, turns = 100_000, 30
    codes, schedule = language(6)
    state = initial_state(6, 30, 6, True, 0.1, 1)
    shuffled, reshuffled = (
        partial(train, state, codes, each, RULE, 0, sweeps)
        for each in (schedule, replace(schedule, order="reshuffled"))
    )
    yield (
        "reshuffled against shuffled",
        *race(reshuffled, shuffled, 1e9 / sweeps, turns),
        "ns per sweep",
    )

    for width in (6, 64):
        # Inputs that were once on and now stay off: their momentum decays toward denormals.
        codes, schedule = language(width)
        few = Schedule([[0, 1, 2, 3]], [1], [0], "shuffled", False, 1)
        rule, fresh = Rule(0.1, 0.9), initial_state(width, 30, width, True, 0.1, 1)
        old = train(train(fresh, codes, schedule, rule, 0, sweeps), codes, few, rule, 0, 5_000_000)
        late, early = (partial(train, each, codes, few, rule, 0, sweeps) for each in (old, fresh))
        name = f"{width}-30-{width} after 5 million sweeps against fresh"
        yield name, *race(late, early, 1e9 / sweeps, turns), "ns per sweep"


def warm_start() -> Row:
    with TemporaryDirectory() as folder:
        runs = []
        for name, text in (("ours.py", TRAINING_SCRIPT), ("least.py", SMALLEST_SCRIPT)):
            Path(folder, name).write_text(text)
            runs.append(partial(subprocess.run, [sys.executable, Path(folder, name)], check=True))
        return "warm start against h5py and one numba function", *race(*runs, 1e3), "ms"


def measure() -> Iterator[Row]:
    for shape in SHAPES:
        yield against_jax(*shape)
    for shape in SHAPES[:3]:
        yield wide_against_narrow(*shape)
    yield from against_itself()
    yield warm_start()


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # before JAX sizes its thread pool
    rows = [("case", "ours", "baseline", "unit", "ratio")]
    for case, ours, baseline, unit in measure():
        rows.append((case, f"{ours:.0f}", f"{baseline:.0f}", unit, f"{baseline / ours:.2f}"))
        print(*rows[-1], sep="\t", flush=True)
    RESULTS.parent.mkdir(exist_ok=True)
    with RESULTS.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
