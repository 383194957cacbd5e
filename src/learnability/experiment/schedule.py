"""What each slot on the assignment sheet is shown (Hsu & Griffiths, 2009, sections 3 and 4.3).

Slots come in pairs, one in each condition, that share a language and every trial.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice, permutations

import numpy as np

from learnability.experiment.corpus import (
    ANIMAL_PAIRS,
    Sentence,
    cycles,
    make_corpus,
    shuffled,
    spread,
)
from learnability.experiment.materials import (
    ACTIONS,
    PAPERS_VERBS,
    WORD_ORDERS,
    Materials,
    check_coverage,
)
from learnability.learners.streams import Stream, stream
from learnability.verbs.counts import Counts

CONDITIONS = ("generative", "discriminative")
VOCABULARY_CYCLES, TEST_REPEATS, UNSEEN_REPEATS, PRODUCTIONS = 3, 2, 4, 4
TEST_SUBJECT, TEST_OBJECT = "lion", "elephant"

Trial = dict[str, str | bool]


@dataclass(frozen=True)
class Language:
    """The word for each animal, the word and action for each verb, and each structure's order."""

    nouns: dict[str, str]
    verbs: dict[str, str]
    actions: dict[str, str]
    word_orders: dict[str, str]

    def say(self, verb: str, structure: str, subject: str, object_: str) -> str:
        words = {"N1": self.nouns[subject], "N2": self.nouns[object_], "V": self.verbs[verb]}
        return " ".join(words[part] for part in self.word_orders[structure].split("-"))


@dataclass(frozen=True)
class Pair:
    """Two slots in a row, and what they share."""

    conditions: dict[int, str]
    language: Language
    trials: dict[str, list[Trial]]


def training_corpus(counts: Counts, seed: int) -> list[Sentence]:
    """The training sentences of slots 1 and 2. Unlike `pairs`, this takes any table."""
    return make_corpus(counts, stream(seed, Stream.CORPUS))


def pairs(counts: Counts, materials: Materials, seed: int) -> Iterator[Pair]:
    """Slots 1 and 2, then 3 and 4, without end. Every six pairs use each mapping of orders once."""
    check_coverage(counts, materials)
    bits = stream(seed, Stream.EXPERIMENT)
    orders = cycles(list(permutations(WORD_ORDERS)), bits)
    actions = ACTIONS[: max(PAPERS_VERBS, len(counts.verbs))]
    for index in count():
        language = Language(
            materials.nouns,
            dict(zip(counts.verbs, shuffled(materials.verbs, bits), strict=False)),
            dict(zip(counts.verbs, shuffled(actions, bits), strict=False)),
            dict(zip(counts.structures, next(orders), strict=False)),
        )
        own = stream(seed, Stream.CORPUS).jumped(index)
        training = [_training(language, sentence) for sentence in make_corpus(counts, own)]
        trials = {
            "vocabulary": _vocabulary(language, own),
            "training": training,
            "grammar": _grammar_test(counts, language, own),
            "production": _production_test(language, own),
        }
        yield Pair(dict(enumerate(shuffled(CONDITIONS, bits), 2 * index + 1)), language, trials)


def _scene(language: Language, verb: str, subject: str, object_: str) -> Trial:
    return {"verb": verb, "action": language.actions[verb], "subject": subject, "object": object_}


def _wording(language: Language, verb: str, structure: str, subject: str, object_: str) -> Trial:
    return {
        "verb": verb,
        "structure": structure,
        "word_order": language.word_orders[structure],
        "sentence": language.say(verb, structure, subject, object_),
    }


def _training(language: Language, sentence: Sentence) -> Trial:
    verb, structure, grammatical, *animals = sentence
    wording = _wording(language, verb, structure, *animals)
    return _scene(language, verb, *animals) | wording | {"grammatical": grammatical}


def _vocabulary(language: Language, bits: np.random.PCG64) -> list[Trial]:
    """Each time through, the nouns come first, so that the verbs' scenes show known animals."""
    animals = cycles(ANIMAL_PAIRS, bits)
    trials: list[Trial] = []
    for _ in range(VOCABULARY_CYCLES):
        for animal, word in shuffled(list(language.nouns.items()), bits):
            trials.append({"word": word, "animal": animal})
        for verb, word in shuffled(list(language.verbs.items()), bits):
            trials.append({"word": word, **_scene(language, verb, *next(animals))})
    return trials


def _grammar_test(counts: Counts, language: Language, bits: np.random.PCG64) -> list[Trial]:
    """Each verb in each structure twice, and four times where training never showed it."""
    repeats = {
        (verb, structure): TEST_REPEATS if good + bad else UNSEEN_REPEATS
        for verb, *rows in zip(counts.verbs, counts.grammatical, counts.ungrammatical, strict=True)
        for structure, good, bad in zip(counts.structures, *rows, strict=True)
    }
    return [
        _wording(language, verb, structure, TEST_SUBJECT, TEST_OBJECT)
        for verb, structure in spread(list(repeats), list(repeats.values()), bits)
    ]


def _production_test(language: Language, bits: np.random.PCG64) -> list[Trial]:
    animals = {verb: cycles(ANIMAL_PAIRS, bits) for verb in language.verbs}
    trials = []
    for verb in islice(cycles(list(language.verbs), bits), PRODUCTIONS * len(language.verbs)):
        subject, object_ = next(animals[verb])
        words: Trial = {
            "verb_word": language.verbs[verb],
            "subject_word": language.nouns[subject],
            "object_word": language.nouns[object_],
        }
        trials.append(_scene(language, verb, subject, object_) | words)
    return trials
