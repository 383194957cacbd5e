"""Asking eSpeak NG which voice a language has, and how that voice will say a word."""

import html
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from learnability.engine.storage.tidy import write_tidy
from learnability.experiment.programs import run
from learnability.notes import log, warn

_NUCLEUS = re.compile("[aeiouyæøœɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻäãõ\u0329]")
"""A vowel, or the mark under a syllabic consonant."""
_ADVICE = "Respell it, as letters or as phonemes such as [[vi:]], or give recordings."


@dataclass(frozen=True)
class Pronunciation:
    ipa: str
    syllables: int


def voice_file(voice: str) -> str:
    """eSpeak adds a variant such as +f5 only to a voice's file name: `gmw/en`, and not `en-gb`."""
    rows = [line.split() for line in run("espeak-ng", [f"--voices={voice}"]).splitlines()[1:]]
    own = [row for row in rows if not row[4].startswith(("mb/", "!v/"))]
    exact = [row for row in own if row[1] == voice.lower()]
    return (exact or own)[0][4] if own else voice


def on_level_pitch(spoken: str) -> str:
    """As SSML. Without the spaces, eSpeak reads out a tag that follows phonemes."""
    return f'<speak><prosody range="0"> {html.escape(spoken, quote=False)} </prosody></speak>'


def pronounce(spoken: str, voice: str) -> Pronunciation:
    arguments = ["-v", voice, "-q", "--ipa", "--sep=_", "-m", "-b", "1", "--stdin"]
    said = run("espeak-ng", arguments, text=on_level_pitch(spoken))
    said = " ".join(re.sub(r"\([\w-]+\)", "", said).split())  # (en) marks a change of language
    sounds = re.split("[_ ]", said)
    return Pronunciation(said.replace("_", ""), sum(bool(_NUCLEUS.search(s)) for s in sounds))


def announce(
    study: str, spellings: Mapping[str, str], voice: str, site: Path, *, are_syllables: bool
) -> None:
    """Print and save each word's IPA, and warn of any that will not sound as it was meant to."""
    import pandas as pd

    said = {word: pronounce(spoken, voice) for word, spoken in spellings.items()}
    rows = [(word, spellings[word], each.ipa, each.syllables) for word, each in said.items()]
    table = pd.DataFrame(rows, columns=["word", "spelling", "ipa", "syllables"])
    write_tidy(site / "audio/pronunciations.csv", table)
    listed = ", ".join(f"{word} /{each.ipa}/" for word, each in said.items())
    log.warning("%s: the voice '%s' says %s.", study, voice, listed)
    spelt_out = [w for w in said if " " in said[w].ipa or _is_unreadable(spellings[w], voice)]
    spelt_out = [word for word in spelt_out if " " not in spellings[word]]
    for word in spelt_out:
        warn(study, f"the voice will spell out '{word}', as /{said[word].ipa}/. {_ADVICE}")
    longer = [f"'{w}' has {each.syllables}" for w, each in said.items() if each.syllables != 1]
    if are_syllables and longer:
        warn(
            study,
            f"some words are not one syllable as spoken ({', '.join(longer)}). Each is fitted into "
            "experiment.word_ms all the same, so listen to audio/sample.wav.",
        )


def _is_unreadable(spoken: str, voice: str) -> bool:
    """An English voice names other scripts' letters one by one, and any voice reads out digits."""
    if spoken.startswith("[["):
        return False
    is_foreign = any(c.isalpha() and "LATIN" not in unicodedata.name(c, "") for c in spoken)
    return (is_foreign and voice.startswith("en")) or any(map(str.isdigit, spoken))
