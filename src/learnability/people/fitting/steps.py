"""The steps that estimate the settings under `fit`."""

from typing import TYPE_CHECKING

from learnability.engine.files import Files
from learnability.engine.learning.simulation import Cohort, Cost
from learnability.engine.steps import Figure, step
from learnability.people.fitting.plan import Fit
from learnability.people.records import Judgments
from learnability.sequences.language.conditions import Condition

if TYPE_CHECKING:
    from learnability.project.studies import Sequences

FIGURE = Figure(
    "estimates",
    "How well each candidate fits, over each setting's range. Deviance is twice the log likelihood "
    "by which it falls short of the best. The band is the 95% interval, and the line the estimate.",
)
SECONDS_PER_PREDICTION, BYTES_PER_PREDICTION = 1e-4, 64
SECONDS_PER_LOSS = 2e-6


def _has_fits(study: "Sequences") -> bool:
    return bool(getattr(study, "fits", None) and study.judgments)


def candidate_files(study: "Sequences") -> list[Cohort]:
    return [cohort for fit in study.fits for cohort in fit.runs.cohorts]


def cost_of_fitting(study: "Sequences") -> Cost:
    """On a slow node. It is 0 for a study that fits nothing."""
    assert study.judgments
    trials = len(study.judgments.trials) + sum(len(e.words) for e in study.judgments.exposures)
    predictions = sum(fit.predictions for fit in study.fits)
    losses = trials * sum(len(fit.candidates) for fit in study.fits)
    seconds = SECONDS_PER_PREDICTION * predictions + SECONDS_PER_LOSS * losses
    return Cost(seconds, BYTES_PER_PREDICTION * predictions / 1e6)


@step(
    inputs=[candidate_files],
    outputs=["estimates.csv", "estimate_curves.csv"],
    when=_has_fits,
    cost=cost_of_fitting,
)
def estimate_settings(
    files: Files, judgments: Judgments, conditions: list[Condition], fits: list[Fit], note: str
) -> None:
    """Estimate each fitted setting from everyone's answers, with a 95% interval."""
    import pandas as pd

    from learnability.comparison import estimates
    from learnability.errors import InputError
    from learnability.people.fitting.evidence import observed, with_evidence

    observations, found, curves = observed(judgments, conditions), [], []
    for fit in fits:
        fitted = with_evidence(files, fit, observations)
        if not fitted.by_rule:
            raise InputError(f"fit.{fit.learner}: some of its candidates predict no words.")
        table, profile = estimates.fit_settings(observations, fitted)
        found.append(table.assign(learner=fit.learner))
        curves += [
            profile.assign(learner=fit.learner, setting=name, candidate=profile.index + 1).assign(
                value=pd.Series([each[name] for each in profile["settings"]], dtype=object)
            )
            for name in fit.ranges
        ]
    table = pd.concat(found)[["learner", *estimates.ESTIMATES]]
    files.write_table("estimates.csv", table.assign(source=judgments.source, note=note))
    columns = [
        "learner",
        "candidate",
        "setting",
        "value",
        "rule",
        "deviance",
        "plausible",
        "simulated",
    ]
    table = pd.concat(curves)[columns]
    files.write_table("estimate_curves.csv", table.assign(source=judgments.source, note=note))


@step(inputs=["estimates.csv", "estimate_curves.csv"], outputs=[FIGURE], when=_has_fits)
def draw_estimates(files: Files, fits: list[Fit], note: str) -> None:
    """Draw the fit over each range."""
    from learnability.people.figures import SOURCES
    from learnability.people.fitting.figures import fit_over_ranges
    from learnability.report.style import save

    estimates = files.table("estimates.csv")
    curves = files.table("estimate_curves.csv", ("value",))
    figure = fit_over_ranges(fits, estimates, curves)
    key = "Points are candidates, simulated or interpolated. Hollow ones are ruled out."
    save(files, FIGURE.name, figure, SOURCES[estimates["source"][0]], note, key)
