"""A table's values as text. Numbers of one kind have the same decimals throughout a table."""

import math
from dataclasses import dataclass

import pandas as pd

_STATISTICS = {
    **dict.fromkeys(("f", "t", "chi2", "d_prime", "met_for_paper", "met_for_sibling"), 2),
    **dict.fromkeys(("r_hat", "wilks_lambda", "epsilon", "partial_eta_squared"), 3),
    "ess_bulk": 0,
    "mcse": 4,
    **dict.fromkeys(("temperature", "intercept", "slope"), 3),
    **dict.fromkeys(("bits", "bits_low", "bits_high", "bits_ceiling"), 3),
    **dict.fromkeys(("correlation", "correlation_low", "correlation_high", "lapse"), 2),
    **dict.fromkeys(("lead", "lead_low", "lead_high", "d_chance", "d_untrained"), 2),
}
_COUNTS = ("n", "df", "df1", "df2", "yes", "no")
"""Some of these can be fractional."""
_MEASURES = (
    *("mean", "sd", "low", "high", "difference", "trained", "estimate", "threshold", "least"),
    *("most", "exact", "two_choice", "luce", "discrimination", "wrong_word", "no_word"),
    *("published", "standard_error", "accuracy", "balanced_accuracy", "accepted"),
)
"""These keep their decimals even if all their values happen to be whole."""


@dataclass(frozen=True)
class Column:
    """A table's column, with its cells as they are printed."""

    name: str
    numeric: bool
    cells: list[str]


def columns_of(table: pd.DataFrame, percent: bool) -> list[Column]:
    """The columns that are not empty."""
    numbers = table.select_dtypes("number").astype(float)
    measures = [name for name in numbers if _is_measure(str(name), numbers[name])]
    largest = numbers[measures].abs().max(axis=None) if measures and len(table) else 0
    shared = 1 if percent or largest > 20 else 2 if largest > 2 else 3
    shared = 4 if "threshold" in table else shared  # an estimate may lie just above a tiny one
    columns = []
    for key, values in table.items():
        name = str(key)
        if key in numbers:
            places = shared if key in measures else _places(name, numbers[key])
            cells = [_number(value, places, _is_p(name)) for value in numbers[key]]
        elif values.dtype == bool:
            cells = ["yes" if value else "no" for value in values]
        else:
            cells = ["" if pd.isna(value) else str(value) for value in values]
        if any(cells):
            columns.append(Column(name.replace("_", " "), key in numbers, cells))
    return columns


def _is_p(name: str) -> bool:
    return name == "p" or name.startswith("p_") or name.endswith("_p")


def _is_whole(values: pd.Series) -> bool:
    return bool((values.dropna() % 1 == 0).all())


def _is_measure(name: str, values: pd.Series) -> bool:
    if name in _STATISTICS or name in _COUNTS or _is_p(name) or "percent" in name:
        return False
    return name in _MEASURES or name.startswith(("sd_", "replicas_")) or not _is_whole(values)


def _places(name: str, values: pd.Series) -> int:
    if _is_p(name):
        return 3
    if "percent" in name:
        return 1
    return _STATISTICS.get(name, 0 if _is_whole(values) else 2)


def _number(value: float, places: int, is_p: bool) -> str:
    if math.isnan(value):
        return ""
    least = 10.0**-places
    if places >= 3 and 0 <= value < least and (value or is_p):
        return f"< {least:g}"
    return f"{value:z,.{places}f}".replace("-", "−")
