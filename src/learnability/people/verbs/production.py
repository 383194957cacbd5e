"""Scoring typed sentences for their structure, in spite of case, spacing and small slips."""

import unicodedata
from functools import lru_cache
from itertools import permutations

import pandas as pd

from learnability.people.records import Production

ROLES = ("V", "N1", "N2")
COLUMNS = ["participant", "condition", "verb", "sentence", "word_order", "structure", "slips"]


def score_sentences(productions: list[Production]) -> pd.DataFrame:
    """A row for each sentence. One that cannot be scored has no structure, and a note."""
    rows = []
    for typed in productions:
        order, slips, note = read_order(typed.sentence, typed.words)
        structure = typed.word_orders.get(order, "")
        if order and not structure:
            reversed_nouns = order.index("N2") < order.index("N1")
            note = "The object is before the subject." if reversed_nouns else "An unused order."
        who = typed.participant, typed.condition
        rows.append((*who, typed.verb, typed.sentence, order, structure, slips, note))
    return pd.DataFrame(rows, columns=[*COLUMNS, "note"]).astype({"slips": "Int64"})


def read_order(sentence: str, words: list[str]) -> tuple[str, int | None, str]:
    """The order of the verb, subject and object, and the slips; or else why there is none."""
    typed = _letters(sentence)
    if not typed:
        return "", None, "No word was typed."
    spelt = dict(zip(ROLES, map(_letters, words), strict=True))
    fits = sorted(
        (slips, "-".join(order))
        for order in permutations(ROLES)
        if (slips := _fewest_slips(typed, [spelt[role] for role in order])) is not None
    )
    if not fits:
        return "", None, f"It is not the scene's three words ({', '.join(words)})."
    if len(fits) > 1 and fits[0][0] == fits[1][0]:
        return "", None, "Two word orders fit equally well."
    return fits[0][1], fits[0][0], ""


def shares(sentences: pd.DataFrame, structures: list[str]) -> pd.DataFrame:
    """Each person's share of their scorable sentences for a verb that is in each structure."""
    rows = [
        (*who, structure, (typed["structure"] == structure).mean())
        for who, typed in sentences[sentences["structure"] != ""].groupby(COLUMNS[:3])
        for structure in structures
    ]
    return pd.DataFrame(rows, columns=[*COLUMNS[:3], "structure", "share"]).astype({"share": float})


def _letters(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _fewest_slips(typed: str, words: list[str]) -> int | None:
    """Over all ways to cut the letters into these words, each within its allowance of slips."""
    if not words:
        return None if typed else 0
    word = words[0]
    allowed = 0 if len(word) < 3 else 1 if len(word) < 6 else 2
    totals = [
        slips + rest
        for cut in range(len(word) - allowed, len(word) + allowed + 1)
        if (slips := _distance(typed[:cut], word)) <= allowed
        and (rest := _fewest_slips(typed[cut:], words[1:])) is not None
    ]
    return min(totals, default=None)


@lru_cache(maxsize=100_000)
def _distance(a: str, b: str) -> int:
    """Letters added, dropped, changed or swapped with their neighbour (Damerau, 1964)."""
    cost = [[i + j for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            changed = cost[i - 1][j - 1] + (a[i - 1] != b[j - 1])
            cost[i][j] = min(changed, cost[i - 1][j] + 1, cost[i][j - 1] + 1)
            if i > 1 and j > 1 and (a[i - 2], a[i - 1]) == (b[j - 1], b[j - 2]):
                cost[i][j] = min(cost[i][j], cost[i - 2][j - 2] + 1)
    return cost[-1][-1]
