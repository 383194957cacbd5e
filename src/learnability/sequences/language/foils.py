"""Making an ungrammatical string from a grammatical one, by a stated rule."""

import hashlib
from collections.abc import Callable, Iterator

import numpy as np

from learnability.learners.streams import Stream, stream

MAX_TRIES = 200


class FoilMaker:
    """Makes foils by one rule.

    `changed` puts another of the `words` in one place, and `swapped` exchanges two words.
    """

    def __init__(self, rule: str, words: list[str], is_legal: Callable[[str], bool]) -> None:
        self.rule, self.words, self.is_legal = rule, words, is_legal
        self.numbers = {word: number for number, word in enumerate(words)}

    def foil(self, string: str, place: int | None) -> str | None:
        """The first change, in a random order, that is not legal. It depends on this string alone.

        With a `place`, which counts from 0, that is the word that changes, or the first of the two.
        """
        own = string.split()
        places = range(len(own)) if place is None else range(len(own))[place : place + 1]
        changes = self._changed if self.rule == "changed" else self._swapped
        for change in changes(own, places, _seed(string)):
            foil = " ".join(change.get(at, word) for at, word in enumerate(own))
            if not self.is_legal(foil):
                return foil
        return None

    def _changed(self, own: list[str], places: range, seed: int) -> Iterator[dict[int, str]]:
        """The changes are numbered by place and then by word, and only those tried are made."""
        counts = [len(self.words) - (own[at] in self.numbers) for at in places]
        for block, number in _tries(counts, seed):
            at = places[block]
            if number >= self.numbers.get(own[at], len(self.words)):
                number += 1  # a word cannot replace itself
            yield {at: self.words[number]}

    def _swapped(self, own: list[str], places: range, seed: int) -> Iterator[dict[int, str]]:
        """The swaps are numbered by their first place, and then by their second."""

        def partners(first: int) -> list[int]:
            return [at for at in range(first + 1, len(own)) if own[at] != own[first]]

        for block, number in _tries([len(partners(first)) for first in places], seed):
            first = places[block]
            second = partners(first)[number]
            yield {first: own[second], second: own[first]}


def _seed(string: str) -> int:
    return int.from_bytes(hashlib.sha256(string.encode()).digest()[:8])


def _tries(counts: list[int], seed: int) -> Iterator[tuple[int, int]]:
    """The start of a random order of things that stand in blocks of these sizes.

    Each is given as its block, and its number within that. The order is that of
    `streams.permutation`: each thing draws a lot, and the lowest come first. Only those are sorted.
    """
    lots = stream(seed, Stream.FOILS).random_raw(sum(counts))
    if not len(lots):
        return
    last = min(MAX_TRIES, len(lots)) - 1
    lowest = np.flatnonzero(lots <= np.partition(lots, last)[last])
    starts = np.cumsum([0, *counts])
    for index in lowest[np.argsort(lots[lowest], kind="stable")][:MAX_TRIES]:
        block = int(np.searchsorted(starts, index, side="right")) - 1
        yield block, int(index - starts[block])


def shifted_pairs(strings: list[str], is_legal: Callable[[str], bool]) -> list[tuple[str, str]]:
    """Each string with each part-word of its length.

    The strings are joined in a ring, and cut again one word later: `a b` and `c d e` give the
    part-words `b c` and `d e a`.
    """
    words = [string.split() for string in strings]
    parts = [[*own[1:], after[0]] for own, after in zip(words, words[1:] + words[:1], strict=True)]
    return [
        (" ".join(own), " ".join(part))
        for own in words
        for part in parts
        if len(part) == len(own) and not is_legal(" ".join(part))
    ]
