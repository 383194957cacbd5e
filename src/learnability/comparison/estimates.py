"""A fitted learner's likeliest settings, each with a 95% interval from the profile likelihood.

A candidate's deviance is twice the log likelihood by which it falls short of the best one, each
with its own link and its better rule. The data rule a candidate out if its deviance is over 3.84.
That limit is right for independent trials and exact predictions, and is raised for two reasons.

- Participants and items vary. The limit grows by the ratio of the variance over them to the
  variance over trials (the design effect of Rao & Scott, 1984), with Student's t for the normal. It
  is at least what the best candidate's misfit to a test's items implies, as in a quasi-likelihood,
  whether items stray evenly in their mean answers or in their log odds.
- A random learner's predictions would differ a little with other seeds.

A setting's interval spans the candidates that are left.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, special

from learnability.comparison.measures import Judgment
from learnability.comparison.observations import Observations
from learnability.comparison.pooling import Pooled, places_of
from learnability.comparison.reliability import mean_intervals
from learnability.learners.ranges import Candidate, Range, Values, draw_candidates, is_pooled
from learnability.notes import join_notes

CHI_SQUARE = 3.841
"""The 95th percentile, with one degree of freedom."""
RESAMPLES, FEW = 8, 30
NEARLY_ALL, NEAR_END = 0.9, 0.02
"""Shares of a range."""
ESTIMATES = ["setting", "estimate", "low", "high", "rule", "at_bound", "determined", "warning"]
_TIE = 1e-6
_WIDEST = 100.0
"""A variance in log odds that puts nearly every item at one end of the scale."""
_AT_ONCE = 2_000_000
"""Candidates times rows. It bounds the memory."""


@dataclass(frozen=True)
class Fitted:
    """A learner whose settings are to be fitted, with its evidence."""

    ranges: Mapping[str, Values]
    candidates: list[Candidate]
    by_rule: Mapping[str, Pooled]


def fit_settings(observations: Observations, fitted: Fitted) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row of `ESTIMATES` for each setting, and each candidate's `settings` and fit.

    If few candidates are plausible, more are interpolated round them, and are not `simulated`.
    """
    fits, spacing, count = _profile(observations, fitted), _spacing(fitted), len(fitted.candidates)
    if fits["plausible"].sum() < FEW and is_pooled(fitted.ranges, fitted.candidates):
        fitted = _refined(fitted, fits, spacing)
        fits = _profile(observations, fitted)
    table = _estimates(fitted, fits, spacing)
    return table, fits.assign(settings=fitted.candidates, simulated=fits.index < count)


def _refined(fitted: Fitted, fits: pd.DataFrame, spacing: float) -> Fitted:
    """With candidates that fill a box round the plausible ones, and lines through the best."""
    ranges = {name: own for name, own in fitted.ranges.items() if isinstance(own, Range)}
    places, best = places_of(ranges, fitted.candidates), int(fits["deviance"].argmin())
    left = places[fits["plausible"]]
    low, high = (left.min(axis=0) - spacing).clip(0), (left.max(axis=0) + spacing).clip(None, 1)
    unit = dict.fromkeys(ranges, Range(between=(0, 1)))
    points = [low + (high - low) * places_of(unit, draw_candidates(unit, 32 * len(ranges)))]
    for axis in np.eye(len(ranges), dtype=bool):
        points.append(np.where(axis, np.linspace(0, 1, 17)[:, None], places[best]))
    more = [
        fitted.candidates[best]
        | {name: own.value(share) for (name, own), share in zip(ranges.items(), point, strict=True)}
        for point in np.vstack(points).tolist()
    ]
    places = places_of(ranges, more)
    by_rule = {rule: own.interpolated(best, places) for rule, own in fitted.by_rule.items()}
    return Fitted(fitted.ranges, fitted.candidates + more, by_rule)


