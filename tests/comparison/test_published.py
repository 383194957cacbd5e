"""Scores against published means and preferences, on evidence whose truth is known."""

import numpy as np
import pytest
from scipy import stats

from learnability.comparison import held_out, papers, preferences, published_means
from learnability.comparison.measures import MEASURES
from learnability.comparison.observations import of_means
from learnability.comparison.papers import Evidence, Papers
from learnability.comparison.published_means import Means

FRANK = Means(np.array([86.9, 82.1, 75.4, 73.1, 65.0]), np.array([3.3, 5, 5.1, 3.7, 4]))
EXACT = np.zeros(5)


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.mark.parametrize("size", [4, 7, 30])
def test_all_folds_at_once_give_what_the_general_comparison_gives(size, random):
    means = Means(random.uniform(5, 95, size), np.ones(size))
    evidence = means.mean / 30 + random.normal(size=(12, size))
    evidence[0], evidence[1], evidence[2] = 3, -evidence[1], np.arange(size) == 2
    observations = of_means(MEASURES["rating"], means.mean / 100, means.se / 100, np.arange(size))
    general = [each.predicted for each in held_out.predict(observations, evidence[:, None])]
    assert published_means.predict(evidence, means) == pytest.approx(100 * np.array(general))


def test_the_baseline_explains_nothing_and_no_unit_changes_a_score():
    assert published_means.explained(np.full(5, 0.3), FRANK) == 0
    evidence = np.array([5.0, 4, 2, 2.5, 0])
    share = published_means.explained(evidence, FRANK)
    assert published_means.explained(1e-20 * (evidence + 7), FRANK) == pytest.approx(share)
    base = (5 / 4) ** 2 * FRANK.mean.var()
    lines = (stats.linregress(np.delete(evidence, i), np.delete(FRANK.mean, i)) for i in range(5))
    predicted = [line.intercept + line.slope * x for line, x in zip(lines, evidence, strict=True)]
    error = np.mean((predicted - FRANK.mean) ** 2)
    assert share == pytest.approx((base - error) / (base - np.mean(FRANK.se**2)))


def test_a_true_model_is_credited_and_a_reversed_or_level_one_is_not(random):
    people, truth = FRANK.sampled(2000, random), FRANK.mean
    assert published_means.explains(truth, EXACT, people).mean() > 0.88
    assert published_means.explains(-truth, EXACT, people).mean() < 0.01
    assert published_means.explains(EXACT, EXACT, people).mean() < 0.1


def test_a_true_model_with_a_level_prediction_is_credited(random):
    people = Means(np.full(5, 70.0), FRANK.se).sampled(2000, random)
    assert published_means.explains(EXACT, EXACT, people).mean() > 0.93
    assert published_means.explains(FRANK.mean, EXACT, people).mean() < 0.04


def test_people_simulated_near_the_end_of_the_scale_still_credit_the_true_model(random):
    pattern, se = np.array([0.0, 1, 2, 3, 4, 12]), np.full(6, 1.0)
    people = Means(np.linspace(50, 99, 6), se).following(pattern)
    assert people.mean.max() == pytest.approx(100)
    assert published_means.explains(pattern, 0 * se, people.sampled(2000, random)).mean() > 0.85


def test_the_noise_of_a_learners_seeds_is_not_credited(random):
    noise = Evidence(random.normal(size=(2000, 5, 12)))
    assert published_means.explains(noise.mean, noise.se, FRANK).mean() < 0.04


def test_a_papers_own_means_never_choose_its_candidate(random):
    rising, falling = np.arange(5.0), -np.arange(5.0)
    learner = [Evidence(np.array([rising, falling])[..., None])] * 2
    battery = Papers([FRANK, Means(FRANK.mean[::-1], FRANK.se)], ["falls", "rises"])
    explained = battery.explained(learner)
    assert explained.max(axis=0).min() > 0.9
    assert battery.held_out(explained).tolist() == [0, 0]


