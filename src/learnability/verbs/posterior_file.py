"""posterior.nc: all chains in one netCDF-4 file that ArviZ opens.

Theta is written and read a few verbs at a time, so that memory does not grow with the table.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO

import h5netcdf
import h5py
import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 1
MAX_THETA_VALUES, MIN_DRAWS = 10_000_000, 200
_BLOCK_VALUES = 1_000_000
_DIMENSIONS = ("chain", "draw", "verb", "structure")


@dataclass(frozen=True)
class Posterior:
    """All of the file but theta."""

    verbs: list[str]
    structures: list[str]
    draws: NDArray[np.int64]
    """The iterations that were kept, counted from 0 at the end of warm-up."""
    alpha: NDArray[np.float64]
    """By chain and draw."""
    beta: NDArray[np.float64]
    """By chain, draw and structure."""
    attributes: Mapping[str, str | int]

    def verb_blocks(self) -> list[slice]:
        """Runs of verbs whose theta fits in memory with ease."""
        size = max(_BLOCK_VALUES // self.beta.size, 1)
        return [
            slice(first, min(first + size, len(self.verbs)))
            for first in range(0, len(self.verbs), size)
        ]


def thinning(chains: int, iterations: int, cells: int) -> int:
    """Keep every nth draw: about MAX_THETA_VALUES values of theta, but at least MIN_DRAWS draws."""
    draws = chains * iterations
    return max(min(math.ceil(draws * cells / MAX_THETA_VALUES), draws // MIN_DRAWS), 1)


def write_posterior(raw: IO[bytes], posterior: Posterior, theta: Iterable[NDArray]) -> None:
    """`theta` gives an array (chain, draw, verb, structure) for each of the verb blocks."""
    coordinates = {
        "chain": np.arange(1, len(posterior.alpha) + 1),
        "draw": posterior.draws,
        "verb": np.array(posterior.verbs, h5py.string_dtype()),
        "structure": np.array(posterior.structures, h5py.string_dtype()),
    }
    with h5netcdf.File(raw, "w") as file:
        group = file.create_group("posterior")
        for holder in (file, group):  # ArviZ shows the group's
            holder.attrs.update({"format_version": FORMAT_VERSION, **posterior.attributes})
        group.dimensions = {name: len(values) for name, values in coordinates.items()}
        for name, values in coordinates.items():
            group.create_variable(name, (name,), data=values)
        group.create_variable("alpha", ("chain", "draw"), data=posterior.alpha)
        group.create_variable("beta", ("chain", "draw", "structure"), data=posterior.beta)
        stored = group.create_variable("theta", _DIMENSIONS, np.float32)
        for verbs, block in zip(posterior.verb_blocks(), theta, strict=True):
            stored[:, :, verbs] = block.astype(np.float32)


def read_posterior(raw: IO[bytes]) -> Posterior:
    """All of posterior.nc but theta."""
    with h5py.File(raw, "r") as file:
        group = file["posterior"]
        verbs, structures = (list(group[name].asstr()) for name in ("verb", "structure"))
        draws, alpha, beta = (group[name][()] for name in ("draw", "alpha", "beta"))
        return Posterior(verbs, structures, draws, alpha, beta, dict(group.attrs))


def read_theta(raw: IO[bytes]) -> Iterator[NDArray[np.float64]]:
    """Theta for each of the verb blocks in turn."""
    blocks = read_posterior(raw).verb_blocks()
    with h5py.File(raw, "r") as file:
        for verbs in blocks:
            yield file["posterior/theta"][:, :, verbs].astype(np.float64)
