"""The settings of a study of sequences."""

import logging
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from learnability.engine.study import StudySettings
from learnability.inputs.roles import Values
from learnability.inputs.settings import Name, Settings, as_list, by_name
from learnability.learners.schedule import Order

Score = Literal["exact", "two_choice", "luce", "discrimination"]

log = logging.getLogger(__name__)


def _words(value: Any) -> Any:
    """A list of lists holds fillers of several words, which text divides with bars."""
    if isinstance(value, str) and "|" not in value.split() and ("," in value or "|" in value):
        _warn_if_split(value.split(","))
    if not isinstance(value, list):
        return value
    if all(isinstance(word, str) for word in value):
        _warn_if_split(value)
        return " ".join(value)
    parts = [[each] if isinstance(each, str) else each for each in value]
    if all(isinstance(part, list) and all(isinstance(w, str) for w in part) for part in parts):
        return " | ".join(map(" ".join, parts)) + (" |" if len(parts) == 1 else "")
    return value


def _warn_if_split(parts: list[str]) -> None:
    if spaced := next((part.strip() for part in parts if " " in part.strip()), ""):
        _warn_once(spaced)


@cache
def _warn_once(words: str) -> None:
    log.warning(
        f"Warning: '{words}' is read as separate words. For fillers of several words, put a bar "
        "with spaces between the fillers, as in: the dog | a cat"
    )


def _lines(value: Any) -> Any:
    is_lines = isinstance(value, list) and all(isinstance(line, str) for line in value)
    return "\n".join(value) if is_lines else value


def _position(value: int) -> int:
    if value in (0, 1):
        raise ValueError("this should be 2 or more, or count back from -1 for the last word")
    return value


Words = Annotated[str, BeforeValidator(_words)]
Patterns = Annotated[list[str], BeforeValidator(as_list)]


class NetworkSettings(Settings):
    hidden: int = Field(30, ge=1, le=5000)
    """Hidden units."""
    recurrent: bool = True
    """Whether there is a context layer."""
    weight_limit: float = Field(0.1, ge=0, le=100)
    """Starting weights are uniform within this limit."""


class Training(Settings):
    epochs: int = Field(1000, ge=1, le=10**9)
    """Passes through the training strings."""
    order: Order = "shuffled"
    """The order of the strings in each epoch."""
    reset_context: bool = False
    """Whether the context layer is set to 0 before each string."""
    rate: float = Field(0.1, gt=0, le=100)
    """Learning rate."""
    momentum: float = Field(0.3, ge=0, lt=1)
    """Share of the last weight change that is added to the next."""
    error: Literal["squared", "cross_entropy"] = "squared"
    """The error that training reduces."""
    strings_per_epoch: int | None = Field(None, ge=1, le=10**7)
    """Repeat the strings evenly up to this number."""
    strings_per_sentence: int = Field(1, ge=1)
    """The pause comes after every so many strings."""
    snapshot_sweeps: Annotated[list[Annotated[int, Field(ge=1)]], BeforeValidator(as_list)] = []
    """Also keep the weights at the epochs nearest to these numbers of weight updates."""


class OwnTraining(Settings):
    """What any one learner may override."""

    epochs: int | None = Field(None, ge=1, le=10**9)


class Testing(Settings):
    order: Literal["shuffled", "training"] = "shuffled"
    """One fixed shuffle for all networks, or the kind of order that they were trained in."""
    reset_context: bool | None = None
    """Whether the context is set to 0 before each test string. By default, as in training."""


class Strings(Settings):
    patterns: Patterns = []
    """Strings of words and slots, such as `A1 X B1`."""
    slots: dict[Name, Words] = {}
    """The words that fill each slot. `X1..X24` is short for X1 X2 ... X24."""
    frequencies: list[Annotated[int, Field(ge=1, le=10**7)]] = []
    """How often each pattern's strings occur, in the order of the patterns. By default, once."""
    strings: str | None = None
    """The path of a file of strings, in place of patterns."""
    keep: dict[Name, Values] = {}
    """Which rows of a table of strings or pairs are read: for each column named, the value or
    values to keep."""
    grammar: Annotated[str, BeforeValidator(_lines)] | None = None
    """A grammar in NLTK's notation, as text or a file, in place of patterns."""
    max_words: int | None = Field(None, ge=1, le=1000)
    """The longest string that the grammar may give. In a test set of a `process`, the length of
    its strings, by default 3."""
    sample: int | None = Field(None, ge=1, le=100_000)
    """Draw so many strings from the grammar. With probabilities, the default is
    `training.strings_per_epoch`, or else 1,000."""


