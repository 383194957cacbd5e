"""The time and memory that it takes to go from a large file of answers to the learners' ranking.

python benchmarks/comparison.py [NAME...]

Each study is simulated, and runs in a process of its own, one job after another.
"""

import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from projects import run_here

RESULTS = Path(__file__).parent / "results/comparison.csv"
LEARNERS = {f"order_{n}": {"model": "ngram", "order": n, "smoothing": 1} for n in (1, 2, 3)}
LEARNERS["associations"] = {"model": "rescorla_wagner"}


def yes_or_no(people: int) -> dict[str, Any]:
    """Each person judges 100 of 800 strings."""
    random, fillers = np.random.default_rng(1), list(product(range(1, 21), repeat=2))
    strings = [each for x, y in fillers for each in (f"a x{x} y{y}", f"y{y} x{x} a")]
    shown = np.concatenate([random.permutation(len(strings))[:100] for _ in range(people)])
    says_yes = random.random(len(shown)) < np.where(shown % 2, 0.4, 0.6)
    columns = {"participant": np.arange(people).repeat(100), "string": np.array(strings)[shown]}
    pd.DataFrame(columns | {"response": says_yes}).to_csv("trials.csv", index=False)
    return {
        "patterns": ["a X Y"],
        "slots": {"X": "x1..x20", "Y": "y1..y20"},
        "pause": "#",
        "training": {"epochs": 1},
        "tests": {"t": {"ungrammatical": {"patterns": ["Y X a"]}}},
        "judgments": {"path": "trials.csv", "source": "simulated"},
    }


def guesses(people: int) -> dict[str, Any]:
    """Each person makes 790 guesses of a symbol that mostly alternates."""
    random = np.random.default_rng(1)
    person, trial = np.indices((people, 790)).reshape(2, -1)
    word = (random.random(len(trial)) < 0.8).cumsum() % 2
    guess = (np.roll(word, 1) + (random.random(len(trial)) < 0.7)) % 2
    columns = {"participant": person, "trial": trial + 1, "word": word, "response": guess}
    pd.DataFrame(columns).to_csv("trials.csv", index=False)
    return {"judgments": {"path": "trials.csv", "question": "guess", "source": "simulated"}}


STUDIES = {
    "73,470 guesses": (guesses, 93),
    "734,700 guesses": (guesses, 930),
    "1,000,000 answers of yes or no": (yes_or_no, 10_000),
}


def measured(name: str) -> tuple[str, float, int]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        make, people = STUDIES[name]
        study = {"kind": "sequences", "seeds": 1, "learners": LEARNERS, **make(people)}
        Path("config").mkdir()
        Path("config/config.yaml").write_text(str({"studies": {"s": study}}))
        start = time.process_time()
        run_here("results/s/people_ranking.csv", "results/s/people_accuracy.csv")
        seconds = time.process_time() - start
    return name, round(seconds, 1), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def main(names: list[str]) -> None:
    rows = []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for row in pool.map(measured, names or STUDIES):
            rows.append(row)
            print(*row, sep="\t", flush=True)
    if not names:
        table = pd.DataFrame(rows, columns=["study", "cpu_seconds", "peak_megabytes"])
        table.to_csv(RESULTS, index=False)


if __name__ == "__main__":
    main(sys.argv[1:])
