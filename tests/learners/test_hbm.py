import math
from itertools import pairwise

import numpy as np
import pytest
from arviz_stats.base import array_stats
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from verb_tables import GRAMMATICAL, PRIOR, quadrature, sample

from learnability.learners.hbm import sampler, theta
from learnability.learners.hbm.sampler import WARMUP, ChainState, Prior, advance, start


def standard_errors_off(draws, expected):
    """The largest distance of a mean of alpha or beta from its expected value."""
    series = [draws[0], *np.moveaxis(draws[1], -1, 0)]
    pairs = zip(series, [expected[0], *expected[1]], strict=True)
    return max(abs(values.mean() - mean) / array_stats.mcse(values) for values, mean in pairs)


def test_quadrature_gives_the_reference_values():
    alpha, beta = quadrature(GRAMMATICAL)
    assert [alpha, *beta] == pytest.approx([0.34888, 0.53845, 0.36062, 0.10093], abs=2e-5)


def test_table_1_agrees_with_quadrature_and_converges():
    alpha, beta = sample(GRAMMATICAL)
    assert standard_errors_off((alpha, beta), quadrature(GRAMMATICAL)) < 4
    assert array_stats.ess(alpha) >= 1000
    assert array_stats.rhat(alpha) < 1.01
    assert array_stats.rhat(beta, chain_axis=0, draw_axis=1).max() < 1.01


@pytest.mark.parametrize("wrong", [Prior(1.5, 1.0), Prior(1.0, 1.2)])
def test_a_wrong_prior_does_not_agree(wrong):
    assert standard_errors_off(sample(GRAMMATICAL, wrong), quadrature(GRAMMATICAL)) > 8


@pytest.mark.parametrize(
    ("counts", "prior", "log_alphas"),
    [
        ([[3, 1], [0, 0], [40, 2], [7, 9], [0, 1]], Prior(0.3, 2.5), (-9, 6)),
        ([[5, 0], [300, 0], [1, 0]], Prior(1.0, 1.0), (-14, 5)),
        ([[9, 9], [18, 0], [0, 18]], Prior(1e6, 1.0), (-24, -9)),
        ([[600, 400], [601, 399], [599, 401]], Prior(1e-6, 1.0), (0, 18)),
        ([[30, 10], [10, 30], [26, 14], [12, 28]], Prior(1e-6, 1.0), (-3, 18)),
    ],
    ids=["verb with no tokens", "unattested structure", "tiny alpha", "huge alpha", "two modes"],
)
def test_hard_cases_agree_with_quadrature(counts, prior, log_alphas):
    draws = sample(counts, prior)
    assert standard_errors_off(draws, quadrature(counts, prior, log_alphas, points=1000)) < 4
    assert array_stats.rhat(draws[0]) < 1.01


def test_without_data_the_draws_follow_the_prior():
    alpha, beta = sample(np.zeros((2, 12), int), Prior(0.5, 0.7), iterations=2500)
    assert stats.kstest(alpha[:, ::10].ravel(), stats.expon(scale=2).cdf).pvalue > 0.001
    assert stats.kstest(beta[:, ::10, 3].ravel(), stats.beta(0.7, 0.7 * 11).cdf).pvalue > 0.001


@pytest.mark.parametrize("rate", [1e-6, 1e6])
@pytest.mark.parametrize("concentration", [1e-3, 1e6])
def test_draws_stay_finite_at_the_limits_of_the_settings(rate, concentration):
    counts = np.array([[10**9, 0, 0], [0, 1, 0], [0, 0, 0]])
    alpha, beta = sample(counts, Prior(rate, concentration), iterations=2000)
    draws = theta.draw(counts, alpha, beta, np.random.default_rng(0))
    assert (alpha > 0).all()
    assert array_stats.rhat(alpha) < 1.01
    assert beta.sum(-1) == pytest.approx(1)
    np.testing.assert_allclose(draws.sum(-1), 1)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(0, 300), min_size=1, max_size=6), st.floats(-300, 35))
def test_the_likelihood_is_a_sum_of_logs(column, log_a):
    a = math.exp(log_a)
    exact = math.fsum(math.log(a + j) for count in column for j in range(count))
    tally = sampler._tally(np.array(column)[:, None])
    assert sampler._log_rising(tally, 0, a, log_a) == pytest.approx(exact, rel=1e-11, abs=1e-9)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.integers(0, WARMUP + 100) | st.integers(WARMUP - 2, WARMUP + 2), max_size=6))
def test_cutting_a_chain_changes_no_bit(cuts):
    state = start(GRAMMATICAL, PRIOR, 3, 2)
    end, *whole = advance(state, GRAMMATICAL, PRIOR, WARMUP + 100)  # must leave `state` as it is
    pieces = []
    for first, last in pairwise([0, *sorted(cuts), WARMUP + 100]):
        saved = ChainState(**{name: array.copy() for name, array in vars(state).items()})
        state, *draws = advance(saved, GRAMMATICAL, PRIOR, last - first)
        pieces.append(draws)
    assert len(whole[0]) == 100
    for expected, parts in zip(whole, zip(*pieces, strict=True), strict=True):
        assert np.concatenate(parts).tobytes() == expected.tobytes()
    assert all(np.array_equal(vars(state)[name], array) for name, array in vars(end).items())


def test_starts_differ_and_are_overdispersed():
    starts = [start(GRAMMATICAL, PRIOR, seed, chain) for seed in (1, 2) for chain in range(20)]
    log_alpha = np.log([np.exp(state.log_pseudocounts).sum() for state in starts])
    assert len(set(log_alpha)) == len(starts)
    assert log_alpha.std() > 1.5 * np.log(sample(GRAMMATICAL, iterations=500)[0]).std()


def test_theta_is_dirichlet():
    counts, shapes = np.array([[0, 2, 30]]), np.array([0.05, 2.15, 30.3])
    alpha, beta = np.full((1, 5000), 0.5), np.tile([0.1, 0.3, 0.6], (1, 5000, 1))
    draws = theta.draw(counts, alpha, beta, np.random.default_rng(0))[0, :, 0]
    for values, shape in zip(draws.T, shapes, strict=True):
        assert stats.kstest(values, stats.beta(shape, shapes.sum() - shape).cdf).pvalue > 0.001
    mean, variance = theta.moments(counts, alpha, beta)
    assert mean[0, 0, 0] == pytest.approx(stats.dirichlet(shapes).mean())
    assert variance[0, 0, 0] == pytest.approx(stats.dirichlet(shapes).var())
