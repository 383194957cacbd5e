# The named targets. Each ends by writing the provenance record, which no other rule reads.

SEQUENCE_RESULTS = [*rules.compare_conditions.output, *rules.draw_sequences.output]

TARGETS = {
    "all": lambda: of_studies(SEQUENCE_RESULTS, "sequences"),
}


def target_files(wildcards):
    return TARGETS[wildcards.target]()


rule all:
    """Every table and figure, the claims and the report."""
    default_target: True
    input:
        ".learnability/targets/all",
    localrule: True


rule write_crate:
    """Record the hash of every result, and the job that made it."""
    input:
        target_files,
        flow.watch_crate,
    output:
        touch(".learnability/targets/{target}"),
    log:
        "logs/write_crate-{target}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: workflow.resource_settings.local_cores or 1  # alone, so that no file is half made
    shell:
        JOB + " write_crate . --log {log:q}"
