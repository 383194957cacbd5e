"""A test set as the words that a learner hears, and the places that are scored."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from learnability.learners.schedule import Schedule
from learnability.learners.streams import Stream, permutation, stream
from learnability.sequences.language.strings import place_in
from learnability.sequences.language.test_sets import TestSet

if TYPE_CHECKING:
    from learnability.sequences.stimuli import Stimuli


CHARACTERS_AT_ONCE = 2_000_000
"""Of a table that has a row for each item."""

Prompts = dict[tuple[str, ...], list[tuple[int, str, frozenset[str]]]]
"""For the first words of a string: each item that follows them, its word, and all the words that
ever stand at its position."""


class StreamPart(NamedTuple):
    """Part of a stream of test strings."""

    words: np.ndarray
    starts: np.ndarray
    """Whether each word starts a string."""
    scored: np.ndarray
    """The places in `words` after which the prediction is scored."""
    items: np.ndarray
    """The item for each of those."""


class Items:
    """An item is a string and a scored position in it. The arrays have an entry for each."""

    def __init__(self, stimuli: "Stimuli", test: TestSet) -> None:
        good, bad = test.grammatical, test.ungrammatical
        self.stimuli, self.test = stimuli, test
        self.strings, self.good_strings = good.strings + bad.strings, len(good.strings)
        self.texts = np.array(self.strings, object)
        self._rows_at_once = max(1, CHARACTERS_AT_ONCE // (60 + max(map(len, self.strings))))
        self.repeats = np.array(good.repeats + bad.repeats)
        self._numbered = stimuli.numbered(self.strings)
        self._lengths = np.array([len(words) for words in self._numbered])
        self._onsets = np.cumsum(self._lengths) - self._lengths
        self._words = np.concatenate(self._numbered)

        counts = np.ones_like(self._lengths) if test.position else self._lengths - 1
        self._first_item = np.cumsum(counts) - counts
        self.string = np.repeat(np.arange(len(counts)), counts)
        later = np.arange(len(self.string)) - self._first_item[self.string]
        self._first_place = np.array([place_in(each, test.position or 2) for each in self.strings])
        self.position = self._first_place[self.string] + later
        self.word = self._words[self._onsets[self.string] + self.position - 1]
        self.grammatical = self.string < self.good_strings
        self.presentations = self.repeats[self.string]
        self._prompts: dict[bool, Prompts] = {}

        # A position that counts from the end has its alternatives there too.
        self._from_end = min(test.position or 0, 0)
        self._stands = np.zeros(
            (1 if self._from_end else self._lengths.max(), len(stimuli.places)), bool
        )
        for words in (*self._numbered, *stimuli.trained):
            first = len(words) - bool(stimuli.pause) + self._from_end if self._from_end else 0
            words = words[first : first + len(self._stands)] if first >= 0 else []
            self._stands[np.arange(len(words)), words] = True

    @cached_property
    def every_word(self) -> "Items":
        """The same strings, scored at every word but the first."""
        return (
            Items(self.stimuli, replace(self.test, position=None)) if self.test.position else self
        )

    @cached_property
    def spoken(self) -> dict[str, list[str]]:
        """Each different string's words, without the pause. Their order is alphabetical, so that
        it says nothing of which are grammatical."""
        pause = self.stimuli.pause
        return {s: [word for word in s.split() if word != pause] for s in sorted(self.strings)}

    @cached_property
    def spoken_place(self) -> np.ndarray:
        """For each of `strings`, its place in `spoken`."""
        places = {string: place for place, string in enumerate(self.spoken)}
        return np.array([places[string] for string in self.strings])

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The target and the foil of each choice, as places in `strings`."""
        if self.test.pairs:
            targets, foils = np.array(self.test.pairs).T
        else:
            shape = self.good_strings, len(self.strings) - self.good_strings
            targets, foils = np.indices(shape).reshape(2, -1)
        return targets, foils + self.good_strings

    def __len__(self) -> int:
        return len(self.string)

    @property
    def trained(self) -> "Items | None":
        """The training strings, scored at the same position, if any of them reaches it."""
        return self.stimuli.trained_items.get(self.test.position)

    @cached_property
    def columns(self) -> dict[str, np.ndarray]:
        """What each item is, for a table."""
        return {
            "string": self.texts[self.string],
            "grammatical": self.grammatical,
            "position": self.position,
            "word": np.array(self.stimuli.lexicon.words, object)[self.word],
            "presentations": self.presentations,
        }

    def in_parts(self, items: np.ndarray) -> Iterator[np.ndarray]:
        """These items in parts, so that a table of long strings is never all in memory."""
        for first in range(0, len(items), self._rows_at_once):
            yield items[first : first + self._rows_at_once]

    def prompts(self, hears_pause: bool) -> Prompts:
        """What to ask a learner that predicts words. It is not asked about a word that it lacks."""
        if hears_pause not in self._prompts:
            known, words = self.stimuli.vocabulary(hears_pause), self.stimuli.lexicon.words
            standing = [
                frozenset(words[place] for place in np.flatnonzero(row) if words[place] in known)
                for row in self._stands
            ]
            found: Prompts = {}
            for item, (string, position) in enumerate(zip(self.string, self.position, strict=True)):
                *before, word = (words[place] for place in self._numbered[string][:position])
                if word in known:
                    asked = item, word, standing[0 if self._from_end else position - 1]
                    found.setdefault(tuple(w for w in before if w in known), []).append(asked)
            self._prompts[hears_pause] = found
        return self._prompts[hears_pause]

    def alternatives(self, items: np.ndarray) -> np.ndarray:
        """For each of these items and each word: does that other word ever stand there?"""
        alternatives = self._stands[(self.position[items] - 1) * (not self._from_end)]
        alternatives[np.arange(len(items)), self.word[items]] = False
        return alternatives

    def order(self, seed: int) -> np.ndarray:
        """The string at each place in the test's stream."""
        if not self.stimuli.in_training_order:
            return self._shuffled
        frames = self.test.grammatical.frames + self.test.ungrammatical.frames
        strings = self._numbered, self.repeats.tolist(), frames
        order = (
            "shuffled"
            if self.stimuli.training_order == "no_repeats"
            else self.stimuli.training_order
        )
        return Schedule(*strings, order, False, seed).string_order(0)

    def parts(self, order: np.ndarray, size: int) -> Iterator[StreamPart]:
        """These strings one after another, `size` words at a time."""
        ends = np.cumsum(self._lengths[order])
        for first in range(0, ends[-1], size):
            places = np.arange(first, min(first + size, ends[-1]))
            tokens = np.searchsorted(ends, places, side="right")
            strings = order[tokens]
            index = places - ends[tokens] + self._lengths[strings]
            # Positions count from 1, so the word at index i is followed by position i + 2.
            if self.test.position:
                scored = np.flatnonzero(index + 2 == self._first_place[strings])
                items = strings[scored]
            else:
                scored = np.flatnonzero(index + 2 <= self._lengths[strings])
                items = self._first_item[strings[scored]] + index[scored]
            yield StreamPart(self._words[self._onsets[strings] + index], index == 0, scored, items)

    @cached_property
    def _shuffled(self) -> np.ndarray:
        tokens = np.repeat(np.arange(len(self.strings), dtype=np.int32), self.repeats)
        return tokens[permutation(stream(self.stimuli.shuffle, Stream.TEST_ORDER), len(tokens))]
