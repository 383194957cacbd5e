"""tlearn's .data, .teach and .reset files. Each gives a count, then one pattern or time a line."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from learnability.tlearn.text import Line, read_lines

MAX_VALUES = 50_000_000  # patterns x units


def read_inputs(path: Path, width: int) -> NDArray[np.float32]:
    """A row for each pattern of a .data file."""
    localist, lines = _pattern_lines(path, width)
    return np.array([_pattern(line, line.text.split(), localist, width) for line in lines])


def read_targets(path: Path, width: int, patterns: int) -> NDArray[np.float32]:
    """A target for each input pattern. With time stamps, a target holds until the next stamp."""
    localist, lines = _pattern_lines(path, width)
    stamped = len(lines[0].text.split()) == 1 + (1 if localist else width)
    if not stamped and len(lines) != patterns:
        raise lines[-1].error(f"there are {len(lines)} targets for {patterns} input patterns.")
    skip = 1 if stamped else 0
    rows = [_pattern(line, line.text.split()[skip:], localist, width) for line in lines]
    times = _times([(line, line.text.split()[0]) for line in lines], patterns) if stamped else []
    if times and times[0]:
        raise lines[0].error("the first time stamp should be 0: every pattern needs a target.")
    if patterns * width > MAX_VALUES:
        raise lines[0].error(f"patterns x units is over the limit of {MAX_VALUES:,}.")
    return np.repeat(rows, np.diff([*times, patterns]) if stamped else 1, axis=0)


def read_resets(path: Path, patterns: int) -> NDArray[np.bool_]:
    """Whether the context is emptied before each pattern."""
    (first, count), *words = (
        (line, word) for line in read_lines(path) for word in line.text.split()
    )
    _check_count(first, count, len(words))
    resets = np.zeros(patterns, dtype=np.bool_)
    resets[_times(words, patterns)] = True
    return resets


def _pattern_lines(path: Path, width: int) -> tuple[bool, list[Line]]:
    kind, *lines = read_lines(path)
    if kind.text not in ("localist", "distributed"):
        raise kind.error("the first line should be 'localist' or 'distributed'.")
    if len(lines) < 2:
        raise kind.error("the number of patterns should follow, and then the patterns.")
    count, *lines = lines
    _check_count(count, count.text, len(lines))
    if len(lines) * width > MAX_VALUES:
        raise count.error(f"patterns x units is over the limit of {MAX_VALUES:,}.")
    return kind.text == "localist", lines


def _check_count(line: Line, word: str, found: int) -> None:
    if line.whole(word, 0, MAX_VALUES, "the count") != found:
        raise line.error(f"the count is {word}, but {found} follow, at one a line.")


def _pattern(line: Line, words: list[str], localist: bool, width: int) -> NDArray[np.float32]:
    if "*" in words:
        raise line.error("don't-care values (*) are not supported.")
    if len(words) != (1 if localist else width):
        wanted = "one list of units, such as 1,4" if localist else f"{width} values, with spaces"
        raise line.error(f"a pattern should be {wanted}, but the line is '{line.text[:80]}'.")
    if not localist:
        return np.array([line.number(word) for word in words], dtype=np.float32)
    pattern = np.zeros(width, dtype=np.float32)
    pattern[[unit - 1 for unit in line.units(words[0], 1, width, "a unit")]] = 1
    return pattern


def _times(words: list[tuple[Line, str]], patterns: int) -> list[int]:
    times = [-1]
    for line, word in words:
        times.append(line.whole(word, 0, patterns - 1, "a time stamp"))
        if times[-1] <= times[-2]:
            raise line.error(f"time stamps should rise, but {word} comes after {times[-2]}.")
    return times[1:]
