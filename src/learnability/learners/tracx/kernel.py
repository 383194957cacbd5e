"""What `plain.py` does, compiled."""

import numba
import numpy as np

BIAS = -1.0
WORST_ERROR = 2.0


@numba.njit(cache=True, error_model="numpy")
def hear(
    to_hidden: np.ndarray,
    to_output: np.ndarray,
    words: np.ndarray,
    draws: np.ndarray,
    rate: float,
    criterion: float,
    reinforcement: float,
    offset: float,
) -> float:
    """Give the last pair's error. Without `draws`, it learns nothing."""
    size = to_hidden.shape[1]
    pair, hidden, output = np.full(2 * size + 1, BIAS), np.full(size + 1, BIAS), np.zeros(2 * size)
    output_errors, hidden_errors, error = np.zeros(2 * size), np.zeros(size), WORST_ERROR
    for place in range(1, len(words)):
        is_chunk = place > 1 and error < criterion
        for unit in range(size):
            pair[unit], pair[size + unit] = hidden[unit] if is_chunk else -1.0, -1.0
        pair[size + words[place]] = 1
        if not is_chunk:
            pair[words[place - 1]] = 1
        _layer(pair, to_hidden, hidden)
        _layer(hidden, to_output, output)

        if len(draws) and (not is_chunk or draws[place] < reinforcement):
            for unit in range(2 * size):
                slope = 1 - output[unit] * output[unit] + offset
                output_errors[unit] = (pair[unit] - output[unit]) * slope
            _update(hidden, to_output, output_errors, rate)
            hidden_errors[:] = 0
            for receiver in range(2 * size):
                for unit in range(size):
                    hidden_errors[unit] += output_errors[receiver] * to_output[unit, receiver]
            for unit in range(size):
                hidden_errors[unit] *= 1 - hidden[unit] * hidden[unit] + offset
            _update(pair, to_hidden, hidden_errors, rate)
            _layer(pair, to_hidden, hidden)
            _layer(hidden, to_output, output)

        error = 0.0
        for unit in range(2 * size):
            error = max(error, abs(pair[unit] - output[unit]))
    return error


@numba.njit(cache=True, error_model="numpy", inline="always")
def _layer(senders: np.ndarray, weights: np.ndarray, receivers: np.ndarray) -> None:
    """Four units at a time, so that their sums stay in registers."""
    rows, columns = weights.shape
    for first in range(0, columns - 3, 4):
        a = b = c = d = 0.0
        for row in range(rows):
            a += senders[row] * weights[row, first]
            b += senders[row] * weights[row, first + 1]
            c += senders[row] * weights[row, first + 2]
            d += senders[row] * weights[row, first + 3]
        receivers[first], receivers[first + 1], receivers[first + 2], receivers[first + 3] = (
            a,
            b,
            c,
            d,
        )
    for unit in range(columns - columns % 4, columns):
        receivers[unit] = 0
        for row in range(rows):
            receivers[unit] += senders[row] * weights[row, unit]
    for unit in range(columns):
        receivers[unit] = _tanh(receivers[unit])


@numba.njit(cache=True, error_model="numpy", inline="always")
def _update(senders: np.ndarray, weights: np.ndarray, errors: np.ndarray, rate: float) -> None:
    for row in range(weights.shape[0]):
        step = rate * senders[row]
        for unit in range(weights.shape[1]):
            weights[row, unit] += step * errors[unit]


@numba.njit(cache=True, error_model="numpy", inline="always")
def _tanh(x: float) -> float:
    """Within 1e-10, by arithmetic alone: quicker than the system's, and the same on any CPU."""
    y = min(max(x, -20.0), 20.0) / 32
    e = 1 + y * (
        1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * (1 / 720 + y / 5040)))))
    )
    for _ in range(6):
        e *= e  # from exp(x / 32) to exp(2x)
    return 1 - 2 / (e + 1)
