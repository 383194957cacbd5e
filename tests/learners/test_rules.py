"""The learner of rules, against every rule and grouping written out as in the paper."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from learnability.learners.rules import Rules, forms, rule_sizes

WORDS = list("abcd")
STRINGS = list(itertools.product(range(4), repeat=3))


def extensions():
    """The strings that fit each different rule. A position is any, this, or the same as another."""
    parts = [("any", 0), *(("is", w) for w in range(4)), *(("same", p) for p in range(3))]

    def fits(rule, string):
        wanted = [
            {"any": own, "is": n, "same": string[n % 3]}[kind]
            for (kind, n), own in zip(rule, string, strict=True)
        ]
        return tuple(wanted) == string

    found = {tuple(fits(rule, s) for s in STRINGS) for rule in itertools.product(parts, repeat=3)}
    return np.array([row for row in found if any(row)])


FITS = extensions()
LIKELIHOOD = 0.8 * FITS / FITS.sum(axis=1, keepdims=True) + 0.2 / len(STRINGS)


def marginal(strings):
    return LIKELIHOOD[:, [STRINGS.index(s) for s in strings]].prod(axis=1).mean()


def believing(strings, gamma, seed=1):
    """A learner that has remembered just these strings."""
    model = Rules(WORDS, seed, alpha=0.8, gamma=gamma, iterations=6)
    model.worked_out[3] = model.infer(np.array(strings), np.random.PCG64(seed))
    return model


def test_it_has_the_papers_rules():
    of_each_form = 4 ** (forms(3) < 0).sum(axis=1)
    assert sorted(np.repeat(rule_sizes(3, 4), of_each_form)) == sorted(FITS.sum(axis=1))


def test_one_rule_gives_the_exact_chance_of_every_string():
    heard = [(0, 1, 0), (2, 1, 2), (3, 3, 0)]
    model = believing(heard, 0)
    found = [math.exp(model.familiarity([WORDS[w] for w in s])) for s in STRINGS]
    assert found == pytest.approx([marginal([*heard, s]) / marginal(heard) for s in STRINGS])


def test_several_rules_are_sampled_from_the_exact_posterior():
    a, b, c, probe = (0, 1, 0), (2, 1, 2), (2, 1, 3), (2, 1, 1)
    groupings = [[[a, b, c]], [[a, b], [c]], [[a, c], [b]], [[a], [b, c]], [[a], [b], [c]]]

    def chance_of_probe(groups):
        by_group = sum(len(g) * marginal([*g, probe]) / marginal(g) for g in groups)
        return round(math.log((by_group + 0.7 * marginal([probe])) / 3.7), 8)

    found = Counter(
        round(believing([a, b, c], 0.7, seed).familiarity(list("cbb")), 8) for seed in range(1000)
    )
    counts = [found[chance_of_probe(groups)] for groups in groupings]

    def fit(gamma):
        joint = np.array(
            [
                math.prod(gamma * math.factorial(len(g) - 1) * marginal(g) for g in groups)
                for groups in groupings
            ]
        )
        return stats.chisquare(counts, 1000 * joint / joint.sum()).pvalue

    assert fit(0.7) > 0.001 > fit(1.4)


def test_it_carries_a_pattern_to_new_words_from_varied_strings_alone():
    """Gerken's (2006) diagonal and column."""

    def lead(strings):
        model = Rules(list("abcdwxyznm"), 1, alpha=0.999, gamma=0)
        for string in strings.split():
            model.learn(list(string))
        return model.familiarity(list("nnm")) - model.familiarity(list("nmn"))

    assert lead("aaw bbx ccy ddz") > 5 > lead("aaw bbw ccw ddw")
