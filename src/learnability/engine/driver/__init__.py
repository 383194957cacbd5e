"""What Snakemake's main process does around the jobs."""

BRIEF = "LEARNABILITY_BRIEF"
"""The variable by which `learnability run` asks for a progress bar in place of job blocks."""

JOB_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # or else a set of words has another order in each process
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
}
"""What a job's bits depend on. Python and the libraries read these as they start."""
