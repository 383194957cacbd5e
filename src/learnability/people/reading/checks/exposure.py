"""Do answers during exposure fit the words beside which they were read?"""

from collections.abc import Iterator
from pathlib import Path

from learnability.inputs.cells import Row, Table, label
from learnability.inputs.roles import project_path
from learnability.inputs.text import fold
from learnability.people.reading.answer_coding import SCORES
from learnability.people.reading.checks.copies import same_person
from learnability.people.reading.checks.evidence import Doubt
from learnability.people.reading.checks.trials import names_practice
from learnability.people.reading.columns import Columns, setting
from learnability.people.records import Exposure
from learnability.people.settings import JudgmentSettings

_ENOUGH = 30
"""Trials, below which a share says little."""


def check_exposure(people: list[Exposure], settings: JudgmentSettings) -> Iterator[Doubt]:
    """Is the guess an answer key, or logged a row early? Are most keys read as wrong?"""
    place = project_path(Path(settings.path))
    yield from _copies(people, place)
    if settings.question == "reaction_time":
        correct = [right for own in people for right in own.correct]
        if len(correct) >= _ENOUGH and 2 * sum(correct) < len(correct):
            cause = f"most keys are read as wrong. Check {setting('correct')}."
            yield Doubt(f"{place}: {cause}", stops=settings.columns.correct is None)
        return
    now, later = _matches(people, 0), _matches(people, 1)
    if len(now) < _ENOUGH or len(later) < _ENOUGH:
        return
    if all(now):
        cause = (
            "every guess is the word that was then shown, as in an answer key. Name the column of "
            f"guesses with {setting('response')}."
        )
        yield Doubt(f"{place}: {cause}", stops=settings.columns.response is None)
    right, right_later = sum(now) / len(now), sum(later) / len(later)
    if right_later - right > max(0.1, 3 / len(later) ** 0.5):
        cause = (
            f"guesses match the word of their own trial {right:.0%} of the time, but the next word "
            f"{right_later:.0%}. A guess belongs to the trial of the word that it predicts. If "
            "yours are logged a row earlier, shift them with judgments.prepare."
        )
        yield Doubt(f"{place}: {cause}", stops=False)


def check_unread(
    table: Table, answered: list[Row], columns: Columns, settings: JudgmentSettings
) -> Iterator[Doubt]:
    """In one person's answered trials, does an unread column mark practice, or wrong keys?"""
    place = project_path(Path(settings.path))
    decided = {fold(name) for name in (*columns.values(), *settings.keep) if name}
    all_count_as_right = settings.question == "reaction_time" and not (
        columns["correct"] or columns["response"] or "correct" in settings.columns.model_fields_set
    )
    for column in table.columns:
        cells = {row[column] for row in answered}
        if fold(column) in decided or len(cells) < 2:
            continue
        if practice := sorted(filter(names_practice, cells)):
            cause = (
                f"the trials whose '{column}' is '{practice[0][:80]}' are analysed like the rest. "
                "To leave out practice, blank its answers with judgments.prepare. Keep its rows."
            )
            yield Doubt(f"{place}: {cause}", stops=False)
        if all_count_as_right and {label(cell).rstrip(".!") for cell in cells} <= {*SCORES, ""}:
            cause = (
                f"every key counts as right, but '{column}' may say which were wrong. If so, name "
                f"it with {setting('correct')}, and list its values under judgments.responses as "
                "correct and incorrect. If not, set that to none."
            )
            yield Doubt(f"{place}: {cause}", stops=False)


def _copies(people: list[Exposure], place: str) -> Iterator[Doubt]:
    """Two people never take the same times. On one stream, they may guess by the same rule."""
    first: dict[tuple[object, ...], str] = {}
    for own in people:
        other = first.setdefault((*own.words, *own.responses, *own.times), own.participant)
        is_timed = len(set(own.times)) >= _ENOUGH / 3
        guesses = list(zip(own.words, own.responses[1:], strict=False))
        follows_no_rule = own.answered >= _ENOUGH and len(set(guesses)) > 2 * len(set(own.words))
        if other != own.participant and (is_timed or (follows_no_rule and not all(own.correct))):
            yield Doubt(f"{place}: {same_person(own.participant, other)}", stops=is_timed)


def _matches(people: list[Exposure], ahead: int) -> list[bool]:
    """For each guess, whether it is the word so many trials ahead."""
    return [
        guess == word
        for own in people
        for guess, word in zip(own.responses, own.words[ahead:], strict=False)
        if guess
    ]
