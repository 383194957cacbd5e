"""Refusing a file that may hide several people under one name, or practice among its tests."""

import re
from itertools import pairwise

from learnability.inputs.cells import Row, Table, label
from learnability.inputs.text import is_number, squeeze
from learnability.people.trial_columns import Columns, TrialColumns, setting

_WITHIN_A_SESSION = re.compile(
    r"^(?!.*(partic|subj)).*(block|trial|this|rep|phase|part$|task|round|cycle|sample|running|procedure|list|loop|"
    r"session|screen|display|zone|label|type|node|corr|acc|resp|key)"
)
"""Headers of columns that change within one person's session, and so cannot tell people apart."""


def refuse_several_people(
    layout: TrialColumns, table: Table, trials: list[Row], columns: Columns
) -> None:
    """Before a file's name stands for its participant, nothing may suggest that it has more."""
    advice = f"Name the participants' column with {setting('participant')}, or set that to none"
    if len({row.part for row in trials}) > 1:
        raise table.error(
            None,
            "the file joins several runs or tables, and no column says whose they are. "
            f"{advice} if each is one participant.",
        )
    candidates = [
        f"'{column}'"
        for column in table.columns
        if column not in columns.values()
        and not _WITHIN_A_SESSION.search(squeeze(column))
        and _divides_like_people(layout, trials, column, columns)
    ]
    if candidates:
        raise table.error(
            None,
            f"the file could be one participant's, or {' or '.join(candidates)} could tell "
            f"several apart. {advice} if each file is one participant.",
        )


def _divides_like_people(
    layout: TrialColumns, trials: list[Row], column: str, columns: Columns
) -> bool:
    """Whether items come again under other values, in blocks of rows or as whole sets."""
    items: dict[str, set[tuple[str, ...]]] = {}
    for row in trials:
        items.setdefault(row[column], set()).add(layout.item(row, columns))
    if len(items) < 2 or any(label(value) in layout.coding for value in items):
        return False
    if 2 * len(items) > len(trials) and all(map(is_number, items)):
        return False  # a measure
    sizes, every = list(map(len, items.values())), set().union(*items.values())
    changes = sum(a[column] != b[column] for a, b in pairwise(trials))
    return sum(sizes) > len(every) and (changes < len(items) or max(sizes) == len(every))


def refuse_practice(
    layout: TrialColumns, table: Table, trials: list[Row], columns: Columns
) -> None:
    """Practice trials among the test trials would be analysed as if they were tests."""
    decided = {*columns.values(), *map(table.find, layout.settings.keep)}
    for name in set(table.columns) - decided:
        values = {row[name] for row in trials}
        practice = {v for v in values if re.fullmatch(r"(?i)practi[cs]e[ _-]?\w*", v)}
        if practice and values != practice:
            raise table.error(
                None,
                f"are the rows whose '{name}' is '{min(practice)}' test trials? List the "
                "values to analyse under judgments.keep, as in "
                f"{{{name}: {max(values - practice)}}}.",
            )
