"""No setting is dropped in silence: each key of the schema changes something, or gets a message.

A new key fails here until every_setting.yaml gives it a study and a value. What must change is
what the key leads to: the strings, the stored runs' keys, people's answers, the site or a table.
The copy of the settings that a study keeps does not count.
"""

import dataclasses
import json
import logging.handlers
import shutil
from copy import deepcopy
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import yaml
from projects import ROOT
from pydantic import BaseModel
from scipy.io import wavfile

from learnability.engine.graph import Graph
from learnability.engine.running import in_order
from learnability.errors import InputError
from learnability.experiment import sequence_site, syllables, verb_site, voices
from learnability.inputs.config import merged, read_yaml
from learnability.people.planning.recovery_plan import RecoverySettings
from learnability.project.in_memory import compute
from learnability.project.plan import make_plan
from learnability.project.steps import STEPS
from learnability.sequences.settings import Design, ItemChoice
from learnability.sequences.stimuli import Stimuli

TABLE = read_yaml(Path(__file__).with_name("every_setting.yaml")).values
SCHEMA = json.loads((ROOT / "workflow/schemas/config.schema.json").read_text())
BLOCKS = {
    "top": SCHEMA,
    "sequences": SCHEMA["$defs"]["SequenceConfig"],
    "verbs": SCHEMA["$defs"]["VerbConfig"],
}
OTHER_KIND = {"sequences": "verbs", "verbs": "sequences"}
REMOVED = object()
USED_WHOLE = ItemChoice | RecoverySettings
"""A step takes these as they are, and their features' own tests show what they change."""

# Refusing is all that these can do to a study that is valid without them.
ONLY_CHECK = {"kind", "enabled", "judgments.question"}
# The report and the leaderboard take these as they are written, so reaching the plan is enough.
ONLY_SHOWN = {"title", "question", "assumptions", "battery"}
# These are run, since a step takes them straight from the settings.
STEP_OF = {"hbm.epsilon": "grammaticality.csv", "logistic.penalty": "grammaticality.csv"}


def keys_in(block, prefix=""):
    """Each dotted key. A test set is called t, and a list's first entry 0."""
    for name, field in block["properties"].items():
        inner = {f"{name}.": each for each in field.get("anyOf", [field]) if "$ref" in each}
        for part, step in ("additionalProperties", "t"), ("items", "0"):
            if isinstance(field.get(part), dict) and "$ref" in field[part]:
                inner[f"{name}.{step}."] = field[part]
        for path, reference in inner.items():
            yield from keys_in(SCHEMA["$defs"][reference["$ref"].split("/")[-1]], prefix + path)
        if not inner:
            yield prefix + name


KEYS = [(kind, key) for kind, block in BLOCKS.items() for key in keys_in(block)]


def study_named(name):
    own = dict(TABLE["studies"][name])
    whole = merged(study_named(own.pop("like")), own) if "like" in own else own
    return {key: value for key, value in whole.items() if value is not None}


def block_of(values, key):
    """The dictionary that holds a dotted key, and the key's last part."""
    *path, last = key.split(".")
    for part in path:
        values = values[int(part)] if isinstance(values, list) else values.setdefault(part, {})
    return values, last


def config_with(name, kind, key, value):
    config = {"studies": {"s": deepcopy(study_named(name))}}
    block, last = block_of(config if kind == "top" else config["studies"]["s"], key)
    if value is REMOVED:
        del block[last]
    else:
        block[last] = merged(block.get(last), value)
    return config


def value_for(kind, key):
    """From this kind of study or, if the key is only for the other kind, from that."""
    name, *value = TABLE["changes"][kind].get(key) or TABLE["changes"][OTHER_KIND[kind]][key]
    block, last = block_of(deepcopy(study_named(name)), key)
    return value[0] if value else block[last]


