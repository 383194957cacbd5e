"""How the kernel holds a network in memory.

The hidden units lie along the lanes of the vectors, in both layers. They are cut into tiles of so
few vectors that they stay in registers. Within a tile, each row holds the weights
between the tile's units and one other unit, followed by their momentum terms. So a sweep reads
memory from front to back.
"""

import math
from typing import NamedTuple

import numpy as np

from learnability.learners.srn.network import Floats, State, Weights
from learnability.learners.srn.vectors import NARROW, WIDE

TILE_VECTORS = {NARROW: 4, WIDE: 5}
CACHE_LINE = 64


def _whole(count: int, size: int) -> int:
    """How many groups of this size are needed."""
    return -(-count // size)


class Shape(NamedTuple):
    """All that is fixed when a kernel is compiled."""

    inputs: int
    context: int
    hidden: int
    outputs: int
    localist: bool  # no pattern has more than one input unit on
    lanes: int  # numbers in a vector. It changes the speed, and no result.

    @property
    def tiles(self) -> int:
        return _whole(self.hidden, TILE_VECTORS[self.lanes] * self.lanes)

    @property
    def tile(self) -> int:
        """Hidden units in a tile."""
        return _whole(self.hidden, self.tiles * self.lanes) * self.lanes

    @property
    def padded_hidden(self) -> int:
        return self.tiles * self.tile

    @property
    def padded_outputs(self) -> int:
        return _whole(self.outputs, self.output_lanes) * self.output_lanes

    @property
    def output_lanes(self) -> int:
        return NARROW if self.outputs <= NARROW else self.lanes

    # A tile's rows: the hidden bias, the context units, the input units, the output units.
    @property
    def first_input(self) -> int:
        return 1 + self.context

    @property
    def first_output(self) -> int:
        return self.first_input + self.inputs

    @property
    def rows(self) -> int:
        return self.first_output + self.padded_outputs


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    spare = np.zeros(size + CACHE_LINE, dtype=np.float32)
    skip = -spare.ctypes.data % CACHE_LINE // spare.itemsize
    return spare[skip : skip + size].reshape(shape)


def pack(shape: Shape, state: State) -> tuple[Floats, Floats]:
    """The tiles, and the output biases followed by their momentum terms."""
    tiles = aligned_zeros(shape.tiles, shape.rows, 2, shape.tile)
    biases = aligned_zeros(2, shape.padded_outputs)
    rows = np.zeros((shape.rows, shape.padded_hidden), dtype=np.float32)
    for half, part in enumerate((state.weights, state.momentum)):
        rows[: shape.first_output + shape.outputs, : shape.hidden] = np.vstack(
            [part.hidden_bias, part.context_hidden, part.input_hidden, part.hidden_output.T]
        )
        tiles[:, :, half] = rows.reshape(shape.rows, shape.tiles, shape.tile).swapaxes(0, 1)
        biases[half, : shape.outputs] = part.output_bias
    return tiles, biases


def unpack(shape: Shape, tiles: Floats, biases: Floats) -> tuple[Weights, Weights]:
    """The weights and their momentum terms."""

    def part(half: int) -> Weights:
        rows = tiles[:, :, half].swapaxes(0, 1).reshape(shape.rows, -1)[:, : shape.hidden]
        return Weights(
            input_hidden=rows[shape.first_input : shape.first_output].copy(),
            context_hidden=rows[1 : shape.first_input].copy(),
            hidden_bias=rows[0].copy(),
            hidden_output=rows[shape.first_output :][: shape.outputs].T.copy(),
            output_bias=biases[half, : shape.outputs].copy(),
        )

    return part(0), part(1)
