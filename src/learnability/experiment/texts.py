"""What participants read: the defaults, and a lab's own file of sections."""

import difflib
import logging
import re
from pathlib import Path

from learnability.errors import InputError, suggest
from learnability.inputs.text import clean, read_text

DEFAULTS = Path(__file__).with_name("defaults")
MAX_TEXT = 100_000
Texts = dict[str, list[str]]
"""The paragraphs of each section."""

log = logging.getLogger(__name__)


def read_texts(own: Path | None, *more_defaults: str) -> Texts:
    texts: Texts = {}
    for name in ("texts.md", "messages.md", *more_defaults):
        texts |= _read(DEFAULTS / name, known=None)
    return texts | (_read(own, known=list(texts)) if own else {})


def _read(path: Path, known: list[str] | None) -> Texts:
    """Sections start at a line such as `# consent`. What comes before the first is a comment."""
    text = read_text(path)
    if len(text) > MAX_TEXT:
        raise InputError(f"{path}: the texts are over the limit of {MAX_TEXT:,} characters.")
    sections: Texts = {}
    starts: dict[str, int] = {}
    paragraphs = [""]
    for number, line in enumerate(map(clean, text.splitlines()), start=1):
        name = line.strip("# ").casefold() if re.match(r"#+ ?[^\W\d]", line) else ""
        if name and known and name not in known:
            if not sections or difflib.get_close_matches(name, known, cutoff=0.7):
                raise InputError(
                    f"{path}, line {number}: there is no section '{name}'. {suggest(name, known)} "
                    "If the line is text, put a backslash before the #."
                )
            log.warning("Warning: %s, line %d names no section, so it is text.", path, number)
            name = ""
        if name:
            if starts.setdefault(name, number) != number:
                raise InputError(
                    f"{path}, line {number}: '{name}' is already on line {starts[name]}."
                )
            paragraphs = sections[name] = [""]
        elif line:
            shown = line[1:] if line.startswith("\\#") else line
            paragraphs[-1] = f"{paragraphs[-1]}\n{shown}".lstrip()
        else:
            paragraphs.append("")
    if not sections:
        raise InputError(
            f"{path}: there are no sections. Each starts with a line like '# consent'."
        )
    for name, found in sections.items():
        if not any(found):
            raise InputError(f"{path}, line {starts[name]}: the section '{name}' is empty.")
    return {name: list(filter(None, found)) for name, found in sections.items()}
