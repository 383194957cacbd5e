"""Why Inoue's networks get worse with long training: `python benchmarks/long_training.py results`.

Tests the stored networks at set size 24, trains and tests controls with the same seeds, and writes
benchmarks/results/long_training.csv. docs/long-training.md explains the result. The columns are:

- `trained`, `novel`: the percentage of strings whose last word is predicted exactly, in the
  workflow's test order. For the run `default` these equal the workflow's scores.
- `own_order`: the same for the training strings in the first epoch's order, on a second pass.
- `saturated`: the percentage of hidden activations below 0.01 or above 0.99, in the test `trained`.
- `input_hidden`, `context_hidden`, `hidden_output`: the root mean square of each weight matrix.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import pairwise, product
from pathlib import Path

import h5py
import numba
import numpy as np
import pandas as pd
from scipy.stats import ttest_rel

from learnability.learners.schedule import Schedule
from learnability.learners.srn import plain
from learnability.learners.srn.network import NET_LIMIT, Rule, State, Weights, initial_state
from learnability.learners.srn.training import train
from learnability.learners.streams import Stream, permutation, stream

RESULTS = Path(__file__).parent / "results" / "long_training.csv"
SEEDS = range(1, 13)
PEAK = 5_000  # the last epoch at which the stored networks do best; caps start here
EPOCHS = (1_000, PEAK, 20_000, 50_000)  # when every network is tested
ALL_EPOCHS = (*EPOCHS, 100_000, 200_000)
EPOCHS_BETWEEN_CAPS = 100
MATRICES = ("input_hidden", "context_hidden", "hidden_output")

Array = np.ndarray
Tested = Iterator[tuple[int, Weights]]  # a network's weights at each tested epoch
compiled = numba.njit(fastmath={"reassoc", "contract"}, error_model="numpy")


@dataclass(frozen=True)
class Network:
    """One stored network: how it began, what it heard, and its weights by epoch."""

    start: State
    codes: Array
    schedule: Schedule
    rule: Rule
    snapshots: dict[int, Weights]


def read(path: Path) -> Network:
    with h5py.File(path, "r") as file:
        inputs, settings = json.loads(file["inputs"][()]), json.loads(file.attrs["settings"])
        seed, epochs = int(file.attrs["seed"]), file["snapshots/epochs"][()].tolist()
        arrays = [file["snapshots"][field.name][()] for field in fields(Weights)]
    codes = np.array(inputs["codes"])
    bits = codes.shape[1]
    return Network(
        initial_state(bits, settings["hidden"], bits, True, settings["weight_limit"], seed),
        codes,
        Schedule(inputs["strings"], inputs["repeats"], inputs["frames"], "shuffled", False, seed),
        Rule(settings["rate"], settings["momentum"]),
        {epoch: Weights(*each) for epoch, *each in zip(epochs, *arrays, strict=True)},
    )


def size(matrix: Array) -> float:
    """The root mean square."""
    return float(np.sqrt(np.mean(np.square(matrix, dtype=float))))


def widened(weights: Weights, scale: float = 1) -> Weights:
    """A copy in float64."""
    return Weights(*(scale * array.astype(float) for array in weights.arrays()))


def stored(network: Network) -> Tested:
    return ((epoch, network.snapshots[epoch]) for epoch in ALL_EPOCHS)


def in_float32(
    network: Network,
    order: str = "shuffled",
    capped: tuple[str, ...] = (),
    epochs: tuple[int, ...] = EPOCHS,
) -> Tested:
    """Train on the kernel. A capped matrix that outgrows its size at PEAK is scaled back to it."""
    state, schedule = network.start, replace(network.schedule, order=order)
    for begin, end in pairwise(range(0, epochs[-1] + 1, EPOCHS_BETWEEN_CAPS)):
        sweeps = begin * schedule.sweeps_per_epoch, end * schedule.sweeps_per_epoch
        state = train(state, network.codes, schedule, network.rule, *sweeps)
        for name in capped if end > PEAK else ():
            matrix = getattr(state.weights, name)
            matrix *= min(1, size(getattr(network.snapshots[PEAK], name)) / size(matrix))
        if end in epochs:
            yield end, state.weights


@compiled
def activate(units: Array, weights: Array, senders: Array, clamp: float) -> None:
    for j in range(len(weights)):
        net = 0.0
        for i in range(len(senders)):
            net += weights[j, i] * senders[i]
        units[j] = 1 / (1 + np.exp(-min(max(net, -clamp), clamp)))


@compiled
def update(
    weights: Array, changes: Array, deltas: Array, senders: Array, rate: float, momentum: float
) -> None:
    for j in range(len(weights)):
        step = rate * deltas[j]
        for i in range(len(senders)):
            change = changes[j, i] = step * senders[i] + momentum * changes[j, i]
            weights[j, i] += change


@compiled
def learn(state: tuple[Array, ...], patterns: Array, sweeps: int, rule: tuple[float, ...]) -> None:
    """tlearn's rule. Each layer has a row for each unit, whose last sender is the bias."""
    lower, upper, lower_changes, upper_changes, hidden = state
    rate, momentum, clamp = rule
    bits, units = len(upper), len(lower)
    senders, outputs = np.ones(bits + units + 1), np.zeros(bits)
    hidden_deltas, output_deltas = np.zeros(units), np.zeros(bits)
    for sweep in range(sweeps):
        word, target = patterns[sweep % len(patterns)], patterns[(sweep + 1) % len(patterns)]
        for i in range(bits + units):
            senders[i] = word[i] if i < bits else hidden[i - bits]
        activate(hidden, lower, senders, clamp)
        activate(outputs, upper, hidden, clamp)
        for k in range(bits):
            output_deltas[k] = (target[k] - outputs[k]) * outputs[k] * (1 - outputs[k])
        for j in range(units):
            error = 0.0
            for k in range(bits):
                error += upper[k, j] * output_deltas[k]
            hidden_deltas[j] = error * hidden[j] * (1 - hidden[j])
        update(upper, upper_changes, output_deltas, hidden, rate, momentum)
        update(lower, lower_changes, hidden_deltas, senders, rate, momentum)


