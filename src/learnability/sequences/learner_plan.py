"""A study's `learners:`, checked and resolved into a cohort for each learner in each condition."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from typing import Any

from pydantic_core import PydanticSerializationError, to_jsonable_python

from learnability.engine.learning.simulation import Cost, Recipe
from learnability.errors import InputError, LearnerError
from learnability.inputs.config import Document, Keys, merged
from learnability.inputs.names import folder_names
from learnability.learners import catalogue, options
from learnability.learners.contract import Learner, has
from learnability.notes import warn
from learnability.sequences import networks
from learnability.sequences.cohorts import SRN, LearnerCohort, learner_inputs
from learnability.sequences.language.conditions import Condition, with_test_context
from learnability.sequences.settings import OwnTraining, SequenceSettings
from learnability.sequences.stimuli import Stimuli

MAX_STRETCH = 20_000_000
MAX_TRACED, MAX_EXPECTATIONS = 2_000_000, 30_000_000
SECONDS_PER_PARTICIPANT, BYTES_PER_EXPECTATION = 0.005, 24


@dataclass(frozen=True)
class Changed:
    """A learner with some of its settings changed, as a run of it needs them."""

    model: str
    options: dict[str, Any]
    epochs: list[int]
    """Of each phase."""
    reset_at_test: bool
    cost: Cost


def changed_learner(
    name: str,
    changes: dict[str, Any],
    condition: Condition,
    study: SequenceSettings,
    document: Document,
    at: Keys,
    written_at: Keys,
) -> Changed:
    """The changes are checked as the learner's own settings are. A fault is at `written_at`."""
    learners = {name: merged(condition.settings.learners[name] or {}, changes)}
    settings = condition.settings.model_copy(update={"learners": learners})
    condition = replace(condition, settings=settings)
    return _LearnerInCondition(name, condition, study, document, at, written_at).changed()


def plan_cohorts(
    settings: SequenceSettings,
    conditions: list[Condition],
    folder: str,
    document: Document,
    at: Keys,
) -> tuple[list[Condition], list[LearnerCohort]]:
    """Give the conditions as the learner named `srn` has them, and every cohort."""
    names = list(conditions[0].settings.learners)
    for condition in conditions:
        if list(condition.settings.learners) != names or set(names) - set(settings.learners):
            raise document.error(
                (*at, "conditions", condition.name, "learners"),
                "every condition needs the same learners. Name each under the study's 'learners'.",
            )
    folders, learner_folders = folder_names([c.name for c in conditions]), folder_names(names)
    shown, cohorts = {c.name: with_test_context(c) for c in conditions}, []
    for name in names:
        place = "networks" if name == SRN else f"learners/{learner_folders[name]}"
        for condition in conditions:
            entry = _LearnerInCondition(name, condition, settings, document, at)
            if entry.lacks:
                _warn_left_out(name, entry.lacks)
                break
            stem = f"{folder}/{place}/{folders[condition.name]}/seed"
            plan = entry.cohort_of_participants if condition.participants else entry.cohort
            cohorts.append(plan(stem, settings.seeds))
            if name == SRN:
                shown[condition.name] = entry.condition
    if not cohorts:
        raise document.error((*at, "learners"), "none of these learners can run here.")
    # A step about the language or the networks does not depend on the other learners.
    return [_without_learners(condition) for condition in shown.values()], cohorts


@cache
def _warn_left_out(name: str, package: str) -> None:
    warn(name, f"this learner is left out, since it needs a package: pip install {package}")


def _without_learners(condition: Condition) -> Condition:
    return replace(
        condition, settings=condition.settings.model_copy(update={"learners": {SRN: {}}})
    )