def without_settings(value):
    """Plain values, without the blocks of settings that were only copied."""
    if dataclasses.is_dataclass(value):
        fields = {each.name for each in dataclasses.fields(value)} - {"columns"}
        return {name: without_settings(getattr(value, name)) for name in sorted(fields)}
    if isinstance(value, dict):
        return [(key, without_settings(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [without_settings(item) for item in value]
    return None if isinstance(value, BaseModel) and not isinstance(value, USED_WHOLE) else value


def effects(plan, aspect):
    """What the settings led to. The slow aspects are worked out only for keys that need them."""
    study, graph = plan.main[-1], Graph(plan, STEPS)
    if aspect == "last part":  # what another condition or phase got does not count
        stimuli, cohort = Stimuli.of(study.conditions[-1], False), study.learners[-1]
        last = dataclasses.replace(stimuli, earlier=[]), cohort.recipe.length, cohort.in_force
        return without_settings([last, cohort.reset_at_test, len(stimuli.earlier)])
    if aspect.endswith(".csv"):
        job = graph.makers.get(Path("results", study.folder, aspect))
        contents = compute(*in_order(graph, [job] if job else []), "", False, {})
        return [contents.get(Path("results", study.folder, aspect))]
    if aspect == "site":
        return site_of(study)
    found = [without_settings(plan), plan.main[0].settings.model_dump(include=ONLY_SHOWN)]
    found += [Stimuli.of(each, False) for each in getattr(study, "conditions", [])]
    for job in graph.jobs.values():
        found += [value for value in job.settings.values() if isinstance(value, str | int)]
    return found


def site_of(study):
    if study.settings.kind == "sequences":
        return sequence_site.fill_site("s", study.design, study.conditions, Path("site"))
    settings = study.settings.experiment
    return verb_site.fill_site("s", study.counts, settings, study.materials, Path("site"))


def outcome(config, aspect):
    """The effects, or None if the config is refused, and all that the user is told."""
    return _outcome(yaml.safe_dump(config, sort_keys=False), aspect)


@cache
def _outcome(text, aspect):
    Path("config.yaml").write_text(text)
    log, logger = logging.handlers.BufferingHandler(100), logging.getLogger("learnability")
    logger.addHandler(log)
    try:
        plan = make_plan(path=Path("config.yaml"))
        told = {record.getMessage() for record in log.buffer}
        told.update(note for c in getattr(plan.main[0], "conditions", []) for note in c.notes)
        return effects(plan, aspect), told
    except InputError as error:
        return None, {str(error)}
    finally:
        logger.removeHandler(log)


def aspect_of(key, name):
    block = key.partition(".")[0]
    if name.startswith("second_") and block in Design.model_fields and block != "patterns":
        return "last part"
    return STEP_OF.get(key) or {"power": "power.csv", "experiment": "site"}.get(block, "plan")


def before_and_after(name, kind, key, value):
    aspect = aspect_of(key, name)
    before, said = outcome({"studies": {"s": study_named(name)}}, aspect)
    after, says = outcome(config_with(name, kind, key, value), aspect)
    return before, said, after, {each for each in says if each not in said or key in each}


@pytest.fixture(scope="module", autouse=True)
def project(tmp_path_factory):
    """The files, and a synthesiser whose sound depends on all that it is given."""
    folder = tmp_path_factory.mktemp("settings")
    for name, text in TABLE["files"].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "examples/wonnacott/my_verb_model.py", folder)

    def sound(*said):
        return np.random.default_rng(list(repr(said).encode())).normal(size=syllables.RATE // 4)

    for name in "site/audio", "sounds/adult", "sounds/child":
        (folder / name).mkdir(parents=True)
    for word in "abcd":
        wavfile.write(folder / f"sounds/{word}.wav", syllables.RATE, sound(word))
    (folder / "sounds/table.csv").write_text(
        "word,file\n" + "".join(f"{w},{w}.wav\n" for w in "abcd")
    )
    for speaker in "adult", "child":
        for word in ("blergen", "nagid", "tombat", "gund", "flern", "semz", "norg"):
            (folder / f"sounds/{speaker}/{word}.wav").write_text(word)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(syllables, "synthesised", sound)
        patch.setattr(voices, "pronounce", lambda *_: voices.Pronunciation("a", 1))
        patch.setattr(verb_site, "synthesise", lambda *given: given)
        yield


def test_the_table_has_just_the_keys_of_the_schema():
    listed = {(kind, key) for kind, changes in TABLE["changes"].items() for key in changes}
    shared = {(OTHER_KIND.get(kind), key) for kind, key in listed}
    missing = [
        (kind, key)
        for kind, key in KEYS
        if (kind, key) not in listed
        and not ((kind, key) in shared and key.startswith(("columns.", "judgments.")))
    ]
    assert not missing, "give each a study and a value in every_setting.yaml"
    assert listed <= set(KEYS)


@pytest.mark.slow
@pytest.mark.parametrize("kind", BLOCKS)
def test_each_key_changes_something_where_it_applies(kind):
    faults = {}
    for key, (name, *value) in TABLE["changes"][kind].items():
        before, said, after, says = before_and_after(name, kind, key, *value or [REMOVED])
        if before is None or any("nothing" in message for message in said):
            faults[key] = f"the study '{name}' is faulty: {said}"
        elif value and key not in ONLY_CHECK and (after is None or "nothing" in str(says)):
            faults[key] = f"the value does not apply: {says}"
        elif after == before:
            faults[key] = "it changes nothing"
    assert not faults, "\n".join(f"{key}: {fault}" for key, fault in faults.items())


@pytest.mark.slow
@pytest.mark.parametrize("kind", OTHER_KIND)
def test_no_key_is_dropped_in_silence_where_it_may_not_apply(kind):
    elsewhere, dropped = TABLE["elsewhere"][kind], []
    for key in (key for own, key in KEYS if own == kind and key not in TABLE["already_so"]):
        value = value_for(kind, key)
        for name in elsewhere.get(key.partition(".")[0], elsewhere[""]):
            if config_with(name, kind, key, value)["studies"]["s"] == study_named(name):
                continue
            before, _, after, says = before_and_after(name, kind, key, value)
            if after == before and not says:
                dropped.append(f"{key} in {name}")
    assert not dropped, "\n".join(dropped)
