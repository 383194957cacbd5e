"""Finding the class that `model:` names, and telling its version."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from learnability.errors import InputError, suggest
from learnability.learners import user_code
from learnability.learners.contract import SCALES, Learner, would_bypass

ENTRY_POINTS = "learnability.learners"
_FOLDER = Path(__file__).parent

_given: dict[str, type] = {}
"""Classes from a notebook, which no other process could import."""


@cache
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
    return user_code.sources(filter(_is_users, names))


def _is_users(name: str) -> bool:
    """Whether a model is in a file of its own, and so neither built in nor a notebook's."""
    return name not in _given and not built_in(name)


def _found(name: str) -> object:
    return _given.get(name) or built_in(name) or user_code.load(name)


def version(name: str) -> str:
    """A file in the project's folder is edited freely, so its source counts even with a version."""
    model: Any = _found(name)
    declared = str(vars(model).get("version", ""))  # an inherited one is another class's
    parts = [declared]
    if _is_users(name) and (user_code.in_project(name) or not declared):
        parts.append(source_hash(name))
    if issubclass(model, Learner) and would_bypass(model, "learn_array"):
        parts.append("learn")  # a result without this mark was trained by the parent's fast path
    return " ".join(parts).strip()


def source_hash(name: str) -> str:
    """A hash of the model's own files, whatever their dates and line endings."""
    if name in _given:
        return ""
    if built_in(name):
        return user_code.hash_sources((_FOLDER / f"{name}.py", _FOLDER / name))
    return user_code.source_hash(name)


@cache
def _modules() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(_FOLDER)])]
