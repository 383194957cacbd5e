"""Train and test a network on the kernel. Arguments are never changed.

A run gives the same bits wherever it is cut into pieces, and on any CPU. The kernel checks no
bounds, so every size and index is checked here.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from learnability.learners.schedule import Indices, Schedule
from learnability.learners.srn.kernel import OFF
from learnability.learners.srn.layout import Shape, aligned_zeros, pack, unpack
from learnability.learners.srn.network import Floats, Rule, State, Weights, at_rest
from learnability.learners.srn.programs import compiled, widest_lanes

Flags = NDArray[np.bool_]
# The input row, target row and reset of each sweep in a list; where to start; how many to run.
Stretch = tuple[Indices, Indices, Flags, int, int]

RESHUFFLED_SWEEPS = 2**15  # about how much of a reshuffled stream is in memory at once
FEWEST_LOCALIST_INPUTS = 16  # with fewer, updating every row is about as quick

Frozen = tuple[Shape, tuple[Floats, Floats, Floats, Indices], int]


def train(
    state: State, codes: Floats, schedule: Schedule, rule: Rule, start: int, stop: int
) -> State:
    """Learn to predict each next word, from sweep `start` of the schedule up to sweep `stop`."""
    _check_sweeps(start, stop)
    return _train(state, codes, codes, rule, _stretches(schedule, start, stop))


def train_words(state: State, codes: Floats, words: Indices, resets: Flags, rule: Rule) -> State:
    """Learn to predict each of these words but the first, from the one before."""
    stretch = (words[:-1], words[1:], resets, 0, len(words) - 1)
    return _train(state, codes, codes, rule, iter([stretch]))


def trace_words(
    state: State, codes: Floats, words: Indices, resets: Flags, rule: Rule
) -> tuple[State, Floats]:
    """Like `train_words`, but also give the outputs for each word, from before it was learned."""
    shape = _network(state, codes)[0]
    outputs = aligned_zeros(len(words) - 1, shape.padded_outputs)
    stretch = (words[:-1], words[1:], resets, 0, len(words) - 1)
    return _train(state, codes, codes, rule, iter([stretch]), outputs), outputs[:, : shape.outputs]


def train_patterns(
    state: State, inputs: Floats, targets: Floats, resets: Flags, rule: Rule, start: int, stop: int
) -> State:
    """Go round the patterns from sweep `start` to `stop`. A reset empties the context first."""
    _check_sweeps(start, stop)
    if not len(inputs) == len(targets) > 0:
        raise ValueError("Training needs patterns, and one target for each.")
    rows = np.arange(len(inputs))
    stretch = (rows, rows, resets, start % len(rows), stop - start)
    return _train(state, inputs, targets, rule, iter([stretch]))


def predict(
    weights: Weights, codes: Floats, words: ArrayLike, resets: ArrayLike
) -> tuple[Floats, Floats]:
    """Hidden and output activations for each word in turn, with the weights frozen.

    The context is 0 at the start, and at each word whose reset is true.
    """
    return listener(frozen(weights, codes))(words, resets)


def frozen(weights: Weights, codes: Floats) -> Frozen:
    """The network as the kernel holds it, and the number of its words. Listeners may share it."""
    return *_network(at_rest(weights), codes), len(codes)


def listener(
    held: Frozen, origin: Floats | None = None
) -> Callable[[ArrayLike, ArrayLike], tuple[Floats, Floats]]:
    """Like `predict`, but each call carries on from the last, so a long stream can come in pieces.

    The context is `origin`, or else 0, at the start and at each reset.
    """
    shape, network, vocabulary = held
    start, context = aligned_zeros(2, shape.padded_hidden)
    start[: shape.hidden] = 0 if origin is None else origin
    context[:] = start + np.float32(OFF)
    program = compiled("predict", shape)

    def listen(words: ArrayLike, resets: ArrayLike) -> tuple[Floats, Floats]:
        rows = _rows(words, vocabulary)
        hidden = aligned_zeros(len(rows), shape.padded_hidden)
        outputs = aligned_zeros(len(rows), shape.padded_outputs)
        sweeps = (rows, _flags(resets, len(rows)), len(rows))
        program((*network, *sweeps, start, context, hidden, outputs))
        return hidden[:, : shape.hidden].copy(), outputs[:, : shape.outputs].copy()

    return listen


def predict_patterns(weights: Weights, inputs: Floats, resets: Flags) -> tuple[Floats, Floats]:
    """Hidden and output activations for each pattern in turn, with the weights frozen."""
    return predict(weights, inputs, np.arange(len(inputs)), resets)


def _stretches(schedule: Schedule, start: int, stop: int) -> Iterator[Stretch]:
    length = schedule.sweeps_per_epoch
    if schedule.order != "reshuffled" and not schedule.scrambled:
        yield *schedule.words(0, 1), start % length, stop - start
        return
    while start < stop:
        epoch, position = divmod(start, length)
        epochs = -(-min(position + stop - start, RESHUFFLED_SWEEPS) // length)
        count = min(epochs * length - position, stop - start)
        yield *schedule.words(epoch, epochs), position, count
        start += count


def _train(
    state: State,
    inputs: Floats,
    targets: Floats,
    rule: Rule,
    stretches: Iterator[Stretch],
    *outputs: Floats,
) -> State:
    shape, network = _network(state, inputs)
    tiles, biases = network[:2]
    padded_targets = aligned_zeros(len(targets), shape.padded_outputs)
    padded_targets[:, : shape.outputs] = _codes(targets, shape.outputs)
    scratch = aligned_zeros(3 * shape.padded_hidden)
    scratch[: shape.hidden] = state.context
    settings = np.array([rule.rate, rule.momentum], dtype=np.float32)

    program = compiled("squared" if rule.error == "squared" else "entropy", shape)
    for words, following, resets, position, count in stretches:
        rows = (_rows(words, len(inputs)), _rows(following, len(targets)))
        sweeps = (*rows, _flags(resets, len(words)), len(words), int(position), int(count))
        updated = np.zeros(shape.inputs, np.int64)
        program((*network, padded_targets, *sweeps, settings, updated, scratch, *outputs))
    context = scratch[: shape.hidden] if shape.context else state.context
    return State(*unpack(shape, tiles, biases), context.copy())


def _network(state: State, codes: Floats) -> tuple[Shape, tuple[Floats, Floats, Floats, Indices]]:
    """The shape, and the arrays of the kernel's `ForwardPass`."""
    inputs, hidden = state.weights.input_hidden.shape
    context, outputs = len(state.weights.context_hidden), len(state.weights.output_bias)
    if context not in (0, hidden) or 0 in (inputs, hidden, outputs):
        raise ValueError("Each layer needs units, and a context layer one for each hidden unit.")
    codes = _codes(codes, inputs)
    on = codes != 0
    localist = inputs >= FEWEST_LOCALIST_INPUTS and bool((on.sum(axis=1) <= 1).all())
    units = on.argmax(axis=1)
    values = codes[np.arange(len(codes)), units] if localist else np.where(on, codes, OFF).ravel()
    shape = Shape(inputs, context, hidden, outputs, localist, widest_lanes())
    return shape, (*pack(shape, state), values, units)


def _codes(codes: Floats, width: int) -> Floats:
    codes = np.asarray(codes, dtype=np.float32)
    if codes.ndim != 2 or codes.shape[1] != width:
        raise ValueError(f"The layer has {width} units, but its codes have shape {codes.shape}.")
    return codes


def _rows(words: ArrayLike, count: int) -> Indices:
    rows = np.require(words, np.int64, ["C", "W"])
    if rows.ndim != 1 or (len(rows) and not 0 <= rows.min() <= rows.max() < count):
        raise ValueError(f"Words must be a list of numbers from 0 to {count - 1}.")
    return rows


def _flags(resets: ArrayLike, count: int) -> Flags:
    flags = np.require(resets, np.bool_, ["C", "W"])
    if flags.shape != (count,):
        raise ValueError(f"Each of the {count} patterns needs one reset, true or false.")
    return flags


def _check_sweeps(start: int, stop: int) -> None:
    if not 0 <= start <= stop:
        raise ValueError(f"Training cannot run from sweep {start} to sweep {stop}.")
