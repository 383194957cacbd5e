"""The report's first section, when its studies restate published experiments."""

from typing import Any

import pandas as pd

from learnability.battery.graded import LEAST_CORRELATION, LEAST_FOR_CORRELATION
from learnability.battery.preferences import LEAST_EFFECT
from learnability.battery.steps import in_battery
from learnability.comparison.sentences import ranking_sentences
from learnability.notes import counted
from learnability.people.entrants import BASELINE
from learnability.report.apa import listed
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

_METHOD = [
    "Each learner heard the input that its study gives, with the settings in the config. A row "
    "marked (fitted) chose among listed settings on the other papers' graded results.",
    "For graded results, a choice rule turns familiarity into accuracy. The rule, its temperature, "
    "its lapse rate and any standardising were fitted on the other papers. The score is the root "
    "mean square error on the paper held out. Its interval resamples the seeds, and people's means "
    "where SDs were published. The ceiling is the error that sampling of people alone would give.",
    "A learner explains graded results if it reliably, and by a point or more, beats a baseline "
    "that knows only the other "
    "papers' mean, leaves at most half of the variance among them unexplained, and has their "
    f"shape: a correlation of at least {LEAST_CORRELATION} over "
    f"{LEAST_FOR_CORRELATION} or more results, or else each step in people's direction.",
    "For the other results, each seed stands for one participant. A learner finds an effect if it "
    "prefers the targets more than chance and more than it does untrained, each reliably and by a "
    f"d of at least {LEAST_EFFECT}. It passes if it finds the effects that people showed, and no "
    "other, with a reliable contrast between the two. The sign of people's preference is ignored.",
    "For ratings of verbs, each verb is predicted by a straight line fitted to the other verbs.",
]
_APPLIES = [("error", "pass"), ("error",), ("error",), ("pass",), ("rating error",)]
"""The measures that each of those paragraphs is about."""


def sections(studies: list[Any], results: Results) -> list[Section]:
    if not (studies := in_battery(studies)):
        return []
    board, ranking, differences = map(
        results.read, ("leaderboard", "battery_ranking", "battery_differences")
    )
    learners = board[board["learner"] != BASELINE]
    overall = ranking_sentences(ranking, differences)
    opening = [
        Block("question", "Which learner behaves like people?"),
        *warnings(*dict.fromkeys(study.note for study in studies)),
        paragraph(
            f"Simulated learners are set against {counted(len(studies), 'published experiment')}. "
            "Where people's accuracies or ratings are known, a learner's score is how far its "
            "predictions miss them. It explains them if it beats a baseline that knows only the "
            "mean, and follows their pattern. Elsewhere it passes if it tells apart the items that "
            "people did. We fitted nothing to the results that it is scored on, though a learner's "
            "own authors may have developed it on them."
        ),
        results.figure("leaderboard", "Learners by experiments", ""),
        *_best(learners),
        *_unexplained(learners),
        *(
            [
                paragraph(
                    " ".join(
                        [
                            "The graded results were also ranked by their mean error over papers.",
                            *overall,
                        ]
                    )
                )
            ]
            if overall
            else []
        ),
    ]
    if len(ranking):
        opening.append(
            results.figure("battery_curves", "People and learners in each graded experiment", "")
        )
    shown = board.drop(columns=["source", "paper", "version"])
    detail = [
        heading("The leaderboard in full"),
        results.table(
            "leaderboard", "Each learner on each experiment", "For a pass, the score is 1.", shown
        ),
    ]
    for name, title, caption in (
        (
            "battery_ranking",
            "The ranking under each rule",
            "The mean error over papers, with its 95% interval.",
        ),
        (
            "battery_differences",
            "Each two learners",
            "The error of a minus that of b. The intervals are not corrected.",
        ),
        (
            "battery_predictions",
            "Published and predicted accuracy",
            "'Unfitted ratio' is target / (target + foil), and 'choices' is "
            "how often the target is the more familiar.",
        ),
        (
            "battery_preferences",
            "Which effects each learner finds",
            "Percentages of choices of the target. A d is infinite if all seeds agree.",
        ),
    ):
        if len(rows := results.read(name).drop(columns="source")):
            detail.append(results.table(name, title, caption, rows))
    fields = ["citation", "evidence", "read_in", "version"]
    sources = [
        {"experiment": s.name} | {key: getattr(s.settings.battery, key) for key in fields}
        for s in studies
    ]
    detail += [
        heading("How the learners were scored"),
        bullets(
            [
                line
                for line, measure in zip(_METHOD, _APPLIES, strict=True)
                if board["measure"].isin(measure).any()
            ]
        ),
        heading("Where people's figures come from"),
        table(
            pd.DataFrame(sources),
            "The published experiments",
            "Each one's section lists its assumptions.",
        ),
    ]
    return [Section("The battery", [*opening, *folded(detail)])]


def _best(board: pd.DataFrame) -> list[Block]:
    counts = board.groupby("learner", sort=False)["explains"].agg(["sum", "size"])
    best = counts[counts["sum"] == max(1, counts["sum"].max())]
    names = [f"{name} ({row['sum']} of {row['size']})" for name, row in best.iterrows()]
    return [paragraph(f"The most experiments are explained by {listed(names)}.")] if names else []


def _unexplained(board: pd.DataFrame) -> list[Block]:
    lines = []
    for name, rows in board[board["score"].notna()].groupby("experiment", sort=False):
        if not rows["explains"].any():
            first = rows.iloc[0]
            line = f"{name} ({first['paper']}; {first['evidence']})."
            shape = first["people_shape"]
            if isinstance(shape, str) and shape and shape.count(",") < LEAST_FOR_CORRELATION - 2:
                alike = list(rows["learner"][rows["shape"] == shape])
                who = (
                    f"So does the prediction of {listed(alike)}, but too far from people's figures"
                    if alike
                    else "No learner's prediction reliably does so"
                )
                steps = shape.replace(", ", " and then ").replace("level", "stays level")
                line += f" From one result to the next, people's accuracy {steps}. {who}."
            lines.append(line)
    if not lines:
        scored = board["score"].notna().any()
        return (
            [paragraph("Each experiment that could be scored is explained by some learner.")]
            if scored
            else []
        )
    return [paragraph("No learner explains these:"), bullets(lines)]
