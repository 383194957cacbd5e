"""A fault in a learner is reported as the learner's, and what it gives back is checked."""

import inspect
import math
import os
import traceback
from collections.abc import Iterator, Mapping, MutableMapping, MutableSequence, MutableSet
from contextlib import contextmanager
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from learnability.errors import LearnerError
from learnability.learners.contract import SCALES, Learner

_PACKAGE = Path(__file__).parents[1]
_moved: set[str] = set()
"""The learners that have changed the working folder."""


@contextmanager
def reporting_faults(model: str, when: str, role: str = "learner") -> Iterator[None]:
    """Report an exception in this block as a fault in a learner, or in other code of the user's.

    `when` is such as "in learn()". Our own paths start from the working folder, so that is put
    back if the call changes it.
    """
    folder = _working_folder()
    try:
        yield
    except LearnerError:
        raise
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        theirs = [
            frame
            for frame in report.stack
            if _PACKAGE not in Path(frame.filename).parents and "importlib" not in frame.filename
        ]
        report.stack = traceback.StackSummary.from_list(theirs)
        text = "".join(report.format()).rstrip()
        if model in _moved:
            text += (
                "\nIt changed the working folder in an earlier call, but each call starts in the "
                "project's folder. Change it in each call, or use whole paths."
            )
        raise LearnerError(f"the {role} {model} failed {when}.\n{text}") from error
    finally:
        if folder and _working_folder() != folder:
            _moved.add(model)
            os.chdir(folder)


def _working_folder() -> str:
    """The working folder, or "" if it has been deleted."""
    try:
        return os.getcwd()  # noqa: PTH109 (a Path costs more than most calls to a learner)
    except FileNotFoundError:
        return ""


def checked_learner(model: str, learner: Learner) -> Learner:
    """The new learner, unless its `__init__` sets a scale, which is read from the class."""
    scale = learner.scale
    if isinstance(scale, str) and scale in SCALES and scale != type(learner).scale:
        raise LearnerError(
            f"the learner {model} sets self.scale, but a scale belongs to the class. "
            f'Write scale = "{scale}" at the top of the class.'
        )
    return learner


def checked_number(model: str, call: str, value: object) -> float:
    """A learner's answer as a finite float. NumPy's and PyTorch's single numbers count."""
    if type(value) is float and math.isfinite(value):
        return value
    number = value.item() if getattr(value, "ndim", None) == 0 else value  # type: ignore[attr-defined]
    if not isinstance(number, Real) or not math.isfinite(number):
        raise LearnerError(
            f"the learner {model} gave {_described(value)} for {call}, "
            "which should be a finite number."
        )
    return float(number)


def ask_familiarity(learner: Learner, model: str, words: list[str]) -> float:
    call = f"familiarity({words[:12]})"
    with reporting_faults(model, f"in {call}"):
        value = learner.familiarity(list(words))
    return checked_number(model, call, value)


def checked_probabilities(
    model: str, call: str, value: Any, places: dict[str, int]
) -> dict[str, float]:
    """A learner's dict of probabilities as a row of this size, with each word in its place."""
    if not isinstance(value, Mapping):
        cause = f"gave {_described(value)} for {call}, which should be a dict of probabilities"
        raise LearnerError(f"the learner {model} {cause}.")
    for word in value:
        if word not in places:
            cause = f"predicted {word!r} in {call}, which is not in its vocabulary"
            raise LearnerError(f"the learner {model} {cause}.")
    chances = {word: value[word] for word in sorted(value, key=places.__getitem__)}
    for word, chance in chances.items():
        if not (type(chance) is float and 0 <= chance <= 1):
            chances[word] = checked_number(model, f"'{word}' in {call}", chance)
    total, least = sum(chances.values()), min(chances.values(), default=0)
    if least < 0 or abs(total - 1) > 1e-3:
        raise LearnerError(
            f"the learner {model} gave probabilities for {call} that sum to {total:g}, the "
            f"least being {least:g}. They should sum to 1, with none below 0."
        )
    return chances


def checked_state(model: str, state: object) -> dict[str, np.ndarray]:
    """A copy of a learner's state, as arrays that a file can hold."""
    if not isinstance(state, Mapping):
        raise LearnerError(f"the learner {model} gave {_described(state)} for state(), not a dict.")
    arrays = {}
    for name, value in state.items():
        if not (isinstance(name, str) and all(map(str.isidentifier, name.split("/")))):
            cause = f"has the name {name!r} in state(). Use letters, digits and underscores"
            raise LearnerError(f"the learner {model} {cause}.")
        with reporting_faults(model, f"to give an array for '{name}' in state()"):
            arrays[name] = np.array(value)
        if arrays[name].dtype.kind not in "biufU":
            raise LearnerError(
                f"the learner {model} gave {_described(value)} for '{name}' in state(), which "
                "should be numbers or text. json.dumps() turns most things into text."
            )
    return arrays


def shared_state(kind: type) -> dict[str, str]:
    """What a class keeps for all its instances: its lists, dicts and so on, and its defaults."""
    held = {name: value for base in kind.__mro__ for name, value in vars(base).items()} | _defaults(
        kind
    )
    return {
        name: repr(value.tolist() if isinstance(value, np.ndarray) else value)
        for name, value in held.items()
        if isinstance(value, MutableSequence | MutableMapping | MutableSet | np.ndarray)
        and not name.startswith("__")
    }


@cache
def _defaults(kind: type) -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(kind).parameters.items()}


def _described(value: object) -> str:
    return f"{repr(value)[:60]} ({type(value).__name__})"
