"""How a study's tables are read, and which column played which role in each."""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from learnability.inputs.cells import Table, is_none
from learnability.inputs.settings import Name, Settings
from learnability.inputs.text import Encoding, check_encoding

NO_COLUMN = "(none)"


def listed(value: Any) -> Any:
    """One value or several, as a list. A notebook's True and False are as in a config."""
    values = value if isinstance(value, list | tuple) else [value]
    return [str(each).lower() if isinstance(each, bool) else each for each in values]


Values = Annotated[
    list[Name],
    Field(min_length=1),
    BeforeValidator(listed, json_schema_input_type=Name | list[Name]),
]
EncodingName = Annotated[Name, AfterValidator(check_encoding)]


class TableColumns(Settings):
    """What your tables call each column. Case and spacing do not matter."""

    verb: Values | None = None
    """In the counts or the ratings, the verb."""
    structure: Values | None = None
    """In a long table of counts, the structure. By default also `construction` or `frame`."""
    structures: Values | None = None
    """The structures to read from the counts. By default, all."""
    grammatical: Values | None = None
    """In a long table, the counts. By default also `count`, `frequency` or the like. `none` also
    lets a table of strings have a column that marks some as ungrammatical."""
    ungrammatical: Values | None = None
    """In a long table, the counts of ungrammatical sentences."""
    string: Values | None = None
    """The string. By default also `sentence`, `stimulus` or `item`."""
    frequency: Values | None = None
    """How often it occurs. By default also `count`, `freq` or `n`."""
    target: Values | None = None
    """In a table of pairs, the right string."""
    foil: Values | None = None
    """In a table of pairs, the wrong string."""
    first: Values | None = None
    """In a table of pairs with no `target`, the string that comes first. By default also `left`."""
    second: Values | None = None
    """The other string. By default also `right`."""
    correct: Values | None = None
    """Which of those two is right. By default also `corrAns`, `answer` or the like."""
    ignored: Values | None = None
    """In tables of strings or pairs, all the columns to pass over, though they divide the rows."""
    word: Values | None = None
    """In the lexicon, the word."""
    code: Values | None = None
    """In the lexicon, the word's code. By default also `codes` or `vector`."""
    source: Values | None = None
    """In the published means, who published them."""
    learners: Values | None = None
    """Whether they are of networks or people."""
    test: Values | None = None
    """Their test set."""
    condition: Values | None = None
    """Their condition."""
    mean: Values | None = None
    """In the published means or the ratings, the mean."""
    rating: Values | None = None
    """In a table with a row for each rating, the rating. By default also `response`."""
    sd: Values | None = None
    """Beside a mean, the standard deviation. By default also `std` or `stdev`."""
    n: Values | None = None
    """Beside a mean, the number of networks or people."""


class TableSettings(Settings):
    """The settings that apply to every table of a study."""

    encoding: EncodingName = "utf-8"
    """The encoding of the study's tables and files of strings, such as `windows-1252`."""
    columns: TableColumns = TableColumns()
    """The column that plays each role, where it is not called by the role's name. `none` says that
    no column does. Of a list, each table uses the first that it has."""


@dataclass(frozen=True)
class ColumnRole:
    """Which column of a file played a role."""

    file: str
    role: str
    column: str


_STUDY: ContextVar[tuple[TableSettings, list[ColumnRole]] | None] = ContextVar(
    "study", default=None
)


@contextmanager
def reading_tables(settings: TableSettings) -> Iterator[list[ColumnRole]]:
    """Tables that are read in this block follow the settings, and add their roles to the list."""
    roles: list[ColumnRole] = []
    token = _STUDY.set((settings, roles))
    try:
        yield roles
    finally:
        _STUDY.reset(token)


def _settings() -> TableSettings:
    study = _STUDY.get()
    return study[0] if study else TableSettings()


def study_encoding() -> Encoding:
    return Encoding(_settings().encoding, "encoding:")


def chosen(role: str) -> list[str]:
    """The columns that the study's settings name for a role."""
    return getattr(_settings().columns, role) or []


def names_for(role: str, *others: str) -> list[str]:
    """The headers to look for: those that the study chose, or else the usual ones."""
    return chosen(role) or [role, *others]


def find_role(
    table: Table,
    role: str,
    *others: str,
    read_column: Callable[[str], Sequence[Hashable]] | None = None,
) -> str | None:
    """The column that the study chose; else the one named after the role; else one of `others`."""
    for name in chosen(role):
        if is_none(name):
            return None
        if column := table.find(name):
            return column
    if chosen(role):
        raise table.lacks(chosen(role)[0], f"columns.{role}")
    candidates = table.named_like([role]) or table.named_like(others)
    return table.only_one(role, candidates, f"columns.{role}", read_column)


def require_role(
    table: Table,
    role: str,
    *others: str,
    read_column: Callable[[str], Sequence[Hashable]] | None = None,
) -> str:
    """As `find_role`, but it is an error if no column plays the role."""
    column = find_role(table, role, *others, read_column=read_column)
    if column is None:
        raise table.lacks(role, f"columns.{role}")
    return column


def record_roles(file: Path | str, roles: Iterable[tuple[str, str | None]]) -> None:
    """Note the column of each role, once."""
    if study := _STUDY.get():
        name = file if isinstance(file, str) else project_path(file)
        noted = set(study[1])
        found = (ColumnRole(name, role, column or NO_COLUMN) for role, column in roles)
        study[1].extend(role for role in found if role not in noted)


def print_reading(study: str, columns: list[ColumnRole], remarks: Iterable[str]) -> None:
    """Show the user which column played which role, and then what was read from them.

    A file whose columns are all named after their roles leaves nothing to check, and is left out.
    """
    for file in dict.fromkeys(each.file for each in columns if each.column != each.role):
        roles = ", ".join(f"{each.role} = '{each.column}'" for each in columns if each.file == file)
        print(f"{study}: {file} was read with {roles}.", file=sys.stderr)
    for remark in remarks:
        print(f"{study}: {remark}", file=sys.stderr)


def project_path(path: Path) -> str:
    """The path from the project's folder. Of a file elsewhere, the name alone."""
    for whole in path.absolute(), path.resolve():
        if whole.is_relative_to(Path.cwd()) and ".." not in whole.parts:
            return whole.relative_to(Path.cwd()).as_posix()
    return path.resolve().name
