"""Finite-state and recursive grammars. NLTK reads them, and parses with them.

Its own generator is bounded by depth, not by words, and ignores probabilities. So strings are
listed and drawn here. Each fault is a ValueError that says what to change.
"""

import math
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, product
from typing import Any

import nltk.grammar
import numpy as np
from nltk import CFG, PCFG, ChartParser, Nonterminal

from learnability.errors import suggest
from learnability.inputs.names import natural_order
from learnability.learners.streams import uniform
from learnability.sequences.language.strings import MAX_STRINGS

MAX_STEPS = 3_000_000
"""Of listing or drawing: a few seconds."""
MAX_DERIVATION = 10_000
MAX_RULE = 5000
"""Words and symbols in one rule."""
Words = tuple[str, ...]
_PART = re.compile(r"""(?P<word>'[^'\n]*'|"[^"\n]*")|#.*|\[ *(?P<probability>[^\]\n]*?) *\]""")
"""A word in quotation marks, a comment or a probability."""


@lru_cache(maxsize=32)
def read_grammar(text: str) -> "Grammar":
    """The grammar that this text gives, in NLTK's notation."""
    return Grammar(text)


class Grammar:
    """A context-free grammar that can list, draw and recognise its strings."""

    def __init__(self, text: str) -> None:
        self.cfg = _parsed(text)
        self.has_probabilities = isinstance(self.cfg, PCFG)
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
        if unreached := [str(name) for name in self.rules if name not in self._context]:
            raise ValueError(
                f"no string uses the rules for {', '.join(unreached)}. Every string starts from "
                f"{self.cfg.start()}, and that never leads to them. Check their spelling, put the "
                "rule for the whole string first, or remove them."
            )
        self.strings, self.accepts = cache(self._strings), cache(self._accepts)

    def unused_rules(self, max_words: float) -> list[str]:
        """The rules that have no probability, or that only strings over `max_words` could use."""
        return [
            str(rule)
            for rule in self.cfg.productions()
            if not _chance(rule) or self._context[rule.lhs()] + self._fewest[rule] > max_words
        ]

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
        """Every string of the grammar, shortest first."""
        longest, steps = max_words or self._longest(), 0
        # For each word or symbol, the runs of words that it gives, by their length.
        found: dict[Any, dict[int, set[Words]]] = {name: {} for name in self.rules}
        found |= {word: {1: {(word,)}} for word in self.terminals}

        def count(more: int) -> None:
            nonlocal steps
            if (steps := steps + more) > MAX_STEPS:
                raise ValueError(too_many)

        def joined(parts: tuple[Any, ...], length: int) -> set[Words]:
            """The runs of this length that the parts give in turn, built from the right."""
            starts = [{0}]  # where each part may start
            for part in parts[:-1]:
                count(len(starts[-1]) * len(found[part]) // 4)
                starts.append({a + b for a in starts[-1] for b in found[part] if a + b <= length})
            tails: dict[int, set[Words]] = {length: {()}}  # by where they start
            for part, possible in reversed(list(zip(parts, starts, strict=False))):
                count(len(possible) * len(tails) // 4)
                longer: dict[int, set[Words]] = {}
                for start, end in product(possible, tails):
                    if heads := found[part].get(end - start):
                        count(len(heads) * len(tails[end]) * (1 + (length - start) // 20))
                        runs = (head + tail for head in heads for tail in tails[end])
                        longer.setdefault(start, set()).update(runs)
                tails = longer
            return tails.get(0, set())

        too_many = (
            f"this grammar has too many strings of up to {longest:,} words to list (the limit is "
            f"{MAX_STRINGS:,}). Lower max_words, or set sample."
        )
        rules = [
            (rule, self._fewest[rule], longest - self._context[rule.lhs()])
            for rule in filter(_chance, self.cfg.productions())
        ]
        strings: list[str] = []
        for length in range(longest + 1):
            growing = True
            while growing:  # a rule such as A -> B may use strings of this same length
                growing = False
                for rule, fewest, most in rules:
                    if fewest <= length <= most:
                        count(1)
                        known = found[rule.lhs()].get(length, set())
                        if new := joined(rule.rhs(), length) - known:
                            found[rule.lhs()][length], growing = known | new, True
            whole = found[self.cfg.start()].get(length, ()) if length else ()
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
            for name in self.rules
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
                if rule.lhs() not in around:
                    continue
                for symbol in rule.rhs():
                    others = self._fewest[rule] - self.shortest[symbol]
                    around[symbol] = min(around.get(symbol, math.inf), around[rule.lhs()] + others)
        return around

    @cached_property
    def _fewest(self) -> dict[Any, float]:
        """The fewest words that each rule gives."""
        return {r: sum(self.shortest[part] for part in r.rhs()) for r in self.cfg.productions()}

    @cached_property
    def _bounds(self) -> dict[Any, list[float]]:
        return {name: list(accumulate(map(_chance, rules))) for name, rules in self.rules.items()}

    @cached_property
    def _parser(self) -> ChartParser:
        return ChartParser(self.cfg)


def _parsed(text: str) -> CFG:
    """The grammar as NLTK reads it, once the spelling is as NLTK wants it."""
    if "→" in text:
        raise ValueError("write each arrow as ->.")
    lines = unicodedata.normalize("NFC", text).splitlines()
    text = _PART.sub(_respelt, "\n".join([*lines, ""]))
    has_probabilities = any(part["probability"] for part in _PART.finditer(text))
    # NLTK gives 0 to a rule with no probability. With all that are written set to 1, those show.
    marked = _PART.sub(lambda part: "[1]" if part["probability"] else part[0], text)
    try:
        _, rules = nltk.grammar.read_grammar(
            marked, nltk.grammar.standard_nonterm_parser, has_probabilities
        )
        unmarked = [rule for rule in rules if not _chance(rule)]
        if not unmarked:
            cfg = (PCFG if has_probabilities else CFG).fromstring(text)
    except ValueError as error:
        hint = " Use straight quotation marks." if re.search("[‘“„]", str(error)) else ""
        raise ValueError(f"NLTK cannot read this grammar. {error}{hint}") from None
    if unmarked:
        names = "; ".join(str(rule).rpartition(" [")[0] for rule in unmarked[:10])
        raise ValueError(
            f"these rules have no probability, so no string would use them: {names}. Put one after "
            "each alternative, as in N -> 'a' [0.5] | 'b' [0.5]."
        )
    if (most := max(len(rule.rhs()) for rule in rules)) > MAX_RULE:
        raise ValueError(
            f"a rule of {most:,} words is over the limit of {MAX_RULE:,}. A long stream can go in "
            "a file of 'strings'."
        )
    return cfg


def _respelt(part: re.Match[str]) -> str:
    """An empty word as nothing, and a probability such as 5e-05 as a plain decimal."""
    if part["word"] in ("''", '""'):
        return " "
    if re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", part["probability"] or ""):
        return f"[{Decimal(part['probability']):f}]"
    return part[0]


def _chance(rule: Any) -> float:
    return rule.prob() if hasattr(rule, "prob") else 1.0
