rule list_people:
    """List who is analysed, who is left out and why, and their answers."""
    input:
        flow.watch("list_people"),
    output:
        "results/{study}/people_participants.csv",
        "results/{study}/people_answers.csv",
    log:
        "logs/{study}/list_people.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("list_people")


rule compare_groups:
    """Chi-squares between groups, and permutation tests where there are judgments."""
    input:
        flow.watch("compare_groups"),
    output:
        "results/{study}/chi_square.csv",
    log:
        "logs/{study}/compare_groups.log",
    wildcard_constraints:
        study=flow.pattern("verbs"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("compare_groups")


rule summarise_judgments:
    """Average the judgments of each verb and structure, beside the models' verdicts."""
    input:
        rules.judge_grammaticality.output.verdicts,
        flow.watch("summarise_judgments"),
    output:
        "results/{study}/people_judgments.csv",
        "results/{study}/people_models.csv",
        "results/{study}/people_agreement.csv",
    log:
        "logs/{study}/summarise_judgments.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("summarise_judgments")


rule score_productions:
    """Find the structure of each typed sentence."""
    input:
        flow.watch("score_productions"),
    output:
        "results/{study}/people_productions.csv",
        "results/{study}/people_unscorable.csv",
        "results/{study}/people_sentences.csv",
        "results/{study}/people_replies.csv",
    log:
        "logs/{study}/score_productions.log",
    wildcard_constraints:
        study=flow.pattern("verbs"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("score_productions")


rule draw_judgments:
    """Draw the paper's Figure 3, and the models against people."""
    input:
        rules.summarise_judgments.output,
        flow.watch("draw_judgments"),
    output:
        figure("people_judgments"),
        figure("people_models"),
    log:
        "logs/{study}/draw_judgments.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("draw_judgments")


rule draw_productions:
    """Draw the paper's Figure 4."""
    input:
        rules.score_productions.output,
        flow.watch("draw_productions"),
    output:
        figure("people_productions"),
    log:
        "logs/{study}/draw_productions.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("draw_productions")


rule score_people:
    """Accuracy and d-prime, beside the networks' scores on the same strings."""
    input:
        rules.score_networks.output.by_item,
        flow.watch("score_people"),
    output:
        "results/{study}/people_conditions.csv",
        "results/{study}/people_anova.csv",
        "results/{study}/people_pairwise.csv",
        "results/{study}/people_correlations.csv",
        "results/{study}/people_items.csv",
        "results/{study}/people_scores.csv",
    log:
        "logs/{study}/score_people.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("score_people")


rule draw_people:
    """Draw people and networks, by condition and by string."""
    input:
        rules.score_people.output,
        flow.watch("draw_people"),
    output:
        figure("people_conditions"),
        figure("people_items"),
    log:
        "logs/{study}/draw_people.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("draw_people")


def people_outputs(study):
    """Every file that these rules make for a study."""
    verbs = study.settings.kind == "verbs"
    wanted = [rules.compare_groups] if verbs else []
    if study.judgments and verbs:
        wanted += [rules.list_people, rules.summarise_judgments, rules.draw_judgments]
        if study.judgments.productions:
            wanted += [rules.score_productions, rules.draw_productions]
    elif study.judgments:
        wanted += [rules.list_people, rules.score_people, rules.draw_people]
    return of_study(study, *wanted)
