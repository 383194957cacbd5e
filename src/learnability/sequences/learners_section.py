"""What the report says about a study's learners, when it has others besides the SRN."""

import pandas as pd

from learnability.notes import counted
from learnability.report.blocks import Block, Results, heading, paragraph
from learnability.sequences.methods import by_condition, means_caption
from learnability.sequences.study import SequenceStudy

SHOWN_CHUNKS = 10


def figure(results: Results) -> Block:
    caption = "A test set is shown by the score that the most learners have."
    return results.figure("learners", "Each learner's scores", caption)


def findings(study: SequenceStudy, results: Results) -> list[Block]:
    means = results.read("learner_means")
    columns = ["learner", "test", "condition", "mean", "trained", "low", "high", "sd", "n"]
    columns += ["all_tied"] if means["all_tied"].any() else []
    blocks = [
        heading("The learners side by side"),
        figure(results),
        results.table(
            "learner_means",
            "The simulated learners' percentages",
            means_caption(means),
            means.loc[means["shared"], [*columns, "score", "trained_score", "note"]],
            percent=True,
        ),
    ]
    if (means["n"] == 0).any():
        blocks.append(
            paragraph(
                "A score is not applicable if it needs what a learner lacks. Every learner has a "
                "discrimination score on a test set with ungrammatical strings."
            )
        )
    blocks += _chunks(study, results)
    if len(study.conditions) > 1:
        anova = results.read("learner_anova")
        columns = ["learner", "test", "score", "method", "f", "df1", "df2", "p"]
        columns += ["p_greenhouse_geisser", "n", "note"]
        blocks += [
            results.table(
                "learner_anova",
                "Do each learner's conditions differ?",
                "Repeated-measures ANOVA, with the seed as the unit.",
                anova[columns],
            ),
            results.table(
                "learner_pairwise",
                "Each learner's pairs of conditions",
                "The difference is a minus b. Its interval is not corrected.",
                percent=True,
            ),
        ]
    return blocks


def _chunks(study: SequenceStudy, results: Results) -> list[Block]:
    """A seed that lacks a chunk counts as 0 in its mean."""
    if (chunks := results.read("chunks")).empty:
        return []
    by = ["learner", "condition"]
    table = chunks.groupby([*by, "chunk"], sort=False)["weight"].agg(weight="sum", seeds="count")
    table = table.assign(weight=table["weight"] / study.settings.seeds).reset_index()
    groups = table.groupby(by, sort=False)
    strongest = pd.concat(rows.nlargest(SHOWN_CHUNKS, "weight") for _, rows in groups)
    caption = (
        f"Up to {SHOWN_CHUNKS} for each, by their mean weight over all seeds. 'Seeds' counts those "
        "that have the chunk among their strongest. Each learner's weights have their own scale."
    )
    return [results.table("chunks", "The chunks that the learners found", caption, strongest)]


def methods(study: SequenceStudy) -> list[str]:
    """The learner named `srn` has a paragraph of its own."""
    seeds = study.settings.seeds
    runs = "once (seed 1)" if seeds == 1 else f"{seeds} times (seeds 1 to {seeds})"
    sentences = [
        f"Each learner was run {runs}{' in each condition' if len(study.conditions) > 1 else ''}."
    ]
    if len({cohort.learner for cohort in study.learners}) > 1:
        sentences.append("For one seed and condition, all heard the strings in the same order.")
    if any(test.position for test in study.conditions[0].tests.values()):
        sentences.append("A learner that predicts no words judged each test string as a whole.")
    for name in dict.fromkeys(cohort.learner for cohort in study.learners):
        cohorts = [cohort for cohort in study.learners if cohort.learner == name]
        described = {
            cohort.condition: [
                f"The learner '{name}' was {cohort.description}.",
                f"It heard {counted(cohort.epochs_until(0), 'epoch')}, or {cohort.words:,} words "
                "and pauses in all.",
            ]
            for cohort in cohorts
        }
        sentences += by_condition(described, study.settings.factor)
        settings = [cohort.recipe.settings for cohort in cohorts]
        if any(each.get("reset_context") and each.get("recurrent", True) for each in settings):
            sentences.append(
                "Its context was reset before each string, which tells it where strings begin "
                "even where a listener would hear no pause."
            )
    return sentences
