"""What one lab would have chosen for itself: its fillers, its test words and its orders."""

from dataclasses import replace
from typing import Any

from learnability.inputs.names import natural_order
from learnability.learners.streams import Stream, permutation, stream
from learnability.sequences.language.lexicon import localist
from learnability.sequences.language.strings import StringSet
from learnability.sequences.language.test_sets import TestSet
from learnability.sequences.stimuli import Stimuli

SEED_BLOCK = 1_000_000
"""Replica 3 orders its strings by the seed 3,000,000. Its learners have 3,000,001 and so on."""


class Materials:
    """The same in every condition and reading, so that replica 7 is one lab throughout."""

    def __init__(self, pools: list[dict[str, Any]], replica: int) -> None:
        self.seed, self.pools = replica * SEED_BLOCK, pools
        bits = stream(self.seed, Stream.MATERIALS)
        self.renamed: dict[str, str] = {}
        for pool in pools:
            drawn = (pool["words"][place] for place in permutation(bits, len(pool["words"])))
            self.renamed |= dict(zip(pool["replaced"], drawn, strict=False))

    def stimuli(self, stimuli: Stimuli, own_lexicon: bool) -> Stimuli:
        """With this replica's words and order, and a new lexicon unless the study gave one."""
        tests = {name: self._test(test) for name, test in stimuli.tests.items()}
        lexicon = stimuli.lexicon
        if not own_lexicon:
            lexicon = localist({self.renamed.get(word, word) for word in lexicon.words})
        training = self._renamed(stimuli.training)
        earlier = [replace(each, strings=self._renamed(each.strings)) for each in stimuli.earlier]
        stimuli = replace(stimuli, lexicon=lexicon, training=training, earlier=earlier, tests=tests)
        return replace(stimuli, shuffle=self.seed)

    def drawn(self, stimuli: Stimuli) -> dict[str, dict[str, str]]:
        """The words of each drawn slot, and of each test set that draws some, for the tables."""
        heard = stimuli.training.words().union(*(each.strings.words() for each in stimuli.earlier))
        slots = {
            slot: " ".join(w for w in map(self.renamed.__getitem__, fillers) if w in heard)
            for pool in self.pools
            for slot, fillers in pool["fillers"].items()
        }
        tests = {
            name: " ".join(_words_at(test.grammatical, test.item_choice.position))
            for name, test in stimuli.tests.items()
            if test.item_choice
        }
        return {"slots": slots, "tests": tests}

    def _test(self, test: TestSet) -> TestSet:
        good, bad = self._renamed(test.grammatical), self._renamed(test.ungrammatical)
        if choice := test.item_choice:
            words = _words_at(good, choice.position)
            bits = stream(self.seed, Stream.RESAMPLING)
            dropped = {words[place] for place in permutation(bits, len(words))[choice.words :]}
            good, bad = (_without(strings, choice.position, dropped) for strings in (good, bad))
        return replace(test, grammatical=good, ungrammatical=bad)

    def _renamed(self, strings: StringSet) -> StringSet:
        new = [" ".join(self.renamed.get(w, w) for w in each.split()) for each in strings.strings]
        return replace(strings, strings=new)


def _words_at(strings: StringSet, position: int) -> list[str]:
    words = {word for each in strings.strings for word in each.split()[position - 1 : position]}
    return sorted(words, key=natural_order)


def _without(strings: StringSet, position: int, words: set[str]) -> StringSet:
    return strings.where(lambda each: words.isdisjoint(each.split()[position - 1 : position]))
