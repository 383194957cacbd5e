"""What each condition's learners hear."""

from collections import Counter

import numpy as np
import pandas as pd

from learnability.learners.heard import PAUSE, phases_heard
from learnability.notes import join_notes, noted, warn
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.lexicon import UNTRAINED_UNITS
from learnability.sequences.language.strings import Phase
from learnability.sequences.language.transitions import (
    conditional_probabilities,
    stream_probabilities,
)
from learnability.sequences.stimuli import Stimuli

DISTANCES = {1: "adjacent", 2: "non-adjacent"}
MOST_SEEDS, MOST_WORDS = 20, 200_000


def training(study: str, conditions: list[Condition]) -> pd.DataFrame:
    table = pd.DataFrame(
        _training(own, number, phase) | ({"participant": participant} if participant else {})
        for condition in conditions
        for participant, own in condition.each_participant()
        for number, phase in enumerate(own.phases, 1)
    )
    warn(study, *dict.fromkeys(note for condition in conditions for note in condition.notes))
    if "participant" in table or len({condition.sweeps for condition in conditions}) == 1:
        return table
    warning = "the conditions get different numbers of weight updates."
    if (tokens := table["tokens_per_epoch"]).nunique() > 1:
        warning += (
            f" They hear from {tokens.min():,} to {tokens.max():,} strings in an epoch. To make "
            "those equal, give them all the same training.strings_per_epoch."
        )
    warn(study, warning)
    return noted(table, before=f"Warning: {warning}")


def transitions(conditions: list[Condition], seeds: int) -> pd.DataFrame:
    if conditions[0].participants:  # every seed hears the same
        people = (each for condition in conditions for each in condition.each_participant())
        return pd.concat(transitions([own], 1).assign(participant=name) for name, own in people)
    rows = []
    for condition in conditions:
        for number, phase in enumerate(condition.phases, start=1):
            strings = [string.split() for string in phase.strings.strings]
            is_walk = phase.strings.process is not None
            runs_on = is_walk or not condition.settings.pause or phase.per_sentence > 1
            streams = _streams(condition, number, seeds) if runs_on else []
            note = _loop_warning(phase) if runs_on else ""
            for distance, kind in DISTANCES.items():
                within = conditional_probabilities(strings, phase.strings.repeats, distance)
                heard = (
                    stream_probabilities(streams, condition.lexicon.words, distance)
                    if runs_on
                    else within
                )
                for pair, p in heard.items():
                    across = not is_walk and pair not in within
                    rows.append((condition.name, kind, distance, *pair, p, across, number, note))
    columns = ["condition", "kind", "distance", "given", "next", "probability"]
    return pd.DataFrame(rows, columns=[*columns, "across_boundary", "phase", "note"])


def processes(conditions: list[Condition], seeds: int) -> pd.DataFrame:
    """Each transition of each process, and how often it is taken in the first seeds' walks."""
    rows = []
    for condition in conditions:
        for index, phase in enumerate(condition.phases):
            if process := phase.strings.process:
                walked = range(1, min(seeds, MOST_SEEDS) + 1)
                taken = Counter(step for seed in walked for step in process.walk(seed, index))
                for each in process.transitions:
                    own = each.source, each.word, each.target, each.probability, each.label
                    is_start, mean = each.source in process.start, taken[each] / len(walked)
                    rows.append((condition.name, index + 1, *own, is_start, mean))
    columns = ["condition", "phase", "from", "word", "to", "probability", "label"]
    return pd.DataFrame(rows, columns=[*columns, "from_start", "times_per_walk"])


def _loop_warning(phase: Phase) -> str:
    tokens, types = sum(phase.strings.repeats), len(phase.strings.strings)
    if phase.epochs == 1 or phase.order not in ("shuffled", "no_repeats") or tokens >= types**2:
        return ""
    return (
        f"The strings run together in one loop of {tokens:,}, so each seed hears only some of the "
        "ways in which they can follow each other. The transitions are pooled over seeds. For a "
        "true stream, raise training.strings_per_epoch, or use the order 'reshuffled'."
    )


def _streams(condition: Condition, phase: int, seeds: int) -> list[np.ndarray]:
    """The start of what the first seeds hear in a phase, with -1 for a pause."""
    words, training = condition.lexicon.words, condition.settings.training
    inputs = Stimuli.of(condition, False).heard(words) | {
        "words": words,
        "pause": condition.settings.pause,
    }
    streams = []
    for seed in range(1, min(seeds, MOST_SEEDS) + 1):
        heard = phases_heard(inputs, training.order, training.epochs, seed)[phase - 1]
        stream = heard.words(0, min(heard.total, MOST_WORDS))
        streams.append(np.where(stream == heard.pause, PAUSE, stream))
    return streams


def _training(condition: Condition, number: int, phase: Phase) -> dict[str, object]:
    tested = set().union(
        *(t.grammatical.words() | t.ungrammatical.words() for t in condition.tests.values())
    )
    untrained = condition.lexicon.codes is None and bool(tested - condition.heard_words())
    sweeps = phase.sweeps_per_epoch(condition.settings.pause)
    return {
        "condition": condition.name,
        "types": 1 if phase.strings.process else len(phase.strings.strings),
        "tokens_per_epoch": phase.strings.tokens,
        "updates_per_epoch": sweeps,
        "epochs": phase.epochs,
        "updates": phase.epochs * sweeps,
        "note": join_notes(UNTRAINED_UNITS if untrained else "", *condition.notes),
        "phase": number,
    }
