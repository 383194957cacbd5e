"""The composite learner against its readable twin, and what each of its mechanisms is for."""

import numpy as np
import pytest

from learnability.learners.composite import Composite
from learnability.learners.composite.plain import Plain

LETTERS = list("abcdefghijklmnop")


def taught(strings, times, **settings):
    model = Composite(LETTERS, 1, **settings)
    for string in strings.split() * times:
        model.learn(list(string))
    return model


def lead(model, target, foil):
    return model.familiarity(list(target)) - model.familiarity(list(foil))


@pytest.mark.parametrize("seed", range(3))
def test_it_is_its_plain_twin(seed):
    random = np.random.default_rng(seed)
    codes = random.normal(size=(5, 3)).tolist() if seed else None
    settings = {name: random.uniform(*each["between"]) for name, each in Composite.ranges.items()}
    model = Composite(LETTERS[:5], 1, codes, **settings)
    twin = Plain(model.features, model.rule)
    for length in (1, 30, 2, 12):
        words = random.integers(4, size=length).tolist()
        np.testing.assert_allclose(model.trace([LETTERS[w] for w in words]), twin.learn(words))
    for words in ([0], [1, 1], [4, 2, 4, 0, 3]):
        spelt = [LETTERS[word] for word in words]
        assert model.familiarity(spelt) == pytest.approx(twin.familiarity(words))
        chances = twin.predict([twin.pause, *words])[:-1]
        assert [*model.next_word(spelt).values()] == pytest.approx(chances / chances.sum())


def test_its_first_step_by_hand():
    """A weight moves by 0.1 x error / sqrt(1 + error²). Each outcome had a chance of a third."""
    model = Composite(["a", "b"], 1, rate=0.1, reach=0, identity=0)
    after = model.trace(["a", "b"])[1]  # only the background is present again
    gap = 0.1 * (2 / 13**0.5 + 1 / 10**0.5)
    assert after[0] / after[1] == pytest.approx(np.exp(gap))


def test_identity_carries_a_pattern_to_new_words():
    for pattern, other in (("mnm", "mnn"), ("mnn", "mnm")):
        strings = " ".join(pattern.replace("m", a).replace("n", b) for a in "abcd" for b in "efgh")
        assert lead(taught(strings, 3), pattern, other) > 0.01
        assert lead(taught(strings, 3, identity=0), pattern, other) == pytest.approx(0, abs=1e-12)


def test_reach_links_words_across_a_gap():
    strings = "aeb ced afb cfd"
    assert lead(taught(strings, 20), "amb", "amd") > 0.05
    assert abs(lead(taught(strings, 20, reach=0), "amb", "amd")) < 0.01


def test_features_spread_learning_whatever_their_units():
    codes = np.array([[n < 8, n % 2] for n in range(16)], float)
    plain, scaled = (taught("ai bi", 5, codes=c.tolist()) for c in (codes, 50 * codes - 3))
    assert lead(plain, "ci", "ki") == pytest.approx(lead(scaled, "ci", "ki"))
    assert lead(plain, "ci", "ki") > 0.01 > abs(lead(taught("ai bi", 5), "ci", "ki"))


def test_a_word_beats_a_string_of_words_that_were_never_heard():
    stream = "".join(np.random.default_rng(0).choice(["abc", "def", "ghi", "jkl"], 180))
    model = taught(stream, 1)
    assert lead(model, "abc", "cde") > 0 and lead(model, "cde", "mno") > 0
