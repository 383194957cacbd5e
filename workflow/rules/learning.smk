# The jobs that learn. Each carries on from its checkpoints, which no rule declares, since Snakemake
# deletes a job's outputs and logs before it runs the job again.

LEARN = command("learn {wildcards.stem:q}-{wildcards.number} --recipe {params.recipe:q}")
# None leaves the number to --retries.
RETRIES = None if options.sets_retries else flow.submissions(cap=runner.most_minutes)


rule train_network:
    """Train one network or other learner, from one seed, in one condition."""
    input:
        flow.watch_simulation,
    output:
        "results/{stem}-{number}.h5",
    log:
        "logs/{stem}-{number}.log",
    wildcard_constraints:
        stem=".+/(seed|runs)",
        number="[1-9][0-9]*",
    retries: RETRIES
    conda:
        ENVIRONMENT
    resources:
        runtime=minutes(flow.simulation_cost),
        mem_mb=megabytes(flow.simulation_cost),
    params:
        recipe=lambda wildcards: str(flow.simulation(wildcards).recipe.path),
    shell:
        LEARN


rule train_batch:
    """Train many short simulations of one learner in one job. Each writes its own result, undeclared."""
    input:
        flow.watch_batch,
    output:
        touch(".learnability/batches/{batch}.done"),
    log:
        "logs/batches/{batch}.log",
    retries: RETRIES
    conda:
        ENVIRONMENT
    resources:
        runtime=minutes(flow.batch_cost),
        mem_mb=megabytes(flow.batch_cost),
    shell:
        command("learn_batch {wildcards.batch}")


rule sample_chain:
    """Draw one MCMC chain from the hierarchical Bayesian model."""
    input:
        flow.watch_simulation,
    output:
        "results/{stem}-{number}.h5",
    log:
        "logs/{stem}-{number}.log",
    wildcard_constraints:
        stem=".+/chain",
        number="[1-9][0-9]*",
    retries: RETRIES
    conda:
        ENVIRONMENT
    resources:
        runtime=minutes(flow.simulation_cost),
        mem_mb=megabytes(flow.simulation_cost),
    params:
        recipe=lambda wildcards: str(flow.simulation(wildcards).recipe.path),
    shell:
        LEARN


rule run_replica:
    """Run a whole study again, with new seeds and materials, and keep its scores."""
    input:
        flow.watch_simulation,
    output:
        "results/{stem}-{number}.h5",
    log:
        "logs/{stem}-{number}.log",
    wildcard_constraints:
        stem=".+/replica",
        number="[1-9][0-9]*",
    retries: RETRIES
    conda:
        ENVIRONMENT
    resources:
        runtime=minutes(flow.simulation_cost),
        mem_mb=megabytes(flow.simulation_cost),
    params:
        recipe=lambda wildcards: str(flow.simulation(wildcards).recipe.path),
    shell:
        LEARN
