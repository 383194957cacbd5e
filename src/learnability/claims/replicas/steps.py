"""The steps of the target `replicas`."""

from typing import Any

from learnability.claims.kinds import Claim
from learnability.claims.replicas.plan import Replicas
from learnability.engine.files import Files
from learnability.engine.learning.simulation import Cost
from learnability.engine.steps import Figure, step
from learnability.sequences.published import PublishedMean

_REPLICATED = {"when": lambda study: getattr(study, "replicas", None), "target": "replicas"}
_JUDGED = ("claims", "matches", "calibration")


def _cost(study: Any) -> Cost:
    count = sum(cohort.size for cohort in study.replicas)
    rows = count * len(study.learners) * study.settings.seeds * len(study.conditions[0].tests)
    return Cost(count * (0.5 if study.claims else 0.05) + rows * 1e-4, rows * 1e-3)


@step(
    inputs=[lambda study: study.replicas],
    outputs=[
        *("replicas.csv", "replicas_scores.csv", "replicas_readings.csv"),
        *("replicas_variance.csv", "replicas_published.csv"),
    ],
    cost=_cost,
    **_REPLICATED,
)
def gather_replicas(
    files: Files,
    name: str,
    replicas: list[Replicas],
    published: list[PublishedMean],
    factor: str,
    note: str,
) -> None:
    """Average each replica, divide the variance, and place any published means."""
    import pandas as pd

    from learnability.claims.replicas import tables
    from learnability.notes import warn

    scores, drawn = tables.read_scores(files, replicas)
    means, labels = tables.means(scores), {"source": "simulated", "note": note}
    variance = tables.variance(means)
    warn(name, tables.materials_warning(variance, factor))
    readings = [
        {"reading": c.reading, **c.choices, "replicas": c.size, "folder": c.stem.rpartition("/")[0]}
        for c in replicas
    ]
    files.write_table("replicas_readings.csv", pd.DataFrame(readings))
    for file, table in {
        "replicas.csv": means.merge(drawn),
        "replicas_scores.csv": scores,
        "replicas_variance.csv": variance,
    }.items():
        files.write_table(file, table.assign(**labels))
    placed = tables.beside_published(
        means[tables.on_own_score(means, replicas[0].scores)], published
    )
    files.write_table(
        "replicas_published.csv", placed.assign(**labels, learner=placed.pop("learner"))
    )


@step(
    inputs=["replicas_scores.csv"],
    outputs=[f"replicas_{name}.csv" for name in _JUDGED],
    cost=_cost,
    **_REPLICATED,
)
def judge_replicas(files: Files, replicas: list[Replicas], claims: list[Claim], note: str) -> None:
    """Judge each claim in each replica, and ask whether the paper's table could be one of them."""
    from learnability.claims.replicas import judging, tables

    scores = files.table("replicas_scores.csv")
    scores["percent"] = scores["percent"].where(tables.on_own_score(scores, replicas[0].scores))
    scores["score"] = scores["test"].map(replicas[0].scores)
    for name, table in judging.judge_replicas(scores, claims).items():
        files.write_table(f"replicas_{name}.csv", table.assign(source="simulated", note=note))


@step(
    inputs=["replicas.csv"],
    outputs=[Figure("replicas", "Each simulated replica's means, beside any published ones.")],
    **_REPLICATED,
)
def draw_replicas(
    files: Files,
    replicas: list[Replicas],
    published: list[PublishedMean],
    main_learner: str,
    factor: str,
    note: str,
) -> None:
    """Draw each replica's means on the first test set, for the main learner."""
    from learnability.claims.replicas import figures
    from learnability.report.style import save

    means, default = files.table("replicas.csv"), replicas[0].choices
    learner, test = main_learner, means["test"].iloc[0]
    ours = means[(means["learner"] == learner) & (means["test"] == test)]
    comparable = ours["score"].iloc[0] == replicas[0].scores[test]
    rows = (p for p in published if comparable and (p.learner, p.test) == (learner, test))
    titles = {
        str(c.reading): ", ".join(f"{k}: {v}" for k, v in c.choices.items() if v != default[k])
        or "the study itself"
        for c in replicas
    }
    figure = figures.curves(ours, titles, {row.condition: row.mean for row in rows}, factor)
    label = f"Simulated replicas of the learner '{learner}', on the test set '{test}'."
    hidden = (
        len(replicas) > figures.MOST_PANELS or max(c.size for c in replicas) > figures.MOST_LINES
    )
    save(files, "replicas", figure, label, "Only the first are drawn." if hidden else "", note)
