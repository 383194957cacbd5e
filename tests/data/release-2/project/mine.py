from collections import Counter
from itertools import pairwise

from learnability import Learner


class Surprise(Learner):
    """It has no state(), so its answers are stored."""

    scale = "negative error"

    def __init__(self, vocabulary, seed):
        self.vocabulary, self.pairs = vocabulary, Counter()

    def learn(self, words):
        self.pairs.update(pairwise(words))

    def familiarity(self, words):
        return -sum(1 - self.next_word([a])[b] for a, b in pairwise(words))

    def next_word(self, words):
        counts = {word: self.pairs[words[-1], word] + 0.5 for word in self.vocabulary}
        return {word: count / sum(counts.values()) for word, count in counts.items()}

    def chunks(self):
        return {" ".join(pair): count for pair, count in self.pairs.items()}
