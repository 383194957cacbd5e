"""Means over seeds."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.learners.streams import Stream, permutation, stream
from learnability.notes import join_notes, warn
from learnability.sequences.language.conditions import Condition
from learnability.sequences.published import PublishedMean
from learnability.sequences.scores import ERRORS, SCORES
from learnability.sequences.tables.score_tables import shown_scores
from learnability.stats.intervals import half_width, mean_interval

ITEM_DRAWS = 2000
LARGE_FALL = 10
"""Percentage points."""
_FALL_COLUMNS = [
    "learner",
    "condition",
    "test",
    "score",
    "best_epoch",
    "best",
    "epoch",
    "final",
    "note",
]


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


def means(scores: pd.DataFrame) -> pd.DataFrame:
    """Every score that applies. The shown score has a row even where it does not, to say so."""
    by, shown = ["learner", "test", "condition"], shown_scores(scores)
    table = summarise(scores, by, list(SCORES))
    cells = scores.drop_duplicates(by)
    wanted = cells[by].assign(score=cells["test"].map(shown))
    absent = wanted.merge(table, how="left").query("n.isna()").assign(n=0)
    table = pd.concat([table, absent], ignore_index=True)
    table = with_trained(cells[[*by, "source", "note"]].merge(table), scores, by)
    table = table.merge(scores.groupby(by)["all_tied"].all().reset_index(), how="left")
    caveats = table.pop("note")
    return table.assign(
        shared=table["score"] == table["test"].map(shown),
        source=table.pop("source"),
        note=[
            join_notes("" if n else "Not applicable.", caveat)
            for n, caveat in zip(table["n"], caveats, strict=True)
        ],
    )


def curves(by_epoch: pd.DataFrame) -> pd.DataFrame:
    """Each learner's mean of each score, at each snapshot."""
    by = ["learner", "test", "condition", "epoch"]
    labels = by_epoch.drop_duplicates(by)[[*by, "source", "note"]]
    return with_trained(summarise(by_epoch, by).merge(labels, how="left"), by_epoch, by)


def falls(by_epoch: pd.DataFrame, factor: str) -> pd.DataFrame:
    """Where a learner ends far below its best on its own training strings."""
    rows: dict[Any, dict[str, Any]] = {}
    by = ["learner", "condition", "test"]
    has_curve = by_epoch.groupby(by)["epoch"].transform("nunique") > 1
    for (learner, condition, test), own in by_epoch[has_curve].groupby(by, sort=False):
        wide = own.pivot(index="seed", columns="epoch", values="trained")
        if (means := wide.mean()).isna().any():
            continue
        best, last, score = means.idxmax(), means.index[-1], own["trained_score"].iloc[0]
        fall = mean_interval(wide[best] - wide[last])
        # An untrained network's score is luck, and one seed has no interval.
        if best > 0 and fall.estimate >= LARGE_FALL and not fall.low <= 0:
            warning = (
                f"Training breaks down ({factor} {condition}): on its own training strings, "
                f"scored as in '{test}', the learner '{learner}' falls from {means[best]:.1f}% at "
                f"epoch {best:,} to {means[last]:.1f}%. A low test score there need not mean poor "
                "generalisation."
            )
            row = learner, condition, test, score, best, means[best], last, means[last], warning
            # Test sets that score the same position show the same fall.
            rows.setdefault(
                (learner, condition, *means), dict(zip(_FALL_COLUMNS, row, strict=True))
            )
    return pd.DataFrame(rows.values(), columns=_FALL_COLUMNS)


def beside_published(
    study: str,
    curves: pd.DataFrame,
    conditions: list[Condition],
    published: list[PublishedMean],
    kinds: dict[str, str],
) -> pd.DataFrame:
    """Each learner's means after training, and the published ones. `kinds` is by learner."""
    tests, names = conditions[0].tests, [condition.name for condition in conditions]
    ends = curves.groupby(["learner", "condition", "test"])["epoch"].transform("max")
    ours = curves[curves["epoch"] == ends].drop(columns="epoch")
    ours.insert(ours.columns.get_loc("source"), "learners", ours["learner"].map(kinds))
    tables = [ours]
    for row in published:
        if row.test in tests and row.condition in names:
            score = tests[row.test].score if row.learner else "judgments"
            labels = {"score": score, "source": f"published: {row.source}", "note": ""}
            half = half_width(row.sd, row.n) if row.sd is not None and row.n else math.nan
            interval = {"low": row.mean - half, "high": row.mean + half}
            tables.append(pd.DataFrame([asdict(row) | interval | labels]).dropna(axis=1))
        else:
            unknown = f"test '{row.test}' with condition '{row.condition}'"
            warn(study, f"the table of published means has a {unknown}, and the study has none.")
    table = pd.concat(tables, ignore_index=True).astype({"n": "Int64"})
    return table.iloc[np.argsort(table["test"].map(list(tests).index), kind="stable")]


def item_choices(files: Files, conditions: list[Condition], note: str) -> pd.DataFrame:
    """For each learner that has the score, and each test set and condition that asks for it."""
    asking = [(c.name, test, c.tests[test]) for test in conditions[0].tests for c in conditions]
    asking = [each for each in asking if each[2].item_choice]
    columns = [
        "learner",
        "test",
        "condition",
        "words",
        "of",
        "mean",
        "low",
        "high",
        "score",
        "note",
    ]
    spreads = [pd.DataFrame(columns=columns)]
    items = files.table("learner_items.csv") if asking else pd.DataFrame()
    for condition, name, test in asking:
        assert test.item_choice
        score = "luce" if test.score == "discrimination" else test.score
        rows = items[(items["test"] == name) & (items["condition"] == condition)]
        for learner, own in rows.dropna(subset=score).groupby("learner", sort=False):
            spread = item_choice(own, score, test.item_choice.position, test.item_choice.words)
            spreads.append(spread.assign(learner=learner, test=name, score=score, note=note))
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
