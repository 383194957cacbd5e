"""How far a learner or chain has come, told from its files. Nothing is written."""

import time
from dataclasses import dataclass
from typing import Literal

import psutil

from learnability.engine.learning.job import is_done
from learnability.engine.learning.procedure import checkpoints_for, procedure_for
from learnability.engine.learning.progress import SILENT_SECONDS, Heartbeat, read_heartbeat
from learnability.engine.learning.simulation import Simulation
from learnability.engine.machine import host_token


@dataclass(frozen=True)
class Status:
    """What `learnability status` shows of one simulation."""

    name: Literal["waiting", "running", "interrupted", "done"]
    share: float = 0
    seconds_left: float | None = None


def simulation_state(simulation: Simulation) -> Status:
    # In this order, a simulation that ends meanwhile is never taken for an interrupted one.
    beat = read_heartbeat(simulation)
    if beat and _is_live(beat):
        return Status("running", beat.share, beat.seconds_left)
    if is_done(simulation):
        return Status("done", 1)
    saved = _saved_share(simulation)
    # Snakemake deletes a result when its job starts. So one that is there is of a shorter run.
    begun = (beat or saved) and not simulation.result.exists()
    return Status("interrupted" if begun else "waiting", saved)


def _saved_share(simulation: Simulation) -> float:
    if not simulation.checkpoints.folder.exists():
        return 0
    procedure = procedure_for(simulation.recipe, simulation.number)
    positions = checkpoints_for(simulation, procedure).positions(procedure.total)
    return max(positions, default=0) / procedure.total


def _is_live(beat: Heartbeat) -> bool:
    if beat.host != host_token():
        return time.time() - beat.time < SILENT_SECONDS
    try:
        process = psutil.Process(beat.pid)
        # A process that began later has only inherited the number. Start times are rough.
        return process.create_time() < beat.time + 2 and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
