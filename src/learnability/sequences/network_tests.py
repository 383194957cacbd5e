"""Reading a network's answers from its output units.

That a network hears a test set as one stream is how Inoue tested them. Where strings are compared
with each other, each is heard alone.
"""

from collections.abc import Iterator

import numpy as np

from learnability.learners.contract import Network
from learnability.learners.readout import read_out
from learnability.sequences.answers import WORD_SCORES, WordScores
from learnability.sequences.items import Items, StreamPart

PART_VALUES = 1_000_000
"""About how many activations are in memory at once, however long the test is."""


def hear_stream(network: Network, items: Items, seed: int) -> WordScores:
    """Each scored word's mean of each score, when the test set is heard as one stream."""
    totals = {name: np.zeros(len(items)) for name in WORD_SCORES}
    for part, _, outputs in activations(network, items, seed):
        targets, alternatives = items.word[part.items], items.alternatives(part.items)
        found = score_outputs(outputs, items.stimuli.code_matrix, targets, alternatives)
        for name, values in found.items():
            np.add.at(totals[name], part.items, values.astype(float))
    return {name: total / items.presentations for name, total in totals.items()}


def activations(
    network: Network, items: Items, seed: int
) -> Iterator[tuple[StreamPart, np.ndarray, np.ndarray]]:
    """The hidden and output units at each scored place in the test's stream."""
    listen = network.listener(settled=False)
    for part in items.parts(items.order(seed), _part_words(network, items)):
        hidden, outputs = listen(part.words, part.starts & items.stimuli.reset_context)
        yield part, hidden[part.scored], outputs[part.scored]


def hear_alone(network: Network, items: Items) -> np.ndarray:
    """Each scored word's Luce ratio, with every string heard from the settled context.

    In a stream, a string's score would depend on the strings before it, and so on its label.
    """
    listen, luce = network.listener(settled=True), np.empty(len(items))
    for part in items.parts(np.arange(len(items.strings)), _part_words(network, items)):
        outputs = listen(part.words, part.starts)[1][part.scored]
        luce[part.items] = read_out(outputs, items.stimuli.code_matrix).luce(items.word[part.items])
    return luce


def score_outputs(
    outputs: np.ndarray, codes: np.ndarray | None, targets: np.ndarray, alternatives: np.ndarray
) -> WordScores:
    """Each score, from 0 to 1, for each row of outputs. No codes means localist coding."""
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


def _part_words(network: Network, items: Items) -> int:
    lexicon = items.stimuli.lexicon
    return max(1, PART_VALUES // max(network.hidden, len(lexicon.words), lexicon.width))
