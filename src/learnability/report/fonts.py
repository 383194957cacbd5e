"""Fonts for the characters that Matplotlib's own lacks, such as those of Japanese."""

from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_OWN = "DejaVu Sans"


def supply_fonts(figure: Figure) -> bool:
    """Give the figure's text any installed fonts that it needs. False if they are not enough."""
    texts = figure.findobj(Text)
    letters = {ord(c) for text in texts for c in text.get_text() if c.isprintable()}
    lacking = letters - _own_letters()
    families = []
    while lacking:
        path = max(_installed(), key=lambda each: len(lacking & _installed()[each]), default="")
        if not path or not lacking & _installed()[path]:
            break
        lacking -= _installed()[path]
        families.append(_family(path))
    if families:
        for text in texts:
            text.set_fontfamily([_OWN, *families])
    return not lacking


@cache
def _own_letters() -> set[int]:
    return set(font_manager.get_font(font_manager.findfont(_OWN)).get_charmap())


@cache
def _installed() -> dict[str, set[int]]:
    """Each font file's letters, with plain TrueType fonts first, as they embed best in a PDF.

    Matplotlib's own list is not used, since it omits a font that was installed after it was made.
    """
    found = []
    for path in font_manager.findSystemFonts():
        try:
            font = FT2Font(path)
            entry = font_manager.ttfFontProperty(font)
        except (OSError, RuntimeError):  # unreadable, or made of bitmaps
            continue
        if "lastresort" not in entry.name.replace(" ", "").lower():  # it has only boxes
            rank = entry.style != "normal", entry.weight != 400, not path.endswith(".ttf"), path
            found.append((rank, set(font.get_charmap())))
    return {rank[-1]: letters for rank, letters in sorted(found)}


@cache
def _family(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return font_manager.ttfFontProperty(FT2Font(path)).name
