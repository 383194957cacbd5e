rule describe_language:
    """Count each condition's training, and its conditional probabilities P(Y|X)."""
    input:
        flow.watch("describe_language"),
    output:
        "results/{study}/training.csv",
        "results/{study}/transitions.csv",
    log:
        "logs/{study}/describe_language.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("describe_language")


rule score_networks:
    """Test every snapshot of every network, with its weights frozen."""
    input:
        flow.learned,
        flow.watch("score_networks"),
    output:
        scores="results/{study}/scores.csv",
        by_epoch="results/{study}/scores_by_epoch.csv",
        by_item="results/{study}/items.csv",
        by_item_and_epoch="results/{study}/items_by_epoch.csv.gz",
    log:
        "logs/{study}/score_networks.log",
    localrule: flow.scoring_is_quick()
    conda:
        ENVIRONMENT
    resources:
        runtime=flow.scoring_minutes,
        mem_mb=flow.scoring_megabytes,
    shell:
        step("score_networks")


rule project_hidden_states:
    """Look at the hidden layer just before the scored word."""
    input:
        flow.learned,
        flow.watch("project_hidden_states"),
    output:
        "results/{study}/hidden_states.csv",
        "results/{study}/hidden_separation.csv",
    log:
        "logs/{study}/project_hidden_states.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("project_hidden_states")


rule summarise_scores:
    """Average over networks, beside any published means."""
    input:
        rules.score_networks.output.by_epoch,
        rules.score_networks.output.by_item,
        flow.watch("summarise_scores"),
    output:
        "results/{study}/table1.csv",
        "results/{study}/learning_curves.csv",
        "results/{study}/shape.csv",
        "results/{study}/item_choice.csv",
    log:
        "logs/{study}/summarise_scores.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("summarise_scores")


rule compare_conditions:
    """Repeated-measures ANOVA over conditions, and Bonferroni pairs."""
    input:
        rules.score_networks.output.scores,
        flow.watch("compare_conditions"),
    output:
        "results/{study}/anova.csv",
        "results/{study}/pairwise.csv",
    log:
        "logs/{study}/compare_conditions.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("compare_conditions")


rule draw_sequences:
    """Draw the network, its scores, its learning curves and its hidden states."""
    input:
        rules.score_networks.output.scores,
        rules.describe_language.output,
        rules.summarise_scores.output,
        rules.project_hidden_states.output,
        flow.watch("draw_sequences"),
    output:
        figure("network"),
        figure("generalisation"),
        figure("learning_curves"),
        figure("hidden_states"),
    log:
        "logs/{study}/draw_sequences.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("draw_sequences")
