"""Finding the class that `model:` names, and telling its version."""

import hashlib
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from learnability.errors import InputError, suggest
from learnability.learners.contract import SCALES, Learner, would_bypass
from learnability.learners.faults import blaming

ENTRY_POINTS = "learnability.learners"
_FOLDER = Path(__file__).parent

_given: dict[str, type] = {}
"""Classes from a notebook, which no other process could import."""
_folders: list[str] = []
"""Project folders that were put on Python's path."""


def forget_projects() -> None:
    """In a notebook, a learner's file may have been edited since the last call."""
    for folder in _folders:
        for name, module in list(sys.modules.items()):
            stem = Path(folder, *name.split("."))
            if getattr(module, "__dict__", {}).get("__file__") in (
                f"{stem}.py",
                str(stem / "__init__.py"),
            ):
                del sys.modules[name]
        with suppress(ValueError):
            sys.path.remove(folder)
    _folders.clear()
    hash_sources.cache_clear()
    _imported_from.cache_clear()


def built_in(name: str) -> type[Learner] | None:
    """A built-in model is a module or folder of this package that has a `MODEL`."""
    if name not in _modules():
        return None
    return getattr(importlib.import_module(f"{__package__}.{name}"), "MODEL", None)


def built_in_names() -> list[str]:
    return [name for name in _modules() if built_in(name)]


def reference(model: object) -> str:
    """A built-in name, or `module:Class`. `model` may also be an entry point's name, or a class."""
    if inspect.isclass(model):
        name = f"{model.__module__}:{model.__qualname__}"
        if _given.setdefault(name, model) is not model:  # a cell that was edited and run again
            name = next((n for n, known in _given.items() if known is model), None) or (
                f"{name} ({len(_given)})"
            )
            _given[name] = model
        return name
    if not isinstance(model, str):
        raise InputError("this should be a model's name, 'module:Class', or the class itself.")
    if ":" in model or built_in(model):
        return model
    from importlib.metadata import entry_points

    installed = {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}
    if model not in installed:
        nearest = suggest(model, [*built_in_names(), *installed])
        raise InputError(
            f"there is no model '{model}'. {nearest} One of your own is given as "
            'model: "module:Class".'
        )
    return installed[model]


def load(name: str) -> type[Learner]:
    """The class that a reference stands for. This runs the user's module."""
    model = load_subclass(name, Learner)
    if model.scale and not (isinstance(model.scale, str) and model.scale in SCALES):
        raise InputError(
            f"{name} has the scale {model.scale!r}, which is none of: {', '.join(SCALES)}. "
            + suggest(str(model.scale), SCALES)
        )
    return model


def load_subclass(name: str, contract: type) -> Any:
    model = _found(name)
    if not (inspect.isclass(model) and issubclass(model, contract)):
        raise InputError(f"{name} should be a subclass of learnability.{contract.__name__}.")
    if missing := sorted(getattr(model, "__abstractmethods__", ())):
        raise InputError(f"{name} needs a method called {' and one called '.join(missing)}.")
    return model


def project_sources(names: Iterable[str]) -> dict[str, str]:
    """The text of these models' files in the project's folder, for the record."""
    files = sorted({path for name in set(names) for path in project_files(name)})
    return {
        path.relative_to(Path.cwd()).as_posix(): path.read_text("utf-8", errors="replace")
        for path in files
    }


def _found(name: str) -> object:
    return _given.get(name) or built_in(name) or _imported(name)


def version(name: str) -> str:
    """A file in the project's folder is edited freely, so its source counts even with a version."""
    model: Any = _found(name)
    declared = str(vars(model).get("version", ""))  # an inherited one is another class's
    parts = [declared]
    if not built_in(name) and (project_files(name) or not declared):
        parts.append(source_hash(name))
    if issubclass(model, Learner) and would_bypass(model, "learn_array"):
        parts.append("learn")  # a result without this mark was trained by the parent's fast path
    return " ".join(parts).strip()


def source_hash(name: str) -> str:
    """Of the model's own files, whatever their dates and line endings."""
    if name in _given:
        return ""
    files = [_FOLDER / f"{name}.py", _FOLDER / name] if built_in(name) else _user_files(name)
    return hash_sources(tuple(files))


