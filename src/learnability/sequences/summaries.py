"""Means over seeds."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.learners.streams import Stream, permutation, stream
from learnability.notes import warn
from learnability.sequences.language.conditions import Condition
from learnability.sequences.published import PublishedMean
from learnability.stats.intervals import half_width, mean_interval

SCORES = ["exact", "two_choice", "luce", "discrimination"]
ERRORS = ["wrong_word", "no_word"]
ITEM_DRAWS = 2000
LARGE_FALL = 10
"""Percentage points."""
_FALL_COLUMNS = ["condition", "test", "score", "best_epoch", "best", "epoch", "final", "note"]


def summarise(
    scores: pd.DataFrame, by: list[str], names: Sequence[str] = (*SCORES, *ERRORS)
) -> pd.DataFrame:
    """Mean, SD and 95% interval of each score that is defined, in each group."""
    long = scores.drop(columns="score").melt(by, list(names), var_name="score").dropna()
    table = long.groupby([*by, "score"], sort=False)["value"].agg(mean="mean", sd="std", n="count")
    half = half_width(table["sd"], table["n"])
    return table.assign(low=table["mean"] - half, high=table["mean"] + half).reset_index()


def with_trained(table: pd.DataFrame, scores: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Beside each mean, that of the training strings at the same position."""
    groups = scores.groupby(by, sort=False)
    trained = groups.agg(trained=("trained", "mean"), trained_score=("trained_score", "first"))
    return table.merge(trained.reset_index(), how="left")


def falls(by_epoch: pd.DataFrame, factor: str) -> pd.DataFrame:
    """Where the networks end far below their best on their own training strings."""
    rows: dict[Any, dict[str, Any]] = {}
    for (condition, test), own in by_epoch.groupby(["condition", "test"], sort=False):
        wide = own.pivot(index="seed", columns="epoch", values="trained")
        if (means := wide.mean()).isna().any():
            continue
        best, last, score = means.idxmax(), means.index[-1], own["trained_score"].iloc[0]
        fall = mean_interval(wide[best] - wide[last])
        # An untrained network's score is luck, and one seed has no interval.
        if best > 0 and fall.estimate >= LARGE_FALL and not fall.low <= 0:
            warning = (
                f"Training breaks down ({factor} {condition}): on their own training strings, "
                f"scored as in '{test}', the networks fall from {means[best]:.1f}% at epoch "
                f"{best:,} to {means[last]:.1f}%. A low test score there need not mean poor "
                "generalisation."
            )
            row = condition, test, score, best, means[best], last, means[last], warning
            # Test sets that score the same position show the same fall.
            rows.setdefault((condition, *means), dict(zip(_FALL_COLUMNS, row, strict=True)))
    return pd.DataFrame(rows.values(), columns=_FALL_COLUMNS)


def beside_published(
    study: str, curves: pd.DataFrame, conditions: list[Condition], published: list[PublishedMean]
) -> pd.DataFrame:
    """The networks' means after training, and the published ones."""
    tests, names = conditions[0].tests, [condition.name for condition in conditions]
    ends = curves.groupby(["condition", "test"])["epoch"].transform("max")
    ours = curves[curves["epoch"] == ends].drop(columns="epoch")
    ours.insert(ours.columns.get_loc("source"), "learners", "networks")
    tables = [ours]
    for row in published:
        if row.test in tests and row.condition in names:
            score = tests[row.test].score if row.learners == "networks" else "judgments"
            labels = {"score": score, "source": f"published: {row.source}", "note": ""}
            half = half_width(row.sd, row.n) if row.sd is not None and row.n else math.nan
            interval = {"low": row.mean - half, "high": row.mean + half}
            tables.append(pd.DataFrame([asdict(row) | interval | labels]).dropna(axis=1))
        else:
            unknown = f"test '{row.test}' with condition '{row.condition}'"
            warn(study, f"the table of published means has a {unknown}, and the study has none.")
    table = pd.concat(tables, ignore_index=True).astype({"n": "Int64"})
    return pd.concat(table[table["test"] == name] for name in tests)


def item_choices(files: Files, conditions: list[Condition], note: str) -> pd.DataFrame:
    """For each test set that asks for it, in each condition that does."""
    asking = [(c.name, test, c.tests[test]) for test in conditions[0].tests for c in conditions]
    asking = [each for each in asking if each[2].item_choice]
    spreads = [pd.DataFrame(columns=["test", "condition", "words", "of", "mean", "low", "high"])]
    items = files.table("items.csv") if asking else pd.DataFrame()
    for condition, name, test in asking:
        assert test.item_choice
        score = "luce" if test.score == "discrimination" else test.score
        rows = items[(items["test"] == name) & (items["condition"] == condition)]
        spread = item_choice(rows, score, test.item_choice.position, test.item_choice.words)
        spreads.append(spread.assign(test=name, score=score, note=note))
    return pd.concat(spreads)


def item_choice(items: pd.DataFrame, score: str, position: int, words: int) -> pd.DataFrame:
    """How each condition's mean varies over random choices of the words at one position.

    Each draw rescores the same outputs, so it leaves out any effect of a different test order.
    """
    good = items[items["grammatical"]]
    chosen = good["string"].str.split().str[position - 1]
    means = good.groupby([chosen.rename("chosen"), "condition"])[score].mean().unstack()
    rows = []
    for condition in good["condition"].unique():
        values = 100 * means[condition].dropna().to_numpy()
        bits = stream(0, Stream.RESAMPLING)
        if len(values):
            draws = [
                values[permutation(bits, len(values))[:words]].mean() for _ in range(ITEM_DRAWS)
            ]
            low, high = np.percentile(draws, [2.5, 97.5])
            rows.append((condition, words, len(values), values.mean(), low, high))
    return pd.DataFrame(rows, columns=["condition", "words", "of", "mean", "low", "high"])