class ItemChoice(Settings):
    position: int = Field(ge=1)
    """The position whose words are drawn."""
    words: int = Field(ge=1)
    """How many of them one draw holds."""


class Test(Strings):
    """What a test set leaves out, it takes from the training strings."""

    ungrammatical: Strings | None = None
    """Strings that break the language's rules. They take this test set's slots."""
    pairs: list[tuple[str, str]] | str | None = None
    """Two-alternative forced choice: a list of `[target, foil]`, or a table with those columns."""
    held_out: int | None = Field(None, ge=1, le=100_000)
    """Draw so many of this test set's strings, and keep them out of training."""
    foils: Literal["changed", "swapped", "shifted"] | None = None
    """Pair each string with a copy that has one word changed or two swapped, or with part-words."""
    position: Annotated[int, AfterValidator(_position)] | None = None
    """Score the prediction of this word, counting from 1, or back from -1 for the last. By
    default, every word but the first."""
    score: Score | None = None
    """The score that `percent` holds. By default `discrimination` if there are ungrammatical
    strings, `exact` if there is a position, and otherwise `luce`."""
    presentations: int | None = Field(None, ge=1, le=10**6)
    """Repeat the test strings evenly until there are at least this many."""
    item_choice: ItemChoice | None = None
    """Also report how much the mean would vary had only some of the words been tested."""


class ProcessSettings(Settings):
    """A graph of states. Each step takes a transition, and gives that transition's word."""

    transitions: list[list[str]] | str
    """A list of `[from, word, to, probability]`, each perhaps with a `label`, or a table with those
    columns."""
    words: int = Field(ge=1, le=1_000_000)
    """The length of the walk."""
    start: Annotated[list[Name], BeforeValidator(as_list)] = []
    """The states in which a walk may start, each as likely. By default, those that no transition
    enters, or else all."""


class Design(Strings):
    """Everything that a condition may override."""

    process: ProcessSettings | None = None
    """In place of patterns: a random walk, drawn afresh for each seed."""
    lexicon: str | None = None
    """A table of `word` and, optionally, `code`. By default, the words that are trained on."""
    novel_words: Words = ""
    """Without a lexicon: words that occur only at test, and need a unit too."""
    coding: Literal["distributed", "localist"] | None = None
    """By default `distributed` if the lexicon has codes, and otherwise `localist`."""
    pause: Name | None = None
    """A word that follows every string. Without one, the strings form an unbroken stream."""
    letters: bool = False
    """Whether each letter is a word."""
    phases: list[dict[str, Any]] = Field([], max_length=100)
    """Inputs that each learner hears in turn. Each overrides the strings, and the `epochs`,
    `order`, `strings_per_epoch` or `strings_per_sentence` of `training`. Its `tests` follow it."""
    learners: Annotated[
        dict[Name, dict[str, Any] | None], Field(min_length=1), BeforeValidator(by_name)
    ] = {"srn": {}}
    """The learners by name, each with its settings. The name is the model, such as `srn` or
    `ngram`, unless `model` gives one of those, an installed one, or `module:Class`."""
    trace: bool = False
    """Keep each learner's surprisal at each word that it hears."""
    network: NetworkSettings = NetworkSettings()
    training: Training = Training()
    testing: Testing = Testing()
    tests: dict[Name, Test] = Field({"trained": Test()}, min_length=1)
    """Named test sets. The main figures show the first."""


class SequenceSettings(Design, StudySettings):
    kind: Literal["sequences"]
    seeds: int = Field(12, ge=1, le=100_000)
    """Runs of each learner in each condition, from seeds 1, 2, ..."""
    factor: Name = "condition"
    """What the conditions differ in, for axis labels."""
    conditions: dict[Name, dict[str, Any] | None] = Field({"all": {}}, min_length=1)
    """Named sets of overrides of the settings from `patterns` to `tests`, in the order shown."""
    controls: bool | Literal["untrained"] | None = None
    """Whether learners are also tested untrained and scrambled, or only `untrained`. By default,
    they are if the study has `pairs`, `foils` or a learner besides `srn`."""
    published: str | None = None
    """A table of published means to show beside ours."""
