"""Matching what a file calls a verb, string or condition to what the study calls it."""

import re
from collections.abc import Iterable

from learnability.errors import suggest
from learnability.inputs.cells import Row, Table, label


def bare_words(text: str) -> list[str]:
    """Without case, markup or punctuation: '<p>Pel-wadim</p>' has the words pel and wadim."""
    return re.sub(r"<[^<>]*>|[\s_,-]+|\.$", " ", text).casefold().split()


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
        if text in self.names:
            return text
        for key in self._keys(text):
            if len(found := self.alike.get(key, set())) == 1:
                return next(iter(found))
        return None

    def match(self, table: Table, row: Row, text: str, advice: str = "") -> str:
        if found := self.find(text):
            return found
        text = text[:80]
        nearest = suggest(text, sorted(self.names)[:2000])
        raise table.error(row, f"'{text}' is not {self.what}. {nearest} {advice}".strip())
