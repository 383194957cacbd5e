"""The steps of a study of sequences, in the order of a methods section.

Each imports its own code, so a job loads only that, and is rerun only by edits to that.
"""

from learnability.engine.files import Files
from learnability.engine.steps import step
from learnability.sequences import costs
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.published import PublishedMean
from learnability.sequences.study import SequenceStudy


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
