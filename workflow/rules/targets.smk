# The named targets besides `all`. Each ends by writing the provenance record, which no other rule reads.

SEALED = ".learnability/targets/{target}"


rule multiverse:
    """The same, and every variant that the studies declare."""
    input:
        SEALED.format(target="multiverse"),
    localrule: True


rule replicas:
    """The same as `all`, and each study again as other labs would run it."""
    input:
        SEALED.format(target="replicas"),
    localrule: True


rule experiment:
    """The experiment for people, offline and for JATOS."""
    input:
        SEALED.format(target="experiment"),
    localrule: True


rule power:
    """The simulated chance that the experiment detects an effect."""
    input:
        SEALED.format(target="power"),
    localrule: True


rule recovery:
    """The same as `all`, and whether each design would find the true learner and its settings."""
    input:
        SEALED.format(target="recovery"),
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
    threads: runner.local_cores  # alone, so that no file is half made
    shell:
        command("write_crate .")
