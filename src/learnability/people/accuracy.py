"""How accurate people were in a test of strings, whatever they were asked."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from learnability.comparison.measures import JUDGMENTS
from learnability.comparison.measures.judgment import item_numbers
from learnability.comparison.ranking import Key
from learnability.people import tables
from learnability.people.records import Judgments, Trial
from learnability.stats.resampling import central, resampled_means

CHANCE = 50
POOLED = "(all conditions)"


def trial_table(judgments: Judgments, conditions: list[str]) -> pd.DataFrame:
    """In the order of the study's conditions. An item is a string, or a target with its foil."""
    trials = tables.data_frame(judgments.trials, Trial)
    trials["item"] = trials["string"]
    if judgments.question == "choice":
        trials["item"] += " / " + trials["foil"]
    if judgments.have_logs:
        trials["listener"] = trials["participant"]
    order = trials["condition"].map(conditions.index)
    return trials.iloc[np.argsort(order, kind="stable")].reset_index(drop=True)


def accuracy(answers: np.ndarray, trials: pd.DataFrame) -> float:
    """In percent. A bias towards yes gives 50, however many of the strings are grammatical."""
    correct = _correctness(answers, trials)
    lacks_a_kind = np.isnan(correct).all(axis=0).any()
    return np.nan if lacks_a_kind else 100 * np.nanmean(correct, axis=0).mean()


def by_test(trials: pd.DataFrame, pooled: bool = False) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The trials of each test set and condition. A trial counts in each test set that has it.

    With `pooled`, those of each test set that several conditions took come again, all together.
    """
    in_each_test = trials.assign(test=trials["tests"]).explode("test")
    for (test, condition), own in in_each_test.groupby(["test", "condition"], sort=False):
        yield str(test), str(condition), own
    if pooled:
        for test, own in in_each_test.groupby("test", sort=False):
            if own["condition"].nunique() > 1:
                yield str(test), POOLED, own


def against_chance(trials: pd.DataFrame, question: str, pooled: bool = False) -> pd.DataFrame:
    rows = []
    for test, condition, own in by_test(trials, pooled):
        answers, item = own["response"].to_numpy(float), item_numbers(own)
        people, items, mean = own["participant"].nunique(), item.max() + 1, accuracy(answers, own)
        low, high, note = np.nan, np.nan, JUDGMENTS[question].accuracy
        if np.isnan(mean):
            note = "Undefined: it needs both grammatical and ungrammatical strings."
        elif people < 2:
            note += " An interval needs two participants."
        else:
            named = pd.Series(item) if condition == POOLED else own["item"]
            correct = resampled_means(_correctness(answers, own), own["participant"], named)
            low, high = central(100 * correct.mean(axis=1))
            if min(people, items) < 5:
                note += " With fewer than 5 participants or items, the interval may be too narrow."
        rows.append(
            {"test": test, "condition": condition, "mean": mean, "low": low, "high": high}
            | {"chance": CHANCE, "above_chance": low > CHANCE, "participants": people}
            | {"items": items, "trials": len(own), "note": note}
        )
    return pd.DataFrame(rows)


def as_predicted(trials: pd.DataFrame, predictions: Mapping[Key, np.ndarray]) -> pd.DataFrame:
    """The accuracy that each learner predicts in each test set and condition, beside people's."""
    groups = [
        (test, condition, own, accuracy(own["response"].to_numpy(float), own))
        for test, condition, own in by_test(trials)
    ]
    return pd.DataFrame(
        {"learner": name, "rule": rule, "test": test, "condition": condition}
        | {"mean": accuracy(predicted[own.index], own), "people": observed}
        for (name, rule), predicted in predictions.items()
        for test, condition, own, observed in groups
    )


def by_participant(trials: pd.DataFrame) -> pd.DataFrame:
    correct = pd.DataFrame(_correctness(trials["response"].to_numpy(float), trials), trials.index)
    groups = correct.groupby([trials["participant"], trials["condition"]], sort=False)
    means = 100 * groups.mean().mean(axis=1, skipna=False)
    return pd.DataFrame({"trials": groups.size(), "accuracy": means}).reset_index()


def _correctness(answers: np.ndarray, trials: pd.DataFrame) -> np.ndarray:
    """How right each answer was: a column for the grammatical strings, and one for any others."""
    if trials["foil"].iloc[0]:
        return answers[:, None]
    good = trials["grammatical"].to_numpy(bool)
    return np.column_stack([np.where(good, answers, np.nan), np.where(good, np.nan, 1 - answers)])
