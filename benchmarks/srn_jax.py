"""The baseline for srn.py: the same sweep in JAX, scanned over time and vmapped over networks."""

from collections.abc import Callable
from dataclasses import astuple

import jax
import jax.numpy as jnp
import numpy as np

from learnability.learners.srn.network import NET_LIMIT, Rule, State


def stack(states: list[State]) -> tuple:
    return jax.tree.map(lambda *arrays: jnp.stack(arrays), *map(astuple, states))


def trainer(codes: np.ndarray, rule: Rule, unroll: int) -> Callable:
    """A function from stacked states, words and next words to stacked states (squared error)."""
    localist = np.array_equal(codes, np.eye(len(codes)))
    table = jnp.asarray(codes)

    def logistic(net: jax.Array) -> jax.Array:
        return jax.nn.sigmoid(jnp.clip(net, -NET_LIMIT, NET_LIMIT))

    def sweep(state: tuple, pair: tuple) -> tuple[tuple, None]:
        weights, momentum, context = state
        input_hidden, context_hidden, hidden_bias, hidden_output, output_bias = weights
        pattern, target = table[pair[0]], table[pair[1]]
        heard = input_hidden[pair[0]] if localist else pattern @ input_hidden
        hidden = logistic(heard + context @ context_hidden + hidden_bias)
        output = logistic(hidden @ hidden_output + output_bias)
        output_delta = rule.rate * (target - output) * output * (1 - output)
        hidden_delta = (hidden_output @ output_delta) * hidden * (1 - hidden)
        steps = (
            jnp.outer(pattern, hidden_delta),
            jnp.outer(context, hidden_delta),
            hidden_delta,
            jnp.outer(hidden, output_delta),
            output_delta,
        )
        momentum = jax.tree.map(lambda step, last: step + rule.momentum * last, steps, momentum)
        return (jax.tree.map(jnp.add, weights, momentum), momentum, hidden), None

    def train(state: tuple, words: jax.Array, following: jax.Array) -> tuple:
        return jax.lax.scan(sweep, state, (words, following), unroll=unroll)[0]

    return jax.jit(jax.vmap(train))
