import numpy as np
import pandas as pd
import pytest
from scipy import stats

from learnability.claims.judge import judge
from learnability.claims.kinds import KINDS
from learnability.claims.multiverse import claim_shares, compatibility
from learnability.claims.verdict import (
    CONSISTENT,
    INCONCLUSIVE,
    MISPRINT,
    NOT_REPRODUCED,
    REPRODUCED,
    UNCHECKED,
    Evidence,
)
from learnability.errors import InputError
from learnability.sequences.published import PublishedMean
from learnability.sequences.tables.shape import curve_shape
from learnability.stats.anova import compare_conditions
from learnability.stats.intervals import (
    lambda_interval,
    mean_interval,
    sd_ratio_interval,
    welch_interval,
)

NOISE = stats.zscore(np.random.default_rng(0).normal(size=(12, 3)), ddof=1)


def networks(means, sd=2):
    """Twelve networks with exactly these means and SD, and 50 points more when 'trained'."""
    rows = [
        (name, seed, test, means[i] + sd * NOISE[seed, i] + more)
        for i, name in enumerate("abc")
        for seed in range(12)
        for test, more in (("novel", 0), ("trained", 50))
    ]
    scores = pd.DataFrame(rows, columns=["condition", "seed", "test", "percent"])
    anova, pairwise = compare_conditions(scores, list("abc"))
    return Evidence({"scores": scores, "anova": anova, "pairwise": pairwise}, list("abc"))


RISE, U, FLAT = networks([10, 25, 40]), networks([40, 10, 30]), networks([20, 20, 20])
NOISY = networks([20, 20, 20], sd=25)
CELL = {"verb": ["v"], "structure": ["s"]}
VERBS = Evidence(
    {
        "grammaticality": pd.DataFrame(
            CELL | {"model": "hbm", "estimate": 0.5, "grammatical": True, "threshold": 0.1}
        ),
        "posterior": pd.DataFrame(
            CELL | {"parameter": "theta", "mean": 0.5, "low": 0.42, "high": 0.58, "mcse": 0.001}
        ),
        "logistic_weights": pd.DataFrame(
            {"feature": "verb", "verb": ["v", "w"], "weight": [1, -1], "penalty": 1}
        ),
        "chi_square": pd.DataFrame(CELL | {"source": "reconstructed", "chi2": 4.162}),
    }
)
A = {"test": "novel", "condition": "a"}
WILKS = {"test": "novel", "df": 2, "n": 12}
PAIR = {"test": "novel", "lower": "a", "higher": "b"}

CASES = [
    ("mean", A | {"mean": 12, "sd": 3, "n": 12}, RISE, REPRODUCED),
    ("mean", A | {"mean": 20, "sd": 25, "n": 12}, NOISY, INCONCLUSIVE),
    ("mean", A | {"mean": 30, "n": 12}, RISE, NOT_REPRODUCED),
    ("mean", A | {"mean": 30}, RISE, NOT_REPRODUCED),
    ("mean", A | {"mean": 10, "condition": "z"}, RISE, UNCHECKED),
    ("spread", A | {"sd": 2, "n": 12}, RISE, REPRODUCED),
    ("spread", A | {"sd": 3, "n": 12}, RISE, INCONCLUSIVE),
    ("spread", A | {"sd": 9, "n": 12}, RISE, NOT_REPRODUCED),
    ("effect", {"test": "novel"}, RISE, REPRODUCED),
    ("effect", {"test": "novel"}, FLAT, NOT_REPRODUCED),
    ("effect", {"test": "novel"}, networks([100] * 3, sd=0), UNCHECKED),
    ("wilks_lambda", WILKS | {"value": 0.01}, RISE, REPRODUCED),
    ("wilks_lambda", WILKS | {"value": 0.9}, NOISY, INCONCLUSIVE),
    ("wilks_lambda", WILKS | {"value": 0.6}, RISE, NOT_REPRODUCED),
    ("pair", PAIR, RISE, REPRODUCED),
    ("pair", PAIR, NOISY, INCONCLUSIVE),
    ("pair", PAIR, U, NOT_REPRODUCED),
    ("pair", PAIR, FLAT, NOT_REPRODUCED),
    ("gap", {"condition": "a", "lower": "novel", "higher": "trained"}, RISE, REPRODUCED),
    ("gap", {"condition": "a", "lower": "trained", "higher": "novel"}, RISE, NOT_REPRODUCED),
    ("rise", {"test": "novel"}, RISE, REPRODUCED),
    ("rise", {"test": "novel"}, NOISY, INCONCLUSIVE),
    ("rise", {"test": "novel"}, U, NOT_REPRODUCED),
    ("no_u", {"test": "novel"}, RISE, REPRODUCED),
    ("no_u", {"test": "novel"}, NOISY, INCONCLUSIVE),
    ("no_u", {"test": "novel"}, U, NOT_REPRODUCED),
    ("verdicts", {"model": "hbm", "grammatical": [("v", "s")]}, VERBS, REPRODUCED),
    ("verdicts", {"model": "hbm", "ungrammatical": [("v", "s")]}, VERBS, NOT_REPRODUCED),
    ("verdicts", {"model": "logistic", "grammatical": [("v", "s")]}, VERBS, UNCHECKED),
    ("centred", {"cells": [("v", "s")], "value": 0.55}, VERBS, REPRODUCED),
    ("centred", {"cells": [("v", "s")], "value": 0.7}, VERBS, NOT_REPRODUCED),
    ("peaked", {"cells": [("v", "s")], "value": 0.5}, VERBS, REPRODUCED),
    ("peaked", {"cells": [("v", "s")], "value": 0.55}, VERBS, NOT_REPRODUCED),
    ("positive_weight", {"feature": "verb", "name": "v"}, VERBS, REPRODUCED),
    ("positive_weight", {"feature": "verb", "name": "w"}, VERBS, NOT_REPRODUCED),
    ("wilks_f", {"wilks_lambda": "0.085", "f": "54.1", "df": (2, 10)}, VERBS, CONSISTENT),
    ("wilks_f", {"wilks_lambda": "0.085", "f": "0.915", "df": (2, 10)}, VERBS, MISPRINT),
    ("chi_square", {"cell": ("v", "s"), "chi2": "4.16"}, VERBS, CONSISTENT),
    ("chi_square", {"cell": ("v", "s"), "chi2": "4.17"}, VERBS, MISPRINT),
    ("chi_square_p", {"chi2": "3.84", "p": ".05"}, VERBS, CONSISTENT),
    ("chi_square_p", {"chi2": "3.84", "p": ".04"}, VERBS, MISPRINT),
    ("total", {"terms": [1, 2], "total": 3}, VERBS, CONSISTENT),
    ("total", {"terms": [1, 2], "total": 4}, VERBS, MISPRINT),
    ("unchecked", {"missing": "data"}, VERBS, UNCHECKED),
]


