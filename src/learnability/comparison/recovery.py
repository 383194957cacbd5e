"""Simulating people from a learner, to see whether the analysis finds that learner again.

This is model and parameter recovery, as in Wilson and Collins (2019). A simulated person is one run
of the learner, with a seed and a stream that the analysis never sees, who answers with noise.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from learnability.comparison.measures import Judgment
from learnability.comparison.measures.measure import Link
from learnability.comparison.observations import Observations
from learnability.comparison.ranking import Key

SD = 0.2
"""Of a rating, as a share of its scale, or of a log time. Effects are set in proportion to it."""


@dataclass(frozen=True)
class Noise:
    accuracy: float
    """How often an answer goes the learner's way, where its evidence is of a typical size."""
    between_people: float
    """The SD of people's slopes, as a share of their mean."""
    between_items: float
    """The SD of each item's own appeal, which no learner knows, as a share of typical evidence."""
    lapse: float = 0.0


def simulate_people(
    design: Observations, runs: np.ndarray, noise: Noise, random: np.random.Generator
) -> Observations:
    """Answer the design's trials. `runs` has the evidence of single runs, in typical sizes."""
    measure, people = design.measure, design.participant.max() + 1
    effect = logit(noise.accuracy) if measure.in_bits else SD * ndtri(noise.accuracy)
    variance = noise.between_people**2
    slopes = random.gamma(1 / variance, variance, people) if variance else np.ones(people)
    appeal = random.normal(0, noise.between_items, design.item.max() + 1)
    link = Link(
        intercept=(0 if measure.in_bits else 0.5) + effect * appeal[design.item],
        slope=effect * slopes[design.participant],
        lapse=np.array(noise.lapse),
        margin=np.array(0),
        loss=np.array(np.nan),
    )
    run = np.resize(random.permutation(len(runs)), people)[design.participant]
    response = design.response.copy()
    for each in np.unique(run):
        answers = measure.simulate(design, runs[each], link, random, SD).response
        np.copyto(response, answers, where=run == each)
    return replace(design, response=response)


def in_typical_sizes(design: Observations, runs: np.ndarray) -> np.ndarray:
    """Single runs' evidence, divided by its root mean square over the runs and the trials."""
    if isinstance(design.measure, Judgment):
        squares = (runs**2).mean(axis=0)[design.kind].mean()
    else:
        squares = np.mean([design.measure.spread(design, own) ** 2 for own in runs])
    return runs / (np.sqrt(squares) or 1)


def with_pilot(noise: Noise, pilot: Observations, evidence: Mapping[Key, np.ndarray]) -> Noise:
    """The noise, with the accuracy that the pilot's people had.

    Where several people answered each item, that needs no learner: it is how far the items' true
    means lie from indifference. Otherwise it is the strength of the best learner's link.
    """
    measure, variance = pilot.measure, pilot.measure.ceiling(pilot)[0]
    count = np.bincount(pilot.cell)
    if isinstance(measure, Judgment) and np.median(count) > 1:
        middle = pilot.response.mean() if measure.has_criterion else 0.5
        means = np.bincount(pilot.cell, pilot.response) / count
        squares = np.average((means - middle) ** 2 - variance / count, weights=count)
        lead = np.sqrt(max(squares, 0))
        accuracy = 0.5 + lead if measure.in_bits else ndtr(lead / max(np.sqrt(variance), 1e-9))
    else:
        every = np.concatenate(list(evidence.values()))
        links = measure.fit_links(replace(pilot, fold=np.zeros_like(pilot.fold)), every)[-1]
        best = links.loss.argmin()
        effect = links.slope[best] * measure.spread(pilot, every[best])
        sd = np.sqrt(measure.losses(pilot, every[best], links[best]).mean())
        accuracy = expit(effect) if measure.in_bits else ndtr(effect / max(sd, 1e-9))
        noise = replace(noise, lapse=float(links.lapse[best]))
    return replace(noise, accuracy=round(min(float(accuracy), 0.99), 3))
