"""A learner hearing its input, as work that can be stopped and resumed."""

import json
from bisect import bisect_right
from copy import deepcopy
from dataclasses import replace
from functools import cache, cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np

from learnability.engine.learning.simulation import Recipe
from learnability.engine.storage.hdf5 import Arrays
from learnability.errors import LearnerError
from learnability.learners import catalogue
from learnability.learners.arrays import in_group
from learnability.learners.contract import Learner, Network, has
from learnability.learners.faults import (
    ask_familiarity,
    checked_learner,
    checked_state,
    reporting_faults,
    shared_state,
)
from learnability.learners.heard import SNAPSHOT_EPOCHS, Heard, phases_heard
from learnability.notes import log
from learnability.sequences.trace import Trace, trace_of

if TYPE_CHECKING:
    from learnability.sequences.answers import Detail
    from learnability.sequences.stimuli import Stimuli

CHECKED_STRINGS = 20
MAX_SNAPSHOT_BYTES = 10_000_000
"""A learner with a larger state has no learning curve."""
_EARLIER = ("after/", "curve/")
_NOT_STATE = (*_EARLIER, "trace/")


def create(model: str, vocabulary: list[str], seed: int, options: dict[str, Any]) -> Learner:
    """`options` are as JSON holds them."""
    kind: Any = catalogue.load(model)
    if not catalogue.built_in(model):
        from learnability.learners.options import typed  # pydantic is slow to import

        options = typed(kind, options)
    with reporting_faults(model, "in __init__()"):
        learner = kind(list(vocabulary), seed, **options)
    return checked_learner(model, learner)


def hear(learner: Learner, model: str, heard: Heard, start: int, stop: int) -> int:
    """Give where it stopped. Without the faster path, that is the end of a stretch."""
    if has(type(learner), "learn_array"):
        with reporting_faults(model, "in learn_array()"):
            learner.learn_array(heard, start, stop)
        return stop
    stop = heard.after_pause(stop)
    stretches = heard.stretches(heard.words(start, stop))
    with reporting_faults(model, "in learn()"):
        for words in stretches:
            learner.learn(words)
    return stop


@cache
def warn_no_curve(model: str, cause: str) -> None:
    log.warning(f"Warning: the learning curve of {model} lacks an epoch: {cause.splitlines()[0]}")


