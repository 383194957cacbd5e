"""The paragraph of methods about participants. It defines each term that the headline uses."""

import pandas as pd

from learnability.comparison.measures import DURING_EXPOSURE, JUDGMENTS, MEASURES
from learnability.comparison.measures.during_exposure import SHARED
from learnability.notes import counted
from learnability.people.exposure_results import ANALYSED
from learnability.people.records import Judgments
from learnability.stats.resampling import RESAMPLES

_RULES = (
    "A learner's evidence was its mean over its runs, under each of two rules. The ratio rule "
    "takes the logarithm of a string's strength, and the standardised difference takes its "
    "familiarity in standard scores; in a choice, the foil's value is subtracted from the target's."
)
_BASELINE = (
    "The baseline predicts the other folds' mean answer. The noise ceiling is the loss to expect "
    "from knowing each item's true mean in each condition."
)
_OWN_ITEMS = (
    "If most items were one person's own, a test set's grammatical strings count as one item for "
    "that, as do its others. A learner that knows each person's stream may do better."
)
_RESTARTS = ", two more from each break, reload, hidden tab or loss of sound"
_RULED_OUT = (
    "If none of several learners beat the baseline and accuracy was above chance, one was ruled "
    "out as the whole cause if its evidence did not favour targets on average, or if answers rose "
    "less with it than a link with no intercept or lapses would need (one-sided p < .05 under "
    "every rule, allowing for the noise in its runs)."
)
_ERROR = "The error is the root mean square of a prediction's miss, in percent."


def participants(judgments: Judgments) -> str:
    """Such as "40 participants (simulated data)"."""
    included = {each.participant for each in judgments.participants if not each.left_out}
    return f"{counted(len(included), 'participant')} ({judgments.source} data)"


def of_test(judgments: Judgments, fits: pd.DataFrame) -> str:
    measure = JUDGMENTS[judgments.question]
    sentences = [
        _analysed(judgments, len(judgments.trials)),
        measure.accuracy,
        f"Its 95% interval comes from {RESAMPLES:,} resamples of both participants and items "
        "(Owen, 2007).",
    ]
    if fits["without_fold"].nunique() > 1:
        sentences += [_RULES, measure.method, _ERROR, _folds(fits), _BASELINE]
        sentences += [_OWN_ITEMS] if judgments.have_logs else []
        sentences.append(_reliability("each participant and each item"))
        sentences += [] if measure.has_criterion else [_RULED_OUT]
    return " ".join(sentences)


def of_exposure(
    judgments: Judgments, fits: pd.DataFrame, exclusions: pd.DataFrame, has_ceiling: bool
) -> str:
    measure, (least, most) = DURING_EXPOSURE[judgments.question], judgments.rt_limits
    is_analysed = exclusions["reason"] == ANALYSED
    analysed, people = exclusions[is_analysed][["trials", "participants"]].iloc[0]
    left_out = exclusions[~is_analysed]
    counts = [f"{row.reason}, {row.trials:,}" for row in left_out.itertuples()]
    restarts = _RESTARTS if any(own.restarts for own in judgments.exposures) else ""
    sentences = [
        _analysed(judgments, exclusions["trials"].sum(), "trial"),
        "Accuracy and curves are means over participants, with Student's 95% intervals. Chance is "
        "1 in the number of words.",
        measure.exclusions.format(least=least, most=most, restarts=restarts),
        f"That left {counted(analysed, 'trial')} from {counted(people, 'participant')}"
        + (f" (left out: {'; '.join(counts)})." if counts else "."),
    ]
    if fits["without_fold"].nunique() > 1:
        sentences += [measure.method, _folds(fits), _ceiling(measure.enough, has_ceiling)]
        sentences.append(_reliability("each participant, or what they share,"))
    return " ".join(sentences)


def _analysed(judgments: Judgments, answers: int, noun: str = "answer") -> str:
    everyone = judgments.participants
    included = {each.participant for each in everyone if not each.left_out}
    others = len({each.participant for each in everyone} - included)
    left_out = f" We left out {others:,} more, for the reasons in the table of participants."
    return (
        f"The data were {counted(answers, noun)} from {participants(judgments)}, who "
        f"{MEASURES[judgments.question].task}.{left_out if others else ''}"
    )


def _ceiling(enough: str, has_ceiling: bool) -> str:
    shared = f"on which one stream, in one condition, has answers from at least {enough}"
    if has_ceiling:
        return (
            "The noise ceiling is the loss to expect from knowing how people tend to depart from "
            f"the baseline on each trial of each stream. It is estimated from the trials {shared}."
        )
    return f"There is no noise ceiling, since under {SHARED:.0%} of the trials are ones {shared}."


def _folds(fits: pd.DataFrame) -> str:
    by_stream = (fits["held_out"] == "streams").any()
    units = "Streams, each with everyone who heard it," if by_stream else "Participants"
    folds = fits["without_fold"].nunique() - 1  # the last fit is to everyone
    return (
        f"{units} were dealt at random into {folds} folds, evenly within each condition. Each fold "
        "was predicted by a link, and any fitted settings, that were fitted by maximum likelihood "
        "to the other folds alone. A link's slope could not be negative. The learner that predicts "
        "best is the one with the least loss on these held-out answers."
    )


def _reliability(units: str) -> str:
    return (
        "A learner reliably beats the baseline if its loss is lower, and the answers rise with its "
        "evidence or its ranks (one-sided p < .05, corrected for all the learners, rules and "
        "settings that were tried). The data tell two learners apart if the 95% interval of their "
        "difference in loss leaves out 0. Both use a jackknife, which leaves out "
        f"{units} in turn."
    )
