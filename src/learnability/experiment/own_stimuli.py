"""The table of `experiment.stimuli`: each word's picture or sound, and the key that answers it."""

from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from learnability.errors import InputError
from learnability.experiment.recordings import described
from learnability.inputs.cells import Row, Table
from learnability.inputs.roles import record_roles, study_encoding
from learnability.inputs.tables import read_table

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg")
SOUNDS = (".wav", ".flac", ".ogg", ".mp3", ".aif", ".aiff")
MAX_WORDS, MAX_SECONDS = 1_000, 30
LOWEST_RATE, HIGHEST_RATE = 8_000, 96_000
"""The sample rates that every browser must be able to play."""
_NAMED_KEYS = {"space": " "} | {
    name: f"arrow{side}"
    for side in ("left", "right", "up", "down")
    for name in (side, f"arrow{side}")
}
_HOME_ROWS = ("fj", "dfjk", "sdfjkl", "asdfghjkl", "qwertyuiopasdfghjklzxcvbnm")


@dataclass(frozen=True)
class Stimulus:
    path: str = ""
    """Empty if the table gives only keys."""
    sha256: str = ""
    key: str = ""
    """As browsers name it."""
    frames: int = 0
    """The length of a sound, in samples of each channel. The rest is 0 for a picture too."""
    rate: int = 0
    channels: int = 0


def read_stimuli(path: Path) -> dict[str, Stimulus]:
    """Each word's stimulus, in the table's order. Every file is opened, to see that it can be."""
    table = read_table(path, ["word"], study_encoding())
    words, keys = table.require("word"), table.find("key")
    files = table.find("file") if keys else table.require("file")
    record_roles(path, [("word", words), ("file", files), ("key", keys)])
    if len(table.rows) > MAX_WORDS:
        raise table.error(None, f"the table is over the limit of {MAX_WORDS:,} words.")
    has_keys = any(row[keys] for row in table.rows)
    stimuli: dict[str, Stimulus] = {}
    owners: dict[tuple[str, str], str] = {}
    for row in table.rows:
        word, stimulus = table.text(row, words), Stimulus()
        if word in stimuli:
            raise table.error(row, f"'{word}' is already in the table.")
        if files:
            file = path.parent / table.text(row, files).replace("\\", "/")
            try:
                stimulus = _opened(file)
            except InputError as error:
                raise table.error(row, str(error)) from None
        if keys and has_keys:
            stimulus = replace(stimulus, key=_key(table, row, keys))
        if any(bool(other.rate) != bool(stimulus.rate) for other in stimuli.values()):
            raise table.error(row, "the files must be all pictures, or all sounds.")
        unique = {
            "key": stimulus.key,
            "file name": Path(stimulus.path).name.casefold(),
            "picture or sound": stimulus.sha256,
        }
        for what, value in unique.items():
            if value and (other := owners.setdefault((what, value), word)) != word:
                raise table.error(row, f"'{word}' has the same {what} as '{other}'.")
        stimuli[word] = stimulus
    return stimuli


def by_file_name(stimuli: dict[str, Stimulus]) -> dict[str, str]:
    """Each word, by its file's name in lower case and without a folder."""
    return {Path(own.path).name.casefold(): word for word, own in stimuli.items() if own.path}


def default_keys(words: list[str]) -> dict[str, str]:
    """Letters from left to right, on the home row if that has enough. Empty if 26 are too few."""
    row = next((row for row in _HOME_ROWS if len(row) >= len(words)), "")
    return dict(zip(words, row, strict=False))


def _key(table: Table, row: Row, column: str) -> str:
    key = table.text(row, column).lower()
    if len(key) > 1 and key not in _NAMED_KEYS:
        raise table.error(
            row, f"the key '{key}' should be one character, or space, left, right, up or down."
        )
    return _NAMED_KEYS.get(key, key)


def _opened(file: Path) -> Stimulus:
    suffix = file.suffix.lower()
    if suffix not in PICTURES + SOUNDS:
        raise InputError(f"'{file.name}' should end in one of {', '.join(PICTURES + SOUNDS)}.")
    found = described(file)
    stimulus = Stimulus(found["path"], found["sha256"])
    if suffix in SOUNDS:
        return _with_sound(stimulus)
    _check_picture(file)
    return stimulus


def _with_sound(stimulus: Stimulus) -> Stimulus:
    import soundfile

    path = stimulus.path
    try:
        with soundfile.SoundFile(path) as sound:
            rate = sound.samplerate
            if sound.frames > MAX_SECONDS * rate:
                raise InputError(f"{path}: it is over the limit of {MAX_SECONDS} seconds.")
            frames, channels = sound.read(dtype="float32", always_2d=True).shape
    except soundfile.LibsndfileError as error:
        cause = error.error_string.rstrip(".")
        raise InputError(f"{path}: this is not a sound that can be read ({cause}).") from None
    if not frames:
        raise InputError(f"{path}: there is no sound in it.")
    if channels > 2 or not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise InputError(
            f"{path}: it has {channels} channels at {rate:,} Hz. Save it in mono or stereo, at "
            f"{LOWEST_RATE:,} to {HIGHEST_RATE:,} Hz."
        )
    return replace(stimulus, frames=frames, rate=rate, channels=channels)


def _check_picture(file: Path) -> None:
    from PIL import Image

    try:
        if file.suffix.lower() != ".svg":
            with Image.open(file, formats=["PNG", "JPEG", "GIF", "WEBP", "BMP"]) as picture:
                picture.load()
        elif ElementTree.parse(file).getroot().tag != "{http://www.w3.org/2000/svg}svg":
            raise ValueError("browsers need an <svg> element with its xmlns")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{file}: this is not a picture that can be read ({error}).") from None
