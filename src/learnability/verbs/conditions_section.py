"""The section on a study of verbs that has conditions. Each condition's own section follows it."""

import pandas as pd

from learnability.notes import counted
from learnability.report.apa import listed
from learnability.report.blocks import Block, Results, bullets, heading, paragraph
from learnability.verbs.section import convergence, novel_verbs
from learnability.verbs.study import VerbComparison

MOST_SENTENCES = 3


def question(study: VerbComparison) -> str:
    if any(each.novel for each in study.languages):
        return "Does what a learner expects of a new verb depend on the condition?"
    return "Do the learners judge verbs differently in these conditions?"


def language(study: VerbComparison) -> str:
    names = [f"“{each.name}”" for each in study.languages]
    return (
        f"The study has {counted(len(names), 'condition')}: {listed(names)}. The models learn each "
        "afresh, and each has a section of its own below."
    )


def main_figure(study: VerbComparison, results: Results) -> Block:
    if results.has("novel_verbs.csv"):
        return results.figure("novel_verbs", "What the models expect of novel verbs", "")
    return results.figure("conditions", "The conditions side by side", "")


def headline(study: VerbComparison, results: Results) -> list[Block]:
    table = results.read("differences")
    shown = table[table["parameter"] == "novel verb"]
    shown = shown if len(shown) else table[table["parameter"] == "alpha"]
    # With two structures the differences tie. The rarer one is what a learner might rule out.
    order = shown.assign(
        size=-shown["difference"].abs().round(6), use=shown["mean_a"] + shown["mean_b"]
    )
    largest = order.sort_values(["size", "use"]).drop_duplicates(["a", "b", "verb"])
    lead = "In the hierarchical Bayesian model:"
    if len(largest) > MOST_SENTENCES:
        lead = f"The largest differences, of {len(shown):,}, in the hierarchical Bayesian model:"
    lines = [_sentence(row) for _, row in largest.head(MOST_SENTENCES).iterrows()]
    return [paragraph(lead), bullets(lines)] if lines else []


def cautions(study: VerbComparison, results: Results) -> list[str]:
    notes = results.read("differences")["note"].unique()
    return [note.replace(study.note, "").strip() for note in notes]


def findings(study: VerbComparison, results: Results) -> list[Block]:
    caption = (
        "The posterior mean of a minus b, with its central 95% interval and the chance that a is "
        "the greater. Only what both conditions have is compared."
    )
    return [
        heading("The conditions side by side"),
        results.table("differences", "The HBM's differences between conditions", caption),
        results.figure("conditions", "Each model's estimates", "For each verb and structure."),
        results.table("grammaticality", "Estimates and verdicts"),
        *novel_verbs(results),
    ]


def methods(study: VerbComparison, results: Results) -> list[Block]:
    text = (
        "Each condition was fitted apart, as its own section describes. The posterior of a "
        "difference comes from random pairs of draws, one from each condition."
    )
    return [bullets([text], "quote")]


def diagnostics(study: VerbComparison, results: Results) -> list[Block]:
    return [convergence(results)]


def _sentence(row: pd.Series) -> str:
    what = f"The share of uses (θ) of “{row['verb']}” in {row['structure']}"
    what = what if row["verb"] else "How alike the verbs are (α)"
    return (
        f"{what} is {row['mean_a']:.3f} in “{row['a']}” and {row['mean_b']:.3f} in “{row['b']}”. "
        f"The difference is {row['difference']:+z.3f} "
        f"(95% interval {row['low']:+z.3f} to {row['high']:+z.3f})."
    ).replace(" -0", " −0")
