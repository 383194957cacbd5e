"""What a study's section says about published claims, and about its multiverse."""

import re

import pandas as pd

from learnability.claims.kinds import Claim
from learnability.claims.variants import Variant
from learnability.claims.verdict import (
    CONSISTENT,
    INCONCLUSIVE,
    MISPRINT,
    NOT_REPRODUCED,
    REPRODUCED,
    UNCHECKED,
    VERDICTS,
)
from learnability.notes import counted, join_notes
from learnability.report.apa import listed
from learnability.report.blocks import Block, Results, heading, paragraph, warnings
from learnability.sequences.language.conditions import Condition

_CURVES = {
    "specification_curve": "Specification curve",
    "learner_specification_curve": "Each learner's specification curve",
}
_CRITERIA = (
    "Each kind of claim has one criterion. A mean is reproduced if the whole interval of its "
    "difference from the published one is within the margin, and inconclusive if the interval "
    "holds 0 but passes the margin. 'Internally consistent' means that the paper's arithmetic "
    "holds, but that there are no data. The criteria were set after trial runs. Where a paper "
    "leaves a choice open, we made one, and a result that we do not reproduce may hold under the "
    "authors' own."
)
_SHAPES = (
    "A rise or a fall needs every step to be clear. A partial one needs the two ends to "
    "differ, and no clear step the other way. A U needs a middle condition below both ends, "
    "and an inverted U one above them."
)
_OUTCOMES = {
    MISPRINT: "is wrong as printed",
    NOT_REPRODUCED: "did not replicate under our default reading",
    UNCHECKED: "cannot be checked",
    INCONCLUSIVE: "was neither replicated nor ruled out",
    CONSISTENT: "agrees with the paper's other numbers, but has no data to check it by",
    REPRODUCED: "replicated",
}
"""A result gets the first of these that any of its claims has."""


def main_results(claims: list[Claim], judged: pd.DataFrame, is_shortened: bool) -> list[Block]:
    """Whether each main result replicated, in words. `judged` has a row for each claim."""
    parts: dict[str, list[str]] = {}
    for claim, verdict in zip(claims, judged["verdict"], strict=True):
        if claim.main:
            parts.setdefault(claim.main, []).append(verdict)
    whose = "The paper's main result" if len(parts) == 1 else "One main result of the paper"
    sentences: list[str] = []
    for name, own in parts.items():
        outcome = next(text for verdict, text in _OUTCOMES.items() if verdict in own)
        sentences.append(f"{'Another' if sentences else whose}, {name}, {outcome}.")
    if sentences and is_shortened:
        sentences.append("That is in this shortened run, which is no test of the paper.")
    return [Block("answer", " ".join(sentences))] if sentences else []


def tally(judged: pd.DataFrame) -> str:
    """How many claims got each verdict. None is quoted, lest it be read as a finding of ours."""
    counts = judged["verdict"].value_counts()
    parts = [
        counted(counts[verdict], verdict) if verdict == MISPRINT else f"{counts[verdict]} {verdict}"
        for verdict in VERDICTS
        if verdict in counts
    ]
    return f"Our verdicts on {counted(len(judged), 'published claim')}: {', '.join(parts)}."


def verdicts(judged: pd.DataFrame, replicas: dict[str, str], note: str) -> list[Block]:
    """`replicas` says how many replicas reproduce each claim. `note` is set for a shortened run."""
    if judged.empty:
        return []
    rows = [
        row
        | {name: _unsigned_zeros(row[name]) for name in ("replicated", "reason")}
        | {"rank": VERDICTS.index(row["verdict"]), "replicas": replicas.get(row["claim"], "")}
        | {"lead": "Wrong as printed" if row["verdict"] == MISPRINT else "The paper's claim"}
        for row in judged.to_dict("records")
    ]
    caveats = join_notes(*judged["note"], note)
    if note:
        caveats += " These verdicts are on this short run, and not on the study."
    shares = " The replicas are those of the study's own reading, with a binomial 95% interval."
    return [
        heading("Claim by claim"),
        *warnings(caveats),
        paragraph(_CRITERIA + (shares if replicas else "")),
        Block("claims", source="claims.csv", data=rows),
    ]


