"""Statistics as sentences in APA style, to paste into a manuscript."""

from collections.abc import Sequence
from typing import Any

import pandas as pd


def anova_sentences(anova: pd.DataFrame, factor: str) -> list[str]:
    return [_anova(row, factor) for row in anova.itertuples()]


def pair_sentences(pairs: pd.DataFrame, factor: str) -> list[str]:
    return [
        f"{factor} {row.a} against {row.b}: {_undefined(row.note)}"
        if pd.isna(row.p)
        else f"{factor} {row.a} against {row.b}: difference {_signed(row.difference)} points, "
        f"95% CI [{_signed(row.low)}, {_signed(row.high)}], t({row.df:g}) = {_signed(row.t)}, "
        f"Bonferroni-corrected {p_value(row.p_bonferroni)}."
        for row in pairs.itertuples()
    ]


def chi_square_sentences(tests: pd.DataFrame) -> list[str]:
    return [
        f"{row.verb} in {row.structure} ({row.source} data): "
        + (
            _undefined(row.note)
            if pd.isna(row.p)
            else f"χ²({row.df:g}) = {row.chi2:.2f}, {p_value(row.p)}; permutation test over "
            f"participants, {p_value(row.p_permutation)}."
        )
        for row in tests.itertuples()
    ]


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def p_value(p: float) -> str:
    if p < 0.001:
        return "p < .001"
    return "p > .999" if p > 0.999 else f"p = {_bounded(p)}"


def _anova(row: Any, factor: str) -> str:
    name = f"Effect of {factor}, {'multivariate' if row.method == 'wilks' else 'univariate'}"
    if pd.isna(row.p):
        return f"{name}: {_undefined(row.note)}"
    test = (
        f"F({row.df1:g}, {row.df2:g}) = {row.f:.2f}, {p_value(row.p)}, "
        f"partial η² = {_bounded(row.partial_eta_squared)}"
    )
    if row.method == "wilks":
        return f"{name}: Wilks’ Λ = {_bounded(row.wilks_lambda)}, {test}."
    if not pd.isna(row.mauchly_p) and row.df1 > 1:
        test += (
            f"; Mauchly’s W = {_bounded(row.mauchly_w)}, {p_value(row.mauchly_p)}; "
            f"Greenhouse–Geisser ε = {_bounded(row.epsilon)}, {p_value(row.p_greenhouse_geisser)}"
        )
    return f"{name}: {test}."


def _undefined(note: str) -> str:
    return f"not defined. {note}".replace(". Undefined:", ", as", 1)


def _bounded(value: float) -> str:
    """A number that cannot exceed 1, without its leading zero, as APA writes it."""
    return f"{value:z.3f}".removeprefix("0")


def _signed(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")
