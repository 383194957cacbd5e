"""Where no score or key can check a reading, accuracy can: misread answers fall below chance.

People may really do so, so these are warnings.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import compress
from statistics import fmean

from learnability.people.reading.checks.evidence import Doubt, Evidence, depends_only_on
from learnability.people.reading.checks.unread import FEW, as_responses, is_read_as_score
from learnability.people.reading.columns import setting

_MOST_ANSWERS = 11
"""A column with more values than a long scale has holds no answers."""


def check_against_chance(evidence: Evidence) -> Iterator[Doubt]:
    """The first sign, if there is one."""
    if not any(evidence.leads):
        return
    for check in _opposite_groups, _opposite_trials, _people_below_chance, _better_answers:
        if doubt := next(check(evidence), None):
            yield doubt
            return


def above_chance(leads: Sequence[float]) -> float:
    """By how many standard errors these trials are above chance."""
    return sum(leads) / (math.hypot(*leads) or 1)


def by_part(evidence: Evidence, parts: Iterable[Hashable]) -> dict[Hashable, list[float]]:
    """The leads of each part's trials."""
    leads: dict[Hashable, list[float]] = {}
    for part, lead in zip(parts, evidence.leads, strict=True):
        leads.setdefault(part, []).append(lead)
    return leads


def gap(better: Sequence[float], worse: Sequence[float]) -> float:
    """By how many standard errors the first trials were answered better than the second."""
    error = math.hypot(math.hypot(*better) / len(better), math.hypot(*worse) / len(worse))
    return (fmean(better) - fmean(worse)) / (error or 1)


def _below_while_others_are_above(evidence: Evidence, parts: Sequence[Hashable]) -> int | None:
    """The lower part's first trial, if both are 2 standard errors from chance, and 3 apart."""
    z = {part: above_chance(own) for part, own in by_part(evidence, parts).items()}
    below, above = sorted(z, key=z.__getitem__)
    is_opposite = z[below] <= -2 and z[above] >= 2 and z[above] - z[below] >= 3 * math.sqrt(2)
    return parts.index(below) if is_opposite else None


def _opposite_groups(evidence: Evidence) -> Iterator[Doubt]:
    """A column divides people into two groups. A group shows what one person's trials cannot."""
    for column, cells in evidence.unread.items():
        if len(set(cells)) != 2 or "" in cells or evidence.varies_within_someone(cells):
            continue
        if (place := _below_while_others_are_above(evidence, cells)) is not None:
            cause = (
                f"people whose '{column}' is '{evidence.trials[place].row[column][:80]}' are below "
                "chance, and the others above it. If their keys or their scale were the other way "
                "round, recode their answers with judgments.prepare."
            )
            yield evidence.doubt(place, cause, stops=False)


def _are_keys(evidence: Evidence) -> bool:
    """Whether the answers mean only what the user said, and so could mean the reverse."""
    is_listed = set(evidence.answers) <= evidence.coding.listed
    return bool(evidence.coding.scale) or (is_listed and not is_read_as_score(evidence))


def _opposite_trials(evidence: Evidence) -> Iterator[Doubt]:
    """A column halves each person's trials, as the order of the buttons or of the strings does."""
    if not _are_keys(evidence):
        return
    answers, items = evidence.answers, evidence.items
    meanings = {evidence.coding.meanings.get(answer) for answer in set(answers)}
    may_be_sides = meanings == {"target", "foil"}
    for column, cells in evidence.unread.items():
        sizes: Counter[Hashable] = Counter(cells)
        parts: Sequence[Hashable] = cells
        if len(sizes) > 2 and items[0].foil:  # the string on one side
            parts = as_responses(evidence, cells) or []
            sizes = Counter(parts)
        if len(sizes) != 2 or 3 * min(sizes.values()) < len(parts):
            continue
        causes = answers if may_be_sides else zip(items, answers, strict=True)
        if depends_only_on(parts, causes) or not evidence.varies_within_someone(parts):
            continue
        if (place := _below_while_others_are_above(evidence, parts)) is None:
            continue
        advice = "If the keys or the scale changed with it, recode them with judgments.prepare."
        if may_be_sides:
            advice = (
                "If the answers name a side, list them as first and second under "
                f"judgments.responses, and name '{column}' with "
                f"{setting('target_side' if parts is cells else 'first')}."
            )
        cause = f"'{column}' divides trials that are below chance from trials above it. {advice}"
        yield evidence.doubt(place, cause, stops=False)


def _people_below_chance(evidence: Evidence) -> Iterator[Doubt]:
    """Everyone together is far below chance; or some people are, while others are above it."""
    people = evidence.people
    z = {name: above_chance([evidence.leads[i] for i in own]) for name, own in people.items()}
    below = [name for name in z if z[name] <= -3]
    is_split = len(below) >= FEW * len(z) and max(z.values()) >= 3
    if not is_split and _are_keys(evidence) and max(z.values()) >= 2:
        # Among people who guess, each square of a negative z has mean 0.5 and variance 1.25.
        below = [name for name in z if z[name] <= -1]
        excess = (sum(min(each, 0) ** 2 for each in z.values()) - len(z) / 2) / len(z) ** 0.5
        is_split = 3 * len(below) >= len(z) and excess >= 4 * 1.25**0.5
    items = [sum(own) for own in by_part(evidence, evidence.sentences).values()]
    are_all_below = above_chance(evidence.leads) <= -3 and above_chance(items) <= -2
    if is_split:
        lowest = min(below, key=z.__getitem__)
        cause = (
            f"'{lowest}' is far below chance, and {len(below)} of the {len(z)} participants are "
            "below it. If their keys or scale were reversed, recode them with judgments.prepare."
        )
        yield evidence.doubt(people[lowest][0], cause, stops=False)
    elif are_all_below and not is_read_as_score(evidence):
        key = "scale" if evidence.coding.scale else "responses"
        cause = (
            f"as '{evidence.response}' is read, people are far below chance. Check that "
            f"judgments.{key} is the right way round, and that each person has the right condition."
        )
        yield evidence.doubt(None, cause, stops=False)


def _better_answers(evidence: Evidence) -> Iterator[Doubt]:
    """The response is at chance, while an unread column follows the right answer as people do."""
    items = evidence.items
    right = [item.target_first if item.foil else item.grammatical for item in items]
    is_at_chance = abs(above_chance(evidence.leads)) < 2
    if evidence.response_was_named or not is_at_chance or set(right) != {True, False}:
        return
    for column, cells in evidence.unread.items():
        sizes = Counter(cells)
        if not 1 < len(sizes) <= _MOST_ANSWERS or evidence.is_answer_key(cells):
            continue
        if depends_only_on(cells, zip(items, evidence.answers, strict=True)):
            continue
        share, with_right = right.count(True) / len(right), Counter(compress(cells, right))
        chi_square = sum(
            (with_right[cell] - n * share) ** 2 / (n * share * (1 - share))
            for cell, n in sizes.items()
        )
        if chi_square >= 15 + 2.5 * (len(sizes) - 1):  # p is below 1 in 10,000
            cause = (
                f"'{evidence.response}' is at chance, but '{column}' follows the right answer as "
                f"people's answers would. Say which is the response with {setting('response')}."
            )
            yield evidence.doubt(None, cause, stops=False)
