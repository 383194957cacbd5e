"""From candidates' stored runs to their evidence for people's answers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from learnability.comparison.estimates import Fitted
from learnability.comparison.measures import MEASURES, Judgment
from learnability.comparison.observations import Observations
from learnability.comparison.pooling import pool
from learnability.comparison.ranking import Key
from learnability.comparison.verdict import signal_by_rule
from learnability.engine.files import Files
from learnability.people import accuracy
from learnability.people.exposure_table import exposure_table
from learnability.people.fitting.plan import Fit
from learnability.people.records import Judgments
from learnability.sequences.candidates import CandidateRuns, Run
from learnability.sequences.language.conditions import Condition
from learnability.sequences.trace import Trace, stored_trace

Copies = dict[tuple[str, str], list[str]]
"""For a condition and a listener, the simulated participants who get that listener's stream."""


def observed(judgments: Judgments, conditions: list[Condition]) -> Observations:
    """People's answers, as the ranking takes them."""
    if judgments.during_exposure:
        trials = exposure_table(judgments)
    else:
        trials = accuracy.trial_table(judgments, [condition.name for condition in conditions])
    return MEASURES[judgments.question].observe(trials)


def fitted_evidence(
    files: Files, fits: Sequence[Fit], observations: Observations
) -> dict[Key, np.ndarray]:
    """For the ranking: each fitted learner's evidence under each rule, by candidate."""
    return {
        (fit.name, rule): own.evidence
        for fit in fits
        for rule, own in with_evidence(files, fit, observations).by_rule.items()
    }


def with_evidence(
    files: Files, fit: Fit, observations: Observations, copies: Copies | None = None
) -> Fitted:
    """It has no rules if its candidates cannot predict this kind of answer."""
    by_rule = evidence_by_rule(files, fit.runs, observations, copies)
    pooled = {rule: pool(fit.ranges, fit.candidates, by_rule.pop(rule)) for rule in list(by_rule)}
    return Fitted(fit.ranges, fit.candidates, pooled)


def evidence_by_rule(
    files: Files, runs: CandidateRuns, observations: Observations, copies: Copies | None = None
) -> dict[str, np.ndarray]:
    """A row for each candidate, under each rule that applies to them all."""
    measure, found = observations.measure, []
    for own in runs.read(files):
        if isinstance(measure, Judgment):
            found.append(measure.evidence(observations, _familiarities(own, runs.same_streams)))
        else:
            found.append(measure.evidence(observations, _traces(own, copies)))
    return _by_candidate(found)


def signals_of_candidates(
    files: Files, runs: Mapping[str, CandidateRuns], observations: Observations
) -> dict[Key, np.ndarray]:
    """For each name and rule, each candidate's signal in a test."""
    signals: dict[Key, np.ndarray] = {}
    for name, own in runs.items():
        tables = (_familiarities(each, own.same_streams) for each in own.read(files))
        found = [signal_by_rule(observations, table) for table in tables]
        signals |= {(name, rule): rows for rule, rows in _by_candidate(found).items()}
    return signals


def _by_candidate(found: list[dict[str, Any]]) -> dict[str, np.ndarray]:
    shared = [rule for rule in found[0] if all(rule in each for each in found)]
    return {rule: np.array([each.pop(rule) for each in found]) for rule in shared}


def _familiarities(runs: list[Run], same_streams: bool) -> pd.DataFrame:
    """One candidate's rows, as familiarity.csv would have them."""
    rows = []
    for listener, seed, arrays in runs:
        tests = sorted(listener.stimuli.tests.items())
        rows += [
            (listener.condition, listener.name, seed, name, string, scale)
            for (name, test), scale in zip(tests, arrays["scale"].tolist(), strict=True)
            for string in test.grammatical.strings + test.ungrammatical.strings
        ]
    table = pd.DataFrame(
        rows, columns=["condition", "participant", "seed", "test", "string", "scale"]
    )
    table["familiarity"] = np.concatenate([run.arrays["familiarity"] for run in runs])
    return pd.concat([table, table.assign(stream=table["seed"])]) if same_streams else table


def _traces(runs: list[Run], copies: Copies | None) -> Iterator[tuple[str, str, Trace]]:
    for listener, _, arrays in runs:
        if trace := stored_trace(arrays):
            who = listener.condition, listener.name
            for participant in [listener.name] if copies is None else copies.get(who, []):
                yield listener.condition, participant, trace
