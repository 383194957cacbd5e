"""The tables of the battery: each learner on each experiment, and the ranking over them all."""

from collections.abc import Callable

import pandas as pd

from learnability.battery import cells, ranking
from learnability.battery.experiments import Experiment
from learnability.battery.scores import Battery, Row
from learnability.comparison import papers, published_means
from learnability.engine.storage.hdf5 import Arrays

COLUMNS = [
    *("learner", "experiment", "score", "low", "high", "ceiling", "measure", "explains"),
    *("beats_baseline", "correlation", "shape", "people_shape", "rule", "best_fit", "temperature"),
    *("lapse", "developed_on", "paper", "evidence", "version", "note", "explained"),
    *("explained_low", "explained_high", "true_model", "true_low", "true_high", "unit", "failure"),
]
PREDICTIONS = [
    *("experiment", "test", "condition", "people", "sd", "n", "se", "evidence", "learner", "mean"),
    *("rule", "unfitted_ratio", "choices", "series", "name", "learner_evidence"),
]
PREFERENCES = [
    *("learner", "experiment", "result", "people_found", "learner_found", "n", "mean"),
    *("untrained", "d_chance", "d_untrained", "published", "evidence", "note", "verdict"),
    *("low", "high", "lead"),
]

Chosen = Callable[[Experiment, Row], Arrays]
"""A fitted row's answers in an experiment that is not graded."""


def tables(battery: Battery, rows: list[Row], chosen: Chosen) -> dict[str, pd.DataFrame]:
    """By the names of their files. They leave out the recovery matrix, which takes longer."""
    board, predictions, preferences = [], [], []
    for experiment in battery.experiments:
        found, true_model = [_cell(battery, experiment, row, chosen) for row in rows], {}
        if experiment.is_graded:
            found.append(cells.baseline(experiment))
            means = battery.papers.means[battery.graded.index(experiment)]
            reach = published_means.of_a_true_model(means, papers.random_for(means))
            true_model = dict(zip(("true_model", "true_low", "true_high"), reach, strict=True))
        board += [cell.board | true_model for cell in found]
        predictions += [line for cell in found for line in cell.predictions]
        preferences += [line for cell in found for line in cell.preferences]
    ranked, differences = ranking.ranking(battery, rows)
    return {
        "leaderboard": pd.DataFrame(board, columns=COLUMNS),
        "battery_predictions": pd.DataFrame(predictions, columns=PREDICTIONS),
        "battery_preferences": pd.DataFrame(preferences, columns=PREFERENCES),
        "battery_ranking": ranked,
        "battery_differences": differences,
    }


def _cell(battery: Battery, experiment: Experiment, row: Row, chosen: Chosen) -> cells.Cell:
    reader = battery.readers[experiment.name]
    if not row.can_choose_for(experiment.entry.paper):
        return cells.not_applicable(experiment, row, cells.NO_OTHER_PAPER)
    if experiment.is_graded:
        place = battery.graded.index(experiment)
        return cells.graded(reader, row, place, battery.answers(experiment, row.learner.name))
    arrays = chosen(experiment, row) if row.is_fitted else battery.answers(experiment, row.name)
    return (cells.order if experiment.entry.means else cells.preference)(reader, row, arrays)
