"""Giving a learner a test. docs/sequences.md defines each score.

Only comparisons and +, -, x and / in a fixed order are used, so that scores have the same bits on
any CPU.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from learnability.errors import LearnerError
from learnability.learners.contract import Learner, Network, answers_by_units
from learnability.learners.faults import blaming, checked_probabilities
from learnability.learners.heard import StartingPoint
from learnability.learners.readout import read_out
from learnability.sequences.stimuli import Items, Stimuli, StreamPart
from learnability.sequences.training import ask_familiarity

MEASURES = ("exact", "wrong_word", "no_word", "two_choice", "luce")
PERCENTAGES = (*MEASURES, "discrimination", "trained")
"""`trained` is the score on the training strings, at the same position."""
PART_VALUES = 1_000_000
"""About how many activations are in memory at once, however long the test is."""
ASKED_TWICE = 50
TIE = 1e-12
"""Two familiarities tie if they differ by less than this share of their size."""

Measures = dict[str, np.ndarray]


@dataclass(frozen=True)
class Answers:
    """How one learner did on one test set."""

    familiarity: np.ndarray
    """Of each string, the grammatical ones first."""
    percentages: dict[str, float]
    """NaN where a score is undefined, or needs what the learner lacks."""
    probabilities: np.ndarray = field(default_factory=lambda: np.empty(0))
    """Of every word but the first, if the learner predicts words and they were asked for."""


def over_starts(
    learner: Learner, model: str, starts: list[StartingPoint], ask: Callable[[], Measures]
) -> Measures:
    """The weighted mean of what a learner answers from each starting point."""
    totals: Measures = {}
    for start in starts:
        with blaming(model, "in settle()"):
            learner.settle([list(words) for words in start.stretches])
        for name, values in ask().items():
            totals[name] = totals.get(name, 0) + start.weight * values
    return {name: total / sum(start.weight for start in starts) for name, total in totals.items()}


def take_test(
    learner: Learner,
    model: str,
    items: Items,
    seed: int,
    with_pause: bool,
    starts: list[StartingPoint],
) -> Answers:
    """`with_pause` says if the pause is one of its words."""

    def ask() -> Measures:
        if answers_by_units(learner):
            return {"familiarity": compare_strings(learner, items)}
        found = _predictions(learner, model, items, with_pause)
        at_position = items.test.position and not np.isnan(found["luce"]).any()
        whole = found["luce"] if at_position else _familiarity(learner, model, items)
        return found | {"familiarity": whole}

    by_item = over_starts(learner, model, starts, ask)
    familiarity = by_item.pop("familiarity")
    if answers_by_units(learner):
        by_item = hear_stream(learner, items, seed)
    else:
        familiarity = tied(familiarity)
    return Answers(familiarity, percentages(items, by_item, familiarity))


def word_probabilities(
    learner: Learner, model: str, items: Items, with_pause: bool, starts: list[StartingPoint]
) -> np.ndarray:
    """For `items.every_word`, with each string from the settled state. NaN where there is none."""

    def ask() -> Measures:
        if answers_by_units(learner):
            return {"luce": _settled_luce(learner, items.every_word)}
        return _predictions(learner, model, items.every_word, with_pause)

    return over_starts(learner, model, starts, ask)["luce"]


def trained_percentages(
    learner: Learner,
    model: str,
    stimuli: Stimuli,
    seed: int,
    with_pause: bool,
    starts: list[StartingPoint],
) -> dict[str, float]:
    """For each test set, the score on the training strings. A low one explains a low test score."""
    found = {}
    for position, items in stimuli.trained_items.items():
        if answers_by_units(learner):
            found[position] = percentages(items, hear_stream(learner, items, seed), None)
        else:
            ask = partial(_predictions, learner, model, items, with_pause)
            found[position] = percentages(items, over_starts(learner, model, starts, ask), None)
    return {
        name: found[test.position][test.trained_score] if test.position in found else np.nan
        for name, test in stimuli.tests.items()
    }


def tied(values: np.ndarray) -> np.ndarray:
    """Values that differ only by rounding are made equal: a + b + c need not be c + b + a."""
    distinct, places = np.unique(values, return_inverse=True)
    is_new = np.r_[True, np.diff(distinct) > TIE * np.abs(distinct[1:])]
    return distinct[is_new][is_new.cumsum() - 1][places]


def hear_stream(network: Network, items: Items, seed: int) -> Measures:
    """Each item's mean of each measure, when the test set is heard as one stream."""
    totals = {name: np.zeros(len(items)) for name in MEASURES}
    for part, _, outputs in activations(network, items, seed):
        targets, alternatives = items.word[part.items], items.alternatives(part.items)
        for name, values in score_outputs(
            outputs, items.stimuli.code_matrix, targets, alternatives
        ).items():
            np.add.at(totals[name], part.items, values.astype(float))
    for total in totals.values():
        total /= items.repeats[items.string]
    return totals


def activations(
    network: Network, items: Items, seed: int
) -> Iterator[tuple[StreamPart, np.ndarray, np.ndarray]]:
    """The hidden and output units at each scored place in the test's stream."""
    listen = network.listener(settled=False)
    for part in items.parts(items.order(seed), _part_words(network, items)):
        hidden, outputs = listen(part.words, part.starts & items.stimuli.reset_context)
        yield part, hidden[part.scored], outputs[part.scored]


def compare_strings(network: Network, items: Items) -> np.ndarray:
    """Each string's mean Luce ratio at the scored positions, all from the settled context.

    In a stream, a string's score would depend on the strings before it, and so on its label.
    """
    return np.bincount(items.string, _settled_luce(network, items)) / np.bincount(items.string)


