"""Counts of grammatical and ungrammatical sentences for each verb and structure."""

import re
from dataclasses import dataclass
from pathlib import Path

from learnability.study.tables import Row, Table, fold, read_table

MAX_VERBS, MAX_STRUCTURES, MAX_COUNT = 20_000, 200, 10**9

_GRAMMATICAL = ("grammatical", "count", "frequency", "freq", "n", "tokens")
_UNGRAMMATICAL = "ungrammatical"
_STRUCTURE = ("structure", "construction", "frame")

Cells = dict[tuple[str, str], tuple[int, int]]


@dataclass(frozen=True)
class Counts:
    """Both tables have a row for each verb, and a column for each structure."""

    verbs: list[str]
    structures: list[str]
    grammatical: list[list[int]]
    ungrammatical: list[list[int]]


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts V2 before V10, and 6 before 24."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def read_counts(path: Path) -> Counts:
    """Read a long or wide table. Names are sorted, so the order of the rows changes nothing."""
    table = read_table(path, expected=["verb"])
    cells = _long(table) if table.find(*_STRUCTURE) else _wide(table)
    verbs = sorted({verb for verb, _ in cells}, key=natural_order)
    structures = sorted({structure for _, structure in cells}, key=natural_order)
    if len(verbs) > MAX_VERBS or len(structures) > MAX_STRUCTURES:
        raise table.error(
            None,
            f"{len(verbs):,} verbs and {len(structures):,} structures are over the limit of "
            f"{MAX_VERBS:,} and {MAX_STRUCTURES}.",
        )
    if len(structures) < 2:
        raise table.error(None, "a verb needs at least two structures to choose from.")
    if not any(good for good, _ in cells.values()):
        raise table.error(None, "every grammatical count is 0, so there is nothing to learn.")
    good, bad = (
        [[cells.get((verb, name), (0, 0))[side] for name in structures] for verb in verbs]
        for side in (0, 1)
    )
    return Counts(verbs, structures, good, bad)


def _long(table: Table) -> Cells:
    verb, structure = table.require("verb"), table.require(*_STRUCTURE)
    good, bad = table.require(*_GRAMMATICAL), table.find(_UNGRAMMATICAL)
    if fold(good) == "grammatical" and (both := table.find(*_GRAMMATICAL[1:])):
        raise table.error(
            None,
            f"both '{good}' and '{both}' could be the counts. "
            "Give counts under 'grammatical' and 'ungrammatical' only.",
        )
    for column in table.columns:
        if bad is None and fold(column).startswith("ung"):
            raise table.error(None, f"is the column '{column}' meant to be 'ungrammatical'?")
    cells: Cells = {}
    spellings: dict[tuple[str, str], str] = {}
    lines: dict[tuple[str, str], int] = {}
    for row in table.rows:
        cell = _name(table, row, verb, spellings), _name(table, row, structure, spellings)
        if lines.setdefault(cell, row.line) != row.line:
            raise table.error(row, f"{cell[0]} in {cell[1]} is already on line {lines[cell]}.")
        cells[cell] = _count(table, row, good), _count(table, row, bad)
    return cells


def _wide(table: Table) -> Cells:
    """A column for each structure, and optionally one called 'STRUCTURE ungrammatical'."""
    verb = table.require("verb")
    others = [column for column in table.columns if column != verb]
    structures = [column for column in others if not fold(column).endswith(_UNGRAMMATICAL)]
    bad = {name: table.find(f"{name} {_UNGRAMMATICAL}") for name in structures}
    for column in others:
        if fold(column) in ("total", "sum"):
            raise table.error(None, f"'{column}' looks like a sum, not a structure. Remove it.")
        if column not in structures and column not in bad.values():
            raise table.error(
                None,
                f"'{column}' belongs to no structure. A long table needs a column 'structure'; "
                "a wide one needs columns such as 'S1' and 'S1 ungrammatical'.",
            )
    cells: Cells = {}
    spellings: dict[tuple[str, str], str] = {}
    lines: dict[str, int] = {}
    for row in table.rows:
        name = _name(table, row, verb, spellings)
        if lines.setdefault(name, row.line) != row.line:
            raise table.error(row, f"{name} is already on line {lines[name]}.")
        for structure in structures:
            counts = _count(table, row, structure), _count(table, row, bad[structure])
            cells[name, structure] = counts
    last = table.rows[-1]
    sums = [sum(cells[other, s][0] for other in lines if other != last[verb]) for s in structures]
    if fold(last[verb]) in ("total", "sum") and sums == [
        cells[last[verb], s][0] for s in structures
    ]:
        raise table.error(last, "this row is the sum of the others, not a verb. Remove it.")
    return cells


def _name(table: Table, row: Row, column: str, spellings: dict[tuple[str, str], str]) -> str:
    name = table.text(row, column)
    first = spellings.setdefault((column, name.casefold()), name)
    if first != name:
        raise table.error(row, f"'{name}' and '{first}' differ only in case. Use one spelling.")
    return name


def _count(table: Table, row: Row, column: str | None) -> int:
    count = table.count(row, column)
    if count > MAX_COUNT:
        raise table.error(row, f"'{column}' is over the limit of {MAX_COUNT:,}.")
    return count
