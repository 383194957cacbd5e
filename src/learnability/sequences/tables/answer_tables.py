"""The table of every learner's answers, and its views: by string, by pair and by word."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.errors import naming
from learnability.notes import log
from learnability.sequences import answers
from learnability.sequences.answers import WORD_SCORES, Answers
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.test_sets import MAX_PAIRS
from learnability.sequences.scores import choices
from learnability.sequences.stored_runs import stored_runs
from learnability.sequences.tables.score_tables import score_row, with_participant

_RUN = ["learner", "condition", "seed", "test"]
_WORD = ["string", "grammatical", "position", "word"]
_ITEM = ["condition", "seed", "test", "epoch", *_WORD, "presentations", *WORD_SCORES, "familiarity"]
TABLES = {
    "answers.csv.gz": answers.COLUMNS,
    "familiarity.csv": [*_RUN, "string", "familiarity", "scale"],
    "choices.csv": [*_RUN, "target", "foil", "correct"],
    "surprisal.csv": [*_RUN, *_WORD, "surprisal"],
    "chunks.csv": [*_RUN[:3], "chunk", "weight"],
    "learner_items.csv": ["learner", *_ITEM],
    "items.csv": [*_ITEM, "learner"],
    "items_by_epoch.csv.gz": [*_ITEM, "learner"],
}


def write_answers(
    files: Files,
    learners: list[LearnerCohort],
    conditions: list[Condition],
    main_learner: str,
    note: str,
) -> pd.DataFrame:
    """Test one run at a time, and write its rows as they come. Gives the scores at every epoch."""
    rows = []
    with ExitStack() as stack:
        tables = _Tables(files, stack, main_learner, bool(conditions[0].participants))
        for run in stored_runs(files, learners, conditions):
            labels = {"learner": run.cohort.learner, "condition": run.cohort.condition}
            labels["participant"] = run.participant
            with naming(run.name):
                for test, epoch, found in run.answers(curves=True):
                    row = score_row(run.cohort, run.seed, test, epoch, found, note, run.participant)
                    rows.append(row)
                    tables.add(row, found)
                tables.add_chunks(labels | {"seed": run.seed}, run.chunks())
    for test in sorted(tables.too_many_pairs):
        log.warning(
            f"Warning: choices.csv leaves out the test set '{test}', which has over {MAX_PAIRS:,} "
            "pairs. They follow from familiarity.csv."
        )
    return pd.DataFrame(rows)


def item_columns(found: Answers) -> Iterator[dict[str, np.ndarray]]:
    """A row for each scored word, in parts. A score that the learner lacks is NaN."""
    items = found.items
    for part in items.in_parts(np.arange(len(items))):
        columns = {name: values[part] for name, values in items.columns.items()}
        columns |= dict.fromkeys(WORD_SCORES, np.full(len(part), np.nan))
        columns |= {name: values[part].round(6) for name, values in found.scored.items()}
        yield columns | {"familiarity": found.familiarity[items.string[part]]}


class _Tables:
    """Each of `TABLES`, open for writing. `labels` is a row of scores, which names the run."""

    def __init__(
        self, files: Files, stack: ExitStack, main_learner: str, by_participant: bool
    ) -> None:
        self.main_learner, self.too_many_pairs = main_learner, set[str]()
        self.writers = {
            name.partition(".")[0]: stack.enter_context(
                files.table_writer(name, with_participant(columns) if by_participant else columns)
            )
            for name, columns in TABLES.items()
        }

    def add(self, labels: dict[str, Any], found: Answers) -> None:
        is_main, is_final = labels["learner"] == self.main_learner, labels["final"]
        wanted = {
            "items_by_epoch": is_main,
            "items": is_main and is_final,
            "learner_items": is_final,
        }
        if is_main or is_final:
            for columns in item_columns(found):
                for table in filter(wanted.get, wanted):
                    self.writers[table].add(labels | columns)
        if is_final:
            for columns in found.rows():
                self.writers["answers"].add(labels | columns)
            strings = {"string": found.items.texts, "familiarity": found.familiarity}
            self.writers["familiarity"].add(labels | strings | {"scale": found.scale})
            self._add_choices(labels, found)
            self._add_surprisal(labels, found)

    def add_chunks(self, labels: dict[str, Any], chunks: dict[str, float]) -> None:
        columns = {"chunk": np.array([*chunks], object), "weight": np.array([*chunks.values()])}
        self.writers["chunks"].add(labels | columns)

    def _add_choices(self, labels: dict[str, Any], found: Answers) -> None:
        items = found.items
        foils = len(items.strings) - items.good_strings
        if not items.test.pairs and items.good_strings * foils > MAX_PAIRS:
            self.too_many_pairs.add(labels["test"])
            return
        target, foil = (items.texts[side] for side in items.pairs)
        correct = choices(items, found.familiarity)
        self.writers["choices"].add(labels | {"target": target, "foil": foil, "correct": correct})

    def _add_surprisal(self, labels: dict[str, Any], found: Answers) -> None:
        """In bits. A word that had no chance is infinitely surprising."""
        words = found.items.every_word
        for part in words.in_parts(np.flatnonzero(~np.isnan(found.probability))):
            with np.errstate(divide="ignore"):
                bits = np.log2(1 / found.probability[part]).round(6)
            columns = {name: words.columns[name][part] for name in _WORD}
            self.writers["surprisal"].add(labels | columns | {"surprisal": bits})
