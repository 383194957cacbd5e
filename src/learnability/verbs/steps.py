"""The steps of a study of verbs that follow sampling. Each imports its libraries itself."""

from pathlib import Path

from learnability.engine.files import Files
from learnability.engine.learning.simulation import Cohort
from learnability.engine.steps import Figure, Input, step
from learnability.notes import join_notes
from learnability.verbs.counts import Counts
from learnability.verbs.own_models import OwnModel
from learnability.verbs.settings import Hbm, Logistic, Mcmc
from learnability.verbs.study import Language, VerbComparison, VerbStudy


def of_verbs(study: object) -> bool:
    return isinstance(study, VerbStudy)


def with_conditions(study: object) -> bool:
    return isinstance(study, VerbComparison)


def with_novel_verbs(study: object) -> bool:
    """Whether a study of verbs, or any of its conditions, has novel verbs."""
    if isinstance(study, VerbComparison):
        return any(language.novel for language in study.languages)
    return isinstance(study, VerbStudy) and bool(study.novel)


@step(
    inputs=[lambda study: [study.chains]], outputs=["posterior.nc", "posterior.csv"], when=of_verbs
)
def gather_chains(
    files: Files, name: str, chains: Cohort, counts: Counts, mcmc: Mcmc, note: str
) -> None:
    """Join the HBM's chains, draw each verb's theta, and check convergence."""
    import json

    import numpy as np

    from learnability.notes import warn
    from learnability.verbs.gathering import write_gathered

    draws = [files.result(simulation) for simulation in chains.simulations]
    alpha, beta = (np.stack([each[f"draws/{p}"] for each in draws]) for p in ("alpha", "beta"))
    # Nothing about when or where: the chains' files have that, and equal draws give equal bytes.
    attributes = {
        "note": note,
        "settings": json.dumps(chains.recipe.settings | mcmc.model_dump(), sort_keys=True),
        "inputs_hash": chains.recipe.inputs_hash,
        "code_hash": chains.recipe.version,
        "chain_keys": json.dumps([simulation.key for simulation in chains.simulations]),
        "packages": json.dumps({"numpy": np.__version__}),
    }
    warn(name, write_gathered(files, counts, alpha, beta, mcmc.seed, attributes))


@step(
    inputs=["posterior.nc", "posterior.csv"],
    outputs=["grammaticality.csv", "epsilon.csv", "logistic_weights.csv"],
    when=of_verbs,
)
def judge_grammaticality(
    files: Files,
    name: str,
    counts: Counts,
    hbm: Hbm,
    logistic: Logistic,
    own_models: list[OwnModel],
    note: str,
    battery: object = None,
) -> None:
    """Judge each verb in each structure, by the HBM, logistic regression and any other model."""
    import pandas as pd

    from learnability.learners.logistic import LogisticRegression
    from learnability.notes import noted, warn
    from learnability.verbs import grammaticality
    from learnability.verbs.gathering import sampled_model

    generative, convergence = sampled_model(files, counts, hbm.epsilon)
    discriminative = LogisticRegression(logistic.penalty)
    found = {"hbm": grammaticality.judged(generative, counts)}
    found["logistic"] = grammaticality.judged(discriminative, counts)
    found |= {model.name: model.judge(counts) for model in own_models}
    by_hbm, *others = (grammaticality.verdicts(*each, counts) for each in found.items())
    warn(name, *(f"'{m.name}' had nothing to learn from." for m in own_models if not found[m.name]))
    weights = grammaticality.weights(discriminative, counts)
    threshold = grammaticality.epsilon_warning(counts, by_hbm)
    if not battery:  # published counts cannot be changed, and the report has these caveats
        warn(name, threshold, weights["note"][0])
    caveats = join_notes(note, convergence, threshold)
    verdicts = [by_hbm.assign(note=join_notes(caveats, weights["note"][0]))]
    verdicts += [table.assign(note=note) for table in others if len(table)]
    files.write_table("grammaticality.csv", pd.concat(verdicts))
    files.write_table("epsilon.csv", grammaticality.across_epsilon(by_hbm).assign(note=caveats))
    files.write_table("logistic_weights.csv", noted(weights, before=note))


