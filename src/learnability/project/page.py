"""Putting the page together: each study's opening, with its detail folded away below."""

import textwrap
from dataclasses import replace
from typing import Any

import pandas as pd

from learnability.battery import section as battery
from learnability.claims import section as claims
from learnability.claims.replicas import section as replicas
from learnability.engine.files import Files
from learnability.engine.steps import PROJECT
from learnability.engine.storage.hdf5 import read_attributes
from learnability.engine.storage.provenance import named_commit, now
from learnability.notes import log
from learnability.people import section as people
from learnability.people.fitting import section as fitted
from learnability.people.planning import section as planning
from learnability.people.verbs import rating_section as rated
from learnability.project.studies import LeaderboardOnly, Sequences, VerbConditions, Verbs
from learnability.project.studies import ProjectStudy as Study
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
from learnability.report.render import render
from learnability.sequences.report import section as sequences
from learnability.verbs import conditions_section as conditions
from learnability.verbs import section as verbs

_CLAIM_TEXT = ("published", "replicated", "reason", "place")
_NO_FONT = (
    "No installed font has some of the characters in the figures, so they are drawn as boxes. "
    "Install one that has them, such as a Noto font, delete the study's folder 'figures' under "
    "results/, and run again."
)


def render_page(studies: list[Study], files: Files) -> tuple[str, str]:
    """The page, and its headlines as plain text."""
    judged = files.table("claims.csv", _CLAIM_TEXT)
    sections = [
        _study(study, files, judged[judged["study"] == study.name], alone=len(studies) == 1)
        for study in studies
    ]
    first = battery.sections(studies, Results(files, PROJECT))
    rest = [
        own
        for study, own in zip(studies, sections, strict=True)
        if not getattr(study.settings, "battery", None)
    ]
    headlines = [*(_headline(each, True) for each in first), *map(_headline, rest)]
    summary, sections = "\n".join(headlines), first + sections
    blocks = [block for section in sections for block in section.blocks]
    blocks += [inner for block in blocks if block.kind == "fold" for inner in block.data]
    notices = []
    if any(block.kind == "figure" and block.data.lacks_font for block in blocks):
        log.warning("Warning: %s", _NO_FONT)
        notices = warnings(_NO_FONT)
    return render([*sections, _tracing(studies, files, blocks)], notices, now()[:10]), summary


def _headline(section: Section, from_start: bool = False) -> str:
    """The answer, the warnings, and the sentences that follow the first figure."""
    lines, after_figure = [section.title], from_start
    for block in section.blocks:
        after_figure |= block.kind == "figure"
        is_result = after_figure and block.kind in ("paragraph", "list")
        if is_result or block.kind in ("answer", "warning"):
            texts = [f"- {line}" for line in block.data] if block.kind == "list" else [block.text]
            start = "  Warning: " if block.kind == "warning" else "  "
            lines += [
                textwrap.fill(text, 96, initial_indent=start, subsequent_indent="  ")
                for text in texts
            ]
    return "\n".join([*lines, ""])


def _study(study: Study, files: Files, judged: pd.DataFrame, alone: bool) -> Section:
    results, settings = Results(files, study.folder), study.settings
    published, against = battery.of_experiment(study, results, Results(files, PROJECT))
    if isinstance(study, LeaderboardOnly):
        asked = [Block("question", settings.question)] if settings.question else []
        assumed = (
            [heading("Assumptions"), bullets(settings.assumptions)] if settings.assumptions else []
        )
        blocks = [*asked, *warnings(study.note), *published, *folded([*against, *assumed])]
        return Section(settings.title or study.name, blocks)
    parts: Any = {Sequences: sequences, Verbs: verbs, VerbConditions: conditions}[type(study)]
    copies, ratings = getattr(study, "replicas", []), getattr(study, "ratings", None)
    figure = rated.figure(results) if ratings else parts.main_figure(study, results)
    across, of_people = replicas.headline(results), people.opening(study.judgments, results)
    design = getattr(study, "design", None)
    answer = claims.main_results(study.claims, judged, bool(study.note))
    shortened = warnings(study.note and f"{study.note} These are not the study's results.")
    opening = [
        Block("question", settings.question or parts.question(study)),
        *(answer or shortened),
        *published,
        paragraph(parts.language(study)),
        *of_people,
        *fitted.opening(results),
        figure,
        *(shortened if answer else []),  # the answer has said so, and the figure stays in view
        *(rated.headline(ratings, results) if ratings else parts.headline(study, results)),
        *([paragraph(claims.tally(judged))] if len(judged) else []),
        *claims.shapes(results, getattr(study, "conditions", [])),
        *([paragraph(across)] if across else []),
        *planning.opening(results),
        *warnings(*parts.cautions(study, results)),
        *warnings(
            *people.cautions(settings.judgments, study.judgments, design.note if design else "")
        ),
        *warnings(replicas.warning(results, getattr(settings, "factor", ""))),
    ]
    detail = [
        *against,
        *claims.verdicts(judged, replicas.shares(results), study.note),
        *(rated.findings(ratings, results) if ratings else []),
        *parts.findings(study, results),
        *people.findings(study.judgments, results),
        *fitted.findings(results),
        *planning.findings(results),
        *replicas.findings(tuple(copies[0].choices) if copies else (), results),
        *claims.findings(study.readings, results, getattr(study, "conditions", [])),
        heading("Methods"),
        *parts.methods(study, results),
        *people.methods(study.judgments, results),
        *fitted.methods(getattr(study, "fits", []), results),
        *([heading("Assumptions"), bullets(settings.assumptions)] if settings.assumptions else []),
        heading("Diagnostics"),
        *parts.diagnostics(study, results),
        *([results.table("columns", "Which column played which role")] if study.columns else []),
    ]
    shown = {block.source for block in opening if block.kind == "figure"}
    folds = folded([block for block in detail if block.source not in shown])
    folds[0] = replace(folds[0], open=alone)
    return Section(settings.title or study.name, [*opening, *folds])


def _tracing(studies: list[Study], files: Files, blocks: list[Block]) -> Section:
    example = next(block.source for block in blocks if block.kind == "table")
    made = table(_provenance(studies, files), "What made them", "From their HDF5 files.")
    steps = [
        f"Each figure and table names its file under results/, such as {example}. A table's file "
        "has its numbers unrounded. The results that open a study are in the tables below them.",
        f"In the project's folder, “learnability verify . --trace {example}” lists the jobs behind "
        "that file, back to the learners or chains, with each one's time, commit and CPU.",
        "“learnability verify .” checks every file against its hash in ro-crate-metadata.json.",
    ]
    fold = folded([heading("The learners' and chains' code and machines"), made])
    return Section("How to trace a number", [bullets(steps), *fold])


def _provenance(studies: list[Study], files: Files) -> pd.DataFrame:
    rows = []
    for study in studies:
        for cohort in study.cohorts:
            for simulation in cohort.simulations:
                made = read_attributes(files.path(simulation.result))
                packages = ", ".join(
                    f"{name} {number}" for name, number in made["packages"].items()
                )
                what = study.name, cohort.learner, made["code_hash"][:12]
                rows.append((*what, named_commit(made), made["cpu"], packages))
    columns = ["study", "learner", "learner's code", "commit", "CPU", "packages"]
    return pd.DataFrame(rows, columns=columns).value_counts(sort=False).reset_index(name="files")
