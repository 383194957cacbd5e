"""What each learner expected before each word, against sums by hand and the plain network."""

from collections import Counter

import numpy as np
import pytest

from learnability import Learner, check_learner
from learnability.errors import LearnerError
from learnability.learners.contract import has
from learnability.learners.heard import phases_heard
from learnability.learners.ngram import Ngram
from learnability.learners.rescorla_wagner import RescorlaWagner
from learnability.learners.srn import plain
from learnability.learners.srn.learner import SRN
from learnability.sequences.trace import trace_of

WORDS = list("abcd")
STREAM = np.random.default_rng(1).choice(WORDS, 200, p=[0.5, 0.3, 0.1, 0.1]).tolist()


def test_a_bigram_that_adds_one_by_hand():
    rows = Ngram(["a", "b"], 1, smoothing=1).trace(list("ababb"))
    assert rows[:, 1] == pytest.approx([1 / 2, 1 / 2, 1 / 2, 2 / 3, 1 / 3])


@pytest.mark.parametrize("settings", [{}, {"order": 1}, {"order": 3, "smoothing": 0.5}, {"gap": 1}])
@pytest.mark.parametrize("count_pauses", [False, True])
def test_an_ngram_expects_what_one_that_heard_only_the_past_predicts(settings, count_pauses):
    settings = settings | {"count_pauses": count_pauses and settings != {"order": 1}}
    learner = Ngram(WORDS, 1, **settings)
    learner.learn(STREAM[:20])
    for place, row in enumerate(learner.trace(STREAM[20:70]), 20):
        past = Ngram(WORDS, 1, **settings)
        past.learn(STREAM[:20])
        past.learn(STREAM[20:place])
        assert row == pytest.approx([*past.next_word(STREAM[20:place]).values()])


def test_rescorla_wagner_approaches_a_sure_outcome_geometrically():
    rows = RescorlaWagner(["a", "b"], 1, rate=0.1, window=1).trace(["a"] * 60)
    unexpected = np.maximum(0.8 ** np.arange(59) / 2, 0.005)
    expected = 1 - 0.8 ** np.arange(59) / 2
    assert rows[:, 0] == pytest.approx([0.5, *(expected / (expected + unexpected))])


def test_the_srn_expects_what_the_plain_network_does_before_each_update():
    network = SRN(WORDS, 1)
    state, codes = SRN(WORDS, 1).now, np.eye(4, dtype=np.float32)
    rows = np.concatenate([network.trace(STREAM[:1]), network.trace(STREAM[1:])])
    assert rows[0] == pytest.approx(0.25)
    for row, word, following in zip(rows[1:], STREAM, STREAM[1:], strict=False):
        pattern = codes[WORDS.index(word)]
        outputs = plain.forward(state.weights, pattern, state.context)[1]
        assert row == pytest.approx(outputs / outputs.sum(), abs=1e-4)
        plain.learn(state, pattern, codes[WORDS.index(following)], network.rule)


def test_a_pause_is_no_trial_and_takes_no_share():
    class Steady(Counting):
        def trace(self, words):
            return [{"a": 0.1, "#": 0.6, "b": 0.3}] * len(words)

    inputs = {"words": ["a", "#", "b"], "pause": "#", "strings": [[0, 2, 1]]}
    phases = phases_heard(inputs | {"repeats": [1], "frames": [0]}, "as_listed", 2, 1)
    trace = trace_of(Steady(inputs["words"], 1), "steady", phases)
    assert [trace.vocabulary[word] for word in trace.words] == list("abab")
    assert trace.surprisal == pytest.approx([2, np.log2(4 / 3)] * 2)


class Counting(Learner):
    def __init__(self, vocabulary, seed):
        self.counts = Counter(vocabulary)

    def learn(self, words):
        self.counts.update(words)

    def familiarity(self, words):
        return sum(self.counts[word] for word in words)

    def shares(self):
        return {word: count / self.counts.total() for word, count in self.counts.items()}


def honest(self, words):
    rows = []
    for word in words:
        rows.append(self.shares())
        self.learn([word])
    return rows


def one_word_late(self, words):
    return [*honest(self, words)[1:], self.shares()]


def with_hindsight(self, words):
    self.learn(words)
    return [self.shares()] * len(words)


def knows_the_length(self, words):
    rows = honest(self, words)
    return [*rows[:-1], {"rud": 1}]


def test_a_users_learner_needs_one_method():
    check_learner(type("Mine", (Counting,), {"trace": honest}))


@pytest.mark.parametrize(
    ("trace", "message"),
    [
        (one_word_late, "must not depend on that word"),
        (with_hindsight, "must not depend on that word"),
        (knows_the_length, "must not depend on that word"),
        (lambda self, words: [self.shares()] * len(words), r"must learn what learn\(\) does"),
        (lambda self, words: honest(self, words)[1:], "a row for each of the . words"),
        (lambda self, words: [{"rud": 0.5}] * len(words), "before word 1 sum to 0.5"),
        (lambda self, words: [{"rud": float("nan")}] * len(words), "sum to nan"),
        (lambda self, words: [{"zzz": 1}] * len(words), "'zzz' is not in its vocabulary"),
        (lambda self, words: 1 / 0, r"failed in trace\(\)"),
    ],
)
def test_a_faulty_trace_is_named(trace, message):
    with pytest.raises(LearnerError, match=message):
        check_learner(type("Mine", (Counting,), {"trace": trace}))


def test_a_subclass_that_learns_otherwise_does_not_inherit_a_trace():
    assert not has(type("Mine", (Ngram,), {"learn": Counting.learn}), "trace")
