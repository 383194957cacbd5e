"""Do answers during exposure fit the words beside which they were read?"""

from collections.abc import Iterator
from pathlib import Path

from learnability.inputs.roles import project_path
from learnability.people.reading.checks.evidence import Doubt
from learnability.people.reading.columns import setting
from learnability.people.records import Exposure
from learnability.people.settings import JudgmentSettings

_ENOUGH = 30
"""Trials, below which a share says little."""


def check_exposure(people: list[Exposure], settings: JudgmentSettings) -> Iterator[Doubt]:
    """Is the guess an answer key, or logged a row early? Are most keys read as wrong?"""
    place = project_path(Path(settings.path))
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


def _matches(people: list[Exposure], ahead: int) -> list[bool]:
    """For each guess, whether it is the word so many trials ahead."""
    return [
        guess == word
        for own in people
        for guess, word in zip(own.responses, own.words[ahead:], strict=False)
        if guess
    ]
