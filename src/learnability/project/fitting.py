"""Planning a study's `fit` and `recovery`, which follow its judgments and its experiment."""

from typing import TYPE_CHECKING

from learnability.experiment.sequence_design import SessionPlan
from learnability.people.fitting.plan import Fit, check_names, plan_fits
from learnability.people.planning.recovery_plan import Recovery, plan_recovery
from learnability.people.records import Judgments
from learnability.people.settings import DURING_EXPOSURE
from learnability.sequences.candidates import RunPlanner

if TYPE_CHECKING:
    from learnability.project.studies import SequenceConfig


def plan_fitting(
    settings: "SequenceConfig",
    planner: RunPlanner,
    judgments: Judgments | None,
    design: SessionPlan | None,
    folder: str,
) -> tuple[list[Fit], Recovery | None]:
    """With no answers to fit, either real or simulated, no candidate is simulated."""
    check_names(settings, planner)
    asked = settings.recovery
    if not (asked or (judgments and settings.fit)):
        return [], None
    of_experiment = settings.experiment.question if settings.experiment else "choice"
    question = judgments.question if judgments else (asked and asked.question) or of_experiment
    if asked and asked.question not in (None, question):
        cause = f"the study's 'judgments' are answers to another question: {question}."
        raise planner.document.error((*planner.at, "recovery", "question"), cause)

    listeners = planner.listeners(traced=question in DURING_EXPOSURE)
    # An experiment gives people the study's own streams, so its candidates last when data come.
    streams_are_known = bool(design or (judgments and any(t.seed for t in judgments.trials)))
    fits = plan_fits(settings, planner, listeners, folder, streams_are_known)
    if not asked:
        return fits, None
    usual: dict[str, object] = {"question": question}
    if design:
        usual["tests"] = asked.tests or design.tests
        usual["trials"] = asked.trials or design.settings.trials
    return fits, plan_recovery(asked.model_copy(update=usual), planner, listeners, fits, folder)
