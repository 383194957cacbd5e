"""What a study's section says about its replicas."""

from learnability.claims.replicas.matching import ALL, LEVEL
from learnability.claims.replicas.tables import materials_warning
from learnability.notes import counted
from learnability.report.blocks import Block, Results, heading, paragraph


def warning(results: Results, factor: str) -> str:
    """Says so if the study's result hangs on its materials."""
    if not results.has("replicas_variance.csv"):
        return ""
    return materials_warning(results.read("replicas_variance"), factor)


def shares(results: Results) -> dict[str, str]:
    """For each claim, how many replicas of the study's own reading reproduce it."""
    if not results.has("replicas_claims.csv"):
        return {}
    rows = results.read("replicas_claims")
    rows = rows[rows["cannot_be_checked"] < rows["replicas"]]
    return {
        row.claim: f"{row.reproduced:,} of {row.replicas:,}: {row.percent:.0f}% "
        f"({row.low:.0f} to {row.high:.0f})"
        + (f"; {row.cannot_be_checked:,} could not be checked" if row.cannot_be_checked else "")
        for row in rows[rows["reading"] == "1"].itertuples()
    }


def findings(varied: tuple[str, ...], results: Results) -> list[Block]:
    """`varied` has the settings in which the replicated readings differ."""
    if not results.has("replicas.csv"):
        return []
    readings = results.read("replicas_readings", varied).drop(columns="folder")
    variance = results.read("replicas_variance").drop(columns="source")
    several = len(readings) > 1
    under = f", under {len(readings)} readings, of which 1 is the study itself" if several else ""
    blocks = [
        heading("Would another lab get this?"),
        paragraph(
            f"The whole study was simulated {readings['replicas'].sum():,} more times{under}. Each "
            "such replica has new seeds, and its learners share one order of the strings. Any "
            "words that the study leaves open are drawn afresh."
        ),
        results.figure("replicas", "The replicas", "Each thin line joins one replica's means."),
        *([results.table("replicas_readings", "The readings", rows=readings)] if several else []),
        results.table(
            "replicas_variance",
            "How the variance divides",
            "Standard deviations of one learner's score, in points, and shares of its variance.",
            variance,
            percent=True,
        ),
    ]
    for name, title, caption in (
        (
            "published",
            "Where the published means fall",
            "The replicas' central 95%, and the percentage below the published mean, with its "
            "binomial 95% interval.",
        ),
        (
            "claims",
            "How often each claim holds in a replica",
            "The percentage of replicas that reproduce it, with its binomial 95% interval.",
        ),
        (
            "matches",
            "Replicas that match what the paper prints",
            "The percentage that match, with its binomial 95% interval. The siblings' columns say "
            "how a replica fares when it is treated as the paper.",
        ),
        (
            "calibration",
            "Could the paper's table be one of the replicas?",
            "How many statistics a replica meets on average, for the paper and for the median "
            f"sibling. The table is ruled out if p is below {LEVEL:g}. One that is not ruled out "
            "need not have come from that reading.",
        ),
    ):
        if len(rows := results.read(f"replicas_{name}")):
            blocks.append(
                results.table(
                    f"replicas_{name}", title, caption, rows.drop(columns="source"), percent=True
                )
            )
    return blocks


def headline(results: Results) -> str:
    """Whether the paper's table could be one of the replicas."""
    if not results.has("replicas_calibration.csv"):
        return ""
    verdicts, matches = results.read("replicas_calibration"), results.read("replicas_matches")
    if verdicts.empty:
        return ""
    together, own = matches[matches["claim"] == ALL], verdicts.iloc[0]
    under = f", under {len(verdicts)} readings" if len(verdicts) > 1 else ""
    text = (
        f"We simulated the whole study {together['replicas'].sum():,} more times, as other labs "
        f"might run it{under}. "
        f"Of these replicas, {together['matching'].sum():,} matched the paper on "
        f"every printed statistic that we compare ({own['statistics']} in all). "
        "Allowing for how seldom true replicas match each other, the verdict on the paper's table "
        f"under the study's own reading is: {own['verdict']}."
    )
    if len(others := verdicts.iloc[1:]):
        ruled_out = (others["verdict"] == "ruled out").sum()
        text += f" It is ruled out under {ruled_out} of {counted(len(others), 'other reading')}"
        untold = others["verdict"].str.startswith("too few").sum()
        text += f", with too few replicas to tell under {untold}." if untold else "."
    return text
