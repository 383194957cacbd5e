"""The endless stream of words that a network hears.

Any stretch of it follows from the seed and the sweep number, so a run that stops has no random
state to save.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from learnability.learners.streams import Stream, stream, uniform

Order = Literal["shuffled", "cyclic", "blocked", "reshuffled", "no_repeats", "as_listed"]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Schedule:
    """The strings of one epoch, and their order.

    shuffled: one random order, repeated. reshuffled: a new random order each epoch.
    blocked: frame by frame. cyclic: the frames take turns, until each has run out of tokens.
    In those two, each frame goes round its types. no_repeats: one random order, repeated, with no
    string twice running. as_listed: round and round `listed`, or else the types.
    """

    strings: list[list[int]]  # the words of each type of string, with any pause
    repeats: list[int]  # tokens of each type in an epoch
    frames: list[int]  # the frame of each type
    order: Order
    reset_context: bool  # before each string
    seed: int
    listed: Sequence[int] = ()
    per_sentence: int = 1  # the pause follows only every so many strings, and the epoch's last
    phase: int = 0  # each phase has its own random order
    scrambled: bool = False  # the words change places anew in each epoch, but the pauses stay
    pause: int | None = None

    def __post_init__(self) -> None:
        if self.order not in get_args(Order):
            raise ValueError(f"The order is one of {get_args(Order)}, not {self.order!r}.")
        if not len(self.strings) == len(self.repeats) == len(self.frames):
            raise ValueError("Each string needs one number of repeats and one frame.")
        if not self._lengths.all() or min(self.repeats, default=0) < 0 or not sum(self.repeats):
            raise ValueError("An epoch needs strings, with no empty one and no negative repeats.")

    @cached_property
    def sweeps_per_epoch(self) -> int:
        pauses = -(-len(self._tokens) // self.per_sentence)
        return int(self._lengths @ np.array(self.repeats)) - len(self._tokens) + pauses

    def string_order(self, epoch: int) -> Indices:
        """The type of each string in an epoch. Epochs count from 0."""
        return self._string_orders(epoch, 1)

    def words(self, epoch: int, epochs: int) -> tuple[Indices, Indices, NDArray[np.bool_]]:
        """For each sweep of some whole epochs: its word, the next word, and whether it resets."""
        if self.scrambled:
            return self._scrambled_words(epoch, epochs)
        types = self._string_orders(epoch, epochs + 1)[: epochs * len(self._tokens) + 1]
        lengths = self._lengths[types]
        if self.per_sentence > 1:
            count = np.arange(len(types)) % len(self._tokens) + 1
            lengths -= (count % self.per_sentence != 0) & (count != len(self._tokens))
        onsets = np.cumsum(lengths) - lengths
        sweeps = epochs * self.sweeps_per_epoch
        places = np.repeat(self._onsets[types] - onsets, lengths)[: sweeps + 1]
        places += np.arange(sweeps + 1)
        words = self._words[places]
        resets = np.zeros(sweeps, dtype=np.bool_)
        if self.reset_context:
            resets[onsets[:-1]] = True
        return words[:-1], words[1:], resets

    def _scrambled_words(
        self, epoch: int, epochs: int
    ) -> tuple[Indices, Indices, NDArray[np.bool_]]:
        words, _, resets = replace(self, scrambled=False).words(epoch, epochs + 1)
        words, sweeps = words.copy(), epochs * self.sweeps_per_epoch
        spoken = words[words != self.pause].reshape(epochs + 1, -1)
        bits = self._bits(Stream.SCRAMBLE).advance(int(epoch) * spoken.shape[1])
        moves = np.argsort(bits.random_raw(spoken.shape), axis=1, kind="stable")
        words[words != self.pause] = np.take_along_axis(spoken, moves, axis=1).ravel()
        return words[:sweeps], words[1 : sweeps + 1], resets[:sweeps]

    def _bits(self, purpose: Stream) -> np.random.PCG64:
        return _bits(self.seed, purpose, self.phase)

    def _string_orders(self, epoch: int, epochs: int) -> Indices:
        if self.order == "reshuffled":
            return self._shuffles(epoch, epochs)
        return np.tile(self._fixed_order, epochs)

    def _shuffles(self, epoch: int, epochs: int) -> Indices:
        """Sort each epoch's tokens by one raw draw each.

        The type replaces the draw's lowest bits. Keys then tie only between tokens of one type,
        so NumPy's fastest sort gives the same order on every CPU.
        """
        bits = self._bits(Stream.ORDER).advance(int(epoch) * len(self._tokens))
        low = np.uint64(2 ** len(self.strings).bit_length() - 1)
        keys = bits.random_raw((epochs, len(self._tokens))) & ~low | self._tokens.view(np.uint64)
        keys.sort(axis=1)
        return (keys & low).view(np.int64).ravel()

    @cached_property
    def _fixed_order(self) -> Indices:
        if self.order == "shuffled":
            return self._shuffles(0, 1)
        if self.order == "no_repeats":
            # With few types, drawing for a block of seeds takes little longer than for one.
            block = max(1, 128 // len(self.repeats))
            place = self.seed % block
            seeds = range(self.seed - place, self.seed - place + block)
            return _without_repeats(tuple(self.repeats), seeds, self.phase)[place]
        if self.order == "as_listed" and self.listed:
            return np.resize(np.array(self.listed, np.int64), len(self._tokens))
        frames = np.array(self.frames) * (self.order != "as_listed")
        blocked = self._tokens[np.lexsort((_turns(self._tokens), frames[self._tokens]))]
        if self.order == "blocked":
            return blocked
        return blocked[np.argsort(_turns(frames[blocked]), kind="stable")]

    @cached_property
    def _tokens(self) -> Indices:
        return np.repeat(np.arange(len(self.strings), dtype=np.int64), self.repeats)

    @cached_property
    def _lengths(self) -> Indices:
        return np.array([len(string) for string in self.strings], dtype=np.int64)

    @cached_property
    def _onsets(self) -> Indices:
        return np.cumsum(self._lengths) - self._lengths

    @cached_property
    def _words(self) -> Indices:
        return np.array([word for string in self.strings for word in string], dtype=np.int64)


def _bits(seed: int, purpose: Stream, phase: int) -> np.random.PCG64:
    bits = stream(seed, purpose)
    return bits.jumped(phase) if phase else bits


@lru_cache(maxsize=32)  # the learners of a study share each seed's order
def _without_repeats(repeats: tuple[int, ...], seeds: range, phase: int) -> Indices:
    """For each seed, an order in which no type follows itself, even from its end to its start.

    No type may fill over half of it.

    Drawn in proportion to what is left, common types would pile up at the end, since each must
    sit out a turn. A type with a share w of the weights is drawn at a rate in proportion to
    w(1 - w), so each step brings the weights nearer to those for which that is what is left.
    """
    tokens, rows = sum(repeats), np.arange(len(seeds))
    draws = np.array([uniform(_bits(seed, Stream.ORDER, phase), tokens) for seed in seeds])
    left, order = (
        np.tile(np.array(repeats, float), (len(seeds), 1)),
        np.empty(draws.shape, np.int64),
    )
    shares = left / tokens
    for step in range(tokens):
        weights = left / np.maximum(1 - shares, 1e-9)
        shares = weights / weights.cumsum(axis=1)[:, -1:]
        if step:
            needed = 2 * left - 1  # the places that each type's tokens need, with the gaps between
            needed[rows, order[:, 0]] += left[rows, order[:, 0]] > 0
            weights[rows, order[:, step - 1]] = 0
            urgent = (needed >= tokens - step) & (weights > 0)
            weights = np.where(urgent.any(axis=1, keepdims=True), urgent, weights)
        bounds = weights.cumsum(axis=1)
        order[:, step] = (bounds <= draws[:, step, None] * bounds[:, -1:]).sum(axis=1)
        left[rows, order[:, step]] -= 1
    return order


def _turns(ascending: Indices) -> Indices:
    """How many equal items come before each: 4 4 4 7 7 gives 0 1 2 0 1."""
    return np.arange(len(ascending)) - np.searchsorted(ascending, ascending)
