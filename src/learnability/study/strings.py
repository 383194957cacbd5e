"""Sets of strings, from patterns with slots or from a file."""

import math
import re
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from learnability.errors import InputError
from learnability.study.lexicon import MAX_WORDS
from learnability.study.tables import Row, Table, clean, read_table, read_text

MAX_STRINGS = 100_000
MAX_WORDS_IN_SET = 10_000_000


@dataclass(frozen=True)
class StringSet:
    strings: list[str] = field(default_factory=list)
    """Each type once, with single spaces between its words."""
    repeats: list[int] = field(default_factory=list)
    frames: list[int] = field(default_factory=list)
    """The pattern that each string came from; for a file, its first word."""

    def words(self) -> set[str]:
        return {word for string in self.strings for word in string.split()}

    def times(self, factor: int) -> "StringSet":
        return replace(self, repeats=[count * factor for count in self.repeats])

    def sweeps(self, pause: str | None) -> int:
        """Words in one pass through the set, each of which is one weight update."""
        pairs = zip(self.strings, self.repeats, strict=True)
        return sum((string.count(" ") + 1 + bool(pause)) * count for string, count in pairs)


def split_words(text: str) -> list[str]:
    """Words with spaces or commas between them, where X1..X3 stands for X1 X2 X3."""
    words = []
    for word in clean(text.replace(",", " ")).split():
        if match := re.fullmatch(r"(.*?)([0-9]{1,18})\.\.\1([0-9]{1,18})", word):
            stem, first, last = match.groups()
            if not 0 <= int(last) - int(first) < MAX_WORDS:
                raise ValueError(f"'{word}' should count upward, over at most {MAX_WORDS:,} words.")
            words += [f"{stem}{n:0{len(first)}}" for n in range(int(first), int(last) + 1)]
        elif re.fullmatch(r"(\D+)\d+(\.{2,}|[-–…])\1\d+|.*\d\.\.+\D*\d+", word):
            raise ValueError(f"is '{word}' meant as a range? Write one like x1..x9.")
        else:
            words.append(word)
    return words


def expand(patterns: list[str], fillers: dict[str, list[str]]) -> StringSet:
    """Every way to fill each pattern's slots. A slot that occurs twice is filled twice over."""
    choices = [[fillers.get(word, [word]) for word in clean(p).split()] for p in patterns]
    if not all(choices):
        raise ValueError("a pattern is empty.")
    size = sum(math.prod(map(len, pattern)) for pattern in choices)
    if size > MAX_STRINGS:
        raise ValueError(f"these give {size:,} strings, over the limit of {MAX_STRINGS:,}.")
    tokens = [
        (" ".join(words), 1, frame)
        for frame, pattern in enumerate(choices)
        for words in product(*pattern)
    ]
    return _tally(tokens)


def read_strings(path: Path) -> tuple[StringSet, dict[str, int]]:
    """The strings in a file, and the line on which each first stands.

    A table has the columns `string` and, optionally, `frequency`. Any other file has one string
    a line, with any frequency after a tab.
    """
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        table = read_table(path, expected=["string", "frequency"])
    else:
        table = _lines_as_table(path)
    column, frequency = table.require("string"), table.find("frequency", "count", "freq", "n")
    if frequency is None and len(table.columns) > 1:
        others = ", ".join(name for name in table.columns if name != column)
        raise table.error(
            None, f"are there frequencies in '{others}'? Call that column 'frequency'."
        )
    counted = any(row[frequency] for row in table.rows)
    lines: dict[str, int] = {}
    frames: dict[str, int] = {}
    tokens: list[tuple[str, int, int]] = []
    for row in table.rows:
        string = table.text(row, column)
        if lines.setdefault(string, row.line) != row.line and counted:
            raise table.error(row, f"'{string}' is already on line {lines[string]}.")
        if counted and table.number(row, frequency) is None:
            raise table.error(row, f"'{string}' has no frequency, but other strings have.")
        count = table.count(row, frequency) if counted else 1
        if string.casefold() in ("total", "sum") and count == sum(n for _, n, _ in tokens):
            raise table.error(row, "this row is the sum of the others, not a string. Remove it.")
        if count:
            tokens.append((string, count, frames.setdefault(string.split()[0], len(frames))))
    if not 0 < len({string for string, _, _ in tokens}) <= MAX_STRINGS:
        raise InputError(f"{path}: the file should hold from 1 to {MAX_STRINGS:,} strings.")
    return _tally(tokens), lines


def _lines_as_table(path: Path) -> Table:
    table = Table(path, ["string", "frequency"], [])
    for line, text in enumerate(read_text(path).splitlines(), start=1):
        string, _, frequency = map(clean, text.strip().partition("\t"))
        row = Row(line, {"string": string, "frequency": frequency})
        if re.search('[,;"]', string) or not re.fullmatch("[-0-9.,]*|(?i:frequency)", frequency):
            raise table.error(
                row, "words have only spaces between them, and only a frequency follows a tab."
            )
        if frequency.casefold() == "frequency" and not any(r["frequency"] for r in table.rows):
            table.rows.clear()  # a header, and any title above it
        elif string:
            table.rows.append(row)
    shapes = {"".join("09"[w.isdecimal()] for w in row["string"].split()) for row in table.rows}
    counted = any(row["frequency"] for row in table.rows)
    if not counted and shapes and all(re.fullmatch("0+9", shape) for shape in shapes):
        raise table.error(
            table.rows[0],
            "every line ends in a number. If it is a frequency, put a tab before it. "
            "If it is a word, put a tab and 1 after it.",
        )
    return table


def _tally(tokens: list[tuple[str, int, int]]) -> StringSet:
    counts: dict[str, int] = {}
    frames: dict[str, int] = {}
    for string, count, frame in tokens:
        counts[string] = counts.get(string, 0) + count
        frames.setdefault(string, frame)
    return StringSet(list(counts), list(counts.values()), list(frames.values()))
