"""One row of the leaderboard in one experiment, and the lines that it adds to the other tables."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from learnability.battery.entries import ASSUMED_N, ASSUMED_SD
from learnability.battery.evidence import Reader
from learnability.battery.experiments import Experiment
from learnability.battery.scores import Row, means_of, under
from learnability.battery.simulation import EPOCHS
from learnability.comparison import BASELINE, papers, preferences, published_means
from learnability.engine.storage.hdf5 import Arrays
from learnability.notes import counted, join_notes

Line = dict[str, Any]

NO_TRACE = "Not applicable: people answered during exposure, and this learner has no trace."
NO_OTHER_PAPER = "Not applicable: its candidates need graded results from another paper."
NO_ORDER = "Not applicable: a single mean of this kind has no order."
NO_FEATURES = "It cannot use the words' features."
NOTHING_TO_EXPLAIN = "People's means do not reliably differ, so there is nothing to explain."
DESIGNED = "It was designed with the battery in view."
AS_PUBLISHED = "Without SDs, each difference among people's means is taken as reliable."
ASSUMED = f"Where none was published, we assume an SD of {ASSUMED_SD} and {ASSUMED_N} participants."


@dataclass(frozen=True)
class Cell:
    board: Line
    predictions: list[Line] = field(default_factory=list)
    preferences: list[Line] = field(default_factory=list)


def measure_of(experiment: Experiment) -> str:
    return "error" if experiment.is_graded else "order" if experiment.entry.means else "pass"


def not_applicable(experiment: Experiment, row: Row, reason: str) -> Cell:
    return Cell(_labels(experiment, row, reason) | {"explains": False, "best_fit": ""})


def graded(reader: Reader, row: Row, place: int, arrays: Arrays) -> Cell:
    """`place` is the experiment's among those that are graded."""
    experiment, evidence, means = reader.experiment, row.evidence[place], row.papers.means[place]
    option = row.chosen(experiment.entry.paper)
    candidate, rule = row.options[option]
    if evidence is None or np.isnan(evidence.by_run[option]).all():
        return not_applicable(experiment, row, NO_TRACE)
    own, se = evidence.mean[option], evidence.se[option]
    predicted, explained = published_means.predict(own, means), row.explained[option, place]
    error, (errors, shares) = (
        means.error(predicted),
        (each[:, option, place] for each in row.resampled),
    )
    rule = under(rule, row.by_rule[place])
    board = _labels(experiment, row) | {
        "score": error,
        "explained": explained,
        "explains": bool(published_means.explains(own, se, means)),
        "beats_baseline": bool(published_means.beats_baseline(own, se, means)),
        "correlation": published_means.correlation(own, means),
        "shape": ", ".join(preferences.shape(evidence.by_run[option])),
        "rule": rule,
    }
    board |= zip(("low", "high"), papers.interval(float(error), errors), strict=True)
    board |= zip(
        ("explained_low", "explained_high"), papers.interval(explained, shares), strict=True
    )
    unfitted = _unfitted(reader, row.by_rule[place], arrays, candidate)
    return Cell(board, _predictions(experiment, row.name, rule, predicted, own, unfitted))


def baseline(experiment: Experiment) -> Cell:
    means = means_of(experiment)
    board = _about(experiment) | {"learner": BASELINE, "score": means.error(means.baseline)}
    board |= {"explained": 0.0 if means.differ else np.nan, "explains": not means.differ}
    return Cell(board | {"beats_baseline": False, "developed_on": False})


def order(reader: Reader, row: Row, arrays: Arrays) -> Cell:
    """`arrays` have the row's settings as their only candidate. No link is fitted."""
    experiment, by_rule = reader.experiment, reader.evidence(arrays)
    means, chance = means_of(experiment), 50 if experiment.entry.accuracy else None
    if not by_rule or (len(means.se) == 1 and chance is None):
        return not_applicable(experiment, row, NO_ORDER if by_rule else NO_TRACE)
    rule = under(row.options[row.chosen(experiment.entry.paper)][1], by_rule)
    evidence, unfitted = by_rule[rule][0], _unfitted(reader, by_rule, arrays, 0)
    if any(mean.is_assumed for mean in experiment.entry.means):
        means = replace(means, se=0 * means.se)  # so that each published difference counts
    passes = preferences.has_order(evidence, means, chance)
    board = _labels(experiment, row) | {"score": float(passes), "explains": passes, "rule": rule}
    board |= {"shape": ", ".join(preferences.shape(evidence))}
    shown = unfitted["unfitted_ratio" if rule == "ratio" else "choices"]
    own = papers.mean_of_known(evidence)
    return Cell(board, _predictions(experiment, row.name, rule, shown, own, unfitted))


