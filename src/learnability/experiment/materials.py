"""The settings and materials of the human experiment (Hsu & Griffiths, 2009, section 4)."""

import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from learnability.errors import InputError
from learnability.experiment.recordings import find_recordings
from learnability.experiment.settings import SiteSettings
from learnability.experiment.texts import DEFAULTS, read_texts
from learnability.inputs.cells import NO_LABEL
from learnability.inputs.roles import record_roles, study_encoding
from learnability.inputs.tables import read_table
from learnability.verbs.counts import Counts

ANIMALS = ("lion", "elephant", "giraffe")
ACTIONS = (
    *("eclipse", "push", "explode", "jump"),
    *("pull", "chase", "flip", "shrink", "lift", "soak", "freeze", "cage"),
)
PAPERS_VERBS = 4
"""A table with no more verbs than the paper's gets the paper's actions and words alone."""
MORE_VERBS = ("drell", "veck", "zoop", "plib", "krav", "smool", "thape", "yeff")
WORD_ORDERS = ("N1-N2-V", "N1-V-N2", "V-N1-N2")
MAX_TRIALS, MAX_WORDS, MAX_LETTERS = 1_000, 20, 20


class ExperimentSettings(SiteSettings):
    """The experiment for people, and the order of the training corpus."""

    seed: int = Field(default=1, ge=0)
    """Decides each slot's condition, verb meanings, word orders and order of trials."""
    slots: int = Field(default=48, ge=2, le=1_000, multiple_of=2)
    """Rows on the assignment sheet, half in each condition."""
    vocabulary: Path | None = None
    """A table of `word`, `meaning` and optionally `pronunciation`. Without it, the paper's."""
    recordings: Path | None = None
    """A folder of sound files, in `adult/` and `child/`. Without it, speech is synthesised."""
    scene_ms: int = Field(default=3_500, ge=1_000, le=60_000)
    """How long a scene lasts. A trial also waits for its speech to end."""
    feedback_ms: int = Field(default=2_000, ge=500, le=60_000)
    """How long feedback is shown in the discriminative condition."""


@dataclass(frozen=True)
class Materials:
    """Everything that the experiment takes from files, apart from the counts."""

    nouns: dict[str, str]
    """The word for each animal."""
    verbs: list[str]
    pronunciations: dict[str, str]
    """Each word, spelt as the synthesiser should read it."""
    texts: dict[str, list[str]]
    """The paragraphs of each section."""
    recordings: dict[str, dict[str, str]]
    """The `path` and `sha256` of each recording, by a name such as `child/nagid gund tombat`."""


def read_materials(settings: ExperimentSettings, verbs_needed: int = 0) -> Materials:
    nouns, verbs, spoken = _read_vocabulary(settings.vocabulary)
    if not settings.vocabulary:
        more = MORE_VERBS[: max(0, verbs_needed - len(verbs))]
        verbs, spoken = [*verbs, *more], spoken | {word: word for word in more}
    texts = read_texts(settings.texts)
    recordings = find_recordings(settings.recordings) if settings.recordings else {}
    return Materials(nouns, verbs, spoken, texts, recordings)


def check_coverage(counts: Counts, materials: Materials) -> None:
    """Refuse a table of counts that the scenes, words or word orders cannot present."""
    verbs, structures, trials = len(counts.verbs), len(counts.structures), count_trials(counts)
    if verbs > len(ACTIONS):
        cause = f"{verbs:,} verbs, and there are scenes for {len(ACTIONS)} ({', '.join(ACTIONS)})"
    elif verbs > len(materials.verbs):
        cause = f"{verbs} verbs, and the vocabulary has words for {len(materials.verbs)}"
    elif structures > len(WORD_ORDERS):
        cause = (
            f"{structures} structures, and a three-word sentence with the subject before the "
            f"object has {len(WORD_ORDERS)} word orders ({', '.join(WORD_ORDERS)})"
        )
    elif trials > MAX_TRIALS:
        cause = f"{trials:,} sentences, and a session is limited to {MAX_TRIALS:,}"
    else:
        return
    raise InputError(f"The experiment cannot present the table of counts: it has {cause}.")


def count_trials(counts: Counts) -> int:
    return sum(map(sum, counts.grammatical + counts.ungrammatical))


def _read_vocabulary(path: Path | None) -> tuple[dict[str, str], list[str], dict[str, str]]:
    if path:
        table = read_table(path, ["word"], study_encoding())
    else:
        table = read_table(DEFAULTS / "vocabulary.csv", ["word"])
    words, meanings = table.require("word"), table.require("meaning")
    spellings = table.find("pronunciation")
    if path:
        record_roles(path, [("word", words), ("meaning", meanings), ("pronunciation", spellings)])
    if len(table.rows) > MAX_WORDS:
        raise table.error(None, f"the vocabulary is over the limit of {MAX_WORDS} words.")
    nouns: dict[str, str] = {}
    verbs: list[str] = []
    spoken: dict[str, str] = {}
    for row in table.rows:
        word, meaning = table.text(row, words), table.text(row, meanings).casefold()
        if not re.fullmatch(rf"[^\x00-@\[-`{{-\x7f]{{1,{MAX_LETTERS}}}", word):
            raise table.error(row, f"'{word}' should be one word of up to {MAX_LETTERS} letters.")
        if word.casefold() in map(str.casefold, spoken):
            raise table.error(row, f"'{word}' is already in the vocabulary.")
        if meaning in nouns:
            raise table.error(row, f"the {meaning} is already called '{nouns[meaning]}'.")
        if len(row[spellings]) > 3 * MAX_LETTERS:
            raise table.error(row, f"the pronunciation is over {3 * MAX_LETTERS} characters.")
        if meaning in ANIMALS:
            nouns[meaning] = word
        elif meaning == "verb":
            verbs.append(word)
        else:
            raise table.error(
                row,
                f"the meaning should be {', '.join(ANIMALS)} or verb, but is '{meaning}'. "
                "(Verbs get their actions at random.)",
            )
        spoken[word] = word if row[spellings] in ("", *NO_LABEL) else row[spellings]
    for animal in ANIMALS:
        if animal not in nouns:
            raise table.error(None, f"no word has the meaning '{animal}'.")
    return {a: nouns[a] for a in ANIMALS}, sorted(verbs), dict(sorted(spoken.items()))
