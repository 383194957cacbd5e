"""People's data once it has been read: plain values, in an order that no file decides."""

from dataclasses import dataclass, field
from typing import NamedTuple

from learnability.people.settings import DURING_EXPOSURE, RT_LIMITS, Question


@dataclass(frozen=True)
class Participant:
    """Anyone who was found in the files, whether or not they are analysed."""

    participant: str
    condition: str
    source: str
    file: str
    left_out: str
    """Why they are in no analysis, or "" if they are included."""
    note: str = ""


class Answer(NamedTuple):
    """How often one person accepted a verb in a structure, or a string, or chose a target."""

    participant: str
    condition: str
    verb: str
    structure: str
    string: str
    grammatical: bool | None
    """Whether the string is grammatical. None in a verbs study, whose counts decide."""
    yes: int | float
    """A rating counts as its share of the scale."""
    trials: int


class Trial(NamedTuple):
    """One answer in a study of sequences."""

    participant: str
    condition: str
    test: str
    string: str
    """In a forced choice, the target."""
    foil: str
    grammatical: bool
    response: float
    """1 for yes or for the target, and 0 for no or for the foil. A rating lies between."""
    seed: int = 0
    """The seed whose input this person heard, or 0 if that is not known."""
    tests: tuple[str, ...] = ()
    """Every test set that has the item, of which `test` is the first."""


@dataclass(frozen=True)
class Exposure:
    """One person's answers during exposure. Each list has an entry for every word they heard."""

    participant: str
    condition: str
    words: list[str]
    responses: list[str]
    """The word that they guessed, or the key that they pressed; "" if there was none."""
    times: list[float | None]
    """In milliseconds."""
    correct: list[bool]
    """True where the file does not say."""
    restarts: list[int] = field(default_factory=list)
    """The places of the words at which they took up the task again, if our experiment says."""

    @property
    def answered(self) -> int:
        """How many trials have a time or, if none has, a guess."""
        timed = len(self.times) - self.times.count(None)
        return timed or len(self.responses) - self.responses.count("")


@dataclass(frozen=True)
class Production:
    """A sentence that someone typed for a scene."""

    participant: str
    condition: str
    verb: str
    sentence: str
    words: list[str]
    """The scene's verb, subject and object, as this person learned them."""
    word_orders: dict[str, str]
    """This person's structure for each word order, such as N1-V-N2."""


@dataclass(frozen=True)
class Reply:
    """An answer to a closing question."""

    participant: str
    condition: str
    question: str
    response: str


@dataclass(frozen=True)
class Judgments:
    """All that was read from a study's files of answers."""

    source: str
    """The one source of everyone who is included."""
    participants: list[Participant]
    answers: list[Answer]
    productions: list[Production]
    replies: list[Reply]
    trials: list[Trial] = field(default_factory=list)
    question: Question = "yes_no"
    scale: tuple[float, float] | None = None
    exposures: list[Exposure] = field(default_factory=list)
    """In place of `answers` and `trials`, if the question was asked during exposure."""
    rt_limits: tuple[float, float] = RT_LIMITS
    have_logs: bool = False
    """Whether learners hear what each of these people heard."""
    reading: list[str] = field(default_factory=list, compare=False)
    """One trial in words, and how many trials each person has, for the user to check."""
    warnings: list[str] = field(default_factory=list, compare=False)
    """Signs of a misreading that were too weak to stop the run."""

    @property
    def during_exposure(self) -> bool:
        """Whether the answers are guesses or reaction times, and not answers to a test."""
        return self.question in DURING_EXPOSURE
