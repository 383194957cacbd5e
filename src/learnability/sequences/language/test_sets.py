"""A test set's settings, resolved into its strings."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from learnability.errors import InputError
from learnability.inputs.config import Keys
from learnability.sequences.language.foils import FoilMaker, shifted_pairs
from learnability.sequences.language.lexicon import Lexicon
from learnability.sequences.language.pair_files import Pair, read_pairs
from learnability.sequences.language.sources import WAYS, Source, unknown_word
from learnability.sequences.language.strings import (
    StringSet,
    by_first_word,
    place_in,
    reaches,
    spelt,
)
from learnability.sequences.settings import ItemChoice, Score, Strings, Test

MAX_OUTPUTS = 100_000_000
"""Words in a test set, times words in the lexicon."""
MAX_FOILS, MAX_SHIFTED = 2000, 100
MAX_PAIRS = 10_000
"""Of one test set, in choices.csv. Its discrimination counts every pair, however many."""


@dataclass(frozen=True)
class TestSet:
    """The strings of one test, and how they are scored."""

    grammatical: StringSet
    ungrammatical: StringSet
    position: int | None
    score: Score
    item_choice: ItemChoice | None = None
    pairs: list[tuple[int, int]] = field(default_factory=list)
    """A grammatical and an ungrammatical string for each choice. By default, all are compared."""
    after: int = 0
    """The phase that it follows, counting from 1. By default, the last."""
    held_out: bool = False
    foils: str | None = None

    @property
    def trained_score(self) -> Score:
        """How the training strings are scored beside it. They have no ungrammatical partners."""
        if self.score != "discrimination":
            return self.score
        return "two_choice" if self.position else "luce"


def count_items(test: TestSet, question: str | None) -> int:
    """What people could be asked about: its pairs in a forced choice, and otherwise its strings."""
    good, bad = len(test.grammatical.strings), len(test.ungrammatical.strings)
    return (len(test.pairs) or good * bad) if question == "choice" else good + bad


class TestBuilder:
    """Writes out one test set.

    Strings are held out before training is written out, and the rest is done after.
    """

    def __init__(self, test: Test, training: Source, keys: Keys, after: int) -> None:
        self.test, self.after, self.pause = test, after, training.design.pause
        self.name = keys[-1]
        self.warnings: list[str] = []
        if test.pairs is not None:
            for key in (*Strings.model_fields, "ungrammatical", "held_out", "foils", "item_choice"):
                if getattr(test, key) and not (key == "keep" and isinstance(test.pairs, str)):
                    cause = "a test set with 'pairs' cannot have this too."
                    raise training.blame((*keys, key), cause)
        self.source = source = training.within(test if test.pairs is None else Strings(), keys)
        self.sources = [source]
        """With that of any ungrammatical strings."""
        if test.ungrammatical:
            self.sources.append(source.within(test.ungrammatical, (*keys, "ungrammatical")))
        if test.foils and (test.ungrammatical or test.item_choice):
            raise source.error(("foils",), "this cannot go with 'ungrammatical' or 'item_choice'.")
        self.held = StringSet()
        if test.held_out:
            self.held = source.held_out(
                test.held_out, lambda s: reaches(s, test.position, self.pause)
            )

    def build(
        self,
        lexicon: Lexicon,
        held: Collection[str],
        heard: list[str],
        is_legal: Callable[[str], bool],
    ) -> TestSet:
        """The finished test set.

        `held` has all the strings that were held out, and `heard` the words of training.
        """
        test, error, pairs = self.test, self.source.error, list[tuple[int, int]]()
        if test.pairs is not None:
            good, bad, pairs = paired(self._pairs(lexicon, is_legal))
        else:
            good, bad = self._grammatical(lexicon, held), StringSet()
            if test.foils:
                good, bad, pairs = paired(self._foils(good, heard, is_legal))
            elif test.ungrammatical:
                bad = self._ungrammatical(good, lexicon)
        if test.score == "discrimination" and not bad.strings:
            raise error(("score",), "discrimination needs ungrammatical strings.")
        if (position := test.position) and bad.strings:
            heads = [
                {tuple(s.split()[: place_in(s, position)]) for s in x.strings} for x in (good, bad)
            ]
            if heads[1] <= heads[0]:
                cause = "up to this word, every ungrammatical string is like a grammatical one."
                raise error(("position",), cause)

        factor = -(-(test.presentations or 1) // sum(good.repeats + bad.repeats))
        good, bad = good.times(factor), bad.times(factor)
        if sum(each.sweeps(self.pause) for each in (good, bad)) * len(lexicon.words) > MAX_OUTPUTS:
            raise error((), f"its words times the lexicon's are over {MAX_OUTPUTS:,}.")
        if (choice := test.item_choice) and choice.words > len(
            {word for s in good.strings for word in s.split()[choice.position - 1 :][:1]}
        ):
            raise error(("item_choice",), "there are not so many words at that place.")
        usual: Score = "discrimination" if bad.strings else "exact" if test.position else "luce"
        return TestSet(
            good,
            bad,
            position,
            test.score or usual,
            choice,
            pairs,
            self.after,
            bool(test.held_out),
            test.foils,
        )

    def _grammatical(self, lexicon: Lexicon, held: Collection[str]) -> StringSet:
        inherits = not any(getattr(self.test, way) for way in (*WAYS, "keep"))
        good = self.held if self.test.held_out else self.source.strings(held if inherits else ())
        if not good.strings:
            raise self.source.error((), "all its strings are held out for another test set.")
        if inherits and not self.test.frequencies:  # training frequencies would reward guessing
            good = replace(good, repeats=[1] * len(good.strings))
        return self._checked(good, self.source, lexicon)

    def _ungrammatical(self, good: StringSet, lexicon: Lexicon) -> StringSet:
        source = self.sources[-1]
        bad = self._checked(source.strings(), source, lexicon)
        if both := set(good.strings).intersection(bad.strings):
            raise source.error((), f"'{min(both)}' is also among the grammatical strings.")
        return bad

    def _checked(self, strings: StringSet, source: Source, lexicon: Lexicon) -> StringSet:
        source.check_words(strings, lexicon)
        for string in strings.strings:
            if cause := self._unscorable(string):
                raise source.string_error(string, ("position",), cause)
        return strings

    def _unscorable(self, string: str) -> str:
        if reaches(string, self.test.position, self.pause):
            return ""
        cause = f"'{string}' has no word at position {self.test.position or 2} to predict."
        return cause if " " in string else f"{cause} Words need spaces between them."

    def _pairs(self, lexicon: Lexicon, is_legal: Callable[[str], bool]) -> list[tuple[str, str]]:
        given, design, pairs = self.test.pairs or [], self.source.design, []
        if isinstance(given, str):
            rows, self.warnings = read_pairs(Path(given), self.test.keep)
        else:
            rows = [Pair(target, foil, index) for index, (target, foil) in enumerate(given)]
        known = set(lexicon.words)
        for target, foil, place in rows:
            pairs.append((spelt(target, design.letters), spelt(foil, design.letters)))
            unknown = [word for word in " ".join(pairs[-1]).split() if word not in known]
            causes = [
                *(unknown_word(word, design, lexicon) for word in unknown[:1]),
                *map(self._unscorable, pairs[-1]),
                "the target and the foil are the same." if len(set(pairs[-1])) == 1 else "",
            ]
            if cause := next(filter(None, causes), ""):
                if isinstance(given, str):
                    raise InputError(f"{given}, line {place}: {cause}")
                raise self.source.error(("pairs", place), cause)
        if not pairs:
            raise self.source.error(("pairs",), "list at least one [target, foil].")
        if isinstance(given, str):
            leads = [is_legal(target) - is_legal(foil) for target, foil in pairs]
            if -1 in leads and 1 in leads:
                self.warnings.append(
                    f"{given}, line {rows[leads.index(-1)].place}: the foil is a string of the "
                    f"language and the target is not, in {leads.count(-1):,} of {len(pairs):,} "
                    "pairs. If they are in the order of presentation, use columns.first, "
                    "columns.second and columns.correct."
                )
        return pairs

    def _foils(
        self, good: StringSet, heard: list[str], is_legal: Callable[[str], bool]
    ) -> list[tuple[str, str]]:
        rule, position, own, grammar = (
            self.test.foils,
            self.test.position,
            set(good.strings),
            self.source.grammar,
        )
        if len(own) > (most := MAX_SHIFTED if rule == "shifted" else MAX_FOILS):
            cause = f"{len(own):,} foils are over the limit of {most:,}. Use 'held_out'."
            raise self.source.error(("foils",), cause)
        if self.test.held_out and not grammar:  # the strings that were not drawn are legal too
            own.update(self.source.strings().strings)

        def legal(string: str) -> bool:
            return string in own or is_legal(string) or bool(grammar and grammar.accepts(string))

        pairs = []
        if rule == "shifted":
            pairs = shifted_pairs(good.strings, legal)
        else:
            maker = FoilMaker(str(rule), heard, legal)
            for string in good.strings:
                place = place_in(string, position) - 1 if position else None
                if foil := maker.foil(string, place):
                    pairs.append((string, foil))
        if not pairs:
            raise self.source.error(("foils",), "this rule makes no string ungrammatical.")
        if lost := len(good.strings) - len(dict(pairs)):
            self.warnings.append(
                f"The test set '{self.name}' leaves out {lost:,} of its strings, for which no foil "
                "was found."
            )
        return pairs


def paired(pairs: list[tuple[str, str]]) -> tuple[StringSet, StringSet, list[tuple[int, int]]]:
    """The targets, the foils, and each pair as its places among those."""
    good, bad = (by_first_word(list(dict.fromkeys(side))) for side in zip(*pairs, strict=True))
    targets, foils = ({string: i for i, string in enumerate(s.strings)} for s in (good, bad))
    return good, bad, [(targets[target], foils[foil]) for target, foil in pairs]
