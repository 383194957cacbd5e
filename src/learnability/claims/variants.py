"""Variants of a study: one derived study for each combination of the crossed settings."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, product
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from learnability.engine.learning.simulation import RESULTS
from learnability.engine.storage.provenance import digest
from learnability.engine.study import Blocks
from learnability.errors import InputError
from learnability.inputs.config import Document, Keys, merged
from learnability.inputs.names import folder_names
from learnability.sequences.language.conditions import idle_under
from learnability.sequences.study import SequenceStudy

MAX_VARIANTS = 1000
MAX_TESTED = 500_000
"""Learners or chains times variants. Variants may share their training, but each tests them all."""


@dataclass(frozen=True)
class Variant:
    """One combination of the multiverse's settings. Tables and the report call it a reading."""

    folder: str
    choices: dict[str, str]
    """The value of each setting that the multiverse varies."""
    left_out: str = ""
    """Why it is not counted among the distinct, plausible readings."""

    def table(self, name: str) -> Path:
        return RESULTS / self.folder / f"{name}.csv"


def derive_variants(
    study: Any,
    blocks: Blocks,
    values: dict[str, Any],
    resolve: Callable[..., Any],
    document: Document,
    at: Keys,
) -> Iterator[Any]:
    """The study, and then its variants. `at` is the place of the blocks in the config.

    `resolve` makes a study from a folder and settings. Combinations that resolve to the same study
    are one variant.
    """
    yield study
    if not blocks:
        return
    _check(study, blocks, values, document, at)
    # What only the study itself reports on is not read again for each variant.
    shared: dict[str, Any] = values | {"multiverse": [], "claims": None, "judgments": None}
    shared |= (
        {"controls": False, "battery": None, "experiment": None}
        if isinstance(study, SequenceStudy)
        else {}
    )
    if getattr(
        study, "has_participants", False
    ):  # these say whom learners follow, and to what test
        shared |= {key: values.get(key) for key in ("judgments", "experiment")}
        shared |= {"fit": {}, "recovery": None}
    default, seen = _choices(study, _varied(blocks)), {_identity(study)}
    for index, block in enumerate(blocks):
        for combination in product(*block.values()):
            changed, chosen = shared, dict(zip(block, combination, strict=True))
            for key, value in chosen.items():
                changed = merged(changed, _nested(key, value))
            shown = {key: _text(value) for key, value in chosen.items() if key in default}
            label = "_".join(f"{key}-{text}" for key, text in shown.items() if text != default[key])
            label = label or "as-written"  # no value differs, yet the study does
            folder = f"{study.folder}/multiverse/{folder_names([label])[label]}"
            try:
                variant = resolve(folder, changed)
            except InputError as error:
                cause = f"the variant {label} is not a valid study.\n{error}"
                raise document.error((*at, index), cause) from None
            if {c.learner for c in variant.cohorts} != {c.learner for c in study.cohorts}:
                cause = f"the variant {label} has other learners than the study's 'learners'."
                raise document.error((*at, index), cause)
            if (identity := _identity(variant)) not in seen:
                seen.add(identity)
                yield replace(variant, judgments=None)


def list_readings(family: list[Any], blocks: Blocks) -> list[Variant]:
    """Describe each of `family`, which is the study and then its variants, as derived above."""
    study, varied, variants = family[0], _varied(blocks), []
    default, first_like = _choices(study, varied), dict[str, int]()
    for number, each in enumerate(family, start=1):
        choices, why = _choices(each, varied), ""
        twin = first_like.setdefault(digest(to_jsonable_python(each.effective_identity)), number)
        changed = [key for key in study.settings.extensions if choices.get(key) != default.get(key)]
        if twin != number:
            why = f"It must give the same scores as reading {twin}."
        elif changed:
            why = f"It is an extension, since the study specifies {' and '.join(changed)}."
        elif each.why_implausible and not study.why_implausible:
            why = each.why_implausible
        variants.append(Variant(each.folder, choices, why))
    return variants


def _check(
    study: Any, blocks: Blocks, values: dict[str, Any], document: Document, at: Keys
) -> None:
    size = sum(math.prod(map(len, block.values())) for block in blocks)
    if size > MAX_VARIANTS:
        raise document.error(at, f"{size:,} variants are over the limit of {MAX_VARIANTS:,}.")
    runs = sum(cohort.size for cohort in study.cohorts)
    if size * runs > MAX_TESTED:
        limit = f"over the limit of {MAX_TESTED:,} runs"
        raise document.error(at, f"{size:,} variants of {runs:,} runs each are {limit}.")
    conditions = values.get("conditions", {"": {}}).values()
    for key in _varied(blocks):
        if all(_lookup(own, key) is not None for own in conditions):
            raise document.error(at, f"every condition sets {key} for itself.")
        designs = [c.settings for c in getattr(study, "conditions", [])]
        if designs and all(idle_under(each.phases, _nested(key, "")) for each in designs):
            raise document.error(at, f"every phase sets {key} for itself.")


def _varied(blocks: Blocks) -> list[str]:
    """The settings that the blocks vary, except for the number of replicas, which is no choice."""
    return [key for key in dict.fromkeys(chain(*blocks)) if key != "replicas.count"]


def _nested(key: str, value: Any) -> Any:
    """Turn "training.epochs" and 5 into {"training": {"epochs": 5}}."""
    value = None if value in ("null", "~", "default") else value
    for part in reversed(key.split(".")):
        value = {part: value}
    return value


def _identity(study: Any) -> str:
    return digest(to_jsonable_python(study.identity))


def _choices(study: Any, keys: list[str]) -> dict[str, str]:
    """The value in force for each dotted key, with defaults worked out where they can be."""
    sources = [study.settings.model_dump(exclude={"multiverse"})]
    if isinstance(study, SequenceStudy):
        sources.append(study.conditions[0].settings.model_dump())
        sources.append({"learners": {c.learner: c.in_force for c in reversed(study.learners)}})
    choices = {}
    for key in keys:
        found = (_lookup(source, key) for source in sources)
        choices[key] = _text(next((value for value in found if value is not None), None))
    return choices


def _lookup(value: Any, key: str) -> Any:
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    if value is None:
        return "default"
    if isinstance(value, float):
        return f"{value:g}"
    return str(value).lower() if isinstance(value, bool) else str(value)
