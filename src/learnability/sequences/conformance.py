"""The test that every learner must pass, built in or not. Users have it as `check_learner`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from learnability.engine.learning.procedure import procedure_for
from learnability.errors import LearnerError
from learnability.inputs.config import Document
from learnability.learners.contract import Learner, has
from learnability.learners.faults import blaming
from learnability.sequences.settings import SequenceSettings
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.study import resolve_sequences
from learnability.sequences.testing import answer, with_stimuli
from learnability.sequences.training import LearnerTraining, ask_familiarity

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
        study = resolve_sequences(document.validate(SequenceSettings, values, ()), "", document, ())
        cohort, stimuli = next(with_stimuli(study["learners"], study["conditions"]))
        _check(stimuli, lambda: procedure_for(cohort.recipe, SEED))  # noqa: B023


def _check(stimuli: Stimuli, start: Callable[[], Any]) -> None:
    settling = stimuli.starting_points(SEED)[-1].stretches
    whole: LearnerTraining = start()
    model, total = whole.model, whole.total

    def answers(learner: Learner, probes: list[str] = _PROBES) -> dict[str, float]:
        with blaming(model, "in settle()"):
            learner.settle([list(words) for words in settling])
        return {probe: ask_familiarity(learner, model, probe.split()) for probe in probes}

    def require(found: dict[str, float], rule: str, tolerance: float = 0) -> None:
        for probe, value in found.items():
            if not np.isclose(value, expected[probe], rtol=tolerance, atol=0):
                values = f"'{probe}' has a familiarity of {expected[probe]!r}, and then {value!r}"
                raise LearnerError(f"the learner {model} breaks a rule: {rule} ({values}).")

    whole.advance(0, total)
    expected = answers(whole.learner)
    require(answers(whole.learner, _PROBES[::-1]), "a test must change nothing")
    answer(whole.learner, model, stimuli, SEED, bool(whole.inputs.get("pause")))  # as a study would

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

    if has(type(whole.learner), "learn_array"):
        # A learner that predicts the next word cannot learn from the last one that `learn` gives.
        slow, heard = start(), whole.heard
        with blaming(model, "in learn()"):
            for words in heard.stretches(heard.words(0, total)):
                slow.learner.learn(words)
        found = answers(slow.learner)
        if not np.allclose([*found.values()], [*expected.values()], rtol=1e-9, atol=0):
            shorter = start()
            shorter.advance(0, total - 1)
            expected = answers(shorter.learner)
            require(found, "learn_array() must learn what learn() does", 1e-9)
