"""The HBM's posterior of the difference between two conditions."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.learners.streams import Stream, stream
from learnability.verbs.novel import by_hbm
from learnability.verbs.posterior_file import read_posterior, read_theta
from learnability.verbs.study import Language

MOST_DRAWS = 20_000
_COLUMNS = ["a", "b", "parameter", "verb", "structure", "difference", "low", "high", "p_a_greater"]
_COLUMNS += ["mean_a", "mean_b"]
Quantity = tuple[str, str, str]
"""A parameter, with any verb and structure."""


@dataclass(frozen=True)
class _Draws:
    mean: float
    values: np.ndarray


def differences(files: Files, languages: list[Language], seed: int) -> pd.DataFrame:
    """The posterior of a minus b, for each quantity that two conditions both have.

    The conditions' posteriors are independent, but their chains share a seed. So draws are paired
    at random, and never by their place in a chain.
    """
    random, rows = np.random.Generator(stream(seed, Stream.RESAMPLING)), []
    for a, b in combinations(languages, 2):
        first, second = (_draws(files, each, seed) for each in (a, b))
        for quantity in (each for each in first if each in second):
            ours, theirs = first[quantity], second[quantity]
            size = min(MOST_DRAWS, 4 * max(len(ours.values), len(theirs.values)))
            lead = random.choice(ours.values, size) - random.choice(theirs.values, size)
            greater = (np.sign(lead).mean() + 1) / 2  # draws that round to one value tie
            interval = np.quantile(lead, (0.025, 0.975))
            means = ours.mean, theirs.mean
            rows.append(
                (a.name, b.name, *quantity, means[0] - means[1], *interval, greater, *means)
            )
    return pd.DataFrame(rows, columns=_COLUMNS)


def _draws(files: Files, language: Language, seed: int) -> dict[Quantity, _Draws]:
    with files.open(language.path("posterior.nc")) as file:
        posterior = read_posterior(file)
        theta = np.concatenate(list(read_theta(file)), axis=2)
    structures, found = posterior.structures, {}
    for verb, heard in language.novel.items():
        expected = by_hbm(posterior, heard, seed)
        for name, mean, values in zip(structures, expected.mean, expected.draws.T, strict=True):
            found["novel verb", verb, name] = _Draws(mean, values)
    count = posterior.alpha.size
    every = [
        posterior.alpha.ravel(),
        *posterior.beta.reshape(count, -1).T,
        *theta.reshape(count, -1).T,
    ]
    summary = files.table(language.path("posterior.csv"))
    for row, values in zip(summary.itertuples(), every, strict=True):
        found[row.parameter, row.verb, row.structure] = _Draws(row.mean, values)
    return found
