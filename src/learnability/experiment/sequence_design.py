"""The `experiment:` block of a study of sequences, and what it takes from the study and files."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from learnability.errors import InputError, suggest
from learnability.experiment.recordings import find_word_recordings
from learnability.experiment.settings import SiteSettings
from learnability.experiment.texts import Texts, read_texts
from learnability.inputs.config import Document, Keys
from learnability.inputs.roles import Values
from learnability.inputs.settings import Name, as_list
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.test_sets import TestSet

MAX_MINUTES, MAX_TRIALS, MAX_SLOTS = 90, 1000, 1000


class SequenceExperiment(SiteSettings):
    epochs: Annotated[
        list[Annotated[int, Field(ge=1)]], BeforeValidator(as_list), Field(min_length=1)
    ]
    """How many epochs people hear: one number, or one for each phase."""
    exposure: Literal["spoken", "written"] = "spoken"
    """How the language and the test strings are presented."""
    question: Literal["choice", "yes_no", "rating"] = "choice"
    """What people are asked in the tests."""
    points: int = Field(7, ge=3, le=9)
    """The points on a rating scale."""
    tests: Values | None = None
    """The test sets that people take. By default, all that have foils or ungrammatical strings."""
    trials: int | None = Field(None, ge=1, le=MAX_TRIALS)
    """Trials of each test set, drawn afresh for each pair of seeds. By default, each item once."""
    attention_checks: int = Field(2, ge=0, le=20)
    """Trials in each test that say which button to press."""
    slots: int | None = Field(None, ge=1, le=MAX_SLOTS)
    """Participants. By default, one for each seed in each condition."""
    word_ms: int = Field(250, ge=100, le=5000)
    """How long each word lasts, in milliseconds."""
    pause_ms: int = Field(750, ge=100, le=10_000)
    """How long a pause lasts, in milliseconds. One also comes before each spoken test string."""
    block_seconds: int = Field(180, ge=1)
    """Participants may rest at the first pause after this time. An unbroken stream has no rests."""
    pronunciations: dict[Name, Name] = {}
    """Words respelt for the synthesiser."""
    recordings: Path | None = None
    """A folder with a WAV file named after each word. Without it, speech is synthesised."""


@dataclass(frozen=True)
class Design:
    settings: SequenceExperiment
    slots: int
    epochs: list[int]
    """For each phase."""
    tests: list[str]
    words: list[str]
    texts: Texts
    recordings: dict[str, dict[str, str]]
    """The `path` and `sha256` of each word's."""
    trials: int
    """The fewest test trials that anyone gets in one test set."""
    note: str
    """Says so if the learners hear more or less than people do."""


def count_items(test: TestSet, question: str) -> int:
    good, bad = len(test.grammatical.strings), len(test.ungrammatical.strings)
    return len(test.pairs) or good * bad if question == "choice" else good + bad


def resolve_design(
    settings: SequenceExperiment,
    conditions: list[Condition],
    seeds: int,
    document: Document,
    at: Keys,
) -> Design:
    def error(key: str, cause: str) -> InputError:
        return document.error((*at, key), cause, at)

    phases, known = max(len(c.phases) for c in conditions), conditions[0].tests
    if len(settings.epochs) not in (1, phases):
        raise error("epochs", f"give one number, or one for each of the {phases} phases.")
    epochs, slots = (settings.epochs * phases)[:phases], settings.slots or seeds * len(conditions)
    if slots > seeds * len(conditions):
        needed = math.ceil(slots / len(conditions))
        raise error(
            "slots", f"each person hears one seed's input, so set 'seeds' to {needed} or more."
        )
    tests = settings.tests or [name for name, test in known.items() if test.ungrammatical.strings]
    for name in tests:
        if name not in known:
            raise error("tests", f"there is no test set '{name}'. {suggest(name, known)}")
    if not tests or not all(
        c.tests[name].ungrammatical.strings for c in conditions for name in tests
    ):
        raise error(
            "tests", "people need a test set with 'pairs', 'foils' or 'ungrammatical' strings."
        )
    sizes = [
        settings.trials or count_items(c.tests[name], settings.question)
        for c in conditions
        for name in tests
    ]
    if max(sizes) > MAX_TRIALS:
        raise error(
            "trials",
            f"a test of {max(sizes):,} trials is over the limit of {MAX_TRIALS:,}. Set this lower.",
        )
    if (minutes := max(_minutes(c, epochs, settings) for c in conditions)) > MAX_MINUTES:
        raise error(
            "epochs", f"{minutes:,.0f} minutes of exposure are over the limit of {MAX_MINUTES}."
        )

    used = set().union(*(c.heard_words() for c in conditions))
    for test in (c.tests[name] for c in conditions for name in tests):
        used.update(test.grammatical.words(), test.ungrammatical.words())
    words = sorted(used - {c.settings.pause for c in conditions})
    if unused := settings.pronunciations.keys() - set(words):
        word = min(unused)
        raise error("pronunciations", f"people get no word '{word}'. {suggest(word, words)}")
    is_alike = all(
        [phase.epochs for phase in c.phases] == epochs[: len(c.phases)] for c in conditions
    )
    note = "People (experiment.epochs) and learners (training.epochs) hear different amounts."
    return Design(
        settings,
        min(slots, MAX_SLOTS),
        epochs,
        list(dict.fromkeys(tests)),
        words,
        read_texts(settings.texts, "sequences.md"),
        find_word_recordings(settings.recordings, words) if settings.recordings else {},
        min(sizes),
        "" if is_alike else note,
    )


def _minutes(condition: Condition, epochs: list[int], settings: SequenceExperiment) -> float:
    total = 0
    for phase, count in zip(condition.phases, epochs, strict=False):
        words = phase.sweeps_per_epoch(None)
        pauses = phase.sweeps_per_epoch(condition.settings.pause) - words
        total += count * (words * settings.word_ms + pauses * settings.pause_ms)
    return total / 60_000
