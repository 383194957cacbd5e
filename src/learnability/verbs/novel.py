"""What each model expects of a verb that is heard a few times, or never, after the language."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from learnability.learners.hbm import new_verb
from learnability.learners.streams import Stream, stream
from learnability.learners.verb_contract import Estimates
from learnability.verbs.counts import Counts
from learnability.verbs.posterior_file import Posterior

LEAST_DRAWS = 400
Judge = Callable[[Counts], Estimates | None]


def by_hbm(posterior: Posterior, heard: list[int], seed: int) -> new_verb.Expectation:
    """What the HBM expects of a new verb, having `heard` it so often in each structure."""
    random = np.random.Generator(stream(seed, Stream.NOVEL_VERBS))
    return new_verb.expect(np.array(heard), posterior.alpha, posterior.beta, random)


def expectations(
    counts: Counts,
    novel: Mapping[str, list[int]],
    posterior: Posterior,
    others: Mapping[str, Judge],
    seed: int,
) -> pd.DataFrame:
    """What each model expects of each novel verb, in each structure.

    Any model but the HBM is fitted afresh, with the one verb added to the counts.
    """
    tables = []
    for verb, heard in novel.items():
        cells = pd.DataFrame({"verb": verb, "structure": counts.structures})
        found = by_hbm(posterior, heard, seed)
        low, high = np.quantile(found.draws, (0.025, 0.975), axis=0)
        few = f"For '{verb}', the HBM has only {found.effective_draws:.0f} effective draws."
        few += " Raise mcmc.iterations."
        own = {"heard": heard, "note": few if found.effective_draws < LEAST_DRAWS else ""}
        tables.append(cells.assign(model="hbm", estimate=found.mean, low=low, high=high, **own))
        extended = Counts(
            [*counts.verbs, verb],
            counts.structures,
            [*counts.grammatical, heard],
            [*counts.ungrammatical, [0] * len(heard)],
        )
        for name, judge in others.items():
            if judged := judge(extended):
                arrays = {key: getattr(judged, key) for key in ("estimate", "low", "high")}
                last = {key: np.nan if each is None else each[-1] for key, each in arrays.items()}
                tables.append(cells.assign(model=name, **last, heard=heard, note=""))
    return pd.concat(tables)[
        ["model", "verb", "structure", "estimate", "low", "high", "heard", "note"]
    ]
