"""The steps that judge published claims, and gather a multiverse.

A variant is a study with its own folder, made by the same steps as any other.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from learnability.claims.kinds import Claim
from learnability.claims.variants import Variant
from learnability.engine.files import Files
from learnability.engine.learning.simulation import RESULTS
from learnability.engine.steps import Figure, step
from learnability.sequences.language.conditions import Condition
from learnability.sequences.published import PublishedMean
from learnability.sequences.report.steps import OVERVIEW
from learnability.sequences.steps import of_sequences, with_other_learners, with_tests
from learnability.verbs.counts import Counts
from learnability.verbs.steps import of_verbs

_VERB_MODELS = ("grammaticality", "posterior", "logistic_weights")
_VERDICTS = ("multiverse_verdicts.csv", "multiverse_claims.csv")
_SPECIFICATIONS = Figure(
    "specification_curve",
    "Simulated results under each reading of the multiverse, above the choices that make that "
    "reading.",
)


def _evidence(study: Any) -> dict[str, Path]:
    """The tables that a study's claims are judged from."""
    names = [*_VERB_MODELS, "chi_square"] if of_verbs(study) else []
    names += ["learner_scores"] if with_tests(study) else []
    return {name: RESULTS / study.folder / f"{name}.csv" for name in names}


def _of_each_reading(*names: str) -> Callable[[Any], list[Path]]:
    return lambda study: [r.table(name) for r in study.readings for name in names]


