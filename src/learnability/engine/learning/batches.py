"""Short simulations share a job, since starting a process costs more than they do."""

import json
import math
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from learnability.engine.learning.simulation import Cohort, Cost, Recipe, Simulation
from learnability.engine.storage.files import write_whole
from learnability.engine.storage.provenance import digest
from learnability.engine.storage.receipts import STATE

BATCHES = STATE / "batches"

# On a slow node, as all costs are.
FILES_SECONDS = 0.1
"""What it takes to write a simulation's checkpoint and result."""
SMALLEST_SECONDS, LARGEST_SECONDS = 10, 120


@dataclass(frozen=True)
class Batch:
    """Short simulations that one job runs in turn."""

    simulations: list[Simulation]
    cost: Cost

    @cached_property
    def name(self) -> str:
        return digest([(simulation.name, simulation.key) for simulation in self.simulations])[:12]

    @property
    def receipt(self) -> Path:
        """Its one declared output. Snakemake deletes those before it runs a job."""
        return BATCHES / f"{self.name}.done"

    def write(self) -> None:
        simulations = {
            simulation.name: str(simulation.recipe.path) for simulation in self.simulations
        }
        text = json.dumps({"simulations": simulations, "cost": vars(self.cost)})
        write_whole(BATCHES / f"{self.name}.json", text)

    @staticmethod
    def read(name: str) -> "Batch":
        stored = json.loads((BATCHES / f"{name}.json").read_bytes())
        recipe = cache(Recipe.read)
        simulations = [
            Simulation(recipe(Path(path)), name) for name, path in stored["simulations"].items()
        ]
        return Batch(simulations, Cost(**stored["cost"]))


def is_short(cohort: Cohort) -> bool:
    return cohort.cost.seconds <= cohort.short_seconds


def divide(costs: list[tuple[Simulation, Cost]], cores: int) -> list[Batch]:
    """Batches of about equal cost: as few as fill the cores, with none too small or too large."""
    seconds = [cost.seconds + FILES_SECONDS for _, cost in costs]
    total = sum(seconds)
    count = max(math.ceil(total / LARGEST_SECONDS), min(cores, int(total / SMALLEST_SECONDS)))
    members: dict[int, list[int]] = {}
    before = 0.0
    for index, own in enumerate(seconds):
        members.setdefault(int(count * before / total), []).append(index)
        before += own
    return [
        Batch(
            [costs[index][0] for index in indices],
            Cost(sum(seconds[i] for i in indices), max(costs[i][1].megabytes for i in indices)),
        )
        for indices in members.values()
    ]
