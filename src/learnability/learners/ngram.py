"""Conditional probabilities between words, by counting: P(Y | X) = count(X, Y) / count(X).

With `order: 2` these are the transitional probabilities of Saffran, Aslin and Newport (1996), and
with `gap: 1` as well, Inoue's non-adjacent ones. Nothing is counted across a pause, and X counts
only where a Y follows it. A context that was never heard makes all words equally likely.
"""

import math
from collections import Counter, defaultdict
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
        self.ngrams: Counter[tuple[int, ...]] = Counter()
        self.contexts: Counter[tuple[int, ...]] = Counter()
        self.followers: defaultdict[tuple[int, ...], set[int]] = defaultdict(set)
        self.vocabulary = list(vocabulary)

    def learn(self, words: list[str]) -> None:
        heard = [self.places[word] for word in words]
        self._count(
            Counter(self._ngrams(self.edge + heard if self.backward else heard + self.edge))
        )

    def familiarity(self, words: list[str]) -> float:
        """It is kept as a ratio of whole numbers, so that equally likely strings tie."""
        ratios = [*map(self._probability, self._ngrams([self.places[word] for word in words]))]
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
        before = words[len(words) - self.span + 1 :] if len(words) >= self.span - 1 else []
        context = tuple(self.places[word] for word in before[: self.order - 1])
        added = self.smoothing
        total = (
            self.contexts[context]
            - self.ngrams.get((*context, PAUSE), 0)
            + added * len(self.places)
        )
        if not total:
            return dict.fromkeys(self.places, 1 / len(self.places))
        chances: dict[str, float] = defaultdict(float)
        if added or len(self.places) <= MOST_LISTED:
            chances = dict.fromkeys(self.places, added / total)
        for place in sorted(self.followers.get(context, ())):
            chances[self.vocabulary[place]] = (self.ngrams[*context, place] + added) / total
        return chances

    def trace(self, words: list[str]) -> np.ndarray | None:
        """What `next_word` would give before each word, were the counts kept up word by word."""
        if self.backward:
            return None
        size = len(self.places)
        counts = np.zeros((len(words), size))
        followers: dict[tuple[int, ...], np.ndarray] = {}
        ngrams = self._ngrams([self.places[word] for word in words])
        for place, ngram in enumerate(ngrams, self.span - 1):
            context = ngram[:-1]
            if context not in followers:
                followers[context] = np.array([self.ngrams[*context, y] for y in range(size)])
            counts[place] = followers[context]
            followers[context][ngram[-1]] += 1
        self.learn(words)
        counts += self.smoothing
        counts[~counts.any(axis=1)] = 1
        return counts / counts.sum(axis=1, keepdims=True)

    def state(self) -> dict[str, Any]:
        rows = [(*ngram, count) for ngram, count in sorted(self.ngrams.items())]
        return {"counts": np.array(rows, np.int64).reshape(-1, self.order + 1)}

    def restore(self, state: dict[str, Any]) -> None:
        self.ngrams, self.contexts, self.followers = Counter(), Counter(), defaultdict(set)
        self._count({tuple(row[:-1]): row[-1] for row in state["counts"].tolist()})

    def learn_array(self, heard: Heard, start: int, stop: int) -> None:
        """Count the n-grams that end from `start` on, and have no pause in their context."""
        words = heard.words(max(start - self.span + 1, 0), stop)
        if self.edge:  # the phase's own edges are as good as pauses
            before = self.edge if start < self.span - 1 else []
            after = self.edge if stop == heard.total else []
            words = np.array([*before, *words, *after], np.int64)
        if len(words) >= self.span:
            windows = np.lib.stride_tricks.sliding_window_view(words, self.span)
            windows = windows[:, ::-1] if self.backward else windows
            windows = windows[(windows[:, : self.span - len(self.edge)] != PAUSE).all(axis=1)]
            columns = windows[:, [*range(self.order - 1), -1]].T.tolist()
            self._count(Counter(zip(*columns, strict=True)))

    def _ngrams(self, words: list[int]) -> list[tuple[int, ...]]:
        """Each is a context, and then the word that it predicts."""
        words = words[::-1] if self.backward else words
        return [
            (*words[first : first + self.order - 1], words[first + self.span - 1])
            for first in range(len(words) - self.span + 1)
        ]

    def _count(self, counts: dict[tuple[int, ...], int]) -> None:
        for ngram, count in counts.items():
            context, word = ngram[:-1], ngram[-1]
            self.ngrams[ngram] = self.ngrams.get(ngram, 0) + count
            self.contexts[context] = self.contexts.get(context, 0) + count
            if word != PAUSE:
                self.followers[context].add(word)

    def _probability(self, ngram: tuple[int, ...]) -> tuple[int, int]:
        """Its numerator and denominator."""
        added, parts = self.smoothing.as_integer_ratio()
        total = self.contexts[ngram[:-1]] * parts + added * len(self.places)
        return (self.ngrams[ngram] * parts + added, total) if total else (1, len(self.places))


MODEL = Ngram
