"""Each experiment's language, a control that must pass it, and one that must fail."""

from collections import Counter

import numpy as np
import pytest
from battery_runs import EXAMPLE, answers, planned, scored

from learnability.battery.scores import means_of
from learnability.battery.simulation import stimuli_of
from learnability.sequences.simulate import start_training

pytestmark = pytest.mark.xdist_group("battery")
slow = pytest.mark.slow

# A learner whose evidence varies there. People are simulated from it.
WITH_MEANS = {
    "barth": "bigram",
    "black": "bigram",
    "ferdinand": "fourgram",
    "frank_sentences": "frank_tp",
    "frank_vocabulary": "frank_tp",
    "gomez": "gap",
    "linzen_identity": "bigram",
    "linzen_voicing": "bigram",
    "onnis": "gap",
}
# A learner that has what the experiment was built to test.
AS_PUBLISHED = {
    "aslin": "frank_tp",
    "gerken": "rules",
    "marcus": "rules",
    "perruchet_backward": "backward",
    "perruchet_forward": "frank_tp",
    "saffran_adults": "mean",
    "saffran_infants": "frank_tp",
}


def cell(*arguments, **options):
    return scored(*arguments, **options)["leaderboard"].iloc[0]


def evidence(name, learner):
    return scored(name, learner)["battery_predictions"].set_index(["series", "name"])


def heard(name, condition, seed=3):
    stimuli = stimuli_of(planned(name, "bigram").runs["bigram"].recipe)[condition]
    phases = start_training(stimuli, "ngram", {}, 1, seed).phases
    return [list(phase.stretches(phase.words(0, phase.total))) for phase in phases]


def test_every_experiment_has_its_controls():
    folders = {path.name for path in (EXAMPLE / "config/experiments").iterdir()}
    assert folders == {*WITH_MEANS, *AS_PUBLISHED, "datives"}  # see test_rated.py


@slow
@pytest.mark.parametrize(("name", "learner"), WITH_MEANS.items())
def test_people_simulated_from_a_learner_pass_it_and_their_mirror_image_fails(name, learner):
    experiment, pattern = planned(name, learner), evidence(name, learner)["learner_evidence"]
    if experiment.is_graded:
        truth, mirror = (means_of(experiment).following(s * pattern.to_numpy()) for s in (1, -1))
        right, wrong = (cell(name, learner, each.mean) for each in (truth, mirror))
        assert right["explained"] > 0.95 and wrong["explained"] <= 0.01
    else:
        right, wrong = (cell(name, learner, 50 + sign * 80 * pattern) for sign in (1, -1))
    assert right["explains"] and not wrong["explains"]


@slow
@pytest.mark.parametrize(("name", "learner"), AS_PUBLISHED.items())
def test_a_suitable_learner_passes_but_not_reversed_nor_untrained(name, learner):
    arrays = answers(name, learner)
    assert cell(name, learner)["score"] == 1
    reverse = arrays | {"familiarity": -arrays["familiarity"], "scale": np.array("")}
    level = arrays.get("untrained", 0 * arrays["familiarity"])
    for changed, failure in (
        (reverse, "reversed"),
        (arrays | {"familiarity": level}, "did not learn"),
    ):
        row = cell(name, learner, arrays=changed)
        assert row["score"] == 0 and (row["measure"] == "order" or row["failure"] == failure)


def test_a_learner_that_only_likes_rare_syllables_passes_a_test_that_matches_frequencies():
    assert cell("aslin", "rare")["score"] == 1
    assert cell("saffran_infants", "rare")["failure"] == "did not learn"


@slow
def test_franks_own_scores_for_transitional_probability_come_back():
    for name, theirs in (
        ("frank_sentences", [1, 0.909, 0.889, 0.872, 0.860, 0.849, 0.848, 0.843]),
        ("frank_vocabulary", [0.728, 0.800, 0.841, 0.868, 0.914]),
    ):
        ours = evidence(name, "frank_tp")["unfitted_ratio"] / 100
        assert ours.tolist() == pytest.approx(theirs, abs=0.01)
    row = cell("frank_vocabulary", "frank_tp")
    assert row["correlation"] < -0.9 and not row["explains"] and row["developed_on"]


def test_a_bigram_comes_to_be_six_times_as_surprised_by_an_irregular_square():
    gaps = evidence("barth", "bigram")["learner_evidence"]
    assert gaps.iloc[-1] == pytest.approx(np.log2(6), abs=0.15) and gaps.iloc[0] < gaps.iloc[-1]


def test_a_fourgram_comes_to_expect_what_each_process_gives():
    expected = evidence("ferdinand", "fourgram")["learner_evidence"].xs("151-350", level="name")
    truth = {"noisy periodic: 1 0 1": 0.1, "noisy periodic: 0 1 0": 1, "double: 1 1 0": 0}
    truth |= {"double: 1 0 0": 1, "double: 0 0 1": 0.7, "even: 0 0 1": 1, "even: 0 0 0": 0.3}
    assert expected[list(truth)].tolist() == pytest.approx(list(truth.values()), abs=0.04)


def test_each_of_blacks_fakes_has_a_transition_that_was_never_heard():
    ratios = evidence("black", "frank_tp")["unfitted_ratio"]
    assert ratios.iloc[0] == pytest.approx(75, abs=2) and (ratios.iloc[1:] == 100).all()


def test_each_of_linzens_sets_has_each_onset_or_pair_once():
    for words in heard("linzen_voicing", "5"):
        assert sorted(word[1] for word in words) == ["b", "d", "dh", "g", "v"]
        assert sorted(word[2] for word in words) == list("aeiou")
    sets = heard("linzen_identity", "a")
    pairs = Counter((word[0], word[2]) for words in sets for word in words)
    assert [*pairs.values()] == [16] * 8 and sum(a == b for a, b in pairs) == 4
    assert all(word[1] != word[3] for words in sets for word in words)


def test_aslins_words_and_part_words_are_heard_equally_often():
    stream = " ".join(heard("aslin", "all")[0][0])
    counts = [stream.count(s) for s in ("c1 c2 c3", "d1 d2 d3", "a3 b1 b2", "b3 a1 a2", "a1")]
    assert counts == [45, 45, 45, 45, 90]


@slow
def test_the_segmenter_comes_near_franks_own_scores_at_his_temperature():
    for name, theirs in (
        ("frank_sentences", [1, 0.981, 0.970, 0.960, 0.946, 0.934, 0.927, 0.920]),
        ("frank_vocabulary", [0.848, 0.905, 0.935, 0.955, 0.978]),
    ):
        ours = evidence(name, "segmenter")["unfitted_ratio"] / 100
        assert ours.tolist() == pytest.approx(theirs, abs=0.05)
