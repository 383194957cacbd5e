"""A cohort is all the seeds of one learner in one condition. They share their stimuli."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from learnability.engine.learning.simulation import Cohort
from learnability.learners import options
from learnability.learners.contract import Learner
from learnability.notes import counted
from learnability.sequences.language.conditions import Condition
from learnability.sequences.stimuli import Stimuli

SRN = "srn"
"""The default learner. It is the main one wherever it is listed, and has the folder networks/."""


@dataclass(frozen=True, kw_only=True)
class LearnerCohort(Cohort):
    condition: str
    model: str
    options: dict[str, Any]
    """Its settings, as its key has them."""
    in_force: dict[str, Any]
    """Every setting with its value, and `model`."""
    description: str
    """Its settings in words, with its scale and citation."""
    own_epochs: bool
    """Whether it hears another number of epochs than the study gives."""
    reset_at_test: bool
    hears_pause: bool
    """Whether the pause is one of its words."""
    words: int
    """How many it hears, in all."""

    @property
    def kind(self) -> str:
        """What tables call such learners, where they stand beside people."""
        return "networks" if self.model == SRN else "models"

    @property
    def exposure(self) -> str:
        """A sentence that says so, if it did not hear what the others did."""
        epochs = counted(self.epochs_until(0), "epoch")
        return f"'{self.learner}' heard its own {epochs}." if self.own_epochs else ""

    def epochs_until(self, phase: int) -> int:
        """All the epochs up to the end of a phase. The last is numbered 0."""
        epochs = [each["epochs"] for each in self.recipe.inputs.get("earlier", [])]
        return sum(epochs[:phase]) if phase else sum(epochs) + self.recipe.length


def with_stimuli(
    cohorts: list[LearnerCohort], conditions: list[Condition]
) -> Iterator[tuple[LearnerCohort, Stimuli]]:
    """Each cohort, with what it hears and is tested on, in a study without `heard`."""
    return ((cohort, stimuli[""]) for cohort, stimuli in with_participants(cohorts, conditions))


def with_participants(
    cohorts: list[LearnerCohort], conditions: list[Condition]
) -> Iterator[tuple[LearnerCohort, dict[str, Stimuli]]]:
    """Each cohort, with each participant's stimuli. A study without `heard` has one, named "".

    Cohorts that are alike share the same objects.
    """
    by_name = {condition.name: condition for condition in conditions}
    made: dict[tuple[Any, ...], dict[str, Stimuli]] = {}
    for cohort in cohorts:
        epochs = [phase["epochs"] for phase in cohort.recipe.inputs.get("earlier", [])]
        if (key := (cohort.condition, cohort.reset_at_test, *epochs)) not in made:
            made[key] = {}
            for participant, own in by_name[cohort.condition].each_participant():
                earlier = [replace(p, epochs=n) for p, n in zip(own.earlier, epochs, strict=True)]
                made[key][participant] = replace(
                    Stimuli.of(own, cohort.reset_at_test), earlier=earlier
                )
        yield cohort, made[key]


def learner_inputs(kind: type[Learner], stimuli: Stimuli) -> dict[str, Any]:
    """The language, as a `LearnerTraining` takes it."""
    lexicon, with_pause = stimuli.lexicon, options.takes(kind, "pause")
    rows = [row for row, word in enumerate(lexicon.words) if with_pause or word != stimuli.pause]
    words = [lexicon.words[row] for row in rows]
    inputs = {"words": words, **stimuli.heard(words)}
    if with_pause:
        inputs["pause"] = stimuli.pause
    if options.takes(kind, "codes"):
        inputs["codes"] = [lexicon.codes[row] for row in rows] if lexicon.codes else None
    return inputs
