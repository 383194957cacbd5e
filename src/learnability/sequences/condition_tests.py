"""Whether each learner's scores differ between the conditions."""

import pandas as pd

from learnability.notes import join_notes, noted
from learnability.sequences.score_tables import by_unit, main_view, shown_scores
from learnability.stats import anova
from learnability.stats.anova_designs import analyse
from learnability.stats.scores import Score, Scores


def compare_conditions(scores: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The ANOVA and the pairs. A learner that lacks a test set's own score takes the shared one."""
    compare = _over_participants if "participant" in scores else anova.compare_conditions
    scores = by_unit(scores)
    shared, names = shown_scores(scores), list(scores["condition"].unique())
    effects: list[pd.DataFrame] = []
    pairs: list[pd.DataFrame] = []
    for (learner, test), rows in scores.groupby(["learner", "test"], sort=False):
        score = rows["score"].iloc[0] if rows["percent"].notna().any() else shared[test]
        caveat = join_notes(*rows["note"].unique())
        tables = compare(rows.assign(percent=rows[score]), names)
        for table, found in zip(tables, (effects, pairs), strict=True):
            table = table.assign(note="Not applicable.") if rows[score].isna().all() else table
            table.insert(0, "learner", learner)
            table.insert(2, "score", score)
            found.append(noted(table, after=caveat))
    return pd.concat(effects), pd.concat(pairs)


def _over_participants(
    scores: pd.DataFrame, conditions: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For one learner and test set with `heard`, the tests that people's own accuracy gets."""
    known = scores.dropna(subset="percent")[["participant", "condition", "percent"]]
    effects, pairs = pd.DataFrame([{"note": "Undefined: there are no scores."}]), pd.DataFrame()
    if len(known):
        rows = [Score(name, (group,), value) for name, group, value in known.to_numpy()]
        levels = {"condition": [name for name in conditions if name in set(known["condition"])]}
        within = ["condition"] if known["participant"].duplicated().any() else []
        people = list(known["participant"].unique())
        found = analyse(
            Scores("participant", "percent", levels, within, people, rows), "participants"
        )
        effects, pairs = found.anova, found.pairs
    test = scores["test"].iloc[0]
    return (
        effects.assign(test=test).reindex(columns=["test", *anova.ANOVA_COLUMNS]),
        pairs.assign(test=test).reindex(columns=["test", *anova.PAIR_COLUMNS]),
    )


def of_main_learner(table: pd.DataFrame, main_learner: str) -> pd.DataFrame:
    """As anova.csv and pairwise.csv have it: by the test sets' names, with `score` at the end."""
    ordered = table.sort_values("test", kind="stable")[[*table.columns.drop("score"), "score"]]
    return main_view(ordered, main_learner)
