"""What `plain.py` does, compiled, with the units counted in a hash table."""

from typing import Any

import numba
import numpy as np

_BASE = np.uint64(0x9E3779B97F4A7C15)  # of the hash by which units are counted
_SHORT = 30
"""A longer unit's prior chance might underflow, so it goes through logarithms."""


@numba.njit(cache=True, error_model="numpy")
def sample(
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
