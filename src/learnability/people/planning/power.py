"""The chance of detecting a difference between two groups, by simulating the experiment."""

import warnings
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from learnability.learners.streams import Stream, stream
from learnability.people.planning.power_settings import PowerSettings
from learnability.stats.chi_square import pearson, permutation_test

Detections = Callable[[PowerSettings, float, int], Counter[str]]


def simulate_power(settings: PowerSettings, detections: Detections | None = None) -> pd.DataFrame:
    """A row for each effect, group size and test, with Wilson's 95% interval of the power."""
    rows, detections = [], detections or _by_group_tests
    for effect, size in product(sorted({0.0, *settings.effects}), sorted({*settings.group_sizes})):
        for test, detected in detections(settings, effect, size).items():
            binomial = stats.binomtest(detected, settings.simulations)
            low, high = binomial.proportion_ci(method="wilson")
            rows.append((test, effect, size, detected / settings.simulations, low, high))
    table = pd.DataFrame(rows, columns=["test", "effect", "group_size", "power", "low", "high"])
    fixed = {"baseline", "trials", "consistency", "level", "simulations"}
    return table.assign(**settings.model_dump(include=fixed), source="simulated")


def simulate_answers(
    random: np.random.Generator, mean: float, settings: PowerSettings, size: int
) -> NDArray[np.int64]:
    """Each person's number of 'grammatical' answers, a row for each experiment.

    The counts are beta-binomial: people have their own chance of saying so, spread about the
    group's mean such that two answers of one person correlate by `consistency`.
    """
    shape, consistency = (settings.simulations, size), settings.consistency
    if consistency == 0 or mean in (0, 1):
        chances = np.full(shape, mean)
    elif consistency == 1:
        chances = (random.random(shape) < mean).astype(float)
    else:
        weight = (1 - consistency) / consistency
        chances = random.beta(mean * weight, (1 - mean) * weight, shape)
    return random.binomial(settings.trials, chances)


def by_t_tests(settings: PowerSettings, effect: float, size: int, between: bool) -> Counter[str]:
    """On each person's accuracy: one group against chance and, if `between`, two groups."""
    random = np.random.Generator(stream(settings.seed, Stream.RESAMPLING))
    means = 0.5 + effect, settings.baseline, settings.baseline + effect
    one, low, high = (simulate_answers(random, round(mean, 12), settings, size) for mean in means)
    with warnings.catch_warnings(action="ignore"):  # a small group may all score alike
        tests = {"against chance": stats.ttest_1samp(one, settings.trials / 2, axis=1)}
        if between:
            tests["between conditions"] = stats.ttest_ind(low, high, axis=1, equal_var=False)
    detected: Counter[str] = Counter()
    for name, test in tests.items():
        detected[name] = int(((test.pvalue <= settings.level) & np.isfinite(test.statistic)).sum())
    return detected


def _by_group_tests(settings: PowerSettings, effect: float, size: int) -> Counter[str]:
    # A stream of its own, so that a row does not depend on which others are asked for.
    random = np.random.Generator(stream(settings.seed, Stream.RESAMPLING))
    means = settings.baseline, round(settings.baseline + effect, 12)
    first, second = (simulate_answers(random, mean, settings, size).tolist() for mean in means)

    @cache
    def chi_square_p(*totals: int) -> float:
        return pearson([total / settings.trials for total in totals], [size, size]).get("p", 1)

    detected: Counter[str] = Counter()
    for a, b in zip(first, second, strict=True):
        detected["permutation"] += int(permutation_test([a, b])[0] <= settings.level)
        detected["chi-square"] += int(chi_square_p(sum(a), sum(b)) <= settings.level)
    return detected
