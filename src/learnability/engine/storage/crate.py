"""The Workflow Run RO-Crate that describes results/, and checking files against it."""

import json
import mimetypes
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from learnability import __version__
from learnability.engine.storage.files import sha256, write_whole
from learnability.engine.storage.provenance import now
from learnability.errors import InputError

METADATA = "ro-crate-metadata.json"
WORKFLOW = "provenance/Snakefile"

_PROFILES = {
    "https://w3id.org/ro/wfrun/process/0.5": ("Process Run Crate", "0.5"),
    "https://w3id.org/ro/wfrun/workflow/0.5": ("Workflow Run Crate", "0.5"),
    "https://w3id.org/workflowhub/workflow-ro-crate/1.0": ("Workflow RO-Crate", "1.0"),
}
_FORMATS = {
    ".h5": "application/x-hdf5",
    ".nc": "application/x-netcdf",
    ".gz": "application/gzip",
    ".jzip": "application/zip",
    ".yaml": "application/yaml",
}
_USUAL_FORMATS = mimetypes.MimeTypes().types_map[True]
"""Python's own list. A system's list varies, and may call Snakemake's .smk files video."""


@dataclass(frozen=True)
class Action:
    """One job. Paths are relative to the crate."""

    name: str
    started: str
    ended: str
    inputs: list[str]
    outputs: list[str]
    details: dict[str, Any]


@dataclass
class Check:
    """The files of a results folder, by how they compare with the record."""

    sound: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)


def write_crate(folder: Path, files: dict[str, str], actions: list[Action]) -> None:
    """Write the record. `files` gives the SHA-256 of each file, the workflow's included."""
    from rocrate.model import ContextEntity
    from rocrate.rocrate import ROCrate

    crate = ROCrate(version="1.1")
    crate.metadata.extra_terms["sha256"] = "https://w3id.org/ro/terms/workflow-run#sha256"

    def entity(identifier: str, kind: str, **properties: Any) -> Any:
        return crate.add(ContextEntity(crate, identifier, {"@type": kind, **properties}))

    def described(path: str) -> dict[str, Any]:
        suffix = Path(path).suffix
        media = _FORMATS.get(suffix) or _USUAL_FORMATS.get(suffix, "text/plain")
        size = str((folder / path).stat().st_size)
        return {"name": path, "sha256": files[path], "contentSize": size, "encodingFormat": media}

    crate.name = "Results of a learnability run"
    crate.description = "Each file, and the job, inputs and software that made it."
    crate.license = "No licence is stated. The authors of the study choose one."
    crate.datePublished = now()
    crate.root_dataset["conformsTo"] = [
        entity(address, "CreativeWork", name=name, version=version)
        for address, (name, version) in _PROFILES.items()
    ]
    workflow = crate.add_workflow(
        dest_path=WORKFLOW, main=True, lang="snakemake", properties=described(WORKFLOW)
    )
    tool = entity(
        "#learnability", "SoftwareApplication", name="learnability", softwareVersion=__version__
    )
    listed = {
        path: crate.add_file(dest_path=path, properties=described(path))
        for path in sorted(files.keys() - {WORKFLOW})
    }
    made = {path for action in actions for path in action.outputs}
    run = Action(
        "The workflow's run",
        min(action.started for action in actions),
        max(action.ended for action in actions),
        sorted(listed.keys() - made),
        sorted(made),
        {"jobs": len(actions)},
    )
    crate.root_dataset["mentions"] = [
        entity(
            f"#job-{number}" if number else "#run",
            "CreateAction",
            name=action.name,
            description=json.dumps(action.details, sort_keys=True),
            instrument=tool if number else workflow,
            startTime=action.started,
            endTime=action.ended,
            actionStatus={"@id": "http://schema.org/CompletedActionStatus"},
            object=[listed[path] for path in action.inputs if path in listed],
            result=[listed[path] for path in action.outputs],
        )
        for number, action in enumerate([run, *actions])
    ]
    write_whole(folder / METADATA, json.dumps(crate.metadata.generate(), indent=1))


def listed_files(folder: Path) -> dict[str, str]:
    """The SHA-256 of each file that the crate lists."""
    path = folder / METADATA
    try:
        graph = json.loads(path.read_bytes())["@graph"]
        files = {unquote(each["@id"]): each["sha256"] for each in graph if "File" in each["@type"]}
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. A run writes it when it finishes.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error!r}).") from None
    if WORKFLOW not in files or any(".." in Path(n).parts or n.startswith("/") for n in files):
        raise InputError(f"{path} is damaged: it does not list a run's own files.")
    return files


def read_jobs(folder: Path) -> dict[str, Action]:
    """The job that made each file, in a crate that `listed_files` has accepted."""
    makers: dict[str, Action] = {}
    for each in json.loads((folder / METADATA).read_bytes())["@graph"]:
        if each["@id"].startswith("#job-"):
            inputs, outputs = (
                [unquote(file["@id"]) for file in each.get(side, [])]
                for side in ("object", "result")
            )
            times, details = (each["startTime"], each["endTime"]), json.loads(each["description"])
            makers |= dict.fromkeys(outputs, Action(each["name"], *times, inputs, outputs, details))
    return makers


def check_files(folder: Path) -> Check:
    files, check = listed_files(folder), Check()
    for name, known in files.items():
        try:
            (check.sound if sha256(folder / name) == known else check.changed).append(name)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            check.missing.append(name)
        except OSError as error:
            raise InputError(f"{folder / name}: cannot be read ({error.strerror}).") from None
    present = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    visible = {path.as_posix() for path in present if path.name != ".snakemake_timestamp"}
    check.unlisted = sorted(visible - files.keys() - {METADATA})
    return check