@step(
    inputs=["posterior.nc", "posterior.csv", "grammaticality.csv", "epsilon.csv"],
    outputs=[
        Figure(
            "grammaticality",
            "What each model predicts for each verb in each structure (Hsu & Griffiths' Figure 2). "
            "The hierarchical Bayesian model (HBM) hears only grammatical sentences, and passes a "
            "structure if the posterior mean of its probability θ is at least ε. Logistic "
            "regression also sees the ungrammatical ones. In a panel's title, the brackets list "
            "the structures that were heard as grammatical.",
        ),
        Figure(
            "epsilon",
            "How many verb and structure pairs the hierarchical Bayesian model passes at each "
            "threshold ε. A pair is attested if it was heard as grammatical at least once.",
        ),
        Figure(
            "posterior",
            "The hierarchical Bayesian model's posterior: α (how alike the verbs are), β (how "
            "common each structure is) and, for small tables, θ (each verb's own preferences). "
            "Points are means, and lines and brackets are central 95% intervals.",
        ),
        Figure(
            "traces",
            "The MCMC chains after warm-up, for α and for up to five β with the highest R-hat. "
            "Chains that have converged overlap, and have an R-hat under 1.01.",
        ),
    ],
    when=of_verbs,
)
def draw_verbs(files: Files, note: str) -> None:
    """Draw the models' verdicts, their dependence on epsilon, the posterior and the chains."""
    from learnability.report.style import save
    from learnability.verbs import figures, posterior_figures
    from learnability.verbs.posterior_file import read_posterior

    with files.open("posterior.nc") as file:
        posterior = read_posterior(file)
    summary, verdicts, epsilon = (
        files.table(f"{name}.csv") for name in ("posterior", "grammaticality", "epsilon")
    )
    caveats = join_notes(note, str(posterior.attributes["warning"]))
    traces = posterior_figures.traces_figure(
        summary, posterior.draws, posterior.alpha, posterior.beta
    )
    for name, figure, own in (
        ("grammaticality", figures.grammaticality_figure(verdicts), verdicts["note"][0]),
        ("epsilon", figures.epsilon_figure(epsilon), epsilon["note"][0]),
        ("posterior", posterior_figures.posterior_figure(summary, posterior.alpha), caveats),
        ("traces", traces, caveats),
    ):
        save(files, name, figure, "Model results.", own)


@step(
    inputs=["posterior.nc"],
    outputs=["novel_verbs.csv"],
    when=lambda study: of_verbs(study) and study.novel,
)
def teach_novel_verbs(
    files: Files,
    name: str,
    condition: str,
    counts: Counts,
    novel: dict[str, list[int]],
    mcmc: Mcmc,
    logistic: Logistic,
    own_models: list[OwnModel],
    note: str,
) -> None:
    """Ask each model what it expects of a verb that is heard a few times, or never."""
    from functools import partial

    from learnability.learners.logistic import LogisticRegression
    from learnability.notes import noted, warn
    from learnability.verbs.grammaticality import judged
    from learnability.verbs.novel import Judge, expectations
    from learnability.verbs.posterior_file import read_posterior

    with files.open("posterior.nc") as file:
        posterior = read_posterior(file)
    others: dict[str, Judge] = {"logistic": partial(judged, LogisticRegression(logistic.penalty))}
    others |= {model.name: model.judge for model in own_models}
    table = expectations(counts, novel, posterior, others, mcmc.seed)
    warn(name, *table["note"].unique())
    table.insert(0, "condition", condition)
    files.write_table(
        "novel_verbs.csv", noted(table, join_notes(note, str(posterior.attributes["warning"])))
    )


def _of_each_condition(*names: str, novel: bool = False) -> Input:
    def paths(study: VerbComparison) -> list[Path]:
        languages = [each for each in study.languages if each.novel or not novel]
        return [each.path(name) for each in languages for name in names]

    return paths


@step(
    inputs=[_of_each_condition("posterior.nc", "posterior.csv", "grammaticality.csv")],
    outputs=["grammaticality.csv", "posterior.csv", "differences.csv"],
    when=with_conditions,
)
def compare_languages(files: Files, languages: list[Language], mcmc: Mcmc) -> None:
    """Stack the conditions' results, and give the posterior of each difference between them."""
    import pandas as pd

    from learnability.verbs.differences import differences

    for name in ("grammaticality.csv", "posterior.csv"):
        tables = {each.name: files.table(each.path(name)) for each in languages}
        stacked = pd.concat(tables, names=["condition"]).reset_index("condition")
        files.write_table(name, stacked)
    note = join_notes(*stacked.loc[stacked["parameter"] == "alpha", "note"])
    files.write_table("differences.csv", differences(files, languages, mcmc.seed).assign(note=note))


@step(
    inputs=[_of_each_condition("novel_verbs.csv", novel=True)],
    outputs=["novel_verbs.csv"],
    when=lambda study: with_conditions(study) and with_novel_verbs(study),
)
def gather_novel_verbs(files: Files, languages: list[Language]) -> None:
    """Stack what each condition expects of its novel verbs."""
    import pandas as pd

    paths = [each.path("novel_verbs.csv") for each in languages if each.novel]
    files.write_table("novel_verbs.csv", pd.concat(map(files.table, paths)))


@step(
    inputs=["novel_verbs.csv"],
    outputs=[
        Figure("novel_verbs", "What each model expects of each novel verb in each structure.")
    ],
    when=with_novel_verbs,
)
def draw_novel_verbs(files: Files) -> None:
    """Draw what the models expect of the novel verbs."""
    _draw_estimates(files, "novel_verbs", "novel_verbs.csv")


@step(
    inputs=["grammaticality.csv"],
    outputs=[Figure("conditions", "Each model's estimates, in each condition.")],
    when=with_conditions,
)
def draw_languages(files: Files) -> None:
    """Draw the conditions side by side."""
    _draw_estimates(files, "conditions", "grammaticality.csv")


def _draw_estimates(files: Files, name: str, source: str) -> None:
    from learnability.report.style import save
    from learnability.verbs.side_by_side import estimates

    table = files.table(source)
    save(files, name, *estimates(table), *table["note"].unique())
