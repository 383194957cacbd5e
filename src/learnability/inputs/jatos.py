"""JATOS's archive of results, which has a file for each run of each component."""

import zipfile
from pathlib import Path, PurePosixPath

from learnability.errors import InputError
from learnability.inputs.cells import MAX_ROWS, Table
from learnability.inputs.exports import read_export

DATA_FILES = "study_result_*/comp-result_*/data.txt"
MAX_BYTES = 500_000_000


def is_archive(path: Path) -> bool:
    """Whether a file is JATOS's archive, and not another zip file such as a backup."""
    if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return bool(_data(archive))
    return path.suffix.lower() == ".jrzip"


def read_archive(path: Path) -> Table:
    """The trials of all the runs in an archive, as one table with a part for each run."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = _data(archive)
            if sum(member.file_size for member in members) > MAX_BYTES:
                raise InputError(f"{path}: the results are over the limit of {MAX_BYTES:,} bytes.")
            text = "\n".join(archive.read(member).decode() for member in members)
    except (zipfile.BadZipFile, UnicodeDecodeError, OSError) as error:
        raise InputError(f"{path}: this is not a sound archive from JATOS ({error}).") from None
    if table := read_export(path, text, MAX_ROWS):
        return table
    raise InputError(f"{path}: it holds no results in JSON. Unpack it, and name the folder.")


def _data(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [each for each in archive.infolist() if PurePosixPath(each.filename).match(DATA_FILES)]
