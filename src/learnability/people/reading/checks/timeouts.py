"""A score of 0 may stand for a wrong answer, or for none."""

import re
from collections.abc import Iterator

from learnability.inputs.text import fold, squeeze
from learnability.people.reading.answer_coding import SCORES
from learnability.people.reading.checks.evidence import Doubt, Evidence
from learnability.people.reading.checks.unread import TIME_NAME, is_read_as_score
from learnability.people.reading.columns import RESPONSE_NAMES
from learnability.people.settings import BLANK, FILLED

_KEYS_NAME = re.compile(r"(?i)(.*[._ ])?(resp|response|keys?|key_?press|choice|chosen|\w*pressed)")
_SAYS_TIMEOUT = re.compile(r"timed?out|tooslow|noresponse|noanswer|missed")


def check_timeouts(evidence: Evidence) -> Iterator[Doubt]:
    """A warning, if some wrong answers have no time or no key, and every right one has."""
    meanings = {evidence.coding.meanings.get(answer) for answer in set(evidence.answers)}
    right = evidence.were_right
    if not right or not (is_read_as_score(evidence) or meanings <= {"target", "foil"}):
        return
    decided = set(map(fold, evidence.settings.keep))
    for column, cells in evidence.unread.items():
        marks = {cell for cell in set(cells) if _shows_no_answer(column, cell)}
        places = [index for index, cell in enumerate(cells) if cell in marks]
        if not 0 < len(places) < len(cells) or any(right[index] for index in places):
            continue
        if fold(column) not in decided:
            cause = (
                f"by '{column}', {len(places):,} of the {right.count(False):,} wrong answers were "
                f"no answer at all, as after a timeout. To leave them out, blank their "
                f"'{evidence.response}' with judgments.prepare. To go on counting them as wrong, "
                f'add to judgments.keep {{{column}: ["{FILLED}", "{BLANK}"]}}.'
            )
            yield evidence.doubt(places[0], cause, stops=False)
        return


def _shows_no_answer(column: str, cell: str) -> bool:
    """Software logs a time of 0 or less where there was no press."""
    if _SAYS_TIMEOUT.fullmatch(squeeze(column)):
        return SCORES.get(cell, False)
    if _SAYS_TIMEOUT.fullmatch(squeeze(cell)):
        return True
    if TIME_NAME.fullmatch(column):
        return bool(re.fullmatch(r"|0+([.,]0*)?|-\d.*", cell))
    is_of_keys = squeeze(column) in RESPONSE_NAMES or bool(_KEYS_NAME.fullmatch(column))
    return is_of_keys and cell in ("", "[]")
