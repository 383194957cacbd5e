"""Each kind of study, with what the other features add to it: people, claims and a multiverse."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from learnability.battery.entries import BatteryEntry, Source
from learnability.battery.experiments import Experiment, LearnerRuns, plan_experiment
from learnability.battery.results import completed
from learnability.claims.kinds import Claim, read_claims
from learnability.claims.replicas.plan import Replicas, ReplicaSettings
from learnability.claims.variants import Variant
from learnability.engine.learning.simulation import Cohort
from learnability.engine.study import Study
from learnability.errors import suggest
from learnability.experiment.materials import ExperimentSettings, Materials, read_materials
from learnability.experiment.own_stimuli import by_file_name, read_stimuli
from learnability.experiment.sequence_design import SequenceExperiment, SessionPlan, resolve_design
from learnability.experiment.sequence_trials import heard_hash
from learnability.inputs.cells import is_none
from learnability.inputs.config import Document, Keys
from learnability.inputs.frames import NAME as FRAME
from learnability.inputs.roles import ColumnRole, reading_tables
from learnability.learners import user_code
from learnability.people.fitting.plan import Fit, FitSettings
from learnability.people.planning.power_settings import PowerSettings, SequencePower
from learnability.people.planning.recovery_plan import Recovery, RecoverySettings
from learnability.people.reading.items import GivenTest
from learnability.people.reading.judgments import has_files, read_judgments
from learnability.people.records import Judgments
from learnability.people.settings import HeardSettings, JudgmentSettings
from learnability.people.verbs.ratings import Ratings, RatingSettings, read_ratings
from learnability.people.verbs.reconstructed import Reconstructed, read_reconstructed
from learnability.project.fitting import plan_fitting
from learnability.project.heard import Heard, HeardStudy, follows_logs
from learnability.sequences.candidates import RunPlanner
from learnability.sequences.language.conditions import Condition, resolve_conditions
from learnability.sequences.settings import SequenceSettings
from learnability.sequences.study import SequenceStudy, main_learner, resolve_sequences
from learnability.verbs.counts import read_counts
from learnability.verbs.settings import VerbSettings
from learnability.verbs.study import VerbComparison, VerbStudy, resolve_verbs


class SequenceConfig(FitSettings, SequenceSettings):
    heard: HeardSettings | None = None
    """In place of a language: a log of what each participant heard."""
    judgments: JudgmentSettings | None = None
    """People's trial-level judgments of the test strings."""
    replicas: ReplicaSettings | None = None
    """For the target `replicas`: the whole study again, as other labs would run it."""
    experiment: SequenceExperiment | None = None
    """For the targets `experiment` and `power`: the same language and tests, for people."""
    power: SequencePower = SequencePower()
    recovery: RecoverySettings | None = None
    """For the target `recovery`: whether this design would find the true learner and settings."""
    battery: BatteryEntry | None = None
    """What people did in the published experiment that this study restates. It puts the study on
    the leaderboard."""


class VerbConfig(VerbSettings):
    judgments: JudgmentSettings | None = None
    """People's trial-level judgments."""
    reconstructed: str | None = None
    """A table of judgment counts worked back from a paper's printed figures."""
    experiment: ExperimentSettings = ExperimentSettings()
    power: PowerSettings = PowerSettings()
    ratings: RatingSettings | None = None
    """People's ratings of the verbs in one structure."""
    battery: Source | None = None
    """Where published `ratings` come from. It puts the study on the leaderboard."""


@dataclass(frozen=True, kw_only=True)
class _Additions:
    claims: list[Claim]
    judgments: Judgments | None
    readings: list[Variant] = field(default_factory=list)
    """Its multiverse, with the study itself first. Empty if there is none."""

    @property
    def remarks(self) -> list[str]:
        if not self.judgments:
            return []
        warnings = [f"Warning: {warning}" for warning in self.judgments.warnings]
        return [*self.judgments.reading, *warnings]


