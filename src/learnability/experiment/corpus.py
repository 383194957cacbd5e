"""The training sentences in order, by the rules of Hsu & Griffiths (2009, section 4.2).

There is a grammatical and an ungrammatical chain. In each, verbs come in cycles that are
shuffled afresh, and each verb cycles in the same way through its structures and the pairs of
animals. The ungrammatical chain is then woven evenly into the grammatical one.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple, TypeVar

import numpy as np

from learnability.experiment.materials import ANIMALS, count_trials
from learnability.learners.streams import permutation, uniform
from learnability.verbs.counts import Counts

MAX_SENTENCES = 100_000
"""A table with more sentences than this gets no corpus. The models need only its counts."""

ANIMAL_PAIRS = list(permutations(ANIMALS, 2))

T = TypeVar("T")


class Sentence(NamedTuple):
    verb: str
    structure: str
    grammatical: bool
    subject: str
    object: str


def make_corpus(counts: Counts, bits: np.random.PCG64) -> list[Sentence]:
    """Every sentence of the table, once for each time that it is counted."""
    good = _chain(counts, True, bits)
    bad = _chain(counts, False, bits)
    # One ungrammatical sentence falls anywhere in each of these equal parts: for the
    # paper's 72 and 24, among every three grammatical ones.
    total = count_trials(counts)
    edges = [index * total // len(bad) for index in range(len(bad) + 1)] if bad else []
    places = {
        start + int(chance * (end - start))
        for (start, end), chance in zip(pairwise(edges), uniform(bits, len(bad)), strict=True)
    }
    grammatical, ungrammatical = iter(good), iter(bad)
    return [next(ungrammatical if place in places else grammatical) for place in range(total)]


def spread(things: Sequence[T], times: Sequence[int], bits: np.random.PCG64) -> list[T]:
    """Each thing so many times, in a random order that spreads it evenly from start to end.

    A thing that comes 3 times falls at random in the first third, again in the second, and again
    in the last. When all the numbers are equal, that gives cycles, each shuffled afresh.
    """
    turns = [(thing, k, n) for thing, n in zip(things, times, strict=True) for k in range(n)]
    chances = uniform(bits, len(turns))
    moments = [(k + chance) / n for (_, k, n), chance in zip(turns, chances, strict=True)]
    return [turns[index][0] for index in np.argsort(moments, kind="stable")]


def shuffled(things: Sequence[T], bits: np.random.PCG64) -> list[T]:
    return [things[index] for index in permutation(bits, len(things))]


def cycles(things: Sequence[T], bits: np.random.PCG64) -> Iterator[T]:
    """The things without end, shuffled afresh each time round."""
    while True:
        yield from shuffled(things, bits)


def _chain(counts: Counts, grammatical: bool, bits: np.random.PCG64) -> list[Sentence]:
    table = counts.grammatical if grammatical else counts.ungrammatical
    structures = {
        verb: iter(spread(counts.structures, row, bits))
        for verb, row in zip(counts.verbs, table, strict=True)
    }
    pairs = {verb: cycles(ANIMAL_PAIRS, bits) for verb in counts.verbs}
    return [
        Sentence(verb, next(structures[verb]), grammatical, *next(pairs[verb]))
        for verb in spread(counts.verbs, [sum(row) for row in table], bits)
    ]
