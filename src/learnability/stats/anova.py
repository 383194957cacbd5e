"""Repeated-measures ANOVA and pairwise t tests through pingouin.

pingouin drops subjects silently, and returns numbers where a statistic does not exist. So every
table is checked here first, and an undefined statistic is NaN with the reason in `note`.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import pingouin as pg
from numpy.typing import NDArray
from scipy import stats

from learnability.notes import join_notes

ANOVA_COLUMNS = [
    *("method", "f", "df1", "df2", "p", "wilks_lambda", "partial_eta_squared", "epsilon"),
    *("p_greenhouse_geisser", "mauchly_w", "mauchly_p", "n", "note"),
]
PAIR_COLUMNS = ["a", "b", "t", "df", "p", "p_bonferroni", "difference", "low", "high", "note"]
ANOVA_MINIMUM, WILKS_MINIMUM = 3, 5
"""The fewest subjects that pingouin's univariate and multivariate tests can always take."""
ROUNDING = 1e-6
"""Variation below this share of the scores' own spread is rounding error."""

Array = NDArray[np.float64]
Record = dict[str, Any]


def compare_conditions(
    scores: pd.DataFrame, conditions: list[str], by: Sequence[str] = ("test",)
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """ANOVA and pairs for each group of `by`, from the columns condition, seed and percent.

    The seed is the subject, since it gives the same starting weights in every condition.
    """
    anova: list[Record] = []
    pairs: list[Record] = []
    # pivot refuses a duplicate cell, which pingouin would average.
    table = scores.pivot(index=[*by, "seed"], columns="condition", values="percent")
    values = table.reindex(columns=conditions).to_numpy(float)
    labels = table.index.to_frame(index=False)
    for _, rows in sorted(labels.groupby(list(by)).indices.items()):
        known = np.isfinite(values[rows])
        filled = known.any(axis=0)
        complete = known[:, filled].all(axis=1)
        names = np.array(conditions, object)
        left_out = ", ".join(str(table.index[row][-1]) for row in rows[~complete])
        note = join_notes(
            f"No scores in: {', '.join(names[~filled])}." if not filled.all() else "",
            f"Seeds left out for a missing score: {left_out}." if left_out else "",
        )
        group = dict(zip(by, table.index[rows[0]], strict=False))
        wide = pd.DataFrame(values[rows[complete]][:, filled], columns=names[filled])
        for found, records in (anova, within_anova), (pairs, paired_tests):
            for record in records(wide, "seeds"):
                found.append(record | group | {"note": join_notes(record["note"], note)})
    return (
        pd.DataFrame(anova, columns=[*by, *ANOVA_COLUMNS]),
        pd.DataFrame(pairs, columns=[*by, *PAIR_COLUMNS]),
    )


def within_anova(wide: pd.DataFrame, units: str) -> list[Record]:
    """Wilks' and the univariate test, on a full table with a row for each of the `units`."""
    values = wide.to_numpy(float)
    n, k = values.shape
    if k < 2:
        why = "Undefined: there are fewer than two conditions to compare."
    elif n < ANOVA_MINIMUM:
        why = f"Undefined: it needs at least {ANOVA_MINIMUM} {units}, and has {n}."
    else:
        why = no_error_variance(np.diff(values) - np.diff(values).mean(axis=0), values, units)
    if why:
        return [{"method": method, "n": n, "note": why} for method in ("wilks", "univariate")]
    values = standardised(values)
    return [
        {"method": "wilks", "n": n, **_wilks(values, units)},
        {"method": "univariate", "n": n, **_univariate(values)},
    ]


def _wilks(values: Array, units: str) -> Record:
    """Hotelling's T2 on differences between conditions; lambda = 1 / (1 + T2 / (n - 1))."""
    n, k = values.shape
    if n < (needed := max(WILKS_MINIMUM, k)):
        return {"note": f"Undefined: Wilks' test needs at least {needed} {units}, and has {n}."}
    if _singular(np.diff(values - values.mean(axis=0))):
        return {
            "note": "Undefined: the covariance of the differences between conditions is "
            "singular, as when two conditions are at ceiling."
        }
    if k == 2:  # one difference, whose T2 is the square of its t
        t2 = t_test(values[:, 0], values[:, 1], paired=True)["t"] ** 2
        result = {"T2": t2, "F": t2, "df1": 1, "df2": n - 1, "pval": stats.f.sf(t2, 1, n - 1)}
    else:
        result = pg.multivariate_ttest(np.diff(values)).iloc[0]
    wilks = 1 / (1 + result["T2"] / (n - 1))
    return {
        "f": result["F"],
        "df1": result["df1"],
        "df2": result["df2"],
        "p": result["pval"],
        "wilks_lambda": wilks,
        "partial_eta_squared": 1 - wilks,
        "note": "",
    }


def _univariate(values: Array) -> Record:
    long = pd.DataFrame(values).melt(var_name="level", value_name="y", ignore_index=False)
    with quiet():
        result = pg.rm_anova(
            long.reset_index(), "y", "level", "index", correction=True, effsize="np2"
        )
    return from_pingouin(result.iloc[0], np.diff(values - values.mean(axis=0)))


def from_pingouin(row: pd.Series, errors: Array) -> Record:
    """One effect of any of pingouin's ANOVAs. `errors` has a column for each contrast."""
    row = row.rename({"DF1": "ddof1", "DF2": "ddof2"})
    record = {
        "f": max(row["F"], 0.0),
        "df1": row["ddof1"],
        "df2": row["ddof2"],
        "p": row["p_unc"],
        "partial_eta_squared": max(row["np2"], 0.0),
        "note": "",
    }
    if pd.isna(row.get("eps")):  # between subjects
        return record
    if errors.shape[1] == 1:  # two levels are always spherical
        return {**record, "epsilon": 1.0, "p_greenhouse_geisser": row["p_unc"]}
    record |= {"epsilon": row["eps"], "p_greenhouse_geisser": row["p_GG_corr"]}
    if _singular(errors):
        return {**record, "note": "Mauchly's test is undefined: the covariance is singular."}
    return {**record, "mauchly_w": row["W_spher"], "mauchly_p": row["p_spher"]}


def paired_tests(wide: pd.DataFrame, units: str) -> list[Record]:
    """A paired t test for each pair of columns, with Bonferroni's correction."""
    return bonferroni(
        [
            {"a": a, "b": b, **t_test(wide[a].to_numpy(), wide[b].to_numpy(), True, units)}
            for a, b in combinations(wide.columns, 2)
        ]
    )


def t_test(a: Array, b: Array, paired: bool, units: str = "subjects") -> Record:
    """A paired or Welch t test, with the 95% interval of a - b."""
    fewest = min(len(a), len(b))
    record: Record = {"difference": a.mean() - b.mean() if fewest else np.nan}
    if fewest < 2:
        return {**record, "note": f"Undefined: it needs at least 2 {units}, and has {fewest}."}
    errors = a - b - record["difference"] if paired else np.r_[a - a.mean(), b - b.mean()]
    if why := no_error_variance(errors, np.r_[a, b], units):
        return {**record, "note": why}
    with quiet():
        result = pg.ttest(a, b, paired=paired, correction=True).iloc[0]
        # pingouin rounds its interval to two decimals.
        same = stats.ttest_rel(a, b) if paired else stats.ttest_ind(a, b, equal_var=False)
    low, high = same.confidence_interval()
    found = {"t": result["T"], "df": result["dof"], "p": result["p_val"], "low": low, "high": high}
    return {**record, **found, "note": ""}


def bonferroni(pairs: list[Record]) -> list[Record]:
    """The pairs, with Bonferroni's corrected p. An undefined pair counts towards the family."""
    return [
        {**pair, "p_bonferroni": np.minimum(pair.get("p", np.nan) * len(pairs), 1.0)}
        for pair in pairs
    ]


def no_error_variance(errors: Array, values: Array, units: str) -> str:
    """Why there is nothing to test an effect against, or "" if there is."""
    if np.ptp(values) <= 1e-12 * np.abs(values).max():
        return f"Undefined: every score is {values.flat[0]:g}, as at ceiling or floor."
    if np.abs(errors).max() <= ROUNDING * np.ptp(values):
        return f"Undefined: the {units} do not vary in this comparison, so it has no error term."
    return ""


def _singular(errors: Array) -> bool:
    """Whether centred columns have a covariance with no inverse."""
    sizes = np.linalg.svd(errors, compute_uv=False)
    return int((sizes > ROUNDING * sizes.max()).sum()) < errors.shape[1]


def standardised(values: Array) -> Array:
    """The scores on a standard scale. F does not depend on it, but pingouin's rounding does."""
    return (values - values.mean()) / values.std()


@contextmanager
def quiet() -> Iterator[None]:
    """Hide warnings from what pingouin computes on the side, such as Bayes factors."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield
