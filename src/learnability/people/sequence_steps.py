"""The steps that analyse people's answers in a study of sequences."""

from pathlib import Path

from learnability.engine.files import Files
from learnability.engine.learning.simulation import RESULTS, Cost
from learnability.engine.steps import step
from learnability.people.fitting.plan import Fit
from learnability.people.fitting.steps import candidate_files, cost_of_fitting
from learnability.people.records import Judgments
from learnability.people.steps import judgments_of, people_figures, people_tables, took_a_test
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.steps import of_sequences, with_networks
from learnability.sequences.study import SequenceStudy

_ON_STREAMS = "stream_familiarity.csv"


def _judged_strings(study: object) -> bool:
    return of_sequences(study) and took_a_test(study)


def _said_yes_or_no(study: object) -> bool:
    judgments = judgments_of(study)
    return of_sequences(study) and judgments is not None and judgments.question == "yes_no"


def _tested_between_phases(study: object) -> bool:
    if not (isinstance(study, SequenceStudy) and took_a_test(study)):
        return False
    return any(
        len({test.after or len(each.phases) for test in each.tests.values()}) > 1
        for each in study.conditions
    )


def _heard_known_streams(study: object) -> bool:
    """Whether our experiment logged whose seed's stream people heard."""
    judgments = judgments_of(study)
    if judgments is None or judgments.have_logs:
        return False
    return any(trial.seed for trial in judgments.trials)


def _cost_of_streams(study: SequenceStudy) -> Cost:
    from learnability.people.stream_runs import cost

    judgments = judgments_of(study)
    assert judgments is not None
    return cost(judgments, study.learners)


def _answers_on_streams(study: SequenceStudy) -> list[Path]:
    return [RESULTS / study.folder / _ON_STREAMS] if _heard_known_streams(study) else []


def _networks_answers(study: SequenceStudy) -> list[Path]:
    names = ("learner_items.csv",) if study.networks else ()
    return [RESULTS / study.folder / name for name in names]


@step(outputs=people_tables("scores", "anova", "pairwise", "accuracy"), when=_judged_strings)
def score_people(files: Files, judgments: Judgments, conditions: list[Condition]) -> None:
    """People's accuracy: each person's, against chance, and between conditions."""
    from learnability.people import accuracy, string_tables, tables

    names = [condition.name for condition in conditions]
    trials = accuracy.trial_table(judgments, names)
    means = accuracy.against_chance(trials, judgments.question, pooled=True)
    tables.write(files, judgments, accuracy=means, **string_tables.scored(judgments, names))


@step(
    outputs=[*people_tables("phases", "change"), *people_figures("people_phases")],
    when=_tested_between_phases,
)
def follow_phases(files: Files, judgments: Judgments, conditions: list[Condition]) -> None:
    """People's accuracy after each phase of exposure, and whether it changes."""
    from learnability.people import accuracy, curve_figures, figures, phases, tables
    from learnability.report.style import save

    trials = accuracy.trial_table(judgments, [condition.name for condition in conditions])
    found = phases.curve_and_change(trials, conditions)
    tables.write(files, judgments, **found)
    figure = curve_figures.by_phase(found["phases"], figures.called(judgments.source))
    save(files, "people_phases", figure, figures.SOURCES[judgments.source], figures.INTERVALS)


@step(outputs=[_ON_STREAMS], when=_heard_known_streams, cost=_cost_of_streams)
def rerun_streams(
    files: Files, judgments: Judgments, learners: list[LearnerCohort], conditions: list[Condition]
) -> None:
    """Run each learner many times on each stream that a participant heard."""
    from learnability.people import stream_runs

    with files.table_writer(_ON_STREAMS, stream_runs.COLUMNS) as table:
        for columns in stream_runs.rows(judgments, learners, conditions):
            table.add(columns)


