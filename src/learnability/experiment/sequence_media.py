"""The sound or picture of each word in a study of sequences, as the site's pages need them."""

import base64
import io
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from scipy import signal
from scipy.io import wavfile

from learnability.errors import InputError
from learnability.experiment import syllables, voices
from learnability.experiment.sequence_design import SessionPlan
from learnability.notes import warn


def copy_pictures(design: SessionPlan, site: Path) -> list[str]:
    """Each word's address in the site. It does not give the word away."""
    (site / "pictures").mkdir(exist_ok=True)
    addresses = []
    for stimulus in (design.stimuli[word] for word in design.words):
        addresses.append(f"pictures/{stimulus.sha256[:16]}{Path(stimulus.path).suffix.lower()}")
        shutil.copyfile(stimulus.path, site / addresses[-1])
    return addresses


def make_sounds(name: str, design: SessionPlan, sample: list[int], site: Path) -> dict[str, Any]:
    """Each word as a WAV file in base 64. The words of `sample` are saved for the lab to hear."""
    settings = design.settings
    rate, sounds = _as_given(name, design) if design.has_files else _equalised(name, design, site)
    channels = sounds[0].shape[1]

    def silence(milliseconds: int) -> np.ndarray:
        return np.zeros((round(rate * milliseconds / 1000), channels), np.float32)

    parts = [np.concatenate([sound, silence(settings.word_gap_ms)]) for sound in sounds]
    parts.append(silence(settings.pause_ms))
    wavfile.write(site / "audio/sample.wav", rate, np.concatenate([parts[word] for word in sample]))
    return {"rate": rate, "channels": channels, "sounds": [_in_base_64(s, rate) for s in sounds]}


def _in_base_64(sound: np.ndarray, rate: int) -> str:
    wavfile.write(file := io.BytesIO(), rate, sound)
    return base64.b64encode(file.getvalue()).decode()


def _as_given(name: str, design: SessionPlan) -> tuple[int, list[np.ndarray]]:
    """The user's own samples. A stream has one rate, so files that have a lower one are raised."""
    import soundfile

    own = [design.stimuli[word] for word in design.words]
    rate, channels = max(each.rate for each in own), max(each.channels for each in own)
    if lower := [Path(each.path).name for each in own if each.rate != rate]:
        warn(name, f"{', '.join(lower)} will be resampled to {rate:,} Hz, the others' rate.")
    sounds = []
    for each in own:
        samples, _ = soundfile.read(each.path, dtype="float32", always_2d=True)
        samples = signal.resample_poly(samples, rate, each.rate).astype(np.float32)
        sounds.append(np.repeat(samples, channels // each.channels, axis=1))
    return rate, sounds


def _equalised(name: str, design: SessionPlan, site: Path) -> tuple[int, list[np.ndarray]]:
    """Recordings or synthesised speech, brought to one length and level."""
    settings = design.settings
    if design.recordings:
        paths = {word: each["path"] for word, each in design.recordings.items()}
        raw = {word: syllables.recorded(Path(path), path) for word, path in paths.items()}
    else:
        spoken = {word: settings.pronunciations.get(word, word) for word in design.words}
        voices.announce(name, spoken, settings.voice, site, are_syllables=True)
        raw = {
            w: syllables.synthesised(text, settings.voice, settings.word_ms, site)
            for w, text in spoken.items()
        }
    first: dict[bytes, str] = {}
    for word, samples in raw.items():
        if (other := first.setdefault(samples.tobytes(), word)) != word:
            raise InputError(
                f"{name}: '{other}' and '{word}' sound the same. Respell one under "
                "experiment.pronunciations, or record them."
            )
    made = syllables.equalised(raw, settings.word_ms).values()
    return syllables.RATE, [samples[:, None] / np.float32(2**15) for samples in made]
