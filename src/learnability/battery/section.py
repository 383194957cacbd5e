"""The report's first section, and the opening of each published experiment's own."""

from typing import Any

import pandas as pd

from learnability.battery import sentences
from learnability.battery.experiment_figures import TEXT
from learnability.battery.experiments import Experiment
from learnability.battery.steps import experiment_of, experiments_in, in_battery
from learnability.comparison.preferences import LEAST_EFFECT
from learnability.notes import counted, join_notes
from learnability.report.blocks import (
    Block,
    Results,
    Section,
    bullets,
    folded,
    heading,
    paragraph,
    table,
    warnings,
)

_METHOD = {
    "error": [
        "A row marked (fitted) has candidate settings that fill the learner's ranges. For each "
        "paper, it uses the one that explains most of the other papers. The rule that turns "
        "familiarity into evidence, a ratio or a difference, is chosen in the same way.",
        "With four or more means, each is predicted by a rising straight line from the evidence, "
        "fitted to the experiment's other means. The share explained is 0 for a baseline that "
        "predicts their mean, and 1 where only sampling error is left. It may pass either end by "
        "chance. Intervals resample people's means and the seeds.",
        "A learner explains the means if it reliably beats the baseline, and a chi-square test "
        "finds no misfit. If they do not reliably differ, it is enough that it is level too.",
        "The ranking is by the mean share over first-hand papers. A negative share counts as 0, "
        "and so does an experiment that a learner cannot take.",
    ],
    "order": [
        "With under four means, a learner must have each difference that is reliable in people, "
        "from chance too, and must reverse no other."
    ],
    "pass": [
        "For a preference, the effect is Cohen's d of the targets' lead in familiarity over seeds. "
        f"It counts from {LEAST_EFFECT}, unless the learner had it untrained. A learner did not "
        "learn if it also fails to prefer what it heard to the same words reordered. Where people "
        "showed no effect, its lead must be under half of those where they did. The direction of "
        "people's own preference is ignored."
    ],
    "rating error": [
        "For ratings of verbs, each verb is predicted by a straight line fitted to the others.",
        "A model explains the ratings if it reliably beats the baseline, and a chi-square test "
        "finds no misfit. If they do not reliably differ, it is enough that it is level too.",
    ],
}
_TABLES = {
    "battery_ranking": (
        "The ranking",
        "'First' is the share of resamples that a learner leads. 'Shared' is over the experiments "
        "that every learner can take. Under the rule 'either', it is chosen on the other papers.",
    ),
    "battery_differences": (
        "Each two learners",
        "The score of a minus that of b. The intervals are not corrected.",
    ),
}
_RECOVERY = (
    "People's means were simulated from each learner, at the real level, spread and sampling "
    "error, and then analysed as the real ones were. They are level wherever that learner is, or "
    "cannot take part."
)
_SHOWN = {
    "error": [
        *("explained", "explained_low", "explained_high", "explains", "score", "ceiling", "unit"),
        *("correlation", "rule"),
    ],
    "order": ["explains", "shape", "people_shape", "rule"],
    "pass": ["explains", "failure"],
}


