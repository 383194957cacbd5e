# The long jobs. Each carries on from its checkpoints, which no rule declares, since Snakemake
# deletes a job's outputs and logs before it runs the job again.

# With `exec` there is no shell around the job, which a signal would end before the job had saved.
LEARN = " ".join(
    [
        JOB,
        "learn {wildcards.folder:q} --number {wildcards.number}",
        "--problem {params.problem:q} --log {log:q}",
    ]
)
RETRIES = flow.submissions(cap=workflow.global_resources.get("runtime").value)


rule train_network:
    """Train one simple recurrent network, from one seed, in one condition."""
    input:
        flow.watch_task,
    output:
        "results/{folder}/seed-{number}.h5",
    log:
        "logs/{folder}/seed-{number}.log",
    retries: RETRIES
    conda:
        ENVIRONMENT
    resources:
        runtime=flow.minutes,
        mem_mb=flow.megabytes,
    params:
        problem=lambda wildcards: str(flow.task(wildcards).problem.path),
    shell:
        LEARN


rule sample_chain:
    """Draw one MCMC chain from the hierarchical Bayesian model."""
    input:
        flow.watch_task,
    output:
        "results/{folder}/chain-{number}.h5",
    log:
        "logs/{folder}/chain-{number}.log",
    retries: RETRIES
    conda:
        ENVIRONMENT
    resources:
        runtime=flow.minutes,
        mem_mb=flow.megabytes,
    params:
        problem=lambda wildcards: str(flow.task(wildcards).problem.path),
    shell:
        LEARN
