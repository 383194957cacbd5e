"""How accurate people were in a study of sequences, whatever they were asked."""

from typing import Any

import numpy as np
import pandas as pd

from learnability.people import tables
from learnability.people.records import Judgments, Trial
from learnability.stats.resampling import central, resampled_means

CHANCE = 50
_MEANINGS = {
    "yes_no": "Accuracy is the mean of the hit rate and the rate of correct rejections.",
    "choice": "Accuracy is the share of choices of the target.",
    "rating": "Accuracy is 50, plus half the lead of grammatical strings in percent of the scale.",
}


def trial_table(judgments: Judgments, conditions: list[str]) -> pd.DataFrame:
    """In the order of the study's conditions. An item is a string, or a target with its foil."""
    trials = tables.data_frame(judgments.trials, Trial)
    trials["item"] = trials["string"]
    if judgments.question == "choice":
        trials["item"] += " / " + trials["foil"]
    order = trials["condition"].map(conditions.index)
    return trials.iloc[np.argsort(order, kind="stable")].reset_index(drop=True)


def accuracy(trials: pd.DataFrame, column: str = "response") -> float:
    """In percent. A bias towards yes gives 50, however many of the strings are grammatical."""
    correct = _correctness(trials, column)
    lacks_a_kind = np.isnan(correct).all(axis=0).any()
    return np.nan if lacks_a_kind else 100 * np.nanmean(correct, axis=0).mean()


def by_test(trials: pd.DataFrame) -> Any:
    """The trials of each test set and condition. A trial counts in each test set that has it."""
    in_each_test = trials.assign(test=trials["tests"]).explode("test")
    return in_each_test.groupby(["test", "condition"], sort=False)


def against_chance(trials: pd.DataFrame, question: str) -> pd.DataFrame:
    rows = []
    for (test, condition), own in by_test(trials):
        people, items, mean = own["participant"].nunique(), own["item"].nunique(), accuracy(own)
        low, high, note = np.nan, np.nan, _MEANINGS[question]
        if np.isnan(mean):
            note = "Undefined: it needs both grammatical and ungrammatical strings."
        elif people < 2:
            note += " An interval needs two participants."
        else:
            correct = resampled_means(_correctness(own), own["participant"], own["item"])
            low, high = central(100 * correct.mean(axis=1))
            if min(people, items) < 5:
                note += " With fewer than 5 participants or items, the interval may be too narrow."
        rows.append(
            {"test": test, "condition": condition, "mean": mean, "low": low, "high": high}
            | {"chance": CHANCE, "above_chance": low > CHANCE, "participants": people}
            | {"items": items, "trials": len(own), "note": note}
        )
    return pd.DataFrame(rows)


def by_participant(trials: pd.DataFrame) -> pd.DataFrame:
    groups = trials.groupby(["participant", "condition"], sort=False)
    rows = [(*who, len(own), accuracy(own)) for who, own in groups]
    return pd.DataFrame(rows, columns=["participant", "condition", "trials", "accuracy"])


def _correctness(trials: pd.DataFrame, column: str = "response") -> np.ndarray:
    """How right each answer was: a column for the grammatical strings, and one for any others."""
    answers, good = trials[column].to_numpy(float), trials["grammatical"].to_numpy(bool)
    if (trials["foil"] != "").all():
        return answers[:, None]
    return np.column_stack([np.where(good, answers, np.nan), np.where(good, np.nan, 1 - answers)])