@cache
def hash_sources(places: tuple[Path, ...]) -> str:
    """Of these files, and of the Python files in these folders."""
    checksum = hashlib.sha256()
    for place in places:
        for path in [place] if place.is_file() else sorted(place.rglob("*.py")):
            checksum.update(path.name.encode() + path.read_bytes().replace(b"\r\n", b"\n"))
    return checksum.hexdigest()


def project_files(name: str) -> list[Path]:
    """The model's module, if it is in the project's folder, and all that it imports from there."""
    module = name.partition(":")[0]
    if name in _given or built_in(name) or not _in_project(module):
        return []
    return _imported_from(Path.cwd(), module)


@cache
def _imported_from(folder: Path, module: str) -> list[Path]:
    """By the import statements, so that one inside a function counts before it has run."""
    import ast

    found: set[Path] = set()
    waiting = [module.split(".")]
    while waiting:
        parts = waiting.pop()
        for stem in (folder.joinpath(*parts[: n + 1]) for n in range(len(parts))):
            for path in {stem.with_name(f"{stem.name}.py"), stem / "__init__.py"} - found:
                if not path.is_file():
                    continue
                found.add(path)
                package = list(path.relative_to(folder).parts[:-1])
                with blaming(path.name, "as it was read"):
                    tree = ast.parse(path.read_bytes(), path)
                for node in ast.walk(tree):
                    if isinstance(node, ast.Import):
                        waiting += [alias.name.split(".") for alias in node.names]
                    elif isinstance(node, ast.ImportFrom):
                        base = package[: len(package) + 1 - node.level] if node.level else []
                        base += node.module.split(".") if node.module else []
                        waiting += [[*base, alias.name] for alias in node.names]
    return sorted(found)


def _user_files(name: str) -> list[Path]:
    """For an installed model, its whole package."""
    _found(name)
    top = sys.modules[name.partition(":")[0].partition(".")[0]]
    installed = getattr(top, "__path__", None) or [str(top.__file__)]
    return project_files(name) or [*map(Path, installed)]


def _in_project(module: str) -> bool:
    stem = Path(*module.split("."))
    return Path(f"{stem}.py").is_file() or (stem / "__init__.py").is_file()


def _imported(name: str) -> object:
    module, _, attribute = name.partition(":")
    if not all(part.isidentifier() for part in f"{module}.{attribute}".split(".")):
        raise InputError(f"'{name}' should be like my_learner:Decay, for a class in my_learner.py.")
    if module.endswith(".py"):
        raise InputError(f"leave out the .py: write {module.removesuffix('.py')}:{attribute}.")
    if _in_project(module) and module in sys.stdlib_module_names:
        raise InputError(f"Python already has a module called '{module}'. Rename your file.")
    if _in_project(module) and str(Path.cwd()) not in _folders:
        _folders.append(str(Path.cwd()))
        sys.path.append(_folders[-1])  # last, so that no file of the user's hides a library
        importlib.invalidate_caches()
    # Python would take compiled code for current after a quick edit that keeps the file's size.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, _in_project(module)
    try:
        with blaming(name, "as it was imported"):
            try:
                found = importlib.import_module(module)
            except ModuleNotFoundError as error:
                if not f"{module}.".startswith(f"{error.name}."):
                    raise
                found = None
    finally:
        sys.dont_write_bytecode = before
    if found is None:
        file = module.replace(".", "/") + ".py"
        raise InputError(f"there is no {file} in the project's folder, and none is installed.")
    if (
        _in_project(module)
        and Path.cwd() not in Path(getattr(found, "__file__", None) or "/").parents
    ):
        raise InputError(f"Python already has another module called '{module}'. Rename your file.")
    try:
        return pkgutil.resolve_name(name)
    except AttributeError:
        classes = [key for key, value in vars(found).items() if inspect.isclass(value)]
        cause = f"{module} has no class '{attribute}'. {suggest(attribute, classes)}"
        raise InputError(cause.strip()) from None


@cache
def _modules() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(_FOLDER)])]
