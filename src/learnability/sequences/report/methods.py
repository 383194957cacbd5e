"""A methods paragraph, from the settings that were actually used."""

import pandas as pd

from learnability.learners.heard import SETTLING_WORDS
from learnability.notes import counted
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.strings import Phase
from learnability.sequences.language.test_sets import TestSet
from learnability.sequences.scores import SCORES
from learnability.sequences.study import SequenceStudy

_ORDERS = {
    "shuffled": "shuffled once for each seed",
    "cyclic": "with the frames taking turns",
    "blocked": "frame by frame",
    "reshuffled": "shuffled anew in each epoch",
    "no_repeats": "shuffled once for each seed with no string twice running",
    "as_listed": "in the order listed",
}


def learner_methods(study: SequenceStudy) -> list[str]:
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


def network_methods(study: SequenceStudy) -> list[str]:
    names, factor = [condition.name for condition in study.conditions], study.settings.factor
    seeds = study.settings.seeds
    networks = "1 network (seed 1)" if seeds == 1 else f"{seeds:,} networks (seeds 1 to {seeds:,})"
    opening = f"We trained {networks}."
    if len(names) > 1:
        opening = (
            f"We trained {networks} in each of {len(names)} conditions ({factor}: "
            f"{', '.join(names)}). Networks of the same design and seed had the same starting "
            f"weights{', so the seed is the repeated-measures unit' if seeds > 1 else ''}."
        )
    return [opening, *by_condition({c.name: _sentences(c) for c in study.conditions}, factor)]


def test_methods(study: SequenceStudy) -> list[str]:
    """For a study without networks."""
    described = {
        condition.name: [
            *_input(condition),
            *(_test(name, test) for name, test in condition.tests.items()),
        ]
        for condition in study.conditions
    }
    return by_condition(described, study.settings.factor)


def means_caption(means: pd.DataFrame) -> str:
    """For a table of means. It explains only the columns that have something in them."""
    sentences = {
        "trained": "'Trained' scores the training strings at the same position, by its own score.",
        "low": "Low and high bound the 95% interval of the mean.",
    }
    return " ".join(text for column, text in sentences.items() if means[column].notna().any())


def by_condition(described: dict[str, list[str]], factor: str) -> list[str]:
    """Each condition's sentences, said once where the conditions agree."""
    sentences = []
    for alike in zip(*described.values(), strict=True):
        groups: dict[str, list[str]] = {}
        for name, sentence in zip(described, alike, strict=True):
            groups.setdefault(sentence, []).append(name)
        sentences += [
            text
            if len(groups) == 1
            else f"For {factor} {', '.join(where)}, {text[0].lower()}{text[1:]}"
            for text, where in groups.items()
            if text
        ]
    return sentences


def _sentences(condition: Condition) -> list[str]:
    settings, width = condition.settings, condition.lexicon.width
    network, training, testing = settings.network, settings.training, settings.testing
    kind = "simple recurrent network" if network.recurrent else "feed-forward network"
    test_order = (
        "one fixed shuffled order"
        if testing.order == "shuffled"
        else "the kind of order used in training"
    )
    through_time = ", with none through time" if network.recurrent else ""
    settled = f"the context left by {SETTLING_WORDS} words of training strings"
    if not settings.pause:
        settled += ", averaged over starting points within and between them"
    start = "an empty context" if testing.reset_context else settled
    return [
        f"Each was a {kind} with {width} input, {network.hidden} hidden and {width} output "
        f"logistic units and {settings.coding} codes, and learned to predict the next word.",
        f"Weights started uniform within ±{network.weight_limit:g}, and changed after each word by "
        f"back-propagation of {training.error.replace('_', '-')} error (rate {training.rate:g}, "
        f"momentum {training.momentum:g}){through_time}.",
        *_input(condition, _context(network.recurrent, training.reset_context)),
        f"Tests ran with frozen weights, in {test_order}"
        f"{_context(network.recurrent, testing.reset_context)}."
        if condition.tests
        else "",
        f"Where strings were compared with each other, each was scored alone, from {start}."
        if network.recurrent and any(t.ungrammatical.strings for t in condition.tests.values())
        else "",
        *(_test(name, test) for name, test in condition.tests.items()),
    ]


def scored_word(position: int) -> str:
    if position > 0:
        return f"word {position}"
    return "the last word" if position == -1 else f"word {-position} from the end"


def _input(condition: Condition, context: str = "") -> list[str]:
    def lasted(phase: Phase) -> str:
        if process := phase.strings.process:
            return (
                f"{counted(phase.epochs, 'epoch')} of a random walk of "
                f"{counted(process.words, 'word')} on a graph of "
                f"{counted(len(process.states), 'state')}, drawn afresh for each seed"
            )
        strings = counted(sum(phase.strings.repeats), "string")
        grouped = f", in sentences of {phase.per_sentence}" if phase.per_sentence > 1 else ""
        return f"{counted(phase.epochs, 'epoch')} of {strings}{grouped}, {_ORDERS[phase.order]}"

    phases, pause = condition.phases, condition.settings.pause
    unit = "sentence" if any(phase.per_sentence > 1 for phase in phases) else "string"
    has_walk = any(phase.strings.process for phase in phases)
    if has_walk:
        unit = "walk" if all(phase.strings.process for phase in phases) else f"walk or {unit}"
    types = len({string for phase in phases for string in phase.strings.strings})
    return [
        f"Training lasted {'; then '.join(map(lasted, phases))}{context}.",
        f"The word '{pause}' followed each {unit}." if pause else "No pause was heard.",
        "" if has_walk else f"Training had {counted(types, 'different string')}.",
        f"The {'last phase' if condition.earlier else 'training'}'s strings came from a grammar."
        if condition.settings.grammar
        else "",
    ]


def _test(name: str, test: TestSet) -> str:
    place = scored_word(test.position) if test.position else "every word after the first"
    given = f" was given after phase {test.after}, and" if test.after else ""
    pairs = (
        f", over {counted(len(test.pairs), 'pair')} of a target and a foil" if test.pairs else ""
    )
    made = " Its grammatical strings were held out of training." if test.held_out else ""
    if test.foils:
        change = "one word changed" if test.foils == "changed" else "two words swapped"
        made += f" Each foil was its target with {change}, and was checked to be ungrammatical."
    meaning = SCORES[test.score].method
    return f"The test set '{name}'{given} was scored at {place}, by {meaning}{pairs}.{made}"


def _context(recurrent: bool, reset: bool | None) -> str:
    how = "reset before each string" if reset else "carried over between strings"
    return f", with the context {how}" if recurrent else ""