def sections(studies: list[Any], results: Results) -> list[Section]:
    if not (studies := in_battery(studies)):
        return []
    experiments, board = experiments_in(studies), results.read("leaderboard")
    learners = list(experiments[0].learners.values()) if experiments else []
    designed = {n for own in learners if own.designed_on_battery for n in (own.name, own.fitted)}
    ranking, differences = map(results.read, _TABLES)
    best = sentences.best(ranking, differences, designed) if experiments else []
    published = counted(len(studies), "published experiment")
    opening = [
        Block("question", "Which learner behaves like people?"),
        *warnings(*dict.fromkeys(study.note for study in studies)),
        paragraph(
            join_notes(
                f"Simulated learners are set against {published}.",
                *best[:1],
            )
        ),
        *map(paragraph, best[1:]),
        *_unexplained(board),
        results.figure("leaderboard", "Learners by experiments", ""),
    ]
    if 0 < sum(bool(learner.requires) for learner in learners) < len(learners):
        opening.append(
            results.figure("leaderboard_optional", "Learners that need another package", "")
        )

    detail = []
    if learners:
        lines = [sentences.of_learner(learner, experiments) for learner in learners]
        detail += [heading("The learners"), bullets(lines)]
    if any(each.is_graded for each in experiments):
        detail += [
            heading("The best learners beside people"),
            results.figure("battery_curves", "People and learners in each graded experiment", ""),
        ]
    detail.append(heading("The leaderboard in full"))
    for name, (title, caption) in _TABLES.items():
        if len(rows := results.read(name).drop(columns="source")):
            detail.append(results.table(name, title, caption, rows))
    shown = [
        "learner",
        "experiment",
        "explains",
        "explained",
        "score",
        "low",
        "high",
        "ceiling",
        "unit",
    ]
    caption = "The score is the held-out error, or 1 or 0 for an order or a preference."
    detail.append(
        results.table("leaderboard", "Each learner on each experiment", caption, board[shown])
    )
    if len(results.read("battery_recovery")):
        detail += [
            heading("Would the battery find a true learner?"),
            paragraph(_RECOVERY),
            results.figure("battery_recovery", "The recovery matrix (simulated people)", ""),
            results.table("battery_credit", "How often the true learner explains each experiment"),
        ]
    fields = {"citation", "evidence", "read_in", "version"}
    sources = [
        {"experiment": s.name} | s.settings.battery.model_dump(include=fields) for s in studies
    ]
    measures = set(board["measure"])
    detail += [
        heading("How the learners were scored"),
        bullets([line for measure, own in _METHOD.items() if measure in measures for line in own]),
        heading("Where people's figures come from"),
        table(pd.DataFrame(sources), "The published experiments"),
    ]
    return [Section("The battery", [*opening, *folded(detail)])]


def of_experiment(study: object, own: Results, shared: Results) -> tuple[list[Block], list[Block]]:
    """The opening and the detail of a study's section, if it restates a published experiment."""
    if experiment := experiment_of(study):
        return _opening(experiment, own, shared), _findings(experiment, shared)
    return [], []


def _opening(experiment: Experiment, own: Results, shared: Results) -> list[Block]:
    """What people did, its source, and the learners beside it."""
    entry = experiment.entry
    source = f"Source: {entry.citation}. The figures are {entry.evidence}, from {entry.read_in}."
    return [
        paragraph(join_notes(entry.result, source)),
        own.figure("battery", "People and learners", ""),
        paragraph(sentences.of_experiment(experiment, _rows(experiment, shared, "leaderboard"))),
    ]


def _findings(experiment: Experiment, shared: Results) -> list[Block]:
    board = _rows(experiment, shared, "leaderboard")
    shown = board[["learner", *_SHOWN[board["measure"].iloc[0]], "best_fit", "note"]]
    blocks = [
        heading("Each learner against people"),
        shared.table("leaderboard", "Scores", "", shown),
    ]
    if experiment.entry.preferences:
        rows = _rows(experiment, shared, "battery_preferences", ("result",))
        shown = rows[
            ["learner", "result", "verdict", "d_chance", "low", "high", "mean", "untrained"]
        ]
        caption = "The mean is the percentage of pairs in which the target is the more familiar. "
        caption += "A d is infinite if all seeds agree."
        return [*blocks, shared.table("battery_preferences", "Effects", caption, shown)]
    rows = _rows(experiment, shared, "battery_predictions", TEXT)
    shown = rows[["learner", "series", "name", "people", "se", "mean"]].rename(
        columns={"mean": "predicted"}
    )
    return [
        *blocks,
        shared.table("battery_predictions", "Published and predicted means", "", shown),
    ]


def _rows(
    experiment: Experiment, shared: Results, name: str, text: tuple[str, ...] = ()
) -> pd.DataFrame:
    rows = shared.read(name, text)
    return rows[rows["experiment"] == experiment.name]


def _unexplained(board: pd.DataFrame) -> list[Block]:
    if lines := sentences.unexplained(board):
        return [paragraph("No learner explains these:"), bullets(lines)]
    if board["explains"].any():
        return [paragraph("Each experiment that could be scored is explained by some learner.")]
    return []
