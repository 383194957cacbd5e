"""Which learner a study chooses. The report and the recovery both take that from here.

It is the likeliest of those that reliably beat the baseline. But a learner that predicts the same
on every pair never can, since its link is the baseline: so it is with a bigram, if each pair
differs in one transition. It can still be the only learner that explains why people are above
chance, which a link's intercept otherwise explains for free.
"""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from scipy.special import logit

from learnability.comparison import FITTED
from learnability.comparison.measures import Judgment
from learnability.comparison.observations import Observations
from learnability.comparison.ranking import Key
from learnability.comparison.reliability import LEVEL, least_signal, mean_intervals
from learnability.comparison.rules import evidence_from_table

Signals = Callable[[], Mapping[Key, np.ndarray]]
"""Gives the `least_signal` of each row of evidence. It is called only if that is needed."""
CHANCE = 0.5


def chosen(
    observations: Observations,
    evidence: Mapping[Key, np.ndarray],
    reliable: Mapping[Key, float],
    signals: Signals,
) -> list[str]:
    """The learners that are chosen: several if nothing divides them, and none if nothing does well.

    `reliable` has the held-out loss of each that beats the baseline. If none does, and people
    choose targets more often than chance, those that are not `ruled_out` as the cause are chosen.
    That takes a rival: one learner alone would be left by any result that it points towards.
    """
    if reliable:
        least = min(reliable.values())
        return list(dict.fromkeys(name for (name, _), loss in reliable.items() if loss == least))
    has_rivals = len({name.removesuffix(FITTED) for name, _ in evidence}) > 1
    if not (has_rivals and _has_chance_level(observations)):
        return []
    if not mean_intervals(observations, observations.response[None])[0, 1] > CHANCE:
        return []
    left = [
        key[0]
        for key, own in signals().items()
        if not all(ruled_out(observations, *each) for each in zip(evidence[key], own, strict=True))
    ]
    return list(dict.fromkeys(left))


def signal_by_rule(observations: Observations, answers: pd.DataFrame) -> dict[str, float]:
    """The `least_signal` of one learner's evidence, from its rows of familiarity.csv."""
    assert observations.kinds is not None
    by_rule = evidence_from_table(observations.kinds, answers, by_run=True)
    return {rule: least_signal(runs) for rule, runs in by_rule.items()}


def _has_chance_level(observations: Observations) -> bool:
    """Only in a forced choice does evidence of 0 fix the answer. Other answers have a criterion."""
    return isinstance(observations.measure, Judgment) and not observations.measure.has_criterion


def ruled_out(observations: Observations, evidence: np.ndarray, signal: float) -> bool:
    """Whether this evidence cannot be the whole reason that people are above chance.

    It cannot if it does not favour the targets on average. Otherwise their accuracy fixes the slope
    of a logistic link with no intercept, and it cannot if their answers rise reliably less than
    that (one-sided). Noise in the evidence flattens the rise, so only its `signal` counts.
    """
    values, answers = evidence[observations.kind], observations.response
    if not values.mean() > 0:
        return True
    if signal == 0 or (accuracy := answers.mean()) == 1:
        return False
    spread, misses, odds = values / values.mean() - 1, answers - accuracy, logit(accuracy)
    # The slope at the mean evidence, and each answer's effect on it by way of the accuracy.
    slope = accuracy * (1 - accuracy) * odds + (1 + (1 - 2 * accuracy) * odds) * misses
    shortfall = signal * spread.var() * slope - spread * misses
    return bool(mean_intervals(observations, shortfall[None], LEVEL)[0, 1] > 0)
