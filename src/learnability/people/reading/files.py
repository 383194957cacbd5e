"""Finding the files of trials, and reading each as a table."""

from collections.abc import Iterable
from pathlib import Path

from learnability.errors import InputError
from learnability.inputs import jatos, spss
from learnability.inputs.cells import Table
from learnability.inputs.roles import study_encoding
from learnability.inputs.tables import WORKBOOKS, read_table

MAX_FILES = 20_000
SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", *WORKBOOKS, *spss.SUFFIXES)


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
    if jatos.is_archive(path):
        return jatos.read_archive(path)
    return read_table(path, expected, study_encoding(), row_names=())
