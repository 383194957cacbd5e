"""The steps that score every learner on the studies that restate published experiments."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from learnability.battery.experiments import BatteryLearner, Experiment, LearnerRuns
from learnability.engine.files import Files
from learnability.engine.learning.simulation import RESULTS, Cost
from learnability.engine.steps import Figure, step
from learnability.engine.study import Plan
from learnability.errors import InputError, naming
from learnability.inputs.names import folder_names

if TYPE_CHECKING:
    from learnability.battery.scores import Battery

TABLES = ["leaderboard.csv"]
TABLES += [
    f"battery_{name}.csv" for name in ("predictions", "preferences", "ranking", "differences")
]
CHOSEN = "chosen.npz"


def in_battery(studies: list[Any]) -> list[Any]:
    return [study for study in studies if getattr(study.settings, "battery", None)]


def experiment_of(study: object) -> Experiment | None:
    """A study of verbs has none, though it may be in the battery."""
    return getattr(study, "published_experiment", None)


def experiments_in(studies: list[Any]) -> list[Experiment]:
    return list(filter(None, map(experiment_of, studies)))


@dataclass(frozen=True)
class Fitted:
    """A learner with candidates, in a battery that can choose among them."""

    learner: BatteryLearner
    experiments: list[Experiment]
    """With this learner alone, so that another changes nothing here."""

    @property
    def graded_runs(self) -> list[LearnerRuns]:
        return [each.runs[self.learner.name] for each in self.experiments if each.is_graded]

    @property
    def cost(self) -> Cost:
        costs = [e.runs[self.learner.name].cost for e in self.experiments if not e.is_graded]
        return Cost(sum(c.seconds for c in costs), max(c.megabytes for c in costs))


def _learners(experiments: list[Experiment]) -> dict[str, BatteryLearner]:
    """By their folders under results/."""
    learners = experiments[0].learners if experiments else {}
    folders = folder_names(list(learners))
    return {f"battery_learners/{folders[name]}": own for name, own in learners.items()}


def _fitted(plan: Plan) -> dict[str, Fitted]:
    experiments = experiments_in(plan.main)
    _check_comparable(experiments)
    if len({each.is_graded for each in experiments}) < 2:
        return {}
    return {
        folder: Fitted(learner, [each.with_only(learner.name) for each in experiments])
        for folder, learner in _learners(experiments).items()
        if learner.candidates
    }


def _check_comparable(experiments: list[Experiment]) -> None:
    for other in experiments[1:]:
        first = experiments[0]
        for name in sorted(first.learners | other.learners):
            if first.learners.get(name) != other.learners.get(name):
                raise InputError(
                    f"The learner '{name}' differs between '{first.name}' and '{other.name}', so "
                    "they cannot share a leaderboard. Set the learners once, under "
                    "defaults.sequences.learners."
                )


def _all_runs(plan: Plan) -> list[LearnerRuns]:
    return [runs for each in experiments_in(plan.main) for runs in each.runs.values()]


def _other_answers(plan: Plan) -> list[Path]:
    rated = [study for study in in_battery(plan.main) if not experiment_of(study)]
    tables = ("rating_scores.csv", "rating_verbs.csv")
    paths = [RESULTS / study.folder / table for study in rated for table in tables]
    return paths + [RESULTS / folder / CHOSEN for folder in _fitted(plan)]


def _stored(files: Files, experiments: list[Experiment]) -> "Battery":
    from learnability.battery.scores import Battery

    return Battery(experiments, lambda each, name: files.result(each.runs[name].simulation(1)))


@step(
    inputs=[lambda fitted: fitted.graded_runs],
    outputs=[CHOSEN],
    subjects=_fitted,
    cost=lambda fitted: fitted.cost,
)
def test_chosen(files: Files, learner: BatteryLearner, experiments: list[Experiment]) -> None:
    """Choose a learner's candidate on the graded experiments, and give it the others."""
    import numpy as np

    from learnability.battery.simulation import run_in_memory
    from learnability.learners.arrays import in_group

    row = _stored(files, experiments).rows_of(learner)[-1]
    arrays: dict[str, Any] = {}
    for place, each in enumerate(experiments):
        if not each.is_graded and row.is_fitted and row.can_choose_for(each.entry.paper):
            recipe = each.runs[learner.name].with_candidate(row.settings(each.entry.paper))
            with naming(f"{learner.fitted}, in {each.name}"):
                arrays |= in_group(str(place), run_in_memory(recipe))
    with files.create(CHOSEN) as file:
        np.savez(file, allow_pickle=False, **arrays)


