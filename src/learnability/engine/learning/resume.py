"""Running one simulation from its latest checkpoint to its result."""

import logging
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from learnability.engine.learning.procedure import checkpoints_for, pieces, procedure_for
from learnability.engine.learning.progress import Progress
from learnability.engine.learning.simulation import Simulation
from learnability.engine.storage.hdf5 import Arrays, Record, write_record
from learnability.engine.storage.provenance import machine, now
from learnability.errors import InputError

PATIENCE_SECONDS = 60
"""How long a signal waits for a piece to end. A learner that never returns can thus be stopped."""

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
        raise InputError(
            f"{simulation.name}: the learner's code was edited after this run began. "
            "Run the same command again."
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
        _signals(held=procedure.resumable) as signals,
        Progress(simulation, procedure.total) as progress,
    ):
        last_saved, learning, clock = time.monotonic(), 0.0, time.process_time()
        for piece, position in enumerate(pieces(procedure, first)):
            signal.alarm(0)
            if piece == 0:
                compiled()
            else:
                learning += time.process_time() - clock
            stopping = bool(signals) and position < procedure.total
            due = time.monotonic() - last_saved >= checkpoint_seconds
            if procedure.resumable and (stopping or due or position == procedure.total):
                checkpoints.save(record("checkpoint", checkpoints.key, procedure.state(), position))
                last_saved = time.monotonic()
            progress.update(position)
            if stopping:
                name = signal.Signals(signals[0]).name
                log.info(
                    f"{simulation.name}: stopped by {name}; saved at {procedure.unit} {position:,}."
                )
                return False, signals[0]
            clock = time.process_time()
        write_record(
            simulation.result, record("result", simulation.key, procedure.result(), procedure.total)
        )
    log.info(f"{simulation.name}: done, after {learning:.2f} s of CPU in the learner.")
    return True, next(iter(signals), 0)


@contextmanager
def _signals(held: bool) -> Iterator[list[int]]:
    """If there is something to save first, signals to stop are only noted in the list."""
    received: list[int] = []

    def note(number: int, _: object) -> None:
        received.append(number)
        signal.alarm(PATIENCE_SECONDS)

    before = {
        number: signal.signal(number, note)
        for number in ((signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if held else ())
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN  # nohup
    }
    try:
        yield received
    finally:
        signal.alarm(0)
        for number, handler in before.items():
            signal.signal(number, handler)
