# A variant is a study with its own folder, made by the same rules. These gather the variants.


def of_readings(*paths):
    return lambda wildcards: [
        str(path).format(study=reading.folder)
        for reading in flow.study(wildcards).readings
        for path in paths
    ]


rule gather_sequence_readings:
    """Stack every reading's learning curves and shapes, and judge the claims under each."""
    input:
        of_readings(
            rules.score_networks.output.scores,
            rules.score_networks.output.by_epoch,
            "results/{study}/learning_curves.csv",
            "results/{study}/shape.csv",
        ),
        flow.watch("gather_sequence_readings"),
    output:
        multiext(
            "results/{study}/multiverse",
            ".csv",
            "_readings.csv",
            "_verdicts.csv",
            "_claims.csv",
            "_shapes.csv",
            "_published.csv",
        ),
    log:
        "logs/{study}/gather_sequence_readings.log",
    wildcard_constraints:
        study=flow.pattern("sequences"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("gather_sequence_readings")


rule draw_sequence_readings:
    """Draw the specification curve, and the map of the curve's shape."""
    input:
        rules.gather_sequence_readings.output,
        flow.watch("draw_sequence_readings"),
    output:
        figure("specification_curve"),
        figure("shape_map"),
    log:
        "logs/{study}/draw_sequence_readings.log",
    wildcard_constraints:
        study=flow.pattern("sequences"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("draw_sequence_readings")


rule gather_verb_readings:
    """Stack every reading's verdicts, and judge the claims under each."""
    input:
        of_readings(
            rules.gather_chains.output.summary,
            rules.judge_grammaticality.output.verdicts,
            rules.judge_grammaticality.output.weights,
        ),
        flow.watch("gather_verb_readings"),
    output:
        multiext(
            "results/{study}/multiverse", ".csv", "_readings.csv", "_verdicts.csv", "_claims.csv"
        ),
    log:
        "logs/{study}/gather_verb_readings.log",
    wildcard_constraints:
        study=flow.pattern("verbs"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("gather_verb_readings")


rule draw_verb_readings:
    """Draw the specification curve."""
    input:
        rules.gather_verb_readings.output,
        flow.watch("draw_verb_readings"),
    output:
        figure("specification_curve"),
    log:
        "logs/{study}/draw_verb_readings.log",
    wildcard_constraints:
        study=flow.pattern("verbs"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("draw_verb_readings")


def multiverse_outputs(study):
    if not study.readings:
        return []
    if study.settings.kind == "sequences":
        return of_study(study, rules.gather_sequence_readings, rules.draw_sequence_readings)
    return of_study(study, rules.gather_verb_readings, rules.draw_verb_readings)
