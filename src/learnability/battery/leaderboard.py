"""The tables of the battery: each learner on each experiment, and the ranking over them all."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from learnability.battery import graded, preferences
from learnability.battery.experiments import Experiment
from learnability.people.choice_rules import RULES, flag_disagreements
from learnability.people.entrants import BASELINE
from learnability.stats.intervals import mean_interval

COLUMNS = [
    *("learner", "experiment", "score", "low", "high", "ceiling", "measure", "explains"),
    *("beats_baseline", "correlation", "shape", "people_shape", "rule", "best_fit", "temperature"),
    *("lapse", "developed_on", "paper", "evidence", "version", "note"),
]
_PREDICTIONS = [
    *("experiment", "test", "condition", "people", "sd", "n", "se", "evidence", "learner", "mean"),
    *("rule", "unfitted_ratio", "choices"),
]
_PREFERENCES = [
    *("learner", "experiment", "result", "people_found", "learner_found", "n", "mean"),
    *("untrained", "d_chance", "d_untrained", "published", "evidence", "note"),
]


def tables(experiments: list[Experiment], others: list[pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """`others` are rows of the leaderboard that were scored elsewhere."""
    papers = list(dict.fromkeys(each.entry.paper for each in experiments))
    found = graded.score([each for each in experiments if each.entry.accuracy], papers)
    board, results = list(found.board), []
    for each in (each for each in experiments if each.entry.preferences):
        for name, entrant in each.entrants.items():
            only = entrant.learners[0] if len(entrant.learners) == 1 else ""
            if learner := found.chosen.get((name, each.entry.paper), only):
                row, own = preferences.score(each, name, learner)
                board.append(row)
                results += own
    board += [row for table in others for row in table.to_dict("records")]
    order = [each.name for each in experiments]
    board.sort(
        key=lambda row: order.index(row["experiment"]) if row["experiment"] in order else len(order)
    )
    predictions = [row for table in found.predictions for row in table.to_dict("records")]
    ranking, differences = _ranked(pd.DataFrame(found.by_rule, columns=COLUMNS))
    return {
        "leaderboard": pd.DataFrame(board, columns=COLUMNS),
        "battery_predictions": pd.DataFrame(predictions, columns=_PREDICTIONS),
        "battery_preferences": pd.DataFrame(results, columns=_PREFERENCES),
        "battery_ranking": ranking,
        "battery_differences": differences,
    }


def _ranked(by_rule: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By the mean error over papers. The intervals are Student's, with the paper as the unit."""
    ranking: list[dict[str, Any]] = []
    differences = []
    for rule in RULES if len(by_rule) else ():
        rows = by_rule[by_rule["rule"].isin([rule, ""])]
        errors = rows.pivot_table("score", "paper", "learner", sort=False).round(9)
        means, beats = errors.mean().sort_values(kind="stable"), set()
        for a, b in combinations(means.index, 2):
            lead = mean_interval(errors[a] - errors[b])
            beats |= {(a, b)} if lead.high < 0 else set()
            differences.append((rule, a, b, lead.estimate, lead.low, lead.high, lead.high < 0))
        for name, mean in means.items():
            interval = mean_interval(errors[name])
            ranking.append(
                {"rule": rule, "rank": 1 + (means < mean).sum(), "learner": name, "score": mean}
                | {"low": np.maximum(interval.low, 0), "high": interval.high, "papers": len(errors)}
                | {"beats_baseline": (name, BASELINE) in beats}
            )
    columns = ["rule", "rank", "learner", "score", "low", "high", "papers", "beats_baseline"]
    pairs = pd.DataFrame(
        differences, columns=["rule", "a", "b", "difference", "low", "high", "told_apart"]
    )
    return pd.DataFrame(ranking, columns=columns), flag_disagreements(pairs)
