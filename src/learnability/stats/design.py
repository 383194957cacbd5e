"""Which columns of a table of scores are the subject, the scores and the factors."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from learnability.inputs.cells import Row, Table, is_label, is_none, label
from learnability.inputs.participants import ID_NAMES, PARTICIPANT_NAMES, find_participant
from learnability.inputs.text import fold, squeeze

WIDE_FACTOR = "column"
_SCORES = ("percent", "score", "value", "accuracy", "rt", "dv")
_GROUPS = ("group", "condition")
_OURS = ("condition", "seed", "test", "percent")
_NO_SCORE = re.compile(
    r"age|sex|gender|year|date|(trial|block|item|order|session|list|row|case|event)?"
    r"(id|index|no|nr|num|number|code)?|total|sum|all|mean|average|diff|difference|"
    r"status|progress|finished|durationinseconds"
)
_REMARKS = re.compile(
    r"(note|comment|remark)s?|(start|end|recorded)?date|timestamp|"
    r"ipaddress|finished|distributionchannel|userlanguage|participant(os|browser|device(type)?)"
)
"""Remarks, and what Qualtrics and Gorilla log of their own accord."""
_PERSON = re.compile(r"(?i:partic|subj|person|child|infant|name|initials|(\b|_)id\b)|[a-z]I[Dd]\b")


@dataclass(frozen=True)
class StatedDesign:
    """What the user has said about the table. Whatever is empty is inferred."""

    subject: str | None = None
    score: Sequence[str] = ()
    """One column in a long table; several in a wide one."""
    within: Sequence[str] = ()
    between: Sequence[str] = ()
    by: str | None = None
    average: bool = False

    def names(self) -> list[str]:
        given = self.subject, *self.score, *self.within, *self.between, self.by
        return [name for name in given if name and not is_none(name)]


@dataclass(frozen=True)
class Roles:
    """A design in the table's own column names."""

    said: StatedDesign
    subject: str | None
    score: list[str]
    within: list[str]
    between: list[str]
    by: str | None
    columns_are_groups: bool
    """Whether a wide table's columns hold different subjects."""
    others: list[str]


def find_roles(table: Table, design: StatedDesign) -> Roles:
    """Which columns hold the subject, the factors and the scores, as stated or else inferred."""

    def columns(names: Sequence[str | None]) -> list[str]:
        """Unless the table has such a column, `none` is no column and `column` is the scores."""
        special = "none", WIDE_FACTOR
        return [table.require(n) for n in names if n and (table.find(n) or fold(n) not in special)]

    if all(map(table.find, _OURS)):  # the workflow's own scores.csv
        learner = table.find("learner")
        several = learner and len({row[learner] for row in table.rows}) > 1
        if several and "learner" not in map(fold, design.names()):
            raise table.error(None, "this has several learners. Choose with --keep learner=NAME.")
        unsaid = not (design.within or design.between)
        design = replace(
            design,
            score=design.score or ["percent"],
            within=["condition"] if unsaid else design.within,
            by=design.by or ("test" if "test" not in map(fold, design.within) else None),
        )
    score, within, between = map(columns, (design.score, design.within, design.between))
    subject, by = (next(iter(columns([name])), None) for name in (design.subject, design.by))
    used = [subject, *score, *within, *between, by]
    for column in filter(None, used):
        if used.count(column) > 1:
            raise table.error(None, f"the column '{column}' is given two parts to play.")
    free = replace(table, columns=[column for column in table.columns if column not in used])
    if not design.subject:
        subject = find_participant(free, "--subject", ["seed"])
    ids = free.named_like([*PARTICIPANT_NAMES, *ID_NAMES])
    others = [column for column in free.columns if column not in (subject, *ids)]
    if not score:
        score = _score_columns(table, others)
        if len(score) > 1:
            _check_wide(table, score, None if design.average else subject, by)
    table.refuse_mixed_decimals(score)
    by_column = [
        WIDE_FACTOR in map(fold, names) and not table.find(WIDE_FACTOR)
        for names in (design.within, design.between)
    ]
    if any(by_column) and (all(by_column) or len(score) < 2):
        raise table.error(
            None, f"'{WIDE_FACTOR}' stands for a wide table's several score columns, as one factor."
        )
    if len(score) > 1 and not (subject or any(by_column)):
        _refuse_uneven_columns(table, score)
    others = [column for column in others if column not in score]
    return Roles(design, subject, score, within, between, by, by_column[1], others)


def _score_columns(table: Table, others: list[str]) -> list[str]:
    numeric = [c for c in others if table.is_numeric(c) and fold(c) not in _GROUPS]
    if not numeric:
        raise table.error(None, f"no column holds scores. There are: {', '.join(table.columns)}.")
    named = [column for column in table.named_like(_SCORES) if column in numeric]
    if one := table.only_one("score", named, "--score"):
        return [one]
    table.refuse_unclear(numeric)
    return numeric


