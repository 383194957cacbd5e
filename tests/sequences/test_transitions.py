import pytest

from learnability.project.plan import make_plan
from learnability.sequences.language.transitions import conditional_probabilities


def test_inoues_languages_have_the_probabilities_that_their_design_implies(papers):
    for condition in make_plan().studies["inoue"].conditions:
        strings = [string.split() for string in condition.training.strings]
        adjacent, distant = (
            conditional_probabilities(strings, condition.training.repeats, d) for d in (1, 2)
        )
        assert adjacent["A2", "X1"] == pytest.approx(1 / int(condition.name))
        assert adjacent["X1", "B2"] == pytest.approx(1 / 3)
        assert distant == {("A1", "B1"): 1, ("A2", "B2"): 1, ("A3", "B3"): 1}


def test_frequencies_count_and_a_last_word_does_not():
    found = conditional_probabilities([["a", "b"], ["a", "c", "a"]], [3, 1], 1)
    assert found == {("a", "b"): 0.75, ("a", "c"): 0.25, ("c", "a"): 1}