def in_float64(
    network: Network, clamp: float = NET_LIMIT, epochs: tuple[int, ...] = EPOCHS
) -> Tested:
    """Train in float64, with the library's exp and none of the kernel's code."""
    arrays = widened(network.start.weights).arrays()
    lower, upper = np.vstack(arrays[:3]).T.copy(), np.vstack(arrays[3:]).T.copy()
    state = lower, upper, 0 * lower, 0 * upper, np.append(network.start.context, 1.0)
    patterns, bits = network.codes[network.schedule.words(0, 1)[0]], len(upper)
    rule = network.rule.rate, network.rule.momentum, clamp
    for begin, end in pairwise((0, *epochs)):
        learn(state, patterns, (end - begin) * len(patterns), rule)
        low, up = lower.T.copy(), upper.T.copy()
        yield end, Weights(low[:bits], low[bits:-1], low[-1], up[:-1], up[-1])


def check_float64(network: Network) -> None:
    """An epoch must agree with the plain network's, from the start and once units are clamped."""
    words, following, resets = network.schedule.words(0, 1)
    patterns = network.codes[words], network.codes[following], resets
    for weights in (network.start.weights, network.snapshots[PEAK]):
        start = State(widened(weights), widened(weights, 0), network.start.context)
        expected = plain.train_patterns(start, *patterns, network.rule, 0, len(words)).weights
        [(_, found)] = in_float64(replace(network, start=start), epochs=(1,))
        for ours, theirs in zip(found.arrays(), expected.arrays(), strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)


def measure(network: Network, weights: Weights) -> dict[str, float]:
    """Test frozen weights in float64. A string is the codes of A, X, B and the pause."""

    def hear(strings: Array) -> tuple[Array, Array]:
        """Whether each B was predicted, and the hidden activations."""
        resets = np.zeros(4 * len(strings), dtype=bool)
        hidden, outputs = plain.predict_patterns(widened(weights), np.vstack(strings), resets)
        return (abs(outputs[1::4] - strings[:, 2]) <= 0.5).all(axis=1), hidden

    def in_test_order(strings: Array) -> Array:
        return strings[permutation(stream(0, Stream.TEST_ORDER), len(strings))]

    trained = network.codes[network.schedule.strings]
    frames = trained[np.unique(network.schedule.frames, return_index=True)[1]]
    codes = product((0, 1), repeat=network.codes.shape[1])
    unused = [code for code in codes if list(code) not in network.codes.tolist()]
    novel = np.array([[a, x, b, pause] for a, _, b, pause in frames for x in unused])
    own = trained[network.schedule.string_order(0)]
    correct, hidden = hear(in_test_order(trained))
    return {
        "trained": 100 * correct.mean(),
        "novel": 100 * hear(in_test_order(novel))[0].mean(),
        # The first time round only sets the context.
        "own_order": 100 * hear(np.vstack([own, own]))[0][len(own) :].mean(),
        "saturated": 100 * (abs(hidden - 0.5) > 0.49).mean(),
    } | {name: size(getattr(weights, name)) for name in MATRICES}


RUNS = {
    "default": stored,
    "context capped": partial(in_float32, capped=("context_hidden",), epochs=ALL_EPOCHS),
    "input capped": partial(in_float32, capped=("input_hidden",)),
    "output capped": partial(in_float32, capped=("hidden_output",)),
    "reshuffled": partial(in_float32, order="reshuffled"),
    "float64": in_float64,
    "float64 unclamped": partial(in_float64, clamp=np.inf),
}


def summary(rows: pd.DataFrame) -> pd.DataFrame:
    """Means, and paired differences in the score on trained strings with 95% intervals."""
    scores = rows.pivot(index="seed", columns=["run", "epoch"], values="trained")

    def difference(one: tuple[str, int], other: tuple[str, int]) -> str:
        low, high = ttest_rel(scores[one], scores[other]).confidence_interval()
        return "" if low == high else f"{(low + high) / 2:.1f} ({low:.1f} to {high:.1f})"

    means = rows.drop(columns="seed").groupby(["run", "epoch"], sort=False).mean().round(1)
    return means.assign(
        since_peak=[difference((run, epoch), (run, PEAK)) for run, epoch in means.index],
        from_default=[difference((run, epoch), ("default", epoch)) for run, epoch in means.index],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the results folder of the default run")
    folder = parser.parse_args().results / "inoue" / "networks" / "24"
    networks = {seed: read(folder / f"seed-{seed}.h5") for seed in SEEDS}
    check_float64(networks[1])
    rows = []
    for (name, run), (seed, network) in product(RUNS.items(), networks.items()):
        for epoch, weights in run(network):
            rows.append({"run": name, "seed": seed, "epoch": epoch} | measure(network, weights))
        print(f"{name}, seed {seed}: {rows[-1]['trained']:.0f}% correct", flush=True)
    pd.DataFrame(rows).round(3).to_csv(RESULTS, index=False)
    print(summary(pd.DataFrame(rows)).to_string())


if __name__ == "__main__":
    main()
