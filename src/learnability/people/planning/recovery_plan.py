"""The `recovery:` block of a study's config, and the runs that it needs."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from learnability.engine.learning.simulation import Cohort, Cost
from learnability.errors import InputError, suggest
from learnability.inputs.roles import Values
from learnability.inputs.settings import Settings, as_list
from learnability.learners import catalogue
from learnability.learners.contract import has
from learnability.learners.ranges import Candidate, spread_out
from learnability.people.fitting.plan import Fit
from learnability.people.planning.possible_strings import possible_strings
from learnability.people.settings import DURING_EXPOSURE
from learnability.sequences.candidates import CandidateRuns, Listener, RunPlanner
from learnability.sequences.language.test_sets import count_items

MAX_TRIALS, MAX_TEST_TRIALS, MAX_HOURS = 1_000_000, 1000, 48
MAX_EVIDENCE = 100_000_000
TRUTHS = 20
"""How many true values of a fitted learner's settings are tried."""
FIRST_PERSON = 1_000_000_000
"""Simulated people's seeds start here, beyond those of any learner or candidate."""


class RecoverySettings(Settings):
    """Studies with people who are simulated from each learner, and analysed as real ones are."""

    participants: Annotated[
        list[Annotated[int, Field(ge=2, le=10_000)]], BeforeValidator(as_list), Field(min_length=1)
    ] = [20, 40, 80]
    """The numbers of people to try, over all conditions."""
    repeats: int = Field(50, ge=1, le=10_000)
    """Simulated studies for each learner and number of people."""
    question: Literal["choice", "yes_no", "rating", "guess", "reaction_time"] | None = None
    """What people are asked. By default, as in `judgments` or `experiment`, or else `choice`."""
    tests: Values | None = None
    """The test sets that people take. By default, those of `experiment`, or else all that have
    foils or ungrammatical strings."""
    trials: int | None = Field(None, ge=1, le=MAX_TEST_TRIALS)
    """Each person's trials of each test set. By default, as in `experiment`, or each item once."""
    accuracy: float | None = Field(None, ge=0.5, le=0.99)
    """How often an answer follows typical evidence. By default it comes from `judgments`, or else
    is 0.75, or 0.55 for reaction times."""
    between_people: float = Field(0.3, ge=0, le=2)
    """The SD of how strongly people follow their learner, as a share of the mean."""
    between_items: float = Field(0.2, ge=0, le=5)
    """The SD of a test item's own appeal, as a share of typical evidence."""
    runs: int = Field(60, ge=2, le=10_000)
    """New runs of each learner, from which the people are drawn."""
    pairs: int = Field(16, ge=2, le=200)
    """How many test pairs best_pairs.csv suggests."""
    seed: int = Field(1, ge=0)
    """The seed of the simulated answers."""


@dataclass(frozen=True)
class Population:
    """The runs that people are simulated from: some for each truth, one truth after another."""

    truths: list[Candidate]
    """A learner that is not fitted has one, which changes nothing."""
    runs: CandidateRuns


@dataclass(frozen=True)
class Recovery:
    settings: RecoverySettings
    """With `question` and `tests` filled in."""
    listeners: list[Listener]
    people: dict[str, Population]
    unfitted: dict[str, CandidateRuns]
    """What the analysis knows of each learner at its own settings."""
    possible: dict[str, CandidateRuns]
    """Each learner's answers to strings that a test could have."""
    cost: Cost

    @property
    def cohorts(self) -> list[Cohort]:
        every = [*(each.runs for each in self.people.values()), *self.unfitted.values()]
        return [cohort for runs in every for cohort in runs.cohorts]

    @property
    def cohorts_for_pairs(self) -> list[Cohort]:
        return [cohort for runs in self.possible.values() for cohort in runs.cohorts]


