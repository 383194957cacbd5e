"""What a study's section says about people's ratings of its verbs."""

import pandas as pd

from learnability.people.verbs.rating_scores import NO_NEGATIVE_EVIDENCE, SHARE
from learnability.people.verbs.ratings import Ratings
from learnability.report.blocks import Block, Results, bullets, heading, paragraph


def figure(results: Results) -> Block:
    return results.figure("ratings", "The models against the ratings", "")


def headline(ratings: Ratings, results: Results) -> list[Block]:
    scores = results.read("rating_scores")
    start = (
        f"This rests on the {len(ratings.verbs):,} verbs that are in the counts and among the "
        f"{ratings.rated:,} with ratings ({ratings.source} data). Spearman's correlation "
        f"with the rating of {ratings.structure} is:"
    )
    limits = "A correlation over verbs does not test learning from the absence of a sentence."
    if scores["score"][scores["model"] == "logistic"].isna().any():
        limits += f" {NO_NEGATIVE_EVIDENCE.capitalize()}"
    lines = [_line(row) for _, row in scores.dropna(subset="correlation").iterrows()]
    return [paragraph(start), bullets(lines or ["undefined"]), paragraph(limits)]


def findings(ratings: Ratings, results: Results) -> list[Block]:
    caption = (
        "The lead is the model's correlation minus the baseline's. The score is the root "
        "mean square error, when each verb is predicted by a line fitted to the others. The "
        "ceiling is the error in the mean ratings themselves. Intervals are over verbs."
    )
    return [
        heading(f"Ratings ({ratings.source} data)"),
        results.table("rating_scores", "Each model against the ratings", caption),
        results.table("rating_verbs", "Each verb", "Ratings are in percent of their scale."),
    ]


def _line(row: pd.Series) -> str:
    who = "the smoothed share of the counts, a baseline" if row["model"] == SHARE else row["model"]
    line = f"{row['correlation']:z.2f} (95% interval {row['correlation_low']:z.2f} to "
    line += f"{row['correlation_high']:z.2f}) for {who}"
    if pd.notna(row["lead"]):
        verdict = "not reliably different from"
        if row["lead_low"] > 0:
            verdict = "reliably above"
        elif row["lead_high"] < 0:
            verdict = "reliably below"
        line += f", which is {verdict} the baseline"
    return line
