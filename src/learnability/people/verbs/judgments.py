"""People's judgments of verbs, and the models beside them. The unit is always the participant."""

import numpy as np
import pandas as pd

from learnability.people.tables import average

CELL = ["verb", "structure"]


def acceptance(answers: pd.DataFrame) -> pd.DataFrame:
    """The paper's Figure 3. `yes` and `no` are the cells of the chi-square's table."""
    means = average(answers, [*CELL, "condition"], "share")
    return means.assign(yes=means["mean"] * means["n"], no=(1 - means["mean"]) * means["n"])


def beside_models(means: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Each group's acceptance of each sentence, with each model's estimate and verdict."""
    people = means[[*CELL, "condition", "n", "mean"]].rename(columns={"mean": "people"})
    return people.merge(_verdicts(verdicts), on=CELL)


def agreement(
    answers: pd.DataFrame, verdicts: pd.DataFrame, unseen: set[tuple[str, str]]
) -> pd.DataFrame:
    """The share of a person's answers that match a model's verdicts, each sentence weighing alike.

    The HBM's theta is how often a structure is used, not how surely it is grammatical, so people
    are set against verdicts and not estimates.
    """
    both = answers.drop(columns="grammatical").merge(_verdicts(verdicts), on=CELL)
    both["agreement"] = np.where(both["grammatical"], both["share"], 1 - both["share"])
    never_shown = pd.MultiIndex.from_frame(both[CELL]).isin(unseen)
    sets = [both[~never_shown].assign(sentences="shown in training")]
    sets.append(both[never_shown].assign(sentences="never shown"))
    by = ["sentences", "condition", "model"]
    people = pd.concat(sets).groupby([*by, "participant"], sort=False)["agreement"].mean()
    return average(people.reset_index(), by, "agreement")


def _verdicts(verdicts: pd.DataFrame) -> pd.DataFrame:
    return verdicts[[*CELL, "model", "estimate", "grammatical"]].dropna()
