# The named targets. Each ends by writing the provenance record, which no other rule reads.

SEALED = ".learnability/targets/{target}"


def target_files(wildcards):
    verbs = flow.studies("verbs")
    files, needs = {
        "all": (lambda: [rules.write_report.output], ""),
        "multiverse": (
            lambda: [multiverse_outputs(study) for study in flow.studies() if study.readings],
            "a study with settings to cross under 'multiverse'",
        ),
        "experiment": (lambda: map(experiment_outputs, verbs), "a study of 'kind: verbs'"),
        "power": (lambda: map(power_outputs, verbs), "a study of 'kind: verbs'"),
    }[wildcards.target]
    found = flatten(list(files()))
    if not found:
        refuse(f"the target '{wildcards.target}' needs {needs} in config/config.yaml.")
    return found + list(rules.write_report.output) * (wildcards.target == "multiverse")


rule all:
    """Every table and figure, the claims and the report."""
    default_target: True
    input:
        SEALED.format(target="all"),
    localrule: True


rule multiverse:
    """The same, and every variant that the studies declare."""
    input:
        SEALED.format(target="multiverse"),
    localrule: True


rule experiment:
    """The experiment for people, for each study of verbs."""
    input:
        SEALED.format(target="experiment"),
    localrule: True


rule power:
    """The simulated chance that the experiment detects an effect."""
    input:
        SEALED.format(target="power"),
    localrule: True


rule write_crate:
    """Record the hash of every result, and the job that made it."""
    input:
        target_files,
        flow.watch_crate,
    output:
        touch(SEALED),
    log:
        "logs/write_crate-{target}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: workflow.resource_settings.local_cores or 1  # alone, so that no file is half made
    shell:
        JOB + " write_crate . --log {log:q}"