class LearnerTraining:
    """The settings are `model`, its `options`, and the `order` of the strings.

    The inputs are `words`, what `Stimuli.heard` gives, and any `codes` and `pause` that the model
    takes. A model that cannot save its state also has all its stimuli, as `exam`, and keeps its
    answers instead. So does any model that is given `stimuli`, though it keeps no snapshots.
    `detail` is how much it is asked.

    With the input `trace`, a second learner from the same seed gives the trace, so that it changes
    no test's result. If that input is "alone" there are no tests, and the first need not learn.
    """

    unit = "word"

    def __init__(
        self,
        recipe: Recipe,
        seed: int,
        order_seed: int | None = None,
        stimuli: "Stimuli | None" = None,
        detail: "Detail" = "words",
    ) -> None:
        settings, self.inputs, self.seed = recipe.settings, recipe.inputs, seed
        self.model, self.order_seed = settings["model"], order_seed or seed
        given = {name: self.inputs[name] for name in ("codes", "pause") if name in self.inputs}
        self.options = settings["options"] | given
        self.learner = create(self.model, self.inputs["words"], seed, self.options)
        self.is_checked = not catalogue.built_in(self.model)
        """A user's learner is checked in every run. Our tests check the built-in ones."""
        self.shared = shared_state(type(self.learner)) if self.is_checked else {}
        self.version = catalogue.version(self.model)
        self.source_hash = catalogue.source_hash(self.model)

        self.phases = phases_heard(self.inputs, settings["order"], recipe.length, self.order_seed)
        self.heard = self.phases[-1]
        *self.starts, self.total = [0, *accumulate(phase.total for phase in self.phases)]
        self.earlier: Arrays = {}
        """What was kept as each earlier phase ended, and at each snapshot."""
        self._given_stimuli, self.detail = stimuli, detail
        epoch, model = self.heard.words_per_epoch, type(self.learner)
        self.attributes: dict[str, Any] = {
            "seed": seed,
            "epochs": recipe.length,
            "sweeps_per_epoch": epoch,
        }
        if has(model, "provenance"):
            with reporting_faults(self.model, "in provenance()"):
                self.attributes["provenance"] = json.dumps(self.learner.provenance())
        can_stop = has(model, "learn_array") or self.heard.pause in self.inputs["strings"][0]
        self.resumable = has(model, "state") and can_stop and "trace" not in self.inputs
        self.uses_length = self.learner.uses_length
        has_curve = can_stop and not (stimuli or "scrambled" in self.inputs)
        self.snapshots: dict[int, int] = {}
        """The epoch of each snapshot, by the words heard until then. A network keeps its own."""
        if has_curve and not isinstance(self.learner, Network):
            for first, heard in zip(self.starts, self.phases, strict=True):
                for epoch in (heard.epochs_before, *SNAPSHOT_EPOCHS):
                    words = (epoch - heard.epochs_before) * heard.words_per_epoch
                    if words >= heard.total:
                        break
                    if epoch and words >= 0:
                        self.snapshots[first + words] = epoch

    @cached_property
    def stimuli(self) -> "Stimuli | None":
        """Its tests, if it takes them as it goes."""
        if "exam" not in self.inputs:
            return self._given_stimuli
        from learnability.sequences.stimuli import Stimuli  # pydantic is slow to import

        return Stimuli.from_json(self.inputs["exam"])

    def advance(self, start: int, stop: int) -> int:
        if self.inputs.get("trace") == "alone":
            return self.total
        while start < stop:
            phase = bisect_right(self.starts, start)
            if start in self.snapshots:
                self.earlier |= in_group(f"curve/{self.snapshots[start]}", self._snapshot(phase))
            heard, first = self.phases[phase - 1], self.starts[phase - 1]
            until = min(stop, first + heard.total, *(at for at in self.snapshots if at > start))
            start = first + hear(self.learner, self.model, heard, start - first, until - first)
            if start == first + heard.total < self.total:
                self.earlier |= in_group(f"after/{phase}", self.kept(phase))
        if start == self.total:
            self._check_sharing()
        return start

    def state(self) -> Arrays:
        return self._state() | self.earlier

    def restore(self, state: Arrays) -> None:
        self.earlier = {name: state[name] for name in state if name.startswith(_EARLIER)}
        restore(self.learner, self.model, state)

    def result(self) -> Arrays:
        return self.kept(0) | self.earlier | {"inputs": np.array(json.dumps(self.inputs).encode())}

    def kept(self, phase: int) -> Arrays:
        """What is kept as a phase ends. The last is numbered 0, and also has any trace."""
        if phase or "trace" not in self.inputs:
            return self.for_tests(phase)
        arrays = {} if self.inputs["trace"] == "alone" else self.for_tests(phase)
        return arrays | (trace.as_arrays() if (trace := self.trace()) else {})

    def trace(self) -> Trace | None:
        """What it expected before each word, or None if this learner cannot say."""
        learner = create(self.model, self.inputs["words"], self.seed, self.options)
        trace = trace_of(learner, self.model, self.phases)
        self._check_sharing()
        return trace

    def for_tests(self, phase: int) -> Arrays:
        """What the tests that follow a phase will need."""
        if self.stimuli:
            return self._answers(self.learner, phase)
        arrays = self._state()
        if self.is_checked:
            self._check_restoring(arrays)
        return arrays

    def _snapshot(self, phase: int) -> Arrays:
        """What the tests that follow this phase, and the later ones, will need for their curves."""
        if not self.stimuli:
            state = self._state()
            return state if sum(a.nbytes for a in state.values()) <= MAX_SNAPSHOT_BYTES else {}
        try:
            with reporting_faults(self.model, "to be copied"):
                copy = deepcopy(self.learner)  # so that these tests cannot change the result
            arrays = self._answers(copy, 0)
            for later in range(phase, len(self.phases)):
                arrays |= in_group(f"after/{later}", self._answers(copy, later))
        except LearnerError as error:
            warn_no_curve(self.model, str(error))
            return {}
        return arrays

    def _answers(self, learner: Learner, phase: int) -> Arrays:
        from learnability.sequences.kept_answers import answer_now  # as is all that tests need

        assert self.stimuli
        return answer_now(learner, self.model, self.stimuli, self.order_seed, phase, self.detail)

    def _state(self) -> Arrays:
        with reporting_faults(self.model, "in state()"):
            state = self.learner.state()
        return in_group("state", checked_state(self.model, state))

    def _check_sharing(self) -> None:
        """Seeds may run in one process, where each would start with what the last had learned."""
        if not self.is_checked:
            return
        for name, value in shared_state(type(self.learner)).items():
            if value != self.shared.get(name):
                raise LearnerError(
                    f"the learner {self.model} changed '{name}' as it learned, which belongs to "
                    f"its class and so to every seed. Make it in __init__, as self.{name} = ..."
                )

    def _check_restoring(self, arrays: Arrays) -> None:
        """Tests are given to a restored learner, so a state with a gap would mislead."""
        words = self.inputs["words"]
        again = create(self.model, words, self.seed, self.options)
        restore(again, self.model, {name: array.copy() for name, array in arrays.items()})
        for learner in (self.learner, again):
            with reporting_faults(self.model, "in settle()"):
                learner.settle([])
        strings = self.inputs["strings"]
        for places in strings[:: max(1, len(strings) // CHECKED_STRINGS)]:
            string = [words[place] for place in places if place != self.heard.pause]
            before, after = (ask_familiarity(x, self.model, string) for x in (self.learner, again))
            if not np.isclose(before, after, rtol=1e-9, atol=0):
                raise LearnerError(
                    f"the learner {self.model} gave {before:g} for familiarity({string[:12]}), but "
                    f"{after:g} after state() and restore(). Does state() hold all that it has "
                    "learned?"
                )


class NetworkTraining(LearnerTraining):
    """The SRN, whose keys and files are those of format 1: flat settings, and no `state/`."""

    unit = "sweep"
    learner: Network

    def __init__(self, recipe: Recipe, seed: int) -> None:
        options = dict(recipe.settings)
        settings = {"model": "srn", "order": options.pop("order"), "options": options}
        super().__init__(replace(recipe, settings=settings), seed)

    def for_tests(self, phase: int) -> Arrays:
        return self.learner.weights()

    def _state(self) -> Arrays:
        return self.learner.state()


def restore(learner: Learner, model: str, arrays: Arrays) -> None:
    """From a checkpoint or a result."""
    own = (name for name in arrays if name != "inputs" and not name.startswith(_NOT_STATE))
    with reporting_faults(model, "in restore()"):
        learner.restore({name.removeprefix("state/"): arrays[name] for name in own})
