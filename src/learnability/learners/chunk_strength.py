"""Chunk strength (Knowlton & Squire, 1994): how often a string's fragments were heard.

A string's familiarity is the mean, over its pairs and triples of adjacent words, of the number of
times that each was heard. It is the usual baseline for a Reber grammar. Anchor strength counts only
the fragments that begin or end a string, and only where they began or ended one in training.

A string that is shorter than the shortest fragment has a strength of 0.
"""

from collections import Counter

from learnability.learners.heard import PAUSE
from learnability.learners.remembering import Remembering


class ChunkStrength(Remembering):
    version = "1"
    citation = (
        "Knowlton & Squire (1994), Journal of Experimental Psychology: Learning, Memory, and "
        "Cognition, 20, 79-91"
    )
    description = "Counts how often a string's pairs and triples were heard."
    ranges = {"shortest": [1, 2], "longest": [2, 3, 4, 5], "anchored": [False, True]}
    scale = "weight"
    most_words = 2_000_000

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        shortest: int = 2,
        longest: int = 3,
        anchored: bool = False,
    ) -> None:
        """
        shortest, longest: the words in a fragment.
        anchored: whether to give anchor strength.
        """
        if not 1 <= shortest <= longest:
            raise ValueError("shortest is at least 1, and longest is at least shortest.")
        super().__init__(vocabulary)
        self.shortest, self.longest, self.anchored = shortest, longest, anchored

    def familiarity(self, words: list[str]) -> float:
        string, fragments = [self.places[word] for word in words], []
        for length in range(self.shortest, min(self.longest, len(string)) + 1):
            if self.anchored:
                fragments += [(PAUSE, *string[:length]), (*string[-length:], PAUSE)]
            else:
                fragments += _fragments(string, length)
        counts = [self._counts(len(fragment))[fragment] for fragment in fragments]
        return sum(counts) / len(counts) if counts else 0.0

    def _counts(self, length: int) -> Counter[tuple[int, ...]]:
        if length not in self.worked_out:
            self.worked_out[length] = Counter(_fragments(self.stream().tolist(), length))
        return self.worked_out[length]


def _fragments(words: list[int], length: int) -> list[tuple[int, ...]]:
    return list(zip(*(words[first:] for first in range(length)), strict=False))


MODEL = ChunkStrength
