"""Ranking learners by the likelihood of answers that they were not fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from learnability.comparison import BASELINE, held_out
from learnability.comparison.held_out import HeldOut
from learnability.comparison.observations import Observations
from learnability.comparison.reliability import LEVEL, mean_intervals, rise_p_values

Key = tuple[str, str]
"""A learner and a rule."""
RANKING = [
    *("rule", "rank", "learner", "score", "low", "high", "ceiling", "beats_baseline", "wins"),
    *("bits", "bits_low", "bits_high", "bits_ceiling", "p_baseline"),
]
DIFFERENCES = [
    *("rule", "a", "b", "difference", "low", "high", "told_apart", "rules_disagree"),
    *("bits", "bits_low", "bits_high"),
]
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Comparison:
    baseline: HeldOut
    learners: dict[Key, HeldOut]
    ranking: pd.DataFrame
    """Under each rule, the learners and the baseline, the likeliest first."""
    differences: pd.DataFrame
    """Under each rule, each two of them. `a` is the likelier."""
    reliable: dict[Key, float]
    """The held-out loss of each that beats the baseline."""


@dataclass(frozen=True)
class _Result:
    learner: str
    predicted: np.ndarray
    squares: np.ndarray
    losses: np.ndarray
    loss: float
    p_baseline: float


def reliable_losses(
    observations: Observations, evidence: Mapping[Key, np.ndarray]
) -> dict[Key, float]:
    """What `compare` finds `reliable`, without the cost of its tables."""
    return _reliable(*_fit_and_test(observations, evidence)[2:])


def _reliable(level: _Result, results: Mapping[Key, _Result]) -> dict[Key, float]:
    return {key: own.loss for key, own in results.items() if _beats_baseline(own, level)}


def _fit_and_test(
    observations: Observations, evidence: Mapping[Key, np.ndarray]
) -> tuple[HeldOut, list[HeldOut], _Result, dict[Key, _Result]]:
    """The baseline's fit and each learner's, and then their results."""
    learners = list(evidence.values())
    baseline, *fits = held_out.predict(observations, [np.zeros_like(learners[0][:1]), *learners])
    measure = observations.measure
    p_values = rise_p_values(*measure.beyond_baseline(observations, np.concatenate(learners)))
    starts = np.cumsum([0, *map(len, learners[:-1])])
    results = {
        key: _result(observations, key[0], fit, p)
        for key, fit, p in zip(evidence, fits, np.minimum.reduceat(p_values, starts), strict=True)
    }
    return baseline, fits, _result(observations, BASELINE, baseline, np.nan), results


def compare(observations: Observations, evidence: Mapping[Key, np.ndarray]) -> Comparison:
    """Fit, hold out and rank. Each learner's evidence has a row for each of its candidates."""
    baseline, fits, level, results = _fit_and_test(observations, evidence)
    by_rule: dict[str, list[_Result]] = {}
    for (_, rule), result in results.items():
        by_rule.setdefault(rule, []).append(result)

    ceiling = observations.measure.ceiling(observations)
    ranking, pairs = [], []
    for rule, own in by_rule.items():
        ranked = sorted([level, *own], key=lambda each: each.loss)
        differences = _differences(observations, ranked, level)
        pairs += [{"rule": rule} | row for row in differences]
        rows = _ranking(observations, ranked, level, differences, ceiling)
        ranking += [{"rule": rule} | row for row in rows]
    ahead = {(row["a"], row["b"]) for row in pairs if not row["is_tie"]}
    for row in pairs:
        row["rules_disagree"] = {(row["a"], row["b"]), (row["b"], row["a"])} <= ahead
    return Comparison(
        baseline,
        dict(zip(evidence, fits, strict=True)),
        pd.DataFrame(ranking, columns=RANKING).astype({"rank": "Int64"}),
        pd.DataFrame(pairs, columns=DIFFERENCES),
        _reliable(level, results),
    )


def _result(observations: Observations, learner: str, fit: HeldOut, p: float) -> _Result:
    losses = observations.measure.loss(fit.predicted, observations.response)
    return _Result(
        learner,
        fit.predicted,
        (100 * observations.measure.errors(fit.predicted, observations.response)) ** 2,
        losses,
        round(float(np.average(losses, weights=observations.weight)), 9),
        p if observations.folds > 1 else np.nan,
    )


def _beats_baseline(result: _Result, baseline: _Result) -> bool:
    return bool(result.loss < baseline.loss and result.p_baseline < LEVEL)


def _ranking(
    observations: Observations,
    ranked: list[_Result],
    baseline: _Result,
    differences: list[dict[str, Any]],
    ceiling: tuple[float, float],
) -> list[dict[str, Any]]:
    rows = []
    for result in ranked:
        squares, losses = mean_intervals(observations, np.array([result.squares, result.losses]))
        beaten = sum(row["told_apart"] for row in differences if row["a"] == result.learner)
        place = 1 + sum(other.loss < result.loss for other in ranked)
        row: dict[str, Any] = {
            "rank": np.nan if np.isnan(result.loss) else place,
            "learner": result.learner,
            "ceiling": 100 * ceiling[0] ** 0.5,
            "beats_baseline": _beats_baseline(result, baseline),
            "wins": result is not baseline and beaten == len(ranked) - 1,
            "p_baseline": result.p_baseline,
        }
        row |= zip(("score", "low", "high"), np.sqrt(squares.clip(0)).round(9), strict=True)
        if observations.measure.in_bits:
            row |= zip(("bits", "bits_low", "bits_high"), losses.clip(0).round(9), strict=True)
            row["bits_ceiling"] = ceiling[1]
        rows.append(row)
    return rows


def _differences(
    observations: Observations, ranked: list[_Result], baseline: _Result
) -> list[dict[str, Any]]:
    """Two learners are told apart if the interval of their difference in loss leaves out 0.

    One whose slope is 0 in every fold is the baseline, and is beaten when the baseline is.
    """
    errors = [np.average(each.squares, weights=observations.weight) ** 0.5 for each in ranked]
    is_level = [np.abs(each.predicted - baseline.predicted).max() < _ROUNDING for each in ranked]
    rows = []
    for first, a in enumerate(ranked):
        for second, b in enumerate(ranked[first + 1 :], start=first + 1):
            leads = np.array([a.squares - b.squares, a.losses - b.losses])
            squares, losses = mean_intervals(observations, leads)
            # A difference of two mean squares, over the sum of their roots, is that of the roots.
            in_error = squares / max(errors[first] + errors[second], _ROUNDING)
            is_reliable = bool(losses[2] < -_ROUNDING)
            row: dict[str, Any] = {
                "a": a.learner,
                "b": b.learner,
                "told_apart": _beats_baseline(a, baseline) if is_level[second] else is_reliable,
                "is_tie": not a.loss < b.loss,
            }
            row |= zip(("difference", "low", "high"), in_error.round(9), strict=True)
            if observations.measure.in_bits:
                row |= zip(("bits", "bits_low", "bits_high"), losses.round(9), strict=True)
            rows.append(row)
    return rows
