"""Sharing numba's compiled code among jobs that may start at the same moment.

numba's own cache folder is not safe with several writers, and runs a damaged file unchecked. So
each job has a private one, filled from a zip file (whose checksums are verified) and published
whole. The zip's name holds a hash of all the learners' sources.
"""

import logging
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from learnability.engine.storage.files import replacing
from learnability.engine.storage.provenance import code_hash
from learnability.engine.storage.receipts import STATE
from learnability.errors import InputError

FOLDER = "LEARNABILITY_COMPILED"
"""A variable that names a folder for the zip files, so that several projects can share them."""

log = logging.getLogger(__name__)


@contextmanager
def shared_cache(name: str) -> Iterator[Callable[[], None]]:
    """Enter before importing a learner. Gives a function that publishes newly compiled code."""
    shared_folder = Path(os.environ.get(FOLDER) or STATE / "numba")
    archive = shared_folder / f"{name}-{code_hash('learners/**/*.py')[:16]}.zip"
    with tempfile.TemporaryDirectory(prefix="learnability-") as private:
        os.environ["NUMBA_CACHE_DIR"] = private
        if numba := sys.modules.get("numba"):  # in a fork of the warm process
            numba.config.reload_config()
        folder = Path(private)
        if _is_sound(archive):
            shutil.unpack_archive(archive, folder)
        known = _files(folder)

        def publish() -> None:
            nonlocal known
            if (files := _files(folder)) != known:
                known = files
                with (
                    suppress(InputError),  # only an economy: the job can go on without it
                    replacing(archive) as temporary,
                    zipfile.ZipFile(temporary, "w") as shared,
                ):
                    for path in files:
                        shared.write(path, path.relative_to(folder))

        yield publish


def _is_sound(archive: Path) -> bool:
    try:
        with zipfile.ZipFile(archive) as shared:
            fault = shared.testzip()
    except FileNotFoundError:
        return False
    except Exception as error:  # zipfile raises many kinds, by where the damage lies
        fault = str(error)
    if fault is not None:
        log.warning("Warning: %s is damaged (%s). Compiling afresh.", archive, fault)
    return fault is None


def _files(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.nb[ic]")}