def plan_recovery(
    settings: RecoverySettings,
    planner: RunPlanner,
    listeners: list[Listener],
    fits: list[Fit],
    folder: str,
) -> Recovery:
    """`settings` must have their `question`."""
    at, is_traced = (*planner.at, "recovery"), settings.question in DURING_EXPOSURE
    learners = [
        name
        for name, model in planner.models.items()
        if not is_traced or has(catalogue.load(model), "trace")
    ]
    if not learners:
        raise _error(planner, "question", "none of the learners predicts each word as it learns.")
    if not is_traced:
        settings = settings.model_copy(update={"tests": _tests(settings, listeners, planner)})
    fitted = {fit.learner: fit for fit in fits}
    in_condition = len(listeners) / len({each.condition for each in listeners})
    each = max(2, math.ceil(settings.runs / in_condition))
    truths: dict[str, list[Candidate]] = {
        name: spread_out(fitted[name].ranges, min(TRUTHS, settings.repeats))
        if name in fitted
        else [{}]
        for name in learners
    }
    cost = _cost(
        settings, listeners, fits, len(learners), each * sum(map(len, truths.values())), planner
    )

    def new_runs(
        name: str, truths: list[Candidate], count: int, heard: list[Listener], place: str
    ) -> CandidateRuns:
        runs = [
            (truth, FIRST_PERSON + n)
            for n, truth in enumerate(t for t in truths for _ in range(count))
        ]
        return planner.plan_runs(name, runs, heard, f"{folder}/recovery/{place}", at)

    people = {
        name: Population(own, new_runs(name, own, each, listeners, "people"))
        for name, own in truths.items()
    }
    unfitted = {
        name: planner.plan_runs(
            name, [({}, 0)], listeners, f"{folder}/recovery/learners", at, planner.settings.seeds
        )
        for name in learners
    }
    possible, first = {}, planner.conditions[0]
    has_pairs = len(learners) > 1 and not (is_traced or first.participants)
    if has_pairs and (strings := possible_strings(first)):
        stimuli = replace(listeners[0].stimuli, tests={"possible": strings})
        asked = [replace(listeners[0], stimuli=stimuli)]
        possible = {name: new_runs(name, [{}], each, asked, "pairs") for name in learners}
    return Recovery(settings, listeners, people, unfitted, possible, cost)


def _tests(settings: RecoverySettings, listeners: list[Listener], planner: RunPlanner) -> list[str]:
    tests = [(name, test) for each in listeners for name, test in each.stimuli.tests.items()]
    known = list(dict.fromkeys(name for name, _ in tests))
    usable = list(dict.fromkeys(name for name, test in tests if test.ungrammatical.strings))
    for name in settings.tests or []:
        if name not in known:
            raise _error(planner, "tests", f"there is no test set '{name}'. {suggest(name, known)}")
    chosen = list(dict.fromkeys(settings.tests or usable))
    if not chosen or set(chosen) - set(usable):
        cause = "people need a test set with 'pairs', 'foils' or 'ungrammatical' strings."
        raise _error(planner, "tests", cause)
    most = max(count_items(test, settings.question) for name, test in tests if name in chosen)
    if not settings.trials and most > MAX_TEST_TRIALS:
        cause = f"a test of {most:,} trials is over the limit of {MAX_TEST_TRIALS:,}. Set this."
        raise _error(planner, "trials", cause)
    return chosen


def _cost(
    settings: RecoverySettings,
    listeners: list[Listener],
    fits: list[Fit],
    learners: int,
    runs: int,
    planner: RunPlanner,
) -> Cost:
    """Of simulating and analysing all the studies on a slow node. Too much is refused."""
    most, people = max(settings.participants), sum(set(settings.participants))
    if settings.question in DURING_EXPOSURE:
        trials = max(each.words for each in listeners)
        kinds = most * max(
            each.values if settings.question == "guess" else trials for each in listeners
        )
    else:
        items = [
            [
                count_items(t, settings.question)
                for name, t in each.stimuli.tests.items()
                if name in (settings.tests or [])
            ]
            for each in listeners
        ]
        trials = max(sum(settings.trials or count for count in own) for own in items)
        kinds = min(most * trials, sum(map(sum, items)))
    rows = 2 * (learners + sum(len(fit.candidates) for fit in fits))
    if most * trials > MAX_TRIALS:
        cause = f"a study of {most * trials:,} trials is over the limit of {MAX_TRIALS:,}."
        raise _error(planner, "participants", cause)
    if (values := kinds * (2 * rows + runs)) > MAX_EVIDENCE:
        raise _error(
            planner,
            "participants",
            f"{values:,} predictions are over the limit of {MAX_EVIDENCE:,}. Ask for fewer "
            "participants, runs or candidates.",
        )
    studies = settings.repeats * learners
    seconds = studies * len(set(settings.participants)) * (0.05 + 5e-5 * rows * kinds)
    seconds += studies * people * trials * 2e-7 * (min(most, runs / learners) + rows)
    if seconds > 3600 * MAX_HOURS:
        raise _error(
            planner,
            "repeats",
            f"this could take {seconds / 3600:,.0f} hours, over the limit of {MAX_HOURS}. Ask for "
            "fewer repeats, participants or candidates.",
        )
    return Cost(seconds, 500 + 24e-6 * values + 5e-4 * most * trials)


def _error(planner: RunPlanner, key: str, cause: str) -> InputError:
    at = (*planner.at, "recovery")
    return planner.document.error((*at, key), cause, at)
