"""Words and their codes."""

import re
from dataclasses import dataclass
from pathlib import Path

from learnability.errors import InputError
from learnability.inputs.names import natural_order
from learnability.inputs.roles import (
    chosen,
    find_role,
    names_for,
    record_roles,
    require_role,
    study_encoding,
)
from learnability.inputs.tables import Row, Table, read_table

MAX_WORDS = 10_000
UNTRAINED_UNITS = (
    "Under localist coding a novel word has its own input unit, whose weights never train."
)
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d\d?)?")
_LIKE_A_CODE = re.compile(r"[-(\[ ]*([01]+|[01]?[.,]\d+|\d\S*[ ,;][-\d., ;]+)[)\] ]*")


@dataclass(frozen=True)
class Lexicon:
    """The words that learners know, and any code for each."""

    words: list[str]
    """Sorted, so that the order of a table's rows changes nothing."""
    codes: list[list[float]] | None
    """None for localist coding, in which word i has unit i to itself."""

    @property
    def width(self) -> int:
        """The units in a network's input layer, and in its output layer."""
        return len(self.codes[0] if self.codes else self.words)


def localist(words: set[str]) -> Lexicon:
    """A lexicon of these words, in which each has a unit to itself."""
    if len(words) > MAX_WORDS:
        raise InputError(f"{len(words):,} words are over the limit of {MAX_WORDS:,}.")
    return Lexicon(sorted(words, key=natural_order), None)


def read_lexicon(path: Path) -> Lexicon:
    """The words in a table, with their codes if it has any."""
    table = read_table(path, names_for("word"), study_encoding(), limit=MAX_WORDS)
    word_column = require_role(table, "word")
    code_column = find_role(table, "code", "codes", "vector")
    if code_column is None and not chosen("code"):
        _refuse_unread_codes(table, word_column)
    record_roles(path, [("word", word_column), ("code", code_column)])
    rows: dict[str, Row] = {}
    for row in table.rows:
        word = table.text(row, word_column)
        if " " in word:
            raise table.error(row, f"the word '{word}' has a space in it.")
        if rows.setdefault(word, row) is not row:
            raise table.error(row, f"'{word}' is already on line {rows[word].line}.")
    words = localist(set(rows)).words
    if code_column is None or not any(row[code_column] for row in table.rows):
        return Lexicon(words, None)
    codes = {word: _code(table, row, code_column) for word, row in rows.items()}
    lengths = [len(code) for code in codes.values()]
    usual = max(set(lengths), key=lambda length: (lengths.count(length), length))
    for word, code in codes.items():
        if len(code) != usual:
            raise table.error(
                rows[word],
                f"the code of '{word}' has {len(code)} values, but most have {usual}. "
                "(A spreadsheet drops leading zeros: write 0 1 1 rather than 011.)",
            )
    return Lexicon(words, [codes[word] for word in words])


def _refuse_unread_codes(table: Table, word_column: str) -> None:
    """Columns of words, such as glosses, are ignored. Numbers from 0 to 1 may be codes."""
    others = [
        column
        for column in table.columns
        if column != word_column
        and 2 * sum(bool(_LIKE_A_CODE.fullmatch(row[column])) for row in table.rows)
        > len(table.rows)
    ]
    if others:
        raise table.error(
            None,
            f"are the codes in '{', '.join(others)}'? Put each whole code in one column, and call "
            "it 'code' or name it with columns.code. If there are no codes, set that to none.",
        )


def _code(table: Table, row: Row, column: str) -> list[float]:
    """Bits run together (011), or numbers with spaces between (0 0.5 -1)."""
    cell = table.text(row, column)
    bare = cell.replace("\N{MINUS SIGN}", "-").strip("()[] ")
    parts = list(cell) if re.fullmatch("[01]+", cell) else re.split(",? ", bare)
    if re.fullmatch(r"[-+]?\d(,[-+]?\d){2,}", cell):
        parts = cell.split(",")
    if not all(_NUMBER.fullmatch(part) for part in parts):
        raise table.error(
            row, f"the code '{cell}' should be numbers with spaces between, such as 0 1 -0.5."
        )
    code = [float(part.replace(",", ".")) for part in parts]
    if len(code) == 1 and "," in cell and not 0 <= code[0] <= 1:
        raise table.error(
            row, f"is the code '{cell}' one number or two? Write it with a point, or with a space."
        )
    return code
