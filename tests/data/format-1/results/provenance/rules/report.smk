from learnability.jobs.readings import multiverse_is_current


def study_outputs(study):
    """Every table and figure of a study that the default target makes."""
    if study.settings.kind == "sequences":
        return people_outputs(study) + of_study(
            study,
            rules.describe_language,
            rules.score_networks,
            rules.project_hidden_states,
            rules.summarise_scores,
            rules.compare_conditions,
            rules.draw_sequences,
        )
    models = of_study(study, rules.gather_chains, rules.judge_grammaticality, rules.draw_verbs)
    return models + corpus_outputs(study) + people_outputs(study)


def evidence(wildcards):
    names = {
        "sequences": ["scores", "anova", "pairwise"],
        "verbs": ["grammaticality", "posterior", "logistic_weights", "chi_square"],
    }
    return [
        f"results/{study.folder}/{name}.csv"
        for study in flow.studies()
        for name in names[study.settings.kind]
    ]


def reported(wildcards):
    """A multiverse is shown if this run is asked for it, or it is already up to date."""
    asked = "multiverse" in workflow.dag_settings.targets
    shown = [s for s in flow.studies() if asked or multiverse_is_current(s, flow.fresh)]
    return flatten([*map(study_outputs, flow.studies()), *map(multiverse_outputs, shown)])


rule judge_claims:
    """Give a verdict on each published claim."""
    input:
        evidence,
        flow.watch("judge_claims"),
    output:
        report(
            "results/claims.csv",
            caption=str(WORKFLOW / "report" / "claims.rst"),
            category="Claims",
        ),
    log:
        "logs/judge_claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("judge_claims", study=".")


rule write_report:
    """Put the verdicts, figures, statistics and methods on one page."""
    input:
        rules.judge_claims.output,
        reported,
        flow.watch("write_report"),
    output:
        "results/report.html",
    log:
        "logs/write_report.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("write_report", study=".")
