"""Snakemake, as `learnability run` starts it."""

from learnability.engine.driver.internals import run_snakemake

run_snakemake()
