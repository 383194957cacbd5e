"""The steps of a study of sequences, in the order of a methods section.

Each imports its own code, so a job loads only that, and is rerun only by edits to that.
"""

from learnability.engine.files import Files
from learnability.engine.steps import Figure, step
from learnability.sequences import costs
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.published import PublishedMean
from learnability.sequences.scores import SCORES
from learnability.sequences.study import SequenceStudy

OVERVIEW = Figure("overview", "The main simulated result, beside any published one.")


def of_sequences(study: object) -> bool:
    return isinstance(study, SequenceStudy)


def with_tests(study: object) -> bool:
    """Whether it is a study of sequences with a test set. One with a trace needs none."""
    return isinstance(study, SequenceStudy) and study.has_tests


def with_trace(study: object) -> bool:
    return isinstance(study, SequenceStudy) and study.has_trace


def with_process(study: object) -> bool:
    return isinstance(study, SequenceStudy) and any(
        phase.strings.process for condition in study.conditions for phase in condition.phases
    )


def with_design(study: object) -> bool:
    """Whether it is a study of sequences with an `experiment:` block."""
    return getattr(study, "design", None) is not None


def with_networks(study: object) -> bool:
    """Whether it has an SRN, whose hidden units can be looked at."""
    return isinstance(study, SequenceStudy) and bool(study.networks)


def with_other_learners(study: object) -> bool:
    return isinstance(study, SequenceStudy) and study.has_other_learners and study.has_tests


def _with_controls(study: object) -> bool:
    return isinstance(study, SequenceStudy) and study.has_tests and study.has_controls


def _with_curves(study: object) -> bool:
    """Whether a learner can be tested part-way: an SRN, or any that hears several epochs."""
    if not (isinstance(study, SequenceStudy) and study.has_tests) or study.has_participants:
        return False
    return with_networks(study) or any(cohort.epochs_until(0) > 1 for cohort in study.learners)


def _shows_main_learner(study: object) -> bool:
    return isinstance(study, SequenceStudy) and bool(study.networks or study.published)


def _with_views(*names: str) -> list[str]:
    """Each table of every learner, and its view of the main learner."""
    return [f"{prefix}{name}.csv" for name in names for prefix in ("learner_", "")]


@step(outputs=["training.csv", "transitions.csv"], when=of_sequences)
def describe_language(files: Files, name: str, conditions: list[Condition], seeds: int) -> None:
    """Count each condition's training, and its conditional probabilities P(Y|X)."""
    from learnability.notes import warn
    from learnability.sequences.tables import description

    files.write_table("training.csv", description.training(name, conditions))
    transitions = description.transitions(conditions, seeds)
    warn(name, *transitions["note"].unique())
    files.write_table("transitions.csv", transitions)


@step(outputs=["process.csv"], when=with_process)
def describe_process(files: Files, conditions: list[Condition], seeds: int) -> None:
    """List each process's transitions, and count how often the walks take them."""
    from learnability.sequences.tables import description

    files.write_table("process.csv", description.processes(conditions, seeds))


@step(outputs=[Figure("process", "The states and transitions of each process.")], when=with_process)
def draw_process(files: Files, conditions: list[Condition], factor: str) -> None:
    """Draw each process as a graph."""
    from learnability.report.style import save
    from learnability.sequences.report.process_figure import graphs

    save(files, "process", *graphs(conditions, factor))


@step(
    inputs=[lambda study: study.cohorts],
    outputs=["trace.csv", "trace_means.csv", "trace_curves.csv"],
    when=with_trace,
    cost=costs.of_traces,
)
def tabulate_traces(
    files: Files,
    name: str,
    learners: list[LearnerCohort],
    scrambled: list[LearnerCohort],
    conditions: list[Condition],
    note: str,
) -> None:
    """List each learner's surprisal at each word, and average it by phase and by block."""
    from learnability.sequences.tables.trace_tables import write_traces

    write_traces(files, name, learners, scrambled, conditions, note)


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
    inputs=[lambda study: study.learners],
    outputs=[
        *("answers.csv.gz", "familiarity.csv", "choices.csv", "surprisal.csv", "chunks.csv"),
        *_with_views("scores", "scores_by_epoch", "items"),
        "items_by_epoch.csv.gz",
    ],
    when=with_tests,
    cost=costs.of_testing,
    divides=["learners"],
)
def test_learners(
    files: Files,
    learners: list[LearnerCohort],
    conditions: list[Condition],
    main_learner: str,
    note: str,
) -> None:
    """Give every learner the same tests, after training and at each snapshot, and score them."""
    from learnability.sequences.tables.answer_tables import write_answers
    from learnability.sequences.tables.score_tables import write_scores

    scores = write_answers(files, learners, conditions, main_learner, note)
    write_scores(files, scores, main_learner)