@step(
    inputs=[_all_runs, _other_answers],
    outputs=TABLES,
    when=lambda plan: in_battery(plan.main),
    whole_project=True,
)
def score_battery(files: Files, main: list[Any]) -> None:
    """Score each learner on each published experiment, and rank the learners."""
    import numpy as np
    import pandas as pd

    from learnability.battery import leaderboard
    from learnability.battery.rated import leaderboard_rows
    from learnability.battery.scores import Row
    from learnability.engine.storage.hdf5 import Arrays
    from learnability.learners.arrays import group

    experiments = experiments_in(main)
    battery, learners = _stored(files, experiments), _learners(experiments)
    folders = {learner.name: folder for folder, learner in learners.items()}

    def chosen(experiment: Experiment, row: Row) -> Arrays:
        with files.open(RESULTS / folders[row.learner.name] / CHOSEN) as file:
            return group(dict(np.load(file)), str(experiments.index(experiment)))

    rows = [row for learner in learners.values() for row in battery.rows_of(learner)]
    tables = leaderboard.tables(battery, rows, chosen)
    lines = tables["leaderboard"].to_dict("records")
    for study in in_battery(main):
        lines += [] if experiment_of(study) else leaderboard_rows(files, study).to_dict("records")
    tables["leaderboard"] = pd.DataFrame(lines, columns=leaderboard.COLUMNS)
    for name, table in tables.items():
        files.write_table(f"{name}.csv", table.assign(source="simulated, against published"))


@step(
    inputs=[_all_runs],
    outputs=["battery_recovery.csv", "battery_credit.csv"],
    when=lambda plan: in_battery(plan.main),
    whole_project=True,
)
def recover_battery(files: Files, main: list[Any]) -> None:
    """Simulate people from each learner, and see which learner the battery ranks first."""
    from learnability.battery.ranking import recovery

    experiments = experiments_in(main)
    battery = _stored(files, experiments)
    rows = [row for each in _learners(experiments).values() for row in battery.rows_of(each)]
    for name, table in zip(("recovery", "credit"), recovery(battery, rows), strict=True):
        files.write_table(f"battery_{name}.csv", table.assign(source="simulated people"))


@step(
    inputs=[*TABLES, "battery_recovery.csv"],
    outputs=[
        Figure("leaderboard", "Each simulated learner on each published experiment."),
        Figure("leaderboard_optional", "The same for learners that need another package."),
        Figure("battery_curves", "People's published means, and the best learners' predictions."),
        Figure("battery_recovery", "Who is ranked first, with people simulated from each learner."),
    ],
    when=lambda plan: in_battery(plan.main),
    whole_project=True,
)
def draw_battery(files: Files, main: list[Any]) -> None:
    """Draw the leaderboard, each graded experiment's means, and the recovery matrix."""
    from learnability.battery import figures

    figures.draw_all(files, experiments_in(main), [study.note for study in in_battery(main)])


@step(
    inputs=[lambda study: [RESULTS / name for name in TABLES]],
    outputs=[Figure("battery", "People's published result, and each simulated learner's.")],
    when=experiment_of,
)
def draw_experiment(files: Files, published_experiment: Experiment) -> None:
    """Draw what people did in one published experiment, with the learners beside it."""
    from learnability.battery import experiment_figures

    experiment_figures.draw(files, published_experiment)
