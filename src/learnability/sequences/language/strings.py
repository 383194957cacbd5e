"""Sets of strings, and the patterns with slots that stand for them."""

import math
import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from itertools import product

import regex

from learnability.inputs.text import clean
from learnability.learners.schedule import Order
from learnability.sequences.language.lexicon import MAX_WORDS
from learnability.sequences.language.processes import Process

MAX_STRINGS = 100_000
MAX_WORDS_IN_SET = 10_000_000

STRESS_MARKS = "ˈˌ"
_MODIFIER = rf"(?:(?![{STRESS_MARKS}])[\u02b0-\u02ff\u1d2c-\u1d61\u1d9b-\u1dbf\u207f]\p{{M}}*)"
_AFTER_TIE_BAR = r"(?<=[\u035c\u0361]\p{M}*)"
LETTER = rf"{_MODIFIER}*\X(?:{_AFTER_TIE_BAR}\X|{_MODIFIER})*"
"""One character as a reader sees it (\\X), with its combining marks. A phonetic sign for length,
aspiration or the like belongs to the letter before it, and a tie bar joins two letters."""


@dataclass(frozen=True)
class StringSet:
    """Different strings (types), and how often each occurs (tokens)."""

    strings: list[str] = field(default_factory=list)
    """Each type once, with single spaces between its words."""
    repeats: list[int] = field(default_factory=list)
    frames: list[int] = field(default_factory=list)
    """The pattern that each string came from; for a file, its first word."""
    listed: list[int] = field(default_factory=list)
    """The type of each token as they were written, if they are to be heard in that order."""
    process: Process | None = None
    """With one, `strings` has the word of each transition, and an epoch is one seed's walk."""

    @staticmethod
    def of_process(process: Process) -> "StringSet":
        words = [each.word for each in process.transitions]
        return StringSet(words, [1] * len(words), [0] * len(words), process=process)

    @property
    def tokens(self) -> int:
        """The strings in one pass. A walk is one string."""
        return 1 if self.process else sum(self.repeats)

    def for_seed(self, seed: int, phase: int) -> "StringSet":
        """These strings, or the one walk that this seed hears. Phases count from 0."""
        if not self.process:
            return self
        return by_first_word([" ".join(step.word for step in self.process.walk(seed, phase))])

    def words(self) -> set[str]:
        return {word for string in self.strings for word in string.split()}

    def where(self, wanted: Callable[[str], bool]) -> "StringSet":
        """The strings that are wanted, with their counts and order."""
        kept = [index for index, string in enumerate(self.strings) if wanted(string)]
        new = {old: index for index, old in enumerate(kept)}
        repeats, frames = ([each[index] for index in kept] for each in (self.repeats, self.frames))
        listed = [new[old] for old in self.listed if old in new]
        return StringSet([self.strings[index] for index in kept], repeats, frames, listed)

    def times(self, factor: int) -> "StringSet":
        """The same strings, each this many times as often."""
        return replace(self, repeats=[count * factor for count in self.repeats])

    def sweeps(self, pause: str | None) -> int:
        """Words in one pass through the set, each of which is one weight update."""
        if self.process:
            return self.process.words + bool(pause)
        pairs = zip(self.strings, self.repeats, strict=True)
        return sum((string.count(" ") + 1 + bool(pause)) * count for string, count in pairs)


