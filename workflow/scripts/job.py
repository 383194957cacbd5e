"""What every rule runs. learnability/jobs/main.py does the work."""

import os
import sys

import package

# One core a job. Libraries read these when they are imported.
for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
package.load()

from learnability.jobs.main import main  # noqa: E402

sys.exit(main())
