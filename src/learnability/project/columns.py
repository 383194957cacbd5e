"""Which columns of the features' tables hold text. A CSV file does not say."""

from pathlib import Path
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

TEXT_COLUMNS = {
    *("a", "b", "claim", "condition", "given", "next", "note", "object", "participant"),
    *("reading", "sentence", "source", "string", "structure", "study", "subject", "test"),
    *("verb", "word", "frame", "setting", "group"),
    *("file", "left_out", "model", "question", "response", "unit", "word_order"),
    *("learner", "target", "foil", "role", "column", "test_words", "chunk", "control"),
    *("trained_score", "item", "rule", "best_fit", "without_fold", "experiment", "paper"),
    *("true", "warning", "series", "failure", "people_shape"),
    *("from", "to", "label"),
}
"""Columns that hold names, and are read as text even when they look like 24, 007 or NA."""


def read_result(source: Path | IO[bytes], text: tuple[str, ...] = ()) -> "pd.DataFrame":
    """Read one of the tables under results/. `text` names further columns that hold text."""
    from learnability.engine.storage.tidy import read_tidy  # pandas is slow to import

    return read_tidy(source, TEXT_COLUMNS.union(text))
