"""The state that a test string starts from must not tell a learner where words begin."""

from collections import Counter
from itertools import pairwise

import pytest

from learnability import Learner, run_study
from learnability.learners.heard import MOST_STARTING_POINTS, phases_heard

WORDS = ["tu pi ro", "go la bu", "bi da ku", "pa do ti"]
PAIRS = list(zip(WORDS, ["ro go la", "bu bi da", "ku pa do", "ti tu pi"], strict=True))


class KnowsTheStart(Learner):
    """It judges a string only by the chance of its first word after the last one heard."""

    def __init__(self, vocabulary, seed):
        self.pairs, self.words, self.last = Counter(), Counter(), None

    def learn(self, words):
        self.pairs.update(pairwise(words + words[:1]))
        self.words.update(words)

    def settle(self, stretches):
        self.last = stretches[-1][-1]

    def familiarity(self, words):
        return self.pairs[self.last, words[0]] / self.words[self.last]


def test_a_learner_that_knows_only_the_starting_state_scores_chance():
    study = run_study(
        patterns=WORDS,
        training={"epochs": 1, "strings_per_epoch": 180, "order": "no_repeats"},
        learners={"start": {"model": KnowsTheStart}},
        tests={"part_words": {"pairs": PAIRS}},
        seeds=5,
        controls=False,
    )
    # Averaged over the stream, the chance of a syllable after the last is its frequency.
    assert list(study.familiarity["familiarity"]) == pytest.approx([1 / 12] * 40)
    assert set(study.learner_scores["discrimination"]) == {50}


def points(strings, repeats, pause=None):
    words = sorted({word for string in strings for word in string} | ({pause} - {None}))
    inputs = {
        "words": words,
        "strings": [[*map(words.index, string)] for string in strings],
        "repeats": repeats,
        "frames": [0] * len(strings),
        "pause": pause,
    }
    return phases_heard(inputs, "shuffled", 1, 1)[0].starting_points()


def test_a_word_has_a_point_for_each_place_that_it_stands_at():
    found = points(["aba", "bb"], [3, 5])
    ends = sorted((point.stretches[-1][-1], point.weight) for point in found)
    assert ends == [("a", 3), ("a", 3), ("b", 5), ("b", 8)]
    assert {len(point.stretches[0]) for point in found} == {100}


def test_with_pauses_there_is_one_point_after_a_whole_string():
    (point,) = points(["ab#", "cd#"], [3, 5], "#")
    assert point.stretches[-1] in (["a", "b"], ["c", "d"])


def test_a_large_language_is_sampled_evenly_over_the_places_in_a_string():
    strings = [[f"{place}.{number}" for place in "xyz"] for number in range(100)]
    places = Counter(point.stretches[-1][-1][0] for point in points(strings, [2] * 100))
    assert places == dict.fromkeys("xyz", MOST_STARTING_POINTS // 3)
