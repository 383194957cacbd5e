"""Frank and Tenenbaum's (2011) ideal learner of rules such as ABA.

A rule says of each position "any word", "this word", or "the same word as at that position". All
rules are equally likely beforehand. A string is drawn evenly from those that fit its rule, so a
narrow rule that fits is favoured. With chance 1 - alpha, memory holds a random string instead:

    P(string | rule) = alpha [string fits rule] / size of rule + (1 - alpha) / all strings

With gamma = 0, one rule made all the strings (their Model 2). Otherwise the strings fall into
groups with a rule each, under a Chinese restaurant process, and Gibbs sampling gives one grouping
(their Model 3). As in their program, a string counts once however often it was heard.

Their strings all have three words. These are our assumptions. A test string is judged by rules
for its own length, learned from every run of so many words that was heard. One of over five words
is judged five at a time. Its familiarity is the log of its chance of being the next string.
"""

from functools import cache
from typing import NamedTuple

import numba
import numpy as np

from learnability.learners.remembering import Remembering
from learnability.learners.streams import Stream, stream, uniform

LONGEST = 5
MAX_VOCABULARY = 2000
MAX_STRINGS = 1000
THIS_WORD = -1


class Beliefs(NamedTuple):
    """The chance that the next string comes from each rule."""

    rules: np.ndarray
    """The numbers of the rules that some remembered string fits, in order."""
    chances: np.ndarray
    """One for each of those, and then the chance of any one other rule."""


class Rules(Remembering):
    version = "1"
    citation = "Frank & Tenenbaum (2011), Cognition, 120, 360-371"
    description = "Infers rules of 'this word' and 'the same word again', and favours narrow ones."
    hears_more = "goes over the different strings that it heard several times"
    ranges = {
        "alpha": {"between": [0.1, 0.99]},
        "gamma": [0, 0.1, 1, 10],
        "iterations": [5],
    }
    scale = "log probability"

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        alpha: float = 0.9,
        gamma: float = 0.2,
        iterations: int = 100,
    ) -> None:
        """
        alpha: the chance that a string is remembered rightly.
        gamma: how readily a string starts a group with a rule of its own. With 0 there is one.
        iterations: sweeps of the Gibbs sampler. The defaults are those in the authors' program.
        """
        if not 0 < alpha < 1 or gamma < 0 or iterations < 1:
            raise ValueError("alpha is between 0 and 1, gamma at least 0, iterations at least 1.")
        if (size := len(vocabulary)) > MAX_VOCABULARY:
            raise ValueError(f"{size:,} words are over its limit of {MAX_VOCABULARY:,}.")
        super().__init__(vocabulary)
        self.seed, self.alpha, self.gamma, self.iterations = seed, alpha, float(gamma), iterations

    def familiarity(self, words: list[str]) -> float:
        string, size = self.numbered(words), len(self.places)
        length = min(len(string), LONGEST)
        beliefs, total = self.beliefs(length), 0.0
        for first in range(len(string) - length + 1):
            fits, rules = rules_fitted(string[None, first : first + length], size)
            known = np.searchsorted(beliefs.rules, rules[fits])
            is_known = np.append(beliefs.rules, -1)[known] == rules[fits]
            chances = beliefs.chances[np.where(is_known, known, -1)]
            by_rule = (chances / rule_sizes(length, size)[fits[0]]).sum()
            total += np.log(self.alpha * by_rule + (1 - self.alpha) / size**length)
        return float(total)

    def beliefs(self, length: int) -> Beliefs:
        if length not in self.worked_out:
            bits = stream(self.seed, Stream.LEARNING).jumped(length)
            self.worked_out[length] = self.infer(self.remembered(length, bits), bits)
        return self.worked_out[length]

    def remembered(self, length: int, bits: np.random.PCG64) -> np.ndarray:
        """Each different string that was heard, or else the random one that took its place."""
        runs = self.runs(length)
        firsts = np.unique(runs @ len(self.places) ** np.arange(length), return_index=True)[1]
        strings = runs[np.sort(firsts)]
        if len(strings) > MAX_STRINGS:
            raise ValueError(
                f"it heard {len(strings):,} different runs of {length} words, over its limit of "
                f"{MAX_STRINGS:,}."
            )
        is_right = uniform(bits, len(strings)) < self.alpha
        noise = (uniform(bits, strings.size) * len(self.places)).astype(np.int64)
        return np.where(is_right[:, None], strings, noise.reshape(strings.shape))

    def infer(self, strings: np.ndarray, bits: np.random.PCG64) -> Beliefs:
        length, size = strings.shape[1], len(self.places)
        fits, numbers = rules_fitted(strings, size)
        rules, places = np.unique(numbers[fits], return_inverse=True)
        # How much likelier a string is under a rule that it fits than under one that it does not.
        odds = self.alpha / (1 - self.alpha) * size**length / rule_sizes(length, size)
        gains = np.log1p(odds)[rules % len(odds)]
        all_rules = (float(size) ** (forms(length) == THIS_WORD).sum(axis=1)).sum()
        starts = np.append(0, fits.sum(axis=1).cumsum())
        sweeps = self.iterations if self.gamma else 1
        draws = uniform(bits, sweeps * len(strings)).reshape(sweeps, len(strings))
        return Beliefs(rules, _sample(places, starts, gains, all_rules, self.gamma, draws))


