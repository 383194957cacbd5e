"""Finding the files of trials, and reading each as a table."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from learnability.errors import InputError
from learnability.inputs import jatos, spss
from learnability.inputs.cells import MAX_ROWS, Row, Table, too_many_rows
from learnability.inputs.roles import study_encoding
from learnability.inputs.tables import WORKBOOKS, read_table
from learnability.inputs.text import (
    BrokenOffError,
    clean,
    count_lines,
    lines_of,
    read_text,
    squeeze,
)
from learnability.people.reading.prepare import dropped_participants, prepared
from learnability.people.reading.stimulus_files import WordsOfFiles, with_words

MAX_FILES = 20_000
SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", *WORKBOOKS, *spss.SUFFIXES)


class TrialFile(NamedTuple):
    """One file of people's trials, once it has been read and prepared."""

    path: Path
    table: Table | None
    """None if there are no rows to read."""
    left_out: dict[str, str]
    """The reason for each participant who is not in the table, or for the file itself."""


def read_files(
    folder_or_file: Path,
    expected: list[str],
    prepare: str | None,
    participant: str | None,
    words_of_files: WordsOfFiles | None = None,
    may_be_streams: bool = False,
) -> list[TrialFile]:
    """Each file, as `prepare` returns it. `participant` is that column's name, if it was given.

    In a folder, a file that was broken off is only listed, and so are notes beside the data.
    """
    paths, files = list_files(folder_or_file), []
    only_text = all(path.suffix.lower() == ".txt" for path in paths)
    for path in paths:
        may_be_notes = path.suffix.lower() == ".txt" and not only_text
        try:
            stream = _read_stream(path, expected) if may_be_streams and not may_be_notes else None
            table = stream or read_trials(path, expected)
        except InputError as error:
            is_broken = isinstance(error, BrokenOffError)
            if not (may_be_notes or (is_broken and folder_or_file.is_dir())):
                raise
            cause = str(error).removeprefix(str(path)).lstrip(",: ").rstrip(".")
            what = "is empty or broken off" if is_broken else "is not read"
            files.append(TrialFile(path, None, {path.stem: f"the file {what} ({cause})"}))
            continue
        left_out = {}
        if prepare:
            before, table = table, prepared(table, prepare)
            dropped = dropped_participants(before, table, prepare, participant)
            left_out = dict.fromkeys(dropped, "judgments.prepare dropped all their rows")
        if words_of_files:
            table = with_words(table, words_of_files)
        files.append(TrialFile(path, table if table.rows else None, left_out))
    return files


def list_files(path: Path) -> list[Path]:
    """The file itself, or a folder's data files, without hidden files and Excel's locks."""
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.iterdir()
        if (file.suffix.lower() in SUFFIXES or jatos.is_archive(file))
        and not file.name.startswith((".", "~$"))
    )
    if unpacked := sorted(path.glob(jatos.DATA_FILES)):
        files = [file for file in files if file.name != "metadata.json"] + unpacked
    if not files:
        raise InputError(f"{path}: the folder has no {', '.join(SUFFIXES)} file.")
    if len(files) > MAX_FILES:
        raise InputError(f"{path}: {len(files):,} files are over the limit of {MAX_FILES:,}.")
    return files


def read_trials(path: Path, expected: Iterable[str]) -> Table:
    """A file as a table. Any of the `expected` names marks its header."""
    if jatos.is_archive(path):
        return jatos.read_archive(path)
    return read_table(path, expected, study_encoding(), row_names=())


def _read_stream(path: Path, expected: list[str]) -> Table | None:
    """A word or string on each line, with no header. None if the file is of another kind."""
    if path.suffix.lower() not in (".txt", ".csv"):
        return None
    text = read_text(path, study_encoding())
    if re.search(r'[,;|":]|\S[ \t]*\t[ \t]*\S', text):
        return None
    if count_lines(text) > MAX_ROWS:
        raise too_many_rows(path, MAX_ROWS)
    lines = [(n, clean(line)) for n, line in enumerate(lines_of(text), start=1) if line.strip()]
    headers = set(map(squeeze, expected))
    if not lines or any(squeeze(word) in headers for _, line in lines[:5] for word in line.split()):
        return None
    column = "string" if any(" " in line for _, line in lines) else "word"
    return Table(path, [column], [Row(n, {column: line}) for n, line in lines], header_line=None)
