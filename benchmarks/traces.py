"""What a trace costs, beside learning the same words without one.

python benchmarks/traces.py

Each of 93 runs hears its own walk of 788 words, which is the size of a real study of guessing.
Times are seconds of CPU for all the runs, after one run that compiles the code.
"""

import time

from learnability.learners import catalogue
from learnability.sequences.language.processes import Process, Transition

EVEN = [
    Transition("A", "0", "A", 0.7),
    Transition("A", "1", "B", 0.3),
    Transition("B", "1", "A", 1),
]
WALKS = [[step.word for step in Process(EVEN, ["A"], 788).walk(seed, 0)] for seed in range(93)]


def seconds(model: str, method: str, walks: list[list[str]]) -> float:
    start = time.process_time()
    for seed, words in enumerate(walks):
        getattr(catalogue.load(model)(["0", "1"], seed), method)(words)
    return time.process_time() - start


if __name__ == "__main__":
    print("model,learn,trace,ratio")
    for model in "ngram", "rescorla_wagner", "srn", "torch":
        for method in "learn", "trace":
            seconds(model, method, WALKS[:1])
        learning, tracing = seconds(model, "learn", WALKS), seconds(model, "trace", WALKS)
        print(f"{model},{learning:.2f},{tracing:.2f},{tracing / learning:.1f}")
