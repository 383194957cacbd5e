"""A study of verbs on the leaderboard. Its own step has scored its models against the ratings."""

from typing import Any

import pandas as pd

from learnability.comparison import BASELINE
from learnability.comparison.published_means import share_explained
from learnability.engine.files import Files
from learnability.engine.learning.simulation import RESULTS

LEAST_CORRELATION = 0.5


def leaderboard_rows(files: Files, study: Any) -> pd.DataFrame:
    scores = files.table(RESULTS / study.folder / "rating_scores.csv").rename(
        columns={"model": "learner"}
    )
    labels = study.settings.battery.model_dump(include={"paper", "evidence", "version"})
    explains = scores["beats_baseline"] & (scores["correlation"] >= LEAST_CORRELATION)
    base, ceiling = scores["score"][scores["learner"] == BASELINE].max(), scores["ceiling"].max()
    return scores.assign(
        explained=share_explained(scores["score"], base, ceiling) if base > ceiling else None,
        unit="points",
        experiment=study.name,
        measure="rating error",
        explains=explains,
        developed_on=False,
        **labels,
    )
