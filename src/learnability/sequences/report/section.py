"""The section on a study of sequences."""

from learnability.report.apa import listed
from learnability.report.blocks import Block, Results, bullets, heading
from learnability.sequences.cohorts import SRN
from learnability.sequences.report import (
    findings_section,
    heard_section,
    opening_section,
    trace_section,
)
from learnability.sequences.report.methods import learner_methods, network_methods, test_methods
from learnability.sequences.report.opening_section import question
from learnability.sequences.study import SequenceStudy
from learnability.sequences.tables.description import MOST_SEEDS

__all__ = ["question"]


def main_figure(study: SequenceStudy, results: Results) -> Block:
    if study.has_tests:
        return findings_section.main_figure(study, results)
    return trace_section.figure(results)


def headline(study: SequenceStudy, results: Results) -> list[Block]:
    if study.has_tests:
        return opening_section.headline(study, results)
    return trace_section.headline(study, results)


def language(study: SequenceStudy) -> str:
    return (heard_section if study.has_participants else opening_section).language(study)


def cautions(study: SequenceStudy, results: Results) -> list[str]:
    """Training that breaks down, oddities of the language, and controls that pass."""
    notes = [*results.read("learner_falls")["note"]] if study.has_tests else []
    notes += trace_section.cautions(results) if study.has_trace else []
    found = [note.removesuffix(study.note).strip() for note in notes]
    found += filter(None, results.read("transitions")["note"].unique())
    found += dict.fromkeys(note for condition in study.conditions for note in condition.notes)
    if study.has_controls and study.has_tests:
        for test, rows in results.read("controls").query("passes").groupby("test", sort=False):
            which = dict.fromkeys(f"{row.learner} ({row.control})" for row in rows.itertuples())
            where = ", in at least one condition" if len(study.conditions) > 1 else ""
            found.append(
                f"On the test set '{test}', a control passes too{where}: {listed(list(which))}. "
                "For such a learner, this test may not need what the language teaches."
            )
    return found


def _controls(study: SequenceStudy, results: Results) -> list[Block]:
    if not study.has_controls:
        return []
    caption = (
        "Each learner's mean, beside the same learner untrained, or after the same words in a "
        "random order. Where chance is 50%, a control passes if its 95% interval is above that; "
        "otherwise, if the learner is not reliably better. No test here is corrected."
    )
    if study.settings.controls == "untrained":
        caption += " This study asks for the untrained control alone."
    elif len(study.scrambled) < len(study.learners):
        caption += " A run of over a million words is scrambled only with 'controls: true'."
    rows = results.read("controls").drop(columns=["note", "source"])
    title = "The simulated learners and their controls"
    return [heading("Controls"), results.table("controls", title, caption, rows, percent=True)]


def findings(study: SequenceStudy, results: Results) -> list[Block]:
    blocks = []
    if study.has_tests:
        blocks += findings_section.findings(study, results) + _controls(study, results)
    if study.has_trace:
        blocks += trace_section.findings(results)
    if results.has("process.csv"):
        caption = f"'Times per walk' is a mean over the first seeds, up to {MOST_SEEDS}."
        blocks += [
            heading("The process"),
            results.figure("process", "States and transitions", ""),
            results.table("process", "Each transition", caption),
        ]
    return blocks


def methods(study: SequenceStudy, results: Results) -> list[Block]:
    if study.has_participants:
        traced = [trace_section.METHOD] if study.has_trace else []
        return [bullets([" ".join(heard_section.methods(study)), *traced], "quote")]
    paragraphs = [learner_methods(study)] if study.has_other_learners else []
    has_default = SRN in study.learner_names  # the study's `network` and `training` are its own
    paragraphs.append(network_methods(study) if has_default else test_methods(study))
    paragraphs += [[trace_section.METHOD]] if study.has_trace else []
    blocks = [bullets([" ".join(sentences) for sentences in paragraphs], "quote")]
    if study.networks:
        blocks.append(results.figure("network", "The network", "Solid arrows are trained weights."))
    return blocks


def diagnostics(study: SequenceStudy, results: Results) -> list[Block]:
    transitions = results.read("transitions").groupby(
        ["condition", "phase", "kind", "across_boundary"], sort=False
    )["probability"]
    ranges = transitions.agg(pairs="count", least="min", most="max").reset_index()
    return [
        results.table("training", "Training in each condition"),
        results.table(
            "transitions",
            "Conditional probabilities P(Y|X) in training",
            "Their range over pairs of words that are adjacent, or have one word between them. "
            "A pair is across a boundary if no one string has it.",
            ranges,
        ),
    ]