def _refuse_repeated_subject(
    table: Table, numeric: list[str], subject: str, by: str | None
) -> None:
    lines: dict[tuple[str, str], int] = {}
    for row in table.rows:
        key = table.text(row, subject), row[by]
        if lines.setdefault(key, row.line) != row.line:
            raise table.error(
                row,
                f"'{key[0]}' is already on line {lines[key]}. A wide table has one row for "
                f"each subject; for a long one, say which of {', '.join(numeric)} is --score.",
            )


def _check_wide(table: Table, numeric: list[str], subject: str | None, by: str | None) -> None:
    """Stop unless every column of numbers can only be a score."""
    if subject:
        _refuse_repeated_subject(table, numeric, subject, by)
    for column in numeric:
        numbers_rows = len(table.rows) > 2 and table.counts_up(column)
        if (
            _NO_SCORE.fullmatch(squeeze(column))
            or _is_like_group_codes(table, column, numeric)
            or (not subject and _PERSON.search(column))
            or (not subject and numbers_rows and column == table.columns[0])
        ):
            raise table.error(
                None,
                f"'{column}' holds numbers, but may be no score. "
                f"Choose with --score from: {', '.join(numeric)}.",
            )


def _is_like_group_codes(table: Table, column: str, numeric: list[str]) -> bool:
    """Whether a column repeats a few small numbers that no other column has."""
    codes = Counter(label(row[column]) for row in table.rows if is_label(row[column]))
    return (
        len(codes) > 1
        and codes.keys() <= set("01234")
        and min(codes.values()) > 1
        and not any(label(row[c]) in codes for c in numeric if c != column for row in table.rows)
    )


def _refuse_uneven_columns(table: Table, score: list[str]) -> None:
    filled = [[bool(row[column]) for row in table.rows] for column in score]
    from_top = all(cells == sorted(cells, reverse=True) for cells in filled)
    if from_top and len(set(map(sum, filled)) - {0}) > 1:
        raise table.error(
            None,
            f"the columns {', '.join(score)} differ in length, and no column names the subjects. "
            f"If each column is a group of its own, add --between {WIDE_FACTOR}. "
            f"If each row is one subject, add --within {WIDE_FACTOR}.",
        )


def find_factors(table: Table, roles: Roles) -> list[str]:
    """The factors that have a column of their own, given the rows that have a score."""
    wide, said = len(roles.score) > 1, roles.said
    factors = [*roles.between, *roles.within]
    if not factors and not any(map(is_none, [*said.within, *said.between])):
        varying = [column for column in roles.others if _varies(table, column, wide)]
        factors = [column for column in varying if _is_like_a_factor(table, column)]
        factors = factors or ([] if wide else varying)
        table.refuse_unclear(factors)
    if not said.subject:
        _refuse_trials_as_subjects(table, roles, factors)
    if not 1 <= len(factors) + wide <= 2:
        hint = " For the score columns alone, add --between none." if wide else ""
        raise table.error(
            None,
            "there must be one or two factors, and the score columns of a wide table are one. "
            "Choose with --within and --between from: "
            f"{', '.join(factors or roles.others) or 'none'}.{hint}",
        )
    return factors


def _varies(table: Table, column: str, wide: bool) -> bool:
    """Whether a column has several values, and is not one more measure such as a response time."""
    values = {row[column] for row in table.rows if is_label(row[column])}
    if len(values) < 2 or fold(column) in _GROUPS or not table.is_numeric(column):
        return len(values) > 1
    return not (wide or 2 * len(values) > len(table.rows) or fold(column) in _SCORES)


def _is_like_a_factor(table: Table, column: str) -> bool:
    """Not if it holds remarks or dates, is mostly blank, or seldom repeats a value."""
    sizes = Counter(row[column] for row in table.rows if is_label(row[column]))
    return fold(column) in _GROUPS or (
        not _REMARKS.fullmatch(squeeze(column))
        and table.unclear.get(column) != ""
        and 2 * sizes.total() > len(table.rows)
        and 2 * sum(size == 1 for size in sizes.values()) <= len(sizes)
    )


def _refuse_trials_as_subjects(table: Table, roles: Roles, factors: list[str]) -> None:
    """Before each row counts as a subject, no other column may look like a person's."""
    if roles.subject and (
        roles.subject not in table.named_like(ID_NAMES)
        or len({row[roles.subject] for row in table.rows}) < len(table.rows)
    ):
        return
    for column in roles.others:
        sizes = Counter(row[column] for row in table.rows)
        if len(sizes) < 3 or max(sizes.values()) < 2 or not all(map(is_label, sizes)):
            continue
        groups = [factor for factor in factors if factor != column]
        nested = min(sizes.values()) > 1 and any(_is_inside(table.rows, column, g) for g in groups)
        if nested or _PERSON.search(column):
            raise table.error(
                None,
                f"each row could be a subject, or a trial of the subject in '{column}'. Name the "
                "subjects' column with --subject. If each row is one, add --subject none.",
            )


def _is_inside(rows: list[Row], column: str, factor: str) -> bool:
    """Whether a column's values each stay in one level of a factor, as people do in groups."""
    pairs = {(row[column], row[factor]) for row in rows}
    return len(pairs) == len({value for value, _ in pairs}) > len({level for _, level in pairs})
