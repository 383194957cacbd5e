"""The strings that a forced choice could set against each other, in any language."""

from learnability.learners.streams import Draws
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.strings import by_first_word
from learnability.sequences.language.test_sets import TestSet

LONGEST, TARGETS, FOILS = 6, 30, 30
"""Words in a string; and for each length, the most targets, and the most foils of each kind."""
_TRIES = 300

Words = tuple[str, ...]


def possible_strings(condition: Condition) -> TestSet | None:
    """Targets are whole training strings or parts of one, and foils are neither.

    A foil runs from the end of one training string into the start of another, as a part-word does,
    or is a target with one word changed. There is nothing to give if no target has a foil.
    """
    strings = [tuple(each.split()) for each in condition.for_seed(1).training.strings]
    words, draws = sorted({word for string in strings for word in string}), Draws(1)
    targets: list[Words] = []
    foils: list[Words] = []
    for length in range(2, LONGEST + 1):
        heard = {s[at : at + length] for s in strings for at in range(len(s) - length + 1)}
        ordered = sorted(heard)
        if not heard:
            break
        straddling, changed = [], []
        for one, other, place in draws.take(3 * _TRIES).reshape(-1, 3):
            first, second = strings[int(one * len(strings))], strings[int(other * len(strings))]
            cut = 1 + int(place * (length - 1))
            straddling.append(first[-cut:] + second[: length - cut])
            target, at = ordered[int(one * len(ordered))], int(place * length)
            changed.append((*target[:at], words[int(other * len(words))], *target[at + 1 :]))
        new: list[Words] = []
        for made in (straddling, changed):
            fresh = (s for s in dict.fromkeys(made) if len(s) == length and s not in heard)
            new += [s for s in fresh if s not in new][:FOILS]
        if new:
            foils += new
            targets += [ordered[place] for place in draws.take(len(ordered)).argsort()[:TARGETS]]
    if not foils:
        return None
    good, bad = (by_first_word([" ".join(s) for s in sorted(side)]) for side in (targets, foils))
    return TestSet(good, bad, None, "discrimination")