def findings(variants: list[Variant], results: Results, conditions: list[Condition]) -> list[Block]:
    if not results.has("multiverse_readings.csv"):
        return []
    keys = tuple(variants[0].choices)
    table = results.read("multiverse_readings", keys).drop(columns="folder")
    kept = int(table["counted"].sum())
    others = (
        f"With those that are not counted, {len(variants):,} were run. The figures hatch the ones "
        "left out, and the last table gives the reasons."
    )
    blocks = [
        heading("Across readings"),
        paragraph(
            join_notes(
                "A reading is one way to settle the choices that the study leaves open, which "
                f"here are in {listed(keys)}. Reading 1 is the default. The tallies count "
                f"{counted(kept, 'distinct, plausible reading')}.",
                others if kept < len(variants) else "",
                "Readings are not equally likely, nor independent, so a share of them is no "
                "probability.",
            )
        ),
        *(
            results.figure(name, title, "The grid shows each column's choices.")
            for name, title in _CURVES.items()
            if results.has(f"figures/{name}.png")
        ),
    ]
    if results.has("multiverse_claims.csv") and len(shares := results.read("multiverse_claims")):
        caption = "Over the counted readings."
        if (shares["readings"] != kept).any():
            caption += " A reading counts once for each length of training at which it is judged."
            shares = shares.rename(columns={"readings": "judged"})
        blocks.append(
            results.table("multiverse_claims", "How often each claim holds", caption, shares)
        )
    if _has_shapes(results, conditions):
        blocks.append(
            results.figure("shape_map", "The shape of the curve over conditions", _SHAPES)
        )
    if results.has("multiverse_published.csv"):
        blocks += _compatible(
            results, "participants' inputs" if conditions[0].participants else "seeds"
        )
    return [*blocks, results.table("multiverse_readings", "The readings", rows=table)]


def shapes(results: Results, conditions: list[Condition]) -> list[Block]:
    """A sentence on whether the main result depends on the reading, once a multiverse has run."""
    if not _has_shapes(results, conditions):
        return []
    name, test = next(iter(conditions[0].tests.items()))
    rows = results.read("multiverse_shapes")
    rows = rows[rows["counted"] & (rows["test"] == name) & (rows["score"] == test.score)]
    if rows.empty:
        return []
    last = rows[rows["epoch"] == rows.groupby("reading")["epoch"].transform("max")]
    counts = [f"{shape} in {n}" for shape, n in last["full_shape"].value_counts().items()]
    text = (
        f"Over {counted(len(last), 'counted reading')}, the shape that {last['learner'].iloc[0]} "
        f"ends with across the conditions of the test set '{name}' is: {listed(counts)}."
    )
    return [paragraph(text)]


def _has_shapes(results: Results, conditions: list[Condition]) -> bool:
    return results.has("figures/shape_map.png") and len(conditions) > 1


def _compatible(results: Results, units: str) -> list[Block]:
    looks = results.read("multiverse_published")
    looks = looks[looks["counted"].astype(bool)].drop(columns="counted")
    if looks.empty:
        return []
    found = looks[looks["compatible"]].drop(columns="compatible")
    text = (
        f"Counted readings that are compatible with the published means at some snapshot: "
        f"{found['reading'].nunique():,} of {looks['reading'].nunique():,} ({len(found):,} of "
        f"{counted(len(looks), 'snapshot')}). Compatible means that every difference's 95% "
        f"interval holds 0. Those intervals allow for the {units} alone, and not for another "
        "choice of words or order, so a reading that is not compatible is not ruled out. Nor does "
        "one that is compatible identify what the authors did."
    )
    table = results.table("multiverse_published", "Compatible readings", rows=found, percent=True)
    return [paragraph(text), *([table] if len(found) else [])]


def _unsigned_zeros(text: str) -> str:
    return re.sub(r"(?<!\S)[-+](0\.0+)(?!\d)", r"\1", text)
