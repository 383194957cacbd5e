"""The `experiment:` block of a study of sequences, and what it takes from the study and files."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from learnability.errors import InputError, suggest
from learnability.experiment.own_stimuli import Stimulus, default_keys
from learnability.experiment.recordings import find_word_recordings
from learnability.experiment.settings import SiteSettings
from learnability.experiment.texts import Texts, read_texts
from learnability.inputs.config import Document, Keys
from learnability.inputs.names import natural_order
from learnability.inputs.roles import Values
from learnability.inputs.settings import Name, as_list
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.test_sets import count_items

MAX_MINUTES, MAX_TRIALS, MAX_SLOTS = 90, 1000, 1000
MAX_KEY_PRESSES = 5000
"""A participant's file then stays under the 5 MB that JATOS takes."""
MAX_SAMPLES = 150_000_000
"""In one unbroken stretch of sound, which the browser holds in 600 MB."""


class SequenceExperiment(SiteSettings):
    epochs: Annotated[
        list[Annotated[int, Field(ge=1)]], BeforeValidator(as_list), Field(min_length=1)
    ] = [1]
    """How many epochs people hear: one number, or one for each phase."""
    exposure: Literal["spoken", "written"] = "spoken"
    """How the language and the test strings are presented."""
    question: Literal["choice", "yes_no", "rating", "reaction_time", "guess"] = "choice"
    """What people are asked in the tests; or, in place of tests, at each word of the exposure."""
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
    """How long each word lasts."""
    word_gap_ms: int = Field(0, ge=0, le=10_000)
    """The silence or blank screen after each word."""
    pause_ms: int = Field(750, ge=100, le=10_000)
    """How long a pause lasts. One also comes before each spoken test string."""
    block_seconds: int = Field(180, ge=1)
    """Participants may rest at the first pause after this time. An unbroken stream has no rests."""
    pronunciations: dict[Name, Name] = {}
    """Words respelt for the synthesiser."""
    recordings: Path | None = None
    """A folder with a WAV file named after each word. Without it, speech is synthesised."""
    stimuli: Path | None = None
    """A table of `word`, `file` (a picture or a sound) and, optionally, `key`."""
    practice: int = Field(2, ge=0, le=50)
    """Before reaction times or guesses, how often each word's key is practised."""
    block_trials: int = Field(100, ge=1)
    """Reaction times or guesses between breaks. A break waits for any pause."""
    feedback: bool = True
    """Whether people are told if each key press or guess was right, and their score at breaks."""
    feedback_ms: int = Field(700, ge=100, le=10_000)
    """How long a wrong key is pointed out, or the word is shown after a guess."""

    @property
    def is_during_exposure(self) -> bool:
        """Whether people press a key for each word of the exposure, and take no tests."""
        return self.question in ("reaction_time", "guess")


@dataclass(frozen=True)
class SessionPlan:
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
    stimuli: dict[str, Stimulus]
    """The rows of the user's table, if there is one."""
    keys: dict[str, str]
    """Each word's key, in the order shown. Empty unless people answer during exposure."""

    @property
    def has_files(self) -> bool:
        return any(stimulus.path for stimulus in self.stimuli.values())

    @property
    def exposure(self) -> str:
        """`spoken`, `written` or `pictured`. The user's own files decide, if there are any."""
        if not self.has_files:
            return self.settings.exposure
        return "spoken" if self.stimuli[self.words[0]].rate else "pictured"

    @property
    def durations(self) -> list[float]:
        """The milliseconds from the start of each word to the start of the next."""
        own = (self.stimuli.get(word, Stimulus()) for word in self.words)
        lengths = (1000 * s.frames / s.rate if s.rate else self.settings.word_ms for s in own)
        return [length + self.settings.word_gap_ms for length in lengths]


Error = Callable[[str, str], InputError]
"""From one of the block's keys, and a cause, to an error that names its place."""


def resolve_design(
    settings: SequenceExperiment,
    stimuli: dict[str, Stimulus],
    conditions: list[Condition],
    seeds: int,
    document: Document,
    at: Keys,
) -> SessionPlan:
    def error(key: str, cause: str) -> InputError:
        return document.error((*at, key), cause, at)

    phases = max(len(c.phases) for c in conditions)
    if len(settings.epochs) not in (1, phases):
        raise error("epochs", f"give one number, or one for each of the {phases} phases.")
    epochs, slots = (settings.epochs * phases)[:phases], settings.slots or seeds * len(conditions)
    if slots > seeds * len(conditions):
        needed = math.ceil(slots / len(conditions))
        raise error(
            "slots", f"each person hears one seed's input, so set 'seeds' to {needed} or more."
        )
    tests, trials = ([], 0) if settings.is_during_exposure else _tests(settings, conditions, error)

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
    if settings.stimuli and (missing := [word for word in words if word not in stimuli]):
        raise error("stimuli", f"{settings.stimuli} has no row for {', '.join(missing[:20])}.")
    if settings.recordings and any(stimulus.path for stimulus in stimuli.values()):
        raise error("recordings", "'stimuli' gives each word's file too. Keep one of the two.")
    design = SessionPlan(
        settings,
        min(slots, MAX_SLOTS),
        epochs,
        tests,
        words,
        read_texts(settings.texts, "sequences.md"),
        find_word_recordings(settings.recordings, words) if settings.recordings else {},
        trials,
        "" if is_alike else note,
        stimuli,
        _keys(words, stimuli, error) if settings.is_during_exposure else {},
    )
    for condition in conditions:
        _check_length(design, condition, error)
    return design


def _tests(
    settings: SequenceExperiment, conditions: list[Condition], error: Error
) -> tuple[list[str], int]:
    """The test sets that people take, and the fewest trials in any."""
    known = conditions[0].tests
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
    return list(dict.fromkeys(tests)), min(sizes)


def _keys(words: list[str], stimuli: dict[str, Stimulus], error: Error) -> dict[str, str]:
    listed = [word for word in stimuli if word in words] or sorted(words, key=natural_order)
    given = {word: stimuli[word].key for word in listed if stimuli and stimuli[word].key}
    if keys := given or default_keys(listed):
        return keys
    raise error(
        "question",
        f"each word needs a key, and {len(words):,} words are more than the 26 letters. Give the "
        "keys in a table under 'stimuli'.",
    )


def _check_length(design: SessionPlan, condition: Condition, error: Error) -> None:
    settings, words, pauses = design.settings, 0, 0
    for phase, epochs in zip(condition.phases, design.epochs, strict=False):
        words += epochs * phase.sweeps_per_epoch(None)
        pauses += epochs * phase.sweeps_per_epoch(condition.settings.pause)
    pauses -= words
    if settings.is_during_exposure:
        if words > MAX_KEY_PRESSES:
            raise error("epochs", f"{words:,} trials are over the limit of {MAX_KEY_PRESSES:,}.")
        return
    seconds = (words * fmean(design.durations) + pauses * settings.pause_ms) / 1000
    if (minutes := seconds / 60) > MAX_MINUTES:
        raise error(
            "epochs", f"{minutes:,.0f} minutes of exposure are over the limit of {MAX_MINUTES}."
        )
    per_second = max((each.rate * each.channels for each in design.stimuli.values()), default=0)
    if not pauses and seconds * per_second > MAX_SAMPLES:
        raise error(
            "epochs",
            f"{minutes:,.0f} minutes of unbroken sound are more than a browser can hold. At these "
            f"files' sample rate and channels, the limit is {MAX_SAMPLES // per_second // 60}.",
        )
