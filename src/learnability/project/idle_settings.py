"""Settings that were written down, but that the rest of a study leaves with nothing to change.

Each gets a warning. The results are still those of the other settings, so the run goes on. Where a
setting could be meant in two ways, the feature that reads it stops the run instead.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from learnability.engine.study import StudySettings
from learnability.experiment.sequence_design import SessionPlan
from learnability.inputs.cells import is_none
from learnability.inputs.config import Keys
from learnability.inputs.roles import NO_COLUMN, project_path
from learnability.learners import catalogue, options
from learnability.notes import warn
from learnability.project.studies import Sequences, Verbs
from learnability.sequences.language.conditions import sets
from learnability.sequences.settings import Design

Reasons = Iterator[tuple[list[str], str]]
"""Dotted keys that are idle if they are written, and why. A block stands for all of its keys."""

_NETWORK = ("hidden", "recurrent", "weight_limit")
_NETWORK_TRAINING = ("rate", "momentum", "error", "snapshot_sweeps")


def warn_of_idle_settings(study: Sequences | Verbs) -> None:
    """Say which of a study's written settings change nothing, and why."""
    written = study.settings.model_dump(exclude_unset=True)
    _warn_of_multiverse(study)
    reasons = [*_of_tables(study), *_of_judgments(study)]
    if isinstance(study, Sequences):
        _warn_of_replaced(study)
        reasons += [*_of_language(study), *_of_learners(study), *_of_experiment(study)]
        reasons += _of_fitting(study)
        blocks = [written, *(changes or {} for changes in study.settings.conditions.values())]
    else:
        blocks = [written]
        if study.settings.experiment.recordings:
            reasons.append((["experiment.voice"], "the speech is recorded"))
    for keys, reason in reasons:
        idle = [key for key in keys if any(_is_written(block, key) for block in blocks)]
        _warn(study.name, idle, reason)


def warn_of_overridden(name: str, values: dict[str, Any], overrides: list[dict[str, Any]]) -> None:
    """Say which of a study's `values` every one of its conditions replaces."""
    idle = [keys for keys in _leaves(values) if all(sets(own, keys) for own in overrides)]
    _warn(name, [_dotted(keys) for keys in idle], "every condition has its own")


def _warn(study: str, keys: list[str], reason: str) -> None:
    if keys:
        verb = "changes" if len(keys) == 1 else "change"
        warn(study, f"{', '.join(keys)} {verb} nothing, since {reason}.")


def _of_tables(study: Sequences | Verbs) -> Reasons:
    roles = _roles_read(study, of_people=False)
    if "structure" in roles:
        roles.add("structures")
    idle = [
        f"columns.{role}"
        for role, names in study.settings.columns
        if names and role not in roles and not all(map(is_none, names))
    ]
    reason = "no table of this study has such a column"
    if study.settings.judgments:
        reason += " (those of people's files go under judgments.columns)"
    yield idle, reason


def _roles_read(study: Sequences | Verbs, of_people: bool) -> set[str]:
    """The roles that a column played, in people's files or else in the study's other tables."""
    people = study.settings.judgments
    theirs = (project_path(Path(people.path)),) if people else ()
    return {
        each.role
        for each in study.columns
        if each.file.startswith(theirs) == of_people and each.column != NO_COLUMN
    }


def _warn_of_multiverse(study: Sequences | Verbs) -> None:
    settings: StudySettings = study.settings
    varied = {key for block in settings.multiverse for key in block}
    for key in sorted(varied - {"replicas.count"}):
        is_crossed = any(len(block.get(key, [])) > 1 for block in settings.multiverse)
        if is_crossed and len({reading.choices[key] for reading in study.readings}) < 2:
            _warn(study.name, [f"{key} in the multiverse"], "its values give the same learning")
    if isinstance(study, Sequences) and study.settings.replicas:
        varied.update(*study.settings.replicas.multiverse or [])
    is_switched_off = "multiverse" in settings.model_fields_set and not settings.multiverse
    if (others := set(settings.extensions) - varied) and not is_switched_off:
        _warn(study.name, [f"{min(others)} under extensions"], "no multiverse varies it")


def _of_judgments(study: Sequences | Verbs) -> Reasons:
    if not (study.judgments and (settings := study.settings.judgments)):
        return
    question, roles = study.judgments.question, _roles_read(study, of_people=True)
    named = [role for role, name in settings.columns if not is_none(name)]
    if roles:
        idle = _under("judgments.columns", *(role for role in named if role not in roles))
        yield idle, f"the files are read by their {', '.join(sorted(roles))}"
    if isinstance(study, Sequences) and len(study.conditions) == 1 and settings.within:
        yield ["judgments.within"], "the study has one condition"
    if question != "choice":
        answers = _under("judgments.responses", "target", "foil", "first", "second")
        yield answers, "the answers are not read as choices"
    if question != "yes_no":
        answers = _under("judgments.responses", "grammatical", "ungrammatical")
        yield answers, "the answers are not read as yes or no"


def _warn_of_replaced(study: Sequences) -> None:
    """Say which settings of the study itself reach no phase of any condition."""
    written = study.settings.model_dump(include=set(Design.model_fields), exclude_unset=True)
    conditions = [changes or {} for changes in study.settings.conditions.values()]

    def reaches_a_phase(keys: Keys, changes: dict[str, Any]) -> bool:
        phases = changes.get("phases", study.settings.phases) or [{}]
        is_replaced = keys[0] != "tests" and all(sets(phase, keys) for phase in phases)
        return not is_replaced and not sets(changes, keys)

    idle = [k for k in _leaves(written) if not any(reaches_a_phase(k, c) for c in conditions)]
    _warn(study.name, [_dotted(keys) for keys in idle], "every condition or phase has its own")


