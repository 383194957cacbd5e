"""Criteria for claims about a learner's scores."""

import math
from itertools import pairwise

import pandas as pd

from learnability.claims import kinds as claims
from learnability.claims.verdict import (
    INCONCLUSIVE,
    MARGIN,
    NOT_REPRODUCED,
    REPRODUCED,
    Evidence,
    Finding,
    NoEvidenceError,
    weakest,
)
from learnability.sequences.scores import SCORES
from learnability.stats.intervals import (
    Interval,
    difference_of,
    half_width,
    lambda_interval,
    mean_interval,
    sd_ratio_interval,
    welch_interval,
)

SD_MARGIN = 2.0
"""The factor within which two standard deviations count as the same."""


def mean(claim: claims.Mean, evidence: Evidence) -> Finding:
    ours = _scores(evidence, claim.test, claim.condition, claim.score or "percent")
    sd, caveat = float(ours.std(ddof=1)), ""
    if claim.n is None:
        difference = mean_interval(ours - claim.mean)
        caveat = " The published value has no error bar, so the interval has only our error."
    else:
        theirs = sd if claim.sd is None else claim.sd
        difference = welch_interval(ours.mean() - claim.mean, (sd, theirs), (len(ours), claim.n))
        if claim.sd is None:
            caveat = " No SD is printed, so the paper's networks are given ours."
    verdict = _equivalence(difference, 0, -MARGIN, MARGIN)
    if verdict == INCONCLUSIVE and claim.sd and claim.n:
        own = float(half_width(claim.sd, claim.n))
        if own > MARGIN:
            caveat += (
                f" No replication could do better: the paper's own {claim.n} networks leave "
                f"±{own:.1f} points."
            )
    reason = f"Ours minus theirs is {difference}; the margin is ±{MARGIN:g}.{caveat}"
    return Finding(f"{ours.mean():.1f}%", verdict, reason)


def spread(claim: claims.Spread, evidence: Evidence) -> Finding:
    ours = _scores(evidence, claim.test, claim.condition)
    sd = float(ours.std(ddof=1))
    ratio = sd_ratio_interval((sd, claim.sd), (len(ours), claim.n))
    reason = (
        f"Ours over theirs is {ratio.estimate:.2f}, 95% interval {ratio.low:.2f} to "
        f"{ratio.high:.2f}; the margin is a factor of {SD_MARGIN:g}."
    )
    return Finding(f"{sd:.1f}", _equivalence(ratio, 1, 1 / SD_MARGIN, SD_MARGIN), reason)


def effect(claim: claims.Effect, evidence: Evidence) -> Finding:
    """By Wilks' test or, if the conditions are between participants, by the ordinary F."""
    is_within = (evidence.rows("anova", test=claim.test)["method"] == "wilks").any()
    row = _anova(evidence, claim.test, "wilks" if is_within else "univariate")
    size = f"Λ = {row['wilks_lambda']:.3f}, " if is_within else ""
    holds = row["p"] < claim.level
    return Finding(
        f"{size}F({row['df1']:g}, {row['df2']:g}) = {row['f']:.2f}, p = {row['p']:.3g}",
        REPRODUCED if holds else INCONCLUSIVE if row["p"] < 0.05 else NOT_REPRODUCED,
        f"Our p is {'' if holds else 'not '}below the printed level of {claim.level:g}.",
    )


def wilks_lambda(claim: claims.WilksLambda, evidence: Evidence) -> Finding:
    """Lambda is the share of variance left unexplained, so the margin applies to 100 times it."""
    row = _anova(evidence, claim.test, "wilks")
    ours = lambda_interval(row["wilks_lambda"], int(row["df1"]), int(row["n"]))
    difference = difference_of(ours, lambda_interval(claim.value, claim.df, claim.n))
    return Finding(
        f"Λ = {row['wilks_lambda']:.3f}",
        _equivalence(difference, 0, -MARGIN, MARGIN),
        f"As a percentage of variance, ours minus theirs is {difference}; "
        f"the margin is ±{MARGIN:g}.",
    )


