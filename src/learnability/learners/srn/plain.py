"""The network in plain NumPy, to be read beside Elman (1990), "Finding structure in time".

    hidden(t) = logistic(input(t) W_input + hidden(t-1) W_context + hidden bias)
    output(t) = logistic(hidden(t) W_output + output bias)

Learning is back-propagation (Rumelhart, Hinton & Williams, 1986) after each pattern. The context
counts as one more input: no error is passed back through time. The kernel computes the same thing
far faster, and is tested against this. It rounds differently, so long runs drift apart.
"""

from copy import deepcopy

import numpy as np
from numpy.typing import NDArray

from learnability.learners.srn.network import NET_LIMIT, Floats, Rule, State, Weights


def logistic(net: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(net, -NET_LIMIT, NET_LIMIT)))


def forward(weights: Weights, pattern: Floats, context: Floats) -> tuple[Floats, Floats]:
    """The hidden and output activations for one input pattern."""
    net = pattern @ weights.input_hidden + weights.hidden_bias
    if len(weights.context_hidden):
        net += context @ weights.context_hidden
    hidden = logistic(net)
    return hidden, logistic(hidden @ weights.hidden_output + weights.output_bias)


def learn(state: State, pattern: Floats, target: Floats, rule: Rule) -> None:
    """One sweep, which changes `state`."""
    weights, recurrent = state.weights, len(state.weights.context_hidden) > 0
    hidden, output = forward(weights, pattern, state.context)

    output_delta = target - output
    if rule.error == "squared":
        output_delta *= output * (1 - output)
    hidden_delta = (weights.hidden_output @ output_delta) * hidden * (1 - hidden)

    downhill = Weights(
        input_hidden=np.outer(pattern, hidden_delta),
        context_hidden=np.outer(state.context if recurrent else [], hidden_delta),
        hidden_bias=hidden_delta,
        hidden_output=np.outer(hidden, output_delta),
        output_bias=output_delta,
    )
    for weight, change, slope in zip(
        weights.arrays(), state.momentum.arrays(), downhill.arrays(), strict=True
    ):
        change[...] = rule.rate * slope + rule.momentum * change
        weight += change
    if recurrent:
        state.context = hidden


def train_patterns(
    state: State,
    inputs: Floats,
    targets: Floats,
    resets: NDArray[np.bool_],
    rule: Rule,
    start: int,
    stop: int,
) -> State:
    """Go round the patterns from sweep `start` to `stop`. A reset empties the context first."""
    state = deepcopy(state)
    for sweep in range(start, stop):
        row = sweep % len(inputs)
        if resets[row]:
            state.context = np.zeros_like(state.context)
        learn(state, inputs[row], targets[row], rule)
    return state


def predict_patterns(
    weights: Weights, inputs: Floats, resets: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """Hidden and output activations for each pattern in turn, with the weights frozen."""
    context = empty = np.zeros_like(weights.hidden_bias)
    hiddens, outputs = [], []
    for pattern, reset in zip(inputs, resets, strict=True):
        context, output = forward(weights, pattern, empty if reset else context)
        hiddens.append(context)
        outputs.append(output)
    return np.array(hiddens), np.array(outputs)
