"""What the report says that a study's learners did."""

import pandas as pd

from learnability.notes import join_notes
from learnability.report import apa
from learnability.report.blocks import Block, Results, bullets, heading, paragraph
from learnability.sequences.report.methods import means_caption
from learnability.sequences.study import SequenceStudy

SHOWN_CHUNKS = 10


def main_figure(study: SequenceStudy, results: Results) -> Block:
    if study.has_other_learners and not study.published:
        return _side_by_side(results)
    if results.has("figures/overview.png"):
        return results.figure("overview", "Scores after training", "")
    return _main_learner(study, results)


def findings(study: SequenceStudy, results: Results) -> list[Block]:
    blocks = [heading("Results in detail")]
    if study.has_other_learners:
        blocks.append(_side_by_side(results))
    if results.has("figures/generalisation.png"):
        blocks.append(_main_learner(study, results))
    blocks += _means(study, results)
    if results.has("figures/learning_curves.png"):
        caption = "The mean score at each snapshot."
        blocks.append(results.figure("learning_curves", "Learning curves", caption))
    if study.networks:
        caption = _hidden_caption(results.read("hidden_states"))
        blocks.append(results.figure("hidden_states", "Inside the networks", caption))
    blocks += _chunks(study, results)
    if len(spread := results.read("learner_item_choice")):
        caption = "The central 95% of means over random choices of some of the words."
        title, rows = "Had fewer items been tested", _named(study, spread)
        blocks.append(results.table("learner_item_choice", title, caption, rows, percent=True))
    return blocks + (_statistics(study, results) if len(study.conditions) > 1 else [])


def _side_by_side(results: Results) -> Block:
    caption = "A test set is shown by the score that the most learners have."
    return results.figure("learners", "Each learner's scores", caption)


def _main_learner(study: SequenceStudy, results: Results) -> Block:
    first = next(iter(study.conditions[0].tests))
    people = any((row.learners, row.test) == ("people", first) for row in study.published)
    link = "Setting people's judgments beside a learner's score is our assumption."
    whose = f" of '{study.main_learner}'" if study.has_other_learners else ""
    return results.figure("generalisation", f"Scores{whose} after training", link if people else "")


def _named(study: SequenceStudy, rows: pd.DataFrame) -> pd.DataFrame:
    """The default learner alone needs no column for its name."""
    return rows if study.has_other_learners else rows.drop(columns="learner")


def _means(study: SequenceStudy, results: Results) -> list[Block]:
    """Each test set by its shown score, any published means, and every score on the first."""
    means, beside = results.read("learner_means"), results.read("learner_published")
    first = next(iter(study.conditions[0].tests))
    columns = ["learner", "test", "condition", "score", "mean", "low", "high", "sd", "n"]
    columns += ["all_tied"] if means["all_tied"].any() else []
    rows = _named(study, means.loc[means["shared"], [*columns, "trained_score", "trained", "note"]])
    caption = means_caption(means)
    if (means["n"] == 0).any():
        caption += (
            " A score is not applicable if it needs what a learner or a test set lacks. Every "
            "learner has a discrimination score on a test set with ungrammatical strings."
        )
    title = "Simulated percentages after training"
    blocks = [results.table("learner_means", title, caption.strip(), rows, percent=True)]
    if len(published := beside[beside["source"] != "simulated"]):
        rows = _named(study, published.drop(columns=["trained", "trained_score", "note"]))
        blocks.append(results.table("learner_published", "Published percentages", "", rows, True))
    ours = beside[(beside["test"] == first) & (beside["source"] == "simulated")]
    if ours["score"].nunique() > 1:
        rows = ours.pivot_table("mean", ["learner", "condition"], "score", sort=False)
        errors = "An output that is not exact is a wrong word (it matches another) or no word."
        caption = join_notes("Simulated means, in percent.", errors if "no_word" in rows else "")
        title, rows = f"Every score on '{first}'", _named(study, rows.reset_index())
        blocks.append(results.table("learner_published", title, caption, rows, percent=True))
    return blocks


def _statistics(study: SequenceStudy, results: Results) -> list[Block]:
    first, factor = next(iter(study.conditions[0].tests)), study.settings.factor
    anova, pairs = (
        rows[rows["test"] == first] for rows in map(results.read, ("anova", "pairwise"))
    )
    sentences = apa.anova_sentences(anova, factor)
    sentences += apa.pair_sentences(pairs, factor[:1].upper() + factor[1:])
    effects = results.read("learner_anova").drop(columns=["mauchly_w", "partial_eta_squared"])
    return [
        heading("Statistics"),
        paragraph(
            f"For the simulated learner '{study.main_learner}' on the test set '{first}', with the "
            f"{'participant' if study.has_participants else 'seed'} as the unit:"
        ),
        bullets(sentences, "quote"),
        results.table(
            "learner_anova",
            "ANOVA" if study.has_participants else "Repeated-measures ANOVA",
            rows=_named(study, effects),
        ),
        results.table(
            "learner_pairwise",
            "Pairs of conditions" if study.has_participants else "Paired comparisons",
            "The difference is a minus b. Its interval is not corrected.",
            _named(study, results.read("learner_pairwise")),
            percent=True,
        ),
    ]


def _chunks(study: SequenceStudy, results: Results) -> list[Block]:
    """A seed that lacks a chunk counts as 0 in its mean."""
    if (chunks := results.read("chunks")).empty:
        return []
    by = ["learner", "condition"]
    table = chunks.groupby([*by, "chunk"], sort=False)["weight"].agg(weight="sum", seeds="count")
    people = {condition.name: len(condition.participants) or 1 for condition in study.conditions}
    table = table.reset_index()
    table["weight"] /= study.settings.seeds * table["condition"].map(people)
    groups = table.groupby(by, sort=False)
    strongest = pd.concat(rows.nlargest(SHOWN_CHUNKS, "weight") for _, rows in groups)
    caption = (
        f"Up to {SHOWN_CHUNKS} for each, by their mean weight over all seeds. 'Seeds' counts those "
        "that have the chunk among their strongest. Each learner's weights have their own scale."
    )
    if study.has_participants:
        caption += " Here a seed counts once for each participant."
    return [results.table("chunks", "The chunks that the learners found", caption, strongest)]


def _hidden_caption(states: pd.DataFrame) -> str:
    """The plane is that of `hidden.plane`, which depends on how many words may come."""
    words = states[states["strings"] == "trained"].groupby("condition")["word"].nunique()
    of_means, of_states = "the mean state before each word", "the states"
    if (words >= 3).all() or (words < 3).all():
        basis = of_means if (words >= 3).all() else of_states
    else:
        basis = f"{of_means} (or, with fewer than three words, of {of_states})"
    clusters = (
        "Test strings (open) that lie among training strings (filled) of their own colour are "
        "represented like them."
    )
    return (
        "Above, the hidden layer just before the scored word, on the first two principal "
        f"components of {basis} in training strings. {clusters} Below, each network is measured "
        "in all its hidden units."
    )
