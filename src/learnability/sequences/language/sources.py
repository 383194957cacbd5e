"""Writing out the strings that patterns, a file, a grammar or a process stand for."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import regex

from learnability.errors import InputError, suggest
from learnability.inputs.config import Keys, merged
from learnability.inputs.roles import study_encoding
from learnability.inputs.text import clean, read_text
from learnability.learners.streams import Stream, stream
from learnability.sequences.language.lexicon import Lexicon
from learnability.sequences.language.process_files import Blame, read_process
from learnability.sequences.language.processes import Process
from learnability.sequences.language.string_files import StringFile, read_strings
from learnability.sequences.language.strings import (
    LETTER,
    StringSet,
    by_first_word,
    expand,
    slot_of,
    spelt,
    split_fillers,
    split_letters,
)
from learnability.sequences.settings import Design, Strings

if TYPE_CHECKING:
    from learnability.sequences.language.grammars import Grammar

WAYS = ("patterns", "strings", "grammar")
USUAL_SAMPLE = 1000
USUAL_RUN = 3
"""Words in the test strings that a process gives."""


class Shared:
    """What a study's conditions have in common."""

    def __init__(self) -> None:
        self.files: dict[str, StringFile] = {}
        """Each file that was read, by its path and the settings that it was read with."""
        self.slots_used: set[str] = set()


