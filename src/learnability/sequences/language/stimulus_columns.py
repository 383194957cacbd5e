"""The columns of a table of stimuli that play no role, but may say which rows belong together.

All the rows that are read count alike. So a column that divides them by phase, condition or right
answer must be used, or else asked about. Its values decide, and its header is only a hint.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise
from unicodedata import normalize

from learnability.errors import suggest
from learnability.inputs.cells import Table, is_none, label
from learnability.inputs.roles import chosen, record_roles
from learnability.inputs.text import fold, is_number, squeeze

Keep = Mapping[str, list[str]]
"""For each column that is named, the values whose rows are read."""

MOST_GROUPS = 12
"""A column with more values is unlikely to hold phases or conditions, and gets only a warning."""
FEW_GROUPS = 4
"""So few values divide a table however short it is."""
_UNGRAMMATICAL = {"ungrammatical", "nongrammatical", "illegal", "foil", "ng", "ug", "violation"}
_NAME_OF_A_GROUP = re.compile(
    r"(pre|post)?(train(ing)?|test(ing)?|exposure|practice|familiari[sz]ation)\d*"
    r"|l[12]|(lang(uage)?|cond(ition)?|phase|list)[ab12]"
)
_HEADER_OF_GROUPS = re.compile("phase|condition|language|grammar|group|session|version|^list")
_HEADER_OF_REMARKS = re.compile("frame|speaker|voice|talker|length|duration|note|comment|gloss")
_HEADER_OF_MEASURES = re.compile(r"duration|length|onset|(?<![a-z])(dur|ms|secs?|hz|db)(?![a-z])")
_START = re.compile(r".*[/\\]|\D+(?=\d)")
"""A file's folder, or the letters before a code's number."""
FILE_NAME = re.compile(r".+\.(wav|mp3|ogg|flac|m4a|aiff?|png|jpe?g|svg|bmp|gif|mp4)")


def kept_rows(table: Table, keep: Keep) -> tuple[Table, list[str]]:
    """The rows that `keep` asks for, and warnings about the rest. Each value must select some."""
    rows, warnings = table.rows, []
    for name, values in keep.items():
        column = table.require(name, setting="keep")
        present = {label(row[column]) for row in table.rows}
        for value in values:
            if label(value) not in present:
                nearest = suggest(value, {row[column] for row in table.rows})
                raise table.error(None, f"keep: no row has '{value}' in '{column}'. {nearest}")
        wanted = set(map(label, values))
        warnings += _rows_lost_by_a_slip(table, column, wanted)
        rows = [row for row in rows if label(row[column]) in wanted]
        record_roles(table.path, [("keep", column)])
    if not rows and keep:
        raise table.error(None, "keep: no row has all of these values together.")
    return replace(table, rows=rows), warnings


def _rows_lost_by_a_slip(table: Table, column: str, wanted: set[str]) -> list[str]:
    """A merged cell is saved in its first row alone, and a typed label may be misspelt."""
    cells = [label(row[column]) for row in table.rows]
    sizes = Counter(filter(None, cells))
    has_blank_below = all(below == "" for cell, below in pairwise([*cells, ""]) if cell)
    if cells[0] and len(sizes) > 1 and has_blank_below:
        raise table.error(
            table.rows[1],
            f"'{column}' is filled only at the top of each group, as with merged cells, so 'keep' "
            "would read just that row. Fill it in on every row.",
        )
    usual = [each for each in wanted if sizes[each] > 1 and len(sizes) <= MOST_GROUPS]
    return [
        f"{table.path}, line {row.line}: 'keep' leaves out the one row whose '{column}' is "
        f"'{row[column]}'. Is that a slip for '{near[0]}'?"
        for row, cell in zip(table.rows, cells, strict=True)
        if sizes[cell] == 1 and cell not in wanted and not cell[-1].isdigit()
        if (near := get_close_matches(normalize("NFKC", cell), usual, 1, 0.85))
    ]


def unread_columns(table: Table, read: Collection[str | None], keep: Keep) -> list[str]:
    """The columns that have no role, and that neither `keep` nor `columns.ignored` names."""
    ignored = [column for name in chosen("ignored") if (column := table.find(name))]
    record_roles(table.path, [("ignored", column) for column in ignored])
    settled = {*read, *ignored, *map(table.find, keep)}
    return [column for column in table.columns if column not in settled]


def check_groups(table: Table, columns: Iterable[str], items: list[str]) -> list[str]:
    """Refuse a column that divides the rows. Give a warning for each that is probably harmless.

    `items` has each row's string, or pair of strings.
    """
    warnings = []
    for column in columns:
        cells = [label(row[column]) for row in table.rows]
        if len(set(cells)) < 2:
            continue
        if _marks_ungrammatical(column, cells):
            if any(map(is_none, chosen("grammatical"))):
                record_roles(table.path, [("grammatical", None)])
                continue
            raise table.error(
                None,
                f"does '{column}' mark some strings as ungrammatical? Those belong under a test "
                f"set's 'ungrammatical'. {_advice(table, column)}",
            )
        if not _names_groups(column, cells):
            if not _shares_values(cells, items):
                warnings += _codes_that_divide(table, column, cells, items)
                continue
            if _repeats_the_string(cells, items):
                continue
            if _is_remark(column, cells):
                warnings.append(passed_over(table, column))
                continue
        raise table.error(
            None,
            f"'{column}' divides the rows ({_values(table, column)}), as a phase or a condition "
            f"would. {_advice(table, column)}",
        )
    return warnings


def _codes_that_divide(table: Table, column: str, cells: list[str], items: list[str]) -> list[str]:
    """Each row has its own code or file, but `G1` and `U1`, or two folders, make groups."""
    starts = [found[0] if (found := _START.match(cell)) else "" for cell in cells]
    sizes = Counter(starts)
    if not 1 < len(sizes) <= FEW_GROUPS or min(sizes.values()) < 2:
        return []
    if all(squeeze(c).startswith(squeeze(i)) for c, i in zip(cells, items, strict=True)):
        return []
    groups = ", ".join(f"{start}..." for start in sizes)
    if any(map(_NAME_OF_A_GROUP.fullmatch, re.split(r"[\W_]+", " ".join(sizes)))):
        raise table.error(
            None,
            f"'{column}' divides the rows ({groups}), as a phase or a condition would. Add a "
            "column that names each row's group, and choose rows with 'keep'. To read them all "
            f"alike, set 'columns: {{ignored: [{column}]}}'.",
        )
    return [passed_over(table, column, groups)]


def passed_over(table: Table, column: str, groups: str = "") -> str:
    """The warning that a column is not used."""
    return (
        f"All rows of {table.path} count alike, whatever '{column}' says "
        f"({groups or _values(table, column)}). If that is right, list it under columns.ignored."
    )


def _marks_ungrammatical(column: str, cells: list[str]) -> bool:
    is_named = re.search("grammatical|legal|well.?formed", fold(column))
    return bool(is_named or _UNGRAMMATICAL.intersection(map(squeeze, set(cells))))


def _names_groups(column: str, cells: list[str]) -> bool:
    """Whether the header or a value says so outright. Then even groups of one row count."""
    values = set(cells)
    has_name = any(_NAME_OF_A_GROUP.fullmatch(squeeze(value)) for value in values)
    is_named = bool(_HEADER_OF_GROUPS.search(squeeze(column)))
    return has_name or (is_named and len(values) <= MOST_GROUPS)


def _shares_values(cells: list[str], items: list[str]) -> bool:
    """Whether different items have one value. An id or a sound file belongs to one item alone."""
    values, combinations = len(set(cells)), len(set(zip(cells, items, strict=True)))
    return values < combinations and values <= max(FEW_GROUPS, combinations / 2)


def _repeats_the_string(cells: list[str], items: list[str]) -> bool:
    """Whether each cell is just its string's length, or the word at one position."""
    rows = [(cell, label(item).split()) for cell, item in zip(cells, items, strict=True)]
    shortest = min(len(words) for _, words in rows)
    return all(cell == str(len(words)) for cell, words in rows) or any(
        all(cell == words[position] for cell, words in rows) for position in (*range(shortest), -1)
    )


