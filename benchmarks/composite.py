"""What each mechanism of the composite learner is worth on the battery, by removing it.

python benchmarks/composite.py        the other settings keep their defaults
python benchmarks/composite.py fit    instead, fit all its settings to the whole battery

Evidence is by the ratio rule.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from battery import planned

from learnability.battery.evidence import Reader
from learnability.battery.scores import means_of, under
from learnability.battery.simulation import run_in_memory
from learnability.comparison.published_means import explained
from learnability.learners.composite import Composite
from learnability.learners.ranges import checked, draw_candidates


class Steady(Composite):
    slows = False


class Undiscounted(Composite):
    discounts_frequency = False


class Unshifting(Composite):
    shifts_attention = False


WITHOUT = {
    "nothing": {},
    **{
        setting: {setting: 0}
        for setting in ("reach", "identity", "similarity", "segmenting", "adaptation")
    },
    "half_life": {"half_life": 1e9},
    "shifts of attention": {"model": Unshifting, "reach": 0.6},  # as much attention on average
    "slowing": {"model": Steady},
    "discounting of frequency": {"model": Undiscounted},
}


def scores(changes: dict[str, dict[str, Any]]) -> pd.DataFrame:
    """`explained` by named change and experiment, and its mean over the first-hand papers."""
    learners = {name: {"model": "composite"} | own for name, own in changes.items()}
    experiments = [each for each in planned(learners, []) if each.is_graded]
    table = pd.DataFrame(index=list(changes))
    for experiment in experiments:
        reader, means = Reader(experiment), means_of(experiment)
        for name in changes:
            evidence = reader.evidence(run_in_memory(experiment.runs[name].with_candidate({})))
            by_mean = np.nanmean(evidence[under("ratio", evidence)][0], axis=-1)
            table.loc[name, experiment.name] = explained(by_mean, means)
    paper = {e.name: e.entry.paper for e in experiments if e.entry.evidence == "first-hand"}
    return table.assign(first_hand=table.clip(lower=0).T.groupby(paper).mean().mean())


def fitted(rounds: int = 4, size: int = 32) -> pd.Series:
    """Fill the ranges with candidates, narrow them to the best quarter's, and repeat."""
    ranges: dict[str, Any] = dict(Composite.ranges)
    for _ in range(rounds):
        drawn = draw_candidates(checked(Composite, ranges), size)
        found = scores({str(place): own for place, own in enumerate(drawn)})
        best = pd.DataFrame(drawn, found.index).join(found).nlargest(size // 4, "first_hand")
        for name, own in ranges.items():
            ranges[name] = own | {"between": [best[name].min(), best[name].max()]}
    return best.iloc[0]


if __name__ == "__main__":
    if sys.argv[1:] == ["fit"]:
        print(fitted().round(3).to_string())
    else:
        found = scores(WITHOUT).rename_axis("without").round(3)
        print(found.to_string())
        found.to_csv(Path(__file__).parent / "results/composite.csv", lineterminator="\n")
