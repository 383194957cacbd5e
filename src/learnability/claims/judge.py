"""Judging each claim by the criterion of its kind."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from learnability.claims import arithmetic, networks, verbs
from learnability.claims.kinds import Claim, OfLearner, Unchecked
from learnability.claims.verdict import UNCHECKED, Evidence, Finding, NoEvidenceError

COLUMNS = ["claim", "published", "replicated", "verdict", "reason", "place", "kind"]

Criterion = Callable[[Any, Evidence], Finding]

SIMULATED: dict[str, Criterion] = {
    "mean": networks.mean,
    "spread": networks.spread,
    "effect": networks.effect,
    "wilks_lambda": networks.wilks_lambda,
    "pair": networks.pair,
    "gap": networks.gap,
    "rise": networks.shape,
    "no_u": networks.shape,
    "verdicts": verbs.verdicts,
    "centred": verbs.theta,
    "peaked": verbs.theta,
    "positive_weight": verbs.weight,
}
"""The kinds whose verdict depends on a reading of the paper."""

_PRINTED: dict[str, Criterion] = {
    "wilks_f": arithmetic.wilks_f,
    "chi_square": arithmetic.chi_square,
    "chi_square_p": arithmetic.chi_square_p,
    "total": arithmetic.total,
}


def judge(claim: Claim, evidence: Evidence) -> Finding:
    if isinstance(claim, Unchecked):
        return Finding("", UNCHECKED, claim.missing)
    if isinstance(claim, OfLearner):
        evidence = evidence.about(claim.learner)
    try:
        return (SIMULATED | _PRINTED)[claim.kind](claim, evidence)
    except NoEvidenceError as missing:
        return Finding("", UNCHECKED, str(missing).strip())


def judge_all(claims: list[Claim], evidence: Evidence) -> pd.DataFrame:
    rows = []
    for claim in claims:
        found = judge(claim, evidence)
        reason = f"{found.reason} {claim.comment}".strip()
        rows.append(
            (
                claim.claim,
                claim.published,
                found.replicated,
                found.verdict,
                reason,
                claim.place,
                claim.kind,
            )
        )
    return pd.DataFrame(rows, columns=COLUMNS)
