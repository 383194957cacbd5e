import pytest
from hypothesis import given
from hypothesis import strategies as st

import learnability
from learnability.engine.learning.procedure import procedure_for
from learnability.engine.storage.provenance import digest
from learnability.learners.ngram import Ngram
from learnability.sequences.language.transitions import conditional_probabilities

WORDS = list("abcd")


def taught(*stretches, **settings):
    model = Ngram(WORDS, 1, **settings)
    for stretch in stretches:
        model.learn(list(stretch))
    return model


def test_probabilities_worked_by_hand():
    heard = "abc", "abd", "cbd", "ab"
    assert taught(*heard).familiarity(list("abd")) == pytest.approx(1 * 2 / 3)
    assert taught(*heard, combine="mean").familiarity(list("abd")) == pytest.approx(5 / 6)
    assert taught(*heard, direction="backward").familiarity(list("abd")) == pytest.approx(3 / 4)
    assert taught(*heard, order=3).familiarity(list("abd")) == 1 / 2
    assert taught(*heard, order=1).familiarity(list("ab")) == pytest.approx(3 / 11 * 4 / 11)
    assert taught(*heard, gap=1).familiarity(list("cad")) == 1
    assert taught(*heard, smoothing=0.5).familiarity(list("ba")) == pytest.approx(0.5 / 5)
    assert taught(*heard).familiarity(list("da")) == 1 / 4  # nothing ever follows d
    assert taught(*heard).next_word(["a", "b"]) == pytest.approx(
        {"a": 0, "b": 0, "c": 1 / 3, "d": 2 / 3}
    )


@given(st.lists(st.text("abcd", min_size=3, max_size=6), min_size=1), st.integers(0, 1))
def test_it_gives_inoues_conditional_probabilities(strings, gap):
    model = taught(*strings, gap=gap)
    for (first, second), p in conditional_probabilities(
        strings, [1] * len(strings), gap + 1
    ).items():
        assert model.familiarity([first, *"a" * gap, second]) == pytest.approx(p)


def test_on_inoues_language_only_the_gap_finds_the_dependency():
    results = learnability.run_study(
        patterns=["A1 X B1", "A2 X B2", "A3 X B3"],
        slots={"X": "X1 X2"},
        pause="#",
        seeds=1,
        training={"epochs": 3},
        learners={"adjacent": {"model": "ngram"}, "gap": {"model": "ngram", "gap": 1}},
        tests={"last": {"position": 3}},
        progress=False,
    )
    scores = results.learner_scores.set_index("learner")
    assert scores["luce"].tolist() == pytest.approx([100 / 3, 100])
    assert scores["two_choice"].tolist() == [50, 100]
    assert scores["note"].str.startswith("Not applicable: exact").all()
    assert "hidden_states" not in results.tables


def test_version_1_has_this_key_and_this_result(config):
    """A failure here needs a new version."""
    study = "{kind: sequences, patterns: [a b c, b a], pause: '#', training: {epochs: 2}"
    learners = "{ngram: {smoothing: 0, order: 2}}"  # a default, written out, is in no key
    (simulation, *_) = (
        config(f"studies: {{s: {study}, learners: {learners}}}}}").main[0].simulations
    )
    procedure = procedure_for(simulation.recipe, 1)
    procedure.advance(0, procedure.total)
    assert procedure.result()["state/counts"].tolist() == [[0, 1, 2], [1, 0, 2], [1, 2, 2]]
    assert simulation.recipe.settings["options"] == {}
    assert digest(simulation.key)[:16] == "44b1ab7a78025200"


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_a_pause_can_count_as_what_follows(direction):
    from learnability import check_learner

    check_learner("ngram", count_pauses=True, direction=direction)
    learner = Ngram(["a", "b"], 1, direction=direction, count_pauses=True)
    learner.learn(["a", "b", "a"])
    assert learner.familiarity(["a", "b"] if direction == "forward" else ["b", "a"]) == 0.5
