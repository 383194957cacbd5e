"""All that a learner hears in one condition, and the tests that it then takes."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from learnability.learners.contract import Learner, has
from learnability.learners.heard import PAUSE, StartingPoint, phases_heard
from learnability.learners.schedule import Order
from learnability.sequences.items import Items
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.lexicon import Lexicon
from learnability.sequences.language.strings import Phase, StringSet, reaches
from learnability.sequences.language.test_sets import TestSet

MAX_TRAINED = 2000
"""Training strings enough to score, however long an epoch is."""


@dataclass(frozen=True)
class Stimuli:
    """All that a condition's tests depend on, whichever learner takes them."""

    lexicon: Lexicon
    pause: str | None
    training: StringSet
    training_order: Order
    tests: dict[str, TestSet]
    in_training_order: bool
    reset_context: bool
    shuffle: int = 0
    """The seed of the test strings' order."""
    per_sentence: int = 1
    earlier: list[Phase] = field(default_factory=list)
    """The phases before that of `training`."""
    trace: bool = False
    """Whether to keep what a learner expected before each word."""

    @staticmethod
    def of(condition: Condition, reset_context: bool) -> "Stimuli":
        settings = condition.settings
        training = condition.training, settings.training.order
        regular = settings.testing.order == "training"
        stimuli = Stimuli(
            condition.lexicon, settings.pause, *training, condition.tests, regular, reset_context
        )
        per_sentence = settings.training.strings_per_sentence
        return replace(
            stimuli, per_sentence=per_sentence, earlier=condition.earlier, trace=settings.trace
        )

    @cached_property
    def by_phase(self) -> dict[int, "Stimuli"]:
        """The tests that follow each phase, by its number. The last phase is numbered 0."""
        if not self.earlier:
            return {0: self}
        found = {}
        for after in dict.fromkeys(test.after for test in self.tests.values()):
            tests = {name: test for name, test in self.tests.items() if test.after == after}
            found[after] = replace(self, tests=tests)
            if after:
                phase = self.earlier[after - 1]
                found[after] = replace(
                    found[after],
                    training=phase.strings,
                    training_order=phase.order,
                    per_sentence=phase.per_sentence,
                    earlier=self.earlier[: after - 1],
                )
        return found

    def heard(self, words: list[str]) -> dict[str, Any]:
        """The input as a learner's file holds it, with words as their places in this list."""
        places = {word: place for place, word in enumerate(words)}
        pause = [places.setdefault(self.pause, PAUSE)] if self.pause else []

        def stored(strings: StringSet, per_sentence: int) -> dict[str, Any]:
            numbered = [[places[word] for word in each.split()] + pause for each in strings.strings]
            # Only what is not the default, so that stored results keep their keys.
            return (
                {"strings": numbered, "repeats": strings.repeats, "frames": strings.frames}
                | ({"listed": strings.listed} if strings.listed else {})
                | ({"graph": strings.process.graph} if strings.process else {})
                | ({"per_sentence": per_sentence} if per_sentence > 1 else {})
            )

        earlier = [
            stored(phase.strings, phase.per_sentence)
            | {"order": phase.order, "epochs": phase.epochs}
            for phase in self.earlier
        ]
        return (
            stored(self.training, self.per_sentence)
            | ({"earlier": earlier} if earlier else {})
            | ({"trace": "with tests" if self.tests else "alone"} if self.trace else {})
        )

    @cached_property
    def places(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.lexicon.words)}

    def vocabulary(self, hears_pause: bool) -> dict[str, int]:
        """The words that a learner knows, with their places in the lexicon."""
        return self.places if hears_pause else self._without_pause

    @cached_property
    def _without_pause(self) -> dict[str, int]:
        return {word: place for word, place in self.places.items() if word != self.pause}

    @cached_property
    def code_matrix(self) -> np.ndarray | None:
        return np.array(self.lexicon.codes) if self.lexicon.codes else None

    @cached_property
    def items(self) -> dict[str, Items]:
        return {name: Items(self, test) for name, test in self.tests.items()}

    @cached_property
    def trained(self) -> list[list[int]]:
        return self.numbered(self.training.strings)

    @cached_property
    def trained_items(self) -> dict[int | None, Items]:
        """The training strings as a test set, at each scored position that they reach."""
        found: dict[int | None, Items] = {}
        if self.training.process:  # each seed hears its own walk
            return found
        for position in {test.position for test in self.tests.values()}:
            long_enough = self.training.where(lambda s: reaches(s, position, self.pause))  # noqa: B023
            if kept := set(
                long_enough.strings[:: -(-len(long_enough.strings) // MAX_TRAINED) or 1]
            ):
                sample, most = long_enough.where(kept.__contains__), MAX_TRAINED // len(kept)
                sample = replace(sample, repeats=[min(n, most) for n in sample.repeats], listed=[])
                found[position] = Items(self, TestSet(sample, StringSet(), position, "luce"))
        return found

    def as_json(self) -> dict[str, Any]:
        """For a key. Defaults are left out, so that a later release can add to them."""
        return _adapter().dump_python(self, mode="json", exclude_defaults=True)

    @staticmethod
    def from_json(values: dict[str, Any]) -> "Stimuli":
        return _adapter().validate_python(values)

    def numbered(self, strings: list[str]) -> list[list[int]]:
        """Each string's words by their place in the lexicon, and then any pause."""
        pause = [self.pause] if self.pause else []
        return [[self.places[word] for word in string.split() + pause] for string in strings]

    def starting_points(self, seed: int) -> list[StartingPoint]:
        """What a learner hears just before strings are compared. No test set has a part in it."""
        if self.reset_context:
            return [StartingPoint([], 1)]
        return phases_heard(self._inputs, self.training_order, 1, seed)[-1].starting_points()

    def averages_starts(self, model: type[Learner]) -> bool:
        """Whether this model's answers are means over several starting points."""
        return has(model, "settle") and not (self.pause or self.reset_context)

    @cached_property
    def _inputs(self) -> dict[str, Any]:
        return self.heard(self.lexicon.words) | {"words": self.lexicon.words, "pause": self.pause}


@cache
def _adapter() -> TypeAdapter[Stimuli]:
    return TypeAdapter(Stimuli)
