"""Scoring learners on the experiments that give accuracies."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from learnability.battery.experiments import Experiment, published_means
from learnability.battery.prediction import Prediction, Predictor
from learnability.notes import join_notes
from learnability.people.entrants import BASELINE
from learnability.stats.intervals import Z_95, mean_interval

LEAST_FOR_CORRELATION, LEAST_CORRELATION = 4, 0.5
LEAST_CHANGE = 1.0
"""Percentage points. A prediction that varies by less is level, and has no correlation. It is
also the least lead over the baseline that counts."""
_NO_SDS = "No SDs were published, so the interval leaves out the error in people's means."
_ONE_PAPER = "A held-out score needs graded results from a second paper."


@dataclass
class Graded:
    board: list[dict[str, Any]] = field(default_factory=list)
    by_rule: list[dict[str, Any]] = field(default_factory=list)
    predictions: list[pd.DataFrame] = field(default_factory=list)
    chosen: dict[tuple[str, str], str] = field(default_factory=dict)
    """For an entrant and a paper, the learner that fits the other papers best."""


def score(experiments: list[Experiment], papers: list[str]) -> Graded:
    """`papers` are all those of the battery, each of which gets a choice of fitted settings."""
    found, means = Graded(), published_means(experiments)
    if means["paper"].nunique() < 2:
        found.board = [
            {"learner": name, "experiment": each.name, "measure": "error", "explains": False}
            | each.labels(name)
            | {"note": _ONE_PAPER}
            for each in experiments
            for name in each.entrants
        ]
        return found
    predictor = Predictor(experiments, means)
    for paper in papers:
        parts = [_Part(each, predictor) for each in experiments if each.entry.paper == paper]
        for name, entrant in experiments[0].entrants.items():
            if not parts and len(entrant.learners) == 1:
                found.chosen[name, paper] = entrant.learners[0]
                continue
            tried = [
                p for n in entrant.learners for p in predictor.predictions(n, entrant.scale, paper)
            ]
            best = min(tried, key=lambda each: each.error)
            found.chosen[name, paper] = best.learner
            for part in parts:
                found.board.append(part.row(name, best))
                unfitted = predictor.unfitted(best.learner, entrant.scale)[part.rows]
                found.predictions.append(part.table(name, best).assign(unfitted_ratio=unfitted))
                for rule in dict.fromkeys(each.rule for each in tried):
                    under = min((p for p in tried if p.rule == rule), key=lambda each: each.error)
                    found.by_rule.append(part.row(name, under))
        for part in parts:
            row = part.row(BASELINE, part.baseline)
            found.board.append(row)
            found.by_rule.append(row)
    return found


class _Part:
    """One experiment among its paper's results."""

    def __init__(self, experiment: Experiment, predictor: Predictor) -> None:
        means, self.experiment = predictor.means, experiment
        self.baseline = predictor.baseline(experiment.entry.paper)
        self.rows = np.flatnonzero(means["experiment"] == experiment.name)
        in_paper = means["experiment"][means["paper"] == experiment.entry.paper]
        self.places = np.flatnonzero(in_paper == experiment.name)
        self.means, self.people = means.iloc[self.rows], predictor.people[self.rows]
        self.resampled_people = predictor.resampled_people[:, self.rows]

    def row(self, name: str, prediction: Prediction) -> dict[str, Any]:
        error, resampled = self._errors(prediction)
        base, base_resampled = self._errors(self.baseline)
        margin = Z_95 * resampled.std()
        beats = base - error > max(LEAST_CHANGE, Z_95 * (resampled - base_resampled).std())
        ours, steps = prediction.means[self.places], self._steps(prediction)
        theirs = [
            "rises" if b > a else "falls" if b < a else "level" for a, b in pairwise(self.people)
        ]
        correlation, follows = np.nan, steps == theirs
        if len(ours) >= LEAST_FOR_CORRELATION:
            if np.ptp(ours) >= LEAST_CHANGE and np.ptp(self.people):
                correlation = np.corrcoef(ours, self.people)[0, 1]
            follows = correlation >= LEAST_CORRELATION
        is_close = not np.ptp(self.people) or error**2 <= self.people.var() / 2
        return {
            "learner": name,
            "experiment": self.experiment.name,
            "score": error,
            "low": max(error - margin, 0),
            "high": error + margin,
            "ceiling": np.sqrt((self.means["se"].to_numpy() ** 2).mean()),
            "measure": "error",
            "explains": bool(beats and follows and is_close),
            "beats_baseline": bool(beats),
            "correlation": correlation,
            "shape": ", ".join(steps),
            "people_shape": ", ".join(theirs),
            "rule": prediction.rule,
            "best_fit": prediction.learner,
            "temperature": prediction.temperature,
            "lapse": prediction.lapse,
            **self.experiment.labels(name),
            "note": join_notes(
                _NO_SDS if self.means["se"].isna().any() else "", self.experiment.note
            ),
        }

    def table(self, name: str, prediction: Prediction) -> pd.DataFrame:
        table = self.means.assign(
            learner=name, mean=prediction.means[self.places], rule=prediction.rule
        )
        choices = self.experiment.scores.query("learner == @prediction.learner")
        percent = choices.groupby(["test", "condition"])["discrimination"].mean().rename("choices")
        return table.join(percent, on=["test", "condition"]).assign(
            evidence=self.experiment.entry.evidence
        )

    def _errors(self, prediction: Prediction) -> tuple[float, np.ndarray]:
        misses = prediction.means[self.places] - self.people
        resampled = prediction.resampled[:, self.places] - self.resampled_people
        return float(np.sqrt((misses**2).mean())), np.sqrt((resampled**2).mean(axis=1))

    def _steps(self, prediction: Prediction) -> list[str]:
        """From each result to the next: whether the prediction reliably rises or falls."""
        steps = []
        for before, after in pairwise(prediction.by_seed[place] for place in self.places):
            change = mean_interval((after - before).round(9))
            is_real = abs(change.estimate) >= LEAST_CHANGE and (change.low > 0 or change.high < 0)
            steps.append("level" if not is_real else "rises" if change.estimate > 0 else "falls")
        return steps
