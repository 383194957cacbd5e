"""People's accuracy in the tests after each phase of exposure, and whether it changes."""

import pandas as pd

from learnability.people import accuracy
from learnability.people.tables import average
from learnability.sequences.language.conditions import Condition
from learnability.stats.anova import PAIR_COLUMNS
from learnability.stats.anova_designs import over_participants

ALL_TESTS = "(all test sets)"


def curve_and_change(trials: pd.DataFrame, conditions: list[Condition]) -> dict[str, pd.DataFrame]:
    """Each curve's mean over participants after each phase, and a t test of each two phases."""
    means, pairs = [], []
    for test, condition, own in _curves(trials, conditions):
        scores = pd.concat(
            accuracy.by_participant(rows.assign(condition=condition)).assign(phase=phase)
            for phase, rows in own.groupby("phase")
        ).dropna(subset="accuracy")
        labels = {"test": test, "condition": condition}
        means.append(average(scores.assign(**labels), [*labels, "phase"], "accuracy", (0, 100)))
        if scores["phase"].nunique() > 1:
            pairs += [labels | row for row in _changes(scores).to_dict("records")]
    return {
        "phases": pd.concat(means),
        "change": pd.DataFrame(pairs, columns=["test", "condition", *PAIR_COLUMNS]),
    }


def _curves(
    trials: pd.DataFrame, conditions: list[Condition]
) -> list[tuple[str, str, pd.DataFrame]]:
    """The trials of each curve, in each condition and in all, with the phase that they follow.

    Test sets with the same strings make a curve. If none comes twice, all make one together.
    """
    phases = {
        (condition.name, name): test.after or len(condition.phases)
        for condition in conditions
        for name, test in condition.tests.items()
    }
    trials = trials.assign(
        phase=[phases[key] for key in zip(trials["condition"], trials["test"], strict=True)]
    )
    alike: dict[frozenset[str], list[str]] = {}
    for name, test in conditions[0].tests.items():
        strings = [*test.grammatical.strings, *test.ungrammatical.strings]
        alike.setdefault(frozenset(strings), []).append(name)
    series = {}
    for names in alike.values():
        own = trials[[not set(names).isdisjoint(tests) for tests in trials["tests"]]]
        if own["phase"].nunique() > 1:
            series[", ".join(names)] = own
    curves = []
    for name, own in (series or {ALL_TESTS: trials}).items():
        groups = [(str(label), rows) for label, rows in own.groupby("condition", sort=False)]
        pooled = [(accuracy.POOLED, own)] if len(groups) > 1 else []
        curves += [(name, condition, rows) for condition, rows in groups + pooled]
    return curves


def _changes(scores: pd.DataFrame) -> pd.DataFrame:
    """The later phase less the earlier. Tests are paired if anyone was tested twice."""
    levels = [str(phase) for phase in sorted(scores["phase"].unique(), reverse=True)]
    found = over_participants(scores.astype({"phase": str}), "accuracy", "phase", levels)
    return found.pairs.drop(columns="factor")
