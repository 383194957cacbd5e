"""The tables that set every learner against people's answers, trial by trial."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from learnability.comparison import verdict
from learnability.comparison.measures.judgment import Judgment
from learnability.comparison.observations import Observations
from learnability.comparison.ranking import Comparison, Key, compare
from learnability.comparison.rules import NO_RATIO
from learnability.engine.files import Files
from learnability.errors import InputError
from learnability.notes import noted
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.tables.trace_tables import stored_traces

EVERYONE = "(fitted to everyone)"
NO_TRACE = "Not applicable: this learner does not predict each next word."


@dataclass(frozen=True)
class Predictions:
    observations: Observations
    evidence: Mapping[Key, np.ndarray]
    """For each learner and rule, a row for each candidate."""
    candidates: Mapping[str, Sequence[str]]
    """What each candidate of a fitted learner is called."""
    untraced: Sequence[str] = ()
    """Learners that cannot predict answers during exposure."""
    signals: verdict.Signals = dict

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.observations, self.evidence)

    @cached_property
    def chosen(self) -> list[str]:
        reliable = self.comparison.reliable
        return verdict.chosen(self.observations, self.evidence, reliable, self.signals)

    @property
    def best(self) -> Key:
        """The learner and rule with the least held-out loss."""
        measure, response = self.observations.measure, self.observations.response
        fits = self.comparison.learners
        return min(
            fits, key=lambda key: measure.loss(fits[key].predicted, response).mean().round(9)
        )

    def tables(self, note: str) -> dict[str, pd.DataFrame]:
        return {
            "ranking": noted(self._ranking(), after=note),
            "differences": self.comparison.differences.assign(note=note),
            "fits": self._fits().assign(note=note),
        }

    def columns(self) -> dict[str, np.ndarray]:
        """For people_trials.csv: the held-out predictions, and the evidence that they came from."""
        fits = self.comparison.learners
        columns = {"baseline": self.comparison.baseline.predicted}
        columns |= {f"{name}_{rule}": fit.predicted for (name, rule), fit in fits.items()}
        for name, rule in fits:
            columns[f"{name}_{rule}_evidence"] = self.evidence_by_row((name, rule))
        return columns

    def evidence_by_row(self, key: Key) -> np.ndarray:
        """That of the candidate that was chosen without the row's fold."""
        chosen = self.comparison.learners[key].chosen[self.observations.fold]
        return self.evidence[key][chosen, self.observations.kind]

    def _ranking(self) -> pd.DataFrame:
        """With a row that says why, for each learner that a rule does not apply to."""
        rules = self.observations.measure.rules
        ranking = self.comparison.ranking
        rows = ranking.assign(
            note=np.where(ranking["score"].isna(), "It needs two participants.", "")
        ).to_dict("records")
        reasons = {name: NO_RATIO for name, _ in self.evidence}
        reasons |= dict.fromkeys(self.untraced, NO_TRACE)
        rows += [
            {"rule": rule, "learner": name, "beats_baseline": False, "wins": False, "note": why}
            for rule in rules
            for name, why in reasons.items()
            if (name, rule) not in self.evidence
        ]
        rows.sort(key=lambda row: rules.index(row["rule"]))
        columns = list(ranking.columns)
        columns.insert(columns.index("wins") + 1, "note")
        table = pd.DataFrame(rows, columns=columns).astype({"rank": "Int64"})
        return table.assign(chosen=table["learner"].isin(self.chosen))

    def _fits(self) -> pd.DataFrame:
        """The temperature is 1 / slope, and the criterion the evidence that gives even odds."""
        measure, folds = self.observations.measure, self.observations.folds
        has_criterion = isinstance(measure, Judgment) and measure.has_criterion
        middle = 0 if measure.in_bits else 0.5
        tables = []
        for (name, rule), fit in self.comparison.learners.items():
            link = fit.chosen_links
            temperature = 1 / np.where(link.slope > 0, link.slope, np.nan)
            table = pd.DataFrame(
                {
                    "learner": name,
                    "rule": rule,
                    "without_fold": [*map(str, range(1, folds + 1)), EVERYONE],
                    "best_fit": np.array(self.candidates.get(name, [name]))[fit.chosen],
                    "temperature": temperature,
                    "lapse": link.lapse,
                    "criterion": (middle - link.intercept) * temperature
                    if has_criterion
                    else np.nan,
                    "intercept": link.intercept,
                    "slope": link.slope,
                    "held_out": self.observations.held_out,
                }
            )
            tables.append(table if folds > 1 else table.tail(1))
        return pd.concat(tables)


def evidence_of_learners(
    observations: Observations, answers: pd.DataFrame
) -> dict[Key, np.ndarray]:
    """Each learner's evidence under each rule, as its one candidate."""
    return {
        (str(name), rule): values[None]
        for name, own in answers.groupby("learner", sort=False)
        for rule, values in observations.measure.evidence(observations, own).items()
    }


def signals_of_learners(observations: Observations, answers: pd.DataFrame) -> dict[Key, np.ndarray]:
    """How much of that evidence is signal."""
    return {
        (str(name), rule): np.array([signal])
        for name, own in answers.groupby("learner", sort=False)
        for rule, signal in verdict.signal_by_rule(observations, own).items()
    }


def evidence_of_traces(
    observations: Observations,
    files: Files,
    learners: list[LearnerCohort],
    conditions: list[Condition],
) -> tuple[dict[Key, np.ndarray], list[str]]:
    """The same for answers during exposure; and the learners that have no trace."""
    evidence: dict[Key, np.ndarray] = {}
    untraced = []
    for name in dict.fromkeys(cohort.learner for cohort in learners):
        runs = stored_traces(files, [own for own in learners if own.learner == name], conditions)
        traces = ((cohort.condition, who, trace) for cohort, _, _, who, trace in runs if trace)
        found = observations.measure.evidence(observations, traces)
        evidence |= {(name, rule): values[None] for rule, values in found.items()}
        if not found:
            untraced.append(name)
    if not evidence:
        raise InputError(
            "learners: none of these predicts each next word, so none can be set against answers "
            "during exposure. Add one that does, such as ngram."
        )
    return evidence, untraced
