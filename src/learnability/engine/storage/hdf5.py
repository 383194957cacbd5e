"""The HDF5 container that checkpoints and results share. docs/provenance.md describes it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import h5py
import numpy as np
from h5py import h5a, h5d, h5o, h5p, h5s, h5t

from learnability.engine.storage.files import replacing
from learnability.errors import InputError

FORMAT_VERSION = 1

Arrays = dict[str, Any]
"""NumPy arrays by name. A list of arrays is stored as their stack, with no copy in memory."""

# HDF5 leaves a file's first bytes to its writer. A checksum there is checked before the library
# parses anything, since a damaged file can crash it.
_USER_BLOCK = 512
_PREFIX = b"learnability sha256 "
_JSON = ("settings", "packages", "stretches")

# A short run's files cost more than its training. h5py's low-level calls are several times quicker.
_TEXT, _SMALL_BYTES = h5py.string_dtype(), 2**20
_UNDATED, _IN_GROUPS = h5p.create(h5p.DATASET_CREATE), h5p.create(h5p.LINK_CREATE)
_UNDATED.set_obj_track_times(False)
_IN_GROUPS.set_create_intermediate_group(True)
_IN_GROUPS.set_char_encoding(h5t.CSET_UTF8)


class DamagedError(InputError):
    """A file is not as it was written."""


class NewerFormatError(InputError):
    """A file was written by a later release."""


@dataclass
class Record:
    """The contents of an HDF5 file: its attributes and its arrays."""

    attributes: dict[str, Any]
    arrays: Arrays


def write_record(path: Path, record: Record) -> None:
    """Through a Python file, so that HDF5 takes no lock and a full disk is an ordinary OSError."""
    with replacing(path) as temporary, temporary.open("wb+") as raw:
        _write(raw, record)
        block = _user_block(raw)
        raw.seek(0)
        raw.write(block)


def _write(raw: IO[bytes], record: Record) -> None:
    with h5py.File(raw, "w", userblock_size=_USER_BLOCK) as file:
        for name, value in {"format_version": FORMAT_VERSION, **record.attributes}.items():
            stored = json.dumps(value, sort_keys=True) if name in _JSON else value
            array = np.array(stored, _TEXT if isinstance(stored, str) else None)
            h5a.create(file.id, name.encode(), *_type_and_space(array)).write(array)
        for name, array in record.arrays.items():
            if isinstance(array, list) and len(array) * array[0].nbytes > _SMALL_BYTES:
                stack = file.create_dataset(name, (len(array), *array[0].shape), array[0].dtype)
                for index, layer in enumerate(array):
                    stack[index] = layer
                continue
            whole = np.asarray(array, order="C")
            whole = whole.astype(_TEXT) if whole.dtype.kind == "U" else whole
            made = h5d.create(file.id, name.encode(), *_type_and_space(whole), _UNDATED, _IN_GROUPS)
            made.write(h5s.ALL, h5s.ALL, whole)


def _type_and_space(array: np.ndarray) -> tuple[Any, Any]:
    return h5t.py_create(array.dtype, logical=True), h5s.create_simple(array.shape)


def read_record(path: Path) -> Record:
    with _opened(path) as file:
        return Record(_attributes(file), _arrays(file))


def read_arrays(path: Path, key: str) -> Arrays:
    """A file's arrays. One that was made from other settings, inputs or code is refused."""
    with _opened(path) as file:
        if file.attrs.get("key") != key:
            raise InputError(
                f"{path} was made with other settings, inputs or code than this run's. "
                "Run the same command again, and it will be remade."
            )
        return _arrays(file)


def read_attributes(path: Path) -> dict[str, Any]:
    with _opened(path) as file:
        return _attributes(file)


def read_key(path: Path) -> str:
    with _opened(path) as file:
        return file.attrs["key"]


def _user_block(raw: IO[bytes]) -> bytes:
    """The checksum of all that follows it, read a piece at a time."""
    raw.seek(_USER_BLOCK)
    checksum = hashlib.sha256()
    while piece := raw.read(2**20):
        checksum.update(piece)
    return (_PREFIX + checksum.hexdigest().encode() + b"\n").ljust(_USER_BLOCK, b"\0")


@contextmanager
def _opened(path: Path) -> Iterator[h5py.File]:
    try:
        with path.open("rb") as raw:
            if raw.read(_USER_BLOCK) != _user_block(raw):
                raise DamagedError(f"{path} is damaged: its checksum does not match its contents.")
            with h5py.File(raw, "r") as file:
                if (version := file.attrs["format_version"]) > FORMAT_VERSION:
                    raise NewerFormatError(
                        f"{path} has format version {version}, but this release reads only up to "
                        f"{FORMAT_VERSION}. Upgrade learnability."
                    )
                yield file
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None


def _arrays(file: h5py.File) -> Arrays:
    names: list[bytes] = []
    h5o.visit(file.id, names.append)
    arrays = {}
    for name in names:
        if isinstance(item := h5o.open(file.id, name), h5d.DatasetID):
            array = np.empty(item.shape, item.dtype)
            item.read(h5s.ALL, h5s.ALL, array)
            is_text = array.dtype == object
            arrays[name.decode()] = np.asarray(file[name].asstr()[()], str) if is_text else array
    return arrays


def _attributes(file: h5py.File) -> dict[str, Any]:
    values = {k: v.item() if isinstance(v, np.generic) else v for k, v in file.attrs.items()}
    return {name: json.loads(value) if name in _JSON else value for name, value in values.items()}
