"""Finite-state and recursive grammars. NLTK reads them, and parses with them.

Its own generator is bounded by depth, not by words, and ignores probabilities. So strings are
listed and drawn here. Each fault is a ValueError that says what to change.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from typing import Any

import numpy as np
from nltk import CFG, PCFG, ChartParser, Nonterminal

from learnability.errors import suggest
from learnability.inputs.names import natural_order
from learnability.learners.streams import uniform
from learnability.sequences.strings import MAX_STRINGS

MAX_STEPS = 3_000_000
"""Of listing or drawing: a few seconds."""
MAX_DERIVATION = 10_000
Words = tuple[str, ...]


@lru_cache(maxsize=32)
def read_grammar(text: str) -> "Grammar":
    return Grammar(text)


class Grammar:
    def __init__(self, text: str) -> None:
        self.has_probabilities = "[" in re.sub(r"""'[^']*'|"[^"]*"|#.*""", "", text)
        if "→" in text:
            raise ValueError("write each arrow as ->.")
        try:
            self.cfg = (PCFG if self.has_probabilities else CFG).fromstring(text)
        except ValueError as error:
            raise ValueError(f"NLTK cannot read this grammar. {error}") from None
        self.rules: dict[Any, list[Any]] = {}
        for rule in self.cfg.productions():
            self.rules.setdefault(rule.lhs(), []).append(rule)
        symbols = {symbol for rule in self.cfg.productions() for symbol in rule.rhs()}
        self.terminals = {symbol for symbol in symbols if isinstance(symbol, str)}
        for word in self.terminals:
            if word.split() != [word]:
                raise ValueError(f"'{word}' should be one word, with no spaces.")
        for name in sorted(
            map(str, ({self.cfg.start()} | symbols) - self.terminals - self.rules.keys())
        ):
            nearest = suggest(name, map(str, self.rules))
            raise ValueError(f"{name} has no rule. A word needs quotation marks. {nearest}")
        self.shortest = self._shortest()
        for name in sorted(str(each) for each in self.rules if self.shortest[each] == math.inf):
            raise ValueError(f"{name} never ends: none of its rules leads to words alone.")
        self.strings, self.accepts = cache(self._strings), cache(self._accepts)

    def draws(self, max_words: int | None, bits: np.random.PCG64) -> Iterator[str]:
        """Strings by the rules' probabilities, or with a symbol's rules equally likely.

        One that is empty, or longer than `max_words`, is dropped.
        """
        chances = (draw for _ in range(MAX_STEPS // 1000) for draw in uniform(bits, 1000).tolist())
        while True:
            words: list[str] = []
            waiting, least, steps = [self.cfg.start()], self.shortest[self.cfg.start()], 0
            while waiting and least <= (max_words or math.inf):
                if isinstance(symbol := waiting.pop(), str):
                    words.append(symbol)
                    continue
                if (steps := steps + 1) > MAX_DERIVATION:
                    raise ValueError("this grammar's strings may never end. Set max_words.")
                if (chance := next(chances, None)) is None:
                    raise ValueError("too few of this grammar's strings are short enough, or new.")
                bounds = self._bounds[symbol]
                parts = self.rules[symbol][bisect_right(bounds, chance * bounds[-1])].rhs()
                least += sum(self.shortest[part] for part in parts) - self.shortest[symbol]
                waiting += reversed(parts)
            if words and not waiting:
                yield " ".join(words)
            elif next(chances, None) is None:  # even a string that is dropped at once uses one up
                raise ValueError("too few of this grammar's strings are short enough, or new.")

    def _accepts(self, string: str) -> bool:
        words = string.split()
        if not self.terminals.issuperset(words):
            return False
        chart = self._parser.chart_parse(words)
        return any(chart.select(start=0, end=len(words), lhs=self.cfg.start(), is_complete=True))

    def _strings(self, max_words: int | None) -> list[str]:
        """All of them, shortest first."""
        longest, steps = max_words or self._longest(), 0
        found: dict[tuple[Any, int], set[Words]] = {(word, 1): {(word,)} for word in self.terminals}

        def joined(parts: tuple[Any, ...], length: int) -> Iterator[Words]:
            nonlocal steps
            if not parts:
                if length == 0:
                    yield ()
                return
            rest = int(sum(self.shortest[part] for part in parts[1:]))
            for own in range(length - rest + 1) if parts[1:] else [length]:
                heads = found.get((parts[0], own), ())
                tails = list(joined(parts[1:], length - own)) if heads else []
                if (steps := steps + 1 + len(heads) * len(tails) * (1 + length // 20)) > MAX_STEPS:
                    raise ValueError(too_many)
                yield from (head + tail for head in heads for tail in tails)

        too_many = (
            f"this grammar has too many strings of up to {longest:,} words to list (the limit is "
            f"{MAX_STRINGS:,}). Lower max_words, or set sample."
        )
        strings: list[str] = []
        for length in range(longest + 1):
            growing = True
            while growing:  # a rule such as A -> B may use strings of this same length
                growing = False
                for rule in self.cfg.productions():
                    if length + self._context.get(rule.lhs(), math.inf) <= longest and _chance(
                        rule
                    ):
                        known = found.setdefault((rule.lhs(), length), set())
                        new = set(joined(rule.rhs(), length)) - known
                        known |= new
                        growing |= bool(new)
            whole = found.get((self.cfg.start(), length), ()) if length else ()
            if len(strings) + len(whole) > MAX_STRINGS:
                raise ValueError(too_many)
            strings += sorted(map(" ".join, whole), key=natural_order)
        if not strings:
            raise ValueError(f"this grammar has no string of 1 to {longest:,} words.")
        return strings

    def _shortest(self) -> dict[Any, float]:
        least = dict.fromkeys(self.rules, math.inf) | dict.fromkeys(self.terminals, 1)
        for _ in self.rules:
            for rule in filter(_chance, self.cfg.productions()):
                least[rule.lhs()] = min(least[rule.lhs()], sum(least[s] for s in rule.rhs()))
        return least

    def _longest(self) -> int:
        uses = {
            name: {s for rule in self.rules[name] for s in rule.rhs() if isinstance(s, Nonterminal)}
            for name in self.rules.keys() & self._context.keys()
        }
        most = dict.fromkeys(self.terminals, 1)
        try:
            for name in TopologicalSorter(uses).static_order():
                most[name] = max(sum(most[s] for s in rule.rhs()) for rule in self.rules[name])
        except CycleError:
            raise ValueError(
                "this grammar is recursive, so it needs max_words, or sample."
            ) from None
        return most[self.cfg.start()]

    @cached_property
    def _context(self) -> dict[Any, float]:
        """The fewest words around each symbol in a whole string."""
        around: dict[Any, float] = {self.cfg.start(): 0}
        for _ in self.rules:
            for rule in self.cfg.productions():
                for symbol in rule.rhs() if rule.lhs() in around else ():
                    others = sum(self.shortest[s] for s in rule.rhs()) - self.shortest[symbol]
                    around[symbol] = min(around.get(symbol, math.inf), around[rule.lhs()] + others)
        return around

    @cached_property
    def _bounds(self) -> dict[Any, list[float]]:
        return {name: list(accumulate(map(_chance, rules))) for name, rules in self.rules.items()}

    @cached_property
    def _parser(self) -> ChartParser:
        return ChartParser(self.cfg)


def _chance(rule: Any) -> float:
    return rule.prob() if hasattr(rule, "prob") else 1.0
