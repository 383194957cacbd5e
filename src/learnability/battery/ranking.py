"""The ranking over the first-hand papers, and how often it would find a true learner."""

from itertools import combinations

import numpy as np
import pandas as pd

from learnability.battery.cells import Line
from learnability.battery.scores import Battery, Row
from learnability.comparison import RULES, papers, published_means

EITHER = "either"
"""In the column `rule`: the rule too was chosen on the other papers."""
RANKING = [
    *("rule", "rank", "learner", "score", "low", "high", "papers", "beats_baseline", "first"),
    *("first_with_other_papers", "shared_rank", "shared_score", "shared_low", "shared_high"),
]
DIFFERENCES = ["rule", "a", "b", "difference", "low", "high", "told_apart", "rules_disagree"]


def ranked_experiments(battery: Battery) -> np.ndarray:
    """Which graded experiments count: those that are first-hand, and have something to explain."""
    return battery.first_hand & np.array([each.differ for each in battery.papers.means], bool)


def shared_experiments(battery: Battery, rows: list[Row]) -> np.ndarray:
    """Those of them that every learner can take."""
    taken = [[evidence is not None for evidence in row.evidence] for row in rows]
    return ranked_experiments(battery) & np.all(taken, axis=0)


def ranking(battery: Battery, rows: list[Row]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each row's mean over papers, with each resample choosing its candidates again."""
    lines: list[Line] = []
    pairs: list[Line] = []
    counted, rows = ranked_experiments(battery), _comparable(battery, rows)
    for rule in (EITHER, *RULES) if counted.any() else ():
        held_out = np.array([_held_out(row, rule) for row in rows])
        by_paper = battery.papers.by_paper(held_out, counted)
        scores = papers.mean_of_known(by_paper).round(9)
        shared = battery.papers.by_paper(held_out, shared_experiments(battery, rows))
        table = pd.DataFrame(
            _ranked(rows, scores) | _ranked(rows, papers.mean_of_known(shared), "shared_")
        )
        is_ranked = np.array([row.is_ranked for row in rows])
        for name, drawn in (
            ("first", scores[:, 1:]),
            ("first_with_other_papers", papers.with_other_papers(by_paper[:, 1:])),
        ):
            if is_ranked.any():
                table.loc[is_ranked, name] = papers.share_first(drawn[is_ranked])
        table = table.assign(rule=rule, papers=(~np.isnan(by_paper[0, 0])).sum())
        table = table.assign(beats_baseline=[_beats_baseline(row, rule, counted) for row in rows])
        table = table.sort_values("score", ascending=False, kind="stable")
        lines += table.to_dict("records")
        for a, b in combinations(table.index[table["rank"].notna()], 2):
            lead = scores[a] - scores[b]
            low, high = papers.interval(lead[0], lead[1:])
            pairs.append(
                {"rule": rule, "a": rows[a].name, "b": rows[b].name, "difference": lead[0]}
                | {"low": low, "high": high, "told_apart": low > 0}
            )
    ahead = {
        (each["a"], each["b"]) for each in pairs if each["difference"] and each["rule"] != EITHER
    }
    for each in pairs:
        each["rules_disagree"] = {(each["a"], each["b"]), (each["b"], each["a"])} <= ahead
    table = pd.DataFrame(lines, columns=RANKING).astype({"rank": "Int64", "shared_rank": "Int64"})
    return table, pd.DataFrame(pairs, columns=DIFFERENCES)


def recovery(battery: Battery, rows: list[Row]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Who is ranked first for each true learner, and how often that one explains each experiment.

    Each learner takes part once, with its candidates if it has any.
    """
    last = {row.learner.name: row for row in _comparable(battery, rows) if row.is_ranked}
    learners = {row.name: row.evidence for row in last.values()}
    counted, matrix, credits = ranked_experiments(battery), [], []
    for true in learners if counted.any() else ():
        shares, credited = battery.papers.recovery(learners, true, counted)
        matrix += [(true, name, share) for name, share in zip(learners, shares, strict=True)]
        credits += [
            (true, e.name, share) for e, share in zip(battery.graded, credited, strict=True)
        ]
    return (
        pd.DataFrame(matrix, columns=["true", "chosen", "share"]),
        pd.DataFrame(credits, columns=["true", "experiment", "share"]).dropna(),
    )


def _comparable(battery: Battery, rows: list[Row]) -> list[Row]:
    return [row for row in rows if all(map(row.can_choose_for, battery.papers.paper))]


def _held_out(row: Row, rule: str) -> np.ndarray:
    """By resample and experiment. The first is no resample, but the real thing."""
    allowed = [rule in (EITHER, own) for _, own in row.options]
    return row.papers.held_out(np.concatenate([row.explained[None], row.resampled[1]])[:, allowed])


def _beats_baseline(row: Row, rule: str, counted: np.ndarray) -> bool:
    """In some experiment that counts. A score above 0 is no proof, since none is below it."""
    allowed = np.flatnonzero([rule in (EITHER, own) for _, own in row.options])
    for place in np.flatnonzero(counted).tolist():
        option = allowed[row.papers.chosen(row.explained[allowed], row.papers.paper[place])]
        own, means = row.evidence[place], row.papers.means[place]
        if own and published_means.beats_baseline(own.mean[option], own.se[option], means):
            return True
    return False


def _ranked(rows: list[Row], scores: np.ndarray, prefix: str = "") -> Line:
    low, high = zip(*(papers.interval(own[0], own[1:]) for own in scores), strict=True)
    score = pd.Series(scores[:, 0].round(9))
    rank = score.where([row.is_ranked for row in rows]).rank(method="min", ascending=False)
    columns = {"rank": rank, "score": score, "low": low, "high": high}
    return {"learner": [row.name for row in rows]} | {prefix + k: v for k, v in columns.items()}
