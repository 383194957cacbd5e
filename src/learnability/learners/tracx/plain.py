"""TRACX in plain NumPy, to be read beside French, Addyman and Mareschal (2011).

    hidden = tanh([left item, right item, bias] W_hidden)
    output = tanh([hidden, bias] W_output)
    error  = the largest difference between the output and the pair of items

The kernel computes the same thing far faster, and is tested against this.
"""

from collections.abc import Sequence

import numpy as np

from learnability.learners.tracx.kernel import BIAS, WORST_ERROR


def hear(
    to_hidden: np.ndarray,
    to_output: np.ndarray,
    words: Sequence[int],
    draws: np.ndarray,
    rate: float,
    criterion: float,
    reinforcement: float,
    fahlman_offset: float,
) -> None:
    """Learn from one stretch, which changes the weights. Each word has a uniform draw."""
    codes = 2 * np.eye(to_hidden.shape[1]) - 1

    def forward(pair: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        hidden = np.tanh(np.append(pair, BIAS) @ to_hidden)
        return hidden, np.tanh(np.append(hidden, BIAS) @ to_output)

    error, hidden = WORST_ERROR, np.zeros(len(codes))
    for place in range(1, len(words)):
        is_chunk = place > 1 and error < criterion  # the last pair was recognised
        left = hidden if is_chunk else codes[words[place - 1]]
        pair = np.concatenate([left, codes[words[place]]])
        hidden, output = forward(pair)

        if not is_chunk or draws[place] < reinforcement:  # back-propagation
            output_delta = (pair - output) * (1 - output**2 + fahlman_offset)
            to_output += rate * np.outer(np.append(hidden, BIAS), output_delta)
            hidden_delta = (to_output[:-1] @ output_delta) * (1 - hidden**2 + fahlman_offset)
            to_hidden += rate * np.outer(np.append(pair, BIAS), hidden_delta)
            hidden, output = forward(pair)
        error = np.abs(pair - output).max()
