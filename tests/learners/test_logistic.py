import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.base._penalized import PenalizedMixin
from statsmodels.base._penalties import L2
from verb_tables import GRAMMATICAL, UNGRAMMATICAL

from learnability.learners.logistic import active_features, fit


class RidgeGLM(PenalizedMixin, sm.GLM):
    pass


def random_table(seed, shape, largest):
    random = np.random.default_rng(seed)
    counts = (largest ** random.random((2, *shape))).astype(int)
    return counts * (random.random(counts.shape) < 0.5)


def test_the_papers_example_vector():
    vector = np.bincount(active_features(4, 3)[1, 0], minlength=19)
    assert "".join(map(str, vector)) == "0100100000100000000"


@pytest.mark.parametrize(
    ("penalty", "expected"), [(1, 0.8181), (1e-2, 0.9547), (1e-4, 0.9918), (1e-6, 0.9987)]
)
def test_reference_values_for_v4_in_s2(penalty, expected):
    probability = fit(GRAMMATICAL, UNGRAMMATICAL, penalty).probability
    assert probability[3, 1] == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("penalty", [1, 0.01])
@pytest.mark.parametrize("table", [(GRAMMATICAL, UNGRAMMATICAL), random_table(0, (5, 4), 20)])
def test_agrees_with_statsmodels_on_single_sentences(table, penalty):
    verbs, structures = table[0].shape
    rows, labels = [], []
    for label, counts in zip((1, 0), table, strict=True):
        for (i, k), count in np.ndenumerate(counts):
            verb, structure = np.eye(verbs)[i], np.eye(structures)[k]
            rows += [[1, *verb, *structure, *np.kron(verb, structure)]] * count
            labels += [label] * count
    family = sm.families.Binomial()
    model = RidgeGLM(labels, rows, family=family, penal=L2(), pen_weight=penalty / 2)
    theirs = model.fit(method="newton", max_start_irls=0, start_params=np.zeros(len(rows[0])))
    ours = fit(*table, penalty)
    assert [ours.bias, *ours.weights] == pytest.approx(theirs.params, abs=1e-5)


def test_unobserved_features_are_exactly_0():
    good, bad = (np.pad(counts, (0, 1)) for counts in (GRAMMATICAL, UNGRAMMATICAL))
    observed = np.unique(active_features(5, 4)[good + bad > 0])
    assert np.array_equal(np.flatnonzero(fit(good, bad, 1e-4).weights), observed)


@pytest.mark.parametrize("penalty", [1e-10, 1e-4, 1e6])
@pytest.mark.parametrize("largest", [100, 10**9])
def test_the_gradient_vanishes_on_a_corpus_sized_table(largest, penalty):
    good, bad = random_table(1, (1000, 10), largest)
    result = fit(good, bad, penalty)
    residual = good - (good + bad) * result.probability
    gradient = np.concatenate([residual.sum(1), residual.sum(0), residual.ravel()])
    assert np.abs(gradient - penalty * result.weights).max() < 1e-11 * largest