def preference(reader: Reader, row: Row, arrays: Arrays) -> Cell:
    """It passes if it has each effect that people showed, and by comparison none of the others."""
    experiment, results = reader.experiment, reader.experiment.entry.preferences
    leads, untrained, check = (each[0] for each in reader.leads(arrays))
    choices = {
        name: reader.choices(arrays, name)[0].mean(axis=1) for name in ("familiarity", "untrained")
    }
    effects = [own for own, result in zip(leads, results, strict=True) if result.found]
    lines, failures = [], []
    for index, result in enumerate(results):
        verdict = preferences.verdict(leads[index], untrained[index], check[index])
        agrees = verdict == preferences.EFFECT
        if not result.found and (agrees := preferences.is_small_beside(leads[index], effects)):
            verdict = preferences.NO_EFFECT
        if not agrees:
            failures.append(verdict if result.found else "no contrast")
        effect = preferences.effect_size(leads[index])
        lines.append(
            {"learner": row.name, "experiment": experiment.name, "result": result.name}
            | {"people_found": result.found, "learner_found": verdict == preferences.EFFECT}
            | {"n": experiment.seeds, "verdict": verdict, "lead": leads[index].mean()}
            | {"mean": choices["familiarity"][index], "untrained": choices["untrained"][index]}
            | {"d_chance": effect.estimate, "low": effect.low, "high": effect.high}
            | {"d_untrained": preferences.effect_size(leads[index] - untrained[index]).estimate}
            | {"published": result.published, "evidence": experiment.entry.evidence}
            | {"note": experiment.note}
        )
    failures.sort(key=lambda verdict: verdict == "no contrast")
    board = _labels(experiment, row) | {"score": float(not failures), "explains": not failures}
    return Cell(board | {"failure": failures[0] if failures else ""}, preferences=lines)


def _about(experiment: Experiment) -> Line:
    """The columns that are the same for every learner."""
    entry, means = experiment.entry, means_of(experiment)
    is_assumed = any(mean.is_assumed for mean in entry.means)
    notes = [ASSUMED if experiment.is_graded else AS_PUBLISHED] if is_assumed else []
    about: Line = {"experiment": experiment.name, "measure": measure_of(experiment)}
    about |= entry.model_dump(include={"paper", "evidence", "version"})
    if entry.means:
        about["people_shape"] = ", ".join(preferences.shape_of_means(means))
    if experiment.is_graded:
        about |= {"ceiling": means.ceiling, "unit": "ms" if entry.slowing else "points"}
        notes += [] if means.differ else [NOTHING_TO_EXPLAIN]
    return about | {"note": join_notes(*notes, experiment.note)}


def _labels(experiment: Experiment, row: Row, reason: str = "") -> Line:
    """The columns that say who the learner is, and how far its score can be trusted."""
    about, learner = _about(experiment), row.learner
    settings = row.settings(experiment.entry.paper)
    values = ", ".join(f"{key} {value}" for key, value in settings.items())
    was_developed = {learner.name, learner.model} & set(experiment.entry.developed_on_by)
    notes = [
        reason,
        DESIGNED if learner.designed_on_battery else "",
        NO_FEATURES if experiment.has_features and not learner.uses_features else "",
        f"It {learner.hears_more}." if learner.hears_more else "",
        experiment.runs[learner.name].exposure,
        f"It heard its own {counted(settings[EPOCHS], 'epoch')}." if EPOCHS in settings else "",
    ]
    return about | {
        "learner": row.name,
        "best_fit": f"{learner.name} ({values})" if values else learner.name,
        "developed_on": bool(was_developed or learner.designed_on_battery),
        "note": join_notes(*notes, about["note"]),
    }


def _unfitted(
    reader: Reader, by_rule: dict[str, np.ndarray], arrays: Arrays, candidate: int
) -> dict[str, np.ndarray]:
    """For a choice: Luce's ratio, and how often the target is the more familiar, in percent."""
    unknown = np.full(len(reader.results), np.nan)
    if not reader.experiment.entry.accuracy:
        return {"unfitted_ratio": unknown, "choices": unknown}
    ratio = 50 + 100 * by_rule["ratio"][candidate].mean(axis=1) if "ratio" in by_rule else unknown
    return {"unfitted_ratio": ratio, "choices": reader.choices(arrays)[candidate].mean(axis=1)}


def _predictions(
    experiment: Experiment,
    name: str,
    rule: str,
    predicted: np.ndarray,
    evidence: np.ndarray,
    unfitted: dict[str, np.ndarray],
) -> list[Line]:
    return [
        {"experiment": experiment.name, "test": getattr(mean, "test", "")}
        | {"condition": ", ".join(dict.fromkeys(mean.conditions or []))}
        | {"series": mean.series, "name": mean.name, "people": mean.mean, "sd": mean.sd}
        | {"n": mean.n, "se": mean.standard_error, "evidence": experiment.entry.evidence}
        | {"learner": name, "mean": predicted[index], "rule": rule}
        | {"learner_evidence": evidence[index]}
        | {column: values[index] for column, values in unfitted.items()}
        for index, mean in enumerate(experiment.entry.means)
    ]
