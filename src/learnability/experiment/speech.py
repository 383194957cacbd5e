"""Sound for every word and sentence: a lab's recordings, or else eSpeak NG's speech."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from learnability.errors import InputError
from learnability.experiment.materials import Materials
from learnability.experiment.programs import run
from learnability.experiment.recordings import clip_name
from learnability.experiment.voices import voice_file

# The adult is a man. The child has the highest pitch, and the raised formants of eSpeak's
# variant f5, as from a short vocal tract. Both speak at one pace, to take the same time.
VARIANTS = {"adult": ("m3", 40), "child": ("f5", 99)}
WORDS_A_MINUTE, WORD_GAP = 135, 6

Utterance = tuple[str, str]
"""A speaker, and the words said."""
Speech = dict[str, dict[str, list[str]]]
"""The files to play in turn, by speaker and then by words."""


def synthesise(
    utterances: Iterable[Utterance], materials: Materials, voice: str, site: Path
) -> Speech:
    speech: Speech = {}
    voice = voice_file(voice)
    for number, (speaker, words) in enumerate(utterances):
        file = f"audio/{speaker}-{number}.wav"
        variant, pitch = VARIANTS[speaker]
        manner = f"-v {voice}+{variant} -p {pitch} -s {WORDS_A_MINUTE} -g {WORD_GAP}"
        text = " ".join(materials.pronunciations[word] for word in words.split())
        run("espeak-ng", [*manner.split(), "-z", "-b", "1", "--stdin", "-w", file], site, text)
        speech.setdefault(speaker, {})[words] = [file]
    return speech


def choose_recordings(
    utterances: Iterable[Utterance], materials: Materials
) -> dict[Utterance, list[str]]:
    """The names of the recordings to play: of a whole sentence, or else of each of its words."""
    chosen = {}
    for speaker, words in utterances:
        whole = clip_name(speaker, words)
        parts = [clip_name(speaker, word) for word in words.split()]
        chosen[speaker, words] = [whole] if whole in materials.recordings else parts
    missing = sorted(
        {name for names in chosen.values() for name in names} - {*materials.recordings}
    )
    if missing:
        raise InputError(
            f"`experiment.recordings` has no file for {', '.join(missing)}. Each speaker needs "
            "a file for each word, or for each whole sentence; the adult also says single words."
        )
    return chosen


def copy_recordings(utterances: Iterable[Utterance], materials: Materials, site: Path) -> Speech:
    speech: Speech = {}
    for (speaker, words), names in choose_recordings(utterances, materials).items():
        files = speech.setdefault(speaker, {})[words] = []
        for recording in (materials.recordings[name] for name in names):
            source = Path(recording["path"])
            files.append(f"audio/{recording['sha256'][:16]}{source.suffix.lower()}")
            shutil.copyfile(source, site / files[-1])
    return speech
