"""What every rule runs. learnability/jobs/main.py does the work."""

import gc
import os
import sys

import package

# One core a job. Libraries read these when they are imported.
for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
# Importing the libraries makes a great many objects and no garbage.
gc.set_threshold(200_000)
package.load()

from learnability.jobs.main import main  # noqa: E402

code = main()
gc.freeze()  # so that Python does not search them all once more as it exits
sys.exit(code)
