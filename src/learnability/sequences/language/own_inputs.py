"""What one participant heard and was tested on, in the form that any language is written out in."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from learnability.sequences.language.lexicon import Lexicon, localist
from learnability.sequences.language.strings import StringSet, by_first_word
from learnability.sequences.language.test_sets import TestSet, paired


@dataclass(frozen=True)
class OwnInput:
    """One participant's part of a condition."""

    lexicon: Lexicon
    training: StringSet
    """In the order in which it was heard."""
    tests: dict[str, TestSet]


class TestItem(NamedTuple):
    """A string that was judged alone, or a target with its foil."""

    string: str
    foil: str
    grammatical: bool


FROM_TRIALS = TestSet(StringSet(), StringSet(), None, "discrimination")
"""How a test set is scored if the config does not describe it."""


def own_input(
    heard: list[str], tests: dict[str, TestSet], others: Iterable[str], study: Lexicon
) -> OwnInput:
    """The vocabulary has the words of `heard` and `tests`, and the `others`, such as the pause.

    Any codes are those of the `study`.
    """
    training = by_first_word(heard, in_order=True)
    tested = (side.words() for t in tests.values() for side in (t.grammatical, t.ungrammatical))
    lexicon = localist(training.words().union(others, *tested))
    if study.codes:
        codes = dict(zip(study.words, study.codes, strict=True))
        lexicon = replace(lexicon, codes=[codes[word] for word in lexicon.words])
    return OwnInput(lexicon, training, tests)


def with_items(test: TestSet, items: Collection[TestItem]) -> TestSet:
    """The test set, with each of these items once in place of its own."""
    ordered, pairs = sorted(set(items)), list[tuple[int, int]]()
    if all(item.foil for item in ordered):
        good, bad, pairs = paired([(item.string, item.foil) for item in ordered])
    else:
        good = by_first_word([item.string for item in ordered if item.grammatical])
        bad = by_first_word([item.string for item in ordered if not item.grammatical])
    return replace(test, grammatical=good, ungrammatical=bad, pairs=pairs)


def items_of(test: TestSet) -> list[TestItem]:
    """A test set's pairs or, if it has none, its strings."""
    good, bad = test.grammatical.strings, test.ungrammatical.strings
    if test.pairs:
        return [TestItem(good[target], bad[foil], True) for target, foil in test.pairs]
    return [TestItem(s, "", True) for s in good] + [TestItem(s, "", False) for s in bad]