class _LearnerInCondition:
    """One learner in one condition. Each fault is blamed on the setting that caused it."""

    def __init__(
        self,
        name: str,
        condition: Condition,
        study: SequenceSettings,
        document: Document,
        at: Keys,
        written_at: Keys = (),
    ) -> None:
        self.name, self.document, self.study_at = name, document, at
        self.at = (*at, "conditions", condition.name)
        self.places = (*self.at, "learners", name), (*at, "learners", name)
        if written_at:
            self.places = written_at, written_at
        self.given = dict(condition.settings.learners[name] or {})
        self.model = self._blamed(("model",), lambda: self._model(self.given.pop("model", name)))
        self.kind: type[Learner] = catalogue.load(self.model)
        needed, is_optional = (
            self.kind.requires,
            str(self.given.pop("optional", "")).lower() == "true",
        )
        self.lacks = needed if needed and is_optional and not find_spec(needed) else ""
        if "training.epochs" in self.given:
            self.given = merged(self.given, {"training": {"epochs": self.given["training.epochs"]}})
            del self.given["training.epochs"]

        self.shared_sweeps = condition.sweeps
        changes = self._design_changes()
        self._refuse_clash(changes, study.conditions.get(condition.name) or {})
        design = condition.settings
        blocks = {
            block: document.validate(
                type(getattr(design, block)),
                getattr(design, block).model_dump() | values,
                (*self.places[0], block),
                (*self.places[1], block),
                *self.places,
            )
            for block, values in changes.items()
        }
        if "epochs" in changes["training"]:  # its own number holds for every phase
            earlier = [
                replace(each, epochs=blocks["training"].epochs) for each in condition.earlier
            ]
            condition = replace(condition, earlier=earlier)
        self.condition = with_test_context(
            replace(condition, settings=design.model_copy(update=blocks))
        )

    def cohort(self, stem: str, seeds: int) -> LearnerCohort:
        condition = self.condition
        if condition.settings.trace and has(self.kind, "trace"):
            self._check_trace()
        if self.model == SRN:
            networks.check_size(condition, self._design_error)
            recipe = networks.recipe(condition)
            cost, chosen = networks.cost(condition), networks.chosen(condition)
            shown = chosen
        else:
            chosen, shown = self._options()
            recipe, cost = self._recipe(chosen), self._cost()
        return LearnerCohort(
            recipe=recipe,
            stem=stem,
            size=seeds,
            cost=cost,
            learner=self.name,
            condition=condition.name,
            model=self.model,
            options=chosen,
            in_force={"model": self.model} | to_jsonable_python(shown, fallback=str),
            description=_described(self.model, self.kind, shown),
            own_epochs=condition.sweeps != self.shared_sweeps,
            hears_pause=bool(condition.settings.pause) and options.takes(self.kind, "pause"),
            words=condition.sweeps,
            reset_at_test=bool(condition.settings.testing.reset_context),
        )

    def changed(self) -> Changed:
        condition = self.condition
        if condition.settings.trace and has(self.kind, "trace"):
            self._check_trace()
        if self.model == SRN:
            networks.check_size(condition, self._design_error)
            chosen, cost = networks.chosen(condition), networks.cost(condition)
        else:
            chosen, cost = self._options()[0], self._cost()
        epochs = [phase.epochs for phase in condition.phases]
        reset = bool(condition.settings.testing.reset_context)
        return Changed(self.model, chosen, epochs, reset, cost)

    def _check_trace(self) -> None:
        design, words = self.condition.settings, self.condition.sweeps
        if words > MAX_TRACED or words * len(self.condition.lexicon.words) > MAX_EXPECTATIONS:
            raise self._design_error(
                ("training", "epochs"),
                f"a trace of {words:,} words is over the limit of {MAX_TRACED:,}, or of "
                f"{MAX_EXPECTATIONS:,} words times the vocabulary. Give fewer epochs or words.",
            )
        runs_on = (
            phase.per_sentence > 1 if design.pause else phase.strings.tokens * phase.epochs > 1
            for phase in self.condition.phases
        )
        if self.model == SRN and design.training.reset_context and any(runs_on):
            cause = "a trace can reset the context only at a pause, and these strings run together."
            raise self._design_error(("training", "reset_context"), cause)

    def cohort_of_participants(self, stem: str, seeds: int) -> LearnerCohort:
        """Each seed is one piece of work, in which a new learner hears each participant's input."""
        group, people = self.condition, dict(self.condition.each_participant())
        self.condition = longest = max(people.values(), key=lambda own: own.sweeps)
        one = self.cohort(stem, seeds)  # which checks the settings and limits
        self.condition, words = group, group.sweeps
        inputs = [
            {
                "name": name,
                "words": own.sweeps_per_epoch,
                "stimuli": Stimuli.of(own, one.reset_at_test).as_json(),
            }
            for name, own in people.items()
        ]
        recipe = Recipe(
            "learner",
            "learnability.sequences.participants:ParticipantsTraining",
            one.recipe.version,
            one.recipe.length,
            {"model": self.model, "options": one.options, "order": "as_listed"},
            {"participants": inputs},
        )
        seconds = one.cost.seconds * words / longest.sweeps + SECONDS_PER_PARTICIPANT * len(people)
        traced = sum(own.sweeps * len(own.lexicon.words) for own in people.values())
        cost = Cost(seconds, one.cost.megabytes + BYTES_PER_EXPECTATION * traced / 1e6)
        own_epochs = words != self.shared_sweeps
        return replace(one, recipe=recipe, cost=cost, words=words, own_epochs=own_epochs)

    def _model(self, given: object) -> str:
        model = catalogue.reference(given)
        kind = catalogue.load(model)
        if self.name == SRN and model != SRN:
            raise InputError("the name 'srn' is kept for the SRN. Give this learner another name.")
        if has(kind, "state") != has(kind, "restore"):
            raise InputError(f"{model} needs both state() and restore(), or neither.")
        options.settings_model(kind)
        return model

    def _design_changes(self) -> dict[str, dict[str, Any]]:
        """The settings of the study that this learner overrides, by block."""
        if self.model == SRN:
            return networks.own_settings(self.given, self._error)
        training = self.given.pop("training", None) or {}
        places = [(*place, "training") for place in self.places]
        return {
            "training": self.document.validate(OwnTraining, training, *places).model_dump(
                exclude_none=True
            )
        }

    def _refuse_clash(self, changes: dict[str, dict[str, Any]], overrides: dict[str, Any]) -> None:
        """The learner's own value would silently make the conditions alike."""
        if self.name in (overrides.get("learners") or {}):
            return
        for block, values in changes.items():
            for key in values.keys() & (overrides.get(block) or {}).keys():
                raise self.document.error(
                    (*self.at, block, key),
                    f"the learner '{self.name}' sets {key} for itself, so this would not reach it. "
                    "Give it its value under this condition's own 'learners'.",
                )

    def _options(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The settings that go into its key, and all that are in force."""
        model = options.settings_model(self.kind)
        checked = self.document.validate(model, options.parsed(self.kind, self.given), *self.places)
        try:
            given = to_jsonable_python({k: v for k, v in checked if k in self.given})
        except PydanticSerializationError:
            raise self._error((), "settings should be numbers, text, or lists of them.") from None
        if catalogue.built_in(self.model):
            # Its defaults are frozen, so a setting that a later release adds changes no key.
            given = {k: v for k, v in given.items() if v != model.model_fields[k].default}
            try:
                self.kind(self.condition.lexicon.words, 1, **given)  # type: ignore[call-arg]
            except ValueError as error:
                raise self._error((), str(error)) from None
        return given, dict(checked)

    def _recipe(self, chosen: dict[str, Any]) -> Recipe:
        design = self.condition.settings
        stimuli = Stimuli.of(self.condition, bool(design.testing.reset_context))
        inputs = learner_inputs(self.kind, stimuli)
        if not has(self.kind, "state"):
            inputs["exam"] = stimuli.as_json()
            if stimuli.averages_starts(self.kind):  # answers from one starting point are not reused
                inputs["starts"] = "averaged"
        return Recipe(
            "learner",
            "learnability.sequences.training:LearnerTraining",
            self._blamed(("model",), lambda: catalogue.version(self.model)),
            design.training.epochs,
            {"model": self.model, "options": chosen, "order": design.training.order},
            inputs,
        )

    def _cost(self) -> Cost:
        design = self.condition.settings
        words = self.condition.sweeps
        if words > MAX_STRETCH and not (design.pause or has(self.kind, "learn_array")):
            raise self._error(
                (),
                f"with no pause, it would be given {words:,} words at once, over the limit of "
                f"{MAX_STRETCH:,}. Give it fewer with 'training: {{epochs: ...}}'.",
            )
        if words > self.kind.most_words:
            raise self._error(
                (),
                f"it would hear {words:,} words, over its limit of {self.kind.most_words:,}. Give "
                "it fewer with 'training: {epochs: ...}'.",
            )
        return Cost(self.kind.seconds_per_word * words, self.kind.megabytes)

    def _blamed(self, keys: Keys, find: Callable[[], str]) -> str:
        try:
            return find()
        except LearnerError as error:
            raise LearnerError(str(self._error(keys, str(error)))) from error.__cause__
        except InputError as error:
            raise self._error(keys, str(error)) from None

    def _error(self, keys: Keys, cause: str) -> InputError:
        own, shared = self.places
        return self.document.error((*shared, *keys), cause, (*own, *keys), shared, own)

    def _design_error(self, keys: Keys, cause: str) -> InputError:
        flat = [(*place, keys[-1]) for place in self.places]
        nested = [(*place, *keys) for place in (*self.places, self.at, self.study_at)]
        written = next(
            (k for k in (*flat, *nested) if self.document.has(k)), (*self.study_at, *keys)
        )
        return self.document.error(written, cause)


def _described(model: str, kind: type[Learner], settings: dict[str, Any]) -> str:
    values = ", ".join(f"{key} = {value}" for key, value in settings.items() if value != [])
    text = f"the model {model}"
    text += f" ({kind.citation})" if kind.citation else ""
    text += f", with {values}" if values else ""
    return text + (f"; its scale of familiarity is {kind.scale}" if kind.scale else "")
