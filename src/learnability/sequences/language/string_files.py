"""A user's file of strings."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from learnability.errors import InputError
from learnability.inputs.cells import MISSING, Row, Table
from learnability.inputs.roles import (
    chosen,
    find_role,
    names_for,
    record_roles,
    require_role,
    study_encoding,
)
from learnability.inputs.tables import WORKBOOKS, read_table
from learnability.inputs.text import clean, count_lines, fold, is_number, lines_of, read_text
from learnability.sequences.language.stimulus_columns import (
    FILE_NAME,
    Keep,
    check_groups,
    kept_rows,
    may_be_frequencies,
    unread_columns,
)
from learnability.sequences.language.strings import (
    MAX_STRINGS,
    MAX_WORDS_IN_SET,
    StringSet,
    spelt,
    tally,
)

_STRING = ("string", "sentence", "stimulus", "item")
_FREQUENCY = ("frequency", "count", "freq", "n")
_MARKED = re.compile(r"([*#%]|//) ?[^\W\d_]")
_HTML = re.compile(r"\w</(p|b|i|div|span|strong|h\d)>")
_HEADING = re.compile(
    r"(?i)(training|test|practice|exposure|familiari[sz]ation|(un)?grammatical|phase|condition"
    r"|language|list)( (items|strings|sentences|words|stimuli|set|phase|list|\w))?:?"
)


class StringFile(NamedTuple):
    strings: StringSet
    lines: dict[str, int]
    """The line on which each string first stands."""
    warnings: list[str]


def read_strings(
    path: Path,
    letters: bool = False,
    in_order: bool = False,
    keep: Keep | None = None,
    is_stream: bool = False,
) -> StringFile:
    """The strings in a file.

    A table has a column of strings and, optionally, one of frequencies. Any other file has one
    string a line, with any frequency after a tab. If it `is_stream`, heard in order with no pause,
    each line may be one word.
    """
    is_table = path.suffix.lower() in (".csv", ".tsv", *WORKBOOKS)
    text = "" if is_table else read_text(path, study_encoding())
    frequency: str | None
    keep, warnings = keep or {}, list[str]()
    if is_table or _has_header(text):
        names = names_for(*_STRING)
        table = read_table(path, [*names, "frequency"], study_encoding(), row_names=names)
        column, frequency = _columns(table, keep, letters)
        table, warnings = kept_rows(table, keep)
        items = [spelt(row[column], letters) for row in table.rows]
        warnings += check_groups(table, unread_columns(table, (column, frequency), keep), items)
        repeats: Counter[int] = Counter()
    elif keep:
        raise InputError(f"{path}: 'keep' chooses rows by their columns, but this has no header.")
    else:
        table, repeats = _lines_as_table(path, text, in_order)
        column, frequency = table.columns
    _refuse_other_lines(table, column)
    counted = any(row[frequency].casefold() not in MISSING for row in table.rows)
    lines: dict[str, int] = {}
    frames: dict[str, int] = {}
    tokens: list[tuple[str, int, int]] = []
    for row in table.rows:
        string = spelt(table.text(row, column), letters)
        if lines.setdefault(string, row.line) != row.line and counted:
            raise table.error(row, f"'{string}' is already on line {lines[string]}.")
        if counted and table.number(row, frequency) is None:
            raise table.error(row, f"'{string}' has no frequency, but other strings have.")
        count = table.count(row, frequency) if counted else 1 + repeats[row.line]
        if string.casefold() in ("total", "sum", "all") and count == sum(n for _, n, _ in tokens):
            raise table.error(row, "this row is the sum of the others, not a string. Remove it.")
        if count:
            tokens.append((string, count, frames.setdefault(string.split()[0], len(frames))))
    strings = tally(tokens, in_order)
    if not 0 < len(strings.strings) <= MAX_STRINGS:
        raise _too_many_or_few(path)
    words_recur = len(tokens) >= 2 * len(strings.strings)
    if not letters and not (is_stream and words_recur):
        _refuse_joined_words(path, strings.strings, lines)
    return StringFile(strings, lines, warnings)


def _too_many_or_few(path: Path) -> InputError:
    return InputError(f"{path}: the file should hold from 1 to {MAX_STRINGS:,} strings.")


def _has_header(text: str) -> bool:
    """Whether the first line of a text file is such as `sentence` or `"string" "count"`."""
    first = next((line for line in islice(lines_of(text), 200) if line.strip()), "")
    cells = [fold(cell.strip('" \r\n')) for cell in re.split('[\t,;]|" "', first)]
    named = set(cells).intersection(map(fold, names_for(*_STRING)))
    return bool(named) and not any(map(is_number, cells))


def _columns(table: Table, keep: Keep, letters: bool) -> tuple[str, str | None]:
    def spaced(column: str) -> list[str | None]:  # item numbers and sound files are no strings
        return [row[column] if " " in row[column] else None for row in table.rows]

    column = require_role(table, *_STRING, read_column=spaced)
    frequency = find_role(table, *_FREQUENCY)
    if frequency is None and not chosen("frequency"):
        items = [spelt(row[column], letters) for row in table.rows]
        unread = unread_columns(table, [column], keep)
        numbers = [other for other in unread if may_be_frequencies(table, other, items)]
        if numbers:
            raise table.error(
                None,
                f"are there frequencies in '{', '.join(numbers)}'? Name their column with "
                "columns.frequency, or set that to none.",
            )
    record_roles(table.path, [("string", column), ("frequency", frequency)])
    return column, frequency


def _lines_as_table(path: Path, text: str, in_order: bool) -> tuple[Table, Counter[int]]:
    """A row for each different line, and how often the line of each number comes again."""
    if count_lines(text) > MAX_WORDS_IN_SET:
        raise InputError(f"{path}: the file is over the limit of {MAX_WORDS_IN_SET:,} lines.")
    table = Table(path, ["string", "frequency"], [])
    first: dict[str, int] = {}
    repeats: Counter[int] = Counter()
    for number, line in enumerate(lines_of(text), start=1):
        if line in first:
            repeats[first[line]] += 1
            continue
        string, _, frequency = map(clean, line.strip().partition("\t"))
        row = Row(number, {"string": string, "frequency": frequency})
        is_header = frequency.casefold() in _FREQUENCY
        if re.search('[,;"]', string) or not (is_header or re.fullmatch("[-0-9.,]*", frequency)):
            raise table.error(
                row, "words have only spaces between them, and only a frequency follows a tab."
            )
        if is_header:
            if not any(above["frequency"] for above in table.rows):
                table.rows.clear()  # a title
        elif string:
            table.rows.append(row)
        if not (frequency or in_order):  # otherwise a repeated line is a row of its own
            first[line] = number
        if len(table.rows) > 2 * MAX_STRINGS:  # twice, for lines that differ only in spacing
            raise _too_many_or_few(path)
    counted = any(row["frequency"] for row in table.rows)
    if not counted and table.rows and all(_ends_in_its_only_number(row) for row in table.rows):
        raise table.error(
            table.rows[0],
            "every line ends in a number. If it is a frequency, put a tab before it. "
            "If it is a word, put a tab and 1 after it.",
        )
    return table, repeats


def _ends_in_its_only_number(row: Row) -> bool:
    *words, last = row["string"].split()
    return bool(words) and last.isdecimal() and not any(map(str.isdecimal, words))


def _refuse_other_lines(table: Table, column: str) -> None:
    """A heading, a comment or a file's name would be learned as words, and so would a star."""
    words = Counter(word for row in table.rows for word in row[column].split())
    signs = Counter(re.findall(r"[*#%]|//", "".join(row[column] for row in table.rows)))
    starts = Counter(found[1] for row in table.rows if (found := _MARKED.match(row[column])))
    has_symbols = bool((signs - starts).keys() - {"#"})  # which may be the pause
    above = table.header_line or 0
    for row in table.rows:
        text, is_set_apart, above = (
            row[column],
            row is table.rows[0] or row.line > above + 1,
            row.line,
        )
        sign = found[1] if (found := _MARKED.match(text)) else ""
        if (
            sign
            and starts[sign] < len(table.rows)
            and signs[sign] == starts[sign]
            and not has_symbols
        ):
            cause = (
                f"does '{sign}' mark a comment, or an ungrammatical string? Remove comments, and "
                "list such strings under a test set's 'ungrammatical'."
            )
        elif is_set_apart and _HEADING.fullmatch(text) and words[text.split()[0]] == 1:
            cause = (
                f"is '{text}' a heading? Every line would be read as a string. Remove it, and give "
                "each group of strings its own file, or a column for 'keep'."
            )
        elif FILE_NAME.fullmatch(text.casefold()):
            cause = f"'{text[:80]}' names a file. Name the column of words with columns.string."
        elif _HTML.search(text):
            cause = f"'{text[:80]}' has HTML tags, which would be learned as words. Remove them."
        else:
            continue
        raise table.error(row, cause)


def _refuse_joined_words(path: Path, strings: list[str], lines: dict[str, int]) -> None:
    """In a list such as KMRRZ, KRZ, ZKR each string would be one word, with nothing to predict."""
    below_title = strings[1:] if len(strings) > 3 else strings
    longest = max(below_title, key=len)
    if len(longest) > 1 and not any(" " in string for string in below_title):
        raise InputError(
            f"{path}, line {lines[longest]}: '{longest[:80]}' is one word, and so are the other "
            "strings. Words need spaces between them, or set 'letters: true'. "
            "For a stream with one word on each line, give the file as 'heard: {path: ...}'. "
            "(Strings that are all meant as single words can be listed under 'patterns'.)"
        )