@dataclass(frozen=True, kw_only=True)
class Sequences(_Additions, SequenceStudy):
    settings: SequenceConfig
    fits: list[Fit]
    recovery: Recovery | None
    design: SessionPlan | None
    """Its experiment for people."""
    language: list[Condition] = field(default_factory=list)
    """The language that it describes, if its learners hear participants' logs instead."""
    replicas: list[Replicas] = field(default_factory=list)
    """A cohort for each reading that is replicated."""
    published_experiment: Experiment | None = None
    """Its part in the battery."""

    @property
    def taught(self) -> list[Condition]:
        """The conditions that its experiment teaches."""
        return self.language or self.conditions

    @property
    def pilot(self) -> Judgments | None:
        """The answers that its recovery takes the noise from, if the noise is not given."""
        return None if self.recovery and self.recovery.settings.accuracy else self.judgments

    @property
    def recovery_repeats(self) -> list[int]:
        return list(range(1, self.recovery.settings.repeats + 1)) if self.recovery else []

    @property
    def all_cohorts(self) -> list[Cohort]:
        candidates = [cohort for fit in self.fits for cohort in fit.runs.cohorts]
        if self.recovery:
            candidates += [*self.recovery.cohorts, *self.recovery.cohorts_for_pairs]
        runs = self.published_experiment.runs.values() if self.published_experiment else ()
        return [*self.cohorts, *self.replicas, *runs, *candidates]


@dataclass(frozen=True, kw_only=True)
class LeaderboardOnly(_Additions, Study):
    """A study of sequences that has the battery's runs, and no others."""

    settings: SequenceConfig
    published_experiment: Experiment
    sources: dict[str, str]

    @property
    def cohorts(self) -> list[LearnerRuns]:
        return list(self.published_experiment.runs.values())

    @property
    def columns_to_check(self) -> list[ColumnRole]:
        return []


@dataclass(frozen=True, kw_only=True)
class Verbs(_Additions, VerbStudy):
    settings: VerbConfig
    reconstructed: list[Reconstructed]
    materials: Materials
    ratings: Ratings | None

    @property
    def columns_to_check(self) -> list[ColumnRole]:
        """Published tables are checked once, in columns.csv, and not at every run."""
        return [] if self.settings.battery else self.columns


@dataclass(frozen=True, kw_only=True)
class VerbConditions(VerbComparison, _Additions):
    settings: VerbConfig


ProjectStudy = Sequences | Verbs | VerbConditions | LeaderboardOnly
KINDS: dict[str, type[Sequences | Verbs]] = {"sequences": Sequences, "verbs": Verbs}


def resolve_study(
    name: str, folder: str, values: dict[str, Any], document: Document, at: Keys, frame: Any = None
) -> Sequences | Verbs:
    """`frame` is a notebook's data frame, which stands in for a file of counts named FRAME."""
    kind = values.get("kind")
    if kind not in ("sequences", "verbs"):
        if kind is None and at not in document.lines:
            written = [str(keys[1]) for keys in document.lines if len(keys) == 2]
            raise document.error(at, f"there is no such study. {suggest(name, written)}")
        nearest = suggest(str(kind), KINDS) if kind else ""
        raise document.error((*at, "kind"), f"this should be 'sequences' or 'verbs'. {nearest}")
    model: Any = SequenceConfig if kind == "sequences" else VerbConfig
    settings = document.validate(model, values, at)
    with reading_tables(settings) as columns:
        if kind == "sequences":
            parts = _sequences(name, settings, folder, document, at)
        else:
            parts = _verbs(settings, frame, folder, document, at)
        claims = read_claims(Path(settings.claims), _names(parts)) if settings.claims else []
    for block in filter(None, (settings.judgments, getattr(settings, "heard", None))):
        if block.prepare and not is_none(block.prepare):
            parts["sources"] |= user_code.sources([block.prepare])
    named = {"name": name, "folder": folder, "settings": settings}
    return KINDS[kind](**named, columns=columns, claims=claims, **parts)


