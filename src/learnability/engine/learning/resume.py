"""Running one simulation from its latest checkpoint to its result."""

import logging
import signal
import time
from collections.abc import Callable
from typing import Any

from learnability.engine.learning.procedure import checkpoints_for, pieces, procedure_for
from learnability.engine.learning.progress import Progress
from learnability.engine.learning.simulation import Simulation
from learnability.engine.learning.stopping import HeldSignals
from learnability.engine.storage.hdf5 import Arrays, Record, write_record
from learnability.engine.storage.provenance import machine, now
from learnability.errors import LearnerError

log = logging.getLogger(__name__)


def run_simulation(
    simulation: Simulation,
    checkpoint_seconds: float,
    git: dict[str, Any],
    compiled: Callable[[], None],
) -> tuple[bool, int]:
    """Give whether the result was written, and the signal that came meanwhile, or 0.

    `compiled` is called once the first piece has run.
    """
    recipe = simulation.recipe
    procedure = procedure_for(recipe, simulation.number)
    checkpoints = checkpoints_for(simulation, procedure)
    if procedure.version != recipe.version:
        raise LearnerError(
            "the learner's code was edited after this run began. Run the same command again."
        )
    first, stretches = 0, []
    if procedure.resumable and (saved := checkpoints.latest(procedure.total)):
        procedure.restore(saved.arrays)
        first, stretches = saved.attributes["position"], saved.attributes["stretches"]
        del saved
        log.info(
            f"{simulation.name}: resumed at {procedure.unit} {first:,} of {procedure.total:,}."
        )
    else:
        log.info(f"{simulation.name}: started from the beginning.")
    started = now()

    def record(role: str, key: str, arrays: Arrays, position: int) -> Record:
        here = git | machine()
        stretch = here | {"from": first, "to": position, "started": started, "ended": now()}
        history = [*stretches, stretch] if position > first else stretches
        attributes = {
            "format": f"{recipe.kind} {role}",
            "key": key,
            "settings": recipe.settings,
            "inputs_hash": recipe.inputs_hash,
            "version": recipe.version,
            "code_hash": procedure.source_hash,
            "position": position,
            "stretches": history,
            **procedure.attributes,
            **{name: history[-1][name] for name in here},
        }
        return Record(attributes, arrays)

    with (
        HeldSignals(can_save=procedure.resumable) as signals,
        Progress(simulation, procedure.total) as progress,
    ):
        last_saved, learning, clock = time.monotonic(), 0.0, time.process_time()
        for piece, position in enumerate(pieces(procedure, first)):
            signals.piece_ended()
            if piece == 0:
                compiled()
            else:
                learning += time.process_time() - clock
            stopping = bool(signals.received) and position < procedure.total
            due = time.monotonic() - last_saved >= checkpoint_seconds
            if procedure.resumable and (stopping or due or position == procedure.total):
                checkpoints.save(record("checkpoint", checkpoints.key, procedure.state(), position))
                last_saved = time.monotonic()
            progress.update(position)
            if stopping:
                name = signal.Signals(signals.received).name
                log.info(
                    f"{simulation.name}: stopped by {name}; saved at {procedure.unit} {position:,}."
                )
                return False, signals.received
            clock = time.process_time()
        write_record(
            simulation.result, record("result", simulation.key, procedure.result(), procedure.total)
        )
    log.info(f"{simulation.name}: done, after {learning:.2f} s of CPU in the learner.")
    return True, signals.received
