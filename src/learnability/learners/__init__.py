"""Learners: arrays and state in, state out. They know no files, config or Snakemake."""
