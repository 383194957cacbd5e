"""A running simulation's progress: in its log, and in a small file for `learnability status`."""

import json
import logging
import os
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from learnability.engine.learning.simulation import Simulation
from learnability.engine.machine import host_token
from learnability.engine.storage.receipts import STATE

FILE_SECONDS, LOG_SECONDS = 2, 5
SILENT_SECONDS = 120
"""A simulation that has not reported for so long is taken to have been killed."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Heartbeat:
    """A running job's latest note of how far it has come."""

    key: str
    share: float
    seconds_left: float | None
    time: float
    host: str
    pid: int


def read_heartbeat(simulation: Simulation) -> Heartbeat | None:
    try:
        beat = Heartbeat(**json.loads(_path(simulation).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    return beat if beat.key == simulation.key else None


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


class Progress:
    """The file exists while the simulation runs, and stays behind only if it is killed outright."""

    def __init__(self, simulation: Simulation, total: int) -> None:
        self.simulation, self.total = simulation, total
        self.origin: tuple[float, int] | None = None
        self.written = self.logged = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            _path(self.simulation).unlink()

    def update(self, position: int) -> None:
        clock = time.monotonic()
        if self.origin is None:  # the first piece compiles, so its time says nothing
            self.origin, self.written, self.logged = (clock, position), clock, clock
            self._write(position / self.total, None)
        if clock - self.written < FILE_SECONDS:
            return
        left = (self.total - position) * (clock - self.origin[0]) / (position - self.origin[1])
        self._write(position / self.total, left)
        self.written = clock
        if clock - self.logged >= max(LOG_SECONDS, (clock - self.origin[0] + left) / 100):
            share = 100 * position // self.total
            log.info("%s: %d%%, %s left.", self.simulation.name, share, duration(left))
            self.logged = clock

    def _write(self, share: float, left: float | None) -> None:
        beat = Heartbeat(self.simulation.key, share, left, time.time(), host_token(), os.getpid())
        path = _path(self.simulation)
        with suppress(OSError):  # a report on progress must never end the work
            path.parent.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".new").write_text(json.dumps(asdict(beat)))
            path.with_suffix(".new").replace(path)


def _path(simulation: Simulation) -> Path:
    return STATE / "progress" / f"{simulation.name}.json"
