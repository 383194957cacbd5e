"""The scores, and how each follows from a learner's answers. docs/sequences.md has examples.

Only comparisons and +, -, x and / in a fixed order are used, so that scores have the same bits on
any CPU.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from learnability.sequences.answers import WORD_SCORES, Answers
from learnability.sequences.items import Items

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class ScoreDefinition:
    title: str
    meaning: str
    """In plain words, to follow "The score is"."""
    method: str
    """For a methods section."""
    chance: float | None
    needs: str
    """What a learner and a test set must have."""


SCORES = {
    "exact": ScoreDefinition(
        title="Exact match",
        meaning="how often the scored word is predicted exactly",
        method="exact match (every output within 0.5 of its target)",
        chance=None,
        needs="output units",
    ),
    "two_choice": ScoreDefinition(
        title="Two-choice score",
        meaning="how often the right word is preferred to an alternative",
        method="the two-choice score (the output nearer to the right word than to an alternative)",
        chance=50,
        needs="predictions of the scored word, and an alternative to it",
    ),
    "luce": ScoreDefinition(
        title="Luce ratio",
        meaning="the share of the prediction that goes to the right word",
        method="the Luce ratio (the right word's share of the output)",
        chance=None,
        needs="predictions of the scored word",
    ),
    "discrimination": ScoreDefinition(
        title="Discrimination",
        meaning="how often a grammatical string is preferred to an ungrammatical one",
        method="discrimination (a grammatical string outscoring an ungrammatical one)",
        chance=50,
        needs="ungrammatical strings",
    ),
}
ERRORS = ("wrong_word", "no_word")
"""The two ways in which an output can fail to be exact."""
PERCENTAGES = (*WORD_SCORES, "discrimination", "trained")
"""`trained` is the score on the training strings, at the same position."""
STAND_INS = ("discrimination", "two_choice", "luce")


def shown_score(rows: "pd.DataFrame | dict[str, np.ndarray]") -> str:
    """The score to show for some learners' rows on one test set: the one that most of them have.

    The test set's own score wins a tie, and then the first of `STAND_INS`.
    """
    learners = np.asarray(rows["learner"])
    return max(
        (np.asarray(rows["score"])[0], *STAND_INS),
        key=lambda score: len(set(learners[~np.isnan(np.asarray(rows[score], float))])),
    )


def percentages(answers: Answers) -> dict[str, float]:
    """Each of `PERCENTAGES`. It is NaN where it is undefined, or needs what the learner lacks."""
    items, found = answers.items, dict.fromkeys(PERCENTAGES, np.nan)
    found |= {name: percent(items, values) for name, values in answers.scored.items()}
    if items.test.pairs:
        found["discrimination"] = 100 * float(choices(items, answers.familiarity).mean())
    else:
        good = items.good_strings
        found["discrimination"] = discrimination(
            answers.familiarity[:good], answers.familiarity[good:]
        )
    if items.trained and items.test.trained_score in answers.trained:
        found["trained"] = percent(items.trained, answers.trained[items.test.trained_score])
    return found | answers.recorded


def percent(items: Items, values: np.ndarray) -> float:
    """The mean over the grammatical strings' scored words, each as often as it is presented."""
    counted = items.grammatical & ~np.isnan(values)
    counts = items.presentations[counted]
    if not len(counts):
        return np.nan
    return 100 * float((values[counted] * counts).cumsum()[-1]) / int(counts.sum())


def choices(items: Items, familiarity: np.ndarray) -> np.ndarray:
    """For each pair: 1 if the target is the more familiar, 0 if the foil is, and 0.5 for a tie."""
    targets, foils = (familiarity[side] for side in items.pairs)
    return ((targets > foils).astype(float) + (targets >= foils)) / 2


def discrimination(grammatical: np.ndarray, ungrammatical: np.ndarray) -> float:
    """The percentage of pairs in which the grammatical string scores higher. Ties count half."""
    if not len(ungrammatical):
        return np.nan
    ranked = np.sort(ungrammatical)
    below, not_above = (np.searchsorted(ranked, grammatical, side) for side in ("left", "right"))
    return float(50 * (below + not_above).sum() / (len(grammatical) * len(ranked)))
