"""A study of sequences, with its language written out and its learners found."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from learnability.engine.study import Study, shortened
from learnability.inputs.config import Document, Keys
from learnability.learners import catalogue
from learnability.sequences.cohorts import SRN, LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.learner_plan import plan_cohorts
from learnability.sequences.published import PublishedMean, read_published
from learnability.sequences.settings import SequenceSettings

MAX_SCRAMBLED = 1_000_000
"""Words. A longer run is repeated as a control only on request."""


@dataclass(frozen=True, kw_only=True)
class SequenceStudy(Study):
    settings: SequenceSettings
    conditions: list[Condition]
    learners: list[LearnerCohort]
    scrambled: list[LearnerCohort]
    """The same learners, as controls that hear the words in a random order."""
    has_controls: bool
    sources: dict[str, str]
    """The text of each learner's files in the project's folder, for the record."""
    published: list[PublishedMean]

    @property
    def cohorts(self) -> list[LearnerCohort]:
        return self.learners + self.scrambled

    @property
    def main_learner(self) -> str:
        """The name of the learner that claims and published means are about, unless they say."""
        return main_learner(self.learners)

    @property
    def learner_names(self) -> list[str]:
        return list(dict.fromkeys(cohort.learner for cohort in self.learners))

    @property
    def learner_kinds(self) -> dict[str, str]:
        """For each learner, `networks` or `models`."""
        return {cohort.learner: cohort.kind for cohort in self.learners}

    @property
    def networks(self) -> list[LearnerCohort]:
        """The SRN whose hidden units are looked at, in each condition. Empty if there is none."""
        if self.has_participants or not self.has_tests:  # each participant's has other units
            return []
        networks = [cohort for cohort in self.learners if cohort.model == SRN]
        return [cohort for cohort in networks if cohort.learner == main_learner(networks)]

    @property
    def has_tests(self) -> bool:
        """A study with a trace may have none."""
        return bool(self.conditions[0].tests)

    @property
    def has_trace(self) -> bool:
        return self.conditions[0].settings.trace

    @property
    def has_other_learners(self) -> bool:
        """Whether it is shown as a set of learners, and not as the default one's networks."""
        return self.learner_names != [SRN] or self.has_participants

    @property
    def has_participants(self) -> bool:
        """Whether its learners hear what each participant heard."""
        return bool(self.conditions[0].participants)

    @property
    def identity(self) -> Any:
        return self.conditions, self._training

    @property
    def effective_identity(self) -> Any:
        """With a reset before each test string, their order changes nothing."""
        if not all(cohort.reset_at_test for cohort in self.learners):
            return self.identity
        return [(c.lexicon, c.settings.pause, c.tests) for c in self.conditions], self._training

    @property
    def why_implausible(self) -> str:
        resets = ((c.options.get("reset_context"), c.reset_at_test) for c in self.learners)
        odd = any(trained is not None and trained != tested for trained, tested in resets)
        return "It tests in another context than it trains in." if odd else ""

    @property
    def _training(self) -> list[Any]:
        """By the settings in force, so that a default is the same whether or not it is written."""
        return [
            (
                c.learner,
                c.size,
                c.in_force,
                c.reset_at_test,
                c.recipe.settings["order"],
                c.recipe.inputs_hash,
                c.recipe.length,
            )
            for c in self.learners
        ]

    def with_cohorts(self, cohorts: list[Any]) -> Self:
        count = len(self.learners)
        return replace(self, learners=cohorts[:count], scrambled=cohorts[count:])


def main_learner(cohorts: list[LearnerCohort]) -> str:
    """`srn` if it is among them, and otherwise the first."""
    return SRN if any(cohort.learner == SRN for cohort in cohorts) else cohorts[0].learner


def resolve_sequences(
    settings: SequenceSettings,
    folder: str,
    document: Document,
    at: Keys,
    written_out: list[Condition],
) -> dict[str, Any]:
    """The attributes of a `SequenceStudy` that follow from its settings.

    `written_out` are its conditions: those that the settings describe, or participants' logs.
    """
    conditions, learners = plan_cohorts(settings, written_out, folder, document, at)
    epochs = min(condition.epochs for condition in conditions)
    controlled, pauses = settings.controls, {c.name: c.settings.pause for c in conditions}
    if not conditions[0].tests:
        for key in ("published", "claims", "multiverse", "replicas"):
            if getattr(settings, key, None):
                raise document.error((*at, key), "this is about test scores, so give 'tests' too.")
        if controlled == "untrained":
            raise document.error((*at, "controls"), "this control needs a test set under 'tests'.")
    elif controlled is None:
        paired = any(
            t.pairs for _, own in conditions[0].each_participant() for t in own.tests.values()
        )
        controlled = paired or any(cohort.learner != SRN for cohort in learners)
    published = []
    if settings.published:
        kinds = {cohort.learner: cohort.kind for cohort in learners}
        published = read_published(Path(settings.published), kinds, main_learner(learners))
    return {
        "note": shortened(epochs, settings.full_length, "epochs"),
        "conditions": conditions,
        "learners": learners,
        "has_controls": bool(controlled),
        "scrambled": [
            _scrambled(cohort, folder, pauses[cohort.condition])
            for cohort in learners
            if controlled is True and (settings.controls or cohort.words <= MAX_SCRAMBLED)
        ],
        "sources": catalogue.project_sources(cohort.model for cohort in learners),
        "published": published,
    }


def _scrambled(cohort: LearnerCohort, folder: str, pause: str | None) -> LearnerCohort:
    inputs = cohort.recipe.inputs | {"scrambled": True}
    if cohort.hears_pause:  # which the SRN's inputs do not otherwise name
        inputs["pause"] = pause
    stem = f"{folder}/scrambled{cohort.stem.removeprefix(folder)}"
    return replace(cohort, stem=stem, recipe=replace(cohort.recipe, inputs=inputs))
