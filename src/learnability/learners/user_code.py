"""Loading a user's class or function, and watching its files for edits.

Each is named by a reference such as `my_learner:Decay`. The working folder is the project's.
"""

import hashlib
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from learnability.errors import InputError, suggest
from learnability.learners.faults import reporting_faults
from learnability.learners.user_files import absolute, files_needed, is_users, module_files

Kind = Literal["class", "function"]
_EXAMPLES = {"class": "my_learner:Decay", "function": "my_trials:prepare"}

_watched: dict[str, list[Path]] = {}
"""For each module that has been loaded, the user's files that it needs."""
_folders: list[str] = []
"""What has been put on Python's path: the project's folder, and any that its modules added."""
_loaded_before: set[str] = set()
"""The modules that were there before the first of the user's."""


def load(reference: str, what: Kind = "class") -> Any:
    """What a reference names. This runs the user's module."""
    name, _, attribute = reference.partition(":")
    if not all(part.isidentifier() for part in f"{name}.{attribute}".split(".")):
        file = _EXAMPLES[what].partition(":")[0] + ".py"
        raise InputError(f"'{reference}' should be like {_EXAMPLES[what]}, for a {what} in {file}.")
    if name.endswith(".py"):
        raise InputError(f"leave out the .py: write {name.removesuffix('.py')}:{attribute}.")
    if name not in _watched or name not in sys.modules:
        _import(reference, "learner" if what == "class" else what)
    try:
        return pkgutil.resolve_name(reference)
    except AttributeError:
        is_alike = inspect.isclass if what == "class" else inspect.isfunction
        known = [key for key, value in vars(sys.modules[name]).items() if is_alike(value)]
        cause = f"{name} has no {what} '{attribute}'. {suggest(attribute, known)}"
        raise InputError(cause.strip()) from None


def in_project(reference: str) -> bool:
    """Whether its module is in the project's folder. If not, it has to be installed."""
    return bool(module_files(Path(*reference.partition(":")[0].split("."))))


def source_hash(reference: str) -> str:
    """A hash of its module, and of every file of the user's that this needs.

    For an installed module, it covers the whole package.
    """
    return hash_sources(tuple(_places(reference)))


def sources(references: Iterable[str]) -> dict[str, str]:
    """The text of the watched files, by name, for the record. Installed modules are left out."""
    files = {path for each in set(references) if in_project(each) for path in _places(each)}
    return {
        _recorded_name(path).as_posix(): path.read_text("utf-8", errors="replace")
        for path in sorted(files, key=_recorded_name)
    }


@cache
def hash_sources(places: tuple[Path, ...]) -> str:
    """A hash of these files and of the Python files in these folders, with any line endings."""
    checksum = hashlib.sha256()
    for place in places:
        for path in [place] if place.is_file() else sorted(place.rglob("*.py")):
            checksum.update(path.name.encode() + path.read_bytes().replace(b"\r\n", b"\n"))
    return checksum.hexdigest()


def unwatched() -> list[Path]:
    """The user's files that have been imported, though nothing in the text led to them."""
    if not any(map(in_project, _watched)):
        return []
    names = sys.modules.keys() - _loaded_before - {"__mp_main__"}  # which is our own script
    loaded = {_file(sys.modules[name]) for name in names}
    missed = loaded.difference(*_watched.values())
    return sorted(p for p in missed if p and p.suffix == ".py" and p.is_file() and is_users(p))


def forget() -> None:
    """Have the next `load` read the files again. In a notebook they may have been edited."""
    own = {path for files in _watched.values() for path in files if Path.cwd() in path.parents}
    added = [folder for folder in map(absolute, _folders) if is_users(folder)]
    for name, module in list(sys.modules.items()) if _folders else []:
        if "site-packages" in str(getattr(module, "__dict__", {}).get("__file__")):
            continue  # a library's: there are thousands, and a path for each is slow to make
        file, stems = _file(module), [folder.joinpath(*name.split(".")) for folder in added]
        on_path = any(file in (Path(f"{stem}.py"), stem / "__init__.py") for stem in stems)
        if name != "__main__" and (on_path or file in own):
            del sys.modules[name]
    for folder in _folders:
        sys.path_importer_cache.pop(folder, None)
    sys.path[:] = [f for f in sys.path if not (str(f) in _folders and is_users(absolute(f)))]
    for remembered in (_folders, _watched, _loaded_before):
        remembered.clear()
    hash_sources.cache_clear()


def _places(reference: str) -> list[Path]:
    name = reference.partition(":")[0]
    if name not in _watched:
        load(reference)
    if in_project(reference):
        return _watched[name]
    top = sys.modules[name.partition(".")[0]]
    package = [*map(Path, getattr(top, "__path__", None) or [str(top.__file__)])]
    return package + [p for p in _watched[name] if not any(map(p.is_relative_to, package))]


def _import(reference: str, role: str) -> None:
    name, is_own = reference.partition(":")[0], in_project(reference)
    if is_own and name in sys.stdlib_module_names:
        raise InputError(f"Python already has a module called '{name}'. Rename your file.")
    if is_own and str(Path.cwd()) not in _folders:
        _folders.append(str(Path.cwd()))
        sys.path.append(_folders[-1])  # last, so that no file of the user's hides a library
        importlib.invalidate_caches()
    earlier, path_before = dict(sys.modules), list(sys.path)
    if not _watched:
        _loaded_before.update(earlier)
    try:
        module = _run_module(reference, role)
    finally:
        added = [str(folder) for folder in sys.path if folder not in path_before]
        _folders.extend(added)
    file = _file(module)
    if is_own and not (file and file.is_relative_to(Path.cwd())):
        raise InputError(f"Python already has another module called '{name}'. Rename your file.")
    files = files_needed(name) if is_own or (file and is_users(file)) else set()
    _refuse_namesakes(files, earlier, added or ["."])
    _watched[name] = sorted(files, key=_recorded_name)


def _run_module(reference: str, role: str) -> ModuleType:
    name = reference.partition(":")[0]
    # Python would take compiled code for current after a quick edit that keeps the file's size.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, in_project(reference)
    try:
        with reporting_faults(reference, "as it was imported", role):
            try:
                return importlib.import_module(name)
            except ModuleNotFoundError as error:
                if not f"{name}.".startswith(f"{error.name}."):
                    raise
    finally:
        sys.dont_write_bytecode = before
    file = name.replace(".", "/") + ".py"
    raise InputError(f"there is no {file} in the project's folder, and none is installed.")


def _refuse_namesakes(files: set[Path], earlier: dict[str, ModuleType], folders: list[str]) -> None:
    """Python keeps one module of each name, so a second learner would get the first one's."""
    for path in files:
        name = path.parent.name if path.stem == "__init__" else path.stem
        if name in earlier and name not in _loaded_before and _file(earlier[name]) == path:
            for folder in map(absolute, folders):
                for other in set(module_files(folder / name)) - {path}:
                    raise InputError(f"'import {name}' could mean {path} or {other}. Rename one.")


def _file(module: object) -> Path | None:
    """It looks without asking the module, since a lazy one would load itself to answer."""
    name = getattr(module, "__dict__", {}).get("__file__")
    return absolute(name) if isinstance(name, str) else None


def _recorded_name(path: Path) -> Path:
    """Its path in the project. The record names no folder outside that."""
    if path.is_relative_to(Path.cwd()):
        return path.relative_to(Path.cwd())
    return Path("elsewhere", hash_sources((path,))[:8], path.name)
