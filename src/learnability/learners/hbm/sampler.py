"""Slice sampling (Neal, 2003) of alpha and beta, with theta integrated out.

The chain moves the logs of the pseudocounts, alpha * beta_k. A step updates each of them in turn,
and then all together, which changes alpha alone. So it mixes well whether the data pin down
alpha, beta or both. The slices' widths are learned during warm-up, and then fixed.

Every compiled function is in this file, because numba's cache misses edits to any other.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from learnability.learners.hbm import WARMUP
from learnability.learners.streams import Stream, stream, uniform

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_WIDTH_IN_JUMPS = 7.0  # about six standard deviations of a normal target
_LEAP_EVERY, _LEAP_WIDTH = 8, 40.0  # a vague prior can give alpha a second, distant mode
_HEAD = 8  # factors of a rising factorial taken one by one; Stirling's series gives the rest
_WORD = 2**64


@dataclass(frozen=True)
class Prior:
    """alpha ~ Exponential(alpha_rate), and beta ~ symmetric Dirichlet(beta_concentration)."""

    alpha_rate: float
    beta_concentration: float


@dataclass(frozen=True)
class ChainState:
    """All that a chain needs to carry on."""

    step: Integers
    """Steps taken, warm-up included. A scalar array."""
    log_pseudocounts: Floats
    widths: Floats
    """Of the slice for each structure, and last for alpha."""
    random: NDArray[np.uint64]
    """PCG64's state and increment, as two words each."""


class _Tally(NamedTuple):
    """The counts, with verbs that share a count taken together.

    There is a row for each structure, and a last one for the verbs' totals.
    """

    above: Floats
    """above[row, j] verbs have a count over j, for j up to _HEAD."""
    starts: Integers
    """Where each row's entries start in `excess` and `verbs`."""
    excess: Floats
    """The distinct counts over _HEAD, less _HEAD."""
    verbs: Floats
    """How many verbs have each of those counts."""


def start(counts: Integers, prior: Prior, seed: int, chain: int) -> ChainState:
    """A starting point of the chain's own, spread more widely than the posterior is."""
    structures = np.shape(counts)[1]
    bits = stream(seed, Stream.CHAIN).jumped(chain)
    log_alpha = 6 * uniform(bits, 1) - 3 - math.log(max(prior.alpha_rate, 1.0))
    log_beta = 4 * uniform(bits, structures) - 2 - math.log(structures)
    return ChainState(
        np.array(0, np.int64), log_alpha + log_beta, np.ones(structures + 1), _words(bits)
    )


def advance(
    state: ChainState, counts: Integers, prior: Prior, steps: int
) -> tuple[ChainState, Floats, Floats]:
    """Take more steps. Give the new state, and alpha and beta at each step after warm-up.

    However a chain's steps are divided among calls, its draws have the same bits.
    """
    first, last = int(state.step), int(state.step) + steps
    position, widths = np.array(state.log_pseudocounts), np.array(state.widths)
    bits = _bits(state.random)
    draws = max(last - max(first, WARMUP), 0)
    alpha, beta = np.empty(draws), np.empty((draws, len(position)))
    priors = float(prior.alpha_rate), float(prior.beta_concentration)
    random = np.random.Generator(bits)
    _run(position, widths, first, last, _tally(np.asarray(counts)), priors, random, alpha, beta)
    return ChainState(np.array(last, np.int64), position, widths, _words(bits)), alpha, beta


def _words(bits: np.random.PCG64) -> NDArray[np.uint64]:
    inner = bits.state["state"]
    return np.array([*divmod(inner["state"], _WORD), *divmod(inner["inc"], _WORD)], np.uint64)


def _bits(words: NDArray[np.uint64]) -> np.random.PCG64:
    state, increment = (int(high) * _WORD + int(low) for high, low in words.reshape(2, 2))
    bits = np.random.PCG64(0)
    bits.state = {**bits.state, "state": {"state": state, "inc": increment}}
    return bits


def _tally(counts: Integers) -> _Tally:
    rows = np.vstack([counts.T, counts.sum(axis=1)])
    above = np.stack([(rows > j).sum(axis=1) for j in range(_HEAD + 1)], axis=1)
    distinct = [np.unique(row[row > _HEAD] - _HEAD, return_counts=True) for row in rows]
    starts = np.cumsum([0, *(len(values) for values, _ in distinct)])
    excess, verbs = (np.concatenate(part).astype(float) for part in zip(*distinct, strict=True))
    return _Tally(np.ascontiguousarray(above, float), starts, excess, verbs)


