"""What a study's section says about fitted settings."""

import pandas as pd

from learnability.learners.ranges import Range, Values, is_pooled
from learnability.notes import counted
from learnability.people.fitting.plan import Fit
from learnability.people.fitting.steps import FIGURE
from learnability.report.apa import listed
from learnability.report.blocks import Block, Results, bullets, heading, paragraph, warnings

_INTERVALS = (
    "For the ranking, a candidate was chosen without the fold that it predicted. The estimates are "
    "those of the candidate that fitted everyone best. A 95% interval spans the candidates that a "
    "likelihood-ratio test did not reject, allowing for variation over participants and items."
)
_POOLING = (
    "Where runs were random, each candidate's evidence was pooled with that of its neighbours by "
    "Gaussian-process regression, and the test allowed for the error that remained. Where few "
    "candidates were plausible, the same regression gave further ones between them."
)


def opening(results: Results) -> list[Block]:
    """Each estimate with its interval, and then any warnings."""
    if not results.has("estimates.csv"):
        return []
    table = results.read("estimates")
    sentences = []
    for learner, own in table.groupby("learner", sort=False):
        found = listed([_estimate(row) for _, row in own.iterrows()])
        sentences.append(f"Fitted to everyone, '{learner}' has {found}.")
    cautions = [
        f"{row['setting']} of '{row['learner']}': {row['warning']}"
        for _, row in table.fillna({"warning": ""}).iterrows()
        if row["warning"]
    ]
    return [paragraph(" ".join(sentences)), *warnings(*cautions)]


def _estimate(row: pd.Series) -> str:
    if pd.isna(row["low"]):
        return f"{row['setting']} {row['estimate']}"
    numbers = float(row["estimate"]), row["low"], row["high"]
    digits = next((n for n in range(3, 8) if len({f"{x:.{n}g}" for x in numbers[1:]}) == 2), 3)
    estimate, low, high = (f"{float(f'{x:.{digits}g}'):,.10g}" for x in numbers)
    return f"{row['setting']} {estimate} (95% interval {low} to {high})"


def findings(results: Results) -> list[Block]:
    if not results.has("estimates.csv"):
        return []
    caption = "Each is fitted to everyone, with a 95% interval."
    return [
        heading("Fitted settings"),
        results.figure(FIGURE.name, "The fit over each range", FIGURE.caption),
        results.table("estimates", "Estimates", caption),
    ]


def methods(fits: list[Fit], results: Results) -> list[Block]:
    if not results.has("estimates.csv"):
        return []
    sentences = [
        f"For '{fit.learner}' we fitted {listed([_tried(*each) for each in fit.ranges.items()])}, "
        f"with {counted(len(fit.candidates), 'candidate')}, each simulated from "
        f"{counted(fit.runs.cohorts[0].size, 'seed')}."
        for fit in fits
    ]
    if any(isinstance(values, Range) for fit in fits for values in fit.ranges.values()):
        sentences.append("Candidates filled the ranges by Sobol's sequence.")
    sentences.append(_INTERVALS)
    if any(is_pooled(fit.ranges, fit.candidates) for fit in fits):
        sentences.append(_POOLING)
    return [bullets([" ".join(sentences)], "quote")]


def _tried(name: str, values: Values) -> str:
    if not isinstance(values, Range):
        return f"{name} (one of {', '.join(map(str, values))})"
    scale = ", on a logarithmic scale" if values.log else ""
    return f"{name} (from {values.between[0]:g} to {values.between[1]:g}{scale})"
