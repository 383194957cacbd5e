"""How many people are needed, in words."""

import pandas as pd

from learnability.comparison import BASELINE
from learnability.report.apa import listed

ENOUGH = 0.8
"""The share of simulated studies that must succeed."""
_TESTS = {
    "against chance": "against chance",
    "between conditions": "between two conditions",
    "permutation": "by the permutation test",
    "chi-square": "by the chi-square test",
}


def of_recovery(confusion: pd.DataFrame) -> str:
    """From recovery.csv. The answer is one of the numbers of participants that were tried.

    A learner is found only where the report would choose it and no other.
    """
    found = confusion[confusion["true"] == confusion["chosen"]]
    worst = found.groupby("participants")["alone"].min()
    if needed := _smallest_that_suffices(worst):
        count = f"at most {needed:,} participants, the fewest that were tried"
        if len(fewer := worst.index[worst.index < needed]):
            count = f"over {fewer.max():,} participants, and {needed:,} are enough"
        share = f"at least {worst[needed]:.0%}" if worst[needed] < 1 else "all"
        return (
            f"This design needs {count}. With {needed:,}, the true learner alone was chosen in "
            f"{share} of the simulated studies, whichever it was."
        )
    most = worst.index.max()
    last = confusion[confusion["participants"] == most]
    missed = last[(last["true"] == last["chosen"]) & (last["alone"] < ENOUGH - 1e-9)]
    mistakes = last[last["true"].isin(missed["true"]) & (last["true"] != last["chosen"])]
    rivals = mistakes.loc[mistakes.groupby("true", sort=False)["share"].idxmax()]
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    for pair in zip(rivals["true"], rivals["chosen"], strict=True):
        pairs.setdefault(frozenset(pair), pair)
    apart = ", or ".join(f"{_named(a)} from {_named(b)}" for a, b in pairs.values())
    shares = listed([f"{row.alone:.0%} for '{row.true}'" for row in missed.itertuples()])
    return (
        f"With {most:,} participants, the most that were tried, this design cannot tell {apart}. "
        f"The share of simulated studies in which the true learner alone was chosen is "
        f"{shares}, where {ENOUGH:.0%} is needed."
    )


def of_settings(recovered: pd.DataFrame) -> list[str]:
    """From recovery_settings.csv: how well each number came back, with the most participants."""
    last = recovered[recovered["participants"] == recovered["participants"].max()]
    sentences = []
    for (learner, setting), own in last.dropna(subset="low").groupby(
        ["learner", "setting"], sort=False
    ):
        true, estimate = own["true"].astype(float), own["estimate"].astype(float)
        covered = ((own["low"] <= true) & (true <= own["high"])).mean()
        text = (
            f"With {own['participants'].iloc[0]:,} participants, the interval of {setting} in "
            f"'{learner}' held the true value in {covered:.0%} of the studies"
        )
        if min(true.nunique(), estimate.nunique()) > 1:
            rho = true.rank().corr(estimate.rank())
            text += f", and true and recovered values had a rank correlation of {rho:.2f}"
        sentences.append(f"{text}.")
    return sentences


def of_power(power: pd.DataFrame) -> list[str]:
    """From power.csv: a sentence for each test, with the group size that each effect needs."""
    sentences = []
    for test, own in power[power["effect"] != 0].groupby("test", sort=False):
        parts = []
        for effect, rows in own.groupby("effect"):
            by_size = rows.set_index("group_size")["power"]
            needed, most = _smallest_that_suffices(by_size), by_size.index.max()
            people = f"{needed:,}" if needed else f"over {most:,} ({by_size[most]:.0%} there)"
            parts.append(f"{people} for an effect of {effect:g}")
        sentences.append(
            f"For {ENOUGH:.0%} power {_TESTS[str(test)]}, the people needed in each group, of the "
            f"sizes that were tried, are {listed(parts)}."
        )
    return sentences or ["No effect other than 0 was simulated, so there is no power to give."]


def _smallest_that_suffices(shares: pd.Series) -> int:
    """The least size that is enough, as are all larger ones. It is 0 if there is none."""
    holds = shares.sort_index(ascending=False).cummin() >= ENOUGH - 1e-9
    return int(holds[holds].index.min()) if holds.any() else 0


def _named(learner: str) -> str:
    return "the mean alone" if learner == BASELINE else f"'{learner}'"
