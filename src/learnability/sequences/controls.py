"""Controls that should fail: each learner untrained, and after the same words scrambled."""

from typing import Any

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.errors import naming
from learnability.notes import join_notes
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.learner_tables import LABELS, score_row
from learnability.sequences.testing import answer, answers, untrained, with_stimuli
from learnability.stats.intervals import mean_interval

CHANCE = {"discrimination": 50, "two_choice": 50}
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
    for control, cohorts in (("untrained", learners), ("scrambled", scrambled)):
        for cohort, stimuli in with_stimuli(cohorts, conditions):
            for simulation in cohort.simulations:
                if control == "scrambled":
                    found = answers(files, cohort, stimuli, simulation, words=False)[0]
                else:
                    with naming(f"{simulation.name}, untrained as a control"):
                        learner, found = untrained(cohort, stimuli, simulation.number), {}
                        for each in stimuli.by_phase.values():
                            found |= answer(
                                learner, cohort.model, each, simulation.number, cohort.hears_pause
                            )
                for test, own in found.items():
                    labels = zip(
                        LABELS,
                        (cohort.learner, cohort.condition, simulation.number, test),
                        strict=True,
                    )
                    rows.append(
                        {"control": control, **dict(labels)}
                        | score_row(cohort, stimuli.items[test], own, "")
                    )
    return pd.DataFrame(rows).drop(columns=["epochs", "note"])


def compare(scores: pd.DataFrame, controls: pd.DataFrame, note: str) -> pd.DataFrame:
    """Each control beside its learner, on a test set's own score or else one that it has.

    Where a score has a chance level, a control passes if its 95% interval is above that. Otherwise
    it passes if the learner is not reliably better.
    """
    rows: list[dict[str, Any]] = []
    by, cells = ["learner", "condition", "test"], controls.groupby(["learner", "condition", "test"])
    for cell, own in scores.groupby(by, sort=False):
        wanted = (own["score"].iloc[0], "discrimination", "two_choice", "luce")
        score = next((each for each in wanted if own[each].notna().all()), "")
        for control, theirs in (
            cells.get_group(cell).groupby("control", sort=False) if score else ()
        ):
            if theirs[score].isna().any():
                continue
            found, labels = mean_interval(theirs[score]), dict(zip(by, cell, strict=True))
            if score in CHANCE:
                passes = _least(theirs[score].to_numpy()) > CHANCE[score]
            else:
                lead = own[score].to_numpy() - theirs[score].to_numpy()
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
                | {"mean": found.estimate, "low": found.low, "high": found.high, "n": len(theirs)}
                | {"passes": bool(passes), "note": join_notes(warning if passes else "", note)}
            )
    return pd.DataFrame(rows, columns=_COLUMNS).assign(source="simulated")


def _least(values: np.ndarray) -> float:
    """The lower end of the mean's interval, or the one value. Rounding error is no evidence."""
    return round(float(mean_interval(values).low if len(values) > 1 else values[0]), 9)
