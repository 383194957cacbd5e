"""People's judgments of strings, and the networks beside them. The two are never pooled."""

import numpy as np
import pandas as pd
from scipy import special, stats

from learnability.people.tables import average
from learnability.sequences.scores import discrimination

ALL_STRINGS = "(all strings)"
GROUP = ["test", "condition"]
ITEM = [*GROUP, "string", "grammatical"]
PERCENT, UNBOUNDED = (0, 100), (-np.inf, np.inf)


def detection(answers: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Accuracy in percent, and d-prime, from the columns grammatical, yes and trials.

    Half an answer is added to each of the four counts, so that a perfect score has a finite
    d-prime (the log-linear rule of Hautus, 1995).
    """
    good, yes, no = answers["grammatical"], answers["yes"], answers["trials"] - answers["yes"]
    counts = answers[by].assign(
        hits=yes * good, misses=no * good, false_alarms=yes * ~good, correct_rejections=no * ~good
    )
    table = counts.groupby(by, sort=False).sum()
    signals = table["hits"] + table["misses"]
    noise = table["false_alarms"] + table["correct_rejections"]
    hit = special.ndtri((table["hits"] + 0.5) / (signals + 1))
    alarm = special.ndtri((table["false_alarms"] + 0.5) / (noise + 1))
    both = (signals > 0) & (noise > 0)
    return table.assign(
        accuracy=100 * (table["hits"] + table["correct_rejections"]) / (signals + noise),
        balanced_accuracy=50 * (table["hits"] / signals + table["correct_rejections"] / noise),
        d_prime=(hit - alarm).where(both),
        criterion=(-(hit + alarm) / 2).where(both),
        note=np.where(both, "", "d-prime needs both grammatical and ungrammatical strings."),
    ).reset_index()


def by_condition(answers: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """Means over people and over networks, each on the strings of a test set that people judged."""
    judged, networks = _matched(answers, items)
    everything = pd.concat([answers.assign(test=ALL_STRINGS), judged])
    people = detection(everything, [*GROUP, "participant"])
    seeds = pd.DataFrame(
        [
            (*key, 100 * rows["two_choice"][rows["grammatical"]].mean(), _discrimination(rows))
            for key, rows in networks.groupby([*GROUP, "seed"], sort=False)
        ],
        columns=[*GROUP, "seed", "two_choice", "discrimination"],
    )
    measures = [
        ("people", "participant", people, "accuracy", PERCENT),
        ("people", "participant", people, "balanced_accuracy", PERCENT),
        ("people", "participant", people, "d_prime", UNBOUNDED),
        ("networks", "seed", seeds, "two_choice", PERCENT),
        ("networks", "seed", seeds, "discrimination", PERCENT),
    ]
    means = pd.concat(
        average(table, GROUP, measure, limits).assign(learners=who, measure=measure, unit=unit)
        for who, unit, table, measure, limits in measures
    )
    return means[[*GROUP, "learners", "measure", "unit", "n", "mean", "sd", "low", "high"]]


def by_item(answers: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """People's acceptance of each string, and the networks' scores for it."""
    judged, networks = _matched(answers, items)
    people = judged.groupby(ITEM, sort=False)["share"].agg(people="size", accepted="mean")
    models = networks.groupby(ITEM).agg(
        networks=("seed", "size"), luce=("luce", "mean"), two_choice=("two_choice", "mean")
    )
    return people.join(models).reset_index()


def correlations(strings: pd.DataFrame) -> pd.DataFrame:
    """Spearman's correlation over strings, between people's acceptance and the Luce ratio."""
    rows = []
    for key, group in strings.groupby(GROUP, sort=False):
        rho, p, note = np.nan, np.nan, ""
        if len(group) < 4:
            note = "Undefined: it needs at least 4 strings."
        elif group[["accepted", "luce"]].nunique().min() < 2:
            note = "Undefined: people, or the networks, treat all the strings alike."
        else:
            rho, p = stats.spearmanr(group["accepted"].round(12), group["luce"].round(12))
        rows.append((*key, "string", len(group), rho, p, note))
    return pd.DataFrame(rows, columns=[*GROUP, "unit", "n", "rho", "p", "note"])


def _matched(answers: pd.DataFrame, items: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each side's rows for the strings that both have. A string's positions are averaged."""
    networks = items.groupby([*ITEM, "seed"], sort=False)[["luce", "two_choice"]].mean()
    networks = networks.reset_index()
    keys = ["condition", "string"]
    judged = networks[ITEM].drop_duplicates().merge(answers.drop(columns="grammatical"), on=keys)
    return judged, networks.merge(answers[keys].drop_duplicates(), on=keys)


def _discrimination(rows: pd.DataFrame) -> float:
    luce, good = rows["luce"].to_numpy(), rows["grammatical"].to_numpy()
    return discrimination(luce[good], luce[~good]) if good.any() else np.nan
