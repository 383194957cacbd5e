"""A study in the battery, as the leaderboard needs it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from learnability.battery.entries import BatteryEntry
from learnability.engine.files import Files
from learnability.engine.learning.simulation import RESULTS
from learnability.people.entrants import Entrant


@dataclass(frozen=True)
class Experiment:
    name: str
    entry: BatteryEntry
    entrants: dict[str, Entrant]
    conditions: list[str]
    test: str
    """The first test set."""
    pairs: pd.DataFrame
    """For each learner, condition, seed and test set: the familiarity of each target and foil."""
    scores: pd.DataFrame
    untrained: pd.DataFrame | None
    """The percentage of choices of the target, by learner, condition, seed and test set."""
    note: str

    def labels(self, entrant: str) -> dict[str, Any]:
        """The columns that say how far a row of the leaderboard can be trusted."""
        own = self.entrants.get(entrant)
        names = {entrant.removesuffix(" (fitted)"), own.model} if own else set()
        return {
            "developed_on": bool(names.intersection(self.entry.developed_on_by)),
            "paper": self.entry.paper,
            "evidence": self.entry.evidence,
            "version": self.entry.version,
        }


def read_experiment(files: Files, study: Any) -> Experiment:
    folder, by = RESULTS / study.folder, ["learner", "condition", "seed", "test"]
    familiarity = files.table(folder / "familiarity.csv").drop_duplicates([*by, "string"])
    pairs = files.table(folder / "choices.csv")
    for side in ("target", "foil"):
        values = familiarity.rename(columns={"string": side, "familiarity": f"of_{side}"})
        pairs = pairs.merge(values, on=[*by, side])
    untrained = None
    if study.settings.battery.preferences:
        untrained = files.table(folder / "control_scores.csv").query("control == 'untrained'")
    return Experiment(
        study.name,
        study.settings.battery,
        study.entrants,
        [condition.name for condition in study.conditions],
        next(iter(study.conditions[0].tests)),
        pairs,
        files.table(folder / "learner_scores.csv"),
        untrained,
        study.note,
    )


def published_means(experiments: list[Experiment]) -> pd.DataFrame:
    """A row for each graded result. `se` is NaN where no SD was published."""
    rows = [
        (
            *(each.name, each.entry.paper, result.test or each.test),
            *(result.condition or each.conditions[0], result.mean, result.sd, result.n),
        )
        for each in experiments
        for result in each.entry.accuracy
    ]
    table = pd.DataFrame(
        rows, columns=["experiment", "paper", "test", "condition", "people", "sd", "n"]
    )
    table = table.astype({"people": float, "sd": float, "n": float})
    return table.assign(se=table["sd"] / np.sqrt(table["n"]))
