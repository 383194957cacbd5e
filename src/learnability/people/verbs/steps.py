"""The steps that analyse people's judgments and ratings of verbs."""

from learnability.engine.files import Files
from learnability.engine.steps import Figure, step
from learnability.people.records import Judgments
from learnability.people.steps import judgments_of, people_figures, people_tables
from learnability.people.verbs.ratings import Ratings
from learnability.people.verbs.reconstructed import Reconstructed
from learnability.verbs.counts import Counts
from learnability.verbs.steps import of_verbs


def _judged_verbs(study: object) -> bool:
    return of_verbs(study) and judgments_of(study) is not None


def _typed_sentences(study: object) -> bool:
    judgments = judgments_of(study)
    return of_verbs(study) and judgments is not None and bool(judgments.productions)


@step(outputs=["chi_square.csv"], when=of_verbs)
def compare_groups(
    files: Files, judgments: Judgments | None, reconstructed: list[Reconstructed]
) -> None:
    """Chi-squares between groups, and permutation tests where there are judgments."""
    import pandas as pd

    from learnability.people import tables
    from learnability.stats import chi_square

    tests = [chi_square.from_reconstructed(tables.data_frame(reconstructed, Reconstructed))]
    if judgments:
        tests.insert(0, chi_square.from_answers(tables.answers(judgments), judgments.source))
    files.write_table("chi_square.csv", pd.concat(tests).astype({"df": "Int64", "n": "Int64"}))


@step(
    inputs=["grammaticality.csv"],
    outputs=people_tables("judgments", "models", "agreement"),
    when=_judged_verbs,
)
def summarise_judgments(files: Files, judgments: Judgments, counts: Counts) -> None:
    """Average the judgments of each verb and structure, beside the models' verdicts."""
    from learnability.people import tables
    from learnability.people.verbs import judgments as verb_judgments
    from learnability.people.verbs.tables import training, unseen_cells

    answers, verdicts = tables.answers(judgments), files.table("grammaticality.csv")
    means, caveat = verb_judgments.acceptance(answers), verdicts["note"].iloc[0]
    agreement = verb_judgments.agreement(answers, verdicts, set(unseen_cells(counts)))
    tables.write(
        files,
        judgments,
        judgments=means.assign(unit="participant", training=training(counts, means)),
        models=verb_judgments.beside_models(means, verdicts).assign(note=caveat),
        agreement=agreement.assign(unit="participant", note=caveat),
    )


@step(
    outputs=people_tables("productions", "unscorable", "sentences", "replies"),
    when=_typed_sentences,
)
def score_productions(files: Files, judgments: Judgments, counts: Counts) -> None:
    """Find the structure of each typed sentence."""
    from learnability.people import tables
    from learnability.people.verbs.tables import productions

    tables.write(files, judgments, **productions(judgments, counts))


@step(
    inputs=people_tables("judgments", "agreement"),
    outputs=people_figures("people_judgments", "people_models"),
    when=_judged_verbs,
)
def draw_judgments(files: Files) -> None:
    """Draw the paper's Figure 3, and the models against people."""
    from learnability.people import figures
    from learnability.report.style import save

    means, agreement = map(files.table, people_tables("judgments", "agreement"))
    label = figures.SOURCES[means["source"][0]], figures.INTERVALS
    figure = figures.by_verb(means, "Proportion judged grammatical")
    save(files, "people_judgments", figure, *label, figures.MARKS)
    save(files, "people_models", figures.agreement(agreement), *label, agreement["note"][0])


@step(
    inputs=people_tables("productions"),
    outputs=people_figures("people_productions"),
    when=_typed_sentences,
)
def draw_productions(files: Files) -> None:
    """Draw the paper's Figure 4."""
    from learnability.people import figures
    from learnability.report.style import save

    means = files.table("people_productions.csv")
    typed, unscorable = means.drop_duplicates(["verb", "condition"])[["typed", "unscorable"]].sum()
    save(
        files,
        "people_productions",
        figures.by_verb(means, "Proportion of typed sentences"),
        *(figures.SOURCES[means["source"][0]], figures.INTERVALS, figures.MARKS),
        f"{unscorable:,} of {typed:,} sentences could not be scored, and are left out.",
    )


def _rated(study: object) -> bool:
    return of_verbs(study) and getattr(study, "ratings", None) is not None


@step(
    inputs=["grammaticality.csv", "posterior.csv"],
    outputs=["rating_scores.csv", "rating_verbs.csv"],
    when=_rated,
)
def score_ratings(files: Files, ratings: Ratings, counts: Counts) -> None:
    """Set each verb model, and the smoothed share of the counts, against people's ratings."""
    from learnability.people.verbs import rating_scores

    verdicts = files.table("grammaticality.csv")
    table = rating_scores.by_verb(ratings, counts, verdicts)
    caveats = dict(zip(verdicts["model"], verdicts["note"], strict=True))
    caveats["hbm"] = files.table("posterior.csv")["note"][0]  # epsilon has no part in this
    found = rating_scores.compared(table)
    verbs = rating_scores.with_predictions(table, found)
    scores = rating_scores.scores(table, found, caveats)
    files.write_table("rating_verbs.csv", verbs.assign(source=ratings.source))
    files.write_table("rating_scores.csv", scores.assign(source=ratings.source))


@step(
    inputs=["rating_verbs.csv"],
    outputs=[Figure("ratings", "Each verb's mean rating, against each model's estimate.")],
    when=_rated,
)
def draw_ratings(files: Files, ratings: Ratings, note: str) -> None:
    """Draw the models against the ratings."""
    from learnability.people import figures
    from learnability.people.verbs import rating_figures
    from learnability.report.style import save

    figure = rating_figures.ratings(files.table("rating_verbs.csv"), ratings.structure)
    bars = "Each point is a verb. Any bars are 95% intervals of its mean rating."
    save(files, "ratings", figure, figures.SOURCES[ratings.source], bars, note)
