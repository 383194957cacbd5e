"""Does a file's own score or answer key agree with how its answers were read?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from learnability.inputs.text import squeeze
from learnability.people.reading.answer_coding import (
    SCORES,
    Item,
    is_named_like_a_score,
)
from learnability.people.reading.checks.evidence import Doubt, Evidence, depends_only_on
from learnability.people.reading.checks.unread import FEW, KEY_NAME, as_responses, is_read_as_score
from learnability.people.reading.columns import RESPONSE_NAMES, setting

_BEYOND_CHANCE = 10
"""So many trials fall into a given pattern of two values by chance once in a thousand files."""


class _Witness(NamedTuple):
    """An unread column, taken as a score, as an answer key or as the answer in words."""

    column: str
    role: str
    agrees: list[bool | None]
    """Whether it bears out our reading of each trial. None where it is blank."""


def find_witnesses(evidence: Evidence) -> Iterator[_Witness]:
    """Each unread column that can be taken in some role, in the role that fits it best."""
    trials, is_score = evidence.trials, is_read_as_score(evidence)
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
        if len(values) > 1 and not is_score and (responses := as_responses(evidence, cells)):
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


def disagreement(evidence: Evidence, witness: _Witness) -> Iterator[Doubt]:
    """A doubt, if an unread score or key contradicts our reading for some people or often."""
    column, role, agrees = witness
    if False not in agrees:
        return
    cells, compared = evidence.unread[column], len(agrees) - agrees.count(None)
    backwards: list[str] = []
    forwards: list[str] = []
    for name, own in evidence.people.items():
        if told := [agrees[index] for index in own if agrees[index] is not None]:
            (forwards if 2 * told.count(True) >= len(told) else backwards).append(name)
    is_by_person = bool(backwards) and _misfit(evidence, agrees) <= FEW * compared
    varies = evidence.varies_within_someone(cells)
    is_named = {
        "score": is_named_like_a_score(column),
        "answer key": bool(KEY_NAME.search(squeeze(column))),
        "answer": squeeze(column) in RESPONSE_NAMES,
    }[role]
    is_proven = role == "score" and varies and _compares_response_with_a_key(evidence, cells)
    is_beyond_chance = varies and compared - len(evidence.people) >= _BEYOND_CHANCE
    is_often = agrees.count(False) > FEW * compared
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
