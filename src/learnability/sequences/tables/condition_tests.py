"""Whether each learner's scores differ between the conditions."""

import numpy as np
import pandas as pd

from learnability.notes import join_notes
from learnability.sequences.scores import SCORES
from learnability.sequences.tables.score_tables import by_unit, main_view, shown_scores
from learnability.stats import anova
from learnability.stats.anova_designs import over_participants


def compare_conditions(scores: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The ANOVA and the pairs. A learner that lacks a test set's own score takes the shared one."""
    by, scores = ["learner", "test"], by_unit(scores)
    groups = scores.groupby(by, sort=False)
    has_own = groups["percent"].transform("count") > 0
    score = scores["score"].where(has_own, scores["test"].map(shown_scores(scores)))
    percent = np.select([score == name for name in SCORES], [scores[name] for name in SCORES])
    scores = scores.assign(score=score, percent=percent)
    cells = scores.groupby(by, sort=False).agg(score=("score", "first"), known=("percent", "count"))
    caveats: dict[tuple[str, str], str] = {}
    for learner, test, note in scores[[*by, "note"]].drop_duplicates().itertuples(index=False):
        caveats[learner, test] = join_notes(caveats.get((learner, test), ""), note)
    cells = cells.assign(caveat=list(caveats.values())).reset_index()

    def labelled(table: pd.DataFrame) -> pd.DataFrame:
        table = cells.merge(table, on=by)
        notes = table["note"].where(table.pop("known") > 0, "Not applicable.")
        return table.assign(note=list(map(join_notes, notes, table.pop("caveat"))))

    names = list(scores["condition"].unique())
    if "participant" in scores:
        each = [_with_heard(rows, names) for _, rows in scores.groupby(by)]
        effects, pairs = (pd.concat(tables) for tables in zip(*each, strict=True))
    else:
        effects, pairs = anova.compare_conditions(scores, names, by)
    return labelled(effects), labelled(pairs)


def _with_heard(scores: pd.DataFrame, conditions: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For one learner and test set with `heard`, the tests that people's own accuracy gets."""
    known = scores.dropna(subset="percent")
    effects, pairs = pd.DataFrame([{"note": "Undefined: there are no scores."}]), pd.DataFrame()
    if len(known):
        levels = [name for name in conditions if name in set(known["condition"])]
        found = over_participants(known, "percent", "condition", levels)
        effects, pairs = found.anova, found.pairs
    labels = {name: scores[name].iloc[0] for name in ("learner", "test")}
    return (
        effects.assign(**labels).reindex(columns=[*labels, *anova.ANOVA_COLUMNS]),
        pairs.assign(**labels).reindex(columns=[*labels, *anova.PAIR_COLUMNS]),
    )


def of_main_learner(table: pd.DataFrame, main_learner: str) -> pd.DataFrame:
    """As anova.csv and pairwise.csv have it: by the test sets' names, with `score` at the end."""
    ordered = table.sort_values("test", kind="stable")[[*table.columns.drop("score"), "score"]]
    return main_view(ordered, main_learner)
