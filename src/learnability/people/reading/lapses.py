"""What someone really heard in our own experiment: lost sound, reloads, a hidden tab."""

import math
import re
from dataclasses import dataclass

from learnability.inputs.cells import Row, is_number, label
from learnability.notes import counted

EXPOSURE_TASKS = ("exposure", "vocabulary", "training", "guess", "reaction_time")


@dataclass(frozen=True)
class Lapses:
    words: float = 0
    """Of the exposure. Where each trial has a sentence, that counts as one."""
    words_unheard: float = 0
    tests: int = 0
    tests_unheard: int = 0
    remarks: tuple[str, ...] = ()
    """What is worth knowing, though it leaves nobody out."""

    def reason(self, allowed: float) -> str:
        """Why the person is left out, or "". `allowed` is the share that may go unheard."""
        if self.words_unheard > allowed * self.words or self.tests_unheard > allowed * self.tests:
            return " and ".join(self._unheard())
        return ""

    def note(self, name: str) -> str:
        found = [*self._unheard(), *self.remarks]
        return f"{name} {', and '.join(found)}." if found else ""

    def _unheard(self) -> list[str]:
        found = []
        if self.words_unheard:
            percent = math.ceil(100 * self.words_unheard / self.words)
            found.append(f"did not hear {percent}% of the exposure")
        if self.tests_unheard:
            found.append(
                f"did not hear {self.tests_unheard} of {counted(self.tests, 'test trial')}"
            )
        return found


def find_lapses(rows: list[Row]) -> Lapses:
    """A file that does not say how much of a failed block was heard counts as if none was."""
    exposure = [row for row in rows if row["task"] in EXPOSURE_TASKS]
    tests = [row for row in rows if row["test"]]
    return Lapses(
        words=sum(_number(row, "words", 1) for row in exposure),
        words_unheard=sum(
            _number(row, "words", 1) - _number(row, "words_heard")
            for row in exposure
            if _is(row, "speech_played", "false")
        ),
        tests=len(tests),
        tests_unheard=sum(_is(row, "speech_played", "false") for row in tests),
        remarks=tuple(filter(None, [_hidden(exposure), _interrupted(exposure)])),
    )


def restarts(rows: list[Row]) -> list[int]:
    """The places of the trials that follow a break or a reload, or had a hidden tab or no sound.

    There is a row for each word, which has no cells if its answer was not read.
    """
    found, last = [], None
    for place, row in enumerate(rows):
        if not row.cells:
            continue
        block = row["phase"], row["block"]
        was_away = _number(row, "hidden_ms") or _is(row, "speech_played", "false")
        if place and (block != last or _is(row, "resumed", "true") or was_away):
            found.append(place)
        last = block
    return found


def _hidden(exposure: list[Row]) -> str:
    if seconds := int(sum(_number(row, "hidden_ms") for row in exposure) // 1000):
        return f"had the tab hidden for {seconds:,} s of the exposure"
    untimed = [row for row in exposure if not is_number(row["hidden_ms"])]
    was_hidden = any(_is(row, "hidden", "true") for row in untimed)
    return "had the tab hidden during the exposure" if was_hidden else ""


def _interrupted(exposure: list[Row]) -> str:
    """Sites that do not log `words_heard` started a block afresh after a reload."""
    resumed = [row for row in exposure if _is(row, "resumed", "true")]
    if any(row["task"] == "exposure" and not is_number(row["words_heard"]) for row in resumed):
        return "reloaded the page during the exposure, and may have heard a block twice"
    times = sum(_number(row, "repeats", 1) for row in resumed)
    times += sum(_number(row, "replays") for row in exposure)
    return f"had the exposure interrupted {counted(int(times), 'time')}" if times else ""


def _is(row: Row, column: str, value: str) -> bool:
    return label(row[column]) == value


def _number(row: Row, column: str, default: float = 0) -> float:
    return float(row[column]) if re.fullmatch(r"\d+(\.\d+)?", row[column]) else default
