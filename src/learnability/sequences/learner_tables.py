"""The tables that hold every learner: its familiarity with each string, its choices and scores."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.engine.storage.tidy import TableWriter
from learnability.notes import join_notes
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.test_sets import MAX_PAIRS
from learnability.sequences.scoring import Answers, choices
from learnability.sequences.stimuli import Items
from learnability.sequences.summaries import SCORES
from learnability.sequences.testing import answers, with_stimuli

LABELS = ["learner", "condition", "seed", "test"]
_WORD = ["string", "grammatical", "position", "word"]
_COLUMNS = {
    "familiarity.csv": [*LABELS, "string", "familiarity"],
    "choices.csv": [*LABELS, "target", "foil", "correct"],
    "surprisal.csv": [*LABELS, *_WORD, "surprisal"],
    "chunks.csv": [*LABELS[:3], "chunk", "weight"],
}
NEEDS = {
    "exact": "output units",
    "two_choice": "predictions of the scored word, and an alternative to it",
    "luce": "predictions of the scored word",
}

log = logging.getLogger(__name__)


def write_answers(
    files: Files, learners: list[LearnerCohort], conditions: list[Condition], note: str
) -> None:
    rows, too_many = [], set()
    with ExitStack() as stack:
        familiarity, chosen, surprisal, chunks = (
            stack.enter_context(TableWriter(stack.enter_context(files.create(name)), columns))
            for name, columns in _COLUMNS.items()
        )
        for cohort, stimuli in with_stimuli(learners, conditions):
            for simulation in cohort.simulations:
                run = {
                    "learner": cohort.learner,
                    "condition": cohort.condition,
                    "seed": simulation.number,
                }
                by_test, found_chunks = answers(files, cohort, stimuli, simulation)
                weights = np.array([*found_chunks.values()])
                chunks.add(run | {"chunk": np.array([*found_chunks], object), "weight": weights})
                for test, found in by_test.items():
                    items, labels = stimuli.items[test], run | {"test": test}
                    familiarity.add(
                        labels | {"string": items.texts, "familiarity": found.familiarity}
                    )
                    for columns in _surprisal(items.every_word, found.probabilities):
                        surprisal.add(labels | columns)
                    foils = len(items.strings) - items.good_strings
                    if not items.test.pairs and items.good_strings * foils > MAX_PAIRS:
                        too_many.add(test)
                    else:
                        target, foil = (items.texts[side] for side in items.pairs)
                        correct = choices(items, found.familiarity)
                        chosen.add(labels | {"target": target, "foil": foil, "correct": correct})
                    rows.append(labels | score_row(cohort, items, found, note))
    files.write_table("learner_scores.csv", pd.DataFrame(rows))
    for test in sorted(too_many):
        log.warning(
            f"Warning: choices.csv leaves out the test set '{test}', which has over {MAX_PAIRS:,} "
            "pairs. They follow from familiarity.csv."
        )


def score_row(cohort: LearnerCohort, items: Items, found: Answers, note: str) -> dict[str, Any]:
    test, predicts = items.test, not np.isnan(found.percentages["luce"])
    if predicts and items.stimuli.pause and not (test.position or cohort.hears_pause):
        note = join_notes(f"'{cohort.learner}' is not scored on the pause, as a network is.", note)
    all_tied = bool(test.ungrammatical.strings and np.ptp(found.familiarity) == 0)
    own, percent = test.score, found.percentages[test.score]
    lacks = f"Not applicable: {own} needs {NEEDS[own]}." if np.isnan(percent) else ""
    return (
        {"percent": percent, "score": own, "epochs": cohort.epochs_until(test.after)}
        | {score: found.percentages[score] for score in (*SCORES, "trained")}
        | {"trained_score": test.trained_score, "all_tied": all_tied}
        | {"source": "simulated", "note": join_notes(lacks, exposure(cohort), note)}
    )


def exposure(cohort: LearnerCohort) -> str:
    """Says so if a learner did not hear what the others did."""
    epochs = cohort.epochs_until(0)
    unit = "epoch" if epochs == 1 else "epochs"
    return f"'{cohort.learner}' heard its own {epochs:,} {unit}." if cohort.own_epochs else ""


def _surprisal(items: Items, probabilities: np.ndarray) -> Iterator[dict[str, Any]]:
    """In bits, some rows at a time. A word that had no chance is infinitely surprising."""
    known, size = np.flatnonzero(~np.isnan(probabilities)), items.rows_at_once
    for part in np.split(known, range(size, len(known), size)):
        labels = items.labels(part)
        with np.errstate(divide="ignore"):
            bits = np.log2(1 / probabilities[part]).round(6)
        yield {name: labels[name] for name in _WORD} | {"surprisal": bits}
