"""Reading the names of pictures and sounds as the words that `experiment.stimuli` gives them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from urllib.parse import unquote

from learnability.inputs.cells import Table

WordsOfFiles = Mapping[str, str]
"""Each word, by its file's name in lower case and without a folder."""
_NAME = re.compile(
    r"""(?<![^/\\"'<>=\[\],;|\s])[^/\\"'<>=\[\],;|]{1,200}?"""
    r"""\.(?:wav|flac|ogg|mp3|aiff?|png|jpe?g|gif|webp|bmp|svg)\b"""
)


def with_words(table: Table, words: WordsOfFiles) -> Table:
    """A cell whose files are all known becomes their words: '3.png 1.png' may be 'ka mo'."""

    @cache
    def read(cell: str) -> str:
        names = _NAME.findall(unquote(cell).casefold()) if len(cell) < 5000 else []
        names = [name.strip() for name in names]
        is_known = names and all(name in words for name in names)
        return " ".join(words[name] for name in names) if is_known else cell

    rows = [
        replace(row, cells={name: read(c) if "." in c else c for name, c in row.cells.items()})
        for row in table.rows
    ]
    return replace(table, rows=rows)
