from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportions_chisquare

from learnability.stats.chi_square import from_answers, pearson, permutation_test


@pytest.mark.parametrize(
    ("yes", "people"), [([7.5, 11], [11, 11]), ([8, 11], [11, 11]), ([20, 31.25, 9], [40, 50, 30])]
)
def test_against_statsmodels(yes, people):
    ours, theirs = pearson(yes, people), proportions_chisquare(np.array(yes), np.array(people))
    assert [ours["chi2"], ours["p"]] == pytest.approx(theirs[:2])
    assert ("expected count" in ours["note"]) == (theirs[2][1].min() < 5)


def test_an_empty_margin_or_one_group_has_no_chi_square():
    assert pearson([0, 0], [5, 6]) == {
        "note": "Undefined: every answer was 'ungrammatical', so a margin is empty."
    }
    assert "fewer than two" in pearson([3], [5])["note"]


@pytest.mark.parametrize("seed", range(12))
def test_the_permutation_p_is_the_share_of_all_permutations(seed):
    random = np.random.default_rng(seed)
    scores, size = random.integers(0, 5, 10), random.integers(1, 10)

    def gap(chosen):
        return abs(scores[list(chosen)].mean() - np.delete(scores, chosen).mean())

    gaps = np.array([gap(chosen) for chosen in combinations(range(10), size)])
    p, how = permutation_test([scores[:size].tolist(), scores[size:].tolist()])
    assert (p, how) == (pytest.approx((gaps >= gaps[0] - 1e-9).mean()), "exact")


def test_all_or_none_answers_give_fishers_test():
    p, _ = permutation_test([[1] * 30 + [0] * 70, [1] * 45 + [0] * 55])
    assert p == pytest.approx(stats.fisher_exact([[30, 70], [45, 55]]).pvalue)


def test_three_groups():
    assert permutation_test([[0, 0], [1, 1], [2, 2]]) == (pytest.approx(6 / 90), "exact")
    groups = np.random.default_rng(0).normal([[100], [102], [104]], 10, (3, 40)).astype(int)
    p, how = permutation_test(groups.tolist())
    assert (p, how) == (pytest.approx(stats.f_oneway(*groups).pvalue, abs=0.02), "9999 random")


def test_a_person_counts_once_however_many_trials():
    answers = pd.DataFrame(
        {"condition": [*"aabb"], "yes": [0, 1, 2, 4], "trials": [2, 3, 2, 4]}
    ).assign(verb="V", structure="S")
    more = answers.assign(
        yes=answers["yes"] * [9, 1, 1, 5], trials=answers["trials"] * [9, 1, 1, 5]
    )
    found = from_answers(answers, "scripted")
    pd.testing.assert_frame_equal(from_answers(more, "scripted"), found)
    assert found["p_permutation"][0] == pytest.approx(2 / 6)
