"""The `battery:` block, which says what people did in the experiment that a study restates."""

from typing import Literal, Self

from pydantic import Field, model_validator

from learnability.errors import suggest
from learnability.inputs.config import Document, Keys
from learnability.inputs.roles import Values
from learnability.inputs.settings import Name, Settings
from learnability.sequences.language.conditions import Condition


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


class Accuracy(Settings):
    condition: Name | None = None
    """By default, the study's only condition."""
    test: Name | None = None
    """By default, the study's only test set."""
    mean: float = Field(ge=0, le=100)
    """Percent correct, where chance is 50."""
    sd: float | None = Field(None, ge=0, le=100)
    """Between participants."""
    n: int | None = Field(None, ge=2)
    """Participants."""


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
    """Participants. A learner is judged on as many seeds."""
    published: str = ""
    """The published figures, in words."""


class BatteryEntry(Source):
    developed_on_by: list[Name] = []
    """The models, or learners, whose authors developed or tested them on this experiment."""
    accuracy: list[Accuracy] = []
    """Graded results, each with `mean` and perhaps `condition`, `test`, `sd` and `n`."""
    preferences: list[Preference] = []
    """Results of the kind yes or no, each with `name`, `found` and `n`, and perhaps `conditions`,
    `test` and `published`."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.accuracy) == bool(self.preferences):
            raise ValueError("give either 'accuracy' or 'preferences'")
        if self.preferences and not any(result.found for result in self.preferences):
            raise ValueError("at least one of the 'preferences' should have been found")
        if len({result.name for result in self.preferences}) < len(self.preferences):
            raise ValueError("each of the 'preferences' needs a name of its own")
        return self


def check_entry(
    entry: BatteryEntry, conditions: list[Condition], controls: bool, document: Document, at: Keys
) -> None:
    """Each result must name a condition and a test set that has foils."""
    tests, seen = conditions[0].tests, set()
    known = {"test": list(tests), "condition": [condition.name for condition in conditions]}
    results: list[Accuracy | Preference] = [*entry.accuracy, *entry.preferences]
    for index, result in enumerate(results):
        here = (*at, "battery", "accuracy" if entry.accuracy else "preferences", index)
        named = [result.condition] if isinstance(result, Accuracy) else result.conditions or []
        for what, name in [("test", result.test), *(("condition", each) for each in named)]:
            if name is None and len(known[what]) > 1:
                raise document.error(here, f"say which {what}: {', '.join(known[what])}.")
            if name is not None and name not in known[what]:
                raise document.error(
                    here, f"there is no {what} '{name}'. {suggest(name, known[what])}"
                )
        test = result.test or known["test"][0]
        if not all(condition.tests[test].ungrammatical.strings for condition in conditions):
            raise document.error(here, f"the test set '{test}' needs foils, to be scored.")
        if isinstance(result, Accuracy):
            if (cell := (test, result.condition or known["condition"][0])) in seen:
                raise document.error(here, "that test set and condition already have a mean.")
            seen.add(cell)
    if entry.preferences and not controls:
        cause = "a preference is judged against the untrained learner, so set this to 'untrained'."
        raise document.error((*at, "controls"), cause)
