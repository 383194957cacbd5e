"""Does the rest of a file bear out the answers as they were read?

An unread column is judged by what it holds. Its name only decides between a stop and a warning.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from learnability.inputs.text import squeeze
from learnability.people.reading.answer_coding import (
    SCORES,
    AnswerCoding,
    Item,
    is_named_like_a_score,
)
from learnability.people.reading.checks.evidence import Doubt, Evidence, depends_only_on
from learnability.people.reading.columns import RESPONSE_NAMES, setting
from learnability.people.settings import ResponseCoding

_KEY_NAME = re.compile(r"corr|cresp|expected")
_SAY_WHICH = f"Say which is the response with {setting('response')}."
_FEW = 0.1
"""The share of trials on which a sound score may differ from ours, as for late answers."""
_BEYOND_CHANCE = 10
"""So many trials fall into a given pattern of two values by chance once in a thousand files."""


class _Witness(NamedTuple):
    """An unread column, taken as a score, as an answer key or as the answer in words."""

    column: str
    role: str
    agrees: list[bool | None]
    """Whether it bears out our reading of each trial. None where it is blank."""


class _Rival(NamedTuple):
    """An unread column that could be the response."""

    column: str
    differs_at: int
    """The first trial on which it says otherwise."""
    is_named: bool
    """Whether it has one of the response's usual names."""
    has_same_words: bool
    """Whether its answers are spelt as the response's are."""


def check_answers(evidence: Evidence) -> Iterator[Doubt]:
    """A score in the file that agrees with ours on every trial settles all doubts."""
    witnesses = [] if evidence.coding.scale else list(_witnesses(evidence))
    for column, role, agrees in witnesses:
        is_telling = len(set(evidence.unread[column]) - {""}) > 1
        if role == "score" and is_telling and agrees.count(True) == len(agrees):
            return
    if _looks_like_a_key(evidence):
        yield from _key_read_as_response(evidence)
    elif not evidence.response_was_named:
        yield from _second_response(evidence)
    if evidence.coding.scale:
        yield from _scale_counts_from_zero(evidence)
        return
    yield from _two_codings(evidence)
    for witness in witnesses:
        yield from _disagreement(evidence, witness)
    yield from _key_for_each_participant(evidence)
    yield from _far_below_chance(evidence)


def _is_read_as_score(evidence: Evidence) -> bool:
    meanings = {evidence.coding.meanings.get(answer) for answer in set(evidence.answers)}
    is_named = is_named_like_a_score(evidence.response) and set(evidence.answers) <= set(SCORES)
    return evidence.were_right is not None and (is_named or meanings <= {"correct", "incorrect"})


def _as_responses(evidence: Evidence, cells: list[str]) -> list[float | None] | None:
    """What each trial's response would be by this column. None if it could not be the response."""
    if 2 * cells.count("") > len(cells):
        return None
    coding = evidence.coding
    usual = AnswerCoding(ResponseCoding(), coding.question, coding.scale)
    known: dict[tuple[str, Item], float | None] = {}
    for cell, item in zip(cells, evidence.items, strict=True):
        if cell and (cell, item) not in known:
            value = coding.value(cell, item)
            known[cell, item] = usual.value(cell, item) if value is None else value
            if known[cell, item] is None:
                return None
    return [known.get(pair) for pair in zip(cells, evidence.items, strict=True)]


def _may_name_a_key(column: str) -> bool:
    return squeeze(column) == "answer" or is_named_like_a_score(column)


def _looks_like_a_key(evidence: Evidence) -> bool:
    """Whether the "response" belongs to the item. A score may be always right, and be no key."""
    if evidence.were_right and all(evidence.were_right):
        return not _is_read_as_score(evidence)
    return evidence.is_answer_key(evidence.answers)


def _rivals(evidence: Evidence) -> Iterator[_Rival]:
    """The unread columns that could be the response, and would then give other results."""
    coding = evidence.coding
    own_words = set(evidence.answers) | coding.listed
    other_words = (set(SCORES) | set(coding.meanings)) - own_words
    readable = {
        column: responses
        for column, cells in evidence.unread.items()
        if (responses := _as_responses(evidence, cells)) and not evidence.is_answer_key(cells)
    }
    for column, responses in readable.items():
        pairs = enumerate(zip(responses, evidence.trials, strict=True))
        differs_at = next((i for i, (own, t) in pairs if own not in (None, t.response)), None)
        if differs_at is None:
            continue
        is_named = squeeze(column) in RESPONSE_NAMES
        if coding.question == "choice":
            sides = (item.target_first for item in evidence.items)
            others = [None if own is None else 1 - own for own in responses]
            is_one_of_two_options = not is_named and others in readable.values()
            if is_one_of_two_options or depends_only_on(responses, sides):
                continue
        if is_named or _could_be_answers(evidence, column):
            has_same_words = other_words.isdisjoint(evidence.unread[column])
            yield _Rival(column, differs_at, is_named, has_same_words)


def _could_be_answers(evidence: Evidence, column: str) -> bool:
    """Whether a column belongs neither to the participant nor to the scoring."""
    cells = evidence.unread[column]
    varies = evidence.varies_within_someone(cells) or len(evidence.people) == 1
    return varies and not _KEY_NAME.search(squeeze(column)) and not _is_score(evidence, cells)


