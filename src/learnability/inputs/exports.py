"""What experiment software saves in place of a table: JSON, PCIbex's results, E-Prime's log."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from learnability.errors import InputError
from learnability.inputs.cells import Row, Table, too_many_rows
from learnability.inputs.headers import name_columns
from learnability.inputs.text import BrokenOffError, clean, count_lines, lines_of

_IBEX_COLUMNS = re.compile(r"# (Columns below this comment are|The lines below this comment are)")


def read_export(path: Path, text: str, limit: int) -> Table | None:
    """The table that such a file stands for, or None if the text is of no such kind."""
    start = text[:20_000].lstrip()
    if path.suffix.lower() in (".json", ".jsonl") or re.match(r'\[\s*[{\]]|\{\s*"', start):
        table, rows = Table(path, [], [], None, place="trial"), _json_rows(path, text)
    elif start.startswith("#") and _IBEX_COLUMNS.search(start):
        if count_lines(text) > 5 * limit:
            raise too_many_rows(path, limit)
        table, rows = Table(path, [], [], None), _ibex_rows(path, text)
    elif start.startswith("*** Header Start ***"):
        table, rows = Table(path, [], [], None), _eprime_rows(path, text)
    else:
        return None
    known: dict[str, str] = {}
    columns: dict[tuple[str, ...], list[str]] = {}
    for row in islice(rows, limit + 1):
        names = tuple(row.cells)
        if names not in columns:
            columns[names] = name_columns([clean(name) for name in names], known, table.unclear)
        cells = dict(zip(columns[names], row.cells.values(), strict=True))
        table.rows.append(Row(row.line, cells, row.part))
    if len(table.rows) > limit:
        raise too_many_rows(path, limit)
    if not table.rows:
        raise BrokenOffError(f"{path}: the file holds no trials.")
    return replace(table, columns=list(known.values()), parts_are_runs=True)


def _json_rows(path: Path, text: str) -> Iterator[Row]:
    """jsPsych saves a list of trials. JATOS exports one such list, or one trial, after another."""
    number, run = 0, 1
    for value in _json_values(path, text):
        if isinstance(value, dict) and isinstance(value.get("trials"), list):
            value = value["trials"]  # JSON.stringify(jsPsych.data.get())
        for trial in value if isinstance(value, list) else [value]:
            if not isinstance(trial, dict):
                raise InputError(f"{path}: this should be a list of trials, as jsPsych saves it.")
            number += 1
            yield Row(number, {name: _json_cell(cell) for name, cell in trial.items()}, run)
        if isinstance(value, list):
            run += 1


def _json_values(path: Path, text: str) -> Iterator[Any]:
    decoder, filled = json.JSONDecoder(), re.compile(r"[^\s\ufeff]")
    position = 0
    while start := filled.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            stops = error.msg.startswith("Unterminated") or "]" not in text[error.pos :]
            kind = BrokenOffError if stops and not position else InputError
            raise kind(f"{path}, line {error.lineno}: this is not JSON ({error.msg}).") from None
        except (RecursionError, ValueError):
            raise InputError(f"{path}: this JSON is too deep or too long to be trials.") from None
        yield value


def _json_cell(value: Any) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return clean(text.encode(errors="replace").decode())  # half an emoji is valid JSON


def _ibex_rows(path: Path, text: str) -> Iterator[Row]:
    """Numbered comments name the columns. Later ones rename the columns from their number on.

    Where lines alternate between formats, the comments describe `Line 1:`, `Line 2:` and so on.
    """
    formats: list[list[str]] = [[]]
    run = turn = 0
    for number, raw in enumerate(lines_of(text), start=1):
        line = raw.strip().rstrip(",")
        if line.startswith("# Results on"):
            run += 1
        elif _IBEX_COLUMNS.match(line):
            formats, turn = [[]], 0
        elif re.fullmatch(r"# Line ([2-9]|\d\d+):", line):
            formats.append([])
        elif column := re.fullmatch(r"#\s+(?:Col\. )?(\d{1,4})[.:] (.*?)\.?", line):
            formats[-1][int(column[1]) - 1 :] = [column[2]]
        elif line and not line.startswith("#"):
            names, cells = formats[turn % len(formats)], line.split(",")
            turn += 1
            if not len(names) - 1 <= len(cells) <= len(names) and names[-1:] != ["Comments"]:
                raise InputError(
                    f"{path}, line {number}: there are {len(cells)} cells, "
                    f"but the comments above name {len(names)} columns."
                )
            # Spaces keep a repeated name apart here, and `clean` takes them off again.
            keys = [name + " " * names[:index].count(name) for index, name in enumerate(names)]
            values = (clean(cell.replace("%2C", ",").replace("%0A", " ")) for cell in cells)
            yield Row(number, dict(zip(keys, values, strict=False)), run)


def _eprime_rows(path: Path, text: str) -> Iterator[Row]:
    """A row for each innermost frame, with the attributes of its block and session.

    A frame is logged when it ends, so a block comes after its trials, and the session comes last.
    """
    waiting: list[tuple[int, Row]] = []
    frame: dict[str, str] = {}
    level = start = 0
    run = 1
    for number, line in enumerate(map(clean, lines_of(text)), start=1):
        name, _, value = line.partition(":")
        if name == "Level" and value.strip().isdecimal():
            level = int(value[:6])
        elif line == "*** LogFrame Start ***":
            frame, start = {}, number
        elif line == "*** LogFrame End ***":
            inside = []
            while waiting and waiting[-1][0] > level:
                inside.append(waiting.pop()[1])
            rows = [replace(row, cells=frame | row.cells) for row in reversed(inside)]
            waiting += [(level, row) for row in rows or [Row(start, frame, run)]]
            frame = {}
            if level == 1:
                yield from (row for _, row in waiting)
                waiting, run = [], run + 1
        elif line and not line.startswith("***"):
            frame[name] = value.strip()
    if waiting:
        kind = BrokenOffError if run == 1 else InputError
        raise kind(f"{path}: this E-Prime log stops before the end of its session.")
