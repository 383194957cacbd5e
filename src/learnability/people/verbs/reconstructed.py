"""Counts of people worked back from a paper's printed results. They are not data."""

from dataclasses import dataclass
from pathlib import Path

from learnability.inputs.roles import record_roles, study_encoding
from learnability.inputs.tables import read_table
from learnability.people.reading.names import verbs_and_structures


@dataclass(frozen=True)
class Reconstructed:
    verb: str
    structure: str
    condition: str
    yes: float
    """People who accept the sentence, each counted as their share of such answers."""
    people: int
    note: str
    """How the count was arrived at."""


def read_reconstructed(path: Path, cells: set[tuple[str, str]]) -> list[Reconstructed]:
    """Read a table with the columns verb, structure, condition, yes, people and (maybe) note."""
    table = read_table(path, ["verb"], study_encoding())
    roles = ("verb", "structure", "condition", "yes", "people")
    verb, structure, condition, yes, people = columns = list(map(table.require, roles))
    record_roles(path, zip(roles, columns, strict=True))
    verbs, structures = verbs_and_structures(cells)
    if not {row[verb].casefold() for row in table.rows} & {name.casefold() for name, _ in cells}:
        return []  # the study has been given other verbs than the paper's
    found: dict[tuple[str, str, str], Reconstructed] = {}
    spellings: dict[str, str] = {}
    for row in table.rows:
        key = (
            verbs.match(table, row, row[verb]),
            structures.match(table, row, row[structure]),
            table.text(row, condition),
        )
        if (first := spellings.setdefault(key[2].casefold(), key[2])) != key[2]:
            raise table.error(row, f"'{key[2]}' and '{first}' differ only in case.")
        if key in found:
            raise table.error(row, f"there is already a row for {', '.join(key)}.")
        accepted, size = table.number(row, yes), table.count(row, people)
        if accepted is None or not size or not 0 <= accepted <= size:
            raise table.error(row, f"'{yes}' must be from 0 to '{people}', which is at least 1.")
        found[key] = Reconstructed(*key, accepted, size, row[table.find("note")])
    return [found[key] for key in sorted(found)]
