# One rule for each step that follows learning. Its inputs, outputs, settings and function are
# declared together, in the steps.py of its feature under src/learnability/:
#
#     sequences/steps.py    describe the language, test the learners, compare the conditions
#     verbs/steps.py        gather the chains, judge each verb in each structure
#     people/**/*steps.py   analyse people's judgments, and plan how many people are needed
#     experiment/steps.py   build the site for participants
#     claims/steps.py       judge published claims, and gather a multiverse
#     claims/replicas/steps.py   gather and judge the replicas
#     battery/steps.py      score the learners against published experiments
#     project/steps.py      write the report
#
# `snakemake --list-rules` prints each with its purpose.

for step in STEPS.values():

    rule:
        name:
            step.name
        input:
            flow.inputs(step),
        output:
            outputs(step),
        log:
            log_file(step),
        wildcard_constraints:
            study=flow.pattern(step),
        localrule: flow.is_quick(step)
        conda:
            ENVIRONMENT
        resources:
            runtime=minutes(flow.step_cost(step)),
            mem_mb=megabytes(flow.step_cost(step)),
        params:
            step=step.name,
            study=lambda wildcards: wildcards.get("study", "."),
        shell:
            command("{params.step} {params.study:q}")

    runner.describe_rule(step.name, step.function.__doc__)
