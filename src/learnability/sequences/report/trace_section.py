"""What the report says about the learners' surprisal as they heard the language."""

import numpy as np
import pandas as pd

from learnability.notes import join_notes
from learnability.report.apa import listed
from learnability.report.blocks import Block, Results, bullets, heading, paragraph
from learnability.sequences.report.opening_section import MOST_LISTED
from learnability.sequences.study import SequenceStudy
from learnability.sequences.tables.trace_tables import ALL

METHOD = (
    "A learner's surprisal at a word is −log2 of the probability that it gave that word before "
    "learning it. Pauses were not counted, and any expectation of a pause was shared among the "
    "words in proportion."
)


def figure(results: Results) -> Block:
    caption = "The mean in each block of trials. Lower means that the words were better expected."
    return results.figure("trace", "Surprisal during learning", caption)


def headline(study: SequenceStudy, results: Results) -> list[Block]:
    """Each learner's mean over the last phase, in the first conditions."""
    means, names = results.read("trace_means"), [each.name for each in study.conditions]
    last = {each.name: len(each.phases) for each in study.conditions[:MOST_LISTED]}
    means = means[(means["label"] == ALL) & (means["phase"] == means["condition"].map(last))]
    if means.empty:
        return []
    lines = []
    for learner in study.learner_names:
        own = means[means["learner"] == learner].set_index("condition")["mean"]
        values = listed([_bits(own.get(name, np.nan)) for name in last])
        lines.append(f"{learner} {values if len(own) else 'not applicable'}")
    when = "the last phase" if max(last.values()) > 1 else "all the words heard"
    where = f" ({study.settings.factor}: {', '.join(last)})" if len(names) > 1 else ""
    chance = means["chance"].round(2).unique()
    lead = join_notes(
        "Surprisal is lower for a word that was better expected.",
        f"Expecting all words alike gives {_bits(chance[0])}." if len(chance) == 1 else "",
        f"Over {when}, the simulated learners' mean is{where}:",
    )
    return [paragraph(lead), bullets(lines)]


def cautions(results: Results) -> list[str]:
    means = results.read("trace_means")
    return list(means.loc[(means["n"] == 0) | (means["impossible"] > 0), "note"].unique())


def findings(results: Results) -> list[Block]:
    means = results.read("trace_means").drop(columns=["source", "first_trial", "last_trial"])
    caption = join_notes(
        "In bits, with the 95% interval of the mean. 'Chance' is for expecting all words alike, "
        "and 'impossible' counts the words that were given a probability of 0.",
        "'Scrambled' is the same learner on the same words in a random order."
        if means["scrambled"].notna().any()
        else "",
    )
    return [
        heading("Surprisal"),
        figure(results),
        results.table("trace_means", "Simulated mean surprisal", caption, means),
    ]


def _bits(value: float) -> str:
    if pd.isna(value):
        return "not applicable"
    return "infinite" if np.isinf(value) else f"{value:.2f} bits"
