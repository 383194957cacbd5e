"""The sound of each word in a stream. All have one length and level, and no silence at their ends.

A word sounds the same wherever it falls, so nothing in the sound marks where a string begins.
"""

import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy import signal
from scipy.io import wavfile

from learnability.errors import InputError
from learnability.experiment.programs import run
from learnability.experiment.voices import on_level_pitch

RATE = 16_000
LEVEL = 0.1
"""The root mean square, where full scale is 1."""
MOST_STRETCH = 2.0
_SILENCE = 0.05
"""Of a word's loudest 5 ms."""
_FRAME, _EDGE = RATE // 40, RATE // 500


def synthesised(spoken: str, voice: str, milliseconds: int, folder: Path) -> np.ndarray:
    """On a level pitch, and at the pace that needs the least stretching."""
    text, pace = on_level_pitch(spoken), 175
    for _ in range(2):
        run(
            "espeak-ng",
            ["-v", voice, "-s", str(pace), "-m", "-z", "-b", "1", "--stdin", "-w", "word.wav"],
            folder,
            text,
        )
        samples = recorded(folder / "word.wav", f"The synthesised word '{spoken}'")
        pace = int(np.clip(pace * len(samples) / (RATE * milliseconds / 1000), 80, 400))
    (folder / "word.wav").unlink()
    return samples


def recorded(path: Path, name: str) -> np.ndarray:
    """One channel at our rate, without the silence before and after."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about tags that editors add
            rate, samples = wavfile.read(path)
    except (ValueError, EOFError) as error:
        raise InputError(f"{name}: this is not a WAV file that can be read ({error}).") from None
    samples = samples.astype(float).mean(axis=1) if samples.ndim > 1 else samples.astype(float)
    if not (len(samples) and np.ptp(samples)):
        raise InputError(f"{name}: there is no sound in it.")
    samples = signal.resample_poly(samples - samples.mean(), RATE, rate)
    loudness = np.convolve(samples**2, np.ones(RATE // 200), "same") ** 0.5
    heard = np.flatnonzero(loudness > _SILENCE * loudness.max())
    return samples[heard[0] : heard[-1] + 1]


def equalised(words: Mapping[str, np.ndarray], milliseconds: int) -> dict[str, np.ndarray]:
    """As 16-bit samples. If one word would clip, all are made quieter."""
    size, made = RATE * milliseconds // 1000, {}
    for word, samples in words.items():
        if not 1 / MOST_STRETCH <= size / len(samples) <= MOST_STRETCH:
            raise InputError(
                f"The word '{word}' lasts {1000 * len(samples) // RATE} ms, which is too far from "
                f"experiment.word_ms ({milliseconds}). Change one, to within a factor of 2."
            )
        own = _stretched(samples, size)
        own[:_EDGE] *= np.linspace(0, 1, _EDGE)  # so that joins do not click
        own[-_EDGE:] *= np.linspace(1, 0, _EDGE)
        made[word] = own * LEVEL / np.sqrt((own**2).mean())
    peak = max(1, *(np.abs(own).max() for own in made.values()))
    return {word: (32767 * own / peak).round().astype("<i2") for word, own in made.items()}


def _stretched(samples: np.ndarray, size: int) -> np.ndarray:
    """At the same pitch, by overlapping frames that match (Verhelst & Roelands, 1993)."""
    hop, window = _FRAME // 2, signal.windows.hann(_FRAME + 2)[1:-1]
    samples = np.pad(samples, (0, max(0, _FRAME - len(samples))))
    frames = np.lib.stride_tricks.sliding_window_view(samples, _FRAME)
    places = np.linspace(0, size - _FRAME, -(-(size - _FRAME) // hop) + 1).astype(int)
    total, weights, source, before = np.zeros(size), np.zeros(size), 0, 0
    for place in places:
        natural = frames[min(source + place - before, len(frames) - 1)]
        wanted = place * (len(frames) - 1) // (size - _FRAME)
        first = max(0, wanted - hop // 2)
        source = (
            first + int((frames[first : wanted + hop // 2 + 1] @ natural).argmax()) if place else 0
        )
        total[place : place + _FRAME] += window * frames[source]
        weights[place : place + _FRAME] += window
        before = place
    return total / weights
