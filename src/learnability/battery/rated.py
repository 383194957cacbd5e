"""A study of verbs on the leaderboard. Its own step has scored its models against the ratings."""

from typing import Any

import numpy as np
import pandas as pd

from learnability.battery.cells import ASSUMED, NOTHING_TO_EXPLAIN
from learnability.battery.entries import ASSUMED_N, ASSUMED_SD
from learnability.comparison import BASELINE, published_means
from learnability.engine.files import Files
from learnability.engine.learning.simulation import RESULTS
from learnability.notes import join_notes


def leaderboard_rows(files: Files, study: Any) -> pd.DataFrame:
    scores, verbs = (
        files.table(RESULTS / study.folder / f"rating_{name}.csv") for name in ("scores", "verbs")
    )
    labels = study.settings.battery.model_dump(include={"paper", "evidence", "version"})
    return judged(scores, verbs).assign(experiment=study.name, developed_on=False, **labels)


def judged(scores: pd.DataFrame, verbs: pd.DataFrame) -> pd.DataFrame:
    """The verbs' mean ratings are explained, or not, as any other published means are."""
    people = verbs.drop_duplicates("verb").set_index("verb")
    has_error = people["standard_error"] > 0
    errors = people["standard_error"].where(has_error, ASSUMED_SD / ASSUMED_N**0.5)
    means = published_means.Means(people["rating"].to_numpy(float), errors.to_numpy(float))
    estimates = verbs.pivot(index="verb", columns="model", values="estimate").loc[people.index]
    explains = {
        model: bool(published_means.explains(own.to_numpy(), np.zeros(len(own)), means))
        for model, own in estimates.round(12).assign(**{BASELINE: 0.0}).items()
    }
    base = scores["score"][scores["model"] == BASELINE].item() if means.differ else np.nan
    notes = ["" if has_error.all() else ASSUMED, "" if means.differ else NOTHING_TO_EXPLAIN]
    return scores.rename(columns={"model": "learner"}).assign(
        explained=published_means.share_explained(scores["score"], base, means.ceiling),
        explains=[explains.get(model, False) for model in scores["model"]],
        ceiling=means.ceiling,
        unit="points",
        measure="rating error",
        note=[join_notes(note, *notes) for note in scores["note"].fillna("")],
    )
