"""The `power:` block of a study's config."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from learnability.inputs.settings import Settings

MAX_EXPERIMENTS = 1_000_000
MAX_WORK = 10**12
"""Of simulations x effects x trials x the sum of the cubed group sizes: some minutes."""


class PowerSettings(Settings):
    """Simulated experiments on the sentence that training never shows."""

    group_sizes: list[Annotated[int, Field(ge=2, le=300)]] = Field(
        default=[5, 8, 11, 15, 20, 30, 45, 60], min_length=1
    )
    """People in each of the two conditions."""
    baseline: float = Field(default=0.2, ge=0, le=1)
    """The generative group's mean chance of calling the sentence grammatical."""
    effects: list[Annotated[float, Field(ge=-1, le=1)]] = Field(
        default=[0.2, 0.4, 0.6], min_length=1, max_length=6
    )
    """How much higher that chance is in the discriminative group."""
    trials: int = Field(default=4, ge=1, le=100)
    """How often each person judges the sentence."""
    consistency: float = Field(default=0.5, ge=0, le=1)
    """The correlation between two answers of one person."""
    level: float = Field(default=0.05, ge=0.001, le=0.5)
    """The p value at or below which a difference counts as detected."""
    simulations: int = Field(default=1000, ge=10)
    """Experiments simulated for each effect and group size."""
    seed: int = Field(default=1, ge=0)
    """The seed of the simulation."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        for effect in self.effects:
            if not 0 <= round(self.baseline + effect, 12) <= 1:
                raise ValueError(
                    f"baseline {self.baseline:g} plus the effect {effect:g} is not from 0 to 1"
                )
        total = self.simulations * len(self.group_sizes) * len({0, *self.effects})
        if total > MAX_EXPERIMENTS:
            raise ValueError(f"{total:,} experiments are over the limit of {MAX_EXPERIMENTS:,}")
        cubes = sum(size**3 for size in self.group_sizes) / len(self.group_sizes)
        if total * self.trials * cubes > MAX_WORK:
            raise ValueError(
                "this is over the limit on work. Ask for fewer simulations, effects or trials, "
                "or leave out the largest groups"
            )
        return self


class SequencePower(PowerSettings):
    """Simulated runs of the study's `experiment`."""

    baseline: float = Field(default=0.6, ge=0, le=1)
    """The mean accuracy of the lower of two conditions."""
    effects: list[Annotated[float, Field(ge=-0.5, le=0.5)]] = Field(
        default=[0.05, 0.1, 0.2], min_length=1, max_length=6
    )
    """How far accuracy is above chance, or above the other condition's."""
    trials: int = Field(default=0, ge=0, le=1000)
    """Each person's trials of one test set. 0 stands for those of the experiment."""
    consistency: float = Field(default=0.05, ge=0, le=1)
    """The correlation between two answers of one person."""
