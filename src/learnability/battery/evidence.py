"""From a learner's stored answers to its evidence for each of an experiment's results."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from learnability.battery.entries import Endorsement, Guess, Result, Slowing
from learnability.battery.experiments import Experiment
from learnability.battery.simulation import CHECK, stimuli_of
from learnability.comparison import RULES, rules
from learnability.comparison.papers import mean_of_known
from learnability.engine.storage.hdf5 import Arrays


class Reader:
    """Each method gives an array by candidate, result and seed. It serves for every learner."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.results = experiment, experiment.entry.results
        self.stimuli = stimuli_of(next(iter(experiment.runs.values())).recipe)
        self.place = {run: place for place, run in enumerate(experiment.all_runs)}

    def evidence(self, arrays: Arrays) -> dict[str, np.ndarray]:
        """Under each rule that applies. A trace needs no rule, and has the blank one."""
        if self.experiment.entry.needs_trace:
            return {"": self._from_traces(arrays)} if "expected" in arrays else {}
        found = {rule: self._by_rule(rule, arrays) for rule in RULES}
        return {rule: values for rule, values in found.items() if values is not None}

    def choices(self, arrays: Arrays, name: str = "familiarity") -> np.ndarray:
        """The percentage of pairs in which the target is the more familiar. Ties count half."""
        values, (target, foil, cell) = _flat(arrays[name]), self._trials
        if foil is None:
            return np.full((len(values), len(self.results), self.experiment.seeds), np.nan)
        wins = 50.0 * (values[:, target] > values[:, foil]) + 50 * (
            values[:, target] >= values[:, foil]
        )
        return self._cell_means(wins, cell)

    def leads(self, arrays: Arrays) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of targets over foils when trained and when untrained, in one unit; and in `CHECK`."""
        target, foil, cell = self._trials
        assert foil is not None
        trained = _flat(arrays["familiarity"])
        both, size = np.hstack([trained, _flat(arrays["untrained"])]), trained.shape[1]
        pairs = np.concatenate([target, target + size]), np.concatenate([foil, foil + size])
        leads, untrained = np.hsplit(_evidence("standardised", "", both, *pairs), 2)
        check = np.zeros((len(trained), len(self.results), self.experiment.seeds))
        if all(CHECK in stimuli.tests for stimuli in self.stimuli.values()):
            target, foil, cells = self._trials_in([CHECK] * len(self.results))
            check = self._cell_means(_evidence("standardised", "", trained, target, foil), cells)
        return self._cell_means(leads, cell), self._cell_means(untrained, cell), check

    def _by_rule(self, rule: str, arrays: Arrays) -> np.ndarray | None:
        """For a choice under the ratio rule, it is Luce's ratio less a half."""
        values, scale = _flat(arrays["familiarity"]), str(arrays["scale"])
        string, foil, cell = self._trials
        if rule == "ratio" and rules.log_strength(scale, values) is None:
            return None
        if rule == "ratio" and foil is not None:
            ratios = rules.luce_ratio(scale, values[:, string], values[:, foil])
            return self._cell_means(ratios - 0.5, cell)
        return self._cell_means(_evidence(rule, scale, values, string, foil), cell)

    @cached_property
    def _trials(self) -> tuple[np.ndarray, np.ndarray | None, np.ndarray]:
        return self._trials_in([getattr(result, "test", "") for result in self.results])

    def _trials_in(self, tests: list[str]) -> tuple[np.ndarray, np.ndarray | None, np.ndarray]:
        """Each trial's string and any foil, as places in `_flat`, and its result and seed."""
        sizes = {
            condition: {test: len(stimuli.items[test].strings) for test in sorted(stimuli.tests)}
            for condition, stimuli in self.stimuli.items()
        }
        width = max(sum(sizes[condition].values()) for condition, _ in self.place)
        trials = []
        for result, test in zip(self.results, tests, strict=True):
            for condition, seed in self.experiment.runs_for(result):
                items = self.stimuli[condition].items[test]
                start = width * self.place[condition, seed]
                start += sum(size for name, size in sizes[condition].items() if name < test)
                if isinstance(result, Endorsement):
                    is_foil = np.arange(len(items.strings)) >= items.good_strings
                    trials.append(start + np.flatnonzero(is_foil == result.foils)[None])
                else:
                    trials.append(start + np.array(items.pairs))
        cell = np.repeat(np.arange(len(trials)), [each.shape[1] for each in trials])
        string, *foil = np.hstack(trials)
        return string, foil[0] if foil else None, cell

    def _cell_means(self, values: np.ndarray, cell: np.ndarray) -> np.ndarray:
        means = np.array([np.bincount(cell, own) for own in values]) / np.bincount(cell)
        return means.reshape(len(values), len(self.results), -1)

    def _from_traces(self, arrays: Arrays) -> np.ndarray:
        """For a guess, the word's mean probability. For slowing, a difference in mean surprisal."""
        expected, words = arrays["expected"], np.fmax.reduce(arrays["words"], axis=0)
        guessed = sorted({guess.word for guess in self.experiment.entry.guesses})
        surprisal = -np.log2(rules.possible(expected[..., 0], words.shape[1], axis=-1))
        found = np.empty((len(expected), len(self.results), self.experiment.seeds))
        for index, result in enumerate(self.results):
            assert isinstance(result, Guess | Slowing)
            for condition, seed in self.experiment.runs_for(result):
                run, stimuli = self.place[condition, seed], self.stimuli[condition]
                heard = _Heard(words[run], list(stimuli.vocabulary(hears_pause=False)), result)
                if isinstance(result, Guess):
                    chance = expected[:, run, :, 1 + guessed.index(result.word)]
                    value = mean_of_known(chance[:, heard.counted & heard.ends(result.after, 1)])
                else:
                    regular = np.any([heard.ends(each, 0) for each in result.regular], axis=0)
                    slow, quick = (
                        surprisal[:, run, heard.counted & each] for each in (~regular, regular)
                    )
                    value = mean_of_known(slow) - mean_of_known(quick)
                found[:, index, seed - 1] = value
        return found


class _Heard:
    """The words of one run's trials."""

    def __init__(self, words: np.ndarray, vocabulary: Sequence[str], result: Result) -> None:
        assert isinstance(result, Guess | Slowing)
        self.words, self.vocabulary, self.trial = words, vocabulary, np.arange(1, len(words) + 1)
        self.counted = (result.trials[0] <= self.trial) & (self.trial <= result.trials[1])

    def ends(self, run: str, back: int) -> np.ndarray:
        """For each trial, whether this run of words ends so many trials before it."""
        found = np.ones(len(self.words), bool)
        for lag, word in enumerate(reversed(run.split()), start=back):
            found &= (np.roll(self.words, lag) == self.vocabulary.index(word)) & (self.trial > lag)
        return found


def _flat(values: np.ndarray) -> np.ndarray:
    """By candidate, with the runs one after another."""
    return values.reshape(len(values), -1)


def _evidence(
    rule: str, scale: str, values: np.ndarray, string: np.ndarray, foil: np.ndarray | None
) -> np.ndarray:
    """By candidate and trial. Only the strings in these trials set the unit."""
    used, places = np.unique([string] if foil is None else [string, foil], return_inverse=True)
    string, *foils = places.reshape(-1, len(string))
    found = rules.evidence(rule, scale, values[:, used, None], string, foils[0] if foils else None)
    assert found is not None
    return found
