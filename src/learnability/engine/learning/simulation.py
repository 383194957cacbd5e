"""One learner to train or chain to sample, and the keys that tie a file to its settings."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from learnability.engine.storage.checkpoints import CHECKPOINTS, Checkpoints
from learnability.engine.storage.files import write_whole
from learnability.engine.storage.provenance import digest
from learnability.engine.storage.receipts import STATE

RESULTS = Path("results")


@dataclass(frozen=True)
class Recipe:
    """What all the seeds of a learner in one condition, or all of a study's chains, share."""

    kind: str
    """What its files call it, such as `network` or `chain`."""
    procedure: str
    """The class that does it, as `module:Class`."""
    version: str
    """The model's version, which changes only when its numbers do."""
    length: int
    """Epochs or iterations."""
    settings: dict[str, Any]
    inputs: dict[str, Any]

    @cached_property
    def inputs_hash(self) -> str:
        return digest(self.inputs)

    @cached_property
    def key(self) -> str:
        """Leaves out the length, so that a longer run continues a shorter one."""
        return digest([self.kind, self.settings, self.inputs_hash, self.version])

    @cached_property
    def path(self) -> Path:
        """The file in which the driver leaves it for the jobs, which never read the config."""
        return STATE / "recipes" / f"{self.key[:16]}-{self.length}.json"

    def write(self) -> None:
        write_whole(self.path, json.dumps(asdict(self)))

    @staticmethod
    def read(path: Path) -> "Recipe":
        return Recipe(**json.loads(path.read_bytes()))


@dataclass(frozen=True)
class Simulation:
    """One learner trained from one seed, one chain, or one replica."""

    recipe: Recipe
    name: str
    """Such as `study/networks/all/seed-3`, under results/, checkpoints/ and logs/ alike."""

    @property
    def number(self) -> int:
        """The seed, or the chain's number."""
        return int(self.name.rpartition("-")[2])

    @property
    def result(self) -> Path:
        return RESULTS / f"{self.name}.h5"

    @property
    def checkpoints(self) -> Checkpoints:
        return Checkpoints(CHECKPOINTS / self.name, digest([self.recipe.key, self.number]))

    @property
    def key(self) -> str:
        return digest([self.recipe.key, self.number, self.recipe.length])


@dataclass(frozen=True)
class Cost:
    """What some work needs on a slow node, beyond what it takes to start a job."""

    seconds: float
    megabytes: float


@dataclass(frozen=True, kw_only=True)
class Cohort:
    """Simulations that differ only in their number, which counts from 1."""

    recipe: Recipe
    stem: str
    """Each simulation's name, up to the dash before its number."""
    size: int
    """The last simulation's number."""
    first: int = 1
    """The first one's. It is higher only where a step is given part of a cohort."""
    cost: Cost
    """Of each simulation."""
    learner: str
    """What the tables call it."""
    short_seconds: float = 4.0
    """A simulation that costs more gets a job of its own."""

    @property
    def code(self) -> str:
        """The name of the model that it runs. Short simulations of one model share jobs."""
        return self.recipe.settings.get("model", self.learner)

    def simulation(self, number: int) -> Simulation:
        return Simulation(self.recipe, f"{self.stem}-{number}")

    @property
    def simulations(self) -> list[Simulation]:
        return [self.simulation(number) for number in range(self.first, self.size + 1)]