def _key_read_as_response(evidence: Evidence) -> Iterator[Doubt]:
    """The response looks like an answer key. Does another column look like people's answers?"""
    name, may_name_a_key = evidence.response, _may_name_a_key(evidence.response)
    others = {rival.column: rival.has_same_words or rival.is_named for rival in _rivals(evidence)}
    if may_name_a_key:
        others = dict.fromkeys([*others, *_columns_of_two_keys(evidence)], True)
    cause = f"'{name}' was taken for the response, but it looks like an answer key"
    for column, is_likely in others.items():
        message = f"{cause}, and '{column}' looks like people's answers. {_SAY_WHICH}"
        yield evidence.doubt(None, message, stops=is_likely and not evidence.response_was_named)
    if others or evidence.response_was_named:
        return
    if may_name_a_key or evidence.is_same_for_everyone(evidence.answers):
        holds_no_scores = is_named_like_a_score(name) and not _is_read_as_score(evidence)
        message = f"{cause}: it is always right, or the same for everyone. {_SAY_WHICH}"
        yield evidence.doubt(None, message, stops=holds_no_scores)


def _second_response(evidence: Evidence) -> Iterator[Doubt]:
    """The response looks like people's answers. Does another column look as much like them?"""
    name = evidence.response

    def ask(column: str, index: int | None, stops: bool) -> Doubt:
        cause = f"both '{name}' and '{column}' could be the response, and they differ."
        return evidence.doubt(index, f"{cause} {_SAY_WHICH}", stops=stops)

    if _is_read_as_score(evidence):
        for column, cells in evidence.unread.items():
            if _is_like_its_key(evidence, cells):
                yield ask(column, None, stops=True)
        return
    for column, index, is_named, has_same_words in _rivals(evidence):
        if is_named:
            # One person's file cannot show that `answer` is the same for everyone.
            may_be_key = _may_name_a_key(column) and not evidence.has_shared_items
            yield ask(column, index, stops=not may_be_key or evidence.were_right is not None)
        elif has_same_words and _may_name_a_key(name):
            yield ask(column, index, stops=True)
        elif has_same_words and not evidence.coding.scale:
            is_recoding = depends_only_on(evidence.unread[column], evidence.answers)
            if not is_recoding:
                yield ask(column, index, stops=False)


def _is_score(evidence: Evidence, cells: list[str]) -> bool:
    """Whether a column only says again which answers were right."""
    were_right = evidence.were_right
    return were_right is not None and len(set(cells)) <= 2 and depends_only_on(cells, were_right)


def _columns_of_two_keys(evidence: Evidence) -> Iterator[str]:
    """Columns that go to and fro between two values, as presses do and blocks do not."""
    neighbours = [pair for own in evidence.people.values() for pair in pairwise(own)]
    for column, cells in evidence.unread.items():
        if len(set(cells) - {""}) == 2 and cells != evidence.answers:
            changes = sum(cells[a] != cells[b] for a, b in neighbours)
            is_own = _could_be_answers(evidence, column) and not evidence.is_answer_key(cells)
            if is_own and changes > len(evidence.people):
                yield column


def _is_like_its_key(evidence: Evidence, cells: list[str]) -> bool:
    """Whether a "score" of 0 or 1 is really the right button, beside the one that was pressed.

    Then it is 1 about half the time, and the pressed button mostly equals it.
    """
    if set(cells) - {""} != set(evidence.answers) or evidence.items[0].target_first is not None:
        return False
    same = fmean(cell == answer for cell, answer in zip(cells, evidence.answers, strict=True))
    return 0.35 <= fmean(evidence.were_right or [0]) <= 0.65 and 0.7 <= same < 1


def _witnesses(evidence: Evidence) -> Iterator[_Witness]:
    """Each unread column that can be taken in some role, in the role that fits it best."""
    trials, is_score = evidence.trials, _is_read_as_score(evidence)
    keys = set(evidence.answers) | evidence.coding.listed
    for column, cells in evidence.unread.items():
        values, roles = set(cells) - {""}, {}
        if not 0 < len(values) <= 2 and squeeze(column) not in RESPONSE_NAMES:
            continue
        is_key = len(values) > 1 and evidence.is_answer_key(cells)
        only_recodes = len(values) > 1 and depends_only_on(cells, evidence.answers)
        if values <= set(SCORES) and not (is_key or only_recodes or is_score):
            right_answers = [
                int(SCORES[cell] == trial.response) if cell else None
                for cell, trial in zip(cells, trials, strict=True)
            ]
            roles["score"] = _match_right_answers(evidence, right_answers)
        if len(values) > 1 and not is_score and (responses := _as_responses(evidence, cells)):
            if values <= keys:
                roles["answer key"] = _match_right_answers(evidence, responses)
            elif keys <= evidence.coding.listed and not is_key:
                roles["answer"] = [
                    None if own is None else own == trial.response
                    for own, trial in zip(responses, trials, strict=True)
                ]
        if "score" in roles and _compares_response_with_a_key(evidence, cells):
            yield _Witness(column, "score", roles["score"])
        elif roles:
            best = min(roles, key=lambda role: _misfit(evidence, roles[role]))
            yield _Witness(column, best, roles[best])


