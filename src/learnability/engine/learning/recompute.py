"""Making a learner or chain again, from nothing but the settings and inputs in its file."""

import json
from collections.abc import Callable

import numpy as np

from learnability.engine.learning.procedure import Procedure, pieces, procedure_for
from learnability.engine.learning.simulation import Recipe
from learnability.engine.storage.hdf5 import Arrays, Record


def stored_procedure(record: Record, procedure: str) -> Procedure:
    """The work that made a result, with today's code. `work` is its class, as `module:Class`."""
    attributes = record.attributes
    kind = attributes["format"].removesuffix(" result")
    length = attributes.get("epochs") or attributes.get("iterations", 1)
    inputs = json.loads(record.arrays["inputs"].item())
    recipe = Recipe(kind, procedure, "", length, attributes["settings"], inputs)
    return procedure_for(
        recipe, attributes.get("chain") or attributes.get("replica") or attributes["seed"]
    )


def recompute(procedure: Procedure, report: Callable[[float], None]) -> Arrays:
    """Run a simulation afresh, and give its arrays. `report` is told the share that is done."""
    for position in pieces(procedure):
        report(position / procedure.total)
    return procedure.result()


def differing(stored: Arrays, made: Arrays) -> list[str]:
    """The stored arrays that were not made again, bit for bit. Today's code may keep more."""

    def bits(arrays: Arrays, name: str) -> object:
        if name not in arrays:
            return None
        array = np.asarray(arrays[name])
        if array.dtype.kind == "U":
            return array.tolist()
        return array.dtype, array.shape, array.tobytes()

    return sorted(name for name in stored if bits(stored, name) != bits(made, name))
