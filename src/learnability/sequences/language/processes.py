"""A language as a graph of states: each step takes a transition, and gives that one's word."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from learnability.inputs.names import natural_order
from learnability.learners.walks import Graph, walk

MAX_RUNS = 100_000


@dataclass(frozen=True)
class Transition:
    """One arrow of the graph. Its probability is that of taking it from the state `source`."""

    source: str
    word: str
    target: str
    probability: float
    label: str = ""


@dataclass(frozen=True)
class Process:
    """A hidden Markov source whose words are on its transitions."""

    transitions: list[Transition]
    """Sorted, so that the order of a table's rows changes nothing."""
    start: list[str]
    """The states in which a walk may start, each as likely."""
    words: int
    """The length of a walk."""

    @cached_property
    def states(self) -> list[str]:
        return sorted({each.source for each in self.transitions}, key=natural_order)

    @cached_property
    def vocabulary(self) -> list[str]:
        return sorted({each.word for each in self.transitions}, key=natural_order)

    @cached_property
    def leaving(self) -> dict[str, list[Transition]]:
        """For each state, the transitions that can be taken from it."""
        found: dict[str, list[Transition]] = {state: [] for state in self.states}
        for each in self.transitions:
            if each.probability:
                found[each.source].append(each)
        return found

    @cached_property
    def reachable(self) -> set[str]:
        """The states that a walk can come to."""
        found, newest = set(self.start), set(self.start)
        while newest := {each.target for each in self._from(newest)} - found:
            found |= newest
        return found

    @cached_property
    def graph(self) -> Graph:
        """The process as a learner's file holds it. It has no labels, so those retrain nothing."""
        numbers = {state: number for number, state in enumerate(self.states)}
        return Graph(
            sources=[numbers[each.source] for each in self.transitions],
            targets=[numbers[each.target] for each in self.transitions],
            probabilities=[each.probability for each in self.transitions],
            start=[numbers[state] for state in self.start],
            steps=self.words,
        )

    def walk(self, seed: int, phase: int) -> list[Transition]:
        """The steps that every learner with this seed hears. Phases count from 0."""
        return [self.transitions[each] for each in walk(self.graph, seed, phase)]

    def accepts(self, string: str) -> bool:
        """Whether these words can come in a row, somewhere in a walk."""
        states = self.reachable
        for word in string.split():
            states = {each.target for each in self._from(states) if each.word == word}
        return bool(states)

    def runs(self, length: int) -> list[str]:
        """Every string of this many words that it accepts."""
        ends: dict[tuple[str, ...], set[str]] = {(): self.reachable}
        for _ in range(length):
            longer: dict[tuple[str, ...], set[str]] = {}
            for words, states in ends.items():
                for each in self._from(states):
                    longer.setdefault((*words, each.word), set()).add(each.target)
                if len(longer) > MAX_RUNS:
                    raise ValueError(
                        f"the process gives over {MAX_RUNS:,} strings of {length} words. Set a "
                        "lower max_words, or give this test set strings of its own."
                    )
            ends = longer
        return sorted(map(" ".join, ends), key=natural_order)

    def _from(self, states: Iterable[str]) -> list[Transition]:
        return [each for state in states for each in self.leaving[state]]
