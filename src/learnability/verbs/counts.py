"""Counts of grammatical and ungrammatical sentences for each verb and structure."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from learnability.inputs.cells import MISSING, Row, Table
from learnability.inputs.frames import frame_table
from learnability.inputs.names import natural_order
from learnability.inputs.roles import (
    chosen,
    find_role,
    names_for,
    record_roles,
    require_role,
    study_encoding,
)
from learnability.inputs.tables import read_table
from learnability.inputs.text import fold, how_unlike, is_number, plain, squeeze

if TYPE_CHECKING:
    import pandas as pd

MAX_VERBS, MAX_STRUCTURES, MAX_CELLS, MAX_COUNT = 20_000, 200, 1_000_000, 10**9

_GRAMMATICAL = ("grammatical", "count", "frequency", "freq", "n", "tokens")
_UNGRAMMATICAL = "ungrammatical"
_SUMS = ("total", "totals", "sum", "grand_total")
_MARGINS = (*_SUMS, "all", "(all)", "margin", "overall", "row_total", "column_total")
_NUMBERING = re.compile(r"(verb|item|row)?(id|index|no|nr|num|number|rank|row|item|)")
_CHOOSE = "list the structures under columns.structures"

Cells = dict[tuple[str, str], tuple[int, int]]


@dataclass(frozen=True)
class Counts:
    """How often each verb (row) is heard in each structure (column), rightly and wrongly."""

    verbs: list[str]
    structures: list[str]
    grammatical: list[list[int]]
    ungrammatical: list[list[int]]

    def verb_totals(self) -> dict[str, int]:
        """How many grammatical sentences each verb has."""
        return dict(zip(self.verbs, map(sum, self.grammatical), strict=True))

    def totals(self) -> tuple[int, int]:
        """How many grammatical and ungrammatical sentences there are in all."""
        return sum(map(sum, self.grammatical)), sum(map(sum, self.ungrammatical))


def read_counts(source: "Path | pd.DataFrame") -> Counts:
    """Read a long or wide table. Names are sorted, so the order of the rows changes nothing."""
    if isinstance(source, Path):
        table = read_table(source, names_for("verb"), study_encoding())
    else:
        table = frame_table(source, names_for("verb"))
    verb = require_role(table, "verb")
    record_roles(table.path, [("verb", verb)])
    structure = find_role(table, "structure", "construction", "frame")
    cells = _long(table, verb, structure) if structure else _wide(table, verb)
    verbs = sorted({verb for verb, _ in cells}, key=natural_order)
    structures = sorted({structure for _, structure in cells}, key=natural_order)
    _check_size(table, len(verbs), len(structures))
    if len(structures) < 2:
        raise table.error(None, "a verb needs at least two structures to choose from.")
    if not any(good for good, _ in cells.values()):
        raise table.error(None, "every grammatical count is 0, so there is nothing to learn.")
    good, bad = (
        [[cells.get((verb, name), (0, 0))[side] for name in structures] for verb in verbs]
        for side in (0, 1)
    )
    counts = Counts(verbs, structures, good, bad)
    if not chosen("structures"):
        _refuse_total_structure(table, counts)
    _refuse_total_verb(table, verb, counts)
    return counts


def _long(table: Table, verb: str, structure: str) -> Cells:
    if chosen("grammatical"):
        good = require_role(table, "grammatical")
    else:  # a column called 'grammatical' may hold 0 or 1, with the counts beside it
        found = table.only_one("counts", table.named_like(_GRAMMATICAL), "columns.grammatical")
        good = found or require_role(table, "grammatical")
    bad = find_role(table, _UNGRAMMATICAL)
    for column in table.columns:
        if bad is None and not chosen(_UNGRAMMATICAL) and fold(column).startswith("ung"):
            raise table.error(
                None,
                f"is the column '{column}' meant to be 'ungrammatical'? "
                "Set columns.ungrammatical to it, or to none.",
            )
    record_roles(
        table.path, [("structure", structure), ("grammatical", good), (_UNGRAMMATICAL, bad)]
    )
    _check_size(table, *(len({row[column] for row in table.rows}) for column in (verb, structure)))
    wanted = chosen("structures")
    if absent := set(wanted).difference(row[structure] for row in table.rows):
        raise table.error(None, f"no row has '{min(absent)}', which is under columns.structures.")
    cells: Cells = {}
    spellings: dict[tuple[str, str], str] = {}
    lines: dict[tuple[str, str], int] = {}
    for row in table.rows:
        if wanted and row[structure] not in wanted:
            continue
        cell = _name(table, row, verb, spellings), _name(table, row, structure, spellings)
        if lines.setdefault(cell, row.line) != row.line:
            raise table.error(
                row, f"{cell[0]} in {cell[1]} is already on {table.place} {lines[cell]}."
            )
        cells[cell] = _count(table, row, good), _count(table, row, bad)
    return cells


def _wide(table: Table, verb: str) -> Cells:
    """A column for each structure, and optionally one called 'STRUCTURE ungrammatical'."""
    if chosen("structures"):
        good = [table.require(name, f"{name} grammatical") for name in chosen("structures")]
        others = good
    else:
        others = _columns_of_counts(table, verb)
        good = [column for column in others if not fold(column).endswith(_UNGRAMMATICAL)]
    _check_size(table, len(table.rows), len(good))
    structures = {re.sub(r"(?i)[ _.]grammatical$", "", column): column for column in good}
    bad = {
        name: table.find(f"{name} {_UNGRAMMATICAL}", f"{name}.{_UNGRAMMATICAL}")
        for name in structures
    }
    used = [*structures.values(), *filter(None, bad.values())]
    for column in used:
        _check_printable(table, None, column)
    if not chosen("structures"):
        paired = {structures[name] for name in structures if bad[name]}
        for column in others:
            _check_structure(table, verb, column, column in used, column in paired)
    if chosen(_UNGRAMMATICAL) and not find_role(table, _UNGRAMMATICAL):
        bad = dict.fromkeys(bad)
    record_roles(table.path, [("structure", column) for column in structures.values()])
    record_roles(table.path, [(_UNGRAMMATICAL, column) for column in bad.values() if column])
    cells: Cells = {}
    spellings: dict[tuple[str, str], str] = {}
    lines: dict[str, int] = {}
    for row in table.rows:
        name = _name(table, row, verb, spellings)
        if lines.setdefault(name, row.line) != row.line:
            raise table.error(row, f"{name} is already on {table.place} {lines[name]}.")
        if not any(row[column] for column in used):  # often a footnote
            raise table.error(row, f"'{name}' has no counts. Give it a 0, or remove the line.")
        for structure, column in structures.items():
            cells[name, structure] = _count(table, row, column), _count(table, row, bad[structure])
    return cells


def _columns_of_counts(table: Table, verb: str) -> list[str]:
    """Every column but the verbs, and any words about them."""
    others = [column for column in table.columns if column != verb]
    words = [
        column
        for column in others
        if not any(is_number(row[column]) for row in table.rows)
        and any(row[column].casefold() not in MISSING for row in table.rows)
    ]
    repeated = len({row[verb] for row in table.rows}) < len(table.rows)
    if words and (repeated or len(others) - len(words) < 2):
        raise table.error(
            None,
            f"'{words[0]}' holds words, not counts. If they name the structures, "
            "call the column 'structure', or name it with columns.structure.",
        )
    others = [column for column in others if column not in words]
    table.refuse_unclear(others)
    return others


def _check_structure(table: Table, verb: str, column: str, used: bool, paired: bool) -> None:
    """Refuse a column of numbers that may be something else than a structure's counts."""
    cells = [row[column] for row in table.rows]
    if fold(column) in _SUMS:
        raise table.error(None, f"'{column}' looks like a sum, not a structure. Remove it.")
    if not used or (fold(column) in _GRAMMATICAL and column != "N"):  # N: a noun
        raise table.error(
            None,
            f"'{column}' belongs to no structure. A long table needs a column 'structure'; a wide "
            f"one needs columns such as 'S1' and 'S1 ungrammatical'. To ignore it, {_CHOOSE}.",
        )
    if column.startswith("*"):
        name = column.lstrip("* ")
        cause = (
            f"does '{column}' count ungrammatical sentences? Then call it '{name} ungrammatical'"
        )
        raise table.error(None, f"{cause}. Otherwise, {_CHOOSE}.")
    if paired or fold(column).endswith(_UNGRAMMATICAL):
        return
    if not any(cells):
        raise table.error(None, f"'{column}' is empty. Give it a 0 or, to ignore it, {_CHOOSE}.")
    before = table.columns.index(column) < table.columns.index(verb)
    named = _NUMBERING.fullmatch(squeeze(column)) or (before and re.fullmatch(r"X[.\d]*", column))
    if (named and len(set(cells)) == len(cells)) or (
        table.counts_up(column) and len(cells) >= (3 if before else 5)
    ):
        raise table.error(
            None, f"'{column}' could be a structure, or number the rows. Remove it, or {_CHOOSE}."
        )


