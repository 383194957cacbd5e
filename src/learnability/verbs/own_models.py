"""A study's own models of verbs: finding them, running them, and checking what they give."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from learnability.errors import InputError, LearnerError
from learnability.inputs.config import Document, Keys
from learnability.learners import catalogue, options
from learnability.learners.faults import reporting_faults
from learnability.learners.verb_contract import Estimates, VerbModel
from learnability.verbs.counts import Counts

BUILT_IN = ("hbm", "logistic")


@dataclass(frozen=True)
class OwnModel:
    """A user's model of verbs, with its settings."""

    name: str
    model: str
    version: str
    options: dict[str, Any]
    citation: str

    def judge(self, counts: Counts) -> Estimates | None:
        """Run the model twice, and refuse it if the two differ: nobody could reproduce it."""
        first, again = self._ask(counts), self._ask(counts)
        if not np.array_equal(first.estimate if first else [], again.estimate if again else []):
            raise LearnerError(
                f"the learner {self.model} gave other estimates when it was asked again. Give its "
                "random numbers a seed, as a setting with a default."
            )
        return first

    def _ask(self, counts: Counts) -> Estimates | None:
        if catalogue.version(self.model) != self.version:
            raise InputError(
                f"{self.model} was edited after this run began. Run the same command again."
            )
        kind = catalogue.load_subclass(self.model, VerbModel)
        with reporting_faults(self.model, "in __init__()"):
            model = kind(
                list(counts.verbs), list(counts.structures), **options.typed(kind, self.options)
            )
        with reporting_faults(self.model, "in judge()"):
            found = model.judge(np.array(counts.grammatical), np.array(counts.ungrammatical))
        return None if found is None else self._checked(found, np.shape(counts.grammatical))

    def _checked(self, found: object, shape: tuple[int, ...]) -> Estimates:
        if not isinstance(found, Estimates):
            cause = f"gave a {type(found).__name__} from judge(), not learnability.Estimates"
            raise LearnerError(f"the learner {self.model} {cause}.")
        checked: dict[str, Any] = {}
        for name, value in vars(found).items():
            if value is None and name not in ("estimate", "threshold"):
                continue
            with reporting_faults(self.model, f"to give numbers for '{name}'"):
                array = checked[name] = np.array(value, float)
            if array.shape != (wanted := () if name == "threshold" else shape):
                cause = f"gave '{name}' the shape {array.shape}, where {wanted} is needed"
                raise LearnerError(f"the learner {self.model} {cause}.")
            if len(bad := array[~((array >= 0) & (array <= 1))]):
                cause = f"gave {bad[0]:g} in '{name}', which should be from 0 to 1"
                raise LearnerError(f"the learner {self.model} {cause}.")
        return Estimates(threshold=float(checked.pop("threshold")), **checked)


def find_models(
    entries: dict[str, dict[str, Any] | None], document: Document, at: Keys
) -> list[OwnModel]:
    """The users' models that a study's `learners` names."""
    found = []
    for name, entry in entries.items():
        given, here = dict(entry or {}), (*at, "learners", name)
        if name in BUILT_IN:
            if given:
                raise document.error(here, f"this model's settings go under the study's '{name}'.")
            continue
        try:
            model = catalogue.reference(given.pop("model", name))
            kind = catalogue.load_subclass(model, VerbModel)
            fields = options.settings_model(kind)
        except InputError as error:
            raise document.error((*here, "model"), str(error), here) from error.__cause__
        checked = document.validate(fields, options.parsed(kind, given), here)
        chosen = to_jsonable_python({key: value for key, value in checked if key in given})
        found.append(OwnModel(name, model, catalogue.version(model), chosen, kind.citation))
    return found