def _profile(observations: Observations, fitted: Fitted) -> pd.DataFrame:
    """Each candidate's better `rule`, its `deviance`, and whether it is still `plausible`."""
    everyone = replace(observations, fold=np.zeros_like(observations.fold))
    measure, weight, rules = observations.measure, observations.weight, list(fitted.by_rule)
    links = [measure.fit_links(everyone, own.evidence)[-1] for own in fitted.by_rule.values()]
    evidence = [own.evidence for own in fitted.by_rule.values()]
    loss = np.array([link.loss for link in links])
    best = np.unravel_index(loss.round(9).argmin(), loss.shape)

    def losses(source: Sequence[np.ndarray], rule: Any, candidate: Any) -> np.ndarray:
        return measure.losses(observations, source[rule][candidate], links[rule][candidate])

    least = losses(evidence, *best)
    per_loss = 2 * np.log(2) if measure.in_bits else weight.sum() / max(least @ weight, 1e-12)
    deviance = per_loss * (loss - loss[best]).clip(0)
    limit = np.full(loss.shape, CHI_SQUARE)
    if isinstance(measure, Judgment):
        by_kind = measure.predict(links[best[0]][best[1]], evidence[best[0]][best[1]])
        misfit = _Misfit(observations, by_kind, len(fitted.ranges))
        size = max(1, _AT_ONCE // len(by_kind))
        for rule, start in product(range(len(rules)), range(0, loss.shape[1], size)):
            some = slice(start, start + size)
            rivals = measure.predict(links[rule][some, None], evidence[rule][some])
            limit[rule, some] = misfit.limits(rivals)

    doubted = np.argwhere(deviance > limit)
    size = max(1, _AT_ONCE // len(weight))
    for start in range(0, len(doubted), size):
        part = doubted[start : start + size]
        shortfalls = np.array([losses(evidence, *each) - least for each in part])
        limit[*part.T] = np.fmax(limit[*part.T], _limits_over_units(observations, shortfalls))

    doubted, shortfall = np.argwhere(deviance > limit), []
    draws = [own.as_with_other_seeds(RESAMPLES) for own in fitted.by_rule.values()]
    for _ in range(RESAMPLES if any(own.noise.any() for own in fitted.by_rule.values()) else 0):
        other = [next(draw, own) for draw, own in zip(draws, evidence, strict=True)]
        totals = np.array([losses(other, *each) @ weight for each in doubted])
        shortfall.append(per_loss * (totals - losses(other, *best) @ weight))
    if shortfall:  # people's own noise gives a deviance a variance of four times itself
        variance = np.var(shortfall, axis=0, ddof=1)
        limit[*doubted.T] += CHI_SQUARE * variance / (4 * deviance[*doubted.T])

    return pd.DataFrame(
        {
            "rule": np.array(rules)[deviance.round(9).argmin(axis=0)],
            "deviance": deviance.min(axis=0).round(6),
            "plausible": (deviance <= limit).any(axis=0),
        }
    )


class _Misfit:
    """The deviance that chance could give, if all items stray as those do from the best fit.

    A fit follows the very items that tell candidates apart, so they alone would hide their noise.
    Those are often the items near even odds, whose means an effect in log odds moves the most. So
    an even spread would be too small for them, and that of Williams (1982) is taken if it is more.
    """

    def __init__(self, observations: Observations, best: np.ndarray, settings: int) -> None:
        """`best` has the prediction for each kind of trial."""
        self.measure, self.best = observations.measure, best
        misses = observations.response - best[observations.kind]
        squares, of_trials = (
            np.bincount(observations.cell, misses) ** 2,
            max(misses @ misses, 1e-12),
        )
        df = max(1, len(squares) - 2 - settings)
        self.quantile = special.fdtri(1, df, 0.95)
        self.even = squares.sum() / of_trials * len(squares) / df

        counts, sway = observations.totals(observations.cell, len(best))[0], best * (1 - best)
        variance = sway if self.measure.in_bits else np.full(len(best), of_trials / len(misses))
        self.by_kind, self.sways = counts.sum(axis=0) * variance, counts.multiply(sway).tocsr()
        own, swayed = counts @ variance, self.sways.sum(axis=1) ** 2

        def excess(between_items: float) -> float:
            """Of Pearson's statistic over its df, at this variance of the items' log odds."""
            return (squares / (own + between_items * swayed)).sum() - df

        self.between_items = 0.0 if excess(0) <= 0 else _WIDEST
        if excess(0) > 0 > excess(_WIDEST):
            self.between_items = optimize.brentq(excess, 0, _WIDEST)

    def limits(self, rivals: np.ndarray) -> np.ndarray:
        """For each row of a candidate's predictions."""
        ratio = np.full(len(rivals), self.even)
        if self.between_items:
            stakes = self._stakes(rivals) - self._stakes(self.best)
            of_items = self.between_items * ((self.sways @ stakes.T) ** 2).sum(axis=0)
            ratio = np.maximum(ratio, 1 + of_items / np.maximum(stakes**2 @ self.by_kind, 1e-30))
        return np.maximum(CHI_SQUARE, self.quantile * ratio)

    def _stakes(self, predicted: np.ndarray) -> np.ndarray:
        """How much more an answer of 1 would cost than one of 0."""
        return self.measure.loss(predicted, np.ones(1)) - self.measure.loss(predicted, np.zeros(1))


def _limits_over_units(observations: Observations, shortfalls: np.ndarray) -> np.ndarray:
    """For each row of losses beyond the best candidate's, the deviance that chance could give."""
    mean, _, high = mean_intervals(observations, shortfalls).T
    weight = observations.weight
    over_trials = (shortfalls - mean[:, None]) ** 2 @ weight / weight.sum() ** 2
    return (high - mean) ** 2 / np.maximum(over_trials, 1e-30)


def _estimates(fitted: Fitted, fits: pd.DataFrame, spacing: float) -> pd.DataFrame:
    tied = np.flatnonzero(fits["deviance"] <= _TIE)
    plausible = [fitted.candidates[each] for each in np.flatnonzero(fits["plausible"])]
    best = tied[_most_central(fitted.ranges, [fitted.candidates[each] for each in tied])]
    rows = []
    for name, values in fitted.ranges.items():
        estimate, left = fitted.candidates[best][name], [each[name] for each in plausible]
        if isinstance(values, Range):
            row = _in_range(values, estimate, left, spacing)
        else:
            row = _in_list(values, estimate, left)
        rows.append({"setting": name, "estimate": estimate, "rule": fits["rule"][best]} | row)
    return pd.DataFrame(rows, columns=ESTIMATES, dtype=object)


def _most_central(ranges: Mapping[str, Values], tied: list[Candidate]) -> int:
    """Of candidates that fit equally well, the one nearest to their middle."""
    distance = np.zeros(len(tied))
    for name, values in ranges.items():
        if isinstance(values, Range):
            shares = values.shares(np.array([each[name] for each in tied]))
            distance += (shares - shares.mean()) ** 2
    return int(distance.argmin())


def _spacing(fitted: Fitted) -> float:
    """About how far apart the candidates lie, as a share of each range."""
    ranges = [values for values in fitted.ranges.values() if isinstance(values, Range)]
    lists = [len(values) for values in fitted.ranges.values() if isinstance(values, list)]
    return max(1, len(fitted.candidates) / np.prod(lists)) ** (-1 / max(1, len(ranges)))


def _in_range(values: Range, estimate: float, left: list[float], spacing: float) -> dict[str, Any]:
    """The interval goes on halfway to where the next candidates would lie."""
    at, shares = values.shares(np.array(estimate)), values.shares(np.array(left))
    start, end = shares.min(), shares.max()
    low, high = min(left), max(left)
    if not values.whole or np.ptp(values.between) * spacing > 1:
        start, end = max(0, start - spacing / 2), min(1, end + spacing / 2)
        low, high = min(low, values.value(start)), max(high, values.value(end))
    determined, at_bound = end - start < NEARLY_ALL, min(at, 1 - at) <= NEAR_END
    notes = []
    if not determined:
        notes.append("The data do not determine it: the interval spans about the whole range.")
    if at_bound:
        notes.append("The estimate is at a bound of its range, and the best may lie beyond it.")
    elif determined and (start == 0 or end == 1):
        notes.append("The interval reaches a bound of the range, and may go on beyond it.")
    if len(left) < 3 and not values.whole:
        notes.append("The candidates are too far apart: narrow the range, or raise 'candidates'.")
    flags = {"at_bound": bool(at_bound), "determined": bool(determined)}
    return {"low": low, "high": high, "warning": join_notes(*notes)} | flags


def _in_list(values: list[Any], estimate: Any, left: list[Any]) -> dict[str, Any]:
    """Only numbers have an interval, and it says nothing of the values between those listed."""
    kept = [value for value in values if value in left]
    determined = len(kept) < len(values) or len(values) == 1
    row: dict[str, Any] = {"low": np.nan, "high": np.nan, "at_bound": False}
    notes = [] if determined else ["The data do not determine it: no listed value is ruled out."]
    if all(map(is_number, values)):
        row |= {"low": min(kept), "high": max(kept)}
        if len(values) > 1 and estimate in (min(values), max(values)):
            row["at_bound"] = True
            notes.append("The estimate is at a bound of its list, and the best may lie beyond it.")
    elif determined and len(kept) > 1:
        notes.append(f"These are not ruled out: {', '.join(map(str, kept))}.")
    return row | {"determined": determined, "warning": join_notes(*notes)}


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
