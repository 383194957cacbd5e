"""Long work, done in short pieces so that it can be watched and stopped."""

import math
import pkgutil
import time
from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from learnability.engine.learning.simulation import Recipe, Simulation
from learnability.engine.storage.checkpoints import Checkpoints
from learnability.engine.storage.hdf5 import Arrays

PIECE_SECONDS = 0.25
FIRST_PIECE = 16


class Procedure(Protocol):
    """The work of one simulation, made from a recipe and a number. Pausing it changes no bit."""

    unit: str
    total: int
    resumable: bool
    """Whether `state` and `restore` work."""
    uses_length: bool
    """Whether what it does on the way depends on `total`."""
    version: str
    source_hash: str

    @property
    def attributes(self) -> Mapping[str, Any]: ...

    def advance(self, start: int, stop: int) -> int:
        """Work up to `stop`, or to the first place after it where a cut is possible. Give that."""

    def state(self) -> Arrays: ...

    def restore(self, state: Arrays) -> None: ...

    def result(self) -> Arrays: ...


def procedure_for(recipe: Recipe, number: int) -> Procedure:
    """The work of one simulation, ready to start. Only its own model is imported."""
    return pkgutil.resolve_name(recipe.procedure)(recipe, number)


def checkpoints_for(simulation: Simulation, procedure: Procedure) -> Checkpoints:
    """The checkpoints that it may resume. All lengths share them, unless length matters."""
    shared = simulation.checkpoints
    return Checkpoints(shared.folder, simulation.key) if procedure.uses_length else shared


def pieces(procedure: Procedure, position: int = 0, first: int = FIRST_PIECE) -> Iterator[int]:
    """Do the work a fraction of a second at a time, and yield the position after each piece."""
    size, quickest = first, math.inf
    while position < procedure.total:
        began = time.perf_counter()
        position = procedure.advance(position, min(position + size, procedure.total))
        took = time.perf_counter() - began
        # A huge model takes long to begin any piece, so its pieces must be longer than that.
        quickest = min(quickest, took)
        size = max(1, int(size * min(8, max(PIECE_SECONDS, 4 * quickest) / took)))
        yield position
