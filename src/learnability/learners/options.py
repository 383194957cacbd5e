"""A learner's settings are the parameters of its class. The config gives them as text."""

import inspect
import json
from contextlib import suppress
from functools import cache
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

from learnability.errors import InputError

GIVEN = ("codes", "pause")
"""Parameters that the study fills in, as it does the first two."""

_UNTYPED = (Any, object, list, tuple, dict)


@cache
def takes(model: type, name: str) -> bool:
    return name in inspect.signature(model).parameters


@cache
def settings_model(model: type) -> type[BaseModel]:
    """Checks and converts a learner's settings, by its type annotations where it has them."""
    parameters = list(inspect.signature(model).parameters.values())
    if len([p for p in parameters[:2] if p.kind <= p.POSITIONAL_OR_KEYWORD]) < 2:
        needed = "verbs, structures" if hasattr(model, "judge") else "vocabulary, seed"
        raise InputError(f"{model.__name__} needs __init__(self, {needed}).")
    hints = _hints(model)
    fields: dict[str, Any] = {
        p.name: (hints.get(p.name, Any), ... if p.default is p.empty else p.default)
        for p in parameters[2:]
        if p.name not in GIVEN and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    }
    open_ended = any(p.kind == p.VAR_KEYWORD for p in parameters)
    config = ConfigDict(
        extra="allow" if open_ended else "forbid",
        allow_inf_nan=False,
        arbitrary_types_allowed=True,
        coerce_numbers_to_str=True,
        protected_namespaces=(),
    )
    return create_model(model.__name__, __config__=config, **fields)


def parsed(model: type, given: dict[str, Any]) -> dict[str, Any]:
    """Where no annotation says otherwise, text that looks like a number or `true` becomes one."""
    hints, parameters = _hints(model), inspect.signature(model).parameters

    def parse(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(parse, value)]
        if isinstance(value, dict):
            return {key: parse(item) for key, item in value.items()}
        if not isinstance(value, str):
            return value
        for kind in (int, float, json.loads):
            with suppress(ValueError):
                return kind(value.lower() if value.lower() in ("true", "false") else value)
        return value

    def is_typed(name: str) -> bool:
        default = parameters[name].default if name in parameters else None
        return hints.get(name, Any) not in _UNTYPED or isinstance(default, str)

    return {name: value if is_typed(name) else parse(value) for name, value in given.items()}


def typed(model: type, options: dict[str, Any]) -> dict[str, Any]:
    """Settings from JSON, as the annotations want them: tuples, paths and so on."""
    own = {name: value for name, value in options.items() if name not in GIVEN}
    checked = dict(settings_model(model).model_validate(own))
    return options | {name: checked[name] for name in own}


def _hints(model: type) -> dict[str, Any]:
    try:
        return get_type_hints(
            model.__init__,  # type: ignore[misc]
            include_extras=True,
        )
    except NameError:  # an annotation that only a type checker can resolve
        return {}
