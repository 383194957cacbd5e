"""Asking a learner for its familiarity and its predictions, and checking what it gives."""

from collections.abc import Mapping
from functools import reduce
from operator import add

import numpy as np

from learnability.errors import LearnerError
from learnability.learners import catalogue
from learnability.learners.contract import Learner, has
from learnability.learners.faults import ask_familiarity, checked_probabilities, reporting_faults
from learnability.sequences.answers import WordScores
from learnability.sequences.items import Items

ASKED_TWICE = 50


def familiarities(learner: Learner, model: str, items: Items) -> np.ndarray:
    """Of each string. A user's learner is asked some again, to catch one that a test changes."""
    _preview(learner, model, items)
    if catalogue.built_in(model):
        with reporting_faults(model, "in familiarity()"):
            given = [learner.familiarity(list(words)) for words in items.spoken.values()]
        found = np.array(given, float)
        if np.isfinite(found).all():
            return found[items.spoken_place]
    checked = {s: ask_familiarity(learner, model, words) for s, words in items.spoken.items()}
    for string in reversed(list(checked)[:ASKED_TWICE]):
        if ask_familiarity(learner, model, items.spoken[string]) != checked[string]:
            raise _changed(model, f"the familiarity of '{string}'")
    return np.array([*checked.values()])[items.spoken_place]


def predictions(learner: Learner, model: str, items: Items, hears_pause: bool) -> WordScores:
    """`luce` and `two_choice` for each scored word, or nothing if the learner predicts no words."""
    vocabulary, prompts = items.stimuli.vocabulary(hears_pause), items.prompts(hears_pause)
    _preview(learner, model, items)

    def ask(words: tuple[str, ...]) -> dict[str, float] | None:
        call = f"next_word({list(words[-12:])})"
        with reporting_faults(model, f"in {call}"):
            chances = learner.next_word(list(words))
        return None if chances is None else checked_probabilities(model, call, chances, vocabulary)

    is_checked, first = not catalogue.built_in(model), None
    luce, two_choice = [np.nan] * len(items), [np.nan] * len(items)
    for words, asked in prompts.items():
        chances = ask(words) if is_checked else learner.next_word(list(words))
        if chances is None and first is None:
            return {}
        if chances is None:
            raise LearnerError(f"the learner {model} gave None from next_word() only sometimes.")
        first = first or chances
        total = reduce(add, chances.values())  # sum() rounds differently from Python 3.12 on
        for item, word, standing in asked:
            luce[item] = chances.get(word, 0.0) / total
            two_choice[item] = _two_choice(chances, word, standing)
    if first is None:
        return {}
    if is_checked and ask(next(iter(prompts))) != first:
        raise _changed(model, "next_word()")
    return {"two_choice": np.array(two_choice), "luce": np.array(luce)}


def _preview(learner: Learner, model: str, items: Items) -> None:
    if has(type(learner), "preview"):
        with reporting_faults(model, "in preview()"):
            learner.preview([list(words) for words in items.spoken.values()])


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


def _changed(model: str, what: str) -> LearnerError:
    return LearnerError(
        f"the learner {model} gave two answers for {what} when it was asked twice. A test "
        "must change nothing, or a string's score would depend on its place in the list."
    )
