"""Matching what a file calls a verb, string or condition to what the study calls it."""

import re
from collections.abc import Iterable
from html import unescape
from urllib.parse import unquote

from learnability.errors import suggest
from learnability.inputs.cells import Row, Table, label
from learnability.inputs.text import clean

_RECORDING = re.compile(
    r"""(?i)([^/\\"'<>=\[]+)\.(wav|mp3|ogg|oga|m4a|aac|flac|aiff?|opus|webm|mp4|png|jpe?g|gif|bmp|svg)\b"""
)


def recordings(text: str) -> list[str]:
    """The names of the sounds or pictures in a cell: 'audio/kamoli.wav' has kamoli."""
    return [unquote(found[0]) for found in _RECORDING.findall(text)] if len(text) < 2000 else []


def without_markup(text: str) -> str:
    """What a cell shows: '<p>ka mo</p>' shows 'ka mo', 'audio/ka.wav' ka, and '3.0' shows 3."""
    files = recordings(text)
    shown = files[0] if len(files) == 1 else clean(re.sub(r"</?[a-zA-Z][^<>]*>", " ", text))
    return re.sub(r"^(\d+)[.,]0+$", r"\1", shown)


def bare_words(text: str) -> list[str]:
    """The words without case, markup or punctuation: '<p>Pel-wadim</p>' has pel and wadim."""
    return re.sub(r"<[^<>]*>|[\s_,-]+|\.$", " ", unescape(text)).casefold().split()


class Names:
    """The study's own names for something, found in spite of case, markup and spacing."""

    def __init__(self, what: str, names: Iterable[str]) -> None:
        self.what, self.names = what, set(names)
        self.alike: dict[tuple[int, str], set[str]] = {}
        for name in self.names:
            for key in self._keys(name):
                self.alike.setdefault(key, set()).add(name)

    @staticmethod
    def _keys(text: str) -> list[tuple[int, str]]:
        """Ever looser spellings: 'Pel wadim rud', '<p>pel-wadim-rud</p>', 'PELWADIMRUD'."""
        words = bare_words(text)
        return list(enumerate([label(text), " ".join(words), "".join(words)]))

    def find(self, text: str) -> str | None:
        """The one name that a cell spells, or None if there is none or it could be several."""
        if text in self.names:
            return text
        for key in self._keys(text):
            if len(found := self.alike.get(key, set())) == 1:
                return next(iter(found))
        files = recordings(text)
        return self.find(files[0]) if len(files) == 1 else None

    def match(self, table: Table, row: Row, text: str, advice: str = "") -> str:
        """The name that a cell spells. If there is none, an error at its row offers the nearest."""
        if found := self.find(text):
            return found
        text = text[:80]
        nearest = suggest(text, sorted(self.names)[:2000])
        raise table.error(row, f"'{text}' is not {self.what}. {nearest} {advice}".strip())


def verbs_and_structures(cells: set[tuple[str, str]]) -> tuple[Names, Names]:
    """The names of a study's verbs, and those of its structures."""
    verbs, structures = {verb for verb, _ in cells}, {name for _, name in cells}
    return Names("a verb of this study", verbs), Names("a structure of this study", structures)
