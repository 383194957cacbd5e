"""People's answers during exposure, as one table."""

from itertools import chain

import numpy as np
import pandas as pd

from learnability.comparison.measures import DURING_EXPOSURE
from learnability.people.records import Exposure, Judgments


def exposure_table(judgments: Judgments) -> pd.DataFrame:
    """A row for every word that each participant heard, in order, whether or not it was answered.

    `trial` counts the words from 1. `response` is "" and `rt` is NaN where there is none.
    `left_out` says why a trial is not analysed, or is "".
    """
    people = judgments.exposures
    lengths = [len(own.words) for own in people]

    def for_each_word(values: list[str]) -> np.ndarray:
        return np.repeat(np.array(values, object), lengths)

    table = pd.DataFrame(
        {
            "participant": for_each_word([own.participant for own in people]),
            "condition": for_each_word([own.condition for own in people]),
            "stream": np.repeat(shared_streams(people), lengths),
            "trial": np.concatenate([np.arange(1, length + 1) for length in lengths]),
            "word": list(chain.from_iterable(own.words for own in people)),
            "response": list(chain.from_iterable(own.responses for own in people)),
            "rt": np.concatenate([np.array(own.times, float) for own in people]),
            "correct": np.concatenate([np.array(own.correct, bool) for own in people]),
        }
    )
    measure = DURING_EXPOSURE[judgments.question]
    restarts = [np.isin(np.arange(len(own.words)), own.restarts) for own in people]
    marked = table.assign(restart=np.concatenate(restarts))
    return table.assign(left_out=measure.left_out(marked, judgments.rt_limits))


def shared_streams(people: list[Exposure]) -> list[int]:
    """A number from 1 for each person's stream. One that stops sooner has that of the longer."""
    numbers, count, longest = [0] * len(people), 0, list[str]()
    # In this order, a stream comes just after those that continue it.
    for place in sorted(range(len(people)), key=lambda each: people[each].words, reverse=True):
        words = people[place].words
        if longest[: len(words)] != words:
            count, longest = count + 1, words
        numbers[place] = count
    return numbers