def test_each_paper_counts_alike_and_an_experiment_not_taken_counts_as_0():
    battery = Papers([FRANK] * 3, ["a", "a", "b"])
    true = Evidence(FRANK.mean[None, :, None])
    scores = battery.held_out(battery.explained([true, None, true]))
    assert scores[1] == 0
    by_paper = battery.by_paper(scores, np.ones(3, bool))
    assert papers.mean_of_known(by_paper) == pytest.approx(0.75 * scores[0])


def test_the_interval_holds_the_share_that_the_true_means_would_give(random):
    truth = Means(np.linspace(50, 85, 12), np.full(12, 3.5))
    evidence = Evidence((truth.mean + random.normal(0, 7, 12))[None, :, None])
    shares = published_means.explained(evidence.mean, truth.sampled(2000, random))
    held = []
    for mean in truth.sampled(100, random).mean:
        battery = Papers([Means(mean, truth.se)], ["a"])
        estimate, (_, resampled) = battery.explained([evidence]), battery.resampled([evidence])
        low, high = papers.interval(estimate.item(), resampled)
        held.append(low <= np.median(shares) <= high)
    assert np.mean(held) >= 0.9


def test_recovery_finds_the_true_learner_unless_it_has_a_twin(random):
    patterns = random.normal(size=(2, 2, 1, 12, 1)) + random.normal(0, 0.1, (2, 2, 1, 12, 12))
    learners = {
        name: [*map(Evidence, patterns[i])] for name, i in (("a", 0), ("b", 1), ("twin", 1))
    }
    battery = Papers([Means(np.linspace(50, 85, 12), np.full(12, 3.5))] * 2, ["x", "y"])
    shares, credited = battery.recovery(learners, "a", np.ones(2, bool))
    assert shares.tolist() == [1, 0, 0] and min(credited) > 0.85
    assert battery.recovery(learners, "b", np.ones(2, bool))[0].tolist() == [0, 0.5, 0.5]


@pytest.mark.parametrize(
    ("lead", "untrained", "check", "verdict"),
    [
        (0.8, 0, 2, "effect"),
        (-0.8, 0, 2, "reversed"),
        (0, 0, 2, "no effect"),
        (0, 0, 0, "did not learn"),
        (0.8, 0.8, 0, "did not learn"),
        (3, 0.8, 2, "effect"),
    ],
)
def test_luck_plays_no_part_in_a_verdict(lead, untrained, check, verdict, random):
    blocks = random.normal([[lead], [untrained], [check]], size=(50, 3, 96))
    assert sum(preferences.verdict(*block) == verdict for block in blocks) >= 49


def test_the_interval_of_d_is_close_to_that_of_the_noncentral_t(random):
    leads = random.normal(0.8, size=96)
    d, t = preferences.effect_size(leads), stats.ttest_1samp(leads, 0).statistic
    tails = stats.nct.cdf(t, 95, np.array([d.low, d.high]) * 96**0.5)
    assert tails == pytest.approx([0.975, 0.025], abs=0.005)


@pytest.mark.parametrize(("column", "small"), [(0, True), (0.4, True), (0.6, False), (-1, False)])
def test_a_lead_without_noise_is_no_effect_if_it_is_small_beside_the_others(column, small):
    assert preferences.is_small_beside(np.full(96, column), [np.ones(96)]) == small


@pytest.mark.parametrize(
    ("evidence", "passes"),
    [
        ([3, 1, 2], True),
        ([3, 1, 1], True),
        ([3, 2, 1], False),
        ([1, 1, 1], False),
        ([0, -2, -1], False),
    ],
)
def test_an_order_needs_each_reliable_difference_and_no_reversal(evidence, passes):
    means = Means(np.array([90.0, 65, 75]), np.full(3, 5))
    assert preferences.has_order(np.tile(evidence, (12, 1)).T * 1.0, means, 50) == passes
