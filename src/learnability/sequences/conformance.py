"""The test that every learner must pass, built in or not. Users have it as `check_learner`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from learnability.engine.learning.procedure import procedure_for
from learnability.errors import LearnerError
from learnability.inputs.config import Document
from learnability.learners.contract import Learner, has
from learnability.learners.faults import ask_familiarity, reporting_faults
from learnability.sequences.cohorts import with_stimuli
from learnability.sequences.language.conditions import resolve_conditions
from learnability.sequences.settings import SequenceSettings
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.study import resolve_sequences
from learnability.sequences.testing import Tester
from learnability.sequences.trace import ask_trace, trace_of
from learnability.sequences.training import LearnerTraining

_LANGUAGE = {
    "kind": "sequences",
    "patterns": ["pel X rud", "vot X jic", "dak X X tood"],
    "slots": {"X": "wadim kicey puser"},
    "novel_words": "fengle",
    "training": {"epochs": 6, "order": "reshuffled"},
}
_PROBES = [
    "pel wadim rud",
    "pel wadim jic",
    "vot fengle jic",
    "dak puser kicey tood",
    "rud wadim pel",
]
SEED = 3


def check_conformance(model: object, settings: dict[str, Any]) -> None:
    """In a language with pauses, and in an unbroken stream."""
    document = Document(Path("check_learner"))
    for pause in ("#", None):
        values = _LANGUAGE | {"pause": pause, "learners": {"learner": {"model": model, **settings}}}
        language = document.validate(SequenceSettings, values, ())
        conditions = resolve_conditions(language, document, ())
        study = resolve_sequences(language, "", document, (), conditions)
        cohort, stimuli = next(with_stimuli(study["learners"], study["conditions"]))
        _check(stimuli, lambda: procedure_for(cohort.recipe, SEED))  # noqa: B023


def _check(stimuli: Stimuli, start: Callable[[], Any]) -> None:
    settling = stimuli.starting_points(SEED)[-1].stretches
    whole: LearnerTraining = start()
    model, total = whole.model, whole.total

    def answers(learner: Learner, probes: list[str] = _PROBES) -> dict[str, float]:
        with reporting_faults(model, "in settle()"):
            learner.settle([list(words) for words in settling])
        return {probe: ask_familiarity(learner, model, probe.split()) for probe in probes}

    def require(
        found: dict[str, float],
        rule: str,
        tolerance: float = 0,
        right: dict[str, float] | None = None,
    ) -> None:
        right = right or expected
        for probe, value in found.items():
            if not np.isclose(value, right[probe], rtol=tolerance, atol=0):
                values = f"'{probe}' has a familiarity of {right[probe]!r}, and then {value!r}"
                raise LearnerError(f"the learner {model} breaks a rule: {rule} ({values}).")

    whole.advance(0, total)
    expected = answers(whole.learner)
    require(answers(whole.learner, _PROBES[::-1]), "a test must change nothing")
    Tester(whole.learner, model, stimuli, SEED).all_answers()  # as a study would

    again = start()
    again.advance(0, total)
    require(answers(again.learner), "the same seed must give the same result")

    tested = start()
    cut = tested.advance(0, total // 3)
    answers(tested.learner)
    saved = {name: np.array(a) for name, a in tested.state().items()} if tested.resumable else {}
    if cut < total:
        tested.advance(cut, total)
    require(answers(tested.learner), "a test during training must change nothing")

    if whole.resumable:
        resumed = start()
        resumed.restore(saved)
        resumed.advance(cut, total)
        require(
            answers(resumed.learner), "state() and restore() must carry all that it has learned"
        )

    traced, plain = start(), start()
    if trace_of(traced.learner, model, traced.phases):
        _check_no_leak(start)
        with reporting_faults(model, "in learn()"):
            for words in whole.heard.stretches(whole.heard.words(0, total)):
                plain.learner.learn(words)
        rule = "trace() must learn what learn() does"
        require(answers(traced.learner), rule, 1e-9, answers(plain.learner))

    if has(type(whole.learner), "learn_array"):
        # A learner that predicts the next word cannot learn from the last one that `learn` gives.
        slow, heard = start(), whole.heard
        with reporting_faults(model, "in learn()"):
            for words in heard.stretches(heard.words(0, total)):
                slow.learner.learn(words)
        found = answers(slow.learner)
        if not np.allclose([*found.values()], [*expected.values()], rtol=1e-9, atol=0):
            shorter = start()
            shorter.advance(0, total - 1)
            expected = answers(shorter.learner)
            require(found, "learn_array() must learn what learn() does", 1e-9)


def _check_no_leak(start: Callable[[], LearnerTraining]) -> None:
    """Change or drop the words from some place on. What it expected until then must stay."""
    training = start()
    model, heard = training.model, training.heard
    *earlier, last = list(heard.stretches(heard.words(0, 2 * heard.words_per_epoch)))[:12]

    def expectations(words: list[str]) -> np.ndarray:
        learner = start().learner
        for stretch in (*earlier, words):
            rows = ask_trace(learner, model, stretch, heard.vocabulary)
        assert rows is not None
        return rows

    original = expectations(last)
    for place in sorted({0, 1, 2, len(last) // 2, len(last) // 2 + 1, len(last) - 1}):
        other = ["fengle"] * (len(last) - place)
        for words in (last[:place] + other, last[: place + 1]):
            found = expectations(words)
            # Libraries round differently for stretches of different lengths.
            if not np.allclose(found[: place + 1], original[: place + 1], rtol=1e-4, atol=1e-9):
                raise LearnerError(
                    f"the learner {model} breaks a rule: what trace() expects before a word must "
                    f"not depend on that word, or on a later one (the first {place + 1} rows "
                    f"changed when the stretch was changed after {place} words)."
                )
