"""A learner's state is arrays by name. Names with a slash make groups, such as `weights/bias`."""

from typing import Any

import numpy as np


def group(arrays: dict[str, Any], name: str) -> dict[str, Any]:
    """The arrays in one group, by their names within it."""
    return {k.removeprefix(f"{name}/"): v for k, v in arrays.items() if k.startswith(f"{name}/")}


def in_group(name: str, arrays: dict[str, Any]) -> dict[str, Any]:
    return {f"{name}/{key}": value for key, value in arrays.items()}


def joined(kept: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """Many runs' arrays of one name, end to end, since a file is slow to hold many small ones.

    `NAME/values` has the values, and `NAME/shapes` a row for each array: its owner and its shape.
    """
    arrays = {}
    for name in sorted({name for own in kept for name in own}):
        having = [(number, own[name]) for number, own in enumerate(kept) if name in own]
        arrays[f"{name}/values"] = np.concatenate([array.ravel() for _, array in having])
        arrays[f"{name}/shapes"] = np.array([(n, *array.shape) for n, array in having], np.int64)
    return arrays


def separated(arrays: dict[str, np.ndarray], count: int) -> list[dict[str, np.ndarray]]:
    """The arrays of each of the `count` runs that were `joined`."""
    kept: list[dict[str, np.ndarray]] = [{} for _ in range(count)]
    for name in (each.removesuffix("/shapes") for each in arrays if each.endswith("/shapes")):
        values, shapes = arrays[f"{name}/values"], arrays[f"{name}/shapes"]
        parts = np.split(values, shapes[:, 1:].prod(axis=1).cumsum()[:-1])
        for (number, *shape), part in zip(shapes.tolist(), parts, strict=True):
            kept[number][name] = part.reshape(shape)
    return kept
