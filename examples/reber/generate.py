"""Write this example's strings, by seeded random walks through a Reber grammar."""

import random
from collections import Counter
from pathlib import Path

# From each state, the state that each letter leads to. A string runs from B to E.
GRAMMAR = {
    0: {"B": 1},
    1: {"T": 2, "P": 3},
    2: {"S": 2, "X": 4},
    3: {"T": 3, "V": 5},
    4: {"X": 3, "S": 6},
    5: {"P": 4, "V": 6},
    6: {"E": 7},
    7: {},
}
TRAINING_TOKENS, TEST_TYPES = 200, 40


def grammatical(letters: list[str]) -> bool:
    state = 0
    for letter in letters:
        if letter not in GRAMMAR[state]:
            return False
        state = GRAMMAR[state][letter]
    return not GRAMMAR[state]


def generate() -> dict[str, str]:
    """The text of each file."""
    draw = random.Random(1).random  # the one method whose stream Python promises to keep

    def walk() -> str:
        state, letters = 0, []
        while choices := list(GRAMMAR[state]):
            letters.append(choices[int(draw() * len(choices))])
            state = GRAMMAR[state][letters[-1]]
        return " ".join(letters)

    training = Counter(walk() for _ in range(TRAINING_TOKENS))
    tests: dict[str, str] = {}
    while len(tests) < TEST_TYPES:
        string = walk()
        changed = string.split()
        changed[1 + int(draw() * (len(changed) - 2))] = "PSTVX"[int(draw() * 5)]
        miss = " ".join(changed)
        if string not in training and not grammatical(changed) and miss not in tests.values():
            tests.setdefault(string, miss)
    return {
        "training.txt": "".join(f"{string}\t{n}\n" for string, n in training.most_common()),
        "grammatical.txt": "".join(f"{string}\n" for string in tests),
        "ungrammatical.txt": "".join(f"{string}\n" for string in tests.values()),
    }


if __name__ == "__main__":
    for name, text in generate().items():
        (Path(__file__).parent / "config" / name).write_text(text)