@dataclass(frozen=True)
class Phase:
    """Part of what a learner hears."""

    strings: StringSet
    """One epoch."""
    order: Order
    epochs: int
    per_sentence: int = 1

    def sweeps_per_epoch(self, pause: str | None) -> int:
        pauses = -(-self.strings.tokens // self.per_sentence)
        return self.strings.sweeps(None) + (pauses if pause else 0)


def spelt(string: str, letters: bool) -> str:
    """The string with single spaces between its words. With `letters`, each letter is a word."""
    words = clean(string).split()
    if letters:
        words = [letter for word in words for letter in split_letters(word)]
    return " ".join(words)


def split_letters(word: str) -> list[str]:
    """Each letter, with the marks that belong to it."""
    return list(word) if word.isascii() else regex.findall(LETTER, word)


def place_in(string: str, position: int) -> int:
    """The place of a word, counting from 1, given a position that may count from the end."""
    return position if position > 0 else len(string.split()) + 1 + position


def reaches(string: str, position: int | None, pause: str | None) -> bool:
    """Whether a string has a word to predict at this position."""
    return 2 <= place_in(string, position or 2) <= len(string.split()) + bool(pause)


def split_fillers(text: str) -> list[str]:
    """A slot's fillers: those between bars if there are any, and otherwise each word."""
    if "|" not in text.split():
        return split_words(text)
    return [" ".join(words) for part in text.split("|") if (words := clean(part).split())]


def slot_of(word: str, slots: Container[str]) -> str:
    """A word of a pattern, without the tag if it is a tagged slot."""
    slot = word.rpartition(":")[0]
    return slot if word not in slots and slot in slots else word


def split_words(text: str) -> list[str]:
    """Words with spaces or commas between them, where X1..X3 stands for X1 X2 X3."""
    words = []
    for word in clean(text.replace(",", " ")).split():
        if match := re.fullmatch(r"(.*?)([0-9]{1,18})\.\.\1([0-9]{1,18})", word):
            stem, first, last = match.groups()
            if not 0 <= int(last) - int(first) < MAX_WORDS:
                raise ValueError(f"'{word}' should count upward, over at most {MAX_WORDS:,} words.")
            words += [f"{stem}{n:0{len(first)}}" for n in range(int(first), int(last) + 1)]
        elif re.fullmatch(r"(\D+)\d+(\.{2,}|[-–…])\1\d+|.*\d\.\.+\D*\d+", word):
            raise ValueError(f"is '{word}' meant as a range? Write one like x1..x9.")
        else:
            words.append(word)
    return words


def expand(
    patterns: list[str],
    fillers: dict[str, list[str]],
    frequencies: list[int] | None = None,
    in_order: bool = False,
) -> StringSet:
    """Every way to fill each pattern's slots. A slot is filled afresh each time, unless tagged."""
    frames = [_Frame(clean(pattern).split(), fillers) for pattern in patterns]
    if not all(frame.parts for frame in frames):
        raise ValueError("a pattern is empty.")
    size = sum(frame.size for frame in frames)
    if size > MAX_STRINGS:
        many = f"{size:,}" if size < 10**18 else "countless"
        raise ValueError(f"these give {many} strings, over the limit of {MAX_STRINGS:,}.")
    words = sum(frame.words for frame in frames)
    if words > MAX_WORDS_IN_SET:
        raise ValueError(f"these give {words:,} words, over the limit of {MAX_WORDS_IN_SET:,}.")
    tokens = [
        (" ".join([chosen[part] for part in frame.parts]), frequencies[n] if frequencies else 1, n)
        for n, frame in enumerate(frames)
        for chosen in product(*frame.choices)
    ]
    return tally(tokens, in_order)


class _Frame:
    """A pattern as free `choices`, and for each of its `parts` the choice that fills it."""

    def __init__(self, words: list[str], fillers: dict[str, list[str]]) -> None:
        self.choices: list[list[str]] = []
        self.parts: list[int] = []
        tagged: dict[str, int] = {}
        for word in words:
            slot, fresh = slot_of(word, fillers), len(self.choices)
            self.parts.append(fresh if slot == word else tagged.setdefault(word, fresh))
            if self.parts[-1] == fresh:
                self.choices.append(fillers.get(slot, [word]))
        self.size = math.prod(map(len, self.choices))

    @property
    def words(self) -> int:
        lengths = [sum(filler.count(" ") + 1 for filler in each) for each in self.choices]
        return sum(lengths[part] * self.size // len(self.choices[part]) for part in self.parts)


def tally(tokens: list[tuple[str, int, int]], in_order: bool = False) -> StringSet:
    """The set of these tokens, each of which is a string, its count and its frame."""
    counts: dict[str, int] = {}
    frames: dict[str, int] = {}
    for string, count, frame in tokens:
        counts[string] = counts.get(string, 0) + count
        frames.setdefault(string, frame)
    types = {string: index for index, string in enumerate(counts)}
    # A longer list is refused as an epoch, before it is written out.
    wanted = tokens if in_order and sum(counts.values()) <= MAX_WORDS_IN_SET else []
    listed = [types[string] for string, count, _ in wanted for _ in range(count)]
    return StringSet(list(counts), list(counts.values()), list(frames.values()), listed)


def by_first_word(strings: list[str], in_order: bool = False) -> StringSet:
    """The set of these strings, in which those that start with the same word are one frame."""
    frames: dict[str, int] = {}
    return tally([(s, 1, frames.setdefault(s.split()[0], len(frames))) for s in strings], in_order)
