"""What `plain.py` does, compiled."""

import numba
import numpy as np


@numba.njit(cache=True)
def hear(
    stored: np.ndarray,
    stored_lengths: np.ndarray,
    stored_weights: np.ndarray,
    has_entered: np.ndarray,
    heard: np.ndarray,
    sizes: np.ndarray,
    threshold: float,
    new_weight: float,
    gain: float,
    forgetting: float,
    interference: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Give the fields of `Memory` after one stretch.

    A chunk is a start and a length in `text`: the stored chunks, and then what is heard.
    """
    text, has_entered = np.concatenate((stored, heard)), has_entered.copy()
    count, room = len(stored_lengths), len(stored_lengths) + 2 * len(heard)
    starts, lengths = np.zeros(room, np.int64), np.zeros(room, np.int64)
    weights, changes = np.zeros(room), np.zeros(room)
    for chunk in range(count):
        starts[chunk] = starts[chunk - 1] + lengths[chunk - 1] if chunk else 0
        lengths[chunk], weights[chunk] = stored_lengths[chunk], stored_weights[chunk]
    units, in_unit = np.zeros(102, np.int64), np.zeros(len(has_entered), np.int64)

    units[0] = len(stored)  # where each unit of this percept starts, and then where the last ends
    for size in sizes:
        found = 0
        while found < size and units[found] < len(text):
            longest = 1
            for chunk in range(count):
                is_longer = weights[chunk] > threshold and lengths[chunk] > longest
                if is_longer and _stands_at(text, starts[chunk], lengths[chunk], units[found]):
                    longest = lengths[chunk]
            units[found + 1] = units[found] + longest
            found += 1
        if not found:
            break

        # The percept gains, and then each of its units if it has several.
        older = count
        changes[:older] = 0
        for part in range(1 + found if found > 1 else 1):
            if part == 0:
                start, length = units[0], units[found] - units[0]
            else:
                start, length = units[part - 1], units[part] - units[part - 1]
            chunk = _find(text, starts, lengths, older, start, length)
            if chunk >= 0:
                changes[chunk] += gain if weights[chunk] >= threshold else new_weight
            elif length > 1 or not has_entered[text[start]]:
                starts[count], lengths[count], weights[count] = start, length, new_weight
                has_entered[text[start]] |= length == 1
                count += 1

        for part in range(found):
            start, end = units[part], units[part + 1]
            own = _find(text, starts, lengths, older, start, end - start)
            if own >= 0 and weights[own] > threshold:
                for place in range(start, end):
                    in_unit[text[place]] += 1
                for chunk in range(older):
                    shared = 0
                    for place in range(starts[chunk], starts[chunk] + lengths[chunk]):
                        shared += in_unit[text[place]]
                    if chunk != own:
                        changes[chunk] -= shared * interference
                for place in range(start, end):
                    in_unit[text[place]] = 0

        kept = 0
        for chunk in range(count):
            weight = weights[chunk] + (changes[chunk] - forgetting if chunk < older else 0)
            if weight > 0:
                starts[kept], lengths[kept], weights[kept] = starts[chunk], lengths[chunk], weight
                kept += 1
        count, units[0] = kept, units[found]

    words, end = np.zeros(lengths[:count].sum(), np.int64), 0
    for chunk in range(count):
        for place in range(starts[chunk], starts[chunk] + lengths[chunk]):
            words[end] = text[place]
            end += 1
    return words, lengths[:count].copy(), weights[:count].copy(), has_entered


@numba.njit(cache=True)
def _stands_at(text: np.ndarray, start: int, length: int, place: int) -> bool:
    same = 0
    while same < length and place + same < len(text) and text[start + same] == text[place + same]:
        same += 1
    return same == length


@numba.njit(cache=True)
def _find(
    text: np.ndarray, starts: np.ndarray, lengths: np.ndarray, count: int, start: int, length: int
) -> int:
    """The chunk that has these words, or -1."""
    for chunk in range(count):
        if lengths[chunk] == length and _stands_at(text, starts[chunk], length, start):
            return chunk
    return -1
