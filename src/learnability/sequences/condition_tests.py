"""Whether each learner's scores differ between the conditions."""

import pandas as pd

from learnability.notes import join_notes, noted
from learnability.sequences.score_tables import main_view, shown_scores
from learnability.stats import anova


def compare_conditions(scores: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The ANOVA and the pairs. A learner that lacks a test set's own score takes the shared one."""
    shared, names = shown_scores(scores), list(scores["condition"].unique())
    effects: list[pd.DataFrame] = []
    pairs: list[pd.DataFrame] = []
    for (learner, test), rows in scores.groupby(["learner", "test"], sort=False):
        score = rows["score"].iloc[0] if rows["percent"].notna().any() else shared[test]
        caveat = join_notes(*rows["note"].unique())
        tables = anova.compare_conditions(rows.assign(percent=rows[score]), names)
        for table, found in zip(tables, (effects, pairs), strict=True):
            table = table.assign(note="Not applicable.") if rows[score].isna().all() else table
            table.insert(0, "learner", learner)
            table.insert(2, "score", score)
            found.append(noted(table, after=caveat))
    return pd.concat(effects), pd.concat(pairs)


def of_main_learner(table: pd.DataFrame, main_learner: str) -> pd.DataFrame:
    """As anova.csv and pairwise.csv have it: by the test sets' names, with `score` at the end."""
    ordered = table.sort_values("test", kind="stable")[[*table.columns.drop("score"), "score"]]
    return main_view(ordered, main_learner)
