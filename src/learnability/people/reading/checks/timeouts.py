"""Trials with no answer. Software may log one as a score of 0, or as the answer it starts from."""

import re
from collections.abc import Iterator
from itertools import compress, takewhile

from learnability.inputs.text import fold, squeeze
from learnability.notes import counted
from learnability.people.reading.answer_coding import SCORES
from learnability.people.reading.checks.evidence import Doubt, Evidence, depends_only_on
from learnability.people.reading.checks.unread import FEW, TIME_NAME, is_read_as_score
from learnability.people.reading.columns import RESPONSE_NAMES
from learnability.people.reading.sessions import Session
from learnability.people.settings import BLANK, FILLED

_KEYS_NAME = re.compile(r"(?i)(.*[._ ])?(resp|response|keys?|key_?press|choice|chosen|\w*pressed)")
_SAYS_TIMEOUT = re.compile(r"timed?out|tooslow|noresponse|noanswer|missed")
_BEYOND_CHANCE = 0.001


def check_timeouts(evidence: Evidence) -> Iterator[Doubt]:
    """A warning, if some trials may have had no answer. Labs differ on how those should count."""
    meanings = {evidence.coding.meanings.get(answer) for answer in set(evidence.answers)}
    is_score = is_read_as_score(evidence) or meanings <= {"target", "foil"}
    right, answers = evidence.were_right or [], evidence.answers
    for column, places in _marked(evidence, is_score):
        given = {answers[index] for index in places}
        if len(given) > 1 or (is_score and right[places[0]]):
            continue
        if fold(column) in map(fold, evidence.settings.keep):
            break
        (answer,), response = given, evidence.response
        alike = answers.count(answer)
        keep = f'add to judgments.keep {{{column}: ["{FILLED}", "{BLANK}"]}}.'
        is_no_go = len(places) == alike > FEW * len(answers)  # no press is then an answer
        is_unlikely = not is_no_go and _is_unlikely(evidence, places)
        names = squeeze(column), squeeze(evidence.unread[column][places[0]])
        is_named = _tells_of_answers(column) or any(map(_SAYS_TIMEOUT.fullmatch, names))
        if is_unlikely or (is_score and is_named):
            cause = (
                f"by '{column}', {counted(len(places), 'trial')} may have had no answer, as after "
                f"a timeout, since each has '{answer}' in '{response}'. They count as answers. To "
                f"leave them out, blank their '{response}' with judgments.prepare. Otherwise {keep}"
            )
            yield evidence.doubt(places[0], cause, stops=False)
            return


def _marked(evidence: Evidence, is_score: bool) -> Iterator[tuple[str, list[int]]]:
    """Each column with the trials that it sets apart, from the plainest signs to the faintest."""
    faint = []
    for column, cells in evidence.unread.items():
        values = set(cells)
        marks = {cell for cell in values if _shows_no_answer(column, cell)}
        if marks and marks != values:
            yield column, [index for index, cell in enumerate(cells) if cell in marks]
        elif TIME_NAME.fullmatch(column):
            faint.append((column, _at_the_deadline(cells)))
        elif len(values) > 1 and is_score and ("" in values or len(values) <= 4):
            mark = "" if "" in values else min(sorted(values), key=cells.count)
            is_marked = [cell == mark for cell in cells]
            if not depends_only_on(is_marked, zip(evidence.items, evidence.answers, strict=True)):
                faint.append((column, list(compress(range(len(cells)), is_marked))))
    yield from (each for each in faint if each[1] and _is_unlikely(evidence, each[1]))


def _shows_no_answer(column: str, cell: str) -> bool:
    """Software logs a time of 0 or less where there was no press."""
    if _SAYS_TIMEOUT.fullmatch(squeeze(column)):
        return SCORES.get(cell, False)
    if _SAYS_TIMEOUT.fullmatch(squeeze(cell)):
        return True
    if TIME_NAME.fullmatch(column):
        return bool(re.fullmatch(r"|0+([.,]0*)?|-\d.*", cell))
    return _tells_of_answers(column) and cell in ("", "[]")


def _tells_of_answers(column: str) -> bool:
    """Whether a header is that of keys, or of their times."""
    is_of_keys = squeeze(column) in RESPONSE_NAMES or _KEYS_NAME.fullmatch(column)
    return bool(is_of_keys or TIME_NAME.fullmatch(column))


def _at_the_deadline(cells: list[str]) -> list[int]:
    """The trials whose time is the longest, to within a frame or so."""
    numbers = {i: cell for i, cell in enumerate(cells) if re.fullmatch(r"\d+([.,]\d+)?", cell)}
    times = sorted(((float(c.replace(",", ".")), i) for i, c in numbers.items()), reverse=True)
    return sorted(i for _, i in takewhile(lambda each: each[0] >= 0.99 * times[0][0], times))


def _is_unlikely(evidence: Evidence, places: list[int]) -> bool:
    """Whether so many trials would seldom all have the first one's answer by chance."""
    share = evidence.answers.count(evidence.answers[places[0]]) / len(evidence.answers)
    return share ** len(places) < _BEYOND_CHANCE


def check_silence(sessions: list[Session], evidence: Evidence) -> Iterator[Doubt]:
    """If only one answer is ever logged and many trials have none, no press was the other."""
    shown, answered = sum(each.shown.total() for each in sessions), len(evidence.trials)
    is_one_answer = len(set(evidence.answers)) == 1 and not is_read_as_score(evidence)
    is_often = answered >= 1 / FEW and shown - answered > 2 * FEW * shown
    if evidence.coding.question == "yes_no" and is_one_answer and is_often:
        other = "ungrammatical" if evidence.trials[0].response else "grammatical"
        cause = (
            f"every answer is '{evidence.answers[0]}', and {shown - answered:,} of {shown:,} "
            f"trials have none. If no press was an answer, set judgments.responses.{other} to "
            f'"{BLANK}". If not, add to judgments.keep {{{evidence.response}: "{FILLED}"}}.'
        )
        yield evidence.doubt(None, cause, stops=True)
