"""Reading a process from the config or from a table, and checking that it can be walked."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

from learnability.errors import InputError, suggest
from learnability.inputs.config import Keys
from learnability.inputs.names import natural_order
from learnability.inputs.roles import record_roles, study_encoding
from learnability.inputs.tables import read_table
from learnability.inputs.text import clean
from learnability.sequences.language.processes import Process, Transition
from learnability.sequences.settings import ProcessSettings

MAX_TRANSITIONS = 100_000
ROUNDING = 0.0025
"""How far from 1 a state's probabilities may sum, so that six times 0.167 will do."""
HEADERS = {
    "from": ("from", "from state", "source", "state"),
    "word": ("word", "symbol"),
    "to": ("to", "to state", "target", "next state"),
    "probability": ("probability", "p", "prob"),
    "label": ("label",),
}

Blame = Callable[[Keys, str], InputError]
Rows = list[tuple[list[str], Callable[[str], InputError]]]
"""Each transition's cells, and what makes an error that names its place."""


def read_process(settings: ProcessSettings, error: Blame) -> tuple[Process, list[str]]:
    """Gives the process, and any warnings. `error` takes keys within the block `process`."""
    if isinstance(settings.transitions, str):
        rows, warnings = _table_rows(Path(settings.transitions))
    else:
        warnings = []
        rows = [
            ([*map(clean, cells)], partial(error, ("transitions", index)))
            for index, cells in enumerate(settings.transitions)
        ]
    if not 0 < len(rows) <= MAX_TRANSITIONS:
        raise error(("transitions",), f"give from 1 to {MAX_TRANSITIONS:,} transitions.")
    transitions = [_transition(cells, at_row) for cells, at_row in rows]
    _check_graph(transitions, [at_row for _, at_row in rows])
    states = {each.source for each in transitions}
    for state in settings.start:
        if state not in states:
            raise error(("start",), f"there is no state '{state}'. {suggest(state, states)}")
    never_entered = states - {each.target for each in transitions}
    start = sorted(set(settings.start) or never_entered or states, key=natural_order)
    transitions.sort(key=lambda each: [*map(natural_order, (each.source, each.word, each.target))])
    process = Process(transitions, start, settings.words)
    return process, warnings + _unused_parts(process)


def _table_rows(path: Path) -> tuple[Rows, list[str]]:
    expected = [name for names in HEADERS.values() for name in names]
    table = read_table(path, expected, study_encoding(), limit=MAX_TRANSITIONS)
    columns = {}
    for role, names in HEADERS.items():
        candidates = table.named_like([role]) or table.named_like(names)
        if column := table.only_one(role, candidates, f"the header '{role}'"):
            columns[role] = column
        elif role != "label":
            raise table.lacks(role)
    table.refuse_unclear(columns.values())
    record_roles(path, columns.items())
    warnings = [
        f"The column '{column}' of {path} is not read. To label transitions by it, call it 'label'."
        for column in table.columns
        if column not in columns.values() and column not in table.unclear
    ]
    return [
        ([row[column] for column in columns.values()], partial(table.error, row))
        for row in table.rows
    ], warnings


def _transition(cells: list[str], error: Callable[[str], InputError]) -> Transition:
    if len(cells) not in (4, 5) or not all(cells[:4]):
        raise error("a transition is from, word, to and probability, and then perhaps a label.")
    source, word, target, written, *label = cells
    if " " in word:
        raise error(f"'{word}' is several words. Give each its own transition.")
    written = written.replace(",", ".")
    try:
        probability = float(Fraction(written) if "/" in written else written)
    except (ValueError, ZeroDivisionError, OverflowError):
        probability = math.nan
    if not 0 <= probability <= 1:
        raise error(f"the probability '{cells[3]}' should be from 0 to 1, such as 0.25 or 1/3.")
    return Transition(source, word, target, probability, *label)


def _check_graph(transitions: list[Transition], errors: list[Callable[[str], InputError]]) -> None:
    leaving: dict[str, list[float]] = {}
    for each in transitions:
        leaving.setdefault(each.source, []).append(each.probability)
    totals = {state: math.fsum(probabilities) for state, probabilities in leaving.items()}
    seen = set()
    for each, error in zip(transitions, errors, strict=True):
        if (key := (each.source, each.word, each.target)) in seen:
            raise error(f"'{each.word}' from '{each.source}' to '{each.target}' is listed twice.")
        seen.add(key)
        if each.target not in totals:
            raise error(
                f"the state '{each.target}' is a dead end, since no transition leaves it. "
                + suggest(each.target, totals)
            )
    for each, error in zip(transitions, errors, strict=True):
        if abs(totals[each.source] - 1) > ROUNDING:
            raise error(
                f"the probabilities of leaving the state '{each.source}' sum to "
                f"{totals[each.source]:.6g}, and not to 1. They may be fractions, such as 1/3."
            )


def _unused_parts(process: Process) -> list[str]:
    from scipy.sparse import coo_array, csgraph  # slow to import

    if unreached := [state for state in process.states if state not in process.reachable]:
        return [f"No walk of the process can reach the state '{unreached[0]}'."]
    numbers = {state: number for number, state in enumerate(process.states)}
    taken = [each for leaving in process.leaving.values() for each in leaving]
    ends = [numbers[each.source] for each in taken], [numbers[each.target] for each in taken]
    links = coo_array(([1] * len(taken), ends), shape=(len(numbers), len(numbers)))
    count, parts = csgraph.connected_components(links, connection="strong")
    left = {parts[a] for a, b in zip(*ends, strict=True) if parts[a] != parts[b]}
    if count - len(left) < 2:
        return []
    return [
        f"The process has {count - len(left)} parts that a walk can never leave, so each seed "
        "hears only one of them."
    ]