def pair(claim: claims.Pair, evidence: Evidence) -> Finding:
    high, low = (_scores(evidence, claim.test, name) for name in (claim.higher, claim.lower))
    rows = evidence.rows("pairwise", test=claim.test)
    names = [claim.higher, claim.lower]
    row = rows[rows["a"].isin(names) & rows["b"].isin(names)].iloc[0]
    if math.isnan(row["p_bonferroni"]):
        raise NoEvidenceError(f"The t test is undefined in this run. {row['note']}")
    step = _difference(high, low)
    verdict = _direction(step, significant=row["p_bonferroni"] < 0.05)
    return Finding(
        f"by {step.estimate:.1f} points, corrected p = {row['p_bonferroni']:.2g}",
        verdict,
        f"{claim.higher} minus {claim.lower} is {step}.",
    )


def gap(claim: claims.Gap, evidence: Evidence) -> Finding:
    high, low = (_scores(evidence, name, claim.condition) for name in (claim.higher, claim.lower))
    step = _difference(high, low)
    return Finding(
        f"{high.mean():.1f}% against {low.mean():.1f}%",
        _direction(step),
        f"{claim.higher} minus {claim.lower} is {step}.",
    )


def shape(claim: claims.Shape, evidence: Evidence) -> Finding:
    names = evidence.conditions
    if len(names) < (2 if claim.kind == "rise" else 3):
        raise NoEvidenceError("This run has too few conditions to show a shape.")
    curve = [_scores(evidence, claim.test, name) for name in names]
    replicated = ", ".join(f"{own.mean():.1f}%" for own in curve)
    if claim.kind == "rise":
        found = [_difference(after, before) for before, after in pairwise(curve)]
        reason = " ".join(f"{names[i]} to {names[i + 1]}: {s}." for i, s in enumerate(found))
        return Finding(replicated, weakest(map(_direction, found)), reason)
    sides = [(_difference(curve[0], own), _difference(curve[-1], own)) for own in curve[1:-1]]
    reason = " ".join(
        f"{names[0]} minus {name}: {left}. {names[-1]} minus {name}: {right}."
        for name, (left, right) in zip(names[1:], sides, strict=False)
    )
    return Finding(replicated, weakest(_no_dip(*each) for each in sides), reason)


def _anova(evidence: Evidence, test: str, method: str) -> pd.Series:
    rows = evidence.rows("anova", test=test)
    if not (rows["method"] == method).any():
        raise NoEvidenceError("This needs two conditions and, for Wilks' test, repeated measures.")
    row = rows[rows["method"] == method].iloc[0]
    if math.isnan(row["p"]):
        name = "Wilks' test" if method == "wilks" else "The F test"
        raise NoEvidenceError(f"{name} is undefined in this run. {row['note']}")
    return row


def _difference(high: pd.Series, low: pd.Series) -> Interval:
    """It is paired if the two have seeds or participants in common, and otherwise Welch's."""
    if high.index.isin(low.index).any():
        return mean_interval(high - low)
    return welch_interval(high.mean() - low.mean(), (high.std(), low.std()), (len(high), len(low)))


def _no_dip(left: Interval, right: Interval) -> str:
    """`left` and `right` are the first and the last condition, each minus a middle one.

    There is a dip if both are clearly above 0. There is none if either could be 0 or less, and is
    at most the margin.
    """
    if left.low > 0 and right.low > 0:
        return NOT_REPRODUCED
    ruled_out = any(side.low <= 0 and side.high <= MARGIN for side in (left, right))
    return REPRODUCED if ruled_out else INCONCLUSIVE


def _equivalence(interval: Interval, same: float, low: float, high: float) -> str:
    """`same` is the value that means no difference, and `low` to `high` is the margin around it."""
    if interval.within(low, high):
        return REPRODUCED
    return INCONCLUSIVE if interval.holds(same) else NOT_REPRODUCED


def _direction(step: Interval, significant: bool = True) -> str:
    if step.low > 0:
        return REPRODUCED if significant else INCONCLUSIVE
    return INCONCLUSIVE if step.high > MARGIN else NOT_REPRODUCED


def _scores(evidence: Evidence, test: str, condition: str, column: str = "percent") -> pd.Series:
    """By seed or, with `heard`, by participant."""
    rows = evidence.rows("scores", test=test, condition=condition).sort_values("seed")
    if rows[column].isna().all():
        score = SCORES[rows["score"].iloc[0] if column == "percent" else column]
        raise NoEvidenceError(f"The claim is judged by {score.method}, which needs {score.needs}.")
    if len(rows) < 2 or rows[column].isna().any():
        units = "participants" if "participant" in rows else "seeds"
        raise NoEvidenceError(f"An interval needs a score from each of at least two {units}.")
    return rows.set_index("seed")[column].astype(float)
