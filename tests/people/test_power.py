import numpy as np
import pytest
from pydantic import ValidationError
from scipy import stats

from learnability.people.planning.power import simulate_answers, simulate_power
from learnability.people.planning.power_settings import PowerSettings


def power(**settings):
    return simulate_power(PowerSettings(**settings)).set_index(["test", "effect", "group_size"])


@pytest.mark.slow
@pytest.mark.parametrize("consistency", [0, 0.5, 1])
def test_at_no_effect_the_permutation_test_holds_its_level(consistency):
    table = power(
        effects=[0], group_sizes=[11, 20], baseline=0.5, consistency=consistency, simulations=1500
    )
    rates = table["power"]["permutation"]
    assert rates.max() <= 0.05 + 3 * np.sqrt(0.05 * 0.95 / 1500)
    assert rates.min() > 0.005


def test_with_one_trial_it_is_the_power_of_fishers_test():
    n, counts = 11, np.arange(12)
    rejects = [
        [stats.fisher_exact([[a, n - a], [b, n - b]]).pvalue <= 0.05 for b in counts]
        for a in counts
    ]
    exact = stats.binom.pmf(counts, n, 0.2) @ np.array(rejects) @ stats.binom.pmf(counts, n, 0.7)
    table = power(effects=[0.5], group_sizes=[n], trials=1, simulations=2000)
    assert table["power"]["permutation", 0.5, n] == pytest.approx(exact, abs=3 * 0.5 / 2000**0.5)


@pytest.mark.parametrize("consistency", [0, 0.3, 1])
def test_simulated_people_have_the_mean_and_consistency_asked_for(consistency):
    settings = PowerSettings(consistency=consistency)
    yes = simulate_answers(np.random.default_rng(0), 0.3, settings, 100)
    assert yes.mean() == pytest.approx(4 * 0.3, rel=0.02)
    assert yes.var() == pytest.approx(4 * 0.3 * 0.7 * (1 + 3 * consistency), rel=0.02)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"baseline": 0.7}, "not from 0 to 1"),
        ({"simulations": 10**9}, "over the limit"),
        ({"group_sizes": [300], "trials": 100}, "limit on work"),
    ],
)
def test_impossible_settings(settings, cause):
    with pytest.raises(ValidationError, match=cause):
        PowerSettings(**settings)
