"""Finding a lab's own recordings, which have a file for each word or sentence."""

import hashlib
import re
from pathlib import Path

from learnability.errors import InputError
from learnability.inputs.text import clean

SPEAKERS = ("adult", "child")
FORMATS = (".wav", ".mp3", ".ogg", ".flac", ".m4a")


def clip_name(speaker: str, words: str) -> str:
    """A name that ignores case, and whether spaces, hyphens or underscores part the words."""
    return f"{speaker}/{clean(re.sub('[-_]', ' ', words))}".casefold()


def find_recordings(folder: Path) -> dict[str, dict[str, str]]:
    """For a study of verbs, which has a folder for each speaker."""
    found: dict[str, dict[str, str]] = {}
    for path in sorted(folder.glob("*/[!.]*")):
        if path.parent.name.casefold() not in SPEAKERS or path.suffix.lower() not in FORMATS:
            continue
        name = clip_name(path.parent.name, path.stem)
        if name in found:
            raise InputError(f"{path}: {found[name]['path']} has the same words. Keep one.")
        found[name] = described(path)
    if not found:
        raise InputError(
            f"{folder}: there are no recordings here. Put them in the folders adult/ and child/, "
            f"as {', '.join(FORMATS)} files."
        )
    return found


def find_word_recordings(folder: Path, words: list[str]) -> dict[str, dict[str, str]]:
    """For a study of sequences. A file's case matters only if two words differ only in that."""
    files = {clean(path.stem): path for path in sorted(folder.glob("[!.]*.[wW][aA][vV]"))}
    any_case = {name.casefold(): path for name, path in files.items()}
    is_clear = len({word.casefold() for word in words}) == len(words)
    paths = {
        word: files.get(word) or (any_case.get(word.casefold()) if is_clear else None)
        for word in words
    }
    if missing := [word for word, path in paths.items() if not path]:
        raise InputError(f"{folder}: there is no .wav file for {', '.join(missing)}.")
    return {word: described(path) for word, path in paths.items() if path}


def described(path: Path) -> dict[str, str]:
    """A file's `path` and `sha256`, so that an edit to it rebuilds the site."""
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    if not path.stat().st_size:
        raise InputError(f"{path}: the file is empty.")
    return {"path": path.as_posix(), "sha256": digest}