@step(
    inputs=["familiarity.csv", _answers_on_streams, candidate_files],
    outputs=[
        *people_tables("trials", "ranking", "differences", "fits", "predictions", "best"),
        "people_trials.R",
    ],
    when=_judged_strings,
    cost=cost_of_fitting,
)
def predict_people(
    files: Files,
    judgments: Judgments,
    conditions: list[Condition],
    fits: list[Fit],
    note: str,
) -> None:
    """Predict each answer from each learner, rank the learners, and write the script for lme4."""
    import pandas as pd

    from learnability.comparison.measures import JUDGMENTS
    from learnability.people import accuracy, mixed_model, string_tables, tables
    from learnability.people.fitting.evidence import fitted_evidence, signals_of_candidates
    from learnability.people.predictions import (
        Predictions,
        evidence_of_learners,
        signals_of_learners,
    )

    trials = accuracy.trial_table(judgments, [condition.name for condition in conditions])
    observations = JUDGMENTS[judgments.question].observe(trials)
    read = [files.table(name) for name in ("familiarity.csv", _ON_STREAMS) if name in files]
    answers = pd.concat([own for own in read if len(own)])
    found = Predictions(
        observations,
        evidence_of_learners(observations, answers) | fitted_evidence(files, fits, observations),
        {fit.name: fit.labels for fit in fits},
        signals=lambda: (
            signals_of_learners(observations, answers)
            | signals_of_candidates(files, {fit.name: fit.runs for fit in fits}, observations)
        ),
    )

    predicted = {key: fit.predicted for key, fit in found.comparison.learners.items()}
    learner, rule = found.best
    best = string_tables.beside_prediction(trials, predicted[learner, rule])
    tables.write(
        files,
        judgments,
        **found.tables(note),
        predictions=accuracy.as_predicted(trials, predicted).assign(note=note),
        best=best.assign(learner=learner, rule=rule, note=note),
        trials=string_tables.as_given(trials, judgments).assign(
            fold=observations.fold + 1, source=judgments.source, **found.columns()
        ),
    )
    with files.create("people_trials.R") as file:
        file.write(mixed_model.script(trials, judgments.question, judgments.source).encode())


@step(
    inputs=people_tables("accuracy", "predictions", "ranking", "best"),
    outputs=people_figures("people_best", "people_learners", "people_ranking"),
    when=_judged_strings,
)
def draw_predictions(files: Files, factor: str, note: str) -> None:
    """Draw people beside the learners' predictions, and the learners' ranking."""
    from learnability.people import accuracy, comparison_figures, figures
    from learnability.report.style import save

    people, predictions, ranking, best = map(
        files.table, people_tables("accuracy", "predictions", "ranking", "best")
    )
    people, who = people[people["condition"] != accuracy.POOLED], figures.participants(people)
    label = figures.SOURCES[best["source"][0]], "Learners are simulated.", note
    figure = comparison_figures.curves(people, predictions, factor, who)
    most = comparison_figures.MOST_TESTS
    cut = f"The first {most} test sets." if people["test"].nunique() > most else ""
    bars = "Any bars are 95% intervals, over participants and items."
    save(files, "people_learners", figure, *label, bars, cut)
    ceiling = "Any dotted line is the noise ceiling."
    save(files, "people_ranking", comparison_figures.ranking(ranking), *label, bars, ceiling)
    save(files, "people_best", comparison_figures.best(best, ranking, who), *label, bars, ceiling)


@step(
    inputs=[_networks_answers],
    outputs=people_tables("conditions", "correlations", "items"),
    when=_said_yes_or_no,
)
def match_networks(
    files: Files,
    judgments: Judgments,
    networks: list[LearnerCohort],
    conditions: list[Condition],
    note: str,
) -> None:
    """Accuracy and d-prime, beside the networks' scores on the same strings."""
    from learnability.people import string_tables, tables

    names = [condition.name for condition in conditions]
    items = string_tables.network_items(files, networks)
    tables.write(files, judgments, **string_tables.beside_networks(judgments, items, names, note))


@step(
    inputs=people_tables("conditions", "items"),
    outputs=people_figures("people_conditions", "people_items"),
    when=lambda study: with_networks(study) and _said_yes_or_no(study),
)
def draw_people(files: Files, factor: str, note: str) -> None:
    """Draw people and networks, by condition and by string."""
    from learnability.people import figures
    from learnability.report.style import save

    means, items = map(files.table, people_tables("conditions", "items"))
    label = figures.SOURCES[items["source"][0]], "Networks are simulated.", note
    intervals = "Means with 95% intervals, over participants or over seeds."
    save(files, "people_conditions", figures.by_condition(means, factor), *label, intervals)
    save(files, "people_items", figures.by_item(items, factor), *label)
