"""The tables of answers during exposure: who was analysed, how well they did, and their curves."""

import numpy as np
import pandas as pd

from learnability.comparison import BASELINE, held_out
from learnability.comparison.measures.during_exposure import Course, DuringExposure, analysed
from learnability.errors import InputError
from learnability.people.accuracy import POOLED
from learnability.people.predictions import Predictions
from learnability.people.tables import average
from learnability.sequences.language.conditions import Condition
from learnability.stats.intervals import half_width

PEOPLE = "(participants)"
ANALYSED = "(analysed)"
GAP = "Cost of surprise (%)"
STRETCHES = 10
_ACCURACY = {
    "guess": "Accuracy is the share of guesses that were right.",
    "reaction_time": "A key counts as right unless the file shows that it was wrong.",
}


def in_order(trials: pd.DataFrame, conditions: list[Condition]) -> pd.DataFrame:
    """The trials in the order of the study's conditions. Some must be left to analyse."""
    if not analysed(trials).any():
        counts = "; ".join(f"{why}: {n:,}" for why, n in trials["left_out"].value_counts().items())
        raise InputError(f"judgments: every trial is left out ({counts}).")
    order = trials["condition"].map({each.name: place for place, each in enumerate(conditions)})
    return trials.iloc[np.argsort(order, kind="stable")].reset_index(drop=True)


def exclusions(trials: pd.DataFrame) -> pd.DataFrame:
    """How many trials were analysed, and how many left out. A trial has only its first reason."""
    reasons = trials.assign(reason=trials["left_out"].replace("", ANALYSED)).groupby("reason")
    table = reasons["participant"].agg(trials="size", participants="nunique").reset_index()
    return table.assign(percent=100 * table["trials"] / len(trials))


def accuracy(trials: pd.DataFrame, question: str) -> pd.DataFrame:
    """The share of right guesses or keys, among all that were given, as a mean over people."""
    words = trials.groupby(["condition", "participant"])["word"].transform("nunique")
    is_answered = (trials["response"] != "") | trials["rt"].notna()
    answers = trials.assign(correct=100 * trials["correct"], chance=100 / words)[is_answered]
    rows = []
    for condition, own in _and_pooled(answers):
        people = own.groupby("participant")[["correct", "chance"]].mean()
        lead = people["correct"] - people["chance"]
        mean, half = people["correct"].mean(), half_width(people["correct"].std(), len(people))
        rows.append(
            {"test": question, "condition": condition, "mean": mean}
            | {"low": np.maximum(mean - half, 0), "high": np.minimum(mean + half, 100)}
            | {"chance": people["chance"].mean()}
            | {"above_chance": lead.mean() > half_width(lead.std(), len(people))}
            | {"participants": len(people), "trials": len(own), "note": _ACCURACY[question]}
        )
    return pd.DataFrame(rows)


def analysed_trials(trials: pd.DataFrame, measure: DuringExposure, course: Course) -> pd.DataFrame:
    table = trials[analysed(trials)].drop(columns="left_out").dropna(axis=1, how="all")
    columns = {"correct": table["correct"].astype(int), "fold": course.fold + 1}
    return table.assign(**columns | measure.columns(course))


def curves(trials: pd.DataFrame, measure: DuringExposure, found: Predictions) -> pd.DataFrame:
    """People's performance in each stretch of trials, and each learner's held-out prediction of it.

    They end where half of the participants had stopped. `trials` are those that were analysed.
    """
    course, fits = found.observations, found.comparison.learners
    evidence = {BASELINE: np.zeros_like(next(iter(found.evidence.values()))[:1])}
    evidence |= {name: values for (name, _), values in found.evidence.items()}
    series = {PEOPLE: measure.performance(course)}
    for name, fit in zip(evidence, [found.comparison.baseline, *fits.values()], strict=True):
        series[name] = held_out.by_fold(
            course, evidence[name], fit.links, fit.chosen, measure.expected_performance
        )
    end = int(trials.groupby(["condition", "participant"])["trial"].max().median())
    length = -(-end // STRETCHES)
    places = trials[["condition", "participant"]].reset_index(drop=True)
    places["first_trial"] = (trials["trial"].to_numpy() - 1) // length * length + 1
    is_shown = trials["trial"].to_numpy() <= end

    def by_person(rows: np.ndarray) -> pd.DataFrame:
        by = [places[name][rows] for name in places]
        return pd.DataFrame(series)[rows].groupby(by, sort=False).mean()

    table = _over_people(by_person(is_shown)).assign(measure=measure.curve)
    table[["mean", "low", "high"]] = measure.on_curve(table[["mean", "low", "high"]].to_numpy())
    if measure.curve_has_gap:
        surprisal = pd.Series(found.evidence_by_row(found.best))
        usual = surprisal.groupby([places[name] for name in places]).transform("mean")
        is_surprising = (surprisal > usual + 1e-9).to_numpy()
        gaps = by_person(is_shown & is_surprising) - by_person(is_shown & ~is_surprising)
        gap = _over_people(gaps).assign(measure=GAP)
        gap[["mean", "low", "high"]] = 100 * np.expm1(gap[["mean", "low", "high"]].astype(float))
        table = pd.concat([table, gap])
    table.loc[table["learner"] != PEOPLE, ["low", "high"]] = np.nan
    table["last_trial"] = np.minimum(table["first_trial"] + length - 1, end)
    columns = ["measure", "condition", "learner", "first_trial", "last_trial", "n", "mean"]
    return table[[*columns, "low", "high"]]


def _over_people(means: pd.DataFrame) -> pd.DataFrame:
    """From a column for each learner, and a row for each condition, participant and stretch."""
    long = means.rename_axis(columns="learner").stack().rename("value").reset_index()
    tables = []
    for condition, own in _and_pooled(long.sort_values("first_trial", kind="stable")):
        by = ["learner", "first_trial"]
        people = own.groupby([*by, "participant"], sort=False)["value"].mean().reset_index()
        tables.append(average(people, by, "value", (-np.inf, np.inf)).assign(condition=condition))
    return pd.concat(tables, ignore_index=True)


def _and_pooled(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """The rows of each condition and, if there are several, of all together."""
    groups = [(str(name), rows) for name, rows in table.groupby("condition", sort=False)]
    return groups + ([(POOLED, table)] if len(groups) != 1 else [])
