"""What all of tlearn's files share: lines of words, numbers, and lists such as 1-4,7."""

import re
from dataclasses import dataclass
from pathlib import Path

from learnability.errors import InputError
from learnability.inputs.text import read_text

LARGEST = 1e6  # of any input, target or weight; far beyond real use, and safe in float32


@dataclass(frozen=True, slots=True)
class Line:
    path: Path
    place: int
    text: str

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.place}: {cause}")

    def number(self, word: str) -> float:
        try:
            value = float(word)
        except ValueError:
            raise self.error(f"'{word[:40]}' should be a number, such as 1 or 0.5.") from None
        if not abs(value) <= LARGEST:
            raise self.error(f"'{word[:40]}' should be a number within {LARGEST:,.0f} of 0.")
        return value

    def whole(self, word: str, least: int, most: int, what: str) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", word) or not least <= int(word) <= most:
            raise self.error(f"{what} should be from {least} to {most:,}, but is '{word[:40]}'.")
        return int(word)

    def units(self, word: str, least: int, most: int, what: str) -> list[int]:
        """A list such as 1-4,7, in rising order."""
        found: set[int] = set()
        for part in word.split(","):
            first, dash, last = part.partition("-")
            start = self.whole(first, least, most, what)
            found.update(range(start, self.whole(last if dash else first, start, most, what) + 1))
        return sorted(found)


def read_lines(path: Path) -> list[Line]:
    """The lines that hold something, in lower case, with single spaces and none beside a comma."""
    text = re.sub(r" ?, ?", ",", re.sub(r"[^\S\r\n]+", " ", read_text(path).lower()))
    numbered = enumerate(map(str.strip, text.splitlines()), start=1)
    lines = [Line(path, place, words) for place, words in numbered if words]
    if not lines:
        raise InputError(f"{path}: the file is empty.")
    return lines
