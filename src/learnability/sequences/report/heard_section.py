"""What the report says of the input and methods, where learners hear what each participant did."""

from learnability.notes import counted, join_notes
from learnability.report.apa import listed
from learnability.sequences.report.methods import by_condition
from learnability.sequences.study import SequenceStudy


def language(study: SequenceStudy) -> str:
    """How many participants' inputs there are, and how long and varied they are."""
    people = [each for condition in study.conditions for each in condition.participants.items()]
    lengths = [own.training.sweeps(None) for _, own in people]
    kinds = [len(own.training.words()) for _, own in people]
    names = [condition.name for condition in study.conditions]
    groups = f", in the conditions {listed(names)}" if 1 < len(names) <= 6 else ""
    return join_notes(
        "Each learner hears what one participant heard, in the same order.",
        f"There are logs of {counted(len(dict(people)), 'participant')}{groups}.",
        f"A log has {_span(lengths)} words, with a vocabulary of {_span(kinds)}.",
    )


def methods(study: SequenceStudy) -> list[str]:
    """Sentences for a methods section."""
    seeds = study.settings.seeds
    runs = "once (seed 1)" if seeds == 1 else f"{seeds} times (seeds 1 to {seeds})"
    sentences = [
        f"Each learner was run {runs} for each participant, on that participant's own input and "
        "with their own vocabulary."
    ]
    for name in study.learner_names:
        described = {
            cohort.condition: [
                f"The learner '{name}' was {cohort.description}.",
                f"It heard each input {cohort.recipe.length:,} times."
                if cohort.recipe.length > 1
                else "",
            ]
            for cohort in study.learners
            if cohort.learner == name
        }
        sentences += by_condition(described, study.settings.factor)
    if study.conditions[0].tests:
        sentences.append(
            "It was then scored on the test items of that participant. Scores were averaged over "
            "seeds, so that the participant is the unit of analysis."
        )
    return sentences


def _span(numbers: list[int]) -> str:
    least, most = min(numbers), max(numbers)
    return f"{least:,}" if least == most else f"{least:,} to {most:,}"
