"""Asking a learner for its familiarity and its predictions, and checking what it gives."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from learnability.errors import LearnerError
from learnability.learners import catalogue
from learnability.learners.contract import Learner, has
from learnability.learners.faults import checked_number, checked_probabilities, reporting_faults
from learnability.sequences.answers import WordScores
from learnability.sequences.items import Items

ASKED_TWICE = {"familiarity": 50, "next_word": 1}


def preview(learner: Learner, model: str, items: Items) -> None:
    """Show it the strings that it is about to be asked."""
    if has(type(learner), "preview"):
        with reporting_faults(model, "in preview()"):
            learner.preview([list(words) for words in items.spoken.values()])


def familiarities(learner: Learner, model: str, items: Items) -> np.ndarray:
    """Of each string."""
    given = _answers(learner, model, "familiarity", [*items.spoken.values()], checked_number)
    found = [checked_number(model, "familiarity()", each) for each in given]  # any may overflow
    return np.array(found)[items.spoken_place]


def predictions(learner: Learner, model: str, items: Items, hears_pause: bool) -> WordScores:
    """`luce` and `two_choice` for each scored word, or nothing if the learner predicts no words."""
    vocabulary, prompts = items.stimuli.vocabulary(hears_pause), items.prompts(hears_pause)

    def checked(model: str, call: str, chances: object) -> dict[str, float] | None:
        return None if chances is None else checked_probabilities(model, call, chances, vocabulary)

    given, predicts = _answers(learner, model, "next_word", [*prompts], checked), False
    luce, two_choice = [np.nan] * len(items), [np.nan] * len(items)
    for chances, asked in zip(given, prompts.values(), strict=True):  # `given` runs to its end
        if chances is None and predicts:
            raise LearnerError(f"the learner {model} gave None from next_word() only sometimes.")
        if chances is None:
            break
        predicts = True
        total = reduce(add, chances.values())  # sum() rounds differently from Python 3.12 on
        for item, word, standing in asked:
            luce[item] = chances.get(word, 0.0) / total
            two_choice[item] = _two_choice(chances, word, standing)
    return {"two_choice": np.array(two_choice), "luce": np.array(luce)} if predicts else {}


def _answers(
    learner: Learner,
    model: str,
    method: str,
    strings: list[Any],
    checked: Callable[[str, str, object], Any],
) -> Iterator[Any]:
    """What one of a learner's methods gives for each string.

    Our tests check the built-in learners. A user's has each answer `checked`, and is asked its
    first strings again, to catch one that a test changes.
    """
    ask = getattr(learner, method)
    if catalogue.built_in(model):
        with reporting_faults(model, f"in {method}()"):
            yield from map(ask, map(list, strings))
        return

    def answer(call: str, words: list[str]) -> Any:
        with reporting_faults(model, f"in {call}"):
            given = ask(list(words))
        return checked(model, call, given)

    first: list[tuple[str, list[str], Any]] = []
    for words in strings:
        call = f"{method}({list(words[-12:])})"
        yield (given := answer(call, words))
        if len(first) < ASKED_TWICE[method]:
            first.append((call, words, given))
    for call, words, given in reversed(first):
        if answer(call, words) != given:
            raise LearnerError(
                f"the learner {model} gave two answers for {call} when it was asked twice. A test "
                "must change nothing, or a string's score would depend on its place in the list."
            )


def _two_choice(chances: Mapping[str, float], word: str, standing: frozenset[str]) -> float:
    """The share of the other words standing there that are less likely. Ties count half."""
    alternatives, own = len(standing) - 1, chances.get(word, 0.0)
    if not alternatives:
        return np.nan
    given = [chances[other] for other in standing.intersection(chances) if other != word]
    left_out = alternatives - len(given)  # each has a chance of 0
    below = len([chance for chance in given if chance < own]) + (left_out if own else 0)
    equal = given.count(own) + (0 if own else left_out)
    return (below + equal / 2) / alternatives
