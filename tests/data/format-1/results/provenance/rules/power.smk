rule simulate_experiments:
    """Simulate the experiment at each group size and effect, and test each one."""
    input:
        flow.watch("simulate_experiments"),
    output:
        "results/{study}/power.csv",
    log:
        "logs/{study}/simulate_experiments.log",
    wildcard_constraints:
        study=flow.pattern("verbs"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("simulate_experiments")


rule draw_power:
    """Draw the chance of detecting the difference against group size."""
    input:
        rules.simulate_experiments.output,
        flow.watch("draw_power"),
    output:
        figure("power"),
    log:
        "logs/{study}/draw_power.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("draw_power")


def power_outputs(study):
    return of_study(study, rules.simulate_experiments, rules.draw_power)
