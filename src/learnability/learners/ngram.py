"""Conditional probabilities between words, by counting: P(Y | X) = count(X, Y) / count(X).

With `order: 2` these are the transitional probabilities of Saffran, Aslin and Newport (1996), and
with `gap: 1` as well, Inoue's non-adjacent ones. Nothing is counted across a pause, and X counts
only where a Y follows it. A context that was never heard makes all words equally likely.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import starmap
from typing import Any, Literal

import numpy as np

from learnability.learners.contract import Learner
from learnability.learners.heard import PAUSE, Heard

MOST_LISTED = 500
"""In a larger vocabulary, `next_word` leaves out the words that have no chance."""


class Ngram(Learner):
    version = "1"
    citation = "Saffran, Aslin & Newport (1996), Science, 274, 1926-1928"
    description = "Counts which word follows which."
    ranges = {
        "order": [2, 3],
        "gap": [0, 1],
        "smoothing": {"between": [0.01, 10], "log": True},
        "combine": ["product", "mean"],
        "count_pauses": [False, True],
    }
    scale = "probability"
    seconds_per_word, megabytes = 1e-6, 200

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        order: int = 2,
        direction: Literal["forward", "backward"] = "forward",
        gap: int = 0,
        smoothing: float = 0.0,
        combine: Literal["product", "mean"] = "product",
        count_pauses: bool = False,
    ) -> None:
        """
        order: the words in an n-gram, so 2 predicts a word from one other.
        direction: whether a word is predicted from those before it, or those after it.
        gap: the words skipped between the context and the predicted word.
        smoothing: added to the count of every word in every context.
        combine: how a string's probabilities make its familiarity.
        count_pauses: whether X also counts where a pause follows it in place of a Y, as in Frank,
            Goldwater, Griffiths and Tenenbaum (2010).
        """
        if order < 1 or gap < 0 or smoothing < 0:
            raise ValueError("order should be at least 1, and gap and smoothing at least 0.")
        if order == 1 and (gap or count_pauses):
            raise ValueError("a gap, or count_pauses, needs an order of at least 2.")
        self.edge = [PAUSE] if count_pauses else []
        self.uses_length = count_pauses and direction == "forward"  # the end counts as a pause
        self.places = {word: place for place, word in enumerate(vocabulary)}
        self.order, self.span, self.backward = order, order + gap, direction == "backward"
        self.smoothing, self.combine = float(smoothing), combine
        self.counts: defaultdict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
        """For each context, how often each word has followed it."""
        self.totals: dict[tuple[int, ...], int] = {}
        self.vocabulary = list(vocabulary)

    def learn(self, words: list[str]) -> None:
        heard = [self.places[word] for word in words]
        ngrams = self._ngrams(self.edge + heard if self.backward else heard + self.edge)
        self._count((context, word, 1) for context, word in ngrams)

    def familiarity(self, words: list[str]) -> float:
        """It is kept as a ratio of whole numbers, so that equally likely strings tie."""
        ratios = [*starmap(self._probability, self._ngrams([self.places[word] for word in words]))]
        if not ratios:  # the string is shorter than one n-gram
            return 1 / len(self.places)
        above, below = zip(*ratios, strict=True)
        if self.combine == "product":
            return math.prod(above) / math.prod(below)
        common = math.lcm(*below)
        return sum(a * (common // b) for a, b in ratios) / (common * len(ratios))

    def next_word(self, words: list[str]) -> dict[str, float] | None:
        if self.backward:
            return None
        first = len(words) - self.span + 1
        before = words[first : first + self.order - 1] if first >= 0 else []
        context = tuple([self.places[word] for word in before])
        counts, added, size = self.counts.get(context, {}), self.smoothing, len(self.places)
        total = self.totals.get(context, 0) - counts.get(PAUSE, 0) + added * size
        if not total:
            return dict.fromkeys(self.places, 1 / size)
        chances: dict[str, float]
        if added or size <= MOST_LISTED:
            chances = dict.fromkeys(self.places, added / total)
        else:
            chances = defaultdict(float)
        for place in sorted(counts):
            if place != PAUSE:
                chances[self.vocabulary[place]] = (counts[place] + added) / total
        return chances

    def trace(self, words: list[str]) -> np.ndarray | None:
        """What `next_word` would give before each word, were the counts kept up word by word."""
        if self.backward:
            return None
        size = len(self.places)
        counts = np.zeros((len(words), size))
        followers: dict[tuple[int, ...], np.ndarray] = {}
        ngrams = self._ngrams([self.places[word] for word in words])
        for place, (context, word) in enumerate(ngrams, self.span - 1):
            if context not in followers:
                known = self.counts.get(context, {})
                followers[context] = np.array([known.get(y, 0) for y in range(size)])
            counts[place] = followers[context]
            followers[context][word] += 1
        self.learn(words)
        counts += self.smoothing
        counts[~counts.any(axis=1)] = 1
        return counts / counts.sum(axis=1, keepdims=True)

    def state(self) -> dict[str, Any]:
        rows: list[int] = []
        for context, counts in sorted(self.counts.items()):
            for pair in sorted(counts.items()):
                rows += context + pair
        return {"counts": np.array(rows, np.int64).reshape(-1, self.order + 1)}

    def restore(self, state: dict[str, Any]) -> None:
        self.counts, self.totals = defaultdict(dict), {}
        self._count_rows(state["counts"])

    def learn_array(self, heard: Heard, start: int, stop: int) -> None:
        """Count the n-grams that end from `start` on, and have no pause in their context."""
        words = heard.words(max(start - self.span + 1, 0), stop)
        if self.edge:  # the phase's own edges are as good as pauses
            before = self.edge if start < self.span - 1 else []
            after = self.edge if stop == heard.total else []
            words = np.array([*before, *words, *after], np.int64)
        if (size := len(words) - self.span + 1) > 0:
            columns = np.array([words[first : first + size] for first in range(self.span)])
            columns = columns[::-1] if self.backward else columns
            is_whole = (columns[: self.span - len(self.edge)] != PAUSE).all(axis=0)
            self._count_rows(_tally(columns[[*range(self.order - 1), -1]].compress(is_whole, 1)))

    def _ngrams(self, words: list[int]) -> list[tuple[tuple[int, ...], int]]:
        """Each is a context, and the word that it predicts."""
        words = words[::-1] if self.backward else words
        return [
            (tuple(words[first : first + self.order - 1]), word)
            for first, word in enumerate(words[self.span - 1 :])
        ]

    def _count(self, ngrams: Iterable[tuple[tuple[int, ...], int, int]]) -> None:
        for context, word, count in ngrams:
            counts = self.counts[context]
            counts[word] = counts.get(word, 0) + count
            self.totals[context] = self.totals.get(context, 0) + count

    def _count_rows(self, rows: np.ndarray) -> None:
        """Each row is an n-gram and its count."""
        contexts = map(tuple, rows[:, :-2].tolist())
        self._count(zip(contexts, *rows[:, -2:].T.tolist(), strict=True))

    def _probability(self, context: tuple[int, ...], word: int) -> tuple[int, int]:
        """Its numerator and denominator."""
        added, parts = self.smoothing.as_integer_ratio()
        count = self.counts.get(context, {}).get(word, 0)
        total = self.totals.get(context, 0) * parts + added * len(self.places)
        return (count * parts + added, total) if total else (1, len(self.places))


def _tally(columns: np.ndarray) -> np.ndarray:
    """A row for each different column, which ends in how often that occurs."""
    columns = columns.take(np.lexsort(columns), axis=1)
    is_edge = np.ones(columns.shape[1] + 1, bool)
    is_edge[1:-1] = (columns[:, 1:] != columns[:, :-1]).any(axis=0)
    edges = is_edge.nonzero()[0]
    return np.concatenate([columns.take(edges[:-1], axis=1), [edges[1:] - edges[:-1]]]).T


MODEL = Ngram
