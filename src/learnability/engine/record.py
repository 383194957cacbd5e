"""The last job of every named target: record how each current result was made."""

import json
import os
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from learnability.engine.graph import Graph
from learnability.engine.learning.simulation import RESULTS, Simulation
from learnability.engine.storage import crate
from learnability.engine.storage.files import write_whole
from learnability.engine.storage.hdf5 import read_attributes
from learnability.engine.storage.provenance import digest, workflow_root
from learnability.engine.storage.receipts import Receipt
from learnability.engine.study import Plan
from learnability.errors import InputError

STUDIES = "provenance/studies.json"
_WORKFLOW_FILES = ("Snakefile", "rules/*.smk", "scripts/*.py", "report/*.rst")
_BESIDE = ("envs/learnability.yaml", "profiles/default/config.yaml")


def write_crate(graph: Graph) -> None:
    """A file that is stale, or was edited since its job wrote it, is left unlisted."""
    actions = [*map(_learning, graph.done_simulations()), *map(_step, graph.receipts())]
    sources = _sources(graph.plan)
    for name, content in sources.items():
        write_whole(RESULTS / name, content)
    for old in (RESULTS / "provenance/rules").glob("*.smk"):  # of an earlier release
        if _inside(old) not in sources:
            old.unlink()
    names = [*sources, *(name for action in actions for name in action.outputs)]
    crate.write_crate(RESULTS, {n: str(graph.hash(f"{RESULTS}/{n}")) for n in names}, actions)


def crate_is_current(graph: Graph) -> bool:
    try:
        listed = crate.listed_files(RESULTS)
    except InputError:
        return False
    sources = _sources(graph.plan)
    names = {_inside(simulation.result) for simulation in graph.done_simulations()} | sources.keys()
    names |= {_inside(path) for receipt in graph.receipts() for path in receipt.outputs}
    return listed == {name: graph.hash(f"{RESULTS}/{name}") for name in names} and all(
        (RESULTS / name).read_bytes() == content for name, content in sources.items()
    )


def _sources(plan: Plan) -> dict[str, bytes]:
    """The workflow, and the studies as they were resolved, with the contents of their tables."""
    root = workflow_root() / "workflow"
    paths = [path for pattern in _WORKFLOW_FILES for path in sorted(root.glob(pattern))]
    files = {f"provenance/{path.relative_to(root).as_posix()}": path.read_bytes() for path in paths}
    files |= {f"provenance/{name}": (root.parent / name).read_bytes() for name in _BESIDE}
    studies = to_jsonable_python({study.folder: study for study in plan.main})
    return files | {STUDIES: json.dumps(_without_folders(studies), ensure_ascii=False).encode()}


def _without_folders(value: Any) -> Any:
    """A table that the config gives by its full path keeps only its name."""
    if isinstance(value, dict):
        return {key: _without_folders(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(_without_folders, value)]
    is_path = isinstance(value, str) and value.startswith("/") and os.path.lexists(value)
    return Path(value).name or value if is_path else value


def _learning(simulation: Simulation) -> crate.Action:
    details = read_attributes(simulation.result)
    stretches = details["stretches"]
    times = stretches[0]["started"], stretches[-1]["ended"]
    return crate.Action(
        f"learn {simulation.name}", *times, [STUDIES], [_inside(simulation.result)], details
    )


def _step(receipt: Receipt) -> crate.Action:
    return crate.Action(
        f"{receipt.step} {receipt.study}",
        receipt.started,
        receipt.ended,
        [STUDIES, *map(_inside, receipt.inputs)],
        [*map(_inside, receipt.outputs)],
        {"key": receipt.key, "code_hash": digest(receipt.code), **receipt.provenance},
    )


def _inside(path: str | Path) -> str:
    return Path(path).relative_to(RESULTS).as_posix()
