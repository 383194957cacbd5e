"""The segmenter in plain Python, to be read beside Goldwater, Griffiths and Johnson (2009).

    P(next unit) = (times that it has occurred + alpha x P0(unit)) / (units so far + alpha)
    P0(unit)     = p_boundary x (1 - p_boundary) ^ (length - 1) x (1 / vocabulary) ^ length

Each step of the sampler weighs the whole segmentation with a boundary against that without. The
kernel works out only the terms that differ, which is far faster, and is tested against this.
"""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np


def segment(
    words: list[int],
    is_last: list[bool],
    vocabulary: int,
    alpha: float,
    p_boundary: float,
    powers: Iterable[float],
    random: np.random.Generator,
) -> list[bool]:
    """Whether each word ends a unit, after a sweep at each power, which is 1 / temperature."""

    def log_chance(ends: list[bool]) -> float:
        seen, ended_stretch = Counter[tuple[int, ...]](), Counter[bool]()
        total, start = 0.0, 0
        for count, end in enumerate(np.flatnonzero(ends).tolist()):
            unit, start = tuple(words[start : end + 1]), end + 1
            prior = p_boundary * (1 - p_boundary) ** (len(unit) - 1) / vocabulary ** len(unit)
            total += math.log((seen[unit] + alpha * prior) / (count + alpha))
            total += math.log((ended_stretch[is_last[end]] + 1) / (count + 2))
            seen[unit] += 1
            ended_stretch[is_last[end]] += 1
        return total

    ends = [bool(random.random() < 0.5) or last for last in is_last]
    for power in powers:
        for place in range(len(words)):
            if not is_last[place]:
                before, after = ends[:place], ends[place + 1 :]
                lead = log_chance([*before, True, *after]) - log_chance([*before, False, *after])
                ends[place] = random.random() >= 1 / (1 + math.exp(power * lead))
    return ends
