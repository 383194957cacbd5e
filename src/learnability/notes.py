"""Wording that every layer shares: counts, and the caveats of a result.

A caveat goes in a table's `note`, at a figure's foot, or in a warning.
"""

import logging
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


def join_notes(*notes: str) -> str:
    """The notes in order, without blanks, and without any that an earlier one already says."""
    kept: list[str] = []
    for note in notes:
        if note and not any(note in earlier for earlier in kept):
            kept.append(note)
    return " ".join(kept)


def noted(table: "pd.DataFrame", before: str = "", after: str = "") -> "pd.DataFrame":
    """The table, with these joined to each row's own note."""
    return table.assign(note=[join_notes(before, own, after) for own in table["note"]])


def counted(number: int, noun: str) -> str:
    """Such as "1 verb" or "1,200 verbs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def warn(study: str, *warnings: str) -> None:
    for warning in filter(None, warnings):
        log.warning("Warning: %s: %s", study, warning)
