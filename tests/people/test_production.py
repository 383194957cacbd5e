from itertools import permutations

import pytest
from people_data import ORDERS

from learnability.people.records import Production
from learnability.people.verbs.production import read_order, score_sentences

WORDS = {"V": "flern", "N1": "blergen", "N2": "nagid"}


@pytest.mark.parametrize(
    ("sentence", "structure", "note"),
    [
        ("blergen flern nagid", "S1", ""),
        (" BLERGEN,  Nagid flern! ", "S2", ""),
        ("flernblergen na gid", "S3", ""),
        ("blurgan felrn nágid", "S1", ""),
        ("ｂｌｅｒｇｅｎ flern nagid", "S1", ""),
        ("nagid flern blergen", "", "object is before"),
        ("blergen flern tombat", "", "not the scene's"),
        ("blergen gund nagid", "", "not the scene's"),
        ("blergen nagid", "", "not the scene's"),
        ("blergen flern nagid flern", "", "not the scene's"),
        pytest.param("flern " * 100_000, "", "not the scene's", id="very long"),
        ("???", "", "No word"),
    ],
)
def test_a_typed_sentence(sentence, structure, note):
    typed = Production("p", "c", "V1", sentence, [*WORDS.values()], ORDERS)
    row = score_sentences([typed]).iloc[0]
    assert (row["sentence"], row["structure"]) == (sentence, structure)
    assert note in row["note"] and bool(note) == bool(row["note"])


@pytest.mark.parametrize("order", list(permutations(WORDS)))
def test_no_single_slip_changes_the_order(order):
    text = " ".join(WORDS[role] for role in order)
    for at in range(len(text)):
        head, here, tail = text[:at], text[at], text[at + 1 :]
        slips = [head + tail, head + "e" + tail, head + "n" + here + tail]
        for slip in [*slips, head + tail[:1] + here + tail[1:]]:
            assert read_order(slip, [*WORDS.values()])[0] == "-".join(order), slip


def test_a_tie_is_not_guessed():
    assert read_order("bam bam tok", ["bak", "bap", "tok"])[::2] == (
        "",
        "Two word orders fit equally well.",
    )
