"""Judging a paper's claims in every replica, and its printed table against them all."""

import numpy as np
import pandas as pd

from learnability.claims.gathering import evidence_from
from learnability.claims.judge import SIMULATED, judge
from learnability.claims.kinds import Claim, WilksLambda
from learnability.claims.multiverse import claim_shares
from learnability.claims.replicas import matching
from learnability.stats.intervals import share_columns

_SHARE = ("percent", "low", "high")
_VERDICTS = ("reproduced", "inconclusive", "not_reproduced", "cannot_be_checked")
_SIBLINGS = ("siblings_percent", "siblings_unmatched_percent")
_COLUMNS = {
    "claims": ["claim", "replicas", *_VERDICTS, *_SHARE],
    "matches": ["claim", "replicas", "matching", *_SHARE, *_SIBLINGS],
    "calibration": ["replicas", "statistics", "met_for_paper", "met_for_sibling", "p", "verdict"],
}


def judge_replicas(scores: pd.DataFrame, claims: list[Claim]) -> dict[str, pd.DataFrame]:
    """`percent` in `scores` is each test set's own score, or blank."""
    claims = [claim for claim in claims if claim.kind in SIMULATED]
    names = list(scores["condition"].unique())
    # A study may leave out some of a paper's conditions. Their statistics cannot be compared.
    printed = [
        claim
        for claim in matching.printed_claims(claims)
        if isinstance(claim, WilksLambda) or claim.condition in names
    ]
    found: dict[str, list[pd.DataFrame]] = {name: [] for name in _COLUMNS}
    for reading, block in scores.groupby("reading", sort=False) if claims else ():
        verdicts, statistics = [], [[matching.statistic(claim, None) for claim in printed]]
        for _, own in block.groupby("replica"):
            evidence = evidence_from(own, names, claims)
            verdicts += [(claim.claim, judge(claim, evidence).verdict) for claim in claims]
            statistics.append([matching.statistic(claim, evidence) for claim in printed])
        shares = claim_shares(pd.DataFrame(verdicts, columns=["claim", "verdict"]))
        intervals = pd.DataFrame(map(share_columns, shares["reproduced"], shares["readings"]))
        shares = shares.rename(columns={"readings": "replicas"}).join(intervals)
        found["claims"].append(shares.assign(reading=reading))
        if printed:
            columns = zip(printed, np.array(statistics, float).swapaxes(0, 1), strict=True)
            rows, verdict = matching.calibrate(
                {c.claim: matching.matches(c, s) for c, s in columns}
            )
            found["matches"].append(rows.assign(reading=reading))
            found["calibration"].append(pd.DataFrame([verdict]).assign(reading=reading))
    return {
        name: pd.concat(tables or [pd.DataFrame()]).reindex(columns=["reading", *_COLUMNS[name]])
        for name, tables in found.items()
    }
