"""What one seed hears, as numbers or as stretches of words. It is the same for every learner."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from learnability.learners.schedule import Indices, Schedule
from learnability.learners.walks import walk

PAUSE = -1
"""Stands for a pause, unless the learner takes the pause as one of its words."""

SNAPSHOT_EPOCHS = tuple(step * 10**power for power in range(10) for step in (1, 2, 5))
"""They do not depend on the run's length, so a longer run has the same early snapshots."""
SETTLING_WORDS = 100
MOST_STARTING_POINTS = 48
_BLOCK_WORDS = 2**16


class StartingPoint(NamedTuple):
    stretches: list[list[str]]
    """What a learner hears, without learning, just before a test string."""
    weight: int


class Heard:
    """One phase of the input."""

    def __init__(
        self, vocabulary: list[str], schedule: Schedule, epochs: int, epochs_before: int = 0
    ) -> None:
        self.vocabulary, self.schedule, self.pause = vocabulary, schedule, schedule.pause
        self.words_per_epoch, self.epochs_before = schedule.sweeps_per_epoch, epochs_before
        self.total = epochs * self.words_per_epoch
        self._first, self._block = 0, np.empty(0, np.int64)

    def words(self, start: int, stop: int) -> Indices:
        """Places in the vocabulary, from word `start` of the input up to word `stop`."""
        if not self._first <= start <= stop <= self._first + len(self._block):
            epoch = start // self.words_per_epoch
            self._first = epoch * self.words_per_epoch
            ahead = min(_BLOCK_WORDS, self.total - self._first)
            epochs = -(-max(stop - self._first, ahead, 1) // self.words_per_epoch)
            self._block = self.schedule.words(epoch, epochs)[0]
        return self._block[start - self._first : stop - self._first].copy()

    def after_pause(self, position: int) -> int:
        """The first place, from `position` on, that follows a pause; or else the end."""
        ahead = self.words(position - 1, min(position - 1 + self.words_per_epoch, self.total))
        pauses = ahead == self.pause
        return position + int(pauses.argmax()) if pauses.any() else self.total

    def stretches(self, words: Indices) -> Iterator[list[str]]:
        """What lies between the pauses."""
        spelt = np.array([*self.vocabulary, ""], object)[words].tolist()
        edges = [-1, *np.flatnonzero(words == self.pause).tolist(), len(words)]
        return (spelt[a + 1 : b] for a, b in pairwise(edges) if b > a + 1)

    def starting_points(self) -> list[StartingPoint]:
        """Where in the first epoch the test strings are heard from.

        With pauses, that is its end. In an unbroken stream the end is also the end of a string,
        which a target would follow naturally and a part-word never. So there is a point for each
        word at each place in a string, weighted by how often it stands there.
        """
        words = self.schedule.words(0, 1)[0]
        ends, weights = np.array([len(words) - 1]), np.array([1])
        if self.pause not in words:
            lengths = [len(self.schedule.strings[each]) for each in self.schedule.string_order(0)]
            places = np.arange(len(words)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
            kinds = places * len(self.vocabulary) + words
            _, ends, weights = np.unique(kinds, return_index=True, return_counts=True)
            if len(ends) > MOST_STARTING_POINTS:  # an even sample of the stream stands for them
                weights = np.ones(MOST_STARTING_POINTS, np.int64)
                middles = (2 * weights.cumsum() - 1) * len(words) // (2 * MOST_STARTING_POINTS)
                ends = np.argsort(kinds, kind="stable")[middles]
        before = np.arange(1 - SETTLING_WORDS, 1)  # the epoch is gone round again if it is short
        return [
            StartingPoint(list(self.stretches(words.take(end + before, mode="wrap"))), int(weight))
            for end, weight in zip(ends, weights, strict=True)
        ]


def phases_heard(inputs: dict[str, Any], order: str, epochs: int, seed: int) -> list[Heard]:
    """From a learner's stored inputs. `order` and `epochs` are those of the last phase."""
    words, phases, before = inputs["words"], list[Heard](), 0
    last: dict[str, Any] = inputs | {"order": order, "epochs": epochs}
    for phase in [*inputs.get("earlier", []), last]:
        strings, repeats, frames = phase["strings"], phase["repeats"], phase["frames"]
        if "graph" in phase:  # there is a string for each transition, and the walk joins them
            steps = [strings[each] for each in walk(phase["graph"], seed, len(phases))]
            pause = steps[0][1:]
            strings, repeats, frames = [[step[0] for step in steps] + pause], [1], [0]
        schedule = Schedule(
            *(strings, repeats, frames, phase["order"], False, seed),
            listed=phase.get("listed", ()),
            per_sentence=phase.get("per_sentence", 1),
            phase=len(phases),
            scrambled=inputs.get("scrambled", False),
            pause=words.index(inputs["pause"]) if inputs.get("pause") else PAUSE,
        )
        phases.append(Heard(words, schedule, phase["epochs"], before))
        before += phase["epochs"]
    return phases