def _settled_luce(network: Network, items: Items) -> np.ndarray:
    listen, luce = network.listener(settled=True), np.empty(len(items))
    for part in items.parts(np.arange(len(items.strings)), _part_words(network, items)):
        outputs = listen(part.words, part.starts)[1][part.scored]
        luce[part.items] = read_out(outputs, items.stimuli.code_matrix).luce(items.word[part.items])
    return luce


def score_outputs(
    outputs: np.ndarray, codes: np.ndarray | None, targets: np.ndarray, alternatives: np.ndarray
) -> Measures:
    """Each measure, from 0 to 1, for each row of outputs. No codes means localist coding."""
    read = read_out(outputs, codes)
    right = np.arange(len(targets)), targets
    exact = read.matches[right]
    wrong_word = ~exact & (read.matches & alternatives).any(axis=1)
    lead = np.sign(read.nearness[right][:, None] - read.nearness)
    with np.errstate(invalid="ignore"):  # with no alternative, there is no choice
        two_choice = ((lead + 1) / 2 * alternatives).sum(axis=1) / alternatives.sum(axis=1)
    return {
        "exact": exact,
        "wrong_word": wrong_word,
        "no_word": ~exact & ~wrong_word,
        "two_choice": two_choice,
        "luce": read.luce(targets),
    }


def percentages(
    items: Items, by_item: Measures, familiarity: np.ndarray | None
) -> dict[str, float]:
    good = items.grammatical
    counts = items.repeats[items.string[good]]
    found = dict.fromkeys(PERCENTAGES, np.nan)
    found |= {name: _percent(values[good], counts) for name, values in by_item.items()}
    if familiarity is not None and items.test.pairs:
        found["discrimination"] = 100 * float(choices(items, familiarity).mean())
    elif familiarity is not None:
        found["discrimination"] = discrimination(*np.split(familiarity, [items.good_strings]))
    return found


def choices(items: Items, familiarity: np.ndarray) -> np.ndarray:
    """For each pair: 1 if the target is the more familiar, 0 if the foil is, and 0.5 for a tie."""
    targets, foils = (familiarity[side] for side in items.pairs)
    return ((targets > foils).astype(float) + (targets >= foils)) / 2


def discrimination(grammatical: np.ndarray, ungrammatical: np.ndarray) -> float:
    """The percentage of pairs in which the grammatical string scores higher. Ties count half."""
    if not len(ungrammatical):
        return np.nan
    ranked = np.sort(ungrammatical)
    below, not_above = (np.searchsorted(ranked, grammatical, side) for side in ("left", "right"))
    return float(50 * (below + not_above).sum() / (len(grammatical) * len(ranked)))


def _familiarity(learner: Learner, model: str, items: Items) -> np.ndarray:
    """Some strings are asked again in reverse, which catches a learner that a test changes."""

    def ask(string: str) -> float:
        words = [word for word in string.split() if word != items.stimuli.pause]
        return ask_familiarity(learner, model, words)

    found = {string: ask(string) for string in sorted(items.strings)}
    for string in reversed(list(found)[:ASKED_TWICE]):
        _require_same(model, f"the familiarity of '{string}'", found[string], ask(string))
    return np.array([found[string] for string in items.strings])


def _predictions(learner: Learner, model: str, items: Items, with_pause: bool) -> Measures:
    """The measures that probabilities allow. They are NaN where the learner predicts nothing."""
    stimuli, found = (
        items.stimuli,
        {name: np.full(len(items), np.nan) for name in ("two_choice", "luce")},
    )
    unknown = stimuli.pause if not with_pause else None
    places = {word: place for word, place in stimuli.places.items() if word != unknown}

    def ask(item: int) -> np.ndarray | None:
        words = items.strings[items.string[item]].split()[: items.position[item] - 1]
        words = [word for word in words if word != unknown]
        call = f"next_word({words[-12:]})"
        with blaming(model, f"in {call}"):
            chances = learner.next_word(words)
        if chances is None:
            return None
        return checked_probabilities(model, call, chances, places, len(stimuli.places))

    asked = np.flatnonzero(items.word != stimuli.places.get(unknown or "", -1))
    first = ask(asked[0]) if len(asked) else None
    if first is None:
        return found
    size = max(1, PART_VALUES // len(stimuli.places))
    for part in np.split(asked, range(size, len(asked), size)):
        rows = [ask(item) for item in part]
        if any(row is None for row in rows):
            raise LearnerError(f"the learner {model} gave None from next_word() only sometimes.")
        alternatives = items.alternatives(part)
        alternatives[:, stimuli.places.get(unknown or "", [])] = False
        measures = score_outputs(np.array(rows), None, items.word[part], alternatives)
        for name, values in found.items():
            values[part] = measures[name]
    _require_same(model, "next_word()", first, ask(asked[0]))
    return found


def _require_same(model: str, what: str, first: object, again: object) -> None:
    if not np.array_equal(first, again):  # type: ignore[arg-type]
        raise LearnerError(
            f"the learner {model} gave two answers for {what} when it was asked twice. A test "
            "must change nothing, or a string's score would depend on its place in the list."
        )


def _percent(values: np.ndarray, counts: np.ndarray) -> float:
    known = ~np.isnan(values)
    if not known.any():
        return np.nan
    return 100 * float((values * counts)[known].cumsum()[-1]) / int(counts[known].sum())


def _part_words(network: Network, items: Items) -> int:
    lexicon = items.stimuli.lexicon
    return max(1, PART_VALUES // max(network.hidden, len(lexicon.words), lexicon.width))
