"""The `fit:` block of a study's config, and the candidates that it leads to."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, ValidationError

from learnability.comparison import FITTED
from learnability.errors import suggest
from learnability.inputs.config import Keys
from learnability.inputs.settings import Name, Settings
from learnability.learners import catalogue
from learnability.learners.contract import has
from learnability.learners.ranges import (
    Candidate,
    Range,
    Values,
    checked,
    draw_candidates,
    is_pooled,
)
from learnability.sequences.candidates import CandidateRuns, Listener, RunPlanner, label

MAX_CANDIDATES, MAX_RANGES = 1024, 6
MAX_EVIDENCE = 60_000_000
"""Candidates times the numbers that a run keeps. A fit holds them several times over, in 4 GB."""
FIRST_OFFSET = 100_000
"""Candidates' own seeds lie beyond those that a study can have."""


class FitSettings(Settings):
    fit: dict[Name, Annotated[dict[str, Values], Field(min_length=1)]] = {}
    """For a learner's name, the settings to fit, each with a range (`between`) or a list."""
    candidates: int = Field(256, ge=16, le=MAX_CANDIDATES)
    """How many sets of settings fill each learner's ranges."""


@dataclass(frozen=True)
class Fit:
    learner: str
    ranges: dict[str, Values]
    candidates: list[Candidate]
    runs: CandidateRuns

    @property
    def name(self) -> str:
        """What the ranking calls it."""
        return self.learner + FITTED

    @property
    def predictions(self) -> int:
        return len(self.candidates) * sum(each.values for each in self.runs.listeners)

    @property
    def labels(self) -> list[str]:
        return [f"{self.learner} ({label(candidate)})" for candidate in self.candidates]


def check_names(settings: FitSettings, planner: RunPlanner) -> None:
    for learner in settings.fit:
        if learner not in (known := planner.settings.learners):
            cause = f"this is not one of the study's 'learners'. {suggest(learner, known)}"
            raise planner.document.error((*planner.at, "fit", learner), cause)
        if learner + FITTED in known:
            cause = f"the name '{learner}{FITTED}' is needed for this, so rename that learner."
            raise planner.document.error((*planner.at, "fit", learner), cause)


def plan_fits(
    settings: FitSettings,
    planner: RunPlanner,
    listeners: list[Listener],
    folder: str,
    streams_are_known: bool,
) -> list[Fit]:
    """Where people's `streams_are_known`, candidates hear those of the study's seeds."""
    fits = []
    for learner, given in settings.fit.items():
        at = (*planner.at, "fit", learner)
        if learner not in planner.models:  # it is optional, and its package is missing
            continue
        if listeners[0].stimuli.trace and not has(catalogue.load(planner.models[learner]), "trace"):
            cause = "this learner does not predict each word as it learns, so it cannot be fitted."
            raise planner.document.error(at, cause)
        ranges = _ranges(given, planner, at)
        candidates = draw_candidates(ranges, settings.candidates)
        if (values := len(candidates) * sum(each.values for each in listeners)) > MAX_EVIDENCE:
            raise planner.document.error(
                at,
                f"{len(candidates):,} candidates would give {values:,} predictions, over the limit "
                f"of {MAX_EVIDENCE:,}. Set 'candidates' lower, or list a few values.",
            )
        # Runs that are to be pooled need seeds of their own. Others share the learner's seeds.
        pooled = is_pooled(ranges, candidates)
        runs = planner.plan_runs(
            learner,
            [(each, FIRST_OFFSET + n if pooled else 0) for n, each in enumerate(candidates)],
            listeners,
            f"{folder}/fits",
            at,
            planner.settings.seeds,
            streams_are_known and pooled,
        )
        fits.append(Fit(learner, ranges, candidates, runs))
    return fits


def _ranges(given: dict[str, Values], planner: RunPlanner, at: Keys) -> dict[str, Values]:
    error = planner.document.error
    ranges: dict[str, Values] = {}
    model = catalogue.load(planner.models[str(at[-1])])
    for name, values in given.items():
        if name in ("model", "optional"):
            raise error((*at, name), "this cannot be fitted. List each model under 'learners'.")
        if isinstance(values, list):
            ranges[name] = list({repr(each): each for each in map(_typed, values)}.values())
            continue
        is_whole = values.whole or name == "training.epochs"
        try:
            ranges |= checked(model, {name: values.model_dump() | {"whole": is_whole}})
        except ValidationError as fault:
            raise error((*at, name), f"{fault.errors()[0]['ctx']['error']}.") from None
    lists = [len(values) for values in ranges.values() if not isinstance(values, Range)]
    if (count := math.prod(lists)) > MAX_CANDIDATES:
        raise error(at, f"{count:,} sets are over the limit of {MAX_CANDIDATES:,}. Give ranges.")
    if (count := len(ranges) - len(lists)) > MAX_RANGES:
        raise error(at, f"{count} ranges are over the limit of {MAX_RANGES}.")
    return ranges


def _typed(value: Any) -> Any:
    """The config gives text. Whatever is written as a number is one."""
    with suppress(ValueError, TypeError):
        if math.isfinite(number := float(value)) and not isinstance(value, bool):
            return int(value) if str(value).lstrip("-").isdecimal() else number
    return value
