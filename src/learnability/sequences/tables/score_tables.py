"""The table of every learner's scores, and its views: after training, and of the main learner."""

from typing import Any

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.notes import join_notes
from learnability.sequences.answers import WORD_SCORES, Answers
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.scores import ERRORS, PERCENTAGES, SCORES, percentages, shown_score

_LEARNER_SCORES = ["learner", "condition", "seed", "test", "percent", "score", "epochs", *SCORES]
_LEARNER_SCORES += ["trained", "trained_score", "all_tied", "source", "note", *ERRORS]
_MAIN_SCORES = ["learner", "condition", "seed", "test", "percent", "score", "epoch", *WORD_SCORES]
_MAIN_SCORES += ["discrimination", "source", "note", "trained", "trained_score"]


def score_row(
    cohort: LearnerCohort,
    seed: int,
    test: str,
    epoch: int,
    found: Answers,
    note: str,
    participant: str = "",
) -> dict[str, Any]:
    """A row of learner_scores_by_epoch.csv."""
    own, scores = found.items.test, percentages(found)
    skips_pause = found.items.stimuli.pause and not (own.position or cohort.hears_pause)
    if skips_pause and not np.isnan(scores["luce"]):
        note = join_notes(f"'{cohort.learner}' is not scored on the pause, as a network is.", note)
    return {
        "learner": cohort.learner,
        "condition": cohort.condition,
        "seed": seed,
        **({"participant": participant} if participant else {}),
        "test": test,
        "epoch": epoch,
        "final": epoch == cohort.epochs_until(own.after),
        "percent": scores[own.score],
        "score": own.score,
        **scores,
        "trained_score": own.trained_score,
        "all_tied": bool(own.ungrammatical.strings) and len(set(found.familiarity.tolist())) == 1,
        "source": "simulated",
        "note": join_notes(cohort.exposure, note),
    }


def write_scores(files: Files, by_epoch: pd.DataFrame, main_learner: str) -> None:
    final = by_epoch[by_epoch["final"]]
    files.write_table("learner_scores_by_epoch.csv", by_epoch)
    files.write_table("learner_scores.csv", after_training(final))
    files.write_table("scores_by_epoch.csv", main_view(_only(by_epoch, _MAIN_SCORES), main_learner))
    files.write_table("scores.csv", main_view(_only(final, _MAIN_SCORES), main_learner))


def after_training(final: pd.DataFrame) -> pd.DataFrame:
    """In the columns of learner_scores.csv, with a note where the test set's own score is blank."""
    lacking = "Not applicable: {} needs {}.".format
    notes = [
        join_notes(lacking(score, SCORES[score].needs) if np.isnan(percent) else "", note)
        for percent, score, note in final[["percent", "score", "note"]].itertuples(index=False)
    ]
    return _only(final.assign(epochs=final["epoch"], note=notes), _LEARNER_SCORES)


def with_participant(columns: list[str]) -> list[str]:
    """A table's columns in a study with `heard`, where the participant follows the seed."""
    place = columns.index("seed") + 1
    return [*columns[:place], "participant", *columns[place:]]


def _only(scores: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return scores[with_participant(columns) if "participant" in scores else columns]


def by_unit(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each unit of analysis, which the column `seed` names.

    With `heard` that is the participant, whose scores are the means over their seeds.
    """
    if "participant" not in scores:
        return scores
    keys = ["control", "learner", "condition", "test", "epoch", "participant"]
    by = [column for column in keys if column in scores]
    how = {column: "first" for column in scores if column not in by}
    how |= dict.fromkeys(scores.columns.intersection(["percent", *PERCENTAGES]), "mean")
    means = scores.groupby(by, sort=False).agg(how | {"all_tied": "all"}).reset_index()
    return means.assign(seed=means["participant"])[scores.columns]


def main_view(table: pd.DataFrame, main_learner: str) -> pd.DataFrame:
    """The main learner's rows, and any that are no learner's, with `learner` as the last column."""
    own = table["learner"].isin([main_learner, ""])
    return table.loc[own, [*table.columns.drop("learner"), "learner"]]


def write_with_view(files: Files, name: str, table: pd.DataFrame, main_learner: str) -> None:
    """Write learner_NAME.csv with every learner, and NAME.csv with the main one."""
    files.write_table(f"learner_{name}.csv", table)
    files.write_table(f"{name}.csv", main_view(table, main_learner))


def shown_scores(scores: pd.DataFrame) -> dict[str, str]:
    """For each test set, the score by which these learners are shown."""
    return {str(test): shown_score(rows) for test, rows in scores.groupby("test", sort=False)}