@njit(cache=True, error_model="numpy")
def _stirling(x: float) -> float:
    """log Gamma(x) less Stirling's formula, to within 1e-11 from x = 8 up."""
    r = 1 / x
    s = r * r
    return r * (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680))))


@njit(cache=True, error_model="numpy", forceinline=True)
def _log_rising(tally: _Tally, row: int, a: float, log_a: float) -> float:
    """The sum over verbs of log Gamma(a + count) - log Gamma(a).

    Unlike that difference, this stays accurate when a is huge or has underflowed to 0.
    """
    total, product = tally.above[row, 0] * log_a, 1.0
    if tally.above[row, 1] == 0:
        return total
    for j in range(1, _HEAD):  # logs are the main cost, so factors with one exponent share one
        product *= a + j
        if j == _HEAD - 1 or tally.above[row, j + 1] != tally.above[row, j]:
            total += tally.above[row, j] * math.log(product)
            product = 1.0
    b = a + _HEAD
    log_b = math.log(b)
    for i in range(tally.starts[row], tally.starts[row + 1]):
        d = tally.excess[i]
        # The first form is faster, and the second keeps its digits when b is huge.
        growth = math.log(b + d) - log_b if b < 1e3 else math.log1p(d / b)
        total += tally.verbs[i] * ((b + d - 0.5) * growth + d * (log_b - 1) + _stirling(b + d))
    return total - tally.above[row, _HEAD] * _stirling(b)


@njit(cache=True, error_model="numpy", forceinline=True)
def _log_density(
    position: Floats, moved: range, shift: float, others: float, tally: _Tally, prior: tuple
) -> float:
    """The log posterior, up to a constant, with the `moved` log pseudocounts shifted.

    `others` is the sum of the pseudocounts that stay. The Jacobian is included.
    """
    rate, concentration = prior
    structures = len(position)
    alpha, density = others, 0.0
    for k in moved:
        log_a = position[k] + shift
        a = math.exp(log_a)
        alpha += a
        density += concentration * log_a + _log_rising(tally, k, a, log_a)
    if not 1e-300 < alpha < 1e40:
        return -math.inf
    log_alpha = math.log(alpha)
    density += (1 - structures * concentration) * log_alpha - rate * alpha
    return density - _log_rising(tally, structures, alpha, log_alpha)


@njit(cache=True, error_model="numpy")
def _slice(
    position: Floats,
    moved: range,
    width: float,
    tally: _Tally,
    prior: tuple,
    random: np.random.Generator,
) -> float:
    """Shift the `moved` log pseudocounts together, by Neal's shrinkage. Give the distance."""
    others = 0.0
    for k in range(len(position)):
        if not moved.start <= k < moved.stop:
            others += math.exp(position[k])
    level = _log_density(position, moved, 0.0, others, tally, prior) + math.log(1 - random.random())
    low = -width * random.random()
    high = low + width
    for _ in range(200):  # by then the interval has shrunk to the present point
        shift = low + (high - low) * random.random()
        if _log_density(position, moved, shift, others, tally, prior) >= level:
            for k in moved:
                position[k] += shift
            return abs(shift)
        if shift < 0:
            low = shift
        else:
            high = shift
    return 0.0


@njit(cache=True, error_model="numpy")
def _run(
    position: Floats,
    widths: Floats,
    first: int,
    last: int,
    tally: _Tally,
    prior: tuple,
    random: np.random.Generator,
    alpha: Floats,
    beta: Floats,
) -> None:
    structures = len(position)
    for step in range(first, last):
        for k in range(structures + 1):
            moved = range(k, k + 1) if k < structures else range(structures)
            jump = _slice(position, moved, widths[k], tally, prior, random)
            if step < WARMUP:  # follow the jumps closely at first, and then average them
                gain = 1 / (10 + max(step - WARMUP // 2, 0))
                widths[k] += gain * (_WIDTH_IN_JUMPS * jump - widths[k])
        if step % _LEAP_EVERY == 0:
            _slice(position, range(structures), _LEAP_WIDTH, tally, prior, random)
        if step >= WARMUP:
            draw = step - max(first, WARMUP)
            total = 0.0
            for k in range(structures):
                beta[draw, k] = math.exp(position[k])
                total += beta[draw, k]
            alpha[draw] = total
            for k in range(structures):
                beta[draw, k] /= total
