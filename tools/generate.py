"""Write the files that follow from the config models and from the lock file.

A test fails when one of them is out of date.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from packaging.markers import Marker
from pydantic import TypeAdapter, create_model

from learnability.inputs.config import Config
from learnability.project.studies import SequenceConfig, VerbConfig

ROOT = Path(__file__).resolve().parents[1]
CONDA_PYTHON = "3.11"
JOB_LIBRARIES = {
    *(
        "arviz-stats",
        "nltk",
        "h5netcdf",
        "h5py",
        "jinja2",
        "matplotlib",
        "numba",
        "openpyxl",
        "pandas",
    ),
    *("pingouin", "pydantic", "pyreadstat", "pyyaml", "rocrate", "scipy", "webencodings"),
}
INTRODUCTION = """\
# Configuration

`config.yaml` lists studies under `studies:`, each by a name of your choice. Paths are relative to
the project's folder. An unknown key is an error, and a setting that the others leave with nothing
to change gets a warning. To change a setting for one run:

    --config 'studies={inoue: {training: {epochs: 500}}}'

`tools/generate.py` writes this page. The last table has the keys that both kinds of study share.
"""


def schema() -> str:
    studies = dict[str, SequenceConfig | VerbConfig]
    model = create_model("Config", __base__=Config, studies=(studies, ...))
    return json.dumps(model.model_json_schema(), indent=1, ensure_ascii=False) + "\n"


class Row(NamedTuple):
    key: str
    default: str
    meaning: str


def reference() -> str:
    """The page of keys. One that both kinds of study have is listed once."""
    top, sequences, verbs = map(_model_rows, (Config, SequenceConfig, VerbConfig))
    shared = [row for row in sequences if row in verbs]
    sections = {
        "The top level": top,
        "A study of `kind: sequences`": [row for row in sequences if row not in shared],
        "A study of `kind: verbs`": [row for row in verbs if row not in shared],
        "A study of either kind": shared,
    }
    parts = [INTRODUCTION]
    for title, rows in sections.items():
        lines = "".join(f"| {' | '.join(row)} |\n" for row in _said_once(rows))
        parts.append(f"## {title}\n\n| Key | Default | Meaning |\n|---|---|---|\n{lines}")
    return "\n".join(parts)


def _said_once(rows: list[Row]) -> Iterator[Row]:
    """Join the keys that only repeat outer ones, as a test set's `patterns` and `slots` do."""

    def repeats(row: Row) -> bool:
        return "." in row.key and row._replace(key=row.key.rpartition(".")[2]) in rows

    for repeated, group in groupby(rows, repeats):
        if repeated:
            keys = ", ".join(f"`{row.key}`" for row in group)
            yield Row(keys, "", "As for the study.")
        else:
            yield from (row._replace(key=f"`{row.key}`") for row in group)


def _model_rows(model: type) -> list[Row]:
    whole = TypeAdapter(model).json_schema()
    return list(_rows(whole, whole.get("$defs", {}), ""))


def _rows(model: dict[str, Any], models: dict[str, Any], prefix: str) -> Iterator[Row]:
    for key, field in model["properties"].items():
        named = field.get("additionalProperties")
        options = [named] if isinstance(named, dict) else field.get("anyOf", [field])
        inner = next((models[o["$ref"].split("/")[-1]] for o in options if "$ref" in o), None)
        choices = ", ".join(f"`{choice}`" for o in options for choice in o.get("enum", []))
        meaning = " ".join(field.get("description", "").split()).replace("|", r"\|")
        if meaning:
            value = field.get("default")
            default = "" if inner or value in (None, "", [], {}) else f"`{json.dumps(value)}`"
            default = "required" if key in model.get("required", []) else default.replace('"', "")
            yield Row(f"{prefix}{key}", default, f"{choices}. {meaning}" if choices else meaning)
        if inner:
            yield from _rows(inner, models, f"{prefix}{key}.{'NAME.' if named else ''}")


def _locked(libraries: set[str]) -> list[str]:
    """The lock's entries for these libraries, and for all that they need."""
    entries = re.split(r"\n(?=\w)", (ROOT / "requirements.lock").read_text().strip())[1:]
    names = {entry: entry.split("==")[0] for entry in entries}
    users = {entry: set(re.findall(r"# +(?:via )?([\w-]+)$", entry, re.M)) for entry in entries}
    needed = set(libraries)
    while more := {names[entry] for entry in entries if users[entry] & needed} - needed:
        needed |= more
    return [entry for entry in entries if names[entry] in needed]


def running_lock() -> str:
    """Without the tools for testing, which someone who only runs studies does not need."""
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    entries = _locked({"editables", "hatchling", *(each.split(">")[0] for each in wanted)})
    lines = (line for entry in entries for line in entry.splitlines() if "# " not in line)
    return "\n".join(["# Generated from requirements.lock by tools/generate.py.", *lines, ""])


def conda_environment() -> str:
    """The pins of what jobs import."""
    python, pins = {"python_full_version": f"{CONDA_PYTHON}.0", "sys_platform": "linux"}, []
    for entry in _locked(JOB_LIBRARIES):
        pin, _, marker = entry.split("\\")[0].strip().partition(" ; ")
        if not marker or Marker(marker).evaluate(python):
            pins.append(pin)
    return (
        "# Generated from requirements.lock by tools/generate.py.\n"
        "channels:\n  - conda-forge\n"
        f"dependencies:\n  - python={CONDA_PYTHON}\n  - pip\n  - pip:\n"
    ) + "".join(f"      - {pin}\n" for pin in pins)


GENERATED = {
    "workflow/schemas/config.schema.json": schema,
    "config/README.md": reference,
    "envs/learnability.yaml": conda_environment,
    "envs/running.lock": running_lock,
}

if __name__ == "__main__":
    for path, make in GENERATED.items():
        (ROOT / path).write_text(make(), encoding="utf-8")
