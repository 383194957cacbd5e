"""What the site holds for a study of verbs: the speech, the trials and the assignment sheet."""

import unicodedata
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from learnability.engine.storage.tidy import write_tidy
from learnability.experiment.archive import digest
from learnability.experiment.materials import ExperimentSettings, Materials
from learnability.experiment.schedule import Pair, pairs
from learnability.experiment.speech import Utterance, copy_recordings, synthesise
from learnability.experiment.voices import announce
from learnability.notes import warn
from learnability.verbs.counts import Counts


def fill_site(
    name: str, counts: Counts, settings: ExperimentSettings, materials: Materials, site: Path
) -> dict[str, Any]:
    """Write the sound and the sheet into `site`, and give what its pages need to know."""
    sheet = list(islice(pairs(counts, materials, settings.seed), settings.slots // 2))
    warn(name, _alike_when_typed(list(materials.pronunciations)))
    if materials.recordings:
        speech = copy_recordings(_utterances(sheet), materials, site)
    else:
        announce(name, materials.pronunciations, settings.voice, site, are_syllables=False)
        speech = synthesise(_utterances(sheet), materials, settings.voice, site)
    write_tidy(site / "assignment.csv", _assignment(sheet))
    shared = [{"language": asdict(pair.language), "trials": pair.trials} for pair in sheet]
    return {
        "name": name,
        "kind": "verbs",
        **settings.model_dump(include={"scene_ms", "feedback_ms", "gap_ms", "completion_url"}),
        "texts": materials.texts,
        "speech": speech,
        # A session is carried on only by a build that has the same design for its slot.
        "slots": {
            slot: {"condition": condition, "pair": n, "design": digest(condition, shared[n])}
            for n, pair in enumerate(sheet)
            for slot, condition in pair.conditions.items()
        },
        "pairs": shared,
    }


def _alike_when_typed(words: list[str]) -> str:
    first: dict[str, str] = {}
    for word in words:
        letters = unicodedata.normalize("NFKD", word.casefold())
        bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
        if (other := first.setdefault(bare, word)) != word:
            return (
                f"'{other}' and '{word}' differ only in their accents or tone marks. Typed "
                "sentences are scored without those, so many will be unscorable."
            )
    return ""


def _utterances(sheet: list[Pair]) -> list[Utterance]:
    """The adult says every word and training sentence, and the child the ungrammatical ones."""
    found = set()
    for pair in sheet:
        found |= {("adult", str(trial["word"])) for trial in pair.trials["vocabulary"]}
        for trial in pair.trials["training"]:
            speakers = ["adult"] if trial["grammatical"] else ["adult", "child"]
            found |= {(speaker, str(trial["sentence"])) for speaker in speakers}
    return sorted(found)


def _assignment(sheet: list[Pair]) -> pd.DataFrame:
    """A row for each slot, with a blank for the experimenter to write the participant in."""
    rows = []
    for pair in sheet:
        language = pair.language
        meanings = {
            **{f"{verb}_word": word for verb, word in language.verbs.items()},
            **{f"{verb}_action": action for verb, action in language.actions.items()},
            **{f"{structure}_order": order for structure, order in language.word_orders.items()},
        }
        for slot, condition in pair.conditions.items():
            rows.append({"slot": slot, "participant": "", "condition": condition, **meanings})
    return pd.DataFrame(rows)
