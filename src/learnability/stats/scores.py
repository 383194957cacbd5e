"""Any long or wide table of scores, as each subject's score in each cell of its design."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

from learnability.inputs.cells import Row, Table, is_label, label
from learnability.inputs.names import natural_order
from learnability.inputs.participants import ID_NAMES, PARTICIPANT_NAMES
from learnability.inputs.tables import read_table
from learnability.inputs.text import UTF_8, Encoding, fold, how_unlike, plain
from learnability.stats.design import WIDE_FACTOR, Roles, StatedDesign, find_factors, find_roles

MAX_LEVELS = 50
_SUMMARIES = ("mean", "average", "total", "sum")
_MARGINS = (*_SUMMARIES, "all", "overall", "median", "grand_total")

Found = tuple[Row, str, float]
"""A score, with its row and column."""


@dataclass(frozen=True)
class Score:
    subject: str
    levels: tuple[str, ...]
    value: float
    rows: int = 1
    """How many rows it is the mean of."""


@dataclass(frozen=True)
class Scores:
    subject: str
    score: str
    levels: dict[str, list[str]]
    """Each factor's levels, in order."""
    within: list[str]
    subjects: list[str]
    """Everyone in the table, even with no score."""
    rows: list[Score]
    ungrouped: dict[str, str] = field(default_factory=dict)
    """Subjects who are in no group, with the factor that they lack."""
    averaged: bool = False
    unused: list[str] = field(default_factory=list)
    """The columns that play no role."""


def read_scores(
    path: Path,
    design: StatedDesign,
    encoding: Encoding = UTF_8,
    keep: Sequence[tuple[str, str]] = (),
) -> dict[str, Scores]:
    """One set of scores for each value of `design.by`, under a heading; else one, under "".

    `keep` has pairs of a column and a value. A row needs one of the values of each such column.
    """
    subjects = [*PARTICIPANT_NAMES, "seed", *ID_NAMES]
    row_names = [design.subject] if design.subject in design.names() else ["subject", *subjects]
    table = read_table(path, [*design.names(), *subjects], encoding, row_names=row_names)
    for name in dict(keep):
        column, values = table.require(name), {label(v) for key, v in keep if key == name}
        rows = [row for row in table.rows if label(row[column]) in values]
        if not rows:
            raise table.error(None, f"--keep leaves no row: see the values of '{column}'.")
        table = replace(table, rows=rows)
    roles = find_roles(table, design)
    parts: dict[str, list[Row]] = {}
    for row in table.rows:
        heading = f"{roles.by}: {table.text(row, roles.by)}" if roles.by else ""
        parts.setdefault(heading, []).append(row)
    found = {
        heading: _scores(replace(table, rows=parts[heading]), roles)
        for heading in sorted(parts, key=natural_order)
    }
    named = design.subject and roles.subject
    if design.average and not named and not any(scores.averaged for scores in found.values()):
        taken = f"each '{roles.subject}' has one row a cell" if roles.subject else "none is named"
        raise table.error(
            None,
            f"--average finds no subject with several scores in a cell: {taken}. "
            f"Name the subjects' column with --subject, from: {', '.join(table.columns)}.",
        )
    return found


