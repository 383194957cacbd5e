"""Each candidate borrows the runs of its neighbours, so that no fit rewards a lucky dozen.

A learner such as PARSER is random, and 12 runs give only a rough mean. The best of 256 rough means
is mostly the luckiest. But candidates with nearly the same settings have nearly the same true
evidence, and each has seeds of its own. So the evidence is smoothed over the ranges, by
Gaussian-process regression (Rasmussen & Williams, 2006, chapters 2 and 5). How far to smooth is
learned from the runs alone. People's answers have no part in it, so every fold may use the result.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, spatial

from learnability.learners.ranges import Candidate, Range, Values, is_pooled
from learnability.learners.streams import Stream, stream

NO_NOISE = 1e-5
"""Evidence whose noise has less than this share of its variance is left exactly as it is."""


@dataclass(frozen=True)
class Pooled:
    """One fitted learner's evidence under one rule. Each array has a row for each candidate."""

    evidence: np.ndarray
    weights: np.ndarray
    """How much of each candidate's own evidence went into each row."""
    noise: np.ndarray
    """What pooling took off."""

    def as_with_other_seeds(self, times: int) -> Iterator[np.ndarray]:
        """The evidence as it might have come out, by the wild bootstrap. None if it is exact."""
        random = np.random.Generator(stream(1, Stream.RESAMPLING))
        for _ in range(times if self.noise.any() else 0):
            signs = random.choice([-1.0, 1.0], len(self.weights))
            yield self.evidence + (self.weights * signs) @ self.noise


def pool(ranges: Mapping[str, Values], candidates: list[Candidate], evidence: np.ndarray) -> Pooled:
    """Candidates are pooled along ranges. Those that differ in a listed value never are."""
    shares = [
        values.shares(np.array([each[name] for each in candidates]))
        for name, values in ranges.items()
        if isinstance(values, Range)
    ]
    listed = [name for name, values in ranges.items() if not isinstance(values, Range)]
    groups = np.array([repr([each[name] for name in listed]) for each in candidates])
    weights = np.eye(len(candidates))
    if is_pooled(ranges, candidates):
        for own in (np.flatnonzero(groups == group) for group in np.unique(groups)):
            weights[np.ix_(own, own)] = _weights(np.column_stack(shares)[own], evidence[own])
    pooled = weights @ evidence
    return Pooled(pooled, weights, evidence - pooled)


def _weights(places: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """The smoother whose reach along each range, and whose noise, make the evidence likeliest."""
    count, dimensions = places.shape
    same, mean = np.eye(count), np.full((count, count), 1 / count)
    if not np.ptp(evidence, axis=0).any():
        return same
    deviations = evidence - evidence.mean(axis=0)
    deviations /= np.abs(deviations).max()
    variances, patterns = linalg.eigh(deviations @ deviations.T)
    patterns = (patterns * np.sqrt(variances.clip(0)))[:, variances > 1e-12 * variances.max()]

    def covariance(logs: np.ndarray) -> np.ndarray:
        """Matérn's kernel of order 3/2, plus noise. `logs` has each reach, and then the noise."""
        scaled = places / np.exp(logs[:-1])
        distance = np.sqrt(3) * spatial.distance.cdist(scaled, scaled)
        return (1 + distance) * np.exp(-distance) + np.exp(logs[-1]) * same

    def misfit(logs: np.ndarray) -> float:
        root = linalg.cholesky(covariance(logs), lower=True)
        squares = (linalg.solve_triangular(root, patterns, lower=True) ** 2).sum()
        return np.log(squares) + 2 * np.log(np.diag(root)).mean()

    start = np.log([0.3] * dimensions + [0.1])
    limits = np.log([(0.02, 10)] * dimensions + [(NO_NOISE / 10, 1000)])
    best = optimize.minimize(misfit, start, bounds=limits, options={"eps": 1e-4}).x
    if (noise := np.exp(best[-1])) < NO_NOISE:
        return same
    return same - noise * linalg.inv(covariance(best)) @ (same - mean)
