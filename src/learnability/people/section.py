"""What a study's section says about participants."""

import pandas as pd

from learnability.comparison.measures import DURING_EXPOSURE, MEASURES, DuringExposure
from learnability.comparison.sentences import ranking_sentences
from learnability.people import methods as wording
from learnability.people.accuracy import POOLED
from learnability.people.captions import FIGURES, TABLES
from learnability.people.exposure_results import PEOPLE
from learnability.people.reading.judgments import NO_FILES
from learnability.people.records import Judgments
from learnability.people.settings import JudgmentSettings
from learnability.report.apa import listed
from learnability.report.blocks import Block, Results, bullets, heading, paragraph

MOST_RESULTS = 4

MOST_NOTES = 5


def opening(judgments: Judgments | None, results: Results) -> list[Block]:
    """People's result, the best learner and how sure that is. Empty if no learner is ranked."""
    if not (judgments and results.has("people_ranking.csv")):
        return []
    measure, ranking = MEASURES[judgments.question], results.read("people_ranking")
    result = f"{wording.participants(judgments)} {measure.task}."
    if judgments.during_exposure:
        accuracy, curves = results.read("people_accuracy"), results.read("people_curves")
        result += f" {_course(DURING_EXPOSURE[judgments.question], accuracy, curves)}"
    else:
        result += f" {_accuracy(results.read('people_accuracy'))}"
    if ranking["score"].isna().all():
        verdicts = ["Learners cannot be ranked on one participant."]
    else:
        verdicts = ranking_sentences(ranking, results.read("people_differences"), measure.baseline)
    return [
        results.figure("people_best", *FIGURES["people_best"]),
        paragraph(result),
        paragraph(" ".join(verdicts)),
    ]


def _accuracy(table: pd.DataFrame) -> str:
    """In each test set, over all its conditions."""
    parts = []
    for test, rows in table.dropna(subset="mean").groupby("test", sort=False):
        row = rows.iloc[-1]
        where = " over all conditions" if row["condition"] == POOLED else ""
        parts.append(f"{_percent(row)} on '{test}'{where}")
    if not parts:
        return "Their accuracy is undefined, as it needs grammatical and ungrammatical strings."
    more = " The other test sets are in the tables." if len(parts) > MOST_RESULTS else ""
    return f"Their accuracy was {listed(parts[:MOST_RESULTS])}, where chance is 50%.{more}"


def _course(measure: DuringExposure, accuracy: pd.DataFrame, curves: pd.DataFrame) -> str:
    """The two ends of their curve, over all conditions; and how often any guesses were right."""
    sentences = []
    if measure.in_bits:
        row = accuracy.iloc[-1]
        chance = f"where chance is {row['chance']:.3g}%"
        sentences.append(f"Their accuracy was {_percent(row)}, {chance}.")
    own = curves[(curves["learner"] == PEOPLE) & (curves["measure"] == measure.curve)]
    own = own[own["condition"] == own["condition"].iloc[-1]].sort_values("first_trial")
    if len(own) > 1:
        first, last = (
            f"{end['mean']:,.0f}{measure.unit} in trials {end['first_trial']:,} to "
            f"{end['last_trial']:,}"
            for _, end in own.iloc[[0, -1]].iterrows()
        )
        sentences.append(f"Their {measure.average} was {first}, and {last}.")
    return " ".join(sentences)


def _percent(row: pd.Series) -> str:
    interval = f" (95% interval {row['low']:.1f} to {row['high']:.1f})"
    return f"{row['mean']:.1f}%{interval if pd.notna(row['low']) else ''}"


def methods(judgments: Judgments | None, results: Results) -> list[Block]:
    if not (judgments and results.has("people_ranking.csv")):
        return []
    fits = results.read("people_fits")
    if judgments.during_exposure:
        has_ceiling = bool(results.read("people_ranking")["ceiling"].notna().any())
        text = wording.of_exposure(judgments, fits, results.read("people_exclusions"), has_ceiling)
    else:
        text = wording.of_test(judgments, fits)
    return [bullets([text], "quote")]


def cautions(
    settings: JudgmentSettings | None, judgments: Judgments | None, of_experiment: str
) -> list[str]:
    if not judgments:
        return [NO_FILES] if settings else []
    analysed = [each for each in judgments.participants if not each.left_out]
    notes = list(dict.fromkeys(each.note for each in analysed if each.note))
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = ["people_participants.csv has such notes on further participants."]
    return [*judgments.warnings, _left_out(judgments), *notes, of_experiment]


def _left_out(judgments: Judgments) -> str:
    """Who is in no analysis, and why. It is "" if nobody is left out."""
    analysed = {each.participant for each in judgments.participants if not each.left_out}
    people = {
        each.participant: f"{each.participant} ({each.left_out})"
        for each in judgments.participants
        if each.participant not in analysed
    }
    named = list(people.values())
    if len(named) > MOST_NOTES:
        named[MOST_NOTES:] = [f"{len(people) - MOST_NOTES:,} more in people_participants.csv"]
    return f"The analysis leaves out {listed(named)}." if named else ""


def findings(judgments: Judgments | None, results: Results) -> list[Block]:
    blocks = []
    if judgments:
        figures = [n for n in FIGURES if n != "power" and results.has(f"figures/{n}.png")]
        tables = [n for n in TABLES if n != "power" and results.has(f"{n}.csv")]
        blocks += [
            heading(f"Participants ({judgments.source} data)"),
            paragraph("The participant is the unit of analysis, unless a caption says otherwise."),
            *(results.figure(name, *FIGURES[name]) for name in figures),
            *(results.table(name, *TABLES[name]) for name in tables),
        ]
    if results.has("people_trials.R"):
        files = f"{results.folder}/people_trials.csv has each trial with each learner's prediction"
        blocks.append(paragraph(f"{files}, and people_trials.R tests those in lme4."))
    return blocks
