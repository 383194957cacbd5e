"""The section on a study of verbs."""

from learnability.learners.hbm import WARMUP
from learnability.notes import counted, join_notes
from learnability.report import apa
from learnability.report.apa import listed
from learnability.report.blocks import Block, Results, bullets, heading, paragraph
from learnability.verbs import MOST_LABELS
from learnability.verbs.counts import Counts
from learnability.verbs.study import VerbStudy

_MODELS = {
    "hbm": "The hierarchical Bayesian model (HBM), which learns from grammatical sentences alone,",
    "logistic": "Logistic regression, which also learns from the ungrammatical ones,",
}


def question(study: VerbStudy) -> str:
    if any(good + bad == 0 for *_, good, bad in _cells(study.counts)):
        return "If a verb never occurs in a sentence structure, does a learner rule it out there?"
    return "Which verbs does a learner accept in which sentence structures?"


def language(study: VerbStudy) -> str:
    counts, cells = study.counts, _cells(study.counts)
    good, bad = counts.totals()
    verb, structure, most, _ = max(cells, key=lambda cell: cell[2])
    names = f" ({listed(counts.structures)})" if len(counts.structures) <= 4 else ""
    text = (
        f"The language has {counted(len(counts.verbs), 'verb')} and "
        f"{counted(len(counts.structures), 'structure')}{names}. Learners hear "
        f"{counted(good, 'grammatical sentence')}"
        f"{f' and {bad:,} marked as ungrammatical' if bad else ''}. For example, “{verb}” is "
        f"grammatical in {structure} in {most:,} of them"
    )
    totals = counts.verb_totals()
    if unseen := [cell[:2] for cell in cells if not any(cell[2:])]:
        verb, structure = max(unseen, key=lambda cell: totals[cell[0]])
        text += f", while “{verb}” never occurs in {structure}"
    return f"{text}."


def main_figure(study: VerbStudy, results: Results) -> Block:
    return results.figure("overview", "What the models accept", "")


def headline(study: VerbStudy, results: Results) -> list[Block]:
    verdicts = results.read("grammaticality")
    unseen = verdicts[~verdicts["presented"]]
    sentences = []
    for model, rows in (unseen if len(unseen) else verdicts).groupby("model", sort=False):
        if len(rows) == 1:
            row = rows.iloc[0]
            judged = (
                f"{'accepts' if row['grammatical'] else 'rejects'} “{row['verb']}” in "
                f"{row['structure']} (estimate {row['estimate']:.3g}, against a threshold of "
                f"{row['threshold']:.3g})"
            )
        else:
            judged = (
                f"accepts {rows['grammatical'].sum():,} of the {len(rows):,} pairs of a verb and "
                f"a structure{' that never occur' if len(unseen) else ''}"
            )
        who = _MODELS.get(str(model), f"The model '{model}'")
        sentences.append(f"{who} {judged}.")
    tests = results.read("chi_square").merge(unseen[["verb", "structure"]].drop_duplicates())
    if len(observed := tests[tests["source"] != "reconstructed"].head(3)):
        sentences += ["Between the groups of participants:", *apa.chi_square_sentences(observed)]
    return [paragraph(" ".join(sentences))]


def cautions(study: VerbStudy, results: Results) -> list[str]:
    return [results.read("grammaticality")["note"].iloc[0].replace(study.note, "").strip()]


