"""The steps that analyse guesses and reaction times, which are given during exposure."""

from learnability.engine.files import Files
from learnability.engine.steps import step
from learnability.people.fitting.plan import Fit
from learnability.people.fitting.steps import candidate_files, cost_of_fitting
from learnability.people.records import Judgments
from learnability.people.steps import answered_during_exposure, people_figures, people_tables
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition


@step(
    inputs=[lambda study: study.learners, candidate_files],
    outputs=[
        *people_tables("exclusions", "accuracy", "trials", "ranking", "differences", "fits"),
        *people_tables("curves"),
        "people_trials.R",
    ],
    when=answered_during_exposure,
    cost=cost_of_fitting,
)
def follow_people(
    files: Files,
    judgments: Judgments,
    learners: list[LearnerCohort],
    conditions: list[Condition],
    fits: list[Fit],
    note: str,
) -> None:
    """Predict each guess or time from each learner's trace, rank the learners, and give curves."""
    from learnability.comparison.measures import DURING_EXPOSURE
    from learnability.people import exposure_results, mixed_model, tables
    from learnability.people.exposure_table import exposure_table
    from learnability.people.fitting.evidence import fitted_evidence
    from learnability.people.predictions import Predictions, evidence_of_traces

    measure = DURING_EXPOSURE[judgments.question]
    heard = exposure_results.in_order(exposure_table(judgments), conditions)
    course = measure.observe(heard)
    evidence, untraced = evidence_of_traces(course, files, learners, conditions)
    evidence |= fitted_evidence(files, fits, course)
    found = Predictions(course, evidence, {fit.name: fit.labels for fit in fits}, untraced)

    trials = exposure_results.analysed_trials(heard, measure, course)
    tables.write(
        files,
        judgments,
        **found.tables(note),
        exclusions=exposure_results.exclusions(heard),
        accuracy=exposure_results.accuracy(heard, judgments.question),
        curves=exposure_results.curves(trials, measure, found).assign(note=note),
        trials=trials.assign(source=judgments.source, **found.columns()),
    )
    script = mixed_model.exposure_script(trials, judgments.question, judgments.source)
    with files.create("people_trials.R") as file:
        file.write(script.encode())


@step(
    inputs=people_tables("curves", "ranking"),
    outputs=people_figures("people_best", "people_curves", "people_ranking"),
    when=answered_during_exposure,
)
def draw_peoples_curves(files: Files, note: str) -> None:
    """Draw people's learning curves beside the learners' predictions, and the ranking."""
    from learnability.people import comparison_figures, curve_figures, figures
    from learnability.report.style import save

    curves, ranking = map(files.table, people_tables("curves", "ranking"))
    who, most = figures.participants(curves), curve_figures.MOST_CONDITIONS
    label = figures.SOURCES[curves["source"][0]], "Learners are simulated.", note
    bars = "Any bars are 95% intervals."
    cut = f"The first {most} conditions." if curves["condition"].nunique() > most + 1 else ""
    has_ceiling = ranking["ceiling"].notna().any()
    ceiling = "The ranking's dotted line is the noise ceiling." if has_ceiling else ""
    save(files, "people_best", curve_figures.best(curves, ranking, who), *label, bars, ceiling)
    save(files, "people_curves", curve_figures.by_trial(curves, who), *label, bars, cut)
    save(files, "people_ranking", comparison_figures.ranking(ranking), *label, bars, ceiling)
