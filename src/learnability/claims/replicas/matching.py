"""Could a paper's printed statistics have come from a study like these replicas?

Two tables match on a statistic by a rule that needs only what the paper prints, so any replica can
stand in for the paper. That calibrates the rules. They are strict, so even siblings, which are
replicas of one study, often fail to match each other.
"""

import numpy as np
import pandas as pd

from learnability.claims.kinds import Claim, Mean, Spread, WilksLambda
from learnability.claims.networks import SD_MARGIN
from learnability.claims.verdict import MARGIN, Evidence
from learnability.stats.intervals import lambda_interval, share_columns, welch_half_width

ALL = "All together"
LEVEL = 0.05

PrintedClaim = Mean | Spread | WilksLambda


def printed_claims(claims: list[Claim]) -> list[PrintedClaim]:
    """The statistics of the paper's own networks. A mean without `n` is someone else's."""
    return [claim for claim in claims if isinstance(claim, PrintedClaim) and claim.n]


def statistic(claim: PrintedClaim, evidence: Evidence | None) -> tuple[float, float, float]:
    """A replica's, or with None the paper's: a mean with its SD and n, or Λ with its interval."""
    evidence = evidence and evidence.about(claim.learner)
    if isinstance(claim, WilksLambda):
        value, df, n = claim.value, claim.df, claim.n
        if evidence:
            row = evidence.rows("anova", test=claim.test, method="wilks").iloc[0]
            value, df, n = row[["wilks_lambda", "df1", "n"]]
        if np.isnan(value):
            return np.nan, np.nan, np.nan
        interval = lambda_interval(value, int(df), int(n))
        return interval.estimate, interval.low, interval.high
    if evidence is None:
        return getattr(claim, "mean", np.nan), claim.sd or 0, claim.n or 0
    rows = evidence.rows("scores", test=claim.test, condition=claim.condition)
    scores = rows[getattr(claim, "score", None) or "percent"]
    return scores.mean(), scores.std(), scores.count()


def matches(claim: PrintedClaim, statistics: np.ndarray) -> np.ndarray:
    """A square matrix that says whether each table matches each other one on this statistic.

    `statistics` has a row for each table: the three numbers that `statistic` gives.
    """
    own, other = statistics.T[:, :, None], statistics.T[:, None, :]
    if isinstance(claim, WilksLambda):  # the interval of the difference holds 0
        (value, low, _), (other_value, _, other_high) = own, other
        not_above = value - other_value <= np.hypot(value - low, other_high - other_value)
        return not_above & not_above.T
    (mean, sd, n), (other_mean, other_sd, other_n) = own, other
    if isinstance(claim, Spread):
        return (sd <= SD_MARGIN * other_sd) & (other_sd <= SD_MARGIN * sd)
    distance = np.abs(mean - other_mean)
    if claim.sd is None:
        return distance <= MARGIN
    with np.errstate(invalid="ignore", divide="ignore"):  # Welch's interval holds 0
        half = welch_half_width((sd, other_sd), (n, other_n))
    return (distance <= half) | (distance == 0)


def calibrate(matched: dict[str, np.ndarray]) -> tuple[pd.DataFrame, dict[str, object]]:
    """A row for each statistic, and the verdict on the table. The paper is each matrix's first row.

    Count each table's matches with all the others. The paper's p is the share of tables that have
    no more matches than it has. If the paper were itself a replica, p would be below 0.05 in at
    most one case in twenty.
    """
    stack = np.array(list(matched.values()))
    count = stack.shape[1] - 1
    others = ~np.eye(count + 1, dtype=bool)
    rows = []
    for name, matrix in (matched | {ALL: np.logical_and.reduce(stack)}).items():
        siblings = (matrix & others)[1:, 1:].sum(axis=1)
        rows.append(
            {"claim": name, "replicas": count, "matching": int(matrix[0, 1:].sum())}
            | share_columns(int(matrix[0, 1:].sum()), count)
            | {"siblings_percent": 100 * siblings.mean() / (count - 1)}
            | {"siblings_unmatched_percent": 100 * (siblings == 0).mean()}
        )
    met = (stack & others).sum(axis=(0, 2))
    p = float((met <= met[0]).mean())
    verdict = "ruled out" if p < LEVEL else "not ruled out"
    return pd.DataFrame(rows), {
        "replicas": count,
        "statistics": len(matched),
        "met_for_paper": met[0] / count,
        "met_for_sibling": float(np.median(met[1:])) / count,
        "p": p,
        "verdict": verdict if 1 / (count + 1) < LEVEL else "too few replicas to tell",
    }