def _match_right_answers(evidence: Evidence, told: Sequence[float | None]) -> list[bool | None]:
    """Whether a column tells the study's right answers. For verbs, those of its own first rows."""
    first: dict[Item, float] = {}
    matches: list[bool | None] = []
    for item, answer in zip(evidence.items, told, strict=True):
        if answer is None:
            matches.append(None)
        elif item.grammatical is None:
            matches.append(answer == first.setdefault(item, answer))
        else:
            matches.append(answer == item.grammatical)
    if evidence.were_right is None and not evidence.varies_within_someone(told):
        return [None] * len(matches)
    return matches


def _misfit(evidence: Evidence, agrees: list[bool | None]) -> int:
    """How many trials are unexplained, if each person is read either rightly or back to front."""
    own_trials = ([agrees[index] for index in own] for own in evidence.people.values())
    return sum(min(own.count(True), own.count(False)) for own in own_trials)


def _disagreement(evidence: Evidence, witness: _Witness) -> Iterator[Doubt]:
    column, role, agrees = witness
    if False not in agrees:
        return
    cells, compared = evidence.unread[column], len(agrees) - agrees.count(None)
    backwards: list[str] = []
    forwards: list[str] = []
    for name, own in evidence.people.items():
        if told := [agrees[index] for index in own if agrees[index] is not None]:
            (forwards if 2 * told.count(True) >= len(told) else backwards).append(name)
    is_by_person = bool(backwards) and _misfit(evidence, agrees) <= _FEW * compared
    varies = evidence.varies_within_someone(cells)
    is_named = {
        "score": is_named_like_a_score(column),
        "answer key": bool(_KEY_NAME.search(squeeze(column))),
        "answer": squeeze(column) in RESPONSE_NAMES,
    }[role]
    is_proven = role == "score" and varies and _compares_response_with_a_key(evidence, cells)
    is_beyond_chance = varies and compared - len(evidence.people) >= _BEYOND_CHANCE
    is_often = agrees.count(False) > _FEW * compared
    if is_by_person and forwards and (is_named or is_proven or is_beyond_chance):
        how, stops = f"for '{backwards[0]}', but not for '{forwards[0]}'", True
        advice = "Were the keys swapped for some people?"
    elif varies and (is_named or is_proven or _tells_the_side(evidence, witness)):
        how = f"on {agrees.count(False):,} of {compared:,} trials"
        is_sure = is_proven or (role != "answer" and is_by_person)
        of_our_question = "." not in column or column.startswith(evidence.response.split(".")[0])
        is_likely = of_our_question and not evidence.response_was_named
        stops = is_often and (is_sure or is_likely or _tells_the_side(evidence, witness))
        advice = "Check judgments.responses."
    else:
        return
    if _tells_the_side(evidence, witness):
        advice = (
            "If the answers name a side, list them as first and second under judgments.responses, "
            f"and name the column of the target's side with {setting('target_side')}."
        )
    elif role != "answer key" and (role == "answer" or evidence.were_right is not None):
        advice += f" To go by '{column}', name it with {setting('response')}."
    cause = (
        f"'{column}' looks like the {role}, and it disagrees with how '{evidence.response}' was "
        f"read {how}. {advice} judgments.prepare can recode the answers, or drop a column."
    )
    yield evidence.doubt(agrees.index(False), cause, stops=stops)


def _compares_response_with_a_key(evidence: Evidence, scores: list[str]) -> bool:
    """Whether a score says, on every trial, whether the response equals some unread column."""
    return len(scores) >= _BEYOND_CHANCE and any(
        all(
            SCORES[score] == (answer == key)
            for score, answer, key in zip(scores, evidence.answers, keys, strict=True)
            if score
        )
        for keys in evidence.unread.values()
        if keys is not scores and set(keys) - {""} == set(evidence.answers)
    )


def _tells_the_side(evidence: Evidence, witness: _Witness) -> bool:
    """Whether the keys listed as target and foil also fill another column, as sides would."""
    answers = set(evidence.answers)
    meanings = {evidence.coding.meanings.get(answer) for answer in answers}
    are_keys = answers <= evidence.coding.listed and not answers <= set(SCORES)
    cells = evidence.unread[witness.column]
    is_own = not depends_only_on(cells, evidence.answers)
    return witness.role == "answer key" and are_keys and is_own and meanings == {"target", "foil"}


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


def _far_below_chance(evidence: Evidence) -> Iterator[Doubt]:
    """Three standard errors below chance, while someone else is as far above it."""
    if (were_right := evidence.were_right) is None:
        return
    z = {
        name: (2 * sum(were_right[index] for index in own) - len(own)) / len(own) ** 0.5
        for name, own in evidence.people.items()
    }
    below = [name for name in z if z[name] <= -3]
    if len(below) >= _FEW * len(z) and max(z.values()) >= 3:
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
    if side and outcome and not _is_read_as_score(evidence):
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
