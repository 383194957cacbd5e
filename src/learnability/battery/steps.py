"""The steps that score every learner on the studies that restate published experiments."""

from pathlib import Path
from typing import Any

from learnability.engine.files import Files
from learnability.engine.learning.simulation import RESULTS
from learnability.engine.steps import Figure, step
from learnability.engine.study import Plan
from learnability.errors import InputError
from learnability.sequences.language.test_sets import MAX_PAIRS
from learnability.sequences.steps import of_sequences

TABLES = ["leaderboard.csv"]
TABLES += [
    f"battery_{name}.csv" for name in ("predictions", "preferences", "ranking", "differences")
]


def in_battery(studies: list[Any]) -> list[Any]:
    return [study for study in studies if getattr(study.settings, "battery", None)]


def _answers(plan: Plan) -> list[Path]:
    paths = []
    for study in in_battery(plan.main):
        names = ["rating_scores"]
        if of_sequences(study):
            names = ["familiarity", "choices", "learner_scores"]
            names += ["control_scores"] if study.settings.battery.preferences else []
        paths += [RESULTS / study.folder / f"{name}.csv" for name in names]
    return paths


def _comparable(plan: Plan) -> None:
    studies = list(filter(of_sequences, in_battery(plan.main)))

    def settings(study: Any) -> set[tuple[str, str]]:
        return {(cohort.learner, str(cohort.in_force)) for cohort in study.learners}

    for study in studies:
        if differing := settings(study) ^ settings(studies[0]):
            raise InputError(
                f"The learner '{min(differing)[0]}' differs between '{studies[0].name}' "
                f"and '{study.name}', so they cannot share a leaderboard. Set the learners once, "
                "under defaults.sequences.learners."
            )
        for name, test in (each for c in study.conditions for each in c.tests.items()):
            size = len(test.grammatical.strings) * len(test.ungrammatical.strings)
            if not test.pairs and size > MAX_PAIRS:
                raise InputError(
                    f"{study.name}: the test set '{name}' is over the battery's limit of "
                    f"{MAX_PAIRS:,} pairs. Give it fewer strings, or list its 'pairs'."
                )


@step(
    inputs=[_answers],
    outputs=TABLES,
    when=lambda plan: in_battery(plan.main),
    whole_project=True,
    check=_comparable,
)
def score_battery(files: Files, main: list[Any]) -> None:
    """Score each learner on each published experiment, with any fit made on the other papers."""
    from learnability.battery import leaderboard
    from learnability.battery.experiments import read_experiment
    from learnability.battery.rated import leaderboard_rows

    studies = in_battery(main)
    experiments = [read_experiment(files, study) for study in studies if of_sequences(study)]
    rated = [leaderboard_rows(files, study) for study in studies if not of_sequences(study)]
    for name, table in leaderboard.tables(experiments, rated).items():
        files.write_table(f"{name}.csv", table.assign(source="simulated, against published"))


@step(
    inputs=TABLES[:2],
    outputs=[
        Figure("leaderboard", "Each simulated learner on each published experiment."),
        Figure("battery_curves", "People's published accuracy, and each learner's prediction."),
    ],
    when=lambda plan: in_battery(plan.main),
    whole_project=True,
)
def draw_battery(files: Files, main: list[Any]) -> None:
    """Draw the leaderboard, and each graded experiment's curve."""
    from learnability.battery import figures
    from learnability.report.style import save

    board, predictions = map(files.table, TABLES[:2])
    notes = [study.note for study in in_battery(main)]
    save(files, "leaderboard", figures.glance(board), figures.GLANCE, figures.marks(board), *notes)
    factors = {study.name: getattr(study.settings, "factor", "") for study in main}
    save(
        files,
        "battery_curves",
        figures.curves(predictions, factors),
        "Simulated learners, each with a choice rule fitted on the other papers. Any bars are 95% "
        "intervals of people's means.",
        figures.marks(predictions.assign(developed_on=False)),
        *notes,
    )
