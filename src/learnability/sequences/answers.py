"""What a learner answered, string by string and word by word. Every score comes from these."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from learnability.sequences.items import Items

COLUMNS = ["learner", "condition", "seed", "epoch", "test"]
COLUMNS += ["string", "position", "quantity", "value"]
WORD_SCORES = ("exact", "wrong_word", "no_word", "two_choice", "luce")

WordScores = dict[str, np.ndarray]
"""Those of `WORD_SCORES` that a learner has, from 0 to 1 for each scored word."""
Detail = Literal["familiarity", "scores", "words"]
"""How much a learner is asked: each string's familiarity, all that the scores need, or each word's
probability as well."""


@dataclass(frozen=True)
class Answers:
    """One learner's answers to one test set, at one epoch."""

    items: Items
    familiarity: np.ndarray
    """Of each string in `items.strings`."""
    scale: str
    """What kind of number that is. It is "probability" where one predicted word was scored,
    whatever the model's own scale, and blank if the model declares none."""
    scored: WordScores
    trained: WordScores
    """The same for `items.trained`, the training strings."""
    probability: np.ndarray
    """Of each word in `items.every_word`, NaN where the learner predicts none. It is empty if it
    was not asked for."""
    recorded: dict[str, float] = field(default_factory=dict)
    """Percentages from a file that holds them in place of `scored` and `trained`."""

    def rows(self) -> Iterator[dict[str, Any]]:
        """The last four of `COLUMNS`, a part at a time. Position 0 is the whole string."""
        items, words = self.items, self.items.every_word
        quantity = f"familiarity: {self.scale}" if self.scale else "familiarity"
        yield {
            "string": items.texts,
            "position": np.zeros(len(items.texts), np.int64),
            "quantity": quantity,
            "value": self.familiarity,
        }
        asked = [(words, "probability", self.probability)]
        asked += [(items, name, values) for name, values in self.scored.items()]
        for own, quantity, values in asked:
            for part in own.in_parts(np.flatnonzero(~np.isnan(values))):
                yield {
                    "string": own.columns["string"][part],
                    "position": own.position[part],
                    "quantity": quantity,
                    "value": values[part],
                }
