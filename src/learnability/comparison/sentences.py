"""A ranking of learners in words. It never names a winner that the tests do not support."""

import pandas as pd

from learnability.comparison import BASELINE, RULE_NAMES
from learnability.comparison.measures.measure import Measure
from learnability.report.apa import listed, p_value

MOST_PAIRS = 3


def ranking_sentences(
    ranking: pd.DataFrame, differences: pd.DataFrame, baseline: str = Measure.baseline
) -> list[str]:
    """A sentence for each rule, and one more if the rules disagree. `baseline` describes it."""
    verdicts = {
        str(rule): _verdict(rows, differences[differences["rule"] == rule], baseline)
        for rule, rows in ranking[ranking["score"].notna()].groupby("rule", sort=False)
        if (rows["learner"] != BASELINE).any()
    }
    if ranking["rule"].nunique() == 1:
        sentences = [verdict[0].upper() + verdict[1:] for verdict in verdicts.values()]
    elif len(verdicts) == 2 and len(set(verdicts.values())) == 1:
        sentences = [f"Under both rules, {verdicts['ratio']}"]
    else:
        sentences = [f"Under {RULE_NAMES[rule]}, {verdict}" for rule, verdict in verdicts.items()]
    flagged = differences[differences["rules_disagree"].astype(bool)]
    if opposed := [*flagged[flagged["rule"] == "ratio"].itertuples()]:
        shown = [f"{_named(row.a)} and {_named(row.b)}" for row in opposed[:MOST_PAIRS]]
        more = f"; and {len(opposed) - MOST_PAIRS} more" if len(opposed) > MOST_PAIRS else ""
        sentences.append(f"The two rules disagree on the order of {'; '.join(shown)}{more}.")
    return sentences + _choice(ranking)


def _choice(ranking: pd.DataFrame) -> list[str]:
    """Who is chosen, unless the sentences for the rules have already said so."""
    learners = ranking[ranking["learner"] != BASELINE]
    if not learners["chosen"].any():
        return []
    chosen, others = (
        [_named(name) for name in learners["learner"][learners["chosen"] == side].unique()]
        for side in (True, False)
    )
    if learners["beats_baseline"].any():
        rules = learners["rule"][learners["beats_baseline"].astype(bool)]
        firsts = learners[learners["rule"].isin(rules)].drop_duplicates("rule")
        if firsts["chosen"].all() and firsts["beats_baseline"].any():
            return []
        return [
            f"Of the learners that beat the baseline, the least loss is that of {listed(chosen)}."
        ]
    start = "People did choose the targets more often than chance"
    if not others:
        return [f"{start}, and the data do not rule out any learner as the cause."]
    return [
        f"{start}. The data rule out {listed(others)} as the whole cause, which leaves "
        f"{listed(chosen)}."
    ]


def _verdict(rows: pd.DataFrame, pairs: pd.DataFrame, baseline: str) -> str:
    learners = rows[rows["learner"] != BASELINE]
    if not learners["beats_baseline"].any():
        return f"no learner reliably beats {baseline}."
    best = learners.iloc[0]
    start = f"'{best['learner']}' predicts best{_losses(best, rows)}"
    close = pairs[(pairs["a"] == best["learner"]) & ~pairs["told_apart"].astype(bool)]["b"]
    names = listed([_named(name) for name in close], "or")
    if not best["beats_baseline"]:
        return f"{start}, but the data cannot tell it from {names}."
    p = f" ({p_value(best['p_baseline'])})" if "p_baseline" in best else ""
    if names:
        return (
            f"{start}. It reliably beats {baseline}{p}, but the data cannot tell it from {names}."
        )
    others = "every other learner, and " if len(learners) > 1 else ""
    return f"{start}. It reliably beats {others}{baseline}{p}."


def _losses(best: pd.Series, rows: pd.DataFrame) -> str:
    """Its loss, beside the baseline's and the ceiling."""
    baseline = rows[rows["learner"] == BASELINE].iloc[0]
    if pd.notna(best.get("bits")):
        own, level = f"{best['bits']:.3f} bits a trial", f"{baseline['bits']:.3f}"
        ceiling = "" if pd.isna(best["bits_ceiling"]) else f"{best['bits_ceiling']:.3f}"
    else:
        own, level = f"an error of {best['score']:.1f}", f"{baseline['score']:.1f}"
        ceiling = "" if pd.isna(best.get("ceiling")) else f"{best['ceiling']:.1f}"
    limit = f"; noise ceiling {ceiling}" if ceiling else ""
    return f", with {own} (baseline {level}{limit})"


def _named(learner: object) -> str:
    return "the baseline" if learner == BASELINE else f"'{learner}'"
