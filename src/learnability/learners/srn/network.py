"""What a network is, what it learns from, and how it starts."""

from dataclasses import dataclass, fields
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from learnability.learners.streams import Stream, stream, uniform

Floats = NDArray[np.float32]

NET_LIMIT = 10.0  # tlearn clamps each unit's net input to this, either side of 0
OUTPUT_BIAS_LIMIT = 0.1  # tlearn starts output biases within this, whatever the weight limit


@dataclass
class Weights:
    """Each matrix has a row for each sending unit and a column for each receiving unit."""

    input_hidden: Floats
    context_hidden: Floats  # no rows in a feed-forward network
    hidden_bias: Floats
    hidden_output: Floats
    output_bias: Floats

    def arrays(self) -> list[Floats]:
        return [getattr(self, field.name) for field in fields(self)]


@dataclass
class State:
    """All that training carries from one sweep (one pattern, one update) to the next."""

    weights: Weights
    momentum: Weights  # the last change to each weight
    context: Floats  # the last hidden activations; always 0 in a feed-forward network


@dataclass(frozen=True)
class Rule:
    """change = rate x (-gradient of the error) + momentum x previous change."""

    rate: float
    momentum: float
    error: Literal["squared", "cross_entropy"] = "squared"

    def __post_init__(self) -> None:
        if self.error not in ("squared", "cross_entropy"):
            raise ValueError(f"The error is 'squared' or 'cross_entropy', not {self.error!r}.")


def at_rest(weights: Weights) -> State:
    """A network with these weights, no momentum and an empty context."""
    momentum = Weights(*(np.zeros_like(array) for array in weights.arrays()))
    return State(weights, momentum, np.zeros_like(weights.hidden_bias))


def initial_state(
    inputs: int, hidden: int, outputs: int, recurrent: bool, weight_limit: float, seed: int
) -> State:
    """Weights uniform within the limit, and output biases within 0.1, as in tlearn."""
    bits = stream(seed, Stream.WEIGHTS)

    def draw(limit: float, *shape: int) -> Floats:
        numbers = uniform(bits, int(np.prod(shape))).reshape(shape)
        return ((2 * numbers - 1) * limit).astype(np.float32)

    return at_rest(
        Weights(
            input_hidden=draw(weight_limit, inputs, hidden),
            context_hidden=draw(weight_limit, hidden if recurrent else 0, hidden),
            hidden_bias=draw(weight_limit, hidden),
            hidden_output=draw(weight_limit, hidden, outputs),
            output_bias=draw(OUTPUT_BIAS_LIMIT, outputs),
        )
    )
