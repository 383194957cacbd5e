from copy import deepcopy

import numpy as np
import pytest

from learnability.learners.srn import plain
from learnability.learners.srn.network import Rule, Weights, at_rest, initial_state


@pytest.mark.parametrize("error", ["squared", "cross_entropy"])
def test_a_sweep_goes_down_the_numerical_gradient(error):
    drawn = initial_state(3, 4, 2, True, 1.0, 1).weights
    state = at_rest(Weights(*(array.astype(float) for array in drawn.arrays())))
    state.context = np.array([0.2, 0.9, 0.5, 0.1])
    pattern, target = np.array([1, 0, 0.3]), np.array([1, 0.25])

    def loss():
        output = plain.forward(state.weights, pattern, state.context)[1]
        if error == "squared":
            return ((target - output) ** 2).sum() / 2
        return -(target * np.log(output) + (1 - target) * np.log(1 - output)).sum()

    after = deepcopy(state)
    plain.learn(after, pattern, target, Rule(0.5, 0.9, error))
    for weights, change in zip(state.weights.arrays(), after.momentum.arrays(), strict=True):
        for place in np.ndindex(weights.shape):
            before = loss()
            weights[place] += 1e-7
            assert change[place] == pytest.approx(-0.5 * (loss() - before) / 1e-7, abs=1e-6)


def test_starting_weights_fill_tlearns_limits():
    *others, output_bias = initial_state(40, 200, 200, True, 2.0, 1).weights.arrays()
    for array, limit in [(output_bias, 0.1), *((array, 2.0) for array in others)]:
        assert array.dtype == np.float32
        assert -limit <= array.min() < -0.9 * limit
        assert 0.9 * limit < array.max() <= limit
