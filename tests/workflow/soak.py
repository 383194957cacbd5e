"""Kill a whole run with kill -9 at random moments, and compare its end with an unbroken run's.

PYTHONPATH=tests python tests/workflow/soak.py [--kills 20] [--seed N]
"""

import argparse
import random
import re
import tempfile
import time
from pathlib import Path

from projects import snakemake, write_project
from runs import (
    ALWAYS,
    EPOCHS,
    ITERATIONS,
    LEARNED,
    TABLES,
    Run,
    assert_same_results,
    checkpoints,
    new_project,
    positions,
    studies,
)


def saved_positions(folder):
    top = folder / "checkpoints"
    names = {str(path.parent.relative_to(top)) for path in top.glob("**/*.h5")}
    return {name: max(checkpoints(folder, name), default=0) for name in names}


def wait_for_stage(run, stage, saved):
    """Until Snakemake has a job at work, starts its jobs, or makes its plan."""
    text = ("Finished job", "Execute", "Building DAG")[stage] + "|Nothing to be done"
    run.until(lambda: re.search(text, run.output) or saved_positions(run.folder) != saved)


def soak(folder, targets, kills, seed, longest):
    """Each kill comes up to `longest` seconds into a stage. Give how many met a live run."""
    chance, landed = random.Random(seed), 0
    for turn in range(kills + 1):
        saved = saved_positions(folder)
        with Run(folder, *targets) as run:
            if turn < kills:
                wait_for_stage(run, turn % 3, saved)
                time.sleep(chance.uniform(0, longest))
                run.kill()
            assert run.wait() == 0 or (turn < kills and run.wait() == -9)
            landed += run.wait() == -9
            # Nothing that had been saved is done again.
            resumed = positions("resumed", run.output)
            assert resumed.items() <= saved.items()
            assert not any(f"{name}: started from" in run.output for name in saved)
            assert "damaged" not in run.output
        print(f"Run {turn + 1} ended with {run.wait()}; it resumed {resumed}", flush=True)
    return landed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}")
    longer, times = studies(), max(1, arguments.kills // 10)
    longer["frames"]["training"]["epochs"] = EPOCHS * times
    longer["verbs"]["mcmc"]["iterations"] = ITERATIONS * times
    with tempfile.TemporaryDirectory() as scratch:
        unbroken, broken = (new_project(Path(scratch) / name) for name in ("unbroken", "broken"))
        snakemake(write_project(unbroken, longer), "all")
        write_project(broken, longer, checkpoint_seconds=ALWAYS)
        landed = soak(broken, ["all"], arguments.kills, arguments.seed, longest=4)
        assert_same_results(broken, unbroken, LEARNED + TABLES)
    print(f"{landed} kills met a live run. All weights, draws and tables have the same bits.")


if __name__ == "__main__":
    main()
