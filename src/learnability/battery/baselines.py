"""A learner that knows nothing of order, to show which tests can be passed without it."""

import math
from collections import Counter

from learnability.learners.contract import Learner


class RareWords(Learner):
    version = "1"
    description = (
        "A baseline that knows no order, and only likes the syllables that it heard least."
    )
    scale = "weight"
    seconds_per_word, megabytes = 1e-6, 200

    def __init__(self, vocabulary: list[str], seed: int) -> None:
        self.counts: Counter[str] = Counter()

    def learn(self, words: list[str]) -> None:
        self.counts.update(words)

    def familiarity(self, words: list[str]) -> float:
        return math.fsum(1 / (1 + self.counts[word]) for word in words) / len(words)
