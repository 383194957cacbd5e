"""How often a fitted setting's interval holds the truth, and how long fits and recoveries take.

python benchmarks/fitting.py [formula] [coverage] [speed] [memory]

`formula` fits the peak of a tuning curve over 12 items, which the data determine well. The
coverage of real learners comes from `recovery`: each participant is a new run of the learner,
people and items vary, and the true settings are spread over the ranges.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from learnability import run_study
from learnability.comparison.estimates import Fitted, fit_settings
from learnability.comparison.measures import JUDGMENTS
from learnability.comparison.observations import of_trials
from learnability.comparison.pooling import pool
from learnability.engine.graph import Graph
from learnability.engine.running import in_order
from learnability.learners.ranges import Range, draw_candidates
from learnability.project.in_memory import compute
from learnability.project.plan import make_plan
from learnability.project.steps import STEPS

RESULTS = Path(__file__).parent / "results"
WORDS = ["tu pi ro", "go la bu", "bi da ku", "pa do ti"]
FOILS = {
    "part_words": ["ro go la", "bu bi da", "ku pa do", "ti tu pi"],
    "non_words": ["go da ti", "bi do ro", "pa pi bu", "tu la ku"],
}
TESTS = {name: {"pairs": [*map(list, zip(WORDS, own, strict=True))]} for name, own in FOILS.items()}
SUB_WORDS = [["tu pi", "ro go"], ["go la", "bu bi"], ["da ku", "ku pa"], ["do ti", "ti tu"]]
SAFFRAN = {
    "kind": "sequences",
    "patterns": WORDS,
    "training": {"epochs": 1, "strings_per_epoch": 180, "order": "no_repeats"},
    "tests": TESTS,
}
FITS: dict[str, Any] = {
    "parser": {"forgetting": {"between": [0.001, 0.2], "log": True}},
    "ngram": {"smoothing": {"between": [0.01, 100], "log": True}},
}


def formula(studies: int = 1000) -> pd.DataFrame:
    """100 people answer each item. Noise in people and items is an SD in log odds.

    Where they do not vary, the rate is far from 95%, and a tenth of the studies show that.
    """
    ranges, item = {"peak": Range(between=(1, 10))}, np.tile(np.arange(12), 100)
    candidates, person, rows = draw_candidates(ranges, 64), np.arange(len(item)) // 12, []

    def tuning(peak: Any) -> np.ndarray:
        return np.exp(-((np.arange(12) - np.asarray(peak)[..., None]) ** 2) / 8)

    exact = tuning([each["peak"] for each in candidates])
    noises = [(0, 0), (0.5, 0), (0, 0.2)]
    for question, (of_people, of_runs) in product(("yes_no", "rating"), noises):
        measure, covered, widths = JUDGMENTS[question], [], []
        design = of_trials(measure, 0 * item, item, person, item)
        count = studies if of_people else studies // 10
        for random in map(np.random.default_rng, range(1000, 1000 + count)):
            true = random.uniform(2, 9)
            odds = (3 * tuning(true) - 1.5 + random.normal(0, of_people, 12))[item]
            odds += random.normal(0, of_people, 100)[person]
            people = replace(design, response=measure.draw(expit(odds), random, 0.2))
            evidence = pool(ranges, candidates, exact + random.normal(0, of_runs, exact.shape))
            fitted = Fitted(ranges, candidates, {"standardised": evidence})
            found = fit_settings(people, fitted)[0].iloc[0]
            covered.append(found["low"] <= true <= found["high"])
            widths.append((found["high"] - found["low"]) / 9)
        rows.append((question, of_people, of_runs, count, np.mean(covered), np.median(widths)))
        print(*rows[-1], flush=True)
    columns = ["question", "sd_of_people_and_items", "sd_of_runs", "studies"]
    return pd.DataFrame(rows, columns=[*columns, "covered", "share_of_range"]).round(3)


def coverage() -> pd.DataFrame:
    rows = []
    for learner, ranges in FITS.items():
        recovered = run_study(
            **SAFFRAN | {"tests": TESTS | {"sub_words": {"pairs": SUB_WORDS}}},
            learners=[learner],
            fit={learner: ranges},
            candidates=64,
            controls=False,
            recovery={"participants": [40, 400], "repeats": 60, "accuracy": 0.85},
            progress=False,
        ).recovery_settings
        for (setting, size), own in recovered.groupby(["setting", "participants"]):
            true, shares = own["true"].astype(float), Range(**ranges[setting]).shares
            covered = ((own["low"] <= true) & (true <= own["high"])).mean()
            width = (shares(own["high"]) - shares(own["low"])).median()
            rows.append((learner, setting, size, len(own), round(covered, 3), round(width, 2)))
    columns = ["learner", "setting", "participants", "studies", "covered", "share_of_range"]
    return pd.DataFrame(rows, columns=columns)


def speed() -> pd.DataFrame:
    """Whole runs of `learnability run` in new folders, with the report."""
    people = Path(__file__).parents[1] / "examples/saffran/config/simulated_choices.csv"
    studies = {
        "all": {"learners": ["parser"], "fit": {"parser": FITS["parser"]}}
        | {"judgments": {"path": str(people)}},
        "recovery": {"learners": ["parser", "ngram", "rescorla_wagner", "tracx"]}
        | {"recovery": {"participants": [20, 80], "repeats": 100}},
    }
    rows = []
    for target, own in studies.items():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            _write_config(SAFFRAN | own)
            before = os.times()
            command = ["learnability", "run", ".", target, "--cores", "2"]
            subprocess.run(command, check=True, capture_output=True)
            used = [now - then for now, then in zip(os.times(), before, strict=True)]
            rows.append((target, round(used[2] + used[3], 1), round(used[4], 1)))
    return pd.DataFrame(rows, columns=["target", "cpu_seconds", "wall_seconds"])


def memory() -> pd.DataFrame:
    with ProcessPoolExecutor(1) as process:
        row = process.submit(_million_trials).result()
    return pd.DataFrame([row], columns=["trials", "candidates", "cpu_seconds", "peak_megabytes"])


def _million_trials() -> tuple[int, int, float, int]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        fit = {"learners": ["ngram"], "fit": {"ngram": FITS["ngram"]}, "candidates": 32}
        _write_config({"kind": "sequences", "seeds": 1, **_yes_or_no(10_000), **fit})
        start = time.process_time()
        graph = Graph(make_plan(), STEPS)
        tables = [Path(f"results/s/{name}.csv") for name in ("people_ranking", "estimates")]
        compute(*in_order(graph, [graph.makers[table] for table in tables]), "", False, {})
        seconds = round(time.process_time() - start, 1)
    return 1_000_000, 32, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def _yes_or_no(people: int) -> dict[str, Any]:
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


def _write_config(study: dict[str, Any]) -> None:
    Path("config").mkdir()
    Path("config/config.yaml").write_text(str({"studies": {"s": study}}))


if __name__ == "__main__":
    for measure in (formula, coverage, speed, memory):
        if measure.__name__ in (sys.argv[1:] or [measure.__name__]):
            table = measure()
            print(table.to_string(index=False), flush=True)
            table.to_csv(RESULTS / f"fitting_{measure.__name__}.csv", index=False)
