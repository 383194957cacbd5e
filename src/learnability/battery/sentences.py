"""What the report says of the battery's results."""

import pandas as pd

from learnability.battery.baselines import RareWords
from learnability.battery.experiments import BatteryLearner, Experiment
from learnability.comparison import BASELINE
from learnability.notes import counted, join_notes
from learnability.report.apa import listed

MOST_NAMED = 6
_ORDERLESS = f"{RareWords.__module__}:{RareWords.__name__}"


def best(ranking: pd.DataFrame, differences: pd.DataFrame, designed: set[str]) -> list[str]:
    """Who leads, and how surely. `designed` are those designed with the battery in view."""
    ranked = ranking[(ranking["rule"] == "either") & ranking["rank"].notna()]
    if ranked.empty:
        return [
            "Nothing is ranked: that needs first-hand means, four or more, that reliably differ."
        ]
    top, leaders = ranked.iloc[0], list(ranked["learner"][ranked["rank"] == 1])
    papers = counted(top["papers"], "first-hand paper")
    if not top["score"]:
        return [f"No learner explains more than the baseline does, over {papers}."]
    found = [
        f"The highest score belongs to {_some(leaders)}: {_score(top)} over {papers}, where 0 is "
        "the baseline and 1 the noise ceiling."
    ]
    if top["learner"] in designed:
        found.append(
            f"{top['learner']} was designed with these experiments in view, which flatters it."
        )
        for _, other in ranked[~ranked["learner"].isin(designed)].head(1).iterrows():
            found.append(f"The best of the others is {other['learner']}, with {_score(other)}.")
    else:
        for _, own in ranked[ranked["learner"].isin(designed)].iterrows():
            found.append(
                f"{own['learner']}, though designed with them in view, gets {_score(own)}."
            )
    unranked = ranking[(ranking["rule"] == "either") & ranking["rank"].isna()]
    for _, own in unranked[unranked["score"].notna()].iterrows():
        found.append(
            f"With its defaults, {own['learner']} gets {own['score']:.2f}, but is not ranked, "
            "since they were fitted to the whole battery."
        )
    if len(ranked) == 1:
        return [" ".join(found)]
    pairs = differences[(differences["rule"] == "either") & (differences["a"] == top["learner"])]
    close = list(pairs["b"][~pairs["told_apart"]])
    sure = f"{top['learner']} is first in {top['first']:.0%} of resamples of people and seeds"
    if top["papers"] > 1:
        sure += f", and in {top['first_with_other_papers']:.0%} if the papers are resampled too"
    lead = (
        f"It cannot be told apart from {_some(close)}." if close else "It reliably leads the rest."
    )
    shared = ranked[(ranked["shared_rank"] == 1) & (ranked["shared_score"] > 0)]
    if len(shared) and (ranked["shared_score"] != ranked["score"]).any():
        lead += " On the experiments that every learner can take, the highest score belongs to "
        lead += f"{_some(list(shared['learner']))}: {_score(shared.iloc[0], 'shared_')}."
    return [" ".join(found), f"{sure}. {lead}"]


def unexplained(board: pd.DataFrame) -> list[str]:
    """A line for each experiment that was scored, and that no learner explains."""
    scored, lines = board[board["score"].notna() & (board["learner"] != BASELINE)], []
    for name, rows in scored.groupby("experiment", sort=False):
        if not rows["explains"].any():
            first = rows.iloc[0]
            lines.append(
                join_notes(f"{name} ({first['paper']}; {first['evidence']}).", _nearest(rows))
            )
    return lines


def of_experiment(experiment: Experiment, board: pd.DataFrame) -> str:
    """How the learners did in one experiment, from its rows of the leaderboard."""
    scored = board[board["score"].notna() & (board["learner"] != BASELINE)]
    if scored.empty:
        return "No learner here can take this experiment."
    passing = list(scored.sort_values("explained", ascending=False)["learner"][scored["explains"]])
    who = _some(passing) if passing else "no learner"
    if experiment.entry.preferences:
        verdict = f"People's pattern is shown by {who}."
    elif experiment.is_graded:
        verdict = f"The means are explained, to within sampling error, by {who}."
    else:
        verdict = f"The reliable differences in people's means are shown by {who}."
    blind = [name for name, own in experiment.learners.items() if not own.uses_features]
    features = f"The words have features, which {listed(blind)} cannot use." if blind else ""
    orderless = [
        f"{name} passes without knowing any order, so a pass says little here."
        for name, own in experiment.learners.items()
        if own.model == _ORDERLESS and name in passing
    ]
    return join_notes(
        verdict, *orderless, _nearest(scored), features if experiment.has_features else ""
    )


def of_learner(learner: BatteryLearner, experiments: list[Experiment]) -> str:
    tried = counted(len(learner.candidates), "candidate")
    return join_notes(
        f"{learner.name}: {learner.description}".removesuffix(": "),
        f"It is {' or '.join(learner.settings)}.",
        f"It has {tried}." if learner.candidates else "",
        "It can use words' features."
        if learner.uses_features
        else "It cannot use words' features.",
        f"It {learner.hears_more}." if learner.hears_more else "",
        *(each.runs[learner.name].exposure for each in experiments),
        "It was designed with the battery in view." if learner.designed_on_battery else "",
    )


def _nearest(rows: pd.DataFrame) -> str:
    first = rows.iloc[0]
    if first["measure"] == "order" and first["people_shape"]:
        steps = first["people_shape"].replace(", ", " and then ").replace("level", "stays level")
        alike = list(rows["learner"][rows["shape"] == first["people_shape"]])
        who = f"The same holds for {_some(alike)}." if alike else "No learner reliably does so."
        return f"From one mean to the next, people's result {steps}. {who}"
    if rows["explained"].isna().all():
        return ""
    top = rows.loc[rows["explained"].idxmax()]
    if top["explained"] < 0.005:
        return "None does better than the baseline."
    most = f"The most is explained by {top['learner']}: {top['explained']:.2f}"
    if pd.isna(top["true_low"]):
        return f"{most}."
    return (
        f"{most}, where a true model would get {top['true_low']:z.2f} to {top['true_high']:z.2f}."
    )


def _score(row: pd.Series, prefix: str = "") -> str:
    score, low, high = (row[prefix + name] for name in ("score", "low", "high"))
    return f"{score:.2f} (95% interval {low:.2f} to {high:.2f})"


def _some(names: list[str]) -> str:
    if len(names) <= MOST_NAMED:
        return listed(names)
    return listed([*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} others"])
