"""Guessing the next word, among the words of one's own stream. An answer is the word's place.

    P(guess) = lapse / words + (1 - lapse) * softmax(bias + slope * log(learner's probability))

A bias is how much people favour a word, whatever came before. With a slope of 1 and neither biases
nor lapses, people match the learner's probabilities; with a steep slope, they pick its best guess.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from learnability.comparison.measures.during_exposure import (
    Course,
    DuringExposure,
    Traces,
    analysed,
    over_shared,
)
from learnability.comparison.measures.logistic import SLOPE_SD
from learnability.comparison.measures.measure import Link, least_bits
from learnability.comparison.observations import FOLDS, Observations

_MOST_LAPSES, _LEAST_LAPSES = 0.95, 1e-4
_PEOPLE_FOR_A_WORD = 3
"""With fewer on a trial, the entropy of their guesses can be out by far more than 0.1 bit."""
_NOT_OFFERED = -1e30
"""In place of the logarithm of 0, for a row with fewer options than others."""


@dataclass(frozen=True, kw_only=True)
class Guesses(Course):
    """Evidence is by option and then by row, in one line. `kind` is where the word that came is."""

    options: np.ndarray = field(repr=False)
    """By option and row, a place in `words`."""
    offered: np.ndarray = field(repr=False)
    """False where that only fills up a smaller vocabulary."""
    bias: np.ndarray = field(repr=False)
    """The number of each option's bias. It is 0, for none, if too few people had the word."""


@dataclass(frozen=True)
class GuessLink(Link):
    biases: np.ndarray
    """With one more axis than the others, for the words. They take the intercept's place."""


