"""The kernel's two loops, for training and for prediction, compiled once for each shape."""

import hashlib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import numba
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from learnability.learners.srn.kernel import BackwardPass, ForwardPass, coast
from learnability.learners.srn.layout import Shape
from learnability.learners.srn.vectors import NARROW, WIDE, Array, Code, Index, Value, Variable

# Read on import, so that it describes the code in memory even if a file is edited later.
SOURCES = ("kernel.py", "layout.py", "network.py", "programs.py", "vectors.py")
SOURCE_HASH = hashlib.sha256(
    b"".join(files(__package__).joinpath(name).read_bytes() for name in SOURCES)
).hexdigest()[:16]


@cache
def processor() -> str:
    """The kind of CPU that numba compiles for, with the instructions that it has."""
    return " ".join(cpu_target.target_context.codegen().magic_tuple())


def widest_lanes() -> int:
    """Zen 4 has AVX-512's instructions, but does each in two halves, and gains nothing by them."""
    return WIDE if "+avx512f" in processor() and "znver4" not in processor() else NARROW


def write_training(network: ForwardPass, squared_error: bool, *arguments: Any) -> None:
    """Go round a list of sweeps.

    `updated` starts at 0, and holds the sweeps for which each localist input's row is up to date.
    `last` brings the hidden activations in and takes them out, and then has room for two contexts.
    If one more array is given, it gets a row of outputs for each sweep, from before the update.
    """
    targets, words, target_rows, resets, period, start, count, rule, updated, last = arguments[:10]
    code, shape, size = network.code, network.shape, network.shape.padded_hidden
    rate, momentum = rule.spread(0), rule.spread(1)
    net, hidden, output_deltas = map(code.array, (size, size, shape.padded_outputs))
    contexts = last + size
    network.copy(hidden, last)

    position, side = Variable(start), Variable(code.integer(0))
    network.copy_context(contexts, hidden, resets.integer(start))
    network.hidden_net(net, contexts, words.integer(start))

    done = Variable(code.integer(0))

    def bring_up_to_date(unit: Index) -> None:
        coast(network, momentum, unit, done.value - updated.integer(unit))
        updated[unit] = done.value

    def sweep(skip_store: bool = False, catch_up: bool = False) -> None:
        backward = BackwardPass(network, rate, momentum, squared_error, skip_store, catch_up)
        now = position.value
        position.value = then = (now + 1).where((now + 1).compare("<", period), 0)
        context = contexts + side.value
        side.value = side.value.subtracted_from(size)
        next_context = contexts + side.value
        both_words, reset = (words.integer(now), words.integer(then)), resets.integer(then)
        target = targets + target_rows.integer(now) * shape.padded_outputs

        network.activate(hidden, net)
        network.copy_context(next_context, hidden, reset)
        for outputs in arguments[10:]:
            write_outputs(network, hidden, outputs + now * shape.padded_outputs)
        backward.output_deltas(output_deltas, hidden, target)
        done.value += 1
        if shape.localist:
            on, next_on = map(network.units.integer, both_words)
            updated[on] = done.value  # by `hidden_layer`, below
            bring_up_to_date(next_on)
        for tile in code.loop(shape.tiles):
            deltas = backward.output_layer(tile, hidden, output_deltas)
            sums = backward.hidden_layer(tile, deltas, (context, next_context), both_words)
            network.store(net, tile, sums)

    pairs = count // 2
    for _ in code.loop(pairs):
        sweep(skip_store=True)
        sweep(catch_up=True)
    for _ in code.loop(count - 2 * pairs):
        sweep()
    if shape.localist:
        for unit in code.loop(shape.inputs):
            bring_up_to_date(unit)
    network.copy(last, hidden)


def write_prediction(network: ForwardPass, *arguments: Any) -> None:
    """Fill a row of `hiddens` and of `outputs` for each word. A reset goes back to `origin`."""
    words, resets, count, origin, context, hiddens, outputs = arguments
    code, shape = network.code, network.shape
    for sweep in code.loop(count):
        hidden = hiddens + sweep * shape.padded_hidden
        with code.when(resets.integer(sweep).compare("!=", 0)):
            network.copy_context(context, origin, code.integer(0))
        network.hidden_net(hidden, context, words.integer(sweep))
        network.activate(hidden, hidden)
        network.copy_context(context, hidden, code.integer(0))
        write_outputs(network, hidden, outputs + sweep * shape.padded_outputs)


def write_outputs(network: ForwardPass, hidden: Array, row: Array) -> None:
    """Fill a row with the output units' activations."""
    for first, activations in network.outputs(hidden):
        row[first] = activations


@intrinsic(prefer_literal=True)
def _program(typing_context: Any, name: Any, arguments: Any) -> Any:
    """Write the program of this name into the function that numba is compiling."""
    purpose, *sizes = name.literal_value.split("_")
    inputs, context_units, hidden, outputs, localist, lanes = map(int, sizes)
    shape = Shape(inputs, context_units, hidden, outputs, bool(localist), lanes)

    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        code = Code(builder, lanes)
        parts: list[Any] = []
        for place, kind in enumerate(arguments):
            value = builder.extract_value(values[1], place)
            if isinstance(kind, numba.types.Array):
                parts.append(Array(code, context.make_array(kind)(context, builder, value).data))
            else:
                parts.append(Value(builder, value))
        network = ForwardPass(code, shape, *parts[:4])
        if purpose == "predict":
            write_prediction(network, *parts[4:])
        else:
            write_training(network, purpose == "squared", *parts[4:])

    return numba.types.void(name, arguments), write


@cache
def compiled(purpose: str, shape: Shape) -> Callable[[tuple[Any, ...]], None]:
    """The program for a purpose: `predict`, or training on `squared` error or `entropy`.

    It takes one tuple: the four arrays of a `ForwardPass`, then the arguments of its loop above.
    """
    name = "_".join([purpose, *(str(int(size)) for size in shape)])

    def program(arguments: tuple[Any, ...]) -> None:
        _program(name, arguments)  # type: ignore[call-arg]

    # numba names its cache files after the function, and notices edits to this file only. With
    # this name no edit can leave stale code, and different shapes or CPUs never share a file.
    cpu = hashlib.sha256(processor().encode()).hexdigest()[:8]
    program.__qualname__ = f"{name}_{SOURCE_HASH}_{cpu}"
    return numba.njit(cache=True, nogil=True)(program)