def _varied(kind: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda study: kind(study) and bool(study.readings)


@step(
    inputs=[lambda plan: [path for study in plan.main for path in _evidence(study).values()]],
    outputs=["claims.csv"],
    whole_project=True,
)
def judge_claims(files: Files, main: list[Any]) -> None:
    """Give a verdict on each published claim."""
    import pandas as pd

    from learnability.claims.gathering import evidence_from
    from learnability.claims.judge import judge_all
    from learnability.claims.verdict import Evidence

    tables = []
    for study in main:
        found = {name: files.table(path) for name, path in _evidence(study).items()}
        evidence = Evidence(found)
        if with_tests(study):
            conditions = [condition.name for condition in study.conditions]
            evidence = evidence_from(found["learner_scores"], conditions, study.claims)
        table = judge_all(study.claims, evidence)
        table.insert(0, "study", study.name)
        caveats = found["posterior"]["note"].iloc[0] if "posterior" in found else study.note
        tables.append(table.assign(note=caveats))
    files.write_table("claims.csv", pd.concat(tables))


@step(
    inputs=["grammaticality.csv"],
    outputs=[OVERVIEW],
    when=of_verbs,
)
def draw_verb_overview(files: Files, counts: Counts, claims: list[Claim], note: str) -> None:
    """Draw the figure that opens the report: our models' verdicts, and any published ones."""
    from learnability.claims.verb_figures import overview
    from learnability.report.style import save

    figure, shown = overview(files.table("grammaticality.csv"), counts, claims)
    save(files, "overview", figure, "Model results.", shown, note)


@step(outputs=["multiverse_readings.csv"], when=lambda study: study.readings, target="multiverse")
def list_readings(files: Files, readings: list[Variant]) -> None:
    """Number the readings from 1, which is the study itself, and give each one's choices."""
    import pandas as pd

    rows = [
        {"reading": number, **reading.choices, "folder": reading.folder}
        | {"counted": not reading.left_out, "left_out": reading.left_out}
        for number, reading in enumerate(readings, start=1)
    ]
    files.write_table("multiverse_readings.csv", pd.DataFrame(rows))


@step(
    inputs=[
        _of_each_reading("learner_scores_by_epoch", "learner_means", "learning_curves", "shape")
    ],
    outputs=[
        *("multiverse.csv", "multiverse_learners.csv", "multiverse_shapes.csv"),
        *("multiverse_published.csv", *_VERDICTS),
    ],
    when=_varied(of_sequences),
    target="multiverse",
)
def gather_sequence_readings(
    files: Files,
    readings: list[Variant],
    conditions: list[Condition],
    claims: list[Claim],
    published: list[PublishedMean],
    main_learner: str,
    note: str,
) -> None:
    """Stack every reading's means, learning curves and shapes, and judge the claims under each."""
    from learnability.claims import gathering
    from learnability.claims.multiverse import compatibility
    from learnability.sequences.tables.score_tables import main_view

    curves = gathering.stacked(files, readings, "learning_curves")
    own = curves["test"].map({name: test.score for name, test in conditions[0].tests.items()})
    judged = list(gathering.sequence_evidence(files, readings, conditions[0], claims, main_learner))
    stops = {(labels["reading"], labels["epoch"]) for labels, _ in judged}
    curves["judged"] = [s in stops for s in zip(curves["reading"], curves["epoch"], strict=True)]
    files.write_table("multiverse.csv", main_view(curves, main_learner))
    means, shapes = (
        gathering.mark_counted(gathering.stacked(files, readings, name), readings)
        for name in ("learner_means", "shape")
    )
    files.write_table("multiverse_learners.csv", means)
    files.write_table("multiverse_shapes.csv", main_view(shapes, main_learner))
    theirs = [row for row in published if row.learner == main_learner]
    compatible = compatibility(curves[curves["score"] == own], theirs)
    compatible = gathering.mark_counted(compatible.assign(note=note), readings)
    files.write_table("multiverse_published.csv", compatible)
    gathering.write_verdicts(files, readings, claims, judged, note)


@step(
    inputs=["scores.csv", "multiverse.csv"],
    outputs=[_SPECIFICATIONS],
    when=_varied(of_sequences),
    target="multiverse",
)
def draw_sequence_readings(
    files: Files,
    readings: list[Variant],
    conditions: list[Condition],
    published: list[PublishedMean],
    main_learner: str,
    factor: str,
    note: str,
) -> None:
    """Draw the specification curve."""
    from learnability.claims import figures
    from learnability.report.style import save
    from learnability.sequences.tables.score_tables import shown_scores

    test, settings = next(iter(conditions[0].tests.items()))
    score = shown_scores(files.table("scores.csv"))[test]
    curves = files.table("multiverse.csv").astype({"reading": int})
    shown = curves["judged"] & (curves["test"] == test) & (curves["score"] == score)
    wanted = main_learner, test, score
    theirs = {
        p.condition: p.mean for p in published if (p.learner, p.test, settings.score) == wanted
    }
    label, *notes = figures.foot(main_learner, test, readings)
    save(
        files,
        "specification_curve",
        figures.sequence_specifications(curves[shown], readings, theirs, factor),
        f"{label}. Any bars are 95% intervals. The grey band is the default reading.",
        *notes,
        note,
    )


@step(
    inputs=["scores.csv", "multiverse_shapes.csv", "multiverse_published.csv"],
    outputs=[
        Figure(
            "shape_map",
            "Whether simulated scores rise or fall over the conditions, form a U or an "
            "inverted one, or are unresolved, for each reading and snapshot.",
        )
    ],
    when=_varied(lambda study: of_sequences(study) and not study.has_participants),
    target="multiverse",
)
def draw_shape_map(
    files: Files,
    readings: list[Variant],
    conditions: list[Condition],
    main_learner: str,
    factor: str,
    note: str,
) -> None:
    """Draw the map of the curve's shape."""
    from learnability.claims import figures
    from learnability.claims.shape_map import shape_map
    from learnability.report.style import save
    from learnability.sequences.tables.score_tables import shown_scores

    test = next(iter(conditions[0].tests))
    score = shown_scores(files.table("scores.csv"))[test]
    shapes, compatible = (
        files.table(f"multiverse_{name}.csv").astype({"reading": int})
        for name in ("shapes", "published")
    )
    label, *notes = figures.foot(main_learner, test, readings)
    save(
        files,
        "shape_map",
        shape_map(shapes[shapes["test"] == test], compatible, readings, score),
        f"{label}: the curve over {factor}, by paired 95% intervals, "
        "uncorrected for the many looks. Row 1 is the default reading.",
        *notes,
        note,
    )


@step(
    inputs=["multiverse_learners.csv"],
    outputs=[
        Figure("learner_specification_curve", "Each simulated learner's score under each reading."),
    ],
    when=_varied(with_other_learners),
    target="multiverse",
)
def draw_learner_readings(files: Files, readings: list[Variant], factor: str, note: str) -> None:
    """Draw the learners side by side, under every reading."""
    from learnability.claims import figures
    from learnability.report.style import save

    table = files.table("multiverse_learners.csv").astype({"reading": int})
    test, score = table[table["shared"]].iloc[0][["test", "score"]]
    shown = table[(table["test"] == test) & (table["score"] == score)]
    save(
        files,
        "learner_specification_curve",
        figures.learner_specifications(shown, readings, factor),
        f"Simulated learners, test set '{test}'. Any bars are 95% intervals. The grey band is the "
        "default reading.",
        figures.hatching_note(readings),
        note,
    )


@step(
    inputs=[_of_each_reading(*_VERB_MODELS)],
    outputs=["multiverse.csv", *_VERDICTS],
    when=_varied(of_verbs),
    target="multiverse",
)
def gather_verb_readings(
    files: Files, readings: list[Variant], claims: list[Claim], note: str
) -> None:
    """Stack every reading's verdicts, and judge the claims under each."""
    from learnability.claims import gathering
    from learnability.claims.verdict import Evidence

    files.write_table("multiverse.csv", gathering.stacked(files, readings, "grammaticality"))
    judged: list[gathering.Judged] = [
        ({"reading": number}, Evidence({n: files.table(reading.table(n)) for n in _VERB_MODELS}))
        for number, reading in enumerate(readings, start=1)
    ]
    gathering.write_verdicts(files, readings, claims, judged, note)


@step(
    inputs=["multiverse.csv"],
    outputs=[_SPECIFICATIONS],
    when=_varied(of_verbs),
    target="multiverse",
)
def draw_verb_readings(files: Files, readings: list[Variant], note: str) -> None:
    """Draw the specification curve."""
    from learnability.claims import figures
    from learnability.report.style import save

    verdicts = files.table("multiverse.csv").astype({"reading": int})
    figure = figures.verb_specifications(verdicts, readings)
    label = "Model results. The grey band is the default reading."
    save(files, "specification_curve", figure, label, figures.hatching_note(readings), note)
