"""The values that a learner's settings may take in a fit, and candidates that fill them evenly."""

import math
from collections.abc import Mapping
from itertools import product
from typing import Annotated, Any, Self, get_args

import numpy as np
from pydantic import TypeAdapter, WrapValidator, model_validator

from learnability.errors import suggest
from learnability.inputs.settings import Settings
from learnability.learners.options import settings_model
from learnability.learners.streams import Stream, permutation, stream

Candidate = dict[str, Any]
"""A value for each setting that is fitted."""
FEWEST_POOLED = 16


class Range(Settings):
    """A setting's range, as in `{between: [0.001, 0.2], log: true}`."""

    between: tuple[float, float]
    """The lowest and the highest value."""
    log: bool = False
    """Whether to try values at equal ratios, and not at equal distances."""
    whole: bool = False
    """Whether to try whole numbers only. A setting that is annotated `int` needs no telling."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        low, high = self.between
        if not 0 < high - low < math.inf:
            raise ValueError("'between' needs the lowest value, and then a higher one")
        if self.log and low <= 0:
            raise ValueError("with 'log', the range must start above 0")
        if self.whole and not (low.is_integer() and high.is_integer()):
            raise ValueError("this setting is a whole number, so both ends must be")
        return self

    def value(self, share: float) -> float:
        """The value that lies this share of the way along. Whole numbers each get their stretch."""
        low, high = self.between
        margin = 0.5 if self.whole else 0
        start, end = low - margin, high + margin
        value = start * (end / start) ** share if self.log else start + (end - start) * share
        if self.whole:
            return int(min(max(round(value), low), high))
        # Rounded, so that every machine gets the same candidates, and so the same keys.
        digits = 5 + math.ceil(math.log10(max(abs(low), abs(high)) / (high - low)))
        return min(max(float(f"{value:.{digits}g}"), low), high)

    def shares(self, values: np.ndarray) -> np.ndarray:
        """How far along the range each value lies, from 0 to 1."""
        scale = np.log if self.log else np.asarray
        low, high = scale(self.between)
        return (scale(values) - low) / (high - low)


def _range_or_list(value: object, _: object) -> Range | list[Any]:
    """One message, for the notation that was meant, where a union would give one for each."""
    if isinstance(value, list | tuple) and value:
        return list(value)
    if not isinstance(value, dict | Range):
        raise ValueError("this should be a list of values, or {between: [lowest, highest]}")
    if isinstance(value, dict) and (unknown := value.keys() - Range.model_fields.keys()):
        key = min(unknown)
        raise ValueError(f"a range has no key '{key}'. {suggest(key, Range.model_fields)}")
    return Range.model_validate(value)


Values = Annotated[Range | list[Any], WrapValidator(_range_or_list)]
"""What a fit may try for one setting."""


def checked(model: type, ranges: Mapping[str, Any]) -> dict[str, Values]:
    """Ranges in the config's notation, with `whole` set for each of the model's integers."""
    found = TypeAdapter(dict[str, Values]).validate_python(ranges)
    for name, field in settings_model(model).model_fields.items():
        kinds = set(get_args(field.annotation) or [field.annotation]) - {type(None)}
        if isinstance(values := found.get(name), Range) and kinds == {int}:
            found[name] = Range(between=values.between, log=values.log, whole=True)
    return found


def draw_candidates(ranges: Mapping[str, Values], count: int) -> list[Candidate]:
    """Up to `count` different candidates, from Sobol's (1967) sequence. None of it is random.

    The first two are the lowest and the highest corner, and a larger count only adds to the list.
    If all the settings are lists, the candidates are every combination, whatever the count.
    """
    if not any(isinstance(values, Range) for values in ranges.values()):
        rows: Any = product(*ranges.values())
    else:
        from scipy.stats import qmc  # slow to import

        points = qmc.Sobol(len(ranges), scramble=False).random_base2(math.ceil(math.log2(count)))
        points = np.insert(points, 1, 1.0, axis=0)[:count]
        rows = ([*map(_value, ranges.values(), point)] for point in points.tolist())
    return list({repr(row): dict(zip(ranges, row, strict=True)) for row in rows}.values())


def _value(values: Values, share: float) -> Any:
    if isinstance(values, Range):
        return values.value(share)
    return values[min(int(share * len(values)), len(values) - 1)]


def is_pooled(ranges: Mapping[str, Values], candidates: list[Candidate]) -> bool:
    """Whether the candidates lie close enough to borrow each other's runs."""
    lists = [len(values) for values in ranges.values() if not isinstance(values, Range)]
    return len(candidates) >= FEWEST_POOLED * math.prod(lists)


def spread_out(ranges: Mapping[str, Values], count: int) -> list[Candidate]:
    """True settings to recover: a Latin hypercube, with one in each equal stretch of each range."""
    bits = stream(1, Stream.RESAMPLING)
    shares = np.column_stack([(permutation(bits, count) + 0.5) / count for _ in ranges])
    rows = (map(_value, ranges.values(), point) for point in shares.tolist())
    return [dict(zip(ranges, row, strict=True)) for row in rows]
