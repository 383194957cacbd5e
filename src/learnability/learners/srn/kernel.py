"""The network of plain.py in vector arithmetic. docs/kernel.md explains the design.

The order of the arithmetic here decides the last bit of every weight, and training is chaotic.
A change to it changes every published result of this package; a test pins the bits.
Everything is float32, with no fast-math, and `fma(a, b, c)` is a x b + c, rounded once.

- Hidden net input: the bias, one fma for each context unit in order, then one for each input.
- Output net input: hidden unit j goes by fma into partial sum j mod 8, at either width. The sums
  are added as ((0 + 2) + (1 + 3)) + ((4 + 6) + (5 + 7)), and then the bias.
- Logistic: see `logistic`. Its relative error is under 4e-7.
- Output delta: fma(-rate, output, rate x target), times the slope for squared error.
- Hidden delta: one fma for each output unit in order, with the weights from before the update,
  times the slope.
- Change to a weight: fma(sender, delta, momentum x last change), then added to the weight.

Inputs count as localist, for the rules below, with 16 units or more and at most one on in a code.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from learnability.learners.srn.layout import Shape
from learnability.learners.srn.network import NET_LIMIT
from learnability.learners.srn.vectors import NARROW, Array, Code, Index, Value, Variable

# Denormal numbers are slow, and CPUs' own ways of flushing them differ. Two rules keep them out.
OFF = 2.0**-50  # stands for 0 in an input or context unit, so that its momentum never dies away
SPENT = 2.0**-40  # a localist input's momentum term below this becomes 0, and its row can rest

ROUNDER = 1.5 * 2**23 + 127  # adding this leaves a whole number, plus 127, in the lowest bits
LN2 = 0.6931471805599453


def logistic(net: Value) -> Value:
    """1 / (1 + exp(-net)), with exp(-net) = 2^whole x 2^rest.

    2^rest is the [3/3] Pade approximant (even + odd) / (even - odd), so one division serves both.
    """
    net = net.where(net.compare("<", NET_LIMIT), NET_LIMIT)
    net = net.where(net.compare(">", -NET_LIMIT), -NET_LIMIT)
    rounded = net.fma(-1 / LN2, ROUNDER)
    rest = net.fma(-1 / LN2, rounded.subtracted_from(ROUNDER))
    square = rest * rest
    even, odd_over_rest = square.fma(LN2**2 / 10, 1), square.fma(LN2**3 / 120, LN2 / 2)
    above, below = rest.fma(odd_over_rest, even), (-rest).fma(odd_over_rest, even)
    return below / rounded.low_bits_as_exponent().fma(above, below)


def slope(activation: Value) -> Value:
    """The logistic's derivative, a (1 - a)."""
    return (-activation).fma(activation, activation)


def unless_spent(change: Value) -> Value:
    return change.where(abs(change).compare(">", SPENT), 0)


def lane_sums(vectors: Sequence[Value]) -> Value:
    """Lane i is the sum of vector i, as ((0 + 2) + (1 + 3)) + ((4 + 6) + (5 + 7))."""
    for left, right in (
        ([0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]),
        ([0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15]),
        ([0, 1, 2, 3, 12, 13, 14, 15], [4, 5, 6, 7, 8, 9, 10, 11]),
    ):
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [a.shuffle(b, left) + a.shuffle(b, right) for a, b in pairs]
    return vectors[0]


