"""What a further n-gram on Saffran's stream costs, against counting its pairs in plain Python.

python benchmarks/simulate.py

A further run is the difference between a large study and a small one, divided by the runs added.
The controls, which are on by default, train each n-gram twice and test it three times.
Times are the least of several tries, in CPU time.
"""

import logging
import random
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product
from typing import Any

from learnability import run_study
from learnability.learners import schedule

WORDS = ["tu pi ro", "go la bu", "bi da ku", "pa do ti"]
FOILS = ["ro go la", "bu bi da", "ku pa do", "ti tu pi"]
STUDY: dict[str, Any] = {
    "patterns": WORDS,
    "training": {"epochs": 1, "strings_per_epoch": 180, "order": "no_repeats"},
    "tests": {"part_words": {"pairs": [*map(list, zip(WORDS, FOILS, strict=True))]}},
    "progress": False,
}


def seconds(work: Callable[[], object], tries: int = 3) -> float:
    times = []
    for _ in range(tries):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def study(learners: int, seeds: int, controls: bool) -> None:
    schedule._without_repeats.cache_clear()  # each try draws its own streams
    named = {f"n{n}": {"model": "ngram", "smoothing": n / 64} for n in range(learners)}
    run_study(**STUDY, learners=named, seeds=seeds, controls=controls)


def further_run(added: str, controls: bool) -> float:
    small, large = ((1, 12), (1, 412)) if added == "seed" else ((1, 12), (33, 12))
    few, many = (seconds(partial(study, *size, controls)) for size in (small, large))
    return (many - few) / (large[0] * large[1] - small[0] * small[1])


if __name__ == "__main__":
    logging.disable()
    stream = " ".join(random.Random(1).choices(WORDS, k=180)).split()

    def count() -> None:
        counts: Counter[tuple[str, str]] = Counter()
        for pair in pairwise(stream):
            counts[pair] += 1

    plain, rows = seconds(count, 500), []
    for added, controls in product(("seed", "learner"), (False, True)):
        rows.append((added, controls, further_run(added, controls)))
        plain = min(plain, seconds(count, 500))  # a busy moment must not flatter us
    print(f"plain Python counts the pairs in {1000 * plain:.3f} ms")
    print("added,controls,milliseconds,ratio")
    for added, controls, each in rows:
        print(f"{added},{controls},{1000 * each:.2f},{each / plain:.1f}")
