"""A user's table of pairs: targets and foils, or strings as presented and the right answer."""

import re
from pathlib import Path
from typing import NamedTuple

from learnability.inputs.cells import Row, Table, label
from learnability.inputs.roles import chosen, names_for, record_roles, require_role, study_encoding
from learnability.inputs.tables import read_table
from learnability.inputs.text import squeeze
from learnability.sequences.language.stimulus_columns import (
    Keep,
    check_groups,
    kept_rows,
    passed_over,
    unread_columns,
)

_FIRST, _SECOND = ("first", "left"), ("second", "right")
_CORRECT = ("correct", "corrAns", "correct_answer", "correct_response", "answer")
_ROW_NUMBERS = ("id", "item", "trial", "pair", "number", "no", "n", "row", "index")
_POSITIONS = dict.fromkeys(("1", "a", *_FIRST), 0) | dict.fromkeys(("2", "b", *_SECOND), 1)
_HEADER_OF_ANSWERS = re.compile("corr|cresp|answer|^ans$|key|position|side|order")
_HEADER_OF_TARGETS = re.compile("target|correct|^(grammatical|legal|word|old|familiar)$")


class Pair(NamedTuple):
    target: str
    foil: str
    place: int
    """Its line in a file, or its index in the config's list."""


def read_pairs(path: Path, keep: Keep) -> tuple[list[Pair], list[str]]:
    """The pairs in a table, and any warnings about its other columns."""
    headers = [*names_for("target"), *names_for("foil"), *names_for(*_FIRST), *names_for(*_SECOND)]
    table, warnings = kept_rows(read_table(path, headers, study_encoding()), keep)
    if _is_by_position(table):
        roles = {role[0]: require_role(table, *role) for role in (_FIRST, _SECOND, _CORRECT)}
        pairs = _pairs_by_position(table, *roles.values())
    else:
        roles = {role: require_role(table, role) for role in ("target", "foil")}
        pairs = [
            Pair(table.text(row, roles["target"]), table.text(row, roles["foil"]), row.line)
            for row in table.rows
        ]
    record_roles(table.path, roles.items())
    unread = unread_columns(table, roles.values(), keep)
    if "target" in roles:
        target, foil = roles.values()
        for column in [each for each in unread if _may_be_answer(table, each, target, foil)]:
            if not _HEADER_OF_TARGETS.search(squeeze(target)):
                raise table.error(
                    None,
                    f"does '{column}' say which string is right? Then set 'columns: {{first: "
                    f"{target}, second: {foil}, correct: {column}}}', with no target or foil. If "
                    f"'{target}' is always right, add 'ignored: [{column}]', or choose rows with "
                    "'keep' beside the file's name.",
                )
            if _HEADER_OF_ANSWERS.search(squeeze(column)):  # it says how the pair was presented
                warnings.append(passed_over(table, column))
                unread.remove(column)
    items = [f"{pair.target} | {pair.foil}" for pair in pairs]
    return pairs, warnings + check_groups(table, unread, items)


def _is_by_position(table: Table) -> bool:
    if table.find(*chosen("first")):
        return True
    if table.named_like(names_for("target")):
        return False
    if not table.named_like(_FIRST) and not chosen("target") and not chosen("first"):
        raise table.error(
            None,
            f"there is no column 'target'. The columns are: {', '.join(table.columns)}. Name yours "
            "with columns.target and columns.foil or, if the right string may come in either, with "
            "columns.first, columns.second and columns.correct.",
        )
    return not chosen("target")


def _pairs_by_position(table: Table, first: str, second: str, correct: str) -> list[Pair]:
    if {label(row[correct]) for row in table.rows} == {"1"}:
        raise table.error(
            None,
            f"'{correct}' is always 1, which is the second string to a program that counts from 0. "
            "Name the two columns with columns.target and columns.foil instead.",
        )
    pairs = []
    for row in table.rows:
        strings = table.text(row, first), table.text(row, second)
        right = _position(row, correct, first, second)
        if right is None:
            raise table.error(
                row,
                f"'{row[correct]}' in '{correct}' does not say which string is right. Write 1 or "
                "2, first or second, left or right, or the string itself.",
            )
        pairs.append(Pair(strings[right], strings[1 - right], row.line))
    return pairs


def _position(row: Row, column: str, first: str, second: str) -> int | None:
    """0 if this cell picks the string in the column `first`, and 1 if that in `second`."""
    if row[column] in (strings := [row[first], row[second]]):
        return strings.index(row[column])
    return (_POSITIONS | {label(first): 0, label(second): 1}).get(label(row[column]))


def _may_be_answer(table: Table, column: str, target: str, foil: str) -> bool:
    """Whether a column could say that the string taken for the foil is sometimes the right one."""
    positions = {_position(row, column, target, foil) for row in table.rows}
    is_named = bool(_HEADER_OF_ANSWERS.search(squeeze(column)))
    if positions == {0}:
        return False
    if None not in positions:
        is_row_number = table.counts_up(column) and column in table.named_like(_ROW_NUMBERS)
        is_constant = len({row[column] for row in table.rows}) == 1
        return is_named or not (is_row_number or is_constant)
    return is_named and len({label(row[column]) for row in table.rows}) == 2  # keys such as f and j