@step(
    inputs=[lambda study: study.scrambled],
    outputs=["control_scores.csv"],
    when=_with_controls,
    cost=costs.of_controls,
    divides=["learners", "scrambled"],
)
def test_controls(
    files: Files,
    learners: list[LearnerCohort],
    scrambled: list[LearnerCohort],
    conditions: list[Condition],
    note: str,
) -> None:
    """Give the same tests to each learner untrained, and after the same words scrambled."""
    from learnability.sequences.tables.controls import control_scores

    scores = control_scores(files, learners, scrambled, conditions)
    files.write_table("control_scores.csv", scores.assign(note=note))


@step(
    inputs=["learner_scores.csv", "control_scores.csv"],
    outputs=["controls.csv"],
    when=_with_controls,
)
def compare_controls(files: Files, name: str, note: str) -> None:
    """Set each control beside its learner, and warn of one that passes the test."""
    from learnability.notes import warn
    from learnability.sequences.tables.controls import compare

    table = compare(files.table("learner_scores.csv"), files.table("control_scores.csv"), note)
    warn(name, *table.loc[table["passes"], "note"].str.removesuffix(note).str.strip())
    files.write_table("controls.csv", table)


@step(
    inputs=["learner_scores_by_epoch.csv", "learner_items.csv"],
    outputs=[
        *("learner_means.csv", "learner_published.csv", "table1.csv"),
        *("learner_curves.csv", "learning_curves.csv"),
        *_with_views("shape", "item_choice", "falls"),
    ],
    when=with_tests,
)
def summarise_scores(
    files: Files,
    name: str,
    conditions: list[Condition],
    published: list[PublishedMean],
    learner_kinds: dict[str, str],
    main_learner: str,
    factor: str,
    note: str,
) -> None:
    """Average over seeds, beside any published means, and warn if training breaks down."""
    from learnability.notes import noted, warn
    from learnability.sequences.tables import summaries
    from learnability.sequences.tables.score_tables import by_unit, main_view, write_with_view
    from learnability.sequences.tables.shape import shapes

    by_epoch = by_unit(files.table("learner_scores_by_epoch.csv"))
    files.write_table("learner_means.csv", summaries.means(by_epoch[by_epoch["final"]]))
    curves = summaries.curves(by_epoch)
    files.write_table("learner_curves.csv", curves)
    files.write_table("learning_curves.csv", main_view(curves, main_learner))
    beside = summaries.beside_published(name, curves, conditions, published, learner_kinds)
    files.write_table("learner_published.csv", beside)
    files.write_table("table1.csv", main_view(beside, main_learner))
    paired = by_epoch[:0] if conditions[0].participants else by_epoch  # a shape needs pairs
    falls = summaries.falls(by_epoch, factor)
    warn(name, *falls["note"])
    for table, rows in {
        "falls": noted(falls, after=note),
        "shape": shapes(paired, [each.name for each in conditions]).assign(note=note),
        "item_choice": summaries.item_choices(files, conditions, note),
    }.items():
        write_with_view(files, table, rows, main_learner)


@step(
    inputs=["learner_scores_by_epoch.csv"],
    outputs=_with_views("anova", "pairwise"),
    when=with_tests,
)
def compare_conditions(files: Files, main_learner: str) -> None:
    """Repeated-measures ANOVA over each learner's conditions, and Bonferroni pairs."""
    from learnability.sequences.tables import condition_tests

    by_epoch = files.table("learner_scores_by_epoch.csv")
    tables = condition_tests.compare_conditions(by_epoch[by_epoch["final"]])
    for name, table in zip(("anova", "pairwise"), tables, strict=True):
        files.write_table(f"learner_{name}.csv", table)
        files.write_table(f"{name}.csv", condition_tests.of_main_learner(table, main_learner))


@step(
    inputs=[lambda study: study.networks],
    outputs=["hidden_states.csv", "hidden_separation.csv"],
    when=with_networks,
    cost=costs.of_hidden_states,
    divides=["networks"],
)
def read_hidden_states(
    files: Files, networks: list[LearnerCohort], conditions: list[Condition]
) -> None:
    """Look at each trained network's hidden layer, just before the scored word."""
    from learnability.sequences.tables.hidden import write_hidden_states

    write_hidden_states(files, networks, conditions)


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
