"""A job that runs one simulation, or a batch of them."""

import json

from learnability.engine.compiled import shared_cache
from learnability.engine.learning.resume import run_simulation
from learnability.engine.learning.simulation import Simulation
from learnability.engine.storage.hdf5 import NewerFormatError, read_key
from learnability.engine.storage.provenance import digest
from learnability.engine.storage.receipts import RUN
from learnability.errors import InputError, naming


def learn(simulations: list[Simulation]) -> int:
    """Give the exit code: 0, or 128 plus the signal that stopped the work."""
    run = json.loads(RUN.read_bytes())
    if not simulations:
        return 0
    # An archive for each model, since jobs that publish at once keep only the last one's code.
    recipe = simulations[0].recipe
    with shared_cache(f"{recipe.kind}-{digest(recipe.settings.get('model'))[:8]}") as publish:
        for simulation in simulations:
            with naming(simulation.name):
                done, signal = run_simulation(
                    simulation, run["checkpoint_seconds"], run["git"], publish
                )
            if signal and not (done and simulation is simulations[-1]):
                return 128 + signal
    return 0


def is_done(simulation: Simulation) -> bool:
    """Whether its result is sound, and was made from its settings."""
    try:
        return read_key(simulation.result) == simulation.key
    except NewerFormatError:
        raise
    except InputError:
        return False
