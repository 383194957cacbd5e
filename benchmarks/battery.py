"""Score learners on the battery in memory, with the CPU time that each experiment takes.

python benchmarks/battery.py 'parser: {forgetting: 0.1}'     one learner, with these settings
python benchmarks/battery.py 'parser: {}' --candidates       and with its candidates
python benchmarks/battery.py 'ppm: {}' --only barth black    on some experiments
"""

import argparse
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path
from typing import Any

import pandas as pd

from learnability.battery import leaderboard
from learnability.battery.experiments import Experiment
from learnability.battery.scores import Battery, Row
from learnability.battery.simulation import run_in_memory
from learnability.engine.storage.hdf5 import Arrays
from learnability.inputs.config import merged, read_yaml
from learnability.project.plan import plan_study

EXAMPLE = Path(__file__).parents[1] / "examples/battery"


def planned(learners: dict[str, Any], only: list[str]) -> list[Experiment]:
    """The battery's experiments of sequences, for these learners."""
    experiments = []
    with chdir(EXAMPLE):
        for path in sorted(Path("config/experiments").glob("*/study.yaml")):
            document, name = read_yaml(path), path.parent.name
            if document.values["kind"] == "sequences" and name in (only or [name]):
                values = merged({"learners": learners, "training": {"epochs": 1}}, document.values)
                study: Any = plan_study(name, name, values, document, ())[name]
                experiments.append(study.published_experiment)
    return experiments


def score(
    learners: dict[str, Any], only: list[str], candidates: bool = False
) -> tuple[dict[str, pd.DataFrame], dict[str, float]]:
    """The battery's tables by name, and the CPU seconds that each experiment took."""
    seconds: Any = Counter()
    kept: dict[tuple[str, str], Arrays] = {}

    def run(experiment: Experiment, recipe: Any) -> Arrays:
        start = time.process_time()
        arrays = run_in_memory(recipe)
        seconds[experiment.name] += time.process_time() - start
        return arrays

    def answers(experiment: Experiment, learner: str) -> Arrays:
        if (key := (experiment.name, learner)) not in kept:
            runs = experiment.runs[learner]
            kept[key] = run(experiment, runs.recipe if candidates else runs.with_candidate({}))
        return kept[key]

    def chosen(experiment: Experiment, row: Row) -> Arrays:
        settings = row.settings(experiment.entry.paper)
        return run(experiment, experiment.runs[row.learner.name].with_candidate(settings))

    battery = Battery(planned(learners, only), answers)
    rows = [
        row for each in battery.experiments[0].learners.values() for row in battery.rows_of(each)
    ]
    rows = [row for row in rows if candidates or not row.is_fitted]
    return leaderboard.tables(battery, rows, chosen), seconds


def main() -> None:
    import yaml

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("learners", type=yaml.safe_load, help="as under 'learners' in the config")
    parser.add_argument("--only", nargs="+", default=[], metavar="EXPERIMENT")
    parser.add_argument("--candidates", action="store_true")
    parser.add_argument("--means", action="store_true", help="print each prediction too")
    options = parser.parse_args()
    tables, seconds = score(options.learners, options.only, options.candidates)
    board = tables["leaderboard"].query("learner != '(the mean alone)'")
    board = board.assign(seconds=board["experiment"].map(seconds))
    shown = [
        board[
            [
                "learner",
                "experiment",
                "explained",
                "explains",
                "correlation",
                "rule",
                "failure",
                "seconds",
            ]
        ],
        tables["battery_preferences"][["learner", "experiment", "result", "verdict", "d_chance"]],
        tables["battery_ranking"][["learner", "rule", "score", "low", "high"]],
    ]
    if options.means:
        columns = ["learner", "experiment", "series", "name", "people", "mean", "learner_evidence"]
        shown.insert(0, tables["battery_predictions"][columns])
    for table in shown:
        print(table.to_string(index=False, na_rep="", float_format="{:.3g}".format), end="\n\n")
    print(f"{sum(seconds.values()):.1f} s of CPU in the learners.")


if __name__ == "__main__":
    main()
