"""The steps of the target `recovery`."""

from typing import TYPE_CHECKING

from learnability.engine.files import Files
from learnability.engine.steps import Figure, step
from learnability.notes import counted, join_notes
from learnability.people.fitting.plan import Fit
from learnability.people.fitting.steps import candidate_files
from learnability.people.planning.recovery_plan import Recovery
from learnability.people.records import Judgments
from learnability.sequences.language.conditions import Condition

if TYPE_CHECKING:
    from learnability.project.studies import Sequences

SIMULATED = "Simulated participants, not people."
CONFUSION = Figure(
    "recovery",
    "How often the analysis chose each learner, when the participants were simulated from one of "
    "them. It chooses the likeliest that reliably beats the mean, or else those that are not ruled "
    "out as the cause of people's accuracy. Several that are chosen together share the study.",
)
SETTINGS = Figure(
    "recovery_settings",
    "Each simulated study's true setting, against its estimate. On the line they are the same.",
)
MOST_PAIRS = 10_000


def _has_recovery(study: "Sequences") -> bool:
    return bool(getattr(study, "recovery", None))


def _has_pairs(study: "Sequences") -> bool:
    recovery = getattr(study, "recovery", None)
    return bool(recovery and recovery.possible)


def _assumed(recovery: Recovery, accuracy: float, pilot: Judgments | None, note: str) -> str:
    origin = f"as in the pilot ({pilot.source} data)" if pilot else "by assumption"
    return join_notes(
        SIMULATED,
        f"Each share is of {counted(recovery.settings.repeats, 'repeat')}. A typical answer goes "
        f"the learner's way {accuracy:.0%} of the time, {origin}.",
        note,
    )


@step(
    inputs=[lambda study: study.recovery.cohorts, candidate_files],
    outputs=["recovery_studies.csv", "recovery_settings.csv"],
    when=_has_recovery,
    target="recovery",
    cost=lambda study: study.recovery.cost,
    repeats="recovery_repeats",
)
def recover_learners(
    files: Files,
    recovery: Recovery,
    recovery_repeats: list[int],
    fits: list[Fit],
    pilot: Judgments | None,
    conditions: list[Condition],
    note: str,
) -> None:
    """Simulate studies from each learner, and see which learner and settings the analysis finds."""
    from learnability.people.fitting.evidence import observed
    from learnability.people.planning.recovery_studies import SimulatedStudies

    studies = SimulatedStudies(
        files, recovery, fits, observed(pilot, conditions) if pilot else None
    )
    choices, recovered = studies.run(recovery_repeats)
    labels = {"accuracy": studies.noise.accuracy, "source": "simulated"}
    files.write_table("recovery_studies.csv", choices.assign(**labels))
    assumed = _assumed(recovery, studies.noise.accuracy, pilot, note)
    files.write_table("recovery_settings.csv", recovered.assign(**labels, note=assumed))


@step(
    inputs=["recovery_studies.csv", "recovery_settings.csv"],
    outputs=["recovery.csv", "recovery.txt"],
    when=_has_recovery,
    target="recovery",
)
def summarise_recovery(
    files: Files, recovery: Recovery, pilot: Judgments | None, note: str
) -> None:
    """Count how often each learner was found, and say how many people are needed."""
    from learnability.people.planning import sentences
    from learnability.people.planning.recovery_studies import confusion

    choices = files.table("recovery_studies.csv", ("chosen",))
    table, accuracy = confusion(choices), choices["accuracy"][0]
    assumed = _assumed(recovery, accuracy, pilot, note)
    files.write_table(
        "recovery.csv", table.assign(accuracy=accuracy, source="simulated", note=assumed)
    )
    recovered = files.table("recovery_settings.csv")
    lines = [sentences.of_recovery(table), *sentences.of_settings(recovered), assumed]
    with files.create("recovery.txt") as file:
        file.write("\n".join([*lines, ""]).encode())


@step(
    inputs=[lambda study: study.recovery.cohorts_for_pairs, "recovery.csv"],
    outputs=["possible_pairs.csv", "best_pairs.csv"],
    when=_has_pairs,
    target="recovery",
)
def rank_pairs(files: Files, recovery: Recovery) -> None:
    """Rank the pairs that a test could have by how much the learners disagree, and pick a test."""
    import numpy as np
    import pandas as pd

    from learnability.comparison import informative_pairs

    accuracy = files.table("recovery.csv")["accuracy"][0]
    (test,) = next(iter(recovery.possible.values())).listeners[0].stimuli.tests.values()
    strings = np.array(test.grammatical.strings + test.ungrammatical.strings, object)
    pairs = informative_pairs.of_equal_length(strings, len(test.grammatical.strings))
    table = pd.DataFrame(strings[pairs], columns=["target", "foil"])
    predictions = {}
    for name, runs in recovery.possible.items():
        kept = [run.arrays for (run,) in runs.read(files)]
        familiarity = np.array([arrays["familiarity"] for arrays in kept])
        predictions[f"{name}_predicts"] = informative_pairs.chances_of_target(
            familiarity, pairs, accuracy
        )
    chances = np.array(list(predictions.values())).round(6)
    table["disagreement"] = informative_pairs.disagreement(chances).round(6)
    best = informative_pairs.best_test(chances, pairs, recovery.settings.pairs)
    files.write_table("best_pairs.csv", table.loc[best, ["target", "foil"]])
    table = table.assign(**dict(zip(predictions, chances, strict=True)), source="simulated")
    ranked = table.sort_values("disagreement", ascending=False, kind="stable")
    files.write_table("possible_pairs.csv", ranked.head(MOST_PAIRS))


@step(inputs=["recovery.csv"], outputs=[CONFUSION], when=_has_recovery, target="recovery")
def draw_recovery(files: Files) -> None:
    """Draw the confusion matrix for each number of participants."""
    from learnability.people.planning.recovery_figures import confusion_matrices
    from learnability.report.style import save

    table = files.table("recovery.csv", ("chosen",))
    save(files, CONFUSION.name, confusion_matrices(table), table["note"][0])


@step(
    inputs=["recovery_settings.csv"],
    outputs=[SETTINGS],
    when=lambda study: _has_recovery(study) and study.fits,
    target="recovery",
)
def draw_recovered_settings(files: Files, fits: list[Fit]) -> None:
    """Draw true against recovered settings."""
    from learnability.people.planning.recovery_figures import true_against_recovered
    from learnability.report.style import save

    table = files.table("recovery_settings.csv", ("estimate",))
    save(files, SETTINGS.name, true_against_recovered(fits, table), SIMULATED)