class Source:
    """One block of the config that gives strings. Each fault is blamed on its setting."""

    def __init__(
        self,
        given: Strings,
        design: Design,
        keys: Keys,
        blame: Blame,
        shared: Shared,
        process: Process | None = None,
    ) -> None:
        """`process` is for a test set that takes its strings from the process of training."""
        self.given, self.design, self.keys = given, design, keys
        self.blame, self.shared, self.process = blame, shared, process
        self.purpose = Stream.GRAMMAR
        self.warnings: list[str] = []
        self.is_walked = given is design and design.process is not None
        if sum(bool(getattr(given, way)) for way in WAYS) + bool(self.is_walked or process) != 1:
            raise self.error(
                (),
                "give either 'patterns' or a file of 'strings', or else a 'grammar' or a "
                "'process'.",
            )
        if self.is_walked and design.process:
            self.process, self.warnings = read_process(
                design.process, lambda inner, cause: self.error(("process", *inner), cause)
            )
            if design.pause in self.process.vocabulary:
                cause = f"the pause '{design.pause}' follows the walk, and cannot be a word in it."
                raise self.error(("process", "transitions"), cause)
        if given.frequencies and len(given.frequencies) != len(given.patterns):
            raise self.error(("frequencies",), "give one frequency for each of the 'patterns'.")
        for key in ("sample",) if process else ("max_words", "sample"):
            if getattr(given, key) and not given.grammar:
                raise self.error((key,), "this is for a 'grammar', and these strings have none.")
        if given.keep and not given.strings:
            raise self.error(("keep",), "this is for a table of 'strings' or 'pairs'.")

    def error(self, keys: Keys, cause: str) -> InputError:
        return self.blame((*self.keys, *keys), cause)

    def within(self, own: Strings, keys: Keys) -> "Source":
        """A block that takes from this one what it leaves out."""
        inherited = self.given.model_dump(include=set(Strings.model_fields))
        if own.strings:
            inherited["keep"] = {}
        values = overridden(inherited, _set(own))
        process = None if any(getattr(own, way) for way in WAYS) else self.process
        values.pop("process", None)
        source = Source(Strings(**values), self.design, keys, self.blame, self.shared, process)
        if own.grammar or own.sample or own.max_words:  # so it is no sample of training's again
            source.purpose = Stream.TEST_SAMPLE
        return source

    def strings(self, without: Collection[str] = (), in_order: bool = False) -> StringSet:
        """The strings that this block gives, but for those in `without`."""
        if self.is_sampled:
            size = self.given.sample or self.design.training.strings_per_epoch or USUAL_SAMPLE
            with self._blamed("grammar"):
                drawn = (string for string in self._draws(self.purpose) if string not in without)
                return by_first_word(list(islice(drawn, size)), in_order)
        if self.process and self.is_walked:
            return StringSet.of_process(self.process)
        if self.process:
            with self._blamed("max_words"):
                whole = by_first_word(self.process.runs(self.given.max_words or USUAL_RUN))
        elif grammar := self.grammar:
            with self._blamed("grammar"):
                whole = by_first_word(grammar.strings(self.given.max_words))
        elif self.given.strings:
            whole, _, self.warnings = self._file(self.given.strings, in_order)
        else:
            fillers, patterns = self.fillers(), self._patterns()
            with self._blamed("patterns"):
                whole = expand(patterns, fillers, self.given.frequencies, in_order)
        return whole.where(lambda string: string not in without) if without else whole

    def held_out(self, count: int, usable: Callable[[str], bool]) -> StringSet:
        """Draw strings to keep out of training.

        A string's chance depends on itself alone, so like conditions hold out like strings.
        """
        chosen: dict[str, None] = {}
        with self._blamed("held_out"):
            ranked = (
                self._draws(Stream.HELD_OUT)
                if self.is_sampled
                else sorted(self.strings().strings, key=_lot)
            )
            for string in filter(usable, ranked):
                chosen[string] = None
                if len(chosen) == count:
                    return by_first_word(sorted(chosen, key=lambda s: (s.count(" "), s)))
            raise ValueError(f"there are only {len(chosen):,} strings that could be held out.")

    @property
    def grammar(self) -> "Grammar | None":
        if not (text := self.given.grammar):
            return None
        from learnability.sequences.language.grammars import read_grammar  # NLTK is slow to import

        if "->" in text or "→" in text or len(text.strip().splitlines()) > 1:
            with self._blamed("grammar"):
                return read_grammar(text)
        try:
            return read_grammar(read_text(Path(text), study_encoding()))
        except ValueError as error:
            raise InputError(f"{text}: {error}") from None

    @property
    def is_sampled(self) -> bool:
        """Whether its strings are drawn from a grammar, and not listed."""
        return bool((grammar := self.grammar) and (self.given.sample or grammar.has_probabilities))

    def fillers(self) -> dict[str, list[str]]:
        """The fillers of each slot that its patterns have."""
        found = {}
        for slot, text in self.given.slots.items():
            with self._blamed("slots", slot):
                found[slot] = [spelt(each, self.design.letters) for each in split_fillers(text)]
                if not found[slot] or len(set(found[slot])) < len(found[slot]):
                    raise ValueError("list at least one word, each once.")
        used = {slot_of(word, found) for pattern in self._patterns() for word in pattern.split()}
        self.shared.slots_used |= used
        return {slot: words for slot, words in found.items() if slot in used}

    def check_words(self, strings: StringSet, lexicon: Lexicon) -> None:
        """Refuse any word that is not in the lexicon."""
        unknown = strings.words().difference(lexicon.words)
        if not unknown:
            return
        string, word = next((s, w) for s in strings.strings for w in s.split() if w in unknown)
        slots = (slot for slot, each in self.fillers().items() if word in " ".join(each).split())
        way = "process" if self.process else "grammar" if self.given.grammar else "patterns"
        place = next((("slots", slot) for slot in slots), (way,))
        raise self.string_error(string, place, unknown_word(word, self.design, lexicon))

    def string_error(self, string: str, keys: Keys, cause: str) -> InputError:
        """An error at the string's line if it came from a file, and otherwise at the setting."""
        if path := self.given.strings:
            line = self._file(path).lines[string]
            return InputError(f"{path}, line {line}: {cause}")
        return self.error(keys, cause)

    def _file(self, path: str, in_order: bool = False) -> StringFile:
        is_stream = self.design.training.order == "as_listed" and not self.design.pause
        settings = Path(path), self.design.letters, in_order, self.given.keep, is_stream
        if (key := repr(settings)) not in self.shared.files:
            self.shared.files[key] = read_strings(*settings)
        return self.shared.files[key]

    def _patterns(self) -> list[str]:
        """With `letters`, a pattern that has spaces keeps its words, so it can name a slot."""
        slots = self.given.slots
        tagged = [rf"{regex.escape(slot)}:\d" for slot in slots if len(split_letters(slot)) == 1]
        letter = regex.compile("|".join([*tagged, LETTER]))
        return [
            " ".join(letter.findall(clean(each)))
            if self.design.letters and len(each.split()) == 1 and each.strip() not in slots
            else each
            for each in self.given.patterns
        ]

    def _draws(self, purpose: Stream) -> Iterator[str]:
        assert self.grammar
        return self.grammar.draws(self.given.max_words, stream(0, purpose))

    @contextmanager
    def _blamed(self, *keys: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise self.error(keys, str(error)) from None


def overridden(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """The settings with these changes. Setting one way to give strings clears the others."""
    if any(changes.get(way) for way in WAYS):
        base = base | {"process": None}
    if any(changes.get(way) for way in (*WAYS, "process")):
        base = base | {"patterns": [], "frequencies": [], "strings": None, "grammar": None}
        base |= {} if changes.get("grammar") else {"max_words": None, "sample": None}
        base |= {} if changes.get("strings") else {"keep": {}}
    return merged(base, changes)


def unknown_word(word: str, design: Design, lexicon: Lexicon) -> str:
    known = design.lexicon or "the training strings or 'novel_words'"
    return f"the word '{word}' is not in {known}. {suggest(word, lexicon.words)}"


def _set(block: Strings) -> dict[str, Any]:
    return {key: value for key in Strings.model_fields if (value := getattr(block, key))}


def _lot(string: str) -> bytes:
    return hashlib.sha256(string.encode()).digest()
