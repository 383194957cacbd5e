"""What the site holds for a study of sequences: the stimuli, the slots and the assignment sheet."""

from pathlib import Path
from typing import Any

import pandas as pd

from learnability.engine.storage.tidy import write_tidy
from learnability.experiment import sequence_media, sequence_trials
from learnability.experiment.sequence_design import SessionPlan
from learnability.notes import warn
from learnability.sequences.language.conditions import Condition

SAMPLE_WORDS = 120
_SHOWN = {
    *("question", "points", "word_ms", "word_gap_ms", "pause_ms", "gap_ms"),
    *("feedback", "feedback_ms", "completion_url"),
}
_NO_PAUSE = (
    "people are to judge whole strings, but the language has no 'pause', so they get the strings "
    "run together. Add one, such as pause: '#', unless finding the strings is the task."
)


def fill_site(
    name: str, design: SessionPlan, conditions: list[Condition], site: Path
) -> dict[str, Any]:
    """Write the stimuli and the sheet into `site`. Give what its pages need to know."""
    slots = {
        slot: sequence_trials.plan(design, *given)
        for slot, given in enumerate(sequence_trials.assignment(design, conditions), start=1)
    }
    sheet = [(slot, "", own["condition"], own["seed"]) for slot, own in slots.items()]
    write_tidy(
        site / "assignment.csv",
        pd.DataFrame(sheet, columns=["slot", "participant", "condition", "seed"]),
    )
    media: dict[str, Any] = {}
    if design.exposure == "spoken":
        sample = slots[1]["parts"][0]["blocks"][0]["words"][:SAMPLE_WORDS]
        media = sequence_media.make_sounds(name, design, sample, site)
    elif design.exposure == "pictured":
        media = {"pictures": sequence_media.copy_pictures(design, site)}
    lacks_pause = any(_lacks_pause(design, condition) for condition in conditions)
    warn(name, design.note, _NO_PAUSE if lacks_pause else "")
    return {
        "name": name,
        "kind": "sequences",
        **design.settings.model_dump(include=_SHOWN),
        "exposure": design.exposure,
        "texts": design.texts,
        "words": design.words,
        "durations": design.durations,
        "keys": list(design.keys.items()),
        "fades": not design.has_files,
        **media,
        "slots": slots,
    }


def _lacks_pause(design: SessionPlan, condition: Condition) -> bool:
    """A choice among a few listed strings is the usual test of finding words in a stream."""
    language = condition.settings
    if language.pause or not design.tests:
        return False
    return design.settings.question != "choice" or bool(condition.fillers or language.grammar)
