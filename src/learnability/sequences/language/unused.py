"""Warnings about the parts of a language that a study writes down, but never uses."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from learnability.sequences.language.sources import Source
from learnability.sequences.language.test_sets import TestBuilder

if TYPE_CHECKING:
    from learnability.sequences.language.grammars import Grammar


def unused_parts(training: list[Source], tests: list[TestBuilder]) -> list[str]:
    """A warning for each unused slot or rule, given every condition's sources and test sets."""
    every_source = training + [source for test in tests for source in test.sources]
    warnings = [*_unused_slots(training, every_source), *_unused_rules(training)]
    for test in tests:
        warnings += _unused_in_test(test)
    return list(dict.fromkeys(warnings))


def _unused_slots(training: list[Source], every_source: list[Source]) -> Iterator[str]:
    used = {slot for source in every_source for slot in source.fillers()}
    if slots := {slot for source in training for slot in source.given.slots} - used:
        yield f"No pattern has the slot '{min(slots)}', so it changes nothing."


def _unused_rules(training: list[Source]) -> Iterator[str]:
    """Warn of rules that no phase uses. One phase may leave out long strings on purpose."""
    longest: dict[Grammar, float] = {}
    for source in training:
        if grammar := source.grammar:
            longest[grammar] = max(longest.get(grammar, 0), source.given.max_words or math.inf)
    for grammar, max_words in longest.items():
        if rules := grammar.unused_rules(max_words):
            yield (
                "Training never uses these rules, since their strings are longer than max_words or "
                f"have a probability of 0: {'; '.join(rules[:10])}."
            )


def _unused_in_test(builder: TestBuilder) -> Iterator[str]:
    test, where = builder.test, f"the test set '{builder.name}'"
    slots = test.slots.keys() - {slot for source in builder.sources for slot in source.fillers()}
    if test.ungrammatical:
        slots |= test.ungrammatical.slots.keys() - builder.sources[-1].fillers().keys()
    if slots:
        yield f"No pattern of {where} has its slot '{min(slots)}', so that changes nothing."
    if test.frequencies and (test.held_out or test.foils):
        yield f"With 'held_out' or 'foils', {where} has each string once, whatever 'frequencies'."
    if test.sample and test.held_out:
        yield f"The size of {where} is set by 'held_out', and not by 'sample'."
