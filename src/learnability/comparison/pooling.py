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
class Smoother:
    """The regression through the candidates that share their listed values."""

    members: np.ndarray
    places: np.ndarray
    """Each member's share of each range."""
    reach: np.ndarray
    noise: float

    def weights(self, places: np.ndarray) -> np.ndarray:
        """How much of each member's own evidence goes into the evidence at each of these places."""
        same = np.eye(len(self.members))
        covariance = _kernel(self.places, self.places, self.reach) + self.noise * same
        near = linalg.solve(covariance, _kernel(self.places, places, self.reach)).T
        return near + (1 - near.sum(axis=1, keepdims=True)) / len(self.members)


@dataclass(frozen=True)
class Pooled:
    """One fitted learner's evidence under one rule, with a row for each candidate."""

    evidence: np.ndarray
    weights: np.ndarray
    """How much of each simulated candidate's own evidence went into each row."""
    noise: np.ndarray
    """What pooling took off each simulated candidate."""
    smoothers: list[Smoother]

    def as_with_other_seeds(self, times: int) -> Iterator[np.ndarray]:
        """The evidence as it might have come out, by the wild bootstrap. None if it is exact."""
        random = np.random.Generator(stream(1, Stream.RESAMPLING))
        for _ in range(times if self.noise.any() else 0):
            signs = random.choice([-1.0, 1.0], len(self.noise))
            yield self.evidence + (self.weights * signs) @ self.noise

    def interpolated(self, near: int, places: np.ndarray) -> "Pooled":
        """With rows for further places in the ranges, and the listed values of candidate `near`."""
        smoother = next(each for each in self.smoothers if near in each.members)
        weights = np.zeros((len(places), len(self.noise)))
        weights[:, smoother.members] = smoother.weights(places)
        rows = weights @ self.evidence + weights @ self.noise
        evidence, weights = np.vstack([self.evidence, rows]), np.vstack([self.weights, weights])
        return Pooled(evidence, weights, self.noise, [])


def pool(ranges: Mapping[str, Values], candidates: list[Candidate], evidence: np.ndarray) -> Pooled:
    """Candidates are pooled along ranges. Those that differ in a listed value never are."""
    weights, smoothers = np.eye(len(candidates)), []
    if is_pooled(ranges, candidates):
        listed = [name for name, values in ranges.items() if not isinstance(values, Range)]
        groups = np.array([repr([each[name] for name in listed]) for each in candidates])
        places = places_of(ranges, candidates)
        for own in (np.flatnonzero(groups == group) for group in np.unique(groups)):
            smoothers.append(Smoother(own, places[own], *_likeliest(places[own], evidence[own])))
            if smoothers[-1].noise > NO_NOISE:
                weights[np.ix_(own, own)] = smoothers[-1].weights(places[own])
    pooled = weights @ evidence
    return Pooled(pooled, weights, evidence - pooled, smoothers)


def places_of(ranges: Mapping[str, Values], candidates: list[Candidate]) -> np.ndarray:
    """How far along each range each candidate lies, from 0 to 1."""
    return np.column_stack(
        [
            values.shares(np.array([each[name] for each in candidates]))
            for name, values in ranges.items()
            if isinstance(values, Range)
        ]
    )


def _kernel(first: np.ndarray, second: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Matérn's, of order 3/2: how alike the evidence is at two places."""
    distance = np.sqrt(3) * spatial.distance.cdist(first / reach, second / reach)
    return (1 + distance) * np.exp(-distance)


def _likeliest(places: np.ndarray, evidence: np.ndarray) -> tuple[np.ndarray, float]:
    """The reach along each range, and the noise, that make the evidence likeliest."""
    count, dimensions = places.shape
    if not np.ptp(evidence, axis=0).any():
        return np.ones(dimensions), NO_NOISE
    deviations = evidence - evidence.mean(axis=0)
    deviations /= np.abs(deviations).max()
    variances, patterns = linalg.eigh(deviations @ deviations.T)
    patterns = (patterns * np.sqrt(variances.clip(0)))[:, variances > 1e-12 * variances.max()]

    def misfit(logs: np.ndarray) -> float:
        covariance = _kernel(places, places, np.exp(logs[:-1])) + np.exp(logs[-1]) * np.eye(count)
        root = linalg.cholesky(covariance, lower=True)
        squares = (linalg.solve_triangular(root, patterns, lower=True) ** 2).sum()
        return np.log(squares) + 2 * np.log(np.diag(root)).mean()

    start = np.log([0.3] * dimensions + [0.1])
    limits = np.log([(0.02, 100)] * dimensions + [(NO_NOISE / 1000, 1000)])
    best = np.exp(optimize.minimize(misfit, start, bounds=limits, options={"eps": 1e-4}).x)
    return best[:-1], float(best[-1])