class Guess(DuringExposure):
    in_bits = True
    rules = ("ratio",)
    outcome = "correct"
    task = "guessed each next word"
    baseline = "a baseline that knows only how often each word is guessed"
    method = (
        "A learner heard each person's stream, and its evidence for a word was the logarithm of "
        "its mean probability over its runs, from before that trial. A softmax link, with a bias "
        "for each word and a lapse rate, turned this into the chance of each guess. The loss is in "
        "bits a trial: minus the base-2 logarithm of the chance given to the guess. The baseline "
        "has the biases alone."
    )
    exclusions = (
        "We left out trials with no guess, and guesses of a word that the person never heard."
    )
    enough = f"{_PEOPLE_FOR_A_WORD} people for each word that could be guessed"
    curve = "Right guesses (%)"
    unit = "%"
    regression = "correct ~ word + practice + evidence"

    def left_out(self, trials: pd.DataFrame, rt_limits: tuple[float, float]) -> np.ndarray:
        guesses, heard = (
            pd.MultiIndex.from_frame(trials[["condition", "participant", name]])
            for name in ("response", "word")
        )
        reasons = {
            "no guess": (trials["response"] == "").to_numpy(),
            "not a word of their stream": ~guesses.isin(heard),
        }
        return np.select(list(reasons.values()), np.array(list(reasons), object), "")

    def observe(self, trials: pd.DataFrame) -> Guesses:
        course = self.course(trials)
        words, size = course["words"], len(course["trial"])
        heard = words.get_indexer(trials["word"])
        vocabularies = {
            log: np.unique(heard[rows])
            for log, rows in trials.groupby(
                ["condition", "participant"], sort=False
            ).indices.items()
            if log in course["logs"]
        }
        shape = max(map(len, vocabularies.values())), size
        options, offered = np.zeros(shape, np.int32), np.zeros(shape, bool)
        for log, own in vocabularies.items():
            options[: len(own), course["logs"][log]] = own[:, None]
            offered[: len(own), course["logs"][log]] = True
        people = np.bincount(np.concatenate(list(vocabularies.values())), minlength=len(words))
        is_shared = people >= min(FOLDS, len(vocabularies))
        guessed = words.get_indexer(trials["response"][analysed(trials)])
        return Guesses(
            **course,
            response=(options == guessed).argmax(axis=0),
            kind=(options == course["word"]).argmax(axis=0) * size + np.arange(size),
            options=options,
            offered=offered,
            bias=np.where(is_shared, is_shared.cumsum(), 0)[options] * offered,
        )

    def evidence(self, observations: Any, answers: Traces) -> dict[str, np.ndarray]:
        found = self.log_expectation(observations, answers, observations.options)
        return {} if found is None else {"ratio": (found * observations.offered).ravel()}

    def fit_links(self, observations: Any, evidence: np.ndarray) -> GuessLink:
        folds, words = observations.folds, observations.bias.max() + 1
        numbers = np.zeros((folds + 1, len(evidence), 2 + words))
        losses = np.zeros(numbers.shape[:2])
        for fold in reversed(range(folds + 1)):
            fit = _Fit(observations, (observations.fold != fold) | (folds == 1))
            for candidate, own in enumerate(evidence):
                found = fit.link(own.reshape(observations.options.shape))
                numbers[fold, candidate], losses[fold, candidate] = found
        none = np.zeros_like(losses)
        return GuessLink(none, numbers[..., 0], numbers[..., 1], none, losses, numbers[..., 2:])

    def chances(self, guesses: Guesses, evidence: np.ndarray, link: Link) -> np.ndarray:
        """Of each guess, by option and row."""
        odds = link.slope * evidence.reshape(guesses.options.shape)
        if isinstance(link, GuessLink):
            odds = odds + link.biases[guesses.bias]
        at_random = guesses.offered / guesses.offered.sum(axis=0)
        sober = _softmax(np.where(guesses.offered, odds, _NOT_OFFERED))
        return link.lapse * at_random + (1 - link.lapse) * sober

    def expected(self, observations: Any, evidence: np.ndarray, link: Link) -> np.ndarray:
        """The chance of the guess that was made."""
        made = observations.response, np.arange(len(observations.response))
        return self.chances(observations, evidence, link)[made]

    def loss(self, predicted: np.ndarray, response: np.ndarray) -> np.ndarray:
        return -np.log2(predicted)

    def errors(self, predicted: np.ndarray, response: np.ndarray) -> np.ndarray:
        return 1 - predicted

    def ceiling(self, observations: Any) -> tuple[float, float]:
        """That of a model that knew the chance of each guess, on each trial of each stream.

        The squared error is the chance that two other people both guess otherwise.
        """
        cell, words = observations.cell, observations.offered.sum(axis=0)
        guess = observations.options[observations.response, np.arange(len(cell))]
        answer = pd.factorize(cell * len(observations.words) + guess)[0]
        people, alike = np.bincount(cell)[cell], np.bincount(answer)[answer]
        pairs = np.maximum((people - 1) * (people - 2), 1)
        squares = (people - alike) * (people - alike - 1) / pairs
        is_shared = people >= _PEOPLE_FOR_A_WORD * words
        bits = over_shared(least_bits(alike, people), is_shared)
        return over_shared(squares, is_shared), float(np.maximum(bits, 0))

    def simulate(
        self,
        observations: Any,
        evidence: np.ndarray,
        link: Link,
        random: np.random.Generator,
        sd: float,
    ) -> Observations:
        totals = self.chances(observations, evidence, link).cumsum(axis=0)
        drawn = (totals < totals[-1] * random.random(totals.shape[1])).sum(axis=0)
        return replace(observations, response=drawn)

    def beyond_baseline(
        self, observations: Any, evidence: np.ndarray
    ) -> tuple[Observations, np.ndarray]:
        """A row for each option of each trial: whether it was guessed, less its chance.

        The evidence is taken as probabilities. Their logarithms have no bound, so the few streams
        on which a learner is surest would decide the test.
        """
        offered, bias = observations.offered, observations.bias
        option, row = np.nonzero(offered)
        fit = _Fit(observations, np.ones(offered.shape[1], bool))
        chance = _softmax(fit.padding + fit.baseline[0][2:][bias])[offered]
        rest, word = np.empty((len(evidence), len(row))), bias[offered]
        for place, own in enumerate(evidence):
            own = _within_trials(np.exp(own).reshape(offered.shape), offered)[offered]
            means = np.bincount(word, own) / np.maximum(np.bincount(word), 1)
            own = own - means[word]
            rest[place] = own * (own.std() > 1e-9)
        options = Observations(
            self,
            response=(observations.response[row] == option) - chance,
            weight=np.ones(len(row)),
            kind=np.arange(len(row)),
            participant=observations.participant[row],
            item=observations.item[row],
            fold=observations.fold[row],
            cell=row,
        )
        return options, rest

    def spread(self, observations: Any, evidence: np.ndarray) -> float:
        """That of the log odds between two options. It is 1 if they never differ."""
        offered = observations.offered
        scores = _within_trials(evidence.reshape(offered.shape), offered)
        variance = 2 * (scores**2).sum() / max(1, offered.sum() - offered.shape[1])
        return float(np.sqrt(variance)) if variance > 1e-18 else 1.0

    def columns(self, course: Guesses) -> dict[str, np.ndarray]:
        return {"correct": self.performance(course).astype(int)}

    def performance(self, course: Guesses) -> np.ndarray:
        return 1.0 * (course.response == course.kind // len(course.kind))

    def expected_performance(self, course: Guesses, evidence: np.ndarray, link: Link) -> np.ndarray:
        return self.chances(course, evidence, link).ravel()[course.kind]


class _Fit:
    """Maximum likelihood on some rows. A link's numbers are its slope, lapse rate and biases."""

    def __init__(self, guesses: Guesses, rows: np.ndarray) -> None:
        self.rows, self.words = rows, guesses.bias.max() + 1
        self.offered, self.bias = guesses.offered.compress(rows, 1), guesses.bias.compress(rows, 1)
        size = self.bias.shape[1]
        self.made = guesses.response[rows].astype(int) * size + np.arange(size)
        self.padding = np.where(self.offered, 0, _NOT_OFFERED)
        self.at_random = 1 / self.offered.sum(axis=0)
        self.level = np.zeros(self.bias.shape)
        self.baseline = self._best(self.level, np.zeros(2 + self.words), [(0, 0), (0, 0)])

    def link(self, evidence: np.ndarray) -> tuple[np.ndarray, float]:
        """Its numbers, and its loss in bits."""
        scores = _within_trials(evidence.compress(self.rows, 1), self.offered)
        if (sd := scores.std()) < 1e-9:
            return self.baseline
        scores /= sd
        # Where guesses do not rise with the evidence, the best slope of 0 or more is 0.
        if self._loss(self.baseline[0], scores)[1][0] > -1e-6:
            return self.baseline
        start = np.r_[0.5, 0.1, self.baseline[0][2:]]
        numbers, loss = self._best(scores, start, [(0, None), (_LEAST_LAPSES, _MOST_LAPSES)])
        numbers[0] /= sd
        return (numbers, loss) if loss < self.baseline[1] else self.baseline

    def _best(
        self, scores: np.ndarray, start: np.ndarray, bounds: list[Any]
    ) -> tuple[np.ndarray, float]:
        bounds = [*bounds, (0, 0), *[(None, None)] * (self.words - 1)]
        options: Any = {"ftol": 1e-10, "gtol": 1e-6}
        found = minimize(
            self._loss, start, (scores,), "L-BFGS-B", True, bounds=bounds, options=options
        )
        return found.x, found.fun * len(self.made) / np.log(2)

    def _loss(self, numbers: np.ndarray, scores: np.ndarray) -> tuple[float, np.ndarray]:
        """Minus the log likelihood of a trial, with a weak prior, and its gradient."""
        slope, lapse, biases = numbers[0], numbers[1], numbers[2:]
        sober = _softmax(slope * scores + biases[self.bias] + self.padding)
        of_guess = sober.ravel()[self.made]
        chance = lapse * self.at_random + (1 - lapse) * of_guess
        share = (1 - lapse) * of_guess / chance  # how likely it is that the guess was no lapse
        sober *= share
        by_odds = sober.ravel()
        by_odds[self.made] -= share
        gradient = np.r_[
            by_odds @ scores.ravel(),
            ((of_guess - self.at_random) / chance).sum(),
            np.bincount(self.bias.ravel(), by_odds, self.words),
        ]
        prior = np.r_[slope, 0, biases] / SLOPE_SD
        loss = prior @ prior / 2 - np.log(chance).sum()
        return loss / len(chance), (gradient + prior / SLOPE_SD) / len(chance)


def _softmax(log_odds: np.ndarray) -> np.ndarray:
    odds = np.exp(log_odds - log_odds.max(axis=0))
    return odds / odds.sum(axis=0)


def _within_trials(evidence: np.ndarray, offered: np.ndarray) -> np.ndarray:
    """Each option's evidence, less the mean of its trial."""
    return (evidence - (evidence * offered).sum(axis=0) / offered.sum(axis=0)) * offered
