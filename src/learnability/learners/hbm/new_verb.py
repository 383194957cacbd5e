"""What the HBM expects of one more verb, heard after the language.

The new verb's sentences say something about alpha and beta too. So each draw of those is weighted
by how likely it makes them, which is importance sampling from the language's posterior.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, softmax

from learnability.learners.hbm import theta

DRAWS = 20_000


@dataclass(frozen=True)
class Expectation:
    mean: np.ndarray
    """The new verb's expected share of each structure, theta."""
    draws: np.ndarray
    """Draws of those shares, with a row for each draw and a column for each structure."""
    effective_draws: float


def expect(
    heard: np.ndarray, alpha: np.ndarray, beta: np.ndarray, random: np.random.Generator
) -> Expectation:
    """`heard` has the verb's count in each structure."""
    alpha, beta = alpha.ravel(), beta.reshape(alpha.size, -1)
    shapes = np.maximum(alpha[:, None] * beta, np.finfo(float).tiny)
    log_likelihood = (gammaln(shapes + heard) - gammaln(shapes)).sum(axis=1)
    weights = softmax(log_likelihood + gammaln(alpha) - gammaln(alpha + heard.sum()))
    means = theta.moments(heard[None], alpha, beta)[0][:, 0]
    chosen = random.choice(len(alpha), DRAWS, p=weights)
    draws = theta.draw(heard[None], alpha[chosen], beta[chosen], random)[:, 0]
    return Expectation(weights @ means, draws, float(1 / (weights**2).sum()))
