"""What the engine needs to know of any study, and of the plan that holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from learnability.engine.learning.simulation import Cohort, Simulation
from learnability.inputs.roles import ColumnRole, TableSettings

Blocks = Annotated[
    list[dict[str, Annotated[list[Any], Field(min_length=1)]]],
    BeforeValidator(lambda value: [value] if isinstance(value, dict) else value),
]


class StudySettings(TableSettings):
    """The settings of any kind of study."""

    enabled: bool = True
    """`false` switches the study off."""
    title: str = ""
    """The study's heading in the report. By default, its name."""
    question: str = ""
    """What the study asks, in a sentence that opens its report."""
    assumptions: list[str] = []
    """Sentences for the report on what was assumed."""
    full_length: int | None = Field(None, ge=1)
    """Epochs, or iterations, of the real study. Outputs of a shorter run say that it is short."""
    claims: str | None = None
    """A YAML file of published claims to check."""
    multiverse: Blocks = []
    """Blocks of settings, such as `training.order`, with values to cross within each block."""
    extensions: list[str] = []
    """Settings in the multiverse that the study does specify, so that changing one is no
    reading."""


@dataclass(frozen=True, kw_only=True)
class Study:
    """A study with its settings validated and all its tables read."""

    name: str
    folder: str
    """Its folder under results/, and its name in rules."""
    note: str
    """Says that the run was shortened, if it was."""
    settings: StudySettings
    columns: list[ColumnRole]

    @property
    def columns_to_check(self) -> list[ColumnRole]:
        """Those of its `columns` that a run first shows."""
        return self.columns

    @property
    def remarks(self) -> list[str]:
        """What a run first says about how the study's files were read."""
        return []

    @property
    def cohorts(self) -> Sequence[Cohort]:
        """Its learners and chains."""
        raise NotImplementedError

    @property
    def all_cohorts(self) -> Sequence[Cohort]:
        """Its cohorts, with any that the default target does not need."""
        return self.cohorts

    @property
    def identity(self) -> Any:
        """All that decides its results. Two variants with the same identity are one study."""
        raise NotImplementedError

    @property
    def effective_identity(self) -> Any:
        """Its identity, without settings that the others make idle."""
        return self.identity

    @property
    def why_implausible(self) -> str:
        """Why nobody would run the study this way, if there is a reason."""
        return ""

    @property
    def simulations(self) -> list[Simulation]:
        return [simulation for cohort in self.cohorts for simulation in cohort.simulations]


@dataclass(frozen=True)
class Plan:
    """Everything that a run needs to know, resolved once from the config."""

    studies: Mapping[str, Any]
    """Every study and variant, by its folder."""
    checkpoint_seconds: float

    @property
    def main(self) -> list[Any]:
        """The studies that are not variants."""
        return [study for folder, study in self.studies.items() if not is_variant(folder)]


def is_variant(folder: str) -> bool:
    return "/multiverse/" in folder


def shortened(length: int, full_length: int | None, unit: str) -> str:
    """The note that a run is shorter than the real study, or "" if it is not."""
    if full_length and length < full_length:
        return f"Shortened run: {length:,} of {full_length:,} {unit}."
    return ""