@dataclass
class ForwardPass:
    """The forward pass, on arrays laid out as in layout.py."""

    code: Code
    shape: Shape
    tiles: Array
    output_bias: Array
    inputs: Array  # each word's code, with OFF for 0; if localist, the value of the unit that is on
    units: Array  # if localist, which unit that is

    @property
    def columns(self) -> range:
        """Where each vector of a tile starts."""
        return range(0, self.shape.tile, self.shape.lanes)

    def row(self, tile: Index, row: Index) -> Array:
        return self.tiles + (tile * self.shape.rows + row) * (2 * self.shape.tile)

    def add_row(self, sums: list[Variable], row: Array, activation: Value) -> None:
        for total, column in zip(sums, self.columns, strict=True):
            total.value = activation.fma(row[column], total.value)

    def add_localist_input(self, sums: list[Variable], tile: Index, word: Value) -> None:
        row = self.row(tile, self.shape.first_input + self.units.integer(word))
        self.add_row(sums, row, self.inputs.spread(word))

    def store(self, array: Array, tile: Index, sums: list[Variable]) -> None:
        for total, column in zip(sums, self.columns, strict=True):
            array[tile * self.shape.tile + column] = total.value

    def hidden_net(self, net: Array, context: Array, word: Value) -> None:
        """The bias, plus each context unit in turn, plus each input unit in turn."""
        shape = self.shape
        for tile in self.code.loop(shape.tiles):
            sums = [Variable(self.row(tile, 0)[column]) for column in self.columns]
            for unit in self.code.loop(shape.context):
                self.add_row(sums, self.row(tile, 1 + unit), context.spread(unit))
            if shape.localist:
                self.add_localist_input(sums, tile, word)
            else:
                for unit in self.code.loop(shape.inputs):
                    activation = self.inputs.spread(word * shape.inputs + unit)
                    self.add_row(sums, self.row(tile, shape.first_input + unit), activation)
            self.store(net, tile, sums)

    def activate(self, hidden: Array, net: Array) -> None:
        """Padding units are held at 0, so they send nothing and learn nothing."""
        for tile in self.code.loop(self.shape.tiles):
            for column in self.columns:
                first = tile * self.shape.tile + column
                real = self.code.lanes_below(self.code.integer(self.shape.hidden) - first)
                hidden[first] = logistic(net[first]).where(real, 0)

    def outputs(self, hidden: Array) -> Iterator[tuple[Index, Value]]:
        """Each vector of output units: where it starts, and its activations.

        All the sums come first, since a logistic's long chain of steps would hold up the next.
        """
        shape, lanes = self.shape, self.shape.output_lanes
        nets = self.code.array(shape.padded_outputs).in_lanes(lanes)
        biases = self.output_bias.in_lanes(lanes)

        def add_up(first: Index, count: int) -> None:
            net = self.output_net(hidden, first, count)
            if lanes > NARROW:
                upper = self.output_net(hidden, first + NARROW, max(0, count - NARROW))
                net = net.shuffle(upper, range(lanes))
            nets[first] = net + biases[first]

        whole, rest = divmod(shape.outputs, lanes)
        for vector in self.code.loop(whole):
            add_up(vector * lanes, lanes)
        if rest:
            add_up(whole * lanes, rest)
        for vector in self.code.loop(shape.padded_outputs // lanes, unroll=True):
            yield vector * lanes, logistic(nets[vector * lanes])

    def output_net(self, hidden: Array, first: Index, count: int) -> Value:
        """What up to eight output units receive. Each has eight partial sums on any CPU."""
        shape, hidden = self.shape, hidden.in_lanes(NARROW)
        sums = [Variable(hidden.code.vector(-0.0)) for _ in range(NARROW)]
        for tile in self.code.loop(shape.tiles):
            for column in range(0, shape.tile, NARROW):
                activations = hidden[tile * shape.tile + column]
                for unit, total in enumerate(sums[:count]):
                    row = self.row(tile, shape.first_output + first + unit).in_lanes(NARROW)
                    total.value = activations.fma(row[column], total.value)
        return lane_sums([total.value for total in sums])

    def copy(self, to: Array, source: Array) -> None:
        for vector in self.code.loop(self.shape.padded_hidden // self.shape.lanes, unroll=True):
            to[vector * self.shape.lanes] = source[vector * self.shape.lanes]

    def copy_context(self, context: Array, hidden: Array, reset: Value) -> None:
        """Adding OFF leaves a hidden activation as it is: it is far below the last bit."""
        lanes = self.shape.lanes
        kept = self.code.lanes_below(reset.subtracted_from(1) * lanes)
        keep = self.code.vector(1).where(kept, 0)
        for vector in self.code.loop(self.shape.padded_hidden // lanes, unroll=True):
            context[vector * lanes] = keep.fma(hidden[vector * lanes], OFF)


@dataclass
class BackwardPass:
    """Changes the weights, and sums the next sweep's net input, while each weight is at hand."""

    network: ForwardPass
    rate: Value
    momentum: Value
    squared_error: bool
    # Storing is the slowest part of a sweep, so every other sweep leaves hidden weights unstored.
    # The next sweep finds the missing change in the momentum term, and adds it: the same bits.
    skip_store: bool
    catch_up: bool

    def change(self, weight: Array, last: Array, activation: Value, delta: Value) -> Value:
        """Update a vector of weights and their momentum terms, and give the new weights."""
        last[0] = change = activation.fma(delta, self.momentum.first(delta.lanes) * last[0])
        weight[0] = new = weight[0] + change
        return new

    def output_deltas(self, deltas: Array, hidden: Array, target: Array) -> None:
        """Deltas carry the learning rate from here on. The output biases learn at once."""
        network, lanes = self.network, self.network.shape.output_lanes
        rate, target = self.rate.first(lanes), target.in_lanes(lanes)
        for first, output in network.outputs(hidden):
            delta = (-rate).fma(output, rate * target[first])
            deltas[first] = delta = delta * slope(output) if self.squared_error else delta
            bias = network.output_bias.in_lanes(lanes) + first
            self.change(bias, bias + network.shape.padded_outputs, bias.code.vector(1), delta)

    def output_layer(self, tile: Index, hidden: Array, output_deltas: Array) -> list[Value]:
        """Update a tile's weights to the outputs. Give its deltas, by the weights as they were."""
        network, shape, code = self.network, self.network.shape, self.network.code
        activations = [hidden[tile * shape.tile + column] for column in network.columns]
        sums = [Variable(code.vector(-0.0)) for _ in network.columns]
        for unit in code.loop(shape.outputs, unroll=True):
            row, delta = network.row(tile, shape.first_output + unit), output_deltas.spread(unit)
            network.add_row(sums, row, delta)
            for column, activation in zip(network.columns, activations, strict=True):
                self.change(row + column, row + shape.tile + column, activation, delta)
        return [total.value * slope(a) for total, a in zip(sums, activations, strict=True)]

    def hidden_rows(
        self,
        rows: Array,
        count: int,
        deltas: list[Value],
        senders: tuple[Array, Array],
        sums: list[Variable],
    ) -> None:
        """Update the weights from some units, and add what those send next to the sums."""
        width = self.network.shape.tile
        for unit in self.network.code.loop(count, unroll=True):
            row = rows + unit * 2 * width
            activation, following = (sender.spread(unit) for sender in senders)
            for column, delta, total in zip(self.network.columns, deltas, sums, strict=True):
                weights, change = row[column], row[width + column]
                if self.catch_up:
                    weights += change
                row[width + column] = change = activation.fma(delta, self.momentum * change)
                weights += change
                if not self.skip_store:
                    row[column] = weights
                total.value = following.fma(weights, total.value)

    def localist_row(self, tile: Index, deltas: list[Value], word: Value) -> None:
        """Update the row of the unit that is on. The others `coast`."""
        network, shape = self.network, self.network.shape
        row = network.row(tile, shape.first_input + network.units.integer(word))
        activation = network.inputs.spread(word)
        for column, delta in zip(network.columns, deltas, strict=True):
            change = unless_spent(activation.fma(delta, self.momentum * row[shape.tile + column]))
            row[shape.tile + column], row[column] = change, row[column] + change

    def hidden_layer(
        self,
        tile: Index,
        deltas: list[Value],
        contexts: tuple[Array, Array],
        words: tuple[Value, Value],
    ) -> list[Variable]:
        """Update a tile's incoming weights. Give the next net input, summed as in `hidden_net`."""
        network, shape = self.network, self.network.shape
        bias, one = network.row(tile, 0), network.code.vector(1)
        sums = [
            Variable(self.change(bias + column, bias + shape.tile + column, one, delta))
            for column, delta in zip(network.columns, deltas, strict=True)
        ]
        self.hidden_rows(network.row(tile, 1), shape.context, deltas, contexts, sums)
        if shape.localist:
            self.localist_row(tile, deltas, words[0])
            network.add_localist_input(sums, tile, words[1])
        else:
            now, then = (network.inputs + word * shape.inputs for word in words)
            first = network.row(tile, shape.first_input)
            self.hidden_rows(first, shape.inputs, deltas, (now, then), sums)
        return sums


def coast(network: ForwardPass, momentum: Value, unit: Index, sweeps: Value) -> None:
    """Move a localist unit's weights by their momentum, for some sweeps in which it was off.

    Nothing reads them until it is next on, so those sweeps are done together, in registers.
    """
    shape, code = network.shape, network.code
    for tile in code.loop(shape.tiles):
        row = network.row(tile, shape.first_input + unit)
        weights = [Variable(row[column]) for column in network.columns]
        changes = [Variable(row[shape.tile + column]) for column in network.columns]
        left = Variable(sweeps)
        for _ in code.countdown(left):
            largest = code.vector(0)
            for weight, change in zip(weights, changes, strict=True):
                change.value *= momentum
                size, change.value = abs(change.value), unless_spent(change.value)
                weight.value += change.value
                largest = size.where(size.compare(">", largest), largest)
            left.value *= largest.compare(">", SPENT).any()  # stop once all are at rest
        for column, weight, change in zip(network.columns, weights, changes, strict=True):
            row[column], row[shape.tile + column] = weight.value, change.value
