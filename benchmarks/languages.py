"""How the time to read a study grows with its vocabulary, foils and pairs.

python benchmarks/languages.py

Each size has as many strings of five words as it has words. Times are seconds of CPU, and `growth`
is the time for each foil or pair, relative to that at the smallest size.
"""

import contextlib
import random
import tempfile
import time
from pathlib import Path

from learnability.project.plan import make_plan

STUDY = """studies: {s: {kind: sequences, strings: strings.txt, training: {epochs: 1}, seeds: 1,
  controls: false, learners: [ngram], tests: {t: %s}}}"""
TESTS = {"foils": "{foils: changed}", "pairs": "{pairs: pairs.csv}"}


def write_language(size: int) -> None:
    draw = random.Random(1)
    words = [f"w{n if n < size else draw.randrange(size)}" for n in range(5 * size)]
    strings = [words[start : start + 5] for start in range(0, len(words), 5)]
    pairs = [f"{' '.join(string)},{' '.join(reversed(string))}" for string in strings]
    Path("strings.txt").write_text("\n".join(map(" ".join, strings)))
    Path("pairs.csv").write_text("\n".join(["target,foil", *pairs]))


def seconds_to_read(test: str) -> float:
    """The least of three tries."""
    Path("config.yaml").write_text(STUDY % test)
    times = []
    for _ in range(3):
        start = time.process_time()
        make_plan(path=Path("config.yaml"))
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        print("test,size,seconds,growth")
        for name, test in TESTS.items():
            each = []
            for size in 200, 2000:
                write_language(size)
                seconds = seconds_to_read(test)
                each.append(seconds / size)
                print(f"{name},{size},{seconds:.3f},{each[-1] / each[0]:.1f}")
