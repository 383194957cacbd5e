"""The steps of a study of sequences, in the order of a methods section.

Each imports its own code, so a job loads only that, and is rerun only by edits to that.
"""

from typing import Any

from learnability.engine.files import Files
from learnability.engine.steps import Figure, step
from learnability.sequences import costs
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.published import PublishedMean
from learnability.sequences.study import SequenceStudy

OVERVIEW = Figure("overview", "The main simulated result, beside any published one.")


def of_sequences(study: object) -> bool:
    return isinstance(study, SequenceStudy)


def with_design(study: object) -> bool:
    """Whether it is a study of sequences with an `experiment:` block."""
    return getattr(study, "design", None) is not None


def with_networks(study: object) -> bool:
    return isinstance(study, SequenceStudy) and bool(study.networks)


def with_other_learners(study: object) -> bool:
    return isinstance(study, SequenceStudy) and study.has_other_learners


@step(outputs=["training.csv", "transitions.csv"], when=of_sequences)
def describe_language(files: Files, name: str, conditions: list[Condition], seeds: int) -> None:
    """Count each condition's training, and its conditional probabilities P(Y|X)."""
    from learnability.notes import warn
    from learnability.sequences import description

    files.write_table("training.csv", description.training(name, conditions))
    transitions = description.transitions(conditions, seeds)
    warn(name, *transitions["note"].unique())
    files.write_table("transitions.csv", transitions)


@step(
    inputs=[lambda study: study.learners],
    outputs=["familiarity.csv", "choices.csv", "learner_scores.csv", "surprisal.csv", "chunks.csv"],
    when=of_sequences,
    cost=costs.of_testing,
)
def test_learners(
    files: Files, learners: list[LearnerCohort], conditions: list[Condition], note: str
) -> None:
    """Give every trained learner the same tests, each string from the same state."""
    from learnability.sequences.learner_tables import write_answers

    write_answers(files, learners, conditions, note)


@step(
    inputs=["learner_scores.csv", lambda study: study.scrambled],
    outputs=["control_scores.csv", "controls.csv"],
    when=lambda study: of_sequences(study) and study.has_controls,
    cost=costs.of_controls,
)
def test_controls(
    files: Files,
    name: str,
    learners: list[LearnerCohort],
    scrambled: list[LearnerCohort],
    conditions: list[Condition],
    note: str,
) -> None:
    """Give the same tests to each learner untrained, and after the same words scrambled."""
    from learnability.notes import warn
    from learnability.sequences import controls

    scores = controls.control_scores(files, learners, scrambled, conditions)
    table = controls.compare(files.table("learner_scores.csv"), scores, note)
    warn(name, *table.loc[table["passes"], "note"].str.removesuffix(note).str.strip())
    files.write_table("control_scores.csv", scores.assign(note=note))
    files.write_table("controls.csv", table)


@step(
    inputs=["learner_scores.csv"],
    outputs=["learner_means.csv", "learner_anova.csv", "learner_pairwise.csv"],
    when=with_other_learners,
)
def compare_learners(files: Files) -> None:
    """Average each learner's scores, and test whether its conditions differ."""
    from learnability.sequences import learner_statistics

    scores = files.table("learner_scores.csv")
    anova, pairwise = learner_statistics.compare_conditions(scores)
    files.write_table("learner_means.csv", learner_statistics.means(scores))
    files.write_table("learner_anova.csv", anova)
    files.write_table("learner_pairwise.csv", pairwise)


@step(
    inputs=["learner_means.csv"],
    outputs=[Figure("learners", "Each simulated learner's mean score, with its 95% interval.")],
    when=with_other_learners,
)
def draw_learners(files: Files, factor: str) -> None:
    """Draw the learners side by side, on each test set."""
    from learnability.report.style import save
    from learnability.sequences import learner_figures

    means = files.table("learner_means.csv")
    save(files, "learners", learner_figures.scores(means, factor), learner_figures.note(means))


@step(
    inputs=[lambda study: study.networks],
    outputs=[
        *("scores.csv", "scores_by_epoch.csv", "items.csv", "items_by_epoch.csv.gz"),
        *("hidden_states.csv", "hidden_separation.csv"),
    ],
    when=with_networks,
    cost=costs.of_scoring,
)
def score_networks(
    files: Files, networks: list[LearnerCohort], conditions: list[Condition], note: str
) -> None:
    """Test each network's snapshots with frozen weights, and look at its hidden layer."""
    from learnability.sequences.network_tables import write_scores

    write_scores(files, networks, conditions, note)