def _of_language(study: Sequences) -> Reasons:
    if all(condition.settings.lexicon for condition in study.conditions):
        yield ["novel_words"], "the lexicon lists all the words"
    if all(phase.strings.process for condition in study.conditions for phase in condition.phases):
        keys = _under("training", "order", "strings_per_epoch", "strings_per_sentence")
        yield keys, "a process gives one walk, whose length is process.words"


def _of_learners(study: Sequences) -> Reasons:
    """The blocks `network` and `training` hold defaults for the model srn."""
    entries = [
        (cohort.model, _own_settings(study, cohort.learner, cohort.condition))
        for cohort in study.learners
    ]
    networks = [own for model, own in entries if model == "srn"]
    keys = [*_under("network", *_NETWORK), *_under("training", *_NETWORK_TRAINING)]
    if networks:
        own_keys = [key for key in keys if all(_has_own(own, key) for own in networks)]
        yield own_keys, "every SRN has its own under 'learners'"
    else:
        yield keys, "no learner is an SRN (other models take their settings under 'learners')"
        if not any(options.takes(catalogue.load(model), "codes") for model, _ in entries):
            yield ["coding"], "no learner takes codes"
    if all(_has_own(own, "training.epochs") for _, own in entries):
        yield ["training.epochs"], "every learner has its own"


def _of_experiment(study: Sequences) -> Reasons:
    if not study.design:
        yield ["power"], "the study has no 'experiment'"
        return
    experiment = study.design.settings
    if len(study.conditions) == 1:
        yield ["power.baseline"], "one condition is compared with chance"
    if experiment.question != "rating":
        yield ["experiment.points"], "experiment.question is not 'rating'"
    yield from _of_stimuli(study.design)
    has_pause = any(condition.settings.pause for condition in study.conditions)
    if experiment.is_during_exposure:
        unused = ("tests", "trials", "attention_checks", "block_seconds", "word_gap_ms")
        yield _under("experiment", *unused), "people answer at each word, and take no tests"
        if not has_pause:
            yield ["experiment.pause_ms"], "the language has no pause"
        if study.design.exposure != "spoken":
            yield ["experiment.word_ms"], "people go at their own pace"
        return
    of_keys = _under("experiment", "practice", "block_trials", "feedback", "feedback_ms")
    yield of_keys, "experiment.question is not 'reaction_time' or 'guess'"
    if not has_pause:
        yield ["experiment.block_seconds"], "an unbroken stream has no rests"
        if study.design.exposure == "written":
            yield ["experiment.pause_ms"], "the language has no pause"


def _of_stimuli(design: SessionPlan) -> Reasons:
    speech = _under("experiment", "voice", "pronunciations")
    if design.has_files:
        yield [*speech, "experiment.exposure"], "experiment.stimuli gives each word's file"
        if design.exposure == "spoken":
            yield ["experiment.word_ms"], "the sounds of experiment.stimuli are played as they are"
        return
    if design.exposure == "written":
        yield [*speech, "experiment.recordings"], "the language is written"
    elif design.recordings:
        yield speech, "the speech is recorded"
    if not design.keys:
        yield ["experiment.stimuli"], "it has only keys, and people press none for a word"


def _of_fitting(study: Sequences) -> Reasons:
    settings = study.settings
    if not (settings.judgments or settings.recovery or settings.battery):
        yield ["fit"], "the study has no 'judgments' or 'recovery' to fit"
    ranges = [each for own in settings.fit.values() for each in own.values()]
    if all(isinstance(each, list) for each in ranges):
        yield ["candidates"], "no setting under 'fit' has a range"
    elif settings.battery and not study.fits:
        yield ["candidates"], "the leaderboard has a number of its own"
    if study.recovery and study.recovery.listeners[0].stimuli.trace:
        yield _under("recovery", "tests", "trials", "between_items"), "people take no test"
    if study.recovery and not study.recovery.possible:
        yield ["recovery.pairs"], "ranking pairs needs two learners, and one language with a test"


def _own_settings(study: Sequences, learner: str, condition: str) -> list[dict[str, Any]]:
    """What the study, and then the condition, give one learner."""
    changed = (study.settings.conditions.get(condition) or {}).get("learners")
    in_condition = changed.get(learner) if isinstance(changed, dict) else None
    return [study.settings.learners.get(learner) or {}, in_condition or {}]


def _has_own(settings: list[dict[str, Any]], key: str) -> bool:
    """A learner may write `network.hidden` as a block, or as `hidden` alone."""
    short = key if key == "training.epochs" else key.partition(".")[2]
    return any(short in own or _is_written(own, key) for own in settings)


def _is_written(values: Any, key: str) -> bool:
    for part in key.split("."):
        values = values.get(part) if isinstance(values, dict) else None
    return values not in (None, "", [], {})


def _leaves(values: dict[str, Any], at: Keys = ()) -> Iterator[Keys]:
    """The keys of each single setting, within any blocks."""
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*at, key))
        elif value not in (None, "", []):
            yield (*at, key)


def _under(block: str, *keys: str) -> list[str]:
    return [f"{block}.{key}" for key in keys]


def _dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))