def claim(kind, **fields):
    return KINDS[kind](kind=kind, claim="c", place="p", published="x", **fields)


@pytest.mark.parametrize(("kind", "fields", "evidence", "verdict"), CASES)
def test_verdict(kind, fields, evidence, verdict):
    assert judge(claim(kind, **fields), evidence).verdict == verdict


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"unchecked"}))
def test_every_kind_is_shown_both_to_pass_and_to_fail(kind):
    seen = {verdict for name, _, _, verdict in CASES if name == kind}
    assert seen >= {REPRODUCED, NOT_REPRODUCED} or seen >= {CONSISTENT, MISPRINT}


def test_a_paper_too_noisy_to_reproduce_is_said_to_be():
    found = judge(claim("mean", **A, mean=10, sd=21.9, n=12), RISE)
    assert found.verdict == INCONCLUSIVE
    assert "own 12 networks leave ±13.9" in found.reason


def test_intervals_agree_with_scipy():
    a, b = 5 + 3 * NOISE[:, 0], 8 * NOISE[:7, 1]
    sds = a.std(ddof=1), b.std(ddof=1)
    welch, one = welch_interval(a.mean() - b.mean(), sds, (12, 7)), mean_interval(a)
    assert (welch.low, welch.high) == pytest.approx(
        stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    )
    assert (one.low, one.high) == pytest.approx(stats.ttest_1samp(a, 0).confidence_interval())
    assert stats.f(11, 6).sf((0.5 / sd_ratio_interval((1, 2), (12, 7)).low) ** 2) == pytest.approx(
        0.025
    )


@pytest.mark.parametrize(
    ("means", "shape", "first_wins"),
    [
        ([10, 25, 40], "rise", False),
        ([40, 10, 30], "U", True),
        ([10, 10, 40], "partial rise", False),
        ([40, 25, 10], "fall", True),
        ([40, 40, 10], "partial fall", True),
        ([10, 40, 30], "inverted U", False),
        ([20, 20, 20], "unresolved", False),
    ],
)
def test_shapes(means, shape, first_wins):
    found = curve_shape(np.array(means) + 2 * NOISE)
    assert (found["full_shape"], found["first_beats_last"]) == (shape, first_wins)
    assert found["shape"] == (shape if shape in ("rise", "U") else "unresolved")


def test_a_reading_is_compatible_only_if_every_mean_is():
    means = pd.DataFrame(
        {"reading": [1, 1, 2, 2], "condition": list("abab"), "mean": [11, 49, 11, 70]}
    )
    published = [
        PublishedMean("x", "networks", "t", c, m, 5, 12) for c, m in (("a", 10), ("b", 50))
    ]
    found = compatibility(means.assign(epoch=9, test="t", sd=5, n=12), published)
    assert found[["compatible", "largest_difference"]].values.tolist() == [[True, 1], [False, 20]]


def test_the_interval_for_lambda_covers_the_truth_95_times_in_100():
    differences = np.random.default_rng(1).normal([2, 1], size=(2000, 12, 2))  # lambda is 1/6
    covered = 0
    for sample in differences:
        mean = sample.mean(axis=0)
        t2 = 12 * mean @ np.linalg.solve(np.cov(sample.T), mean)
        covered += lambda_interval(1 / (1 + t2 / 11), 2, 12).holds(100 / 6)
    assert covered / 2000 == pytest.approx(0.95, abs=0.015)


def test_shares_count_every_reading():
    verdicts = pd.DataFrame(
        {"claim": "c", "verdict": [REPRODUCED, INCONCLUSIVE, NOT_REPRODUCED, UNCHECKED]}
    )
    assert claim_shares(verdicts).values.tolist() == [["c", 4, 1, 1, 1, 1, 25]]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (
            "test: novl, condition: small",
            "line 1: 0.test: the study has no test set 'novl'.*'novel'",
        ),
        ("test: novel, condition: Smal", "0.condition: the study has no condition 'Smal'"),
        ("test: novel, condition: absent", None),
    ],
)
def test_a_mistyped_name_is_an_error(config, names, message):
    study = "{kind: sequences, patterns: a b, tests: {novel: {}}, conditions: {small: {}}, "
    files = {"c.yaml": f"- {{claim: c, place: p, published: v, kind: mean, mean: 1, {names}}}"}
    if message is None:
        assert config(f"studies: {{s: {study}claims: c.yaml}}}}", files).main[0].claims
        return
    with pytest.raises(InputError, match=message):
        config(f"studies: {{s: {study}claims: c.yaml}}}}", files)
