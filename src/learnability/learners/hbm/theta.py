"""Given alpha and beta, each verb's theta is exactly Dirichlet(alpha * beta + its counts).

Draws of alpha have the shape (chain, draw), and of beta (chain, draw, structure). Results have
the shape (chain, draw, verb, structure).
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def draw(
    counts: NDArray[np.int64], alpha: Floats, beta: Floats, random: np.random.Generator
) -> Floats:
    """One theta for each verb, at each draw of alpha and beta."""
    shapes = _shapes(counts, alpha, beta)
    # A gamma variate of tiny shape underflows, so take its log: Gamma(a) is Gamma(a + 1) U^(1/a).
    with np.errstate(divide="ignore", over="ignore"):
        logs = np.log(random.standard_gamma(shapes + 1))
        logs -= random.standard_exponential(shapes.shape) / shapes
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def moments(counts: NDArray[np.int64], alpha: Floats, beta: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of theta, at each draw of alpha and beta."""
    shapes = _shapes(counts, alpha, beta)
    total = shapes.sum(axis=-1, keepdims=True)
    mean = shapes / total
    return mean, mean * (1 - mean) / (total + 1)


def _shapes(counts: NDArray[np.int64], alpha: Floats, beta: Floats) -> Floats:
    return (alpha[..., None] * beta)[..., None, :] + counts
