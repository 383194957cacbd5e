"""What a logged answer means: yes or no, the target or the foil, or a place on a scale."""

import json
import re
from functools import lru_cache
from typing import NamedTuple

from learnability.inputs.cells import MISSING, label
from learnability.inputs.text import clean, is_number
from learnability.people.reading.names import Names
from learnability.people.settings import BLANK, Question, ResponseCoding

SCORES = {
    **dict.fromkeys(("1", "true", "yes", "y", "correct", "right"), True),
    **dict.fromkeys(("0", "false", "no", "n", "incorrect", "wrong"), False),
}
"""How a column says whether each answer was right."""
_SCORE_NAME = re.compile(r"(?i)(.*[._ ])?(correct|corr|accuracy|acc)|iscorrect")


class Item(NamedTuple):
    """A verb in a structure; or a string, with its foil if it is the target of a choice."""

    condition: str
    verb: str = ""
    structure: str = ""
    string: str = ""
    foil: str = ""
    test: str = ""
    grammatical: bool | None = None
    tests: tuple[str, ...] = ()
    """Every test set that has it, of which `test` is the first."""
    target_first: bool | None = None
    """In a choice, whether the target came first or on the left. None if the file does not say."""


def is_named_like_a_score(column: str | None) -> bool:
    """Whether a header is like `correct`, PsychoPy's `key_resp.corr` or E-Prime's `Slide.ACC`."""
    return bool(_SCORE_NAME.fullmatch(column or ""))


@lru_cache(maxsize=4096)
def logged_answer(cell: str) -> str:
    """The one answer in a cell, without its case.

    A jsPsych survey logs `{"Q0":6}` for 6, and PsychoPy may log `['f']` for f.
    """
    if cell.startswith("{") and cell.endswith("}"):
        try:
            (answer,) = json.loads(cell).values()
        except (ValueError, RecursionError):  # several questions, or a key such as {SPACE}
            return label(cell)
        cell = clean(answer) if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
    if only := re.fullmatch(r"""\[(['"]?)([^'",]*)\1\]""", cell):
        cell = only[2]
    return label(cell)


class AnswerCoding:
    """The meanings that `judgments.responses` gives to answers, for one kind of question."""

    def __init__(
        self,
        responses: ResponseCoding,
        question: Question = "yes_no",
        scale: tuple[float, float] | None = None,
    ) -> None:
        self.question, self.scale = question, scale
        choices = ["target", "foil", "first", "second"]
        meanings = choices if question == "choice" else ["grammatical", "ungrammatical"]
        meanings += ["correct", "incorrect"]
        meanings.sort(key=responses.model_fields_set.__contains__)  # the user's come last, and win
        self.meanings = {
            label(answer): meaning for meaning in meanings for answer in getattr(responses, meaning)
        }
        """For each known answer, its key under `judgments.responses`."""
        self.listed = {
            answer
            for answer, meaning in self.meanings.items()
            if meaning in responses.model_fields_set
        }
        """The answers whose meaning the user gave."""
        if BLANK in self.listed:
            self.meanings = dict.fromkeys(MISSING, self.meanings[BLANK]) | self.meanings
            self.listed |= MISSING
        self.missing = MISSING - self.listed | set(map(label, responses.missing))

    def value(self, answer: str, item: Item) -> float | None:
        """1 for yes or the target, 0 for no or the foil, or a rating's share of its scale.

        None if the answer means nothing for this item.
        """
        if self.scale:
            return self._share_of_scale(answer, *self.scale)
        meaning = self.meanings.get(answer)
        if meaning in ("correct", "incorrect"):
            return from_score(meaning == "correct", item)
        if meaning in ("first", "second") and item.target_first is not None:
            return int((meaning == "first") == item.target_first)
        if meaning in ("grammatical", "ungrammatical", "target", "foil"):
            return int(meaning in ("grammatical", "target"))
        if item.foil and (chosen := Names("", [item.string, item.foil]).find(answer)):
            return int(chosen == item.string)
        return None

    @staticmethod
    def _share_of_scale(answer: str, least: float, most: float) -> float | None:
        if not is_number(answer):
            return None
        try:
            share = (float(answer.replace(",", ".").replace("−", "-")) - least) / (most - least)
        except ValueError:
            return None
        return share if 0 <= share <= 1 else None


def from_score(is_correct: bool, item: Item) -> int | None:
    """The answer of someone who was right, or wrong. None for a verb, which has no right answer."""
    return None if item.grammatical is None else int(is_correct == item.grammatical)
