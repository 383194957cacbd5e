"""Gathering a study's variants. Each variant is made by the study's own steps."""

from collections.abc import Iterator

import pandas as pd

from learnability.claims.judge import SIMULATED, judge_all
from learnability.claims.kinds import Claim, Effect, Pair, WilksLambda
from learnability.claims.multiverse import FAILS, claim_shares, numbered
from learnability.claims.variants import Variant
from learnability.claims.verdict import NOT_REPRODUCED, Evidence
from learnability.engine.files import Files
from learnability.learners.srn.learner import nearest_epoch
from learnability.sequences.language.conditions import Condition
from learnability.sequences.tables import condition_tests
from learnability.sequences.tables.score_tables import by_unit
from learnability.stats.anova import compare_conditions

Judged = tuple[dict[str, object], Evidence]
"""Labels, such as {"reading": 3, "epoch": 500}, and the results to judge the claims by there."""


def stacked(files: Files, variants: list[Variant], name: str) -> pd.DataFrame:
    return numbered([files.table(variant.table(name)) for variant in variants])


def mark_counted(table: pd.DataFrame, variants: list[Variant]) -> pd.DataFrame:
    """Add the column `counted`: whether the row's variant is distinct and plausible."""
    flags = [not variants[number - 1].left_out for number in table["reading"]]
    return table.assign(counted=pd.Series(flags, table.index, bool))


def sequence_evidence(
    files: Files, variants: list[Variant], first: Condition, claims: list[Claim], main_learner: str
) -> Iterator[Judged]:
    """Claims are judged after training, and at each length that `snapshot_sweeps` names."""
    sweeps = first.settings.training.snapshot_sweeps
    asked = {nearest_epoch(count, first.sweeps_per_epoch) for count in sweeps}
    for number, variant in enumerate(variants, start=1):
        by_epoch = files.table(variant.table("learner_scores_by_epoch"))
        final = by_epoch[by_epoch["final"]]
        names = list(final["condition"].unique())
        last = final.loc[final["learner"] == main_learner, "epoch"].max()
        stops = {epoch: by_epoch[by_epoch["epoch"] == epoch] for epoch in sorted(asked)}
        for epoch, scores in (stops | {last: final}).items():
            if scores.loc[scores["learner"] == main_learner, "condition"].nunique() == len(names):
                yield {"reading": number, "epoch": epoch}, evidence_from(scores, names, claims)


def evidence_from(scores: pd.DataFrame, conditions: list[str], claims: list[Claim]) -> Evidence:
    """The scores, with an ANOVA and t tests for just those test sets whose claims need them."""
    tested = {(c.learner, c.test) for c in claims if isinstance(c, Effect | WilksLambda | Pair)}
    by = ["learner", "test"]
    wanted = scores[pd.MultiIndex.from_frame(scores[by]).isin(tested)]
    if "participant" in scores and len(wanted := wanted.dropna(subset="percent")):
        anova, pairwise = condition_tests.compare_conditions(wanted)
    else:
        anova, pairwise = compare_conditions(wanted, conditions, by)
    return Evidence({"scores": by_unit(scores), "anova": anova, "pairwise": pairwise}, conditions)


def write_verdicts(
    files: Files, variants: list[Variant], claims: list[Claim], judged: list[Judged], note: str
) -> None:
    claims = [claim for claim in claims if claim.kind in SIMULATED]
    tables = [judge_all(claims, evidence).assign(**labels) for labels, evidence in judged]
    columns = [*judged[0][0], "claim", "replicated", "verdict"]
    verdicts = pd.concat(tables, ignore_index=True)[columns]
    verdicts["verdict"] = verdicts["verdict"].replace(NOT_REPRODUCED, FAILS)
    verdicts = mark_counted(verdicts.assign(note=note), variants)
    files.write_table("multiverse_verdicts.csv", verdicts)
    shares = claim_shares(verdicts[verdicts["counted"]])
    files.write_table("multiverse_claims.csv", shares.assign(note=note))
