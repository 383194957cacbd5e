"""The Bayesian segmenter of Goldwater, Griffiths and Johnson (2009), in its unigram form.

The input is taken to be a run of units from a Dirichlet process. A new unit has a geometric length,
and each of its words is uniform over the vocabulary. Whether a unit ends a stretch has a Beta(1, 1)
prior. Annealed Gibbs sampling over the boundaries gives one segmentation of all that was heard.

The defaults are the paper's as we recall them, and were not checked against it. That a string's
familiarity is its chance of being the next unit, given the last sample, is our assumption.
"""

from collections import Counter
from typing import Any

import numba
import numpy as np

from learnability.learners.contract import Learner
from learnability.learners.streams import Stream, stream

_BASE = np.uint64(0x9E3779B97F4A7C15)  # of the hash by which units are counted
_SHORT = 30
"""A longer unit's prior chance might underflow, so it goes through logarithms."""


class Segmenter(Learner):
    version = "1"
    citation = "Goldwater, Griffiths & Johnson (2009), Cognition, 112, 21-54"
    description = "Seeks a small lexicon that explains all the input."
    hears_more = "goes over the whole input many times"
    ranges = {
        "alpha": {"between": [1, 1000], "log": True},
        "p_boundary": {"between": [0.2, 0.8]},
        "temperature": {"between": [1, 20], "log": True},
        "iterations": [200],
        "annealing_steps": [1],
    }
    scale = "probability"
    seconds_per_word, megabytes, most_words = 1e-3, 300, 100_000

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        alpha: float = 20.0,
        p_boundary: float = 0.5,
        iterations: int = 20_000,
        annealing_steps: int = 10,
        temperature: float = 1.0,
    ) -> None:
        """
        alpha: how readily a unit is a new one.
        p_boundary: the chance that a new unit ends after each word.
        annealing_steps: 1 / temperature rises in so many equal steps. 1 is no annealing.
        temperature: where the annealing ends. Above 1 the sample is noisier than the posterior.
            Frank, Goldwater, Griffiths and Tenenbaum (2010) held it at 10.
        """
        if temperature < 1:
            raise ValueError("temperature is at least 1.")
        if alpha <= 0 or not 0.001 <= p_boundary <= 0.999 or not 1 <= annealing_steps <= iterations:
            raise ValueError(
                "alpha is above 0, p_boundary is from 0.001 to 0.999, and annealing_steps is from "
                "1 to iterations."
            )
        self.vocabulary, self.places = vocabulary, {w: i for i, w in enumerate(vocabulary)}
        self.seed, self.alpha, self.p_boundary = seed, float(alpha), p_boundary
        steps = np.arange(iterations) * annealing_steps // iterations + 1
        self.powers = steps / annealing_steps / temperature
        self.words: list[int] = []
        self.is_last: list[bool] = []
        """Whether each word ends a stretch."""
        self._ends: np.ndarray | None = None
        self._units: Counter[str] | None = None

    def learn(self, words: list[str]) -> None:
        """It is a batch learner, so it samples only once it is asked something."""
        self.words += [self.places[word] for word in words]
        self.is_last += [False] * (len(words) - 1) + [True]
        self._ends = self._units = None

    def familiarity(self, words: list[str]) -> float:
        units, prior = self.chunks(), np.exp(self._log_prior(len(words)))
        return float((units[" ".join(words)] + self.alpha * prior) / (units.total() + self.alpha))

    def chunks(self) -> Counter[str]:
        """How often each unit occurs in the last sample."""
        if self._units is None:
            parts = np.split(np.array(self.words, np.int64), np.flatnonzero(self.ends()) + 1)[:-1]
            self._units = Counter(" ".join(self.vocabulary[w] for w in part) for part in parts)
        return self._units

    def ends(self) -> np.ndarray:
        """Whether each word ends a unit."""
        if self._ends is None:
            random = np.random.Generator(stream(self.seed, Stream.LEARNING))
            words, is_last = np.array(self.words, np.uint64), np.array(self.is_last, bool)
            self._ends = is_last | (random.random(len(words)) < 0.5)
            new = np.log(self.alpha) + self._log_prior(np.arange(len(words) + 1))
            if len(words):
                _sample(words, is_last, self._ends, new, self.alpha, self.powers, random)
        return self._ends

    def state(self) -> dict[str, Any]:
        return {
            "words": np.array(self.words, np.int64),
            "is_last": self.is_last,
            "ends": self.ends(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.words, self.is_last = state["words"].tolist(), state["is_last"].tolist()
        self._ends, self._units = state["ends"], None

    def _log_prior(self, length: Any) -> Any:
        per_word = np.log((1 - self.p_boundary) / len(self.vocabulary))
        return np.log(self.p_boundary / (1 - self.p_boundary)) + length * per_word


@numba.njit(cache=True, error_model="numpy")
def _sample(
    words: np.ndarray,
    is_last: np.ndarray,
    ends: np.ndarray,
    log_new: np.ndarray,
    alpha: float,
    powers: np.ndarray,
    random: np.random.Generator,
) -> None:
    """Resample `ends` once for each power. `log_new` is log(alpha x prior), by a unit's length."""
    size, new = len(words), np.exp(log_new)
    prefixes, shifts = np.zeros(size + 1, np.uint64), np.ones(size + 1, np.uint64)
    for place in range(size):
        prefixes[place + 1] = (prefixes[place] + words[place] + np.uint64(1)) * _BASE
        shifts[place + 1] = shifts[place] * _BASE

    # A hash table, several times quicker than numba's dict. A sweep adds under 3 keys a word.
    room = 1 << int(np.ceil(np.log2(6 * size)))
    keys, counts, added = np.zeros(room, np.uint64), np.zeros(room, np.int64), room
    units, stretches = ends.sum(), is_last.sum()

    for power in powers:
        if added > size:  # forget the units that have come and gone
            keys[:], counts[:], added, start = 0, 0, 0, 0
            for place in np.flatnonzero(ends) + 1:  # type: ignore[assignment]
                _add(keys, counts, _key(prefixes, shifts, start, place), 1)
                start = place
        start = end = 0
        for cut in range(1, size + 1):
            # Read back from `ends`, so that the processor can run ahead of the last draw.
            if cut > 1 and _at(ends, cut - 2):
                start = cut - 1
            if _at(is_last, cut - 1):
                continue
            if end <= cut:
                end = cut + 1
                while not _at(ends, end - 1):
                    end += 1
            whole = _key(prefixes, shifts, start, end)
            left = _key(prefixes, shifts, start, cut)
            right = _key(prefixes, shifts, cut, end)

            # The counts in the rest of the input; the right half is drawn after the left.
            was_cut, is_final, twins = _at(ends, cut - 1), _at(is_last, end - 1), left == right
            n_whole = counts[_find(keys, whole)] - (not was_cut)
            n_left = counts[_find(keys, left)] - was_cut * (1 + twins)
            n_right = counts[_find(keys, right)] - was_cut * (1 + twins) + twins
            others, finals = units - 1 - was_cut, stretches - is_final
            alike = finals if is_final else others - finals
            odds = (others - finals + 1.0) * (alike + 1 + (not is_final))
            odds /= (alike + 1) * (others + 3) * (others + 1 + alpha)
            if end - start <= _SHORT:
                odds *= (n_left + _at(new, cut - start)) * (n_right + _at(new, end - cut))
                odds /= n_whole + _at(new, end - start)
            else:
                log_odds = _log_sum(n_left, log_new[cut - start]) + _log_sum(
                    n_right, log_new[end - cut]
                )
                odds *= np.exp(log_odds - _log_sum(n_whole, log_new[end - start]))

            if _comes_up(odds, power, random.random()) != was_cut:
                change, ends[cut - 1] = -1 if was_cut else 1, not was_cut
                added += _add(keys, counts, left, change) + _add(keys, counts, right, change)
                added += _add(keys, counts, whole, -change)
                units += change


@numba.njit(cache=True, error_model="numpy")
def _comes_up(odds: float, power: float, draw: float) -> bool:
    """Whether an event with odds of `odds ** power` happens, given a uniform draw.

    A power is slow to take, and rough logarithms settle all but the close cases.
    """
    lead = power * _rough_log2(odds) + _rough_log2(draw) - _rough_log2(1 - draw)
    if abs(lead) > 0.2 and 1e-300 < odds < 1e300:
        return lead > 0
    return bool(draw * (1 + odds**power) >= 1)


@numba.njit(cache=True)
def _rough_log2(number: float) -> float:
    """The logarithm as read from the number's bits, which is at most 0.09 too low."""
    return np.float64(number).view(np.int64) / 2**52 - 1023


@numba.njit(cache=True)
def _at(values: np.ndarray, place: int) -> Any:
    """`values[place]`, without the check for a place that counts from the end."""
    return values[np.uint64(place)]


@numba.njit(cache=True)
def _key(prefixes: np.ndarray, shifts: np.ndarray, start: int, end: int) -> Any:
    """The hash of the words from `start` up to `end`."""
    return _at(prefixes, end) - _at(prefixes, start) * _at(shifts, end - start)


@numba.njit(cache=True)
def _find(keys: np.ndarray, unit: np.uint64) -> np.uint64:
    """The unit's place in the table, or else the empty place where it would go."""
    last = np.uint64(len(keys) - 1)
    place = (unit >> np.uint64(40)) & last
    while min(keys[place] ^ unit, keys[place]):  # neither this unit nor empty
        place = (place + np.uint64(1)) & last
    return place


@numba.njit(cache=True)
def _add(keys: np.ndarray, counts: np.ndarray, unit: np.uint64, change: int) -> int:
    """Give 1 if the unit is new to the table."""
    place = _find(keys, unit)
    is_new, keys[place] = keys[place] == 0, unit
    counts[place] += change
    return int(is_new)


@numba.njit(cache=True)
def _log_sum(count: int, log_new: float) -> float:
    return np.log(count + np.exp(log_new)) if count else log_new


MODEL = Segmenter
