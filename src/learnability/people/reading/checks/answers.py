"""Does the rest of a file bear out the answers as they were read?

An unread column is judged by what it holds. Its name only decides between a stop and a warning.
"""

import re
from collections.abc import Iterator

from learnability.people.reading.answer_coding import (
    AnswerCoding,
)
from learnability.people.reading.checks.chance import check_against_chance
from learnability.people.reading.checks.evidence import Doubt, Evidence
from learnability.people.reading.checks.response_column import (
    key_read_as_response,
    looks_like_a_key,
    second_response,
)
from learnability.people.reading.checks.scores import disagreement, find_witnesses
from learnability.people.reading.checks.unread import is_read_as_score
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
        yield from _scale_is_too_long(evidence)
        yield from check_against_chance(evidence)
        return
    yield from _two_codings(evidence)
    for witness in witnesses:
        yield from disagreement(evidence, witness)
    yield from _key_for_each_participant(evidence)
    yield from check_against_chance(evidence)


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


def _scale_is_too_long(evidence: Evidence) -> Iterator[Doubt]:
    """Among many ratings, none is in a third of the scale, as when 1 to 5 is read as 1 to 7."""
    assert evidence.coding.scale
    least, most = evidence.coding.scale
    shares = sorted({trial.response for trial in evidence.trials})
    if len(evidence.trials) >= 60 and len(shares) > 2 and shares[-1] - shares[0] < 0.67:
        low, high = (least + share * (most - least) for share in (shares[0], shares[-1]))
        cause = (
            f"the ratings run only from {low:g} to {high:g}, but judgments.scale from {least:g} "
            f"to {most:g}. It should give the ends of the scale that people saw."
        )
        yield evidence.doubt(None, cause, stops=False)
