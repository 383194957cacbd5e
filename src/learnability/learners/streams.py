"""Random streams made from raw PCG64 bits, which NumPy promises never to change."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class Stream(IntEnum):
    """What a stream is for. The streams of one seed are independent of each other."""

    WEIGHTS = 0
    ORDER = 1
    TEST_ORDER = 2
    CHAIN = 3
    THETA = 4
    CORPUS = 5
    EXPERIMENT = 6
    RESAMPLING = 7
    MATERIALS = 8
    SCRAMBLE = 9
    GRAMMAR = 10
    HELD_OUT = 11
    FOILS = 12
    LEARNING = 13
    TEST_SAMPLE = 14
    NOVEL_VERBS = 15
    WALK = 24


def stream(seed: int, purpose: Stream) -> np.random.PCG64:
    return np.random.PCG64(np.random.SeedSequence([seed, int(purpose)]))


def uniform(bits: np.random.PCG64, size: int) -> NDArray[np.float64]:
    """Numbers in [0, 1), from one raw draw each."""
    return (bits.random_raw(size) >> np.uint64(11)) * 2.0**-53


def permutation(bits: np.random.PCG64, size: int) -> NDArray[np.intp]:
    """A random order of `size` things, from one raw draw each."""
    return np.argsort(bits.random_raw(size), kind="stable")


class Draws:
    """A learner's random numbers. How many it has used is all that it must save."""

    def __init__(self, seed: int, used: int = 0) -> None:
        self.seed, self.used = seed, used
        self._bits = stream(seed, Stream.LEARNING).advance(used)

    def take(self, size: int) -> NDArray[np.float64]:
        self.used += size
        return uniform(self._bits, size)