def _scores(table: Table, roles: Roles) -> Scores:
    def who(row: Row, column: str = "") -> str:
        if roles.subject:
            return table.text(row, roles.subject)
        place = f"{table.place} {row.line}"
        return f"{place} of {column}" if roles.columns_are_groups else place

    cells = [(row, c, table.number(row, c)) for row in table.rows for c in roles.score]
    found = [(row, column, value) for row, column, value in cells if value is not None]
    scored = replace(table, rows=list({row.line: row for row, _, _ in found}.values()))
    factors = find_factors(scored, roles)
    _check_names(scored, roles.subject, factors)
    within = [factor for factor in factors if _is_within(scored, roles, factor)]
    if roles.columns_are_groups:
        _refuse_two_groups(table, roles.subject, found)
        subjects = {who(row, column) for row, column, _ in cells if roles.subject or row[column]}
    else:
        subjects = set(map(who, table.rows))
    ungrouped = {who(row, c): f for row, c, _ in found for f in factors if not is_label(row[f])}
    found = [
        (row, column, value) for row, column, value in found if who(row, column) not in ungrouped
    ]
    levels = {c: sorted({row[c] for row, _, _ in found}, key=natural_order) for c in factors}
    if wide := len(roles.score) > 1:
        name = WIDE_FACTOR if WIDE_FACTOR not in levels else "score column"
        levels[name] = [c for c in roles.score if any(c == column for _, column, _ in found)]
        within += [] if roles.columns_are_groups else [name]
    for factor, names in levels.items():
        if len(names) > MAX_LEVELS:
            raise table.error(
                None,
                f"'{factor}' has {len(names):,} levels, over the limit of {MAX_LEVELS}. "
                "Name the factors with --within and --between.",
            )
    trials: dict[tuple[str, tuple[str, ...]], list[tuple[Row, float]]] = {}
    for row, column, value in found:
        cell = tuple(row[factor] for factor in factors)
        key = who(row, column), (*cell, column) if wide else cell
        trials.setdefault(key, []).append((row, value))
        if len(trials[key]) > 1 and not roles.said.average:
            raise table.error(
                row,
                f"'{key[0]}' already has a score for {', '.join(key[1])}, on {table.place} "
                f"{trials[key][0][0].line}. If these are trials, add --average.",
            )
    used = roles.subject, *roles.score, *factors, roles.by
    return Scores(
        roles.subject or ("cell" if roles.columns_are_groups else "row"),
        ", ".join(roles.score),
        levels,
        within,
        sorted(subjects, key=natural_order),
        [Score(*key, fmean(v for _, v in trials[key]), len(trials[key])) for key in sorted(trials)],
        ungrouped,
        averaged=len(trials) < len(found),
        unused=[column for column in table.columns if column not in used],
    )


def _is_within(table: Table, roles: Roles, factor: str) -> bool:
    """Whether some subject has several levels. What the user said has to agree."""
    if not roles.subject:
        if factor in roles.within:
            raise table.error(None, "a factor within subjects needs a column given as --subject.")
        return False
    first: dict[str, Row] = {}
    subject = roles.subject
    moved = next(
        (r for r in table.rows if first.setdefault(r[subject], r)[factor] != r[factor]), None
    )
    if moved and factor in roles.between:
        raise table.error(
            moved,
            f"'{moved[subject]}' has another '{factor}' on {table.place} "
            f"{first[moved[subject]].line}. Between subjects, each needs a name of their own.",
        )
    if not moved and factor in roles.within and len({row[factor] for row in table.rows}) > 1:
        raise table.error(
            None,
            f"nobody in '{subject}' has more than one level of '{factor}', so it is between "
            "subjects. Give it as --between, or name another column as --subject.",
        )
    within = bool(moved) or factor in roles.within
    if not within:
        return False
    for row in table.rows:
        if not is_label(table.text(row, factor)):
            raise table.error(row, f"this score has no level of '{factor}', only '{row[factor]}'.")
    return True


def _refuse_two_groups(table: Table, subject: str | None, found: list[Found]) -> None:
    if not subject:
        return
    groups: dict[str, str] = {}
    for row, column, _ in found:
        if (first := groups.setdefault(row[subject], column)) != column:
            raise table.error(
                row,
                f"'{row[subject]}' has scores in both '{first}' and '{column}'. If '{subject}' "
                "only numbers the rows, add --subject none.",
            )


def _check_names(table: Table, subject: str | None, factors: list[str]) -> None:
    columns = [subject, *factors] if subject else factors
    for column in columns:
        spellings: dict[str, str] = {}
        for row in table.rows:
            name = table.text(row, column) if column == subject else row[column]
            first = spellings.setdefault(label(plain(name)), name) if is_label(name) else name
            if first != name:
                raise table.error(row, how_unlike(name, first))
            if fold(name) in (_MARGINS if subject else _SUMMARIES) and column == columns[0]:
                raise table.error(row, f"'{name}' looks like a summary of other rows. Remove it.")
