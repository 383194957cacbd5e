"""Answers as named arrays, for a learner that is tested while it is still in memory.

A learner without `state()` cannot be made again from its file, so the file keeps what it answered.
"""

import numpy as np

from learnability.engine.storage.hdf5 import Arrays
from learnability.learners.arrays import group, in_group
from learnability.learners.contract import Learner
from learnability.sequences.answers import Answers, Detail
from learnability.sequences.items import Items
from learnability.sequences.scores import PERCENTAGES, percentages
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.testing import Chunks, Tester, strongest_chunks


def answer_now(
    learner: Learner, model: str, stimuli: Stimuli, seed: int, phase: int, detail: Detail
) -> Arrays:
    """Give the tests that follow a phase. The last phase is numbered 0.

    Chunks and percentages are kept only with the most `detail`. We do not read `percentages`
    back. They are for programs that open the file.
    """
    arrays: Arrays = {}
    if phase in stimuli.by_phase:
        found = Tester(learner, model, stimuli.by_phase[phase], seed).all_answers(detail)
        for index, name in enumerate(sorted(found)):
            own = _as_arrays(name, found[name])
            if detail == "words":
                own["percentages"] = np.array([*percentages(found[name]).values()])
            arrays |= in_group(f"tests/{index}", own)
    if detail == "words":
        chunks = strongest_chunks(learner, model)
        listed = {"strings": np.array(list(chunks), str), "weights": np.array([*chunks.values()])}
        arrays |= in_group("chunks", listed)
    return arrays


def kept_after(arrays: Arrays, phase: int) -> Arrays:
    """What was kept as a phase ended."""
    return group(arrays, f"after/{phase}") if phase else arrays


def kept_answers(arrays: Arrays, stimuli: Stimuli, test: str, scale: str) -> Answers:
    """Read back what `answer_now` gave. `scale` is the model's own."""
    phase = stimuli.tests[test].after
    of_phase = stimuli.by_phase[phase]
    own = group(kept_after(arrays, phase), f"tests/{sorted(of_phase.tests).index(test)}")
    items = of_phase.items[test]
    if "scale" not in own:
        return _from_percentages(own, items, scale)
    scored, trained = group(own, "scored"), group(own, "trained")
    return Answers(
        items, own["familiarity"], str(own["scale"]), scored, trained, own["probabilities"]
    )


def kept_chunks(arrays: Arrays) -> Chunks:
    names, weights = (arrays[f"chunks/{name}"].tolist() for name in ("strings", "weights"))
    return dict(zip(names, weights, strict=True))


def _as_arrays(test: str, answers: Answers) -> Arrays:
    return {
        "name": np.array(test),
        "familiarity": answers.familiarity,
        "scale": np.array(answers.scale),
        "probabilities": answers.probability,
        **in_group("scored", answers.scored),
        **in_group("trained", answers.trained),
    }


def _from_percentages(own: Arrays, items: Items, scale: str) -> Answers:
    """A file of release 98a9122 has each word's probability, but the other scores only as means."""
    recorded = dict(zip(PERCENTAGES, own["percentages"].tolist(), strict=True))
    del recorded["discrimination"]
    probability, scored = own["probabilities"], {}
    if len(probability) and not np.isnan(probability).all():
        words = items.every_word
        is_scored = words.position == items.position[words.string] if items.test.position else ...
        scored = {"luce": probability[is_scored]}
        if items.test.position and not np.isnan(scored["luce"]).any():
            scale = "probability"
    return Answers(items, own["familiarity"], scale, scored, {}, probability, recorded)
