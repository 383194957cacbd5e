"""Conditional probabilities between words: Inoue's equation 1, P(Y|X) = P(X, Y) / P(X)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def conditional_probabilities(
    strings: Sequence[Sequence[str]], repeats: Sequence[int], distance: int
) -> dict[tuple[str, str], float]:
    """P(Y|X) for each Y that comes `distance` words after an X within a string.

    X counts only where a word follows it at that distance, so each X's values sum to 1.
    """
    pairs: Counter[tuple[str, str]] = Counter()
    firsts: Counter[str] = Counter()
    for words, count in zip(strings, repeats, strict=True):
        for first, second in zip(words, words[distance:], strict=False):
            pairs[first, second] += count
            firsts[first] += count
    return {pair: count / firsts[pair[0]] for pair, count in pairs.items()}


def stream_probabilities(
    streams: Sequence[np.ndarray], words: Sequence[str], distance: int
) -> dict[tuple[str, str], float]:
    """The same, over streams of places in `words`. Nothing counts across a pause, which is -1."""
    windows = [sliding_window_view(each, distance + 1) for each in streams if len(each) > distance]
    whole = np.concatenate(windows or [np.empty((0, distance + 1), np.int64)])
    first, second = whole[(whole >= 0).all(axis=1)][:, [0, -1]].T
    pairs, counts = np.unique(first * len(words) + second, return_counts=True)
    totals = np.bincount(first)
    return {
        (words[x], words[y]): float(count / totals[x])
        for x, y, count in zip(*np.divmod(pairs, len(words)), counts, strict=True)
    }