@cache
def forms(length: int) -> np.ndarray:
    """A row for each form of rule. Each position has `THIS_WORD`, or the first position that must
    have the same word: its own, if any word will do. So ABA is 0 1 0."""
    found: list[list[int]] = [[]]
    for position in range(length):
        found = [
            [*form, source] for form in found for source in sorted({THIS_WORD, position, *form})
        ]
    return np.array(found)


@cache
def rule_sizes(length: int, words: int) -> np.ndarray:
    """How many strings fit a rule of each form."""
    return float(words) ** (forms(length) == np.arange(length)).sum(axis=1)


def rules_fitted(strings: np.ndarray, words: int) -> tuple[np.ndarray, np.ndarray]:
    """By string and form: whether it fits a rule of that form, and a number that names the rule."""
    sources = forms(strings.shape[1])
    is_fixed = sources == THIS_WORD
    fits = (is_fixed | (strings[:, sources] == strings[:, None])).all(axis=2)
    fixed_words = strings @ (is_fixed * words ** np.arange(strings.shape[1])).T
    return fits, fixed_words * len(sources) + np.arange(len(sources))


@numba.njit(cache=True)
def _sample(
    fitted: np.ndarray,
    starts: np.ndarray,
    gains: np.ndarray,
    all_rules: float,
    gamma: float,
    draws: np.ndarray,
) -> np.ndarray:
    """Group the strings, with a sweep for each row of `draws`, and give `Beliefs.chances`.

    String i fits the rules `fitted[starts[i]:starts[i + 1]]`. A rule's log likelihood in a group
    is its gain for each member that fits it, less a constant.
    """
    strings, rules = len(starts) - 1, len(gains)
    group_of, members = np.full(strings, -1), np.zeros(strings + 1)
    fitting = np.zeros((strings + 1, rules), np.int16)  # how many members fit each rule
    log_totals = np.full(strings + 1, np.log(all_rules))
    odds, weights, groups = np.expm1(gains), np.zeros(strings + 1), 1

    for sweep in draws:
        for string in range(strings):
            own, old = fitted[starts[string] : starts[string + 1]], group_of[string]
            if old >= 0:
                members[old] -= 1
                for rule in own:
                    fitting[old, rule] -= 1
                log_totals[old] = _log_total(fitting[old], gains, all_rules)

            # Each group's size, times the string's chance in it. One empty group has gamma.
            empty, total = 0, 0.0
            while members[empty]:
                empty += 1
            for group in range(groups):
                prior = members[group]
                if group == empty:
                    prior = gamma if groups > 1 else 1.0
                if prior:
                    chance, unfitted = 1.0, 0.0
                    for rule in own:
                        count = fitting[group, rule]
                        if count:
                            chance += odds[rule] * np.exp(count * gains[rule] - log_totals[group])
                        else:
                            unfitted += odds[rule]
                    total += prior * (chance + unfitted * np.exp(-log_totals[group]))
                weights[group] = total
            new = 0
            while weights[new] <= sweep[string] * total:
                new += 1

            group_of[string] = new
            members[new] += 1
            for rule in own:
                fitting[new, rule] += 1
            log_totals[new] = _log_total(fitting[new], gains, all_rules)
            groups = max(groups, new + 2)

    if not strings:
        return np.ones(1) / all_rules
    chances, unfitted = np.zeros(rules + 1), gamma / all_rules
    for group in range(groups):
        least = np.exp(-log_totals[group])
        unfitted += members[group] * least
        for rule in range(rules):
            if fitting[group, rule]:
                posterior = np.exp(fitting[group, rule] * gains[rule] - log_totals[group])
                chances[rule] += members[group] * (posterior - least)
    return (chances + unfitted) / (strings + gamma)


@numba.njit(cache=True)
def _log_total(fitting: np.ndarray, gains: np.ndarray, all_rules: float) -> float:
    """The log of the sum of a group's likelihoods under every rule."""
    most, total = 0.0, all_rules  # the sum is total x exp(most), lest it overflow
    for rule in range(len(gains)):
        if fitting[rule]:
            log = fitting[rule] * gains[rule]
            if log > most:
                most, total = log, total * np.exp(most - log)
            total += np.exp(log - most) - np.exp(-most)
    return most + np.log(total)


MODEL = Rules