def findings(study: VerbStudy, results: Results) -> list[Block]:
    verdicts = results.read("grammaticality").sort_values("presented", kind="stable")
    with_theta = len(study.counts.verbs) * len(study.counts.structures) <= MOST_LABELS
    blocks = [
        heading("Results in detail"),
        results.table(
            "grammaticality",
            "Estimates and verdicts",
            join_notes(
                "" if verdicts["presented"].all() else "Pairs that never occur come first.",
                "The HBM's estimate is the posterior mean of θ, with its 95% interval.",
                "Logistic regression's is P(grammatical)."
                if (verdicts["model"] == "logistic").any()
                else "",
            ),
            verdicts.drop(columns="note"),
        ),
        results.figure("grammaticality", "The models' verdicts", "For each verb and structure."),
        results.figure(
            "epsilon", "Verdicts across ε", "How the HBM's verdicts depend on its threshold."
        ),
        results.figure(
            "posterior",
            "The HBM's posterior",
            "Of α, β and each verb's θ." if with_theta else "Of α and β.",
        ),
    ]
    blocks += novel_verbs(results)
    if len(tests := results.read("chi_square")):
        observed = tests[tests["source"] != "reconstructed"].head(20)  # the rest are no findings
        blocks += [
            heading("Statistics"),
            paragraph("Pearson's χ² between groups of participants, without Yates' correction."),
            *([bullets(apa.chi_square_sentences(observed), "quote")] if len(observed) else []),
            results.table("chi_square", "Chi-square tests", rows=tests.drop(columns="unit")),
        ]
    return blocks


def novel_verbs(results: Results) -> list[Block]:
    if not results.has("novel_verbs.csv"):
        return []
    caption = "Each verb is taught alone, after the language. 'Heard' counts its sentences there."
    return [
        heading("Novel verbs"),
        results.table("novel_verbs", "What each model expects", caption),
        results.figure("novel_verbs", "What the models expect of novel verbs", ""),
    ]


def methods(study: VerbStudy, results: Results) -> list[Block]:
    return [bullets([" ".join(_methods(study))], "quote")]


def diagnostics(study: VerbStudy, results: Results) -> list[Block]:
    traces = results.figure("traces", "The chains", "Chains that have converged overlap.")
    return [traces, convergence(results)]


def convergence(results: Results) -> Block:
    rows = results.read("posterior").query("parameter != 'theta'")
    return results.table("posterior", "Convergence", "R-hat should be under 1.01.", rows)


def _cells(counts: Counts) -> list[tuple[str, str, int, int]]:
    """Each verb and structure, with its grammatical and ungrammatical sentences."""
    return [
        (verb, structure, counts.grammatical[row][column], counts.ungrammatical[row][column])
        for row, verb in enumerate(counts.verbs)
        for column, structure in enumerate(counts.structures)
    ]


def _methods(study: VerbStudy) -> list[str]:
    counts, settings = study.counts, study.settings
    good, bad = counts.totals()
    epsilon = (
        settings.hbm.epsilon or "the posterior mean of 1 / (n + α), for the commonest verb's n"
    )
    sentences = [
        f"The corpus had {counted(len(counts.verbs), 'verb')}, "
        f"{counted(len(counts.structures), 'structure')}, and "
        f"{good:,} grammatical and {bad:,} ungrammatical sentences.",
        "We fitted a hierarchical Dirichlet–multinomial model to the grammatical sentences, with "
        f"α ~ Exponential({settings.hbm.alpha_rate:g}), "
        f"β ~ symmetric Dirichlet({settings.hbm.beta_concentration:g}) and θ ~ Dirichlet(αβ).",
        f"We drew {counted(settings.mcmc.chains, 'slice-sampling chain')} of "
        f"{counted(settings.mcmc.iterations, 'iteration')}, after {WARMUP:,} of warm-up "
        f"(seed {settings.mcmc.seed}).",
        "A verb counted as grammatical in a structure if the posterior mean of θ was at least "
        f"{epsilon}.",
    ]
    if bad:
        sentences.append(
            "Logistic regression on verb, structure and interaction features was fitted to all "
            f"sentences, with a penalty of {settings.logistic.penalty:g} × |w|² / 2."
        )
    for own in study.own_models:
        chosen = ", ".join(f"{key} = {value}" for key, value in own.options.items())
        details = "; ".join(filter(None, (own.citation, chosen)))
        sentences.append(
            f"The model '{own.name}' was {own.model}{f' ({details})' if details else ''}."
        )
    return sentences