def may_be_frequencies(table: Table, column: str, items: list[str]) -> bool:
    """Whether a column has numbers, and neither numbers the rows nor measures the strings."""
    is_named_id = column in table.named_like(["id", "item", "trial"])
    cells, is_long = [label(row[column]) for row in table.rows], len(items) > FEW_GROUPS
    return table.is_numeric(column) and not (
        (table.counts_up(column) and (is_named_id or len(items) > 2 * FEW_GROUPS))
        or _HEADER_OF_MEASURES.search(fold(column))
        or (is_long and len(set(cells)) > 1 and _repeats_the_string(cells, items))
    )


def _is_remark(column: str, cells: list[str]) -> bool:
    """Whether it seems to hold speakers, files, measurements or notes."""
    values = set(cells) - {""}
    return (
        len(values) > MOST_GROUPS
        or bool(_HEADER_OF_REMARKS.search(squeeze(column)))
        or all(FILE_NAME.fullmatch(value) for value in values)
        or all(is_number(value) and len(value) > 2 for value in values)
    )


def _values(table: Table, column: str) -> str:
    values = list(dict.fromkeys(row[column][:30] or "blank" for row in table.rows))
    return ", ".join(values if len(values) <= FEW_GROUPS else [*values[:FEW_GROUPS], "..."])


def _advice(table: Table, column: str) -> str:
    value = next(row[column] for row in table.rows if row[column])
    return (
        f"Choose the rows to read, as in 'keep: {{{column}: {value}}}' beside the file's name. "
        f"To read them all alike, set 'columns: {{ignored: [{column}]}}'."
    )
