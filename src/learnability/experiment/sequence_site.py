"""What the site holds for a study of sequences: the sounds, the slots and the assignment sheet."""

import base64
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import wavfile

from learnability.engine.storage.tidy import write_tidy
from learnability.errors import InputError
from learnability.experiment import sequence_trials, syllables
from learnability.experiment.sequence_design import Design
from learnability.experiment.speech import voice_warning
from learnability.notes import warn
from learnability.sequences.language.conditions import Condition

SAMPLE_WORDS = 120
_SHOWN = {"exposure", "question", "points", "word_ms", "pause_ms", "gap_ms", "completion_url"}


def fill_site(name: str, design: Design, conditions: list[Condition], site: Path) -> dict[str, Any]:
    """Write a sample of the sound, and the sheet, into `site`. Give what its pages need to know."""
    settings = design.settings
    slots = {
        slot: sequence_trials.plan(design, *given)
        for slot, given in enumerate(sequence_trials.assignment(design, conditions), start=1)
    }
    sheet = [(slot, "", own["condition"], own["seed"]) for slot, own in slots.items()]
    write_tidy(
        site / "assignment.csv",
        pd.DataFrame(sheet, columns=["slot", "participant", "condition", "seed"]),
    )
    sounds = _sounds(name, design, site) if settings.exposure == "spoken" else []
    if sounds:
        parts = [*sounds, np.zeros(syllables.RATE * settings.pause_ms // 1000, "<i2")]
        start = slots[1]["parts"][0]["blocks"][0]["words"][:SAMPLE_WORDS]
        wavfile.write(
            site / "audio/sample.wav", syllables.RATE, np.concatenate([parts[w] for w in start])
        )
    warn(name, design.note)
    return {
        "name": name,
        "kind": "sequences",
        **settings.model_dump(include=_SHOWN),
        "texts": design.texts,
        "words": design.words,
        "rate": syllables.RATE,
        "sounds": [base64.b64encode(samples.tobytes()).decode() for samples in sounds],
        "slots": slots,
    }


def _sounds(name: str, design: Design, site: Path) -> list[np.ndarray]:
    settings = design.settings
    if design.recordings:
        paths = {word: each["path"] for word, each in design.recordings.items()}
        raw = {word: syllables.recorded(Path(path), path) for word, path in paths.items()}
    else:
        spoken = {word: settings.pronunciations.get(word, word) for word in design.words}
        warn(name, voice_warning(spoken, settings.voice))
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
    return list(syllables.equalised(raw, settings.word_ms).values())
