"""What a study's section says about participants."""

from typing import Any

from learnability.notes import counted
from learnability.people.captions import FIGURES, TABLES
from learnability.people.ranking_sentences import ranking_sentences
from learnability.people.reading.judgments import NO_FILES
from learnability.people.records import Judgments
from learnability.report.blocks import Block, Results, heading, paragraph


def headline(judgments: Judgments | None, results: Results) -> list[Block]:
    if not (judgments and results.has("people_ranking.csv")):
        return []
    sentences = ranking_sentences(
        results.read("people_ranking"), results.read("people_differences")
    )
    people = len({trial.participant for trial in judgments.trials})
    start = (
        f"The learners were set against {counted(people, 'participant')} ({judgments.source} data)."
    )
    return [paragraph(" ".join([start, *sentences]))] if sentences else []


def cautions(study: Any) -> list[str]:
    if not study.judgments:
        return [NO_FILES] if study.settings.judgments else []
    notes = dict.fromkeys(each.note for each in study.judgments.participants if each.note)
    design = getattr(study, "design", None)
    return [*study.judgments.warnings, *notes, design.note if design else ""]


def findings(judgments: Judgments | None, results: Results) -> list[Block]:
    blocks = []
    if judgments:
        figures = [n for n in FIGURES if n != "power" and results.has(f"figures/{n}.png")]
        tables = [n for n in TABLES if n != "power" and results.has(f"{n}.csv")]
        blocks += [
            heading(f"Participants ({judgments.source} data)"),
            paragraph("The participant is the unit of analysis, unless a caption says otherwise."),
            *(results.figure(name, *FIGURES[name]) for name in figures),
            *(results.table(name, *TABLES[name]) for name in tables),
        ]
    if results.has("people_trials.R"):
        files = f"{results.folder}/people_trials.csv has each trial with each learner's prediction"
        blocks.append(paragraph(f"{files}, and people_trials.R fits a mixed-effects model to it."))
    if results.has("figures/power.png"):
        blocks += [heading("Planning an experiment"), results.figure("power", *FIGURES["power"])]
    return blocks
