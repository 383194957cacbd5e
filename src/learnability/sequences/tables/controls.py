"""Controls that should fail: each learner untrained, and after the same words scrambled."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.errors import naming
from learnability.notes import join_notes
from learnability.sequences.cohorts import LearnerCohort, with_participants
from learnability.sequences.language.conditions import Condition
from learnability.sequences.scores import ERRORS, SCORES, shown_score
from learnability.sequences.stored_runs import stored_runs, untrained
from learnability.sequences.tables.score_tables import after_training, by_unit, score_row
from learnability.sequences.testing import untrained_answers
from learnability.stats.intervals import mean_interval

_DESCRIBED = {"untrained": "with no training", "scrambled": "after scrambled words"}
_COLUMNS = ["learner", "condition", "test", "score", "learner_mean", "control"]
_COLUMNS += ["mean", "low", "high", "n", "passes", "note"]


def control_scores(
    files: Files,
    learners: list[LearnerCohort],
    scrambled: list[LearnerCohort],
    conditions: list[Condition],
) -> pd.DataFrame:
    rows = []
    for cohort, people in with_participants(learners, conditions):
        for simulation, (participant, stimuli) in product(cohort.simulations, people.items()):
            seed = simulation.number
            with naming(f"{simulation.name}, untrained as a control"):
                learner = untrained(cohort, stimuli, seed)
                answers = untrained_answers(learner, cohort.model, stimuli, seed, "scores")
            for test, found in answers.items():
                rows.append(score_row(cohort, seed, test, 0, found, "", participant))
    controls = ["untrained"] * len(rows)
    for run in stored_runs(files, scrambled, conditions):
        with naming(run.name):
            for test, epoch, found in run.answers():
                rows.append(
                    score_row(run.cohort, run.seed, test, epoch, found, "", run.participant)
                )
    controls += ["scrambled"] * (len(rows) - len(controls))
    table = after_training(pd.DataFrame(rows)).drop(columns=["epochs", "note", *ERRORS])
    table.insert(0, "control", controls)
    return table


def compare(scores: pd.DataFrame, controls: pd.DataFrame, note: str) -> pd.DataFrame:
    """Each control beside its learner, on a test set's own score or else one that it has.

    Where a score has a chance level, a control passes if its 95% interval is above that. Otherwise
    it passes if the learner is not reliably better.
    """
    rows: list[dict[str, Any]] = []
    by = ["learner", "condition", "test"]
    of_controls = _grouped(by_unit(controls), [*by, "control"])
    for cell, own in _grouped(by_unit(scores), by).items():
        score = shown_score(own)
        for control in _DESCRIBED:
            theirs = of_controls.get((*cell, control))
            if theirs is None or np.isnan(own[score]).any() or np.isnan(theirs[score]).any():
                continue
            found, labels = mean_interval(theirs[score]), dict(zip(by, cell, strict=True))
            if chance := SCORES[score].chance:
                passes = _least(theirs[score]) > chance
            else:
                lead = own[score] - theirs[score]
                passes = own[score].mean() > 0 and _least(lead) <= 0
            warning = (
                f"A control passes: on the test set '{labels['test']}' (condition "
                f"{labels['condition']}), '{labels['learner']}' scores {found.estimate:.1f}% "
                f"{_DESCRIBED[control]}, and {own[score].mean():.1f}% after training. That test "
                "may not need what the language teaches."
            )
            rows.append(
                labels
                | {"score": score, "learner_mean": own[score].mean(), "control": control}
                | {
                    "mean": found.estimate,
                    "low": found.low,
                    "high": found.high,
                    "n": len(theirs[score]),
                }
                | {"passes": bool(passes), "note": join_notes(warning if passes else "", note)}
            )
    return pd.DataFrame(rows, columns=_COLUMNS).assign(source="simulated")


def _grouped(table: pd.DataFrame, by: list[str]) -> dict[Any, dict[str, np.ndarray]]:
    """Each group's scores as arrays, in the table's order. A data frame for each is slow."""
    columns = {name: table[name].to_numpy() for name in ("learner", "score", *SCORES)}
    groups = sorted(table.groupby(by).indices.items(), key=lambda group: group[1][0])
    return {key: {name: each[rows] for name, each in columns.items()} for key, rows in groups}


def _least(values: np.ndarray) -> float:
    """The lower end of the mean's interval, or the one value. Rounding error is no evidence."""
    return round(float(mean_interval(values).low if len(values) > 1 else values[0]), 9)
