"""The steps that draw a study of sequences."""

from learnability.engine.files import Files
from learnability.engine.steps import Figure, step
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.scores import SCORES
from learnability.sequences.steps import (
    with_networks,
    with_other_learners,
    with_process,
    with_trace,
)
from learnability.sequences.study import SequenceStudy

OVERVIEW = Figure("overview", "The main simulated result, beside any published one.")


def _with_curves(study: object) -> bool:
    """Whether a learner can be tested part-way: an SRN, or any that hears several epochs."""
    if not (isinstance(study, SequenceStudy) and study.has_tests) or study.has_participants:
        return False
    return with_networks(study) or any(cohort.epochs_until(0) > 1 for cohort in study.learners)


def _shows_main_learner(study: object) -> bool:
    return isinstance(study, SequenceStudy) and bool(study.networks or study.published)


@step(outputs=[Figure("process", "The states and transitions of each process.")], when=with_process)
def draw_process(files: Files, conditions: list[Condition], factor: str) -> None:
    """Draw each process as a graph."""
    from learnability.report.style import save
    from learnability.sequences.report.process_figure import graphs

    save(files, "process", *graphs(conditions, factor))


@step(
    inputs=["trace_curves.csv"],
    outputs=[Figure("trace", "Each simulated learner's mean surprisal as it heard the language.")],
    when=with_trace,
)
def draw_traces(files: Files, factor: str, note: str) -> None:
    """Draw each learner's surprisal against the trials."""
    from learnability.report.style import save
    from learnability.sequences.report.trace_figure import surprisal_curves

    save(files, "trace", *surprisal_curves(files.table("trace_curves.csv"), factor), note)


@step(
    inputs=["learner_means.csv"],
    outputs=[Figure("learners", "Each simulated learner's mean score, with its 95% interval.")],
    when=with_other_learners,
)
def draw_learners(files: Files, factor: str, has_participants: bool) -> None:
    """Draw the learners side by side, on each test set."""
    from learnability.report.style import save
    from learnability.sequences.report import learner_figures

    means = files.table("learner_means.csv")
    note = learner_figures.note(means, "participants" if has_participants else "seeds")
    save(files, "learners", learner_figures.scores(means, factor), note)


@step(
    inputs=["training.csv", "scores.csv", "table1.csv"],
    outputs=[
        Figure(
            "generalisation",
            "Each simulated run's score on the first test set after training, with their mean, "
            "its 95% interval if there are several, the mean on training strings, and any "
            "published means.",
        )
    ],
    when=_shows_main_learner,
)
def draw_scores(files: Files, main_learner: str, factor: str, note: str) -> None:
    """Draw the main learner's scores, beside any published means."""
    from learnability.report.style import save
    from learnability.sequences.report import figures

    scores = files.table("scores.csv")
    figure = figures.generalisation(scores, files.table("table1.csv"), factor)
    notes = figures.simulated(main_learner), note, *files.table("training.csv")["note"]
    save(files, "generalisation", figure, *notes, figures.intervals("Bars", scores))


@step(
    inputs=["training.csv", "learner_scores.csv", "learner_curves.csv"],
    outputs=[
        Figure(
            "learning_curves",
            "Each simulated learner's mean score on each test set at each snapshot, with 95% "
            "intervals.",
        )
    ],
    when=_with_curves,
)
def draw_curves(files: Files, factor: str, note: str) -> None:
    """Draw the learning curves of the learners that can be tested part-way."""
    from learnability.report.style import save
    from learnability.sequences.report import figures

    scores = files.table("learner_scores.csv")
    figure, cut = figures.learning_curves(files.table("learner_curves.csv"), scores, factor)
    notes = (
        figures.simulated(*scores["learner"].unique()),
        note,
        *files.table("training.csv")["note"],
    )
    save(files, "learning_curves", figure, *notes, figures.intervals("Bands", scores), cut)


@step(
    inputs=["training.csv", "hidden_states.csv", "hidden_separation.csv"],
    outputs=[
        Figure("network", "The layers of the network. Solid arrows are trained weights."),
        Figure(
            "hidden_states",
            "Hidden states of simulated networks just before the scored word, for training "
            "strings (filled) and the first test set (open).",
        ),
    ],
    when=with_networks,
)
def draw_networks(
    files: Files, networks: list[LearnerCohort], conditions: list[Condition], factor: str, note: str
) -> None:
    """Draw the network and its hidden states."""
    from learnability.report.style import save
    from learnability.sequences.report import figures, network_figures

    layers = [
        (condition.lexicon.width, cohort.options["hidden"], cohort.options["recurrent"])
        for condition, cohort in zip(conditions, networks, strict=True)
    ]
    differ = f"As in {factor} {conditions[0].name}; other conditions differ."
    figure = network_figures.architecture(*layers[0])
    save(files, "network", figure, differ if len(set(layers)) > 1 else "")
    states = files.table("hidden_states.csv"), files.table("hidden_separation.csv")
    notes = figures.simulated(networks[0].learner), note, *files.table("training.csv")["note"]
    save(files, "hidden_states", network_figures.hidden_states(*states, factor), *notes)


def _needs_overview(study: object) -> bool:
    """With a score that has no chance level, `generalisation` has a second panel."""
    if not (isinstance(study, SequenceStudy) and _shows_main_learner(study)):
        return False
    tests = list(study.conditions[0].tests.values())
    return bool(tests) and SCORES[tests[0].score].chance is None


@step(inputs=["scores.csv", "table1.csv"], outputs=[OVERVIEW], when=_needs_overview)
def draw_overview(files: Files, main_learner: str, factor: str, note: str) -> None:
    """Draw the one panel that opens the report: our scores, and any published ones."""
    from learnability.report.style import save
    from learnability.sequences.report import figures

    scores = files.table("scores.csv")
    figure = figures.generalisation(scores, files.table("table1.csv"), factor, alone=True)
    label = figures.simulated(main_learner)
    save(files, "overview", figure, label, note, figures.intervals("Bars", scores))
