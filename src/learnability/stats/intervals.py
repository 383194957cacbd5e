"""95% intervals, for one mean and for the difference between two studies."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

Z_95 = float(special.ndtri(0.975))
"""About 1.96. A normal 95% interval reaches this many standard errors to each side."""


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95% interval. The bounds are NaN with too few observations."""

    estimate: float
    low: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high

    def __str__(self) -> str:
        return f"{self.estimate:+z.1f} points, 95% interval {self.low:+z.1f} to {self.high:+z.1f}"


def half_width(sd: ArrayLike, n: ArrayLike) -> np.ndarray:
    """Half the width of Student's interval for a mean."""
    size = np.asarray(n, dtype=float)
    with np.errstate(invalid="ignore", divide="ignore"):
        return special.stdtrit(size - 1, 0.975) * np.asarray(sd) / np.sqrt(size)


def mean_interval(values: ArrayLike) -> Interval:
    """A mean, with Student's interval."""
    known = np.asarray(values, dtype=float)
    known = known[~np.isnan(known)]
    if len(known) < 2:
        return Interval(float(known[0]) if len(known) else math.nan, math.nan, math.nan)
    mean, half = float(known.mean()), float(half_width(known.std(ddof=1), len(known)))
    return Interval(mean, mean - half, mean + half)


def welch_half_width(sd: tuple[Any, Any], n: tuple[Any, Any]) -> Any:
    """Half the width of `welch_interval`. Each group's SD and n may be a number or an array."""
    first, second = sd[0] ** 2 / n[0], sd[1] ** 2 / n[1]
    df = (first + second) ** 2 / (first**2 / (n[0] - 1) + second**2 / (n[1] - 1))
    return special.stdtrit(df, 0.975) * np.sqrt(first + second)


def welch_interval(difference: float, sd: tuple[float, float], n: tuple[int, int]) -> Interval:
    """The interval for a difference of two independent means (Welch, 1947)."""
    half = float(welch_half_width(sd, n)) if any(sd) else 0.0
    return Interval(difference, difference - half, difference + half)


def lambda_interval(wilks_lambda: float, df: int, n: int) -> Interval:
    """The interval for 100 times a repeated-measures Wilks' lambda, from the non-central F."""
    f = (1 - wilks_lambda) / wilks_lambda * (n - df) / df

    def bound(probability: float) -> float:
        if special.fdtr(df, n - df, f) <= probability:
            return 100.0
        return 100 / (1 + float(special.ncfdtrinc(df, n - df, probability, f)) / n)

    return Interval(100 * wilks_lambda, bound(0.025), bound(0.975))


def difference_of(first: Interval, second: Interval) -> Interval:
    """The interval for a difference of two independent estimates (Zou & Donner, 2008).

    Their own intervals may be lopsided.
    """
    difference = first.estimate - second.estimate
    below = math.hypot(first.estimate - first.low, second.high - second.estimate)
    above = math.hypot(first.high - first.estimate, second.estimate - second.low)
    return Interval(difference, difference - below, difference + above)


def sd_ratio_interval(sd: tuple[float, float], n: tuple[int, int]) -> Interval:
    """The interval for the ratio of two standard deviations, from the F distribution."""
    ratio = sd[0] / sd[1]
    high, low = ratio / np.sqrt(special.fdtri(n[0] - 1, n[1] - 1, [0.025, 0.975]))
    return Interval(ratio, float(low), float(high))


def share_columns(count: int, total: int) -> dict[str, float]:
    """A percentage, with its exact binomial interval (Clopper & Pearson, 1934)."""
    low = special.betaincinv(count, total - count + 1, 0.025) if count else 0
    high = special.betaincinv(count + 1, total - count, 0.975) if count < total else 1
    return {"percent": 100 * count / total, "low": 100 * float(low), "high": 100 * float(high)}