@step(
    inputs=["scores_by_epoch.csv", "items.csv"],
    outputs=["table1.csv", "learning_curves.csv", "shape.csv", "item_choice.csv", "falls.csv"],
    when=with_networks,
)
def summarise_scores(
    files: Files,
    name: str,
    conditions: list[Condition],
    published: list[PublishedMean],
    factor: str,
    note: str,
) -> None:
    """Average over networks, beside any published means, and warn if training breaks down."""
    from learnability.notes import noted, warn
    from learnability.sequences import summaries
    from learnability.sequences.shape import shapes

    by_epoch, names = files.table("scores_by_epoch.csv"), [each.name for each in conditions]
    curves = summaries.summarise(by_epoch, ["test", "condition", "epoch"])
    curves = curves.assign(source="simulated", note=note)
    curves = summaries.with_trained(curves, by_epoch, ["test", "condition", "epoch"])
    falls = summaries.falls(by_epoch, factor)
    warn(name, *falls["note"])
    files.write_table("falls.csv", noted(falls, after=note))
    files.write_table("learning_curves.csv", curves)
    files.write_table("shape.csv", shapes(by_epoch, names, summaries.SCORES).assign(note=note))
    files.write_table("table1.csv", summaries.beside_published(name, curves, conditions, published))
    files.write_table("item_choice.csv", summaries.item_choices(files, conditions, note))


@step(inputs=["scores.csv"], outputs=["anova.csv", "pairwise.csv"], when=with_networks)
def compare_conditions(files: Files, conditions: list[Condition], note: str) -> None:
    """Repeated-measures ANOVA over the networks' conditions, and Bonferroni pairs."""
    from learnability.notes import noted
    from learnability.stats import anova

    names = [condition.name for condition in conditions]
    effects, pairs = anova.compare_conditions(files.table("scores.csv"), names)
    files.write_table("anova.csv", noted(effects, after=note))
    files.write_table("pairwise.csv", noted(pairs, after=note))


@step(
    inputs=[
        *("training.csv", "scores.csv", "table1.csv", "learning_curves.csv"),
        *("hidden_states.csv", "hidden_separation.csv"),
    ],
    outputs=[
        Figure("network", "The layers of the network. Solid arrows are trained weights."),
        Figure(
            "generalisation",
            "Each simulated network's score on the first test set after training, with their mean, "
            "its 95% interval if there are several, the mean on training strings, and any "
            "published means.",
        ),
        Figure(
            "learning_curves",
            "Mean score of the simulated networks on each test set at each snapshot, with 95% "
            "intervals.",
        ),
        Figure(
            "hidden_states",
            "Hidden states of simulated networks just before the scored word, for training "
            "strings (filled) and the first test set (open).",
        ),
    ],
    when=with_networks,
)
def draw_sequences(files: Files, conditions: list[Condition], factor: str, note: str) -> None:
    """Draw the network, its scores, its learning curves and its hidden states."""
    from learnability.notes import join_notes
    from learnability.report.style import save
    from learnability.sequences import figures, network_figures

    scores, curves = files.table("scores.csv"), files.table("learning_curves.csv")
    label = join_notes("Simulated networks.", note, *files.table("training.csv")["note"])
    designs = [
        (c.lexicon.width, c.settings.network.hidden, c.settings.network.recurrent)
        for c in conditions
    ]
    differ = f"As in {factor} {conditions[0].name}; other conditions differ."
    figure = network_figures.architecture(*designs[0])
    save(files, "network", figure, differ if len(set(designs)) > 1 else "")
    figure = figures.generalisation(scores, files.table("table1.csv"), factor)
    save(files, "generalisation", figure, label, _intervals("Bars", scores))
    figure = figures.learning_curves(curves, scores, factor)
    cut = (
        f"The first {figures.MOST_PANELS} test sets."
        if len(conditions[0].tests) > figures.MOST_PANELS
        else ""
    )
    save(files, "learning_curves", figure, label, _intervals("Bands", scores), cut)
    states = files.table("hidden_states.csv"), files.table("hidden_separation.csv")
    save(files, "hidden_states", network_figures.hidden_states(*states, factor), label)


def _needs_overview(study: Any) -> bool:
    """With a score that has no chance level, `generalisation` has a second panel."""
    tests = study.conditions[0].tests if with_networks(study) else {}
    return bool(tests) and next(iter(tests.values())).score in ("exact", "luce")


@step(
    inputs=["scores.csv", "table1.csv"],
    outputs=[OVERVIEW],
    when=_needs_overview,
)
def draw_overview(files: Files, factor: str, note: str) -> None:
    """Draw the one panel that opens the report: our scores, and any published ones."""
    from learnability.report.style import save
    from learnability.sequences import figures

    scores = files.table("scores.csv")
    figure = figures.generalisation(scores, files.table("table1.csv"), factor, alone=True)
    save(files, "overview", figure, "Simulated networks.", note, _intervals("Bars", scores))


def _intervals(marks: str, scores: Any) -> str:
    return f"{marks} are 95% intervals of the mean." if scores["seed"].nunique() > 1 else ""
