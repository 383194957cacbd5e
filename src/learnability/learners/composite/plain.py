"""The composite learner in plain NumPy. The kernel is far faster, and is tested against this.

Each of the last three words is a cue, as is the pause before them and an ever-present background.
A cue has a weight to each outcome: each word, the pause, and "the word of 1, 2 or 3 back again".

    support(word) = the present cues' weights to the word, and to any repetition that it would be
    P(word)       = exp(support(word)) / the sum of that over all words and the pause
    error         = what came - P, for each outcome

Each present cue's weights move by the error, as in Rescorla and Wagner (1972). Each weight
moves less as its own errors mount up (Duchi, Hazan & Singer, 2011), so learning follows a power
law. The error for a word spreads to the words that share its features. Words further back
than the last get attention as far as the last was a surprise, -log P.

A word's *fit* is log P(word | cues) - log P(word | background), so that being common does not make
a word fit. Where the fit drops, the learner also learns, in part, as if it had heard a pause. A
string's familiarity is the mean fit of its words and of its end, against the usual fit of late.
"""

from collections import defaultdict

import numpy as np

from learnability.learners.composite.kernel import SPAN
from learnability.learners.composite.learner import Rule

BACKGROUND = (0, 0)
Cue = tuple[int, int]
"""How far back, and which word."""


class Plain:
    """Words are numbered from 0. `features` has a row for each, and a last one for the pause."""

    def __init__(self, features: np.ndarray, rule: Rule) -> None:
        self.features, self.rule, self.pause = features, rule, len(features) - 1
        outcomes = len(features) + SPAN
        self.weights = defaultdict[Cue, np.ndarray](lambda: np.zeros(outcomes))
        self.squared_errors = defaultdict[Cue, np.ndarray](lambda: np.zeros(outcomes))
        self.heard, self.usual_fit = 0, 0.0

    def learn(self, words: list[int]) -> np.ndarray:
        """Hear one stretch, and give the probability of every word before each."""
        context, expected, last_fit, surprise = [self.pause], [], 0.0, 0.0
        for word in [*words, self.pause]:
            chances, fit = self.predict(context), self.fit(context, word)
            expected.append(chances[:-1] / chances[:-1].sum())
            self.update(context, word, 1, surprise)
            if self.pause not in (context[-1], word) and fit < last_fit:
                boundary = self.rule.segmenting * (1 - np.exp(fit - last_fit))
                self.update(context, self.pause, boundary, surprise)
                self.update([self.pause], word, boundary, surprise)

            self.heard += 1
            fading = 1 - 0.5 ** (1 / self.rule.half_life)
            self.usual_fit += max(1 / self.heard, fading) * (fit - self.usual_fit)
            context, last_fit, surprise = [*context, word], fit, -np.log(chances[word])
        return np.array(expected[:-1])

    def familiarity(self, words: list[int]) -> float:
        string = [self.pause, *words, self.pause]
        fits = [self.fit(string[:place], string[place]) for place in range(1, len(string))]
        return float(np.mean(fits) - self.rule.adaptation * self.usual_fit)

    def fit(self, context: list[int], word: int) -> float:
        """The pause has no base rate of its own, and is held against an even chance."""
        base_rate = 1 / len(self.features) if word == self.pause else self.predict([])[word]
        return float(np.log(self.predict(context)[word] / base_rate))

    def predict(self, context: list[int]) -> np.ndarray:
        weights = np.sum([self.weights[cue] for cue in cues(context)], axis=0)
        support = weights[:-SPAN] + weights[-SPAN:] @ self.repetitions(context)
        return np.exp(support) / np.exp(support).sum()

    def update(self, context: list[int], outcome: int, share: float, surprise: float) -> None:
        rule = self.rule
        error = np.eye(len(self.features))[outcome] - self.predict(context)
        of_words = error + rule.similarity * self.features @ (error @ self.features)
        error = np.append(of_words, rule.identity * self.repetitions(context) @ error)
        for cue in cues(context):
            back = cue[0]
            attention = surprise * rule.reach ** (back - 1) if back > 1 else 1
            self.squared_errors[cue] += share * error**2
            self.weights[cue] += (
                share * attention * rule.rate * error / np.sqrt(1 + self.squared_errors[cue])
            )

    def repetitions(self, context: list[int]) -> np.ndarray:
        """For each distance back, a row with 1 for the word that stands there."""
        found = np.zeros((SPAN, len(self.features)))
        for back, word in cues(context)[1:]:
            found[back - 1, word] = word != self.pause
        return found


def cues(context: list[int]) -> list[Cue]:
    return [BACKGROUND, *enumerate(reversed(context[-SPAN:]), start=1)]
