"""The speed of the learners besides the SRN. Each figure is a ratio in one run.

pip install '.[benchmark]'
python benchmarks/learners.py
"""

import csv
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from pyndl import ndl_parallel, preprocess

from learnability.learners.composite import Composite
from learnability.learners.composite.plain import Plain
from learnability.learners.parser import Parser
from learnability.learners.parser import plain as plain_parser
from learnability.learners.rescorla_wagner import NO_CUE, RescorlaWagner
from learnability.learners.segmenter import Segmenter
from learnability.learners.streams import Draws
from learnability.learners.tracx import Tracx
from learnability.learners.tracx import plain as plain_tracx

ROOT = Path(__file__).resolve().parents[1]
LETTERS = list("abcdefghijkl")


def stream(length: int) -> list[str]:
    """Saffran's four words of three syllables."""
    words = np.random.default_rng(1).choice(["abc", "def", "ghi", "jkl"], length // 3)
    return list("".join(words))


def seconds(*sides: Callable[[], object]) -> list[float]:
    """The least CPU time of each, in turns. The first turn also compiles."""

    def timed(side: Callable[[], object]) -> float:
        began = time.process_time()
        side()
        return time.process_time() - began

    return [min(times) for times in zip(*([*map(timed, sides)] for _ in range(4)), strict=True)]


def hear(model: Callable, words: list[str]) -> None:
    learner = model(LETTERS, 1)
    learner.learn(words)
    learner.familiarity(words[:3])


def pyndl(words: list[str], folder: str) -> Callable[[], None]:
    """Its compiled loop alone, on events that are already in its binary format."""
    cues, outcomes = RescorlaWagner(LETTERS, 1).events(words)
    events = [
        (row[row != NO_CUE].tolist(), [int(o)]) for row, o in zip(cues, outcomes, strict=True)
    ]
    preprocess.write_events(events, path := f"{folder}/events.dat", stop=len(events))
    every = np.arange(len(LETTERS), dtype=np.uint32)
    shape = len(LETTERS), 2 * len(LETTERS) + 1
    learn = ndl_parallel.learn_inplace_binary_to_binary
    return lambda: learn([path], 0.1, 0.1, 0.1, 1.0, np.zeros(shape), every)


def cases() -> Iterator[tuple[str, float, float]]:
    words = stream(12_000)
    draws, places = Draws(1).take(len(words)), [*map(LETTERS.index, words)]
    yield (
        "plain Python against PARSER",
        *seconds(
            lambda: plain_parser.hear(words, 1 + (3 * draws).astype(int), Parser(LETTERS, 1).rule),
            lambda: hear(Parser, words),
        ),
    )

    def numpy_loop() -> None:
        start = Tracx(LETTERS, 1)
        plain_tracx.hear(start.to_hidden, start.to_output, places, draws, *start.rule)

    yield "a NumPy loop against TRACX", *seconds(numpy_loop, lambda: hear(Tracx, words))
    start = Composite(LETTERS, 1)
    yield (
        "a NumPy loop against the composite",
        *seconds(
            lambda: Plain(start.features, start.rule).learn(places[:3000]),
            lambda: hear(Composite, words[:3000]),
        ),
    )
    with tempfile.TemporaryDirectory() as folder:
        long = stream(120_000)
        theirs, ours = pyndl(long, folder), partial(hear, RescorlaWagner, long)
        yield "pyndl against Rescorla-Wagner", *seconds(theirs, ours)
    for name, model, length in (
        ("PARSER", Parser, 30_000),
        ("TRACX", Tracx, 12_000),
        ("Rescorla-Wagner", RescorlaWagner, 30_000),
        ("composite", Composite, 12_000),
        ("segmenter", partial(Segmenter, iterations=100), 3000),
    ):
        sides = (partial(hear, model, stream(size)) for size in (10 * length, length))
        yield f"{name}: ten times the stream against once", *seconds(*sides)


if __name__ == "__main__":
    rows = [(case, f"{a:.4g}", f"{b:.4g}", f"{a / b:.3g}") for case, a, b in cases()]
    print(*("\t".join(row) for row in rows), sep="\n")
    with (ROOT / "benchmarks/results/learners.csv").open("w") as file:
        header = "case", "first_seconds", "second_seconds", "ratio"
        csv.writer(file, lineterminator="\n").writerows([header, *rows])
