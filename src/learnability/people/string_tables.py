"""The tables that set people's judgments of strings beside the networks."""

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.notes import noted
from learnability.people import accuracy, tables
from learnability.people import string_judgments as people
from learnability.people.records import Judgments
from learnability.sequences.cohorts import LearnerCohort
from learnability.stats.anova_designs import over_participants


def network_items(files: Files, networks: list[LearnerCohort]) -> pd.DataFrame:
    """Strings are compared here, so each one's Luce ratio is that from the settled context."""
    if not networks:
        kinds = {"seed": int, "grammatical": bool, "luce": float, "two_choice": float}
        return pd.DataFrame(columns=["test", "condition", "string", *kinds]).astype(kinds)
    items = files.table("learner_items.csv")
    return items[items["learner"] == networks[0].learner].assign(luce=items["familiarity"])


def scored(judgments: Judgments, names: list[str]) -> dict[str, pd.DataFrame]:
    """Each participant's accuracy, and whether the conditions differ."""
    if judgments.question == "yes_no":
        scores = people.detection(_answers(judgments, names), ["participant", "condition"])
    else:
        scores = accuracy.by_participant(accuracy.trial_table(judgments, names))
    # With more strings of one kind, a mere bias towards yes or no would change plain accuracy.
    balanced = scores.get("balanced_accuracy", scores["accuracy"])
    is_skewed = ((balanced - scores["accuracy"]).abs() > 1e-9).any()
    measure = "balanced_accuracy" if is_skewed else "accuracy"
    levels = list(scores["condition"].unique())
    result = over_participants(
        scores.assign(accuracy=scores[measure]), "accuracy", "condition", levels
    )
    labels = {"measure": measure, "unit": "participant"}
    columns = ["effect", "f", "df1", "df2", "p", "partial_eta_squared", "n", "note"]
    columns += (
        ["method", "p_greenhouse_geisser"] if scores["participant"].duplicated().any() else []
    )
    return {
        "scores": scores,
        "anova": result.anova.reindex(columns=columns).assign(**labels),
        "pairwise": result.pairs.drop(columns="factor").assign(**labels),
    }


def as_given(trials: pd.DataFrame, judgments: Judgments) -> pd.DataFrame:
    """The trials, with the columns that the kind of question calls for."""
    table = trials.drop(columns=["tests", "listener"], errors="ignore").assign(
        seed=trials["seed"].replace(0, np.nan).astype("Int64")
    )
    if judgments.question == "choice":
        table = table.rename(columns={"string": "target"})
        return table.assign(correct=table.pop("response").astype(int))
    table, share = table.drop(columns="foil"), table["response"]
    if judgments.scale:
        least, most = judgments.scale
        return table.assign(rating=(least + share * (most - least)).round(9))
    right = (share == 1) == table["grammatical"]
    return table.assign(response=share.astype(int), correct=right.astype(int))


def beside_prediction(trials: pd.DataFrame, predicted: np.ndarray) -> pd.DataFrame:
    """People's mean answer to each item in each condition, and the mean prediction, in percent."""
    answers = trials.assign(people=100 * trials["response"], predicted=100 * predicted)
    items = answers.groupby(["test", "condition", "item"], sort=False)
    return items.agg(
        trials=("people", "size"), people=("people", "mean"), predicted=("predicted", "mean")
    ).reset_index()


def beside_networks(
    judgments: Judgments, items: pd.DataFrame, names: list[str], note: str
) -> dict[str, pd.DataFrame]:
    answers = _answers(judgments, names)
    means, strings = people.by_condition(answers, items), people.by_item(answers, items)
    networks = means["learners"] == "networks"
    return {
        "conditions": means.assign(
            source=np.where(networks, "simulated", judgments.source),
            note=np.where(networks, note, ""),
        ),
        "items": strings.assign(note=note),
        "correlations": noted(people.correlations(strings), after=note),
    }


def _answers(judgments: Judgments, names: list[str]) -> pd.DataFrame:
    answers = tables.answers(judgments)
    return answers.sort_values("condition", key=lambda own: own.map(names.index), kind="stable")
