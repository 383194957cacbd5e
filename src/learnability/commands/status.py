"""`learnability status`: how far each learner and chain has come."""

import argparse
from collections import Counter
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING

from learnability.engine.storage.receipts import PLAN
from learnability.errors import InputError

if TYPE_CHECKING:
    from learnability.engine.driver.states import Status
    from learnability.engine.study import Plan


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="learnability status",
        description="Show each learner and chain as waiting, running, interrupted or done. "
        "It is safe while a run is going on, here or on a cluster.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path, help="the project's folder")
    folder = parser.parse_args(argv).folder
    if not (folder / "config/config.yaml").is_file():
        raise InputError(f"{folder} is not a project: it has no config/config.yaml.")
    with chdir(folder):
        states = _states(_plan())
        run, edited = _run(), _edited_since_run()
    width = max(map(len, states))
    for name, state in states.items():
        print(f"{name:<{width}}  {_described(state)}")
    counts: Counter[str] = Counter(state.name for state in states.values())
    names = ("done", "running", "interrupted", "waiting")
    print("\n" + ", ".join(f"{counts[name]:,} {name}" for name in names) + f". {run}")
    if edited:
        print("This is by the last run's settings. config/ or a learner has been edited since.")
    return 0


def _plan() -> "Plan":
    """The last run's plan, since only that knows what was given with --config."""
    from learnability.project.plan import make_plan
    from learnability.project.saved_plan import read_plan

    try:
        return read_plan()
    except (FileNotFoundError, ValueError):  # no run yet, or one by another release
        return make_plan()


def _edited_since_run() -> bool:
    files = [*Path("config").rglob("*"), *Path().glob("*.py")]
    newest = max(path.stat().st_mtime for path in files if path.is_file())
    return PLAN.exists() and newest > PLAN.stat().st_mtime


def _states(plan: "Plan") -> dict[str, "Status"]:
    """Each simulation's state. Variants and replicas are shown only once they have been begun."""
    from learnability.engine.driver.states import simulation_state

    main = {study.folder for study in plan.main}
    states: dict[str, Status] = {}
    for folder, study in plan.studies.items():
        further = [cohort.simulations for cohort in study.all_cohorts[len(study.cohorts) :]]
        for simulations in (study.simulations, *further):
            own = {
                simulation.name: simulation_state(simulation)
                for simulation in simulations
                if simulation.name not in states
            }
            begun = any(state.name != "waiting" or state.share for state in own.values())
            if begun or (folder in main and simulations not in further):
                states |= own
    return states


def _described(state: "Status") -> str:
    from learnability.engine.learning.progress import duration

    if state.name == "done" or (state.name == "waiting" and not state.share):
        return state.name
    text = f"{state.name:<11} {int(100 * state.share):>3}%"
    if state.name != "running":
        return f"{text} saved"
    return text if state.seconds_left is None else f"{text}, {duration(state.seconds_left)} left"


def _run() -> str:
    from learnability.engine.driver.ownership import claims

    earlier = claims()
    alive = earlier[-1].alive() if earlier else False
    if alive is None:
        return f"A run was started from another machine at {earlier[-1].started}."
    if alive:
        return f"A run is going on (process {earlier[-1].pid})."
    if earlier and not earlier[-1].ended:
        return "No run is going on. The last was cut off: type it again to go on."
    return "No run is going on."
