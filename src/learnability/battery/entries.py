"""The `battery:` block, which says what people did in the experiment that a study restates."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from learnability.inputs.roles import Values
from learnability.inputs.settings import Name, Settings

ASSUMED_SD, ASSUMED_N = 20, 12
"""For a mean that comes without them. The SD is in the mean's own unit."""

Trial = Annotated[int, Field(ge=1)]


class Source(Settings):
    paper: Name
    """A short name for the paper. Its experiments are held out together."""
    citation: str
    """The full reference."""
    version: int = Field(ge=1)
    """Raise it when the study's language, tests or figures change."""
    read_in: str
    """Where the figures were read."""
    evidence: Literal["first-hand", "second-hand", "unverified"]
    """Whether that was the authors' paper or data, someone else's copy, or memory."""


class Mean(Settings):
    condition: Name | None = None
    """By default, the study's only condition."""
    conditions: Values | None = None
    """In place of `condition`: several among which its participants were divided."""
    name: Name | None = None
    """Its label on a figure's axis."""
    series: Name | None = None
    """Means of one series are joined by a line."""
    mean: float = Field(ge=0, le=100)
    """In percent."""
    sd: float | None = Field(None, ge=0)
    """Between participants."""
    n: int | None = Field(None, ge=2)
    """Participants."""
    se: float | None = Field(None, gt=0)
    """The standard error, in place of `sd` and `n`."""

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        if self.condition and self.conditions:
            raise ValueError("give either 'condition' or 'conditions'")
        if self.se and self.sd:
            raise ValueError("give either 'se' or 'sd'")
        return self

    @property
    def standard_error(self) -> float:
        return self.se or (self.sd or ASSUMED_SD) / (self.n or ASSUMED_N) ** 0.5

    @property
    def is_assumed(self) -> bool:
        """Whether its standard error rests on an assumption."""
        return not (self.se or (self.sd and self.n))


class Accuracy(Mean):
    test: Name | None = None
    """By default, the study's only test set."""


class Endorsement(Mean):
    test: Name | None = None
    """By default, the study's only test set."""
    foils: bool = False
    """Whether it is of the test set's ungrammatical strings, and not its grammatical ones."""


class Guess(Mean):
    word: Name
    """The mean is how often people guessed this word."""
    after: str = ""
    """Count only the trials that follow these words."""
    trials: tuple[Trial, Trial]
    """The first and the last trial that count."""


class Slowing(Mean):
    mean: float
    """The reaction time on irregular trials minus that on regular ones, in ms."""
    regular: list[str] = Field(min_length=1)
    """A trial is regular if it ends one of these runs of words."""
    trials: tuple[Trial, Trial]
    """The first and the last trial that count."""


class Preference(Settings):
    name: Name
    """What the report calls this result."""
    conditions: Values | None = None
    """The conditions among which its participants were divided. By default, all."""
    test: Name | None = None
    """By default, the study's only test set."""
    found: bool
    """Whether people told the targets from the foils, whichever they preferred."""
    n: int = Field(ge=2)
    """Participants."""
    published: str = ""
    """The published figures, in words."""


Result = Accuracy | Endorsement | Guess | Slowing | Preference
KINDS = ("accuracy", "endorsements", "guesses", "slowing", "preferences")


class BatteryEntry(Source):
    result: str = ""
    """What people did, in a sentence. It opens the experiment's section of the report."""
    axis: str = ""
    """What the means' names stand for, on a figure's axis."""
    developed_on_by: list[Name] = []
    """The models, or learners, whose authors developed or tested them on this experiment."""
    leaderboard_only: bool = False
    """Whether to keep just one file for each learner, and leave out the study's ordinary tables."""
    accuracy: list[Accuracy] = []
    """Percent correct in a choice of two. Each has `mean`, and perhaps `condition` or
    `conditions`, `test`, `name`, `series`, and `sd` with `n`, or `se`."""
    endorsements: list[Endorsement] = []
    """The same for the percentage of 'yes' to single strings, with `foils: true` for foils."""
    guesses: list[Guess] = []
    """The same for how often people guessed a `word` in some `trials`, `after` some words."""
    slowing: list[Slowing] = []
    """The same for how many ms slower people were in some `trials`, unless they were `regular`."""
    preferences: list[Preference] = []
    """Results of the kind yes or no, each with `name`, `found` and `n`, and perhaps `conditions`,
    `test` and `published`."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(bool(getattr(self, kind)) for kind in KINDS) != 1:
            raise ValueError(f"give one of {', '.join(map(repr, KINDS))}")
        if self.preferences and not any(result.found for result in self.preferences):
            raise ValueError("at least one of the 'preferences' should have been found")
        if len({result.name for result in self.preferences}) < len(self.preferences):
            raise ValueError("each of the 'preferences' needs a name of its own")
        return self

    @property
    def kind(self) -> str:
        """The one of `KINDS` that it has."""
        return next(kind for kind in KINDS if getattr(self, kind))

    @property
    def results(self) -> Sequence[Result]:
        return getattr(self, self.kind)

    @property
    def means(self) -> Sequence[Mean]:
        return [*self.accuracy, *self.endorsements, *self.guesses, *self.slowing]

    @property
    def needs_trace(self) -> bool:
        """Whether people answered during exposure."""
        return bool(self.guesses or self.slowing)