def _check_size(table: Table, verbs: int, structures: int) -> None:
    if verbs > MAX_VERBS or structures > MAX_STRUCTURES or verbs * structures > MAX_CELLS:
        raise table.error(
            None,
            f"{verbs:,} verbs in {structures:,} structures are over the limit of {MAX_VERBS:,} "
            f"verbs, {MAX_STRUCTURES} structures and {MAX_CELLS:,} pairs.",
        )


def _refuse_total_structure(table: Table, counts: Counts) -> None:
    """Refuse a structure whose counts are the sum of the other structures'.

    Unless it has a name such as 'all', the counts must be too varied for that to be chance.
    """
    heard = list(counts.verb_totals().values())
    presented = [n + sum(row) for n, row in zip(heard, counts.ungrammatical, strict=True)]
    real_sums = sum(sum(map(bool, row)) > 2 for row in counts.grammatical)
    for name, own in zip(counts.structures, zip(*counts.grammatical, strict=True), strict=True):
        telling = fold(name) in _MARGINS or (real_sums > 1 and len(set(own)) > 2)
        if telling and [2 * count for count in own] in (heard, presented):
            raise table.error(
                None, f"'{name}' is the sum of the other structures. Remove it, or {_CHOOSE}."
            )


def _refuse_total_verb(table: Table, column: str, counts: Counts) -> None:
    """'Total' and 'sum' are verbs too, so only one whose counts are the others' sum is refused.

    In a made-up language one verb may equal the rest together, as in 8, 2, 2, 2, 2. So a verb of
    any other name is refused only at the foot of three or more unlike rows.
    """
    sums = [sum(structure) for structure in zip(*counts.grammatical, strict=True)]
    varied = len(set(counts.verb_totals().values())) > 3
    for verb, own in zip(counts.verbs, counts.grammatical, strict=True):
        if [2 * count for count in own] != sums:
            continue
        row = next(row for row in table.rows if row[column] == verb)
        cause = f"'{verb}' is the sum of the others, not a verb. Remove it."
        if fold(verb) in _MARGINS:
            raise table.error(row, cause)
        if varied and table.rows[-1][column] == verb:
            raise table.error(row, f"{cause} If it is a verb, move it up from the last row.")


def _name(table: Table, row: Row, column: str, spellings: dict[tuple[str, str], str]) -> str:
    name = table.text(row, column)
    _check_printable(table, row, name)
    first = spellings.setdefault((column, plain(name)), name)
    if first != name:
        raise table.error(row, how_unlike(name, first))
    return name


def _check_printable(table: Table, row: Row | None, name: str) -> None:
    if re.search(r"[\x00-\x1f]", name):  # neither HDF5 nor SVG can hold these
        raise table.error(row, f"{name!r} holds a control character. Remove it.")


def _count(table: Table, row: Row, column: str | None) -> int:
    count = table.count(row, column)
    if count > MAX_COUNT:
        raise table.error(row, f"'{column}' is over the limit of {MAX_COUNT:,}.")
    return count
