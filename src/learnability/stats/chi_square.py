"""Do groups of people differ in accepting a sentence? The paper's test, and a proper one."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from learnability.learners.streams import Stream, stream

COLUMNS = [
    *("verb", "structure", "chi2", "df", "p", "source", "p_permutation"),
    *("p_permutation_bonferroni", "permutations", "n", "unit", "note"),
]
UNIT = "participant, as their share of 'grammatical' answers"
SMALL_EXPECTED = 5
RESAMPLES = 9999
_EXACT_PEOPLE, _EXACT_STEPS = 1000, 10**9


def pearson(yes: Sequence[float], people: Sequence[float]) -> dict[str, Any]:
    """Pearson's chi-square on groups x (yes, no), without Yates' correction."""
    table = np.column_stack([yes, np.subtract(people, yes)])
    if len(table) < 2:
        return {"note": "Undefined: fewer than two conditions judged this sentence."}
    if not table.sum(axis=0).all():
        answer = "grammatical" if table[:, 0].any() else "ungrammatical"
        return {"note": f"Undefined: every answer was '{answer}', so a margin is empty."}
    result = stats.chi2_contingency(table, correction=False)
    least = result.expected_freq.min()
    warning = f"Warning: an expected count is {least:.3g}, under {SMALL_EXPECTED}, so p is rough."
    note = warning if least < SMALL_EXPECTED else ""
    return {"chi2": result.statistic, "df": result.dof, "p": result.pvalue, "note": note}


def permutation_test(groups: Sequence[Sequence[int]]) -> tuple[float, str]:
    """The p value, and how it was found: "exact" or "9999 random".

    It is the share of permutations of the people among the groups that give as large a difference.
    Scores are whole numbers from 0 up. The statistic is the sum of squares between groups, which
    orders the permutations as chi-square does. For two groups, so does the gap between their means.
    """
    n, total = sum(map(len, groups)), sum(map(sum, groups))
    if len(groups) == 2 and n <= _EXACT_PEOPLE and n * min(map(len, groups)) * total < _EXACT_STEPS:
        return _exact(*sorted(groups, key=len)), "exact"
    result = stats.permutation_test(
        [np.sort(np.array(group, dtype=float)) for group in groups],
        lambda *permuted, axis: sum(g.sum(axis=axis) ** 2 / g.shape[axis] for g in permuted),
        n_resamples=RESAMPLES,
        batch=500,
        alternative="greater",
        random_state=np.random.Generator(stream(1, Stream.RESAMPLING)),
    )
    exact = len(result.null_distribution) < RESAMPLES
    return float(result.pvalue), "exact" if exact else f"{RESAMPLES} random"


def _exact(first: Sequence[int], second: Sequence[int]) -> float:
    """Count the permutations by their sum, without listing them (Streitberg and Röhmel's shift)."""
    scores, size = sorted([*first, *second]), len(first)
    total, reach = sum(scores), 1
    ways = np.zeros((size + 1, total + 1))  # of choosing so many people, with such a sum
    ways[0, 0] = 1
    for score in scores:
        ways[1:, score : score + reach] += ways[:-1, :reach]
        reach += score
    distance = np.abs(np.arange(total + 1) * len(scores) - total * size)
    return min(1.0, float(ways[size, distance >= distance[sum(first)]].sum() / ways[size].sum()))


def from_reconstructed(counts: pd.DataFrame) -> pd.DataFrame:
    """A chi-square test between the groups, for each verb in each structure.

    The counts have verb, structure, yes, people and note, with a row for each condition.
    """
    rows = []
    for (verb, structure), cell in counts.groupby(["verb", "structure"], sort=False):
        found = pearson(cell["yes"].tolist(), cell["people"].tolist())
        table = " against ".join(
            f"{row.yes:g} of {row.people} ({row.condition})" for row in cell.itertuples()
        )
        notes = [f"Reconstructed, not data: {table}.", *cell["note"].unique(), found["note"]]
        labels = {"verb": verb, "structure": structure, "n": cell["people"].sum(), "unit": UNIT}
        rows.append(found | labels | {"note": " ".join(filter(None, notes))})
    return pd.DataFrame(rows, columns=COLUMNS).assign(source="reconstructed")


def from_answers(answers: pd.DataFrame, source: str) -> pd.DataFrame:
    """Chi-square and permutation tests between the groups, for each verb in each structure.

    The answers have condition, verb, structure, yes and trials, with a row for each person.
    """
    rows = []
    for (verb, structure), cell in answers.groupby(["verb", "structure"], sort=False):
        shares = [
            list(map(Fraction, group["yes"].tolist(), group["trials"].tolist()))
            for _, group in cell.groupby("condition")
        ]
        found = pearson([float(sum(group)) for group in shares], list(map(len, shares)))
        if len(shares) > 1:
            scale = math.lcm(*(share.denominator for group in shares for share in group))
            whole = [[int(share * scale) for share in group] for group in shares]
            found["p_permutation"], found["permutations"] = permutation_test(whole)
        rows.append(found | {"verb": verb, "structure": structure, "n": len(cell), "unit": UNIT})
    tests = pd.DataFrame(rows, columns=COLUMNS)
    corrected = (tests["p_permutation"] * tests["p_permutation"].count()).clip(upper=1)
    return tests.assign(source=source, p_permutation_bonferroni=corrected)
