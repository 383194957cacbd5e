"""Dividing a file's rows among its participants, and each participant's among their sessions."""

from pathlib import Path

from learnability.inputs.cells import Row, Table
from learnability.people.responses import NOT_A_TRIAL
from learnability.people.trial_columns import Columns, TrialColumns, is_ours

NO_ID = ("", "NULL", "undefined")
"""What PCIbex and jsPsych log for an id that was never set."""


def by_participant(
    table: Table, trials: list[Row], layout: TrialColumns, columns: Columns
) -> dict[str, list[Row]]:
    """An id that is logged once stands for its whole run, if the run has no other."""
    who, stem = columns["participant"], Path(table.path).stem
    names: dict[int, set[str]] = {}
    for row in table.rows:
        names.setdefault(row.part, set()).update({row[who]}.difference(NO_ID))
    tested = sorted({row.part for row in trials})
    everyone = set().union(*names.values())
    if len(tested) < 2 and len(everyone) < 2:
        return {next(iter(everyone), stem): table.rows}
    if who is None:
        names = {part: {f"{stem}-{number}"} for number, part in enumerate(tested, start=1)}
    only = {part: min(found) for part, found in names.items() if len(found) == 1}
    by_name: dict[str, list[Row]] = {}
    for row in table.rows:
        name = only.get(row.part, "") if row[who] in NO_ID else row[who]
        by_name.setdefault(name, []).append(row)
    answered = [row for row in trials if layout.is_answered(row, columns)]
    # R writes NA for a blank. It is someone's initials only if the others have answers too.
    some_silent = not everyone <= {row[who] for row in answered}
    for row in answered:
        if (row[who] in NO_ID and row.part not in only) or (row[who] == "NA" and some_silent):
            raise table.error(row, f"the participant is {row[who] or 'blank'}. {NOT_A_TRIAL}")
    by_name.pop("", None)
    return by_name


def by_session(
    table: Table, rows: list[Row], trial_ids: set[int], layout: TrialColumns, columns: Columns
) -> list[list[Row]]:
    """Runs with different items are parts of one session. If items come again, it was restarted."""
    if not table.parts_are_runs:
        return [rows]
    runs: dict[int, list[Row]] = {}
    for row in rows:
        runs.setdefault(row.part, []).append(row)
    if is_ours(table):
        return list(runs.values())
    items = [
        {layout.item(row, columns) for row in run if id(row) in trial_ids} for run in runs.values()
    ]
    if sum(map(len, items)) > len(set().union(*items)):
        return [run for run, shown in zip(runs.values(), items, strict=True) if shown]
    return [rows]
