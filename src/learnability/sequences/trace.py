"""What a learner expected before each word that it heard, and how surprised it then was."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from learnability.engine.storage.hdf5 import Arrays
from learnability.errors import LearnerError
from learnability.learners.arrays import group, in_group
from learnability.learners.contract import Learner, has
from learnability.learners.faults import reporting_faults
from learnability.learners.heard import PAUSE, Heard


@dataclass(frozen=True)
class Trace:
    """One run of one learner. A trial is one word, counted on through epochs and phases.

    A pause is no trial. So that learners can be compared, one that hears the pause as a word has
    its expectation of the pause shared out among the other words, in proportion.
    """

    vocabulary: list[str]
    words: np.ndarray
    """The word of each trial, as its place in the vocabulary."""
    expected: np.ndarray
    """A row for each trial, with the probability of each word of the vocabulary."""

    @property
    def surprisal(self) -> np.ndarray:
        """In bits, at each trial. It is infinite for a word that was thought impossible."""
        with np.errstate(divide="ignore"):
            return 0.0 - np.log2(self.expected[np.arange(len(self.words)), self.words])

    def as_arrays(self) -> Arrays:
        """For a learner's file."""
        arrays = {"vocabulary": np.array(self.vocabulary), "words": self.words}
        return in_group("trace", arrays | {"expected": self.expected})


def stored_trace(arrays: Arrays) -> Trace | None:
    """The trace among what a run kept, or None if its learner has none."""
    if not (own := group(arrays, "trace")):
        return None
    return Trace(own["vocabulary"].tolist(), own["words"], own["expected"])


def trace_of(learner: Learner, model: str, phases: list[Heard]) -> Trace | None:
    """A new learner hears these phases. Gives None if it has no trace."""
    if not has(type(learner), "trace"):
        return None
    vocabulary, pause = phases[0].vocabulary, phases[0].pause
    heard, rows = [], []
    for phase in phases:
        heard.append(phase.words(0, phase.total))
        for stretch in phase.stretches(heard[-1]):
            if (given := ask_trace(learner, model, stretch, vocabulary)) is not None:
                rows.append(given)
            elif rows:
                raise LearnerError(f"the learner {model} gave None from trace() only sometimes.")
            else:
                return None
    words, expected = np.concatenate(heard), np.concatenate(rows)
    words = words[words != pause]
    if pause is not None and pause != PAUSE:
        vocabulary = vocabulary[:pause] + vocabulary[pause + 1 :]
        words, expected = words - (words > pause), np.delete(expected, pause, axis=1)
        expected[~expected.any(axis=1)] = 1  # it was sure of a pause, so no word is favoured
    return Trace(vocabulary, words, expected / expected.sum(axis=1, keepdims=True))


def ask_trace(
    learner: Learner, model: str, words: list[str], vocabulary: list[str]
) -> np.ndarray | None:
    """A learner's `trace` of one stretch, checked, with a column for each of `vocabulary`."""
    with reporting_faults(model, "in trace()"):
        given = learner.trace(list(words))
    if given is None:
        return None
    try:
        return _checked(given, words, vocabulary)
    except (ValueError, TypeError, RuntimeError) as error:
        call = f"trace({words[:12]})"
        raise LearnerError(f"the learner {model} gave a wrong answer to {call}: {error}") from None


def _checked(given: object, words: list[str], vocabulary: list[str]) -> np.ndarray:
    if isinstance(given, Sequence) and given and all(isinstance(row, Mapping) for row in given):
        if unknown := set().union(*given).difference(vocabulary):
            raise ValueError(f"{min(map(repr, unknown))} is not in its vocabulary.")
        given = [[row.get(word, 0.0) for word in vocabulary] for row in given]
    rows = np.asarray(given, float).copy()
    if rows.shape != (len(words), len(vocabulary)):
        raise ValueError(
            f"there should be a row for each of the {len(words)} words heard, and a column for "
            f"each of the {len(vocabulary)} in its vocabulary, but the shape is {rows.shape}."
        )
    sums, least = rows.sum(axis=1), rows.min(axis=1)
    is_right = (abs(sums - 1) <= 1e-3) & (least >= 0)
    if not is_right.all():
        row = is_right.argmin()
        raise ValueError(
            f"the probabilities before word {row + 1} sum to {sums[row]:g}, the least being "
            f"{least[row]:g}. They should sum to 1, with none below 0."
        )
    return rows
