"""What each mechanism of the composite learner is worth on the battery, by removing it.

python benchmarks/composite.py

The other settings keep their defaults, and are not fitted again. Evidence is by the ratio rule.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from battery import planned

from learnability.battery.evidence import Reader
from learnability.battery.scores import means_of, under
from learnability.battery.simulation import run_in_memory
from learnability.comparison.published_means import explained
from learnability.learners.composite import Composite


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


def scores() -> pd.DataFrame:
    """`explained` by what was removed and experiment, and its mean over the first-hand papers."""
    learners = {name: {"model": "composite"} | changes for name, changes in WITHOUT.items()}
    experiments = [each for each in planned(learners, []) if each.is_graded]
    table = pd.DataFrame(index=pd.Index(list(WITHOUT), name="without"))
    for experiment in experiments:
        reader, means = Reader(experiment), means_of(experiment)
        for name in WITHOUT:
            evidence = reader.evidence(run_in_memory(experiment.runs[name].with_candidate({})))
            by_mean = np.nanmean(evidence[under("ratio", evidence)][0], axis=-1)
            table.loc[name, experiment.name] = explained(by_mean, means)
    paper = {e.name: e.entry.paper for e in experiments if e.entry.evidence == "first-hand"}
    return table.assign(first_hand=table.clip(lower=0).T.groupby(paper).mean().mean())


if __name__ == "__main__":
    found = scores().round(3)
    print(found.to_string())
    found.to_csv(Path(__file__).parent / "results/composite.csv", lineterminator="\n")
