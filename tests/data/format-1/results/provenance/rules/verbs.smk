rule gather_chains:
    """Join the HBM's chains, draw each verb's theta, and check convergence."""
    input:
        flow.learned,
        flow.watch("gather_chains"),
    output:
        draws="results/{study}/posterior.nc",
        summary="results/{study}/posterior.csv",
    log:
        "logs/{study}/gather_chains.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("gather_chains")


rule judge_grammaticality:
    """Judge each verb in each structure, by the HBM and by logistic regression."""
    input:
        rules.gather_chains.output,
        flow.watch("judge_grammaticality"),
    output:
        verdicts="results/{study}/grammaticality.csv",
        epsilon="results/{study}/epsilon.csv",
        weights="results/{study}/logistic_weights.csv",
    log:
        "logs/{study}/judge_grammaticality.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("judge_grammaticality")


rule draw_verbs:
    """Draw the models' verdicts, their dependence on epsilon, the posterior and the chains."""
    input:
        rules.gather_chains.output,
        rules.judge_grammaticality.output.verdicts,
        rules.judge_grammaticality.output.epsilon,
        flow.watch("draw_verbs"),
    output:
        figure("grammaticality"),
        figure("epsilon"),
        figure("posterior"),
        figure("traces"),
    log:
        "logs/{study}/draw_verbs.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("draw_verbs")
