"""PARSER in plain Python, to be read beside Perruchet and Vinter (1998).

The kernel computes the same thing far faster, and is tested against this.
"""

from collections import defaultdict
from collections.abc import Iterable

from learnability.learners.parser.learner import Rule

Chunk = tuple[str, ...]


def hear(words: list[str], sizes: Iterable[int], rule: Rule) -> dict[Chunk, float]:
    """The weight of each chunk after one stretch. `sizes` has the units in each percept."""
    memory: dict[Chunk, float] = {}
    ever_entered: set[Chunk] = set()
    place = 0
    for size in sizes:
        units: list[Chunk] = []
        while len(units) < size and place < len(words):
            units.append(next_unit(words, place, memory, rule))
            place += len(units[-1])
        if not units:
            break

        # The percept gains weight, and so do its units if it has several.
        perceived = [sum(units, ()), *units] if len(units) > 1 else units
        changes, new = defaultdict[Chunk, float](float), {}
        for chunk in perceived:
            if chunk in memory:
                changes[chunk] += rule.gain if memory[chunk] >= rule.threshold else rule.new_weight
            elif len(chunk) > 1 or chunk not in ever_entered:
                new[chunk] = rule.new_weight
                ever_entered.add(chunk)

        # Each unit that shaped perception interferes with the chunks that share its words.
        for unit in units:
            if memory.get(unit, 0) > rule.threshold:
                for chunk in memory.keys() - {unit}:
                    changes[chunk] -= sum(map(chunk.count, unit)) * rule.interference

        weights = {chunk: old + (changes[chunk] - rule.forgetting) for chunk, old in memory.items()}
        memory = {chunk: weight for chunk, weight in weights.items() if weight > 0} | new
    return memory


def next_unit(words: list[str], place: int, memory: dict[Chunk, float], rule: Rule) -> Chunk:
    """The longest strong chunk that starts here, or else one word."""
    strong = [
        chunk
        for chunk, weight in memory.items()
        if weight > rule.threshold and tuple(words[place : place + len(chunk)]) == chunk
    ]
    return max(strong, key=len, default=(words[place],))