def for_leaderboard(study: Sequences, document: Document, at: Keys) -> LeaderboardOnly:
    """What is left of a study with `battery.leaderboard_only`."""
    for key in (
        "judgments",
        "claims",
        "multiverse",
        "replicas",
        "experiment",
        "published",
        "recovery",
    ):
        if getattr(study.settings, key):
            cause = "this needs the study's ordinary tables, so remove 'battery.leaderboard_only'."
            raise document.error((*at, key), cause)
    return LeaderboardOnly(
        **{each.name: getattr(study, each.name) for each in fields(LeaderboardOnly)}
    )


def _names(parts: dict[str, Any]) -> dict[str, list[str]]:
    if "counts" in parts:
        return {"verb": parts["counts"].verbs, "structure": parts["counts"].structures}
    conditions, cohorts = parts["conditions"], parts["learners"]
    return {
        "test set": list(conditions[0].tests),
        "condition": [each.name for each in conditions],
        "learner": list(dict.fromkeys([main_learner(cohorts), *(c.learner for c in cohorts)])),
    }


def _sequences(
    name: str, settings: SequenceConfig, folder: str, document: Document, at: Keys
) -> dict[str, Any]:
    table = settings.experiment and settings.experiment.stimuli
    stimuli = read_stimuli(table) if table else {}
    words_of_files = by_file_name(stimuli)
    heard, judgments, language = Heard([], None, [])
    if follows_logs(settings):
        heard, judgments, language = HeardStudy(settings, words_of_files, document, at).read()
    written_out = heard or resolve_conditions(settings, document, at)
    parts = resolve_sequences(settings, folder, document, at, written_out)
    conditions, design = {each.name: each for each in parts["conditions"]}, None
    if settings.experiment and (language or not heard):
        design = resolve_design(
            settings.experiment,
            stimuli,
            language or parts["conditions"],
            settings.seeds,
            document,
            (*at, "experiment"),
        )
    if settings.judgments and not heard and has_files(settings.judgments):
        tests = {
            condition.name: {name: GivenTest.of(test) for name, test in condition.tests.items()}
            for condition in parts["conditions"]
        }
        hashed = (lambda name, seed: heard_hash(design, conditions[name], seed)) if design else None
        judgments = read_judgments(
            settings.judgments, tests=tests, heard_hash=hashed, words_of_files=words_of_files
        )
    planner = RunPlanner(settings, written_out, parts["learners"], document, at)
    fits, recovery = plan_fitting(settings, planner, judgments, design, folder)
    if settings.battery:
        entry = completed(settings.battery, parts["conditions"], settings.factor, document, at)
        parts["published_experiment"] = plan_experiment(
            name, folder, entry, parts["conditions"], parts["learners"], settings.fit, parts["note"]
        )
    return parts | {
        "judgments": judgments,
        "fits": fits,
        "recovery": recovery,
        "design": design,
        "language": language,
    }


def _verbs(
    settings: VerbConfig, frame: Any, folder: str, document: Document, at: Keys
) -> dict[str, Any]:
    if not settings.counts:
        raise document.error((*at, "counts"), "this key is required.")
    if settings.conditions:
        raise document.error((*at, "conditions"), "only the study itself can have conditions.")
    if settings.battery and not settings.ratings:
        raise document.error((*at, "battery"), "a study of verbs needs 'ratings' to be scored.")
    counts = read_counts(
        frame if settings.counts == FRAME and frame is not None else Path(settings.counts)
    )
    cells = {(verb, structure) for verb in counts.verbs for structure in counts.structures}
    people, reconstructed = settings.judgments, settings.reconstructed
    materials, judgments = read_materials(settings.experiment, len(counts.verbs)), None
    if people and has_files(people):
        words = set(materials.pronunciations)
        judgments = read_judgments(people, cells=cells, counts=counts, vocabulary=words)
    return resolve_verbs(settings, counts, folder, document, at) | {
        "judgments": judgments,
        "reconstructed": read_reconstructed(Path(reconstructed), cells) if reconstructed else [],
        "ratings": settings.ratings
        and read_ratings(settings.ratings, counts, document, (*at, "ratings")),
        "materials": materials,
    }
