"""A rating, as a share of its scale. Its errors are taken as normal, with one SD for all.

rating = intercept + slope * evidence, cut at the ends of the scale
"""

import numpy as np

from learnability.comparison.measures.judgment import Judgment
from learnability.comparison.measures.measure import Link, centred


class Rating(Judgment):
    in_bits = False
    has_criterion = True
    outcome = "rating"
    task = "rated each string"
    accuracy = "Accuracy is 50, plus half the lead of grammatical strings in percent of the scale."
    method = (
        "The link was a straight line from the evidence to the rating, cut at the ends of the "
        "scale. The loss is the squared error, which ranks learners as a normal likelihood does."
    )

    def fit(self, evidence: np.ndarray, mean: np.ndarray, weight: np.ndarray) -> Link:
        scores, centre, sd = centred(evidence, weight)
        total = weight.sum(axis=1)
        overall = (weight * mean).sum(axis=1) / total
        misses = mean - overall[:, None]
        slope = np.maximum((weight * scores * misses).sum(axis=1) / total, 0)
        loss = (weight * (misses - slope[:, None] * scores) ** 2).sum(axis=1)
        none = np.zeros(len(total))
        return Link(overall - slope * centre / sd, slope / sd, none, none, loss)

    def predict(self, link: Link, evidence: np.ndarray) -> np.ndarray:
        return np.clip(link.intercept + link.slope * evidence, 0, 1)

    def loss(self, predicted: np.ndarray, response: np.ndarray) -> np.ndarray:
        return (predicted - response) ** 2

    def least_loss(self, mean: np.ndarray, variance: np.ndarray, count: np.ndarray) -> np.ndarray:
        return variance

    def draw(self, predicted: np.ndarray, random: np.random.Generator, sd: float) -> np.ndarray:
        return np.clip(random.normal(predicted, sd), 0, 1)
