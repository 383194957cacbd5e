"""Who is ranked against people: each learner as it is set, and again with any settings fitted."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any

from pydantic import Field

from learnability.inputs.config import Document, Keys, merged
from learnability.inputs.settings import Name, Settings
from learnability.learners import catalogue
from learnability.sequences.cohorts import LearnerCohort

BASELINE = "(the mean alone)"
MAX_CANDIDATES = 100

Fitted = dict[
    Name, Annotated[dict[str, Annotated[list[Any], Field(min_length=1)]], Field(min_length=1)]
]


class FitSettings(Settings):
    fit: Fitted = {}
    """For a learner's name, settings with the values to try, as in `{parser: {forgetting: [0.01,
    0.05]}}`. The best is chosen on some people or papers, and scored on the others."""


@dataclass(frozen=True)
class Entrant:
    learners: list[str]
    """Those among which a fit chooses."""
    model: str
    scale: str


def with_candidates(values: dict[str, Any], document: Document, at: Keys) -> dict[str, Any]:
    """A study's settings, in which each set of values under `fit` is one more learner."""
    fit = document.validate(FitSettings, {"fit": values.get("fit") or {}}, at).fit
    given = values.get("learners", ["srn"])
    if not fit or not isinstance(given, str | list | dict):
        return values
    listed = [given] if isinstance(given, str) else given
    learners = dict(given) if isinstance(given, dict) else {str(name): {} for name in listed}
    conditions = values.get("conditions")
    for name, settings in fit.items():
        here = (*at, "fit", name)
        if name not in learners:
            raise document.error(here, "this is not one of the study's 'learners'.")
        if (count := math.prod(map(len, settings.values()))) > MAX_CANDIDATES:
            raise document.error(here, f"{count:,} sets are over the limit of {MAX_CANDIDATES}.")
        for candidate, chosen in _candidates(name, settings).items():
            learners[candidate] = merged(merged({"model": name}, learners[name] or {}), chosen)
            document.alias((*at, "learners", candidate), here)
            for condition, own in conditions.items() if isinstance(conditions, dict) else ():
                changes = own.get("learners") if isinstance(own, dict) else None
                if isinstance(changes, dict) and changes.get(name):
                    copy = {condition: {"learners": {candidate: merged(changes[name], chosen)}}}
                    conditions = merged(conditions, copy)
    return values | {"learners": learners} | ({"conditions": conditions} if conditions else {})


def list_entrants(cohorts: list[LearnerCohort], fit: Fitted) -> dict[str, Entrant]:
    models = {cohort.learner: cohort.model for cohort in cohorts}
    tried = {name: list(_candidates(name, own)) for name, own in fit.items() if name in models}
    entrants = {}
    for name, model in models.items():
        if not any(name in candidates for candidates in tried.values()):
            entrants[name] = Entrant([name], model, catalogue.load(model).scale)
        if name in tried:
            entrants[f"{name} (fitted)"] = Entrant(tried[name], model, entrants[name].scale)
    return entrants


def _candidates(name: str, settings: dict[str, list[Any]]) -> dict[str, dict[str, Any]]:
    sets = (dict(zip(settings, values, strict=True)) for values in product(*settings.values()))
    return {
        f"{name} ({', '.join(f'{key} {value}' for key, value in each.items())})": each
        for each in sets
    }
