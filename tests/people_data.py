"""Made-up participants' files, in the form that the experiment saves."""

import json

from learnability.people.reading.items import GivenTest

CELLS = [(f"V{verb}", f"S{structure}") for verb in range(1, 5) for structure in range(1, 4)]
TAUGHT = {("V1", "S1"), ("V1", "S2"), ("V2", "S2"), ("V3", "S1"), ("V4", "S1")}
ORDERS = {"N1-V-N2": "S1", "N1-N2-V": "S2", "V-N1-N2": "S3"}


def as_tests(strings):
    """One test set in each condition, from whether each of its strings is grammatical."""
    return {condition: {"t": GivenTest(own)} for condition, own in (strings or {}).items()}


def session(name, condition, shares=None, typed=None, **every_row):
    """Someone who knows the language, but for the `shares` of some cells that they accept."""
    rows = [{"task": "training", "verb": "V4", "structure": "S2", "response": "grammatical"}]
    for cell in CELLS:
        trials = 4 if cell == ("V4", "S2") else 2
        yes = (shares or {}).get(cell, cell in TAUGHT) * trials
        for trial in range(trials):
            answer = "grammatical" if trial < yes else "ungrammatical"
            rows += [{"task": "grammar", "verb": cell[0], "structure": cell[1], "response": answer}]
    words = {"verb_word": "norg", "subject_word": "blergen", "object_word": "nagid"}
    for verb, sentence in typed or []:
        scene = {"verb": verb, "word_orders": ORDERS, **words}
        rows.append({"task": "production", "response": sentence, **scene})
    rows.append({"task": "question", "question": "alternation", "response": "no"})
    who = {"participant": name, "condition": condition, "data_source": "scripted"}
    return [{**who, "format_version": 1, "complete": True, **every_row, **row} for row in rows]


def save(folder, *sessions):
    folder.mkdir(parents=True, exist_ok=True)
    for rows in sessions:
        (folder / f"{rows[0]['participant']}.json").write_text(json.dumps(rows))
    return folder
