"""The whole site as one JATOS study archive. The lab's offline folder is unpacked from it.

Snakemake deletes a job's outputs before it runs. So all that can fail is done for the archive, and
a failed build leaves the lab's folder as it was.
"""

import hashlib
import json
import re
import shutil
import tempfile
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from learnability.engine.storage.files import write_whole
from learnability.experiment.programs import locate, run

_HERE = Path(__file__).parent
_ONLINE_PAGE = "online.html"
_PLUGINS = (
    *("plugin-html-button-response", "plugin-survey-html-form"),
    *("plugin-html-keyboard-response", "plugin-audio-keyboard-response"),
)
_FROM_NPM = {
    "jspsych.js": "jspsych/dist/index.browser.min.js",
    "jspsych.css": "jspsych/css/jspsych.css",
    **{f"{name}.js": f"@jspsych/{name}/dist/index.browser.min.js" for name in _PLUGINS},
}


@contextmanager
def building(scratch: Path) -> Iterator[Path]:
    """An empty folder for the site, inside `scratch`."""
    locate("npm")
    scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="site-", dir=scratch) as temporary:
        (site := Path(temporary, "site") / "audio").mkdir(parents=True)
        yield site.parent


def pack(study: dict[str, Any], site: Path, target: IO[bytes], state: Path) -> None:
    """Add the study, our pages and jsPsych to `site`, and write it all as an archive.

    `state` is the project's folder for what it remembers between runs.
    """
    # A script, because a page opened from a file may not fetch JSON.
    write_whole(site / "study.js", f"const STUDY = {json.dumps(study)};\n")
    for source in sorted((_HERE / "site").rglob("*.*")):
        write_whole(site / source.relative_to(_HERE / "site"), source.read_bytes())
    page = (site / "index.html").read_text("utf-8")
    scripts = ("jatos.js", "code/batch.js", "code/online.js")
    online = "\n    ".join(f'<script defer src="{name}"></script>' for name in scripts)
    page = page.replace('<script defer src="code/lab.js"></script>', online)
    write_whole(site / _ONLINE_PAGE, re.sub(r'(?s)<main id="start".*?</main>\s*', "", page))
    _fetch_jspsych(site)

    # JATOS replaces a study that has the same id, so only a build with the same trials has that.
    build_hash = digest(_own_id(state, study["name"]), study["slots"])
    folder = f"learnability-{build_hash}"
    files = {
        f"{folder}/{path.relative_to(site).as_posix()}": path for path in sorted(site.rglob("*.*"))
    }
    with zipfile.ZipFile(target, "w") as archive:
        contents = {name: path.read_bytes() for name, path in files.items()}
        contents[f"{folder}.jas"] = json.dumps(_properties(study["name"], folder)).encode()
        for name, content in contents.items():  # with no dates, so that equal builds are equal
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def unpack(source: IO[bytes], site: Path) -> None:
    (site / "audio").mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(source) as archive:
        for name in archive.namelist():
            if (inside := name.partition("/")[2]) not in ("", _ONLINE_PAGE):
                write_whole(site / inside, archive.read(name))


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def _own_id(state: Path, name: str) -> str:
    """Drawn once for each project's study, since JATOS refuses an id that another lab has."""
    path = state / "jatos" / f"{name}.id"
    if not path.exists():
        write_whole(path, uuid.uuid4().hex)
    return path.read_text()


def _properties(name: str, folder: str) -> dict[str, Any]:
    """Version 3 of JATOS's format: one component, which may be reloaded, and one batch."""

    def part(title: str) -> dict[str, Any]:
        return {
            "uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, f"{folder}/{title}")),
            "title": title,
            "active": True,
        }

    workers = ["Jatos", "PersonalSingle", "GeneralSingle", "GeneralMultiple"]
    study = part(name) | {"dirName": folder, "groupStudy": False, "linearStudy": False}
    # A preview lasts until the second component starts. There is none, so a single-use link can
    # be opened again until the run is ended.
    study["allowPreview"] = True
    study["componentList"] = [part("Session") | {"htmlFilePath": _ONLINE_PAGE, "reloadable": True}]
    study["batchList"] = [part("Default") | {"allowedWorkerTypes": workers}]
    return {"version": "3", "data": study}


def _fetch_jspsych(site: Path) -> None:
    (folder := site.with_name("npm")).mkdir()
    for name in ("package.json", "package-lock.json"):
        shutil.copyfile(_HERE / name, folder / name)
    run("npm", ["ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"], folder)
    for name, source in _FROM_NPM.items():
        write_whole(site / "jspsych" / name, (folder / "node_modules" / source).read_bytes())
