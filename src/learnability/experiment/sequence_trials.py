"""What each slot is given in a study of sequences: one seed's input, and the tests' trials."""

from collections.abc import Iterator
from itertools import cycle, islice, product
from typing import Any

import numpy as np

from learnability.experiment.archive import digest
from learnability.experiment.corpus import cycles, shuffled
from learnability.experiment.sequence_design import SessionPlan
from learnability.learners.heard import PAUSE, phases_heard
from learnability.learners.streams import Stream, stream
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.test_sets import TestSet, count_items
from learnability.sequences.stimuli import Stimuli

Trial = dict[str, Any]


def assignment(design: SessionPlan, conditions: list[Condition]) -> Iterator[tuple[Condition, int]]:
    """Each slot's condition and seed. Each seed goes through the conditions in a random order."""
    turns = cycles(conditions, stream(0, Stream.EXPERIMENT))
    return ((next(turns), 1 + slot // len(conditions)) for slot in range(design.slots))


def heard(design: SessionPlan, condition: Condition, seed: int) -> list[list[int]]:
    """Each phase's words, as places in the design's list. It is the stream that learners get."""
    stimuli = Stimuli.of(condition, reset_context=False)
    inputs = stimuli.heard(design.words) | {"words": design.words}
    phases = phases_heard(inputs, stimuli.training_order, 1, seed)
    return [
        phase.words(0, epochs * phase.words_per_epoch).tolist()
        for phase, epochs in zip(phases, design.epochs, strict=False)
    ]


def heard_hash(design: SessionPlan, condition: Condition, seed: int) -> str:
    """A participant's file holds this, so that a change to the language is noticed."""
    spelt = [*design.words, ""]
    return digest([[spelt[word] for word in phase] for phase in heard(design, condition, seed)])


def plan(design: SessionPlan, condition: Condition, seed: int) -> dict[str, Any]:
    """Seeds 1 and 2 get the same trials, in opposite orders and on opposite sides; and so on."""
    bits, is_mirrored = stream((seed + 1) // 2, Stream.EXPERIMENT), seed % 2 == 0
    parts, phases = [], heard(design, condition, seed)
    for number, words in enumerate(phases, start=1):
        names = [
            name for name in design.tests if condition.tests[name].after == number % len(phases)
        ]
        trials = [
            {"test": name, **trial}
            for name in names
            for trial in _trials(design, condition.tests[name], bits, is_mirrored)
        ]
        trials = _with_checks(shuffled(trials, bits)[:: -1 if is_mirrored else 1], design, bits)
        blocks = enumerate(_blocks(words, design), start=1)
        exposure = [{"phase": number, "block": n, "words": own} for n, own in blocks]
        parts.append({"blocks": exposure, "trials": trials})
    own = {"parts": parts, "tones": shuffled([2, 3, 4], bits)[:2], "yes_first": not is_mirrored}
    presentation = design.settings.model_dump(
        include={"exposure", "question", "points", "word_ms", "pause_ms"}
    )
    presentation |= _further_presentation(design)
    if design.settings.is_during_exposure:
        # In shuffled rounds, so that practice teaches the keys and nothing of the language.
        rounds = cycles(range(len(design.words)), stream(seed, Stream.EXPERIMENT))
        own["practice"] = list(islice(rounds, design.settings.practice * len(design.words)))
    about = {
        "condition": condition.name,
        "seed": seed,
        "heard": heard_hash(design, condition, seed),
    }
    return about | own | {"design": digest(about, own, presentation)}


def _further_presentation(design: SessionPlan) -> dict[str, Any]:
    """Only what is in use, so that sessions from builds without these settings can carry on."""
    further = {
        "word_gap_ms": design.settings.word_gap_ms,
        "files": design.has_files and [design.stimuli[word].sha256 for word in design.words],
        "keys": design.keys,
    }
    return {name: value for name, value in further.items() if value}


def _trials(
    design: SessionPlan, test: TestSet, bits: np.random.PCG64, is_mirrored: bool
) -> list[Trial]:
    good, bad, settings = test.grammatical.strings, test.ungrammatical.strings, design.settings
    count = settings.trials or count_items(test, settings.question)
    if settings.question == "choice":
        pairs = cycles(test.pairs or list(product(range(len(good)), range(len(bad)))), bits)
        sides = cycle((is_mirrored, not is_mirrored))
        # Sorted, so that each target comes first about as often as it comes second.
        drawn = sorted(islice(pairs, count))
        return [{"target": good[t], "foil": bad[f], "target_first": next(sides)} for t, f in drawn]
    of_good = (count + 1) // 2 if settings.trials else len(good)
    return [
        {"string": string, "grammatical": strings is good}
        for strings, size in ((good, of_good), (bad, count - of_good))
        for string in islice(cycles(strings, bits), size)
    ]


def _with_checks(trials: list[Trial], design: SessionPlan, bits: np.random.PCG64) -> list[Trial]:
    """The checks are evenly spaced, and ask for each button in turn."""
    settings, size = design.settings, len(trials)
    buttons = cycles(range(settings.points if settings.question == "rating" else 2), bits)
    for number in range(settings.attention_checks if trials else 0, 0, -1):
        trials.insert(number * size // (settings.attention_checks + 1), {"press": next(buttons)})
    return trials


def _blocks(words: list[int], design: SessionPlan) -> Iterator[list[int]]:
    """A block ends at a pause. Where people press a key for each word, it needs none."""
    settings, start, length = design.settings, 0, 0.0
    if settings.is_during_exposure:
        lengths, enough = [*[1.0] * len(design.words), 0], settings.block_trials
    else:
        lengths, enough = [*design.durations, settings.pause_ms], 1000 * settings.block_seconds
    ends_anywhere = settings.is_during_exposure and PAUSE not in words
    for end, word in enumerate(words, start=1):
        length += lengths[word]  # a pause is -1
        if end == len(words) or (length >= enough and (word == PAUSE or ends_anywhere)):
            yield words[start:end]
            start, length = end, 0
