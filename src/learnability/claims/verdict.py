"""The verdicts, and the results that they are drawn from."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

REPRODUCED = "reproduced"
INCONCLUSIVE = "inconclusive"
NOT_REPRODUCED = "not reproduced under our default reading"
CONSISTENT = "internally consistent"
MISPRINT = "misprint"
UNCHECKED = "cannot be checked"
VERDICTS = (REPRODUCED, INCONCLUSIVE, NOT_REPRODUCED, CONSISTENT, MISPRINT, UNCHECKED)

MARGIN = 10.0
"""Percentage points within which two results count as the same."""


@dataclass(frozen=True)
class Finding:
    replicated: str
    verdict: str
    reason: str


class NoEvidenceError(Exception):
    """This run has nothing to judge the claim by. The message says what is missing."""


@dataclass(frozen=True)
class Evidence:
    tables: dict[str, pd.DataFrame]
    """Result tables by name: scores, anova, pairwise, grammaticality, and so on."""
    conditions: list[str] = field(default_factory=list)

    def about(self, learner: str | None) -> "Evidence":
        """Only one learner's rows, where a learner is named."""
        if learner is None:
            return self
        own = {name: rows[rows["learner"] == learner] for name, rows in self.tables.items()}
        return Evidence(own, self.conditions)

    def rows(self, table: str, **wanted: object) -> pd.DataFrame:
        rows = self.tables.get(table, pd.DataFrame(columns=list(wanted)))
        for column, value in wanted.items():
            rows = rows[rows[column] == value]
        if rows.empty:
            described = ", ".join(f"{column} {value}" for column, value in wanted.items())
            raise NoEvidenceError(f"This run's {table}.csv has nothing for {described}.")
        return rows


def weakest(verdicts: Iterable[str]) -> str:
    """The verdict on a claim all of whose parts must hold."""
    return max(verdicts, key=VERDICTS.index)
