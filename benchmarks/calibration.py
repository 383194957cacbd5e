"""How often the comparison credits a true learner, and a false one, in simulated studies.

python benchmarks/calibration.py [STUDIES]

Wherever there is noise, each person and each item has an effect of their own, with an SD of 0.5 in
log odds. A false learner plays no part in the answers, whose log odds are 0.8 before that noise.
"""

import math
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from learnability.comparison import RULES, observations, rules
from learnability.comparison.measures import MEASURES
from learnability.comparison.observations import Observations
from learnability.comparison.ranking import Key, compare

RESULTS = Path(__file__).parent / "results/calibration.csv"
LANGUAGES = (
    ["tu pi ro", "go la bu", "bi da ku", "pa do ti"],
    ["ro go la", "bu bi da", "ku pa do", "ti tu pi"],
)
NOISE, MEAN, RATING_SD = 0.5, 0.8, 0.15

Random = np.random.Generator
Study = tuple[Observations, dict[Key, np.ndarray]]


def design(question: str, people: int, items: int, groups: int = 1) -> Observations:
    """Each person answers each of their group's items once."""
    person, item = np.indices((people, items)).reshape(2, -1)
    group = person % groups
    item = item + items * group
    return observations.of_trials(MEASURES[question], 0 * item, item, person, item, group)


def answered(
    trials: Observations, log_odds: np.ndarray, noise: float, random: Random
) -> Observations:
    for unit in (trials.participant, trials.item):
        log_odds = log_odds + random.normal(0, noise, unit.max() + 1)[unit]
    return replace(trials, response=trials.measure.draw(expit(log_odds), random, RATING_SD))


def familiarities(words: list[str], strings: list[str], random: Random) -> list[float]:
    """After 180 words, two of them twice as common, from a learner that is halfway between the
    frequency of pairs of syllables and their probability."""
    left, heard = np.array([60, 60, 30, 30]), [-1]
    while (allowed := left * (np.arange(4) != heard[-1])).any():
        is_pressing = 2 * allowed.max() > left.sum()  # or that word would come twice running
        heard.append(
            allowed.argmax() if is_pressing else random.choice(4, p=allowed / allowed.sum())
        )
        left[heard[-1]] -= 1
    stream = " ".join(words[word] for word in heard[1:]).split()
    pairs, singles = Counter(pairwise(stream)), Counter(stream[:-1])
    return [
        sum(
            math.log(pairs[a, b] + 5) - math.log(singles[a] + 60) / 2
            for a, b in pairwise(s.split())
        )
        for s in strings
    ]


def counterbalanced(random: Random, is_true: bool, noise: float) -> Study:
    """28 people, half in each language, choose between its words and the other's."""
    runs = [
        np.transpose([familiarities(own, own + other, random) for _ in range(2)])
        for own, other in (LANGUAGES, LANGUAGES[::-1])
    ]
    pairs = [(8 * n + a, 8 * n + 4 + b) for n, a, b in product(range(2), range(4), range(4))]
    values = np.concatenate(runs)[None]
    evidence = {
        ("learner", rule): rules.evidence(rule, "log probability", values, *np.transpose(pairs))
        for rule in RULES
    }
    trials = design("choice", 28, 16, groups=2)
    log_odds = evidence["learner", "ratio"][0, trials.kind] if is_true else MEAN
    return answered(trials, log_odds, noise, random), evidence


def unrelated(
    random: Random,
    question: str = "choice",
    people: int = 28,
    items: int = 16,
    learners: int = 1,
    candidates: int = 1,
    slopes: float = 0,
) -> Study:
    """Learners with random, skewed strengths. With `slopes`, some people follow the first learner,
    and as many go against it."""
    trials, evidence = design(question, people, items), {}
    string, foil = np.arange(items), np.arange(items, 2 * items) if question == "choice" else None
    for learner in range(learners):
        values = random.lognormal(size=(candidates, 2 * items, 1))
        for rule in RULES:
            evidence[str(learner), rule] = rules.evidence(rule, "weight", values, string, foil)
    own = random.normal(0, slopes, people)[trials.participant]
    log_odds = MEAN + own * evidence["0", "ratio"][0, trials.kind]
    return answered(trials, log_odds, NOISE, random), evidence


def unrelated_to_means(random: Random) -> Study:
    means = observations.of_means(
        MEASURES["rating"], random.beta(2, 5, 25), np.full(25, np.nan), np.arange(25)
    )
    return means, {(str(n), "standardised"): random.beta(0.5, 2, (1, 25)) for n in range(2)}


def rivals(random: Random, shares: tuple[float, float]) -> Study:
    """Two learners with unrelated evidence, each with a share in the answers."""
    trials, values = design("choice", 28, 32), random.normal(size=(2, 1, 32))
    log_odds = MEAN + (shares @ values[:, 0])[trials.kind]
    evidence = {(str(n), "standardised"): each for n, each in enumerate(values)}
    return answered(trials, log_odds, NOISE, random), evidence


def scenarios() -> Iterator[tuple[str, str, Callable[[Random], Study]]]:
    """Each one's description, the column whose every True is counted, and its maker."""
    beats = "beats_baseline"
    yield "two languages, true learner", beats, partial(counterbalanced, is_true=True, noise=0)
    yield (
        "two languages, true learner with noise",
        beats,
        partial(counterbalanced, is_true=True, noise=NOISE),
    )
    yield (
        "two languages, false learner",
        beats,
        partial(counterbalanced, is_true=False, noise=NOISE),
    )
    yield "8 false learners", beats, partial(unrelated, learners=8)
    yield "a false learner with 64 candidates", beats, partial(unrelated, candidates=64)
    yield "a false learner, 200 people and 8 items", beats, partial(unrelated, people=200, items=8)
    yield "a false learner, 6 people and 100 items", beats, partial(unrelated, people=6, items=100)
    yield "a learner that is false on average", beats, partial(unrelated, slopes=0.5)
    yield "a false learner, yes or no", beats, partial(unrelated, question="yes_no")
    yield "a false learner, ratings", beats, partial(unrelated, question="rating")
    yield "2 false learners, 25 mean ratings", beats, unrelated_to_means
    yield "2 learners, equally true", "wins", partial(rivals, shares=(0.5, 0.5))
    yield "2 learners, one true", "wins", partial(rivals, shares=(0.7, 0))


def main(studies: int) -> None:
    rows = []
    for name, column, make in scenarios():
        random = np.random.default_rng(1)
        found = sum(compare(*make(random)).ranking[column].any() for _ in range(studies))
        rows.append((name, column, studies, round(100 * found / studies, 1)))
        print(*rows[-1], sep="\t", flush=True)
    table = pd.DataFrame(rows, columns=["scenario", "counted", "studies", "percent"])
    table.to_csv(RESULTS, index=False)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
