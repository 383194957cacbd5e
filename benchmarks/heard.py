"""What it costs to go from a file of people's trials to the learners' ranking.

    python benchmarks/heard.py [guesses] [seeds] [tenfold] [yes_no]

Each part makes up its people, and runs its study twice: through the workflow on two cores, for the
wall time, and then step by step in one fresh process, for the CPU time and the peak memory.
"""

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RESULTS = Path(__file__).parent / "results" / "heard.csv"
RANKING = "results/s/people_ranking.csv"
LEARNERS = {
    "bigram": {"model": "ngram", "smoothing": 1},
    "trigram": {"model": "ngram", "order": 3, "smoothing": 1},
    "rescorla_wagner": {"rate": 0.05},
    "ppm": {"order_bound": 1, "ltm_half_life": 13.5},
}


def guesses(people: int, seeds: int) -> tuple[list[tuple], dict]:
    """Each guesses 303 times on a stream of their own, whose 0s and 1s mostly alternate."""
    draw, rows = random.Random(1), [("participant", "trial", "word", "response")]
    for person in range(people):
        last = 0
        for trial in range(1, 304):
            word, guess = (last ^ (draw.random() < chance) for chance in (0.8, 0.7))
            rows.append((f"p{person}", trial, word, guess))
            last = word
    return rows, {"seeds": seeds, "learners": LEARNERS, "judgments": {"question": "guess"}}


def yes_or_no(people: int) -> tuple[list[tuple], dict]:
    """Each judges 100 of 45,000 strings."""
    draw, rows = random.Random(1), [("participant", "string", "response")]
    pairs = [(f"x{i}", f"y{j}") for i in range(1, 151) for j in range(1, 151)]
    strings = [each for x, y in pairs for each in (f"a {x} {y}", f"{y} {x} a")]
    for person in range(people):
        rows += [(f"p{person}", s, draw.choice(["yes", "no"])) for s in draw.sample(strings, 100)]
    return rows, {
        "patterns": ["a X Y"],
        "slots": {"X": "x1..x150", "Y": "y1..y150"},
        "pause": "#",
        "training": {"epochs": 1},
        "seeds": 1,
        "controls": False,
        "learners": {"back": {"model": "ngram", "direction": "backward"}},
        "tests": {"t": {"ungrammatical": {"patterns": ["Y X a"]}}},
        "judgments": {},
    }


PARTS = {
    "guesses": lambda: guesses(242, seeds=1),
    "seeds": lambda: guesses(242, seeds=12),
    "tenfold": lambda: guesses(2420, seeds=1),
    "yes_no": lambda: yes_or_no(10_000),
}


def in_one_process() -> None:
    """All that the workflow does for the ranking, but for starting jobs. Prints what it took."""
    from learnability.engine.graph import Graph
    from learnability.engine.running import in_order
    from learnability.project.in_memory import compute
    from learnability.project.plan import make_plan
    from learnability.project.saved_plan import parse_plan, plan_text
    from learnability.project.steps import STEPS

    graph = Graph(parse_plan(plan_text(make_plan())), STEPS)
    compute(*in_order(graph, [graph.makers[Path(RANKING)]]), "", False, {})
    print(time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)


def measure(part: str) -> dict:
    rows, study = PARTS[part]()
    study["judgments"] |= {"path": "trials.csv", "source": "simulated"}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "config").mkdir()
        config = {"studies": {"s": {"kind": "sequences", **study}}}
        (folder / "config/config.yaml").write_text(json.dumps(config))
        with (folder / "trials.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        command = [Path(sys.executable).with_name("learnability"), "run", name, RANKING]
        began = time.perf_counter()
        subprocess.run([*command, "--cores", "2"], check=True, stdout=sys.stderr)
        wall = time.perf_counter() - began
        alone = [sys.executable, Path(__file__).resolve(), "in_one_process"]
        cpu, megabytes = map(float, subprocess.check_output(alone, cwd=folder).split())
    figures = {"wall_seconds": wall, "cpu_seconds": cpu, "megabytes": megabytes}
    return {"part": part, "trials": len(rows) - 1} | {k: round(v, 1) for k, v in figures.items()}


def main(parts: list[str]) -> None:
    found = [measure(part) for part in parts or PARTS]
    with RESULTS.open("w", newline="") as file:
        table = csv.DictWriter(file, list(found[0]), lineterminator="\n")
        table.writeheader()
        table.writerows(found)
    print(RESULTS.read_text())


if __name__ == "__main__":
    if sys.argv[1:] == ["in_one_process"]:
        in_one_process()
    else:
        main(sys.argv[1:])
