"""Does the rest of a file bear out the answers as they were read?

An unread column is judged by what it holds. Its name only decides between a stop and a warning.
"""

import math
import re
from collections.abc import Iterator

from learnability.people.reading.answer_coding import (
    AnswerCoding,
)
from learnability.people.reading.checks.evidence import Doubt, Evidence
from learnability.people.reading.checks.response_column import (
    key_read_as_response,
    looks_like_a_key,
    second_response,
)
from learnability.people.reading.checks.scores import disagreement, find_witnesses
from learnability.people.reading.checks.unread import FEW, is_read_as_score
from learnability.people.settings import ResponseCoding


def check_answers(evidence: Evidence) -> Iterator[Doubt]:
    """Doubts about how the answers were read. A score that always agrees with ours settles all."""
    witnesses = [] if evidence.coding.scale else list(find_witnesses(evidence))
    for column, role, agrees in witnesses:
        is_telling = len(set(evidence.unread[column]) - {""}) > 1
        if role == "score" and is_telling and agrees.count(True) == len(agrees):
            return
    if looks_like_a_key(evidence):
        yield from key_read_as_response(evidence)
    elif not evidence.response_was_named:
        yield from second_response(evidence)
    if evidence.coding.scale:
        yield from _scale_counts_from_zero(evidence)
        yield from _opposite_groups(evidence)
        return
    yield from _two_codings(evidence)
    for witness in witnesses:
        yield from disagreement(evidence, witness)
    yield from _key_for_each_participant(evidence)
    yield from list(_opposite_groups(evidence)) or _far_below_chance(evidence)


def _key_for_each_participant(evidence: Evidence) -> Iterator[Doubt]:
    """A column that gives f to some people and j to others says which key meant what for them."""
    keys = set(evidence.answers)
    usual = AnswerCoding(ResponseCoding(), evidence.coding.question).meanings
    if not keys <= evidence.coding.listed - set(usual) or any(map(str.isdigit, keys)):
        return
    for column, cells in evidence.unread.items():
        if len(keys) > 1 and set(cells) == keys and not evidence.varies_within_someone(cells):
            cause = (
                f"'{column}' gives some people the key '{min(keys)}' and others '{max(keys)}', but "
                "judgments.responses gives each key one meaning. If the keys were swapped for "
                "some people, recode them with judgments.prepare. If not, drop the column there."
            )
            yield evidence.doubt(None, cause, stops=True)


def _opposite_groups(evidence: Evidence) -> Iterator[Doubt]:
    """A column divides people into two groups, one below chance and one above it.

    Each is two standard errors from chance, and they are three from each other. A whole group
    shows what one person's few trials cannot.
    """
    if evidence.items[0].grammatical is None:
        return
    leads = [(2 * t.response - 1) * (1 if t.item.grammatical else -1) for t in evidence.trials]
    for column, cells in evidence.unread.items():
        if len(set(cells)) != 2 or "" in cells or evidence.varies_within_someone(cells):
            continue
        groups: dict[str, list[float]] = {}
        for cell, lead in zip(cells, leads, strict=True):
            groups.setdefault(cell, []).append(lead)
        z = {cell: sum(own) / (math.hypot(*own) or 1) for cell, own in groups.items()}
        below, above = sorted(z, key=z.__getitem__)
        if z[below] <= -2 and z[above] >= 2 and z[above] - z[below] >= 3 * math.sqrt(2):
            place = cells.index(below)
            cause = (
                f"people whose '{column}' is '{evidence.trials[place].row[column][:80]}' are below "
                "chance, and the others above it. If their keys or their scale were the other way "
                "round, recode their answers with judgments.prepare."
            )
            yield evidence.doubt(place, cause, stops=False)
            return


def _far_below_chance(evidence: Evidence) -> Iterator[Doubt]:
    """Three standard errors below chance, while someone else is as far above it."""
    if (were_right := evidence.were_right) is None:
        return
    z = {
        name: (2 * sum(were_right[index] for index in own) - len(own)) / len(own) ** 0.5
        for name, own in evidence.people.items()
    }
    below = [name for name in z if z[name] <= -3]
    if len(below) >= FEW * len(z) and max(z.values()) >= 3:
        cause = (
            f"'{below[0]}' is far below chance, as are {len(below)} of the {len(z)} participants "
            "in all. If their keys were swapped, recode them with judgments.prepare."
        )
        yield evidence.doubt(evidence.people[below[0]][0], cause, stops=False)


def _two_codings(evidence: Evidence) -> Iterator[Doubt]:
    """In a column of `right` and `wrong`, `right` is no side."""
    answers = {evidence.coding.meanings.get(each): each for each in sorted(set(evidence.answers))}
    side = answers.get("first") or answers.get("second")
    outcome = answers.get("target") or answers.get("foil")
    if side and outcome and not is_read_as_score(evidence):
        cause = (
            f"in '{evidence.response}', '{side}' would name a side, but '{outcome}' would say "
            "whether the answer was right. List what both mean under judgments.responses."
        )
        yield evidence.doubt(evidence.answers.index(side), cause, stops=True)


def _scale_counts_from_zero(evidence: Evidence) -> Iterator[Doubt]:
    """jsPsych logs the first of seven labels as 0. If nobody chose it, 1 to 7 would seem to fit."""
    assert evidence.coding.scale
    least, most = sorted(evidence.coding.scale)
    first = evidence.trials[0]
    plugin, cell = first.row[first.table.find("trial_type")], first.row[evidence.response]
    is_likert = bool(re.fullmatch(r"\{.*: ?\d+\}", cell)) and (not plugin or "likert" in plugin)
    if least and f"{most:g}" not in evidence.answers and (is_likert or "button" in plugin):
        cause = (
            f"jsPsych counts a scale's points from 0, and no rating here is {most:g}. If these "
            f"are its own numbers, judgments.scale should run from 0 to {most - least:g}."
        )
        yield evidence.doubt(0, cause, stops=is_likert and bool(plugin))
