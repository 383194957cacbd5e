"""From the config to the plan: every study and variant, resolved once."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from learnability.claims.replicas.plan import plan_replicas
from learnability.claims.variants import derive_variants, list_readings
from learnability.engine.study import Plan, StudySettings
from learnability.inputs.config import CONFIG, Config, Document, Keys, merged, read_yaml
from learnability.inputs.names import folder_names, natural_order
from learnability.learners import user_code
from learnability.notes import join_notes, warn
from learnability.project.idle_settings import warn_of_idle_settings, warn_of_overridden
from learnability.project.studies import (
    ProjectStudy,
    Sequences,
    VerbConditions,
    VerbConfig,
    Verbs,
    for_leaderboard,
    resolve_study,
)
from learnability.verbs.study import Language

MAX_RUNS = 200_000


def make_plan(overrides: Mapping[str, Any] | None = None, path: Path = CONFIG) -> Plan:
    """Validate the config, read every table, and expand conditions and variants."""
    user_code.forget()
    document = read_yaml(path, overrides)
    config = document.validate(Config, document.values, ())
    written = _gathered(config, document)
    folders = folder_names(list(written))
    studies: dict[str, ProjectStudy] = {}
    for name, values in written.items():
        at = ("studies", name)
        if _enabled(values, document, at):
            studies |= plan_study(name, folders[name], values, document, at)
    if not studies:
        raise document.error(("studies",), "no study is enabled.")
    return Plan(studies, config.checkpoint_seconds)


def plan_study(
    name: str,
    folder: str,
    values: dict[str, Any],
    document: Document,
    at: Keys,
    frames: dict[str, Any] | None = None,
) -> dict[str, ProjectStudy]:
    """One study and its variants, by folder.

    `frames` has a notebook's data frames of counts: the study's under "", and any condition's.
    """
    if values.get("kind") == "verbs" and values.get("conditions"):
        return _plan_conditions(name, folder, values, document, at, frames or {})
    resolve = partial(resolve_study, name, document=document, at=at, frame=(frames or {}).get(""))
    family, runs = [], 0
    stems: dict[Any, str] = {}
    sizes: dict[str, int] = {}
    main = resolve(folder, values)
    if isinstance(main, Sequences) and (entry := main.settings.battery) and entry.leaderboard_only:
        warn_of_idle_settings(main)
        return {folder: for_leaderboard(main, document, at)}
    blocks = main.settings.multiverse
    for study in derive_variants(main, blocks, values, resolve, document, (*at, "multiverse")):
        family.append(_share_training(study, stems))
        for cohort in family[-1].cohorts:
            runs += max(0, cohort.size - sizes.get(cohort.stem, 0))
            sizes[cohort.stem] = max(cohort.size, sizes.get(cohort.stem, 0))
        if runs > MAX_RUNS:
            cause = f"{runs:,} or more learners and chains are over the limit of {MAX_RUNS:,}."
            raise document.error(at, cause)
    if len(family) > 1:
        family[0] = replace(family[0], readings=list_readings(family, blocks))
    if isinstance(family[0], Sequences) and (asked := family[0].settings.replicas):
        copied = family
        if asked.multiverse is not None:
            blocks, place = asked.multiverse, (*at, "replicas", "multiverse")
            copied = list(derive_variants(main, blocks, values, resolve, document, place))
        replicas = plan_replicas(copied, list_readings(copied, blocks), document, (*at, "replicas"))
        family[0] = replace(family[0], replicas=replicas)
    warn_of_idle_settings(family[0])
    return {study.folder: study for study in family}


def _plan_conditions(
    name: str,
    folder: str,
    values: dict[str, Any],
    document: Document,
    at: Keys,
    frames: dict[str, Any],
) -> dict[str, ProjectStudy]:
    """Each condition is a whole study of verbs. The study itself sets them side by side."""
    settings = document.validate(VerbConfig, values, at)
    if settings.judgments:
        cause = "people learn one language each, so give each condition its own 'judgments'."
        raise document.error((*at, "judgments"), cause)
    shared = {
        key: value
        for key, value in values.items()
        if key not in ("conditions", "question", "assumptions")
    }
    inherited = {key: value for key, value in shared.items() if key != "title"}
    warn_of_overridden(name, inherited, [own or {} for own in settings.conditions.values()])
    folders, parts = folder_names(list(settings.conditions)), []
    studies: dict[str, ProjectStudy] = {}
    for condition, changes in settings.conditions.items():
        here, own_folder = (
            (*at, "conditions", condition),
            f"{folder}/conditions/{folders[condition]}",
        )
        for key in (changes or {}).keys() & {"kind", "conditions", "enabled"}:
            raise document.error((*here, key), "only the study itself can set this.")
        document.alias(here, at)
        own = merged(shared | {"title": f"{settings.title or name}: {condition}"}, changes or {})
        frame = {"": frames.get(condition, frames.get(""))}
        studies |= plan_study(f"{name}: {condition}", own_folder, own, document, here, frame)
        part = studies[own_folder]
        assert isinstance(part, Verbs)
        studies[own_folder] = replace(part, condition=condition)
        parts.append(part)
    whole = VerbConditions(
        name=name,
        folder=folder,
        note=join_notes(*(part.note for part in parts)),
        settings=settings.model_copy(update={"battery": None}),
        columns=[],
        claims=[],
        judgments=None,
        languages=[
            Language(each, part.folder, part.novel)
            for each, part in zip(folders, parts, strict=True)
        ],
    )
    return {folder: whole, **studies}


def _gathered(config: Config, document: Document) -> dict[str, dict[str, Any]]:
    """Each study's settings: the defaults, then its folder's file, then those under `studies`."""
    studies: dict[str, Any] = {}
    if config.study_folders:
        folders = Path(config.study_folders).glob("[!.]*/")
        for folder in sorted(folders, key=lambda each: natural_order(each.name)):
            own = read_yaml(folder / "study.yaml")
            if not isinstance(own.values, dict):
                raise own.error((), "this should be a block of 'key: value' settings.")
            studies[folder.name], own.lines[()] = own.values, 1
            document.alias(("studies", folder.name), (), own)
        if not studies:
            raise document.error(("study_folders",), f"{config.study_folders} has no folders.")
    studies = merged(studies, config.studies)
    for name, values in studies.items():
        for kind, defaults in config.defaults.items():
            if values.get("kind") == kind:
                studies[name] = merged(defaults, values)
                document.alias(("studies", name), ("defaults", kind))
    for kind in config.defaults:
        if not any(values.get("kind") == kind for values in studies.values()):
            reason = "no study is of that kind"
            warn(str(document.path), f"defaults.{kind} changes nothing, since {reason}.")
    return studies


def _enabled(values: dict[str, Any], document: Document, at: tuple[str, str]) -> bool:
    switch = {"enabled": values.get("enabled", True)}
    return document.validate(StudySettings, switch, at).enabled


def _share_training(study: Sequences | Verbs, stems: dict[Any, str]) -> Sequences | Verbs:
    """A variant that differs only after training uses the learners or chains already planned."""
    cohorts = []
    for cohort in study.cohorts:
        place = cohort.stem.removeprefix(study.folder)
        stem = stems.setdefault((place, cohort.recipe.key, cohort.recipe.length), cohort.stem)
        cohorts.append(replace(cohort, stem=stem))
    return study.with_cohorts(cohorts)
