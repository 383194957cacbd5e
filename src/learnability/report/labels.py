"""Users' names, cut to fit a figure, and kept in their place whichever way they are written."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from os.path import commonprefix

import regex

_LETTER, _BETWEEN = r"[\p{bc=R}\p{bc=AL}]", r"[\p{M}\p{Cf}\d _'…-]*"
_WORDS = rf"{_LETTER}(?:{_BETWEEN}{_LETTER})*\p{{M}}*"
RIGHT_TO_LEFT = regex.compile(rf"{_WORDS}(?: ?\({_BETWEEN}{_WORDS}{_BETWEEN}\))?")
"""A run of words in a script such as Hebrew or Arabic, with any more of them in brackets."""


def in_place(text: str) -> str:
    """With a left-to-right mark on each side of such a run, lest it swap with its neighbours."""
    return RIGHT_TO_LEFT.sub("\N{LRM}\\g<0>\N{LRM}", text)


def width(text: str) -> int:
    """A label's width in Latin letters. A Japanese or Chinese one takes the room of two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def short(name: str, length: int = 24) -> str:
    """A name that is cut in the middle to fit. Names that must be told apart need `distinct`."""
    if width(name) <= length:
        return in_place(name)
    kept = (length - 1) * len(name) // width(name)
    end = max(1, kept // 3)
    return in_place(f"{name[: kept - end]}…{name[-end:]}")


def distinct(names: Iterable[object], length: int = 24) -> list[str]:
    """A short label for each name. Different names never get the same one."""
    texts = [str(name) for name in names]
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(texts):
        alike.setdefault(short(name, length), []).append(name)
    labels = {}
    for label, group in alike.items():
        start = max(0, len(commonprefix(group)) - 3)  # noqa: RUF071 (these are no paths)
        for name in group:
            differing = f"…{name[start:]}" if start else name
            labels[name] = label if len(group) == 1 else short(differing, length)
    if max(Counter(labels.values()).values(), default=0) > 1:
        labels = {name: f"{n}. {labels[name]}" for n, name in enumerate(dict.fromkeys(texts), 1)}
    return [labels[name] for name in texts]
