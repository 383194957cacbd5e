"""What a model must do to hear a language and take its tests. docs/learners.md is the guide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeGuard

if TYPE_CHECKING:
    import numpy as np

    from learnability.learners.heard import Heard

SCALES = (
    "probability",
    "log probability",
    "weight",
    "chunk weight",
    "negative error",
    "associative strength",
)
"""The kinds of number that a familiarity can be."""

_STANDS_IN_FOR = {
    "learn_array": {"learn"},
    "listener": {"familiarity", "next_word"},
    "trace": {"learn", "next_word"},
}
"""Each fast path, and the methods that are not called where it is taken."""


class Learner(ABC):
    """A model that hears words, and then says how familiar a string is.

    A subclass needs three methods: `__init__(self, vocabulary, seed, ...)`, `learn` and
    `familiarity`. The further parameters of `__init__` are its settings in the config. If it has
    one called `codes` or `pause`, it is given the words' codes or the pause word. All else here
    is optional.
    """

    version: ClassVar[str] = ""
    """Change it when the numbers change. Without one, any edit to the source retrains."""
    citation: ClassVar[str] = ""
    """Where the model is described. The report quotes it."""
    description: ClassVar[str] = ""
    """What it assumes, in one line. The leaderboard quotes it."""
    ranges: ClassVar[dict[str, Any]] = {}
    """The values that its settings may take in the battery, in the notation of `fit`: a list, or
    `{"between": [low, high]}`, with `"log": True` to spread them evenly in their logarithms."""
    hears_more: ClassVar[str] = ""
    """How it has more input than a person who hears the same, if it has: "was pretrained"."""
    designed_on_battery: ClassVar[bool] = False
    """Whether it was designed with the battery's results in view, which flatters its scores."""
    scale: ClassVar[str] = ""
    """What its familiarity is: one of `SCALES`. The ratio rule needs to know, to compare it with
    people."""
    requires: ClassVar[str] = ""
    """A package that it imports. Without that, an entry with `optional: true` is left out."""
    seconds_per_word: ClassVar[float] = 2e-5
    megabytes: ClassVar[float] = 1200
    """What it needs on a slow node. These size its jobs."""
    most_words: ClassVar[float] = float("inf")
    """A study that would give it more is refused."""
    uses_length: bool = False
    """Whether `learn_array` looks at `heard.total`. A longer run then starts from the beginning."""

    @abstractmethod
    def learn(self, words: list[str]) -> None:
        """Hear the next stretch of input: what lies between two pauses, without them."""

    @abstractmethod
    def familiarity(self, words: list[str]) -> float:
        """How familiar a string is; higher is more familiar. It must change nothing."""

    def next_word(self, words: list[str]) -> Mapping[str, float] | None:
        """The probability of each word after these first words of a string, or None.

        A word that is left out has probability 0. It must change nothing.
        """
        return None

    def trace(self, words: list[str]) -> "np.ndarray | Sequence[Mapping[str, float]] | None":
        """Learn a stretch as `learn` does, and give what it expected just before each word.

        There is a row for each of `words`, with the probability of every word of the vocabulary:
        an array in the vocabulary's order, or a list of dicts like those of `next_word`. A row
        must not depend on its own word, or on a later one. None means that it predicts no words.
        """
        return None

    def chunks(self) -> Mapping[str, float]:
        """The units that it has found, each with spaces between its words, and their weights."""
        return {}

    def settle(self, stretches: list[list[str]]) -> None:  # noqa: B027
        """Hear a fixed run of training input, without learning, just before the tests.

        A learner with a memory of recent words starts every test string from where this leaves
        it. The list is empty if the tests start from an empty memory.
        """

    def preview(self, strings: list[list[str]]) -> None:  # noqa: B027
        """See the test strings that it is about to be asked, so as to work them out in batches."""

    def provenance(self) -> dict[str, str]:
        """What it rests on besides its code and settings, by name. Its stored file records this."""
        return {}

    def state(self) -> dict[str, Any]:
        """All that it has learned, as numbers, text or arrays of them, by name."""
        raise NotImplementedError

    def restore(self, state: dict[str, Any]) -> None:
        """Take up a `state`, in which each value has become a NumPy array."""
        raise NotImplementedError

    def learn_array(self, heard: "Heard", start: int, stop: int) -> None:
        """A faster `learn`: hear `heard.words(start, stop)`, which may begin and end anywhere."""
        raise NotImplementedError


Listener = Callable[["np.ndarray", "np.ndarray"], tuple["np.ndarray", "np.ndarray"]]


class Network(Learner):
    """A learner with output units, which is therefore also scored by `exact`."""

    hidden: int
    """How many hidden units it has."""

    @abstractmethod
    def listener(self, settled: bool) -> Listener:
        """A function from words, and whether each is a fresh start, to hidden and output units.

        Each call carries on from the last. A fresh start is from the settled context, or else
        from an empty one.
        """

    @abstractmethod
    def snapshots(self) -> dict[int, Self]:
        """The network as it was at some earlier epochs."""

    @abstractmethod
    def weights(self) -> dict[str, Any]:
        """The part of its state that tests need."""


@cache
def has(model: type[Learner], method: str) -> bool:
    """Whether a model has written one of the optional methods, and it may be called."""
    is_written = getattr(model, method) is not getattr(Learner, method, None)
    return is_written and not would_bypass(model, method)


def would_bypass(model: type[Learner], fast_path: str) -> bool:
    """Whether a model inherits a fast path, but overrides a method that it stands in for."""
    parent = next((each for each in model.__mro__ if fast_path in vars(each)), Learner)
    children = model.__mro__[: model.__mro__.index(parent)]
    own = {name for child in children for name in vars(child)}
    return parent is not Learner and not own.isdisjoint(_STANDS_IN_FOR.get(fast_path, ()))


def answers_by_units(learner: Learner) -> TypeGuard[Network]:
    """Whether a learner's answers may be read from its output units, and need not be asked for."""
    return isinstance(learner, Network) and has(type(learner), "listener")
