"""What `plain.py` does, compiled.

`memory` is by store, cue and outcome. Cue 0 is the background, and then come the words and pause
at each distance. `text` is a stretch, with a pause at each end.
"""

import numba
import numpy as np

SPAN = 3
"""How many words back the cues go."""
WEIGHTS, SQUARED_ERRORS = range(2)
HEARD, USUAL_FIT = range(2)
RATE, REACH, IDENTITY, SIMILARITY, SEGMENTING, ADAPTATION, HALF_LIFE = range(7)
SLOWS, DISCOUNTS_FREQUENCY, SHIFTS_ATTENTION = range(7, 10)


@numba.njit(cache=True, error_model="numpy")
def hear(
    memory: np.ndarray,
    totals: np.ndarray,
    features: np.ndarray,
    rule: np.ndarray,
    text: np.ndarray,
    expected: np.ndarray,
) -> None:
    """Learn a stretch. If `expected` has rows, fill them with the words' chances."""
    pause, last_fit, surprise = len(features) - 1, 0.0, 1.0
    fading = 1 - 0.5 ** (1 / rule[HALF_LIFE])
    chances, error = np.zeros(pause + 1), np.zeros(pause + 1 + SPAN)
    for place in range(1, len(text)):
        word, fit = text[place], _fit(memory, rule, text, place, chances)
        chance = chances[word]
        if place <= len(expected):
            total = 0.0
            for other in range(pause):
                total += chances[other]
            for other in range(pause):
                expected[place - 1, other] = chances[other] / total
        _update(memory, features, rule, text, place, word, 1.0, surprise, chances, error)

        if rule[SEGMENTING] and 1 < place < len(text) - 1 and fit < last_fit:
            boundary = rule[SEGMENTING] * (1 - np.exp(fit - last_fit))
            for at, outcome in ((place, pause), (1, word)):
                _predict(memory, text, at, chances)
                _update(
                    memory, features, rule, text, at, outcome, boundary, surprise, chances, error
                )

        totals[HEARD] += 1
        totals[USUAL_FIT] += max(1 / totals[HEARD], fading) * (fit - totals[USUAL_FIT])
        last_fit = fit
        if rule[SHIFTS_ATTENTION]:
            surprise = -np.log(chance)


@numba.njit(cache=True, error_model="numpy")
def judge(
    memory: np.ndarray, totals: np.ndarray, rule: np.ndarray, text: np.ndarray, chances: np.ndarray
) -> float:
    """Give a string's familiarity, and leave in `chances` those of what follows its last word."""
    total = 0.0
    for place in range(1, len(text)):
        total += _fit(memory, rule, text, place, chances)
    return total / (len(text) - 1) - rule[ADAPTATION] * totals[USUAL_FIT]


@numba.njit(cache=True, error_model="numpy")
def _fit(
    memory: np.ndarray, rule: np.ndarray, text: np.ndarray, place: int, chances: np.ndarray
) -> float:
    """Give the fit of the word at `place`, and fill `chances` as `_predict` does."""
    word, base_rate = text[place], 1 / len(chances)
    if word != len(chances) - 1 and rule[DISCOUNTS_FREQUENCY]:
        total = 0.0
        for other in range(len(chances)):
            total += np.exp(memory[WEIGHTS, 0, other] - memory[WEIGHTS, 0, word])
        base_rate = 1 / total
    _predict(memory, text, place, chances)
    return np.log(chances[word] / base_rate)


@numba.njit(cache=True, error_model="numpy")
def _predict(memory: np.ndarray, text: np.ndarray, place: int, chances: np.ndarray) -> None:
    """Fill `chances`, from the words before `place`."""
    size = len(chances)
    for word in range(size):
        chances[word] = 0
    for back in range(min(place, SPAN) + 1):
        weights = memory[WEIGHTS, _cue(text, place, back, size)]
        for word in range(size):
            chances[word] += weights[word]
        for lag in range(min(place - 1, SPAN)):
            chances[text[place - 1 - lag]] += weights[size + lag]
    most, total = chances[0], 0.0
    for word in range(size):
        most = max(most, chances[word])
    for word in range(size):
        chances[word] = np.exp(chances[word] - most)
        total += chances[word]
    for word in range(size):
        chances[word] /= total


@numba.njit(cache=True, error_model="numpy")
def _update(
    memory: np.ndarray,
    features: np.ndarray,
    rule: np.ndarray,
    text: np.ndarray,
    place: int,
    outcome: int,
    share: float,
    surprise: float,
    chances: np.ndarray,
    error: np.ndarray,
) -> None:
    size = len(chances)
    for word in range(size):
        error[word] = (word == outcome) - chances[word]
    for lag in range(SPAN):
        error[size + lag] = rule[IDENTITY] * error[text[place - 1 - lag]] if lag < place - 1 else 0
    for feature in range(features.shape[1]):
        miss = features[outcome, feature]
        for word in range(size):
            miss -= chances[word] * features[word, feature]
        for word in range(size):
            error[word] += rule[SIMILARITY] * miss * features[word, feature]

    step, counted = share * rule[RATE], share * rule[SLOWS]
    for back in range(min(place, SPAN) + 1):
        cue = _cue(text, place, back, size)
        weights, squared = memory[WEIGHTS, cue], memory[SQUARED_ERRORS, cue]
        if back > 1:
            step *= rule[REACH] * (surprise if back == 2 else 1)
        for each in range(len(error)):
            squared[each] += counted * error[each] * error[each]
            weights[each] += step * error[each] / np.sqrt(1 + squared[each])


@numba.njit(cache=True, inline="always")
def _cue(text: np.ndarray, place: int, back: int, size: int) -> int:
    return 1 + (back - 1) * size + text[place - back] if back else 0
