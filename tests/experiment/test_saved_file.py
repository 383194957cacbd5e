import json
from itertools import product
from pathlib import Path

import pytest

from learnability.errors import InputError
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings
from learnability.verbs.counts import Counts

# Saved by Chromium. Labs keep such files for years, so it is never made again.
VERSION_1 = Path(__file__).parents[1] / "data/experiment/version_1.json"


def test_a_file_of_version_1_is_read_as_it_is():
    cells = {(verb, structure) for verb in ("V1", "V2") for structure in ("S1", "S2")}
    read = read_judgments(JudgmentSettings(path=str(VERSION_1)), cells=cells)
    assert read.source == "scripted"
    assert [(p.participant, p.condition) for p in read.participants] == [("007", "discriminative")]
    assert {(a.verb, a.structure): (a.yes, a.trials) for a in read.answers} == {
        ("V1", "S1"): (2, 2),
        ("V1", "S2"): (0, 2),
        ("V2", "S1"): (2, 2),
        ("V2", "S2"): (4, 4),
    }
    assert sorted(p.verb for p in read.productions) == ["V1"] * 4 + ["V2"] * 4
    assert {r.question: r.response for r in read.replies} == {
        "alternation": "yes",
        "comments": "=1+1 <b>guessed</b>",
    }


def test_someone_trained_on_other_counts_is_left_out():
    rows = [row for row in json.loads(VERSION_1.read_text()) if row["task"] == "training"]
    verbs, structures = ["V1", "V2"], ["S1", "S2"]
    heard = [(row["verb"], row["structure"], row["grammatical"]) for row in rows]
    good, bad = (
        [[heard.count((v, s, g)) for s in structures] for v in verbs] for g in (True, False)
    )
    settings, cells = JudgmentSettings(path=str(VERSION_1)), set(product(verbs, structures))
    assert read_judgments(
        settings, cells=cells, counts=Counts(verbs, structures, good, bad)
    ).answers
    bad[1][1] += 1
    with pytest.raises(InputError, match="trained on other counts"):
        read_judgments(settings, cells=cells, counts=Counts(verbs, structures, good, bad))
