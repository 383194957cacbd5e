"""Which column says who a row belongs to."""

from collections.abc import Sequence
from functools import partial

from learnability.inputs.cells import Row, Table, is_label

PARTICIPANT_NAMES = (
    *(
        f"{who} {suffix}".strip()
        for who in ("participant", "subject", "subj", "sub", "ppt", "person", "respondent")
        for suffix in ("", "id", "number", "num", "nr", "no", "code", "name")
    ),
    *("Participant Private ID", "PROLIFIC_PID", "prolific id", "worker id", "pid"),
)
"""As people, Gorilla, Prolific, Mechanical Turk and JATOS call it."""
ID_NAMES = ("id", "ResponseId")
"""These may as well number the rows, so they count only where there is none of the others."""
NO_ID = ("", "NULL", "undefined")
"""What PCIbex and jsPsych log for an id that was never set."""


def find_participant(table: Table, setting: str, names: Sequence[str] = ()) -> str | None:
    """Two columns that divide the rows in the same way, such as a name and a number, are one."""
    for usual in PARTICIPANT_NAMES, names, ID_NAMES:
        filled = [c for c in table.named_like(usual) if any(row[c] for row in table.rows)]
        if filled:
            return table.only_one("participant", filled, setting, partial(_groups, table.rows))
    return None


def _groups(rows: Sequence[Row], column: str) -> list[int | None]:
    """For each row, the number of its group, whatever the groups are called."""
    groups: dict[str, int] = {}
    return [
        groups.setdefault(row[column], len(groups)) if is_label(row[column]) else None
        for row in rows
    ]
