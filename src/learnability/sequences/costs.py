"""What giving the tests takes on a slow node. Past two minutes, it goes to a cluster's queue."""

from learnability.engine.learning.simulation import Cost
from learnability.sequences.cohorts import SRN
from learnability.sequences.language.conditions import Condition
from learnability.sequences.networks import (
    SECONDS_PER_WEIGHT_UPDATE,
    count_snapshots,
    count_weights,
)
from learnability.sequences.stimuli import MAX_TRAINED
from learnability.sequences.study import SequenceStudy

SECONDS_PER_FILE = 0.05
SECONDS_PER_SCORE = 2e-5
SECONDS_PER_COMPARISON, SECONDS_PER_PROBABILITY = 2e-8, 2e-6
BYTES_PER_TEST_WORD, BYTES_PER_ROW = 200, 1500


def of_testing(study: SequenceStudy, curves: bool = True) -> Cost:
    """Every learner, after training and, with `curves`, at each snapshot."""
    conditions, seconds, rows = {each.name: each for each in study.conditions}, 0.0, 0
    for cohort in study.learners:
        seconds += cohort.size * SECONDS_PER_FILE
        for participant, condition in conditions[cohort.condition].each_participant():
            per_word = SECONDS_PER_SCORE + len(condition.lexicon.words) * SECONDS_PER_PROBABILITY
            once = (
                _network_seconds(condition) if cohort.model == SRN else _words(condition) * per_word
            )
            times = count_snapshots(condition) if curves and not participant else 1
            seconds += cohort.size * times * once
            rows += cohort.size * times * len(condition.tests)
    return Cost(seconds, _megabytes(study, rows))


def of_controls(study: SequenceStudy) -> Cost:
    once = of_testing(study, curves=False)
    return Cost(2 * once.seconds, once.megabytes)


def of_traces(study: SequenceStudy) -> Cost:
    rows = sum(cohort.size * cohort.words for cohort in study.learners)
    files = sum(cohort.size for cohort in study.cohorts)
    return Cost(files * SECONDS_PER_FILE + rows * SECONDS_PER_SCORE, 1500)


def of_hidden_states(study: SequenceStudy) -> Cost:
    seconds = sum(
        cohort.size * (SECONDS_PER_FILE + _network_seconds(condition))
        for cohort, condition in zip(study.networks, study.conditions, strict=True)
    )
    return Cost(seconds, _megabytes(study, 0))


def _network_seconds(condition: Condition) -> float:
    lexicon = condition.lexicon
    comparisons = len(lexicon.words) * (lexicon.width if lexicon.codes else 1)
    per_word = count_weights(condition) * SECONDS_PER_WEIGHT_UPDATE + SECONDS_PER_SCORE
    return _words(condition) * (per_word + comparisons * SECONDS_PER_COMPARISON)


def _megabytes(study: SequenceStudy, rows: float) -> float:
    """One learner, one condition's test sets, and a row of scores for each test that is given."""
    words = max(sum(_words(own) for _, own in c.each_participant()) for c in study.conditions)
    learner = max(cohort.cost.megabytes for cohort in study.learners)
    return learner + (words * BYTES_PER_TEST_WORD + rows * BYTES_PER_ROW) / 1e6


def _words(condition: Condition) -> int:
    sets = (s for test in condition.tests.values() for s in (test.grammatical, test.ungrammatical))
    pause, training = condition.settings.pause, condition.training
    # The training strings are scored too, once for each position that a test set scores.
    share = min(1, MAX_TRAINED / sum(training.repeats))
    positions = len({test.position for test in condition.tests.values()})
    trained = round(positions * share * training.sweeps(pause))
    return trained + sum(strings.sweeps(pause) for strings in sets)
