"""Snakemake, as `learnability run` starts it."""

import gc

if __name__ == "__main__":
    gc.set_threshold(200_000)  # importing the libraries makes a great many objects and no garbage

    from learnability.engine.driver.internals import run_snakemake

    run_snakemake()
