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
from scipy.signal import lfilter
from scipy.special import expit

from learnability.comparison import RULES, observations, rules, verdict
from learnability.comparison.measures import DURING_EXPOSURE, MEASURES
from learnability.comparison.measures.measure import Link
from learnability.comparison.observations import Observations
from learnability.comparison.ranking import Key, compare, reliable_losses
from learnability.comparison.reliability import least_signal
from learnability.sequences.trace import Trace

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
    for unit in (trials.participant, trials.kind):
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
    """28 people, half in each language, choose between its words and the other's.

    So both groups have the same 16 pairs, the other way round.
    """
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
    trials = replace(trials, item=np.r_[0:16, np.arange(16).reshape(4, 4).T.ravel()][trials.kind])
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


def level_learner(random: Random, true: str, weakest: float) -> list[str]:
    """Who is chosen, where 80 people choose among 16 pairs and one learner likes them all alike.

    Its rival likes half of them as much, and the others by `weakest`. Each has 12 noisy runs.
    """
    trials, means = design("choice", 80, 16), {"level": 1, "rival": np.resize([1, weakest], 16)}
    runs = {(n, "ratio"): random.normal(own, 0.5, (12, 16)).T for n, own in means.items()}
    evidence = {key: own.mean(axis=1)[None] for key, own in runs.items()}
    signals = {key: np.array([least_signal(own)]) for key, own in runs.items()}
    people = answered(trials, np.resize(1.1 * means[true], 16)[trials.kind], NOISE, random)
    return verdict.chosen(people, evidence, reliable_losses(people, evidence), lambda: signals)


def logs(
    random: Random, people: int = 20, length: int = 200, words: int = 4, streams: int = 0
) -> pd.DataFrame:
    """Streams in which the next word of a cycle has a chance of 0.6, beyond its share of the rest.

    Each person has their own, unless there are fewer `streams`. The answers are placeholders.
    """
    shape = streams or people, length
    steps = np.where(random.random(shape) < 0.6, 1, random.integers(words, size=shape))
    person, trial = np.indices((people, length)).reshape(2, -1)
    word = np.char.add("w", (steps.cumsum(axis=1) % words)[person % shape[0], trial].astype(str))
    columns = {"participant": np.char.add("p", person.astype(str)), "stream": person % shape[0]}
    columns |= {"trial": trial + 1, "word": word, "response": word}
    return pd.DataFrame(columns).assign(condition="all", rt=400.0, correct=True)


def ngram(heard: np.ndarray, order: int) -> Trace:
    """The trace of an n-gram that adds 1 to each count."""
    vocabulary, words = np.unique(heard, return_inverse=True)
    size = len(vocabulary)
    context = np.zeros(len(words), int)
    for back in range(1, order):
        context = context * (size + 1) + np.r_[[size] * back, words[:-back]]
    seen = np.eye(size)[words]
    counts = np.ones_like(seen)
    for each in np.unique(context):
        counts[context == each] += seen[context == each].cumsum(axis=0) - seen[context == each]
    return Trace(list(vocabulary), words, counts / counts.sum(axis=1, keepdims=True))


def observed(question: str, trials: pd.DataFrame) -> Study:
    """The trials that are analysed, and the evidence of three n-grams."""
    measure, evidence = DURING_EXPOSURE[question], {}
    course = measure.observe(trials.assign(left_out=measure.left_out(trials, (1, 10_000))))
    heard = {name: own.to_numpy(str) for name, own in trials.groupby("participant")["word"]}
    for order, name in enumerate(("unigram", "bigram", "trigram"), start=1):
        traces = [("all", person, ngram(own, order)) for person, own in heard.items()]
        evidence |= {(name, rule): x[None] for rule, x in measure.evidence(course, traces).items()}
    return course, evidence


def speeding_up(random: Random, law: str, streams: int = 0, slope: float = 0) -> Study:
    """Each person has their own speed, keys, rate of practice and slow drift in attention.

    They are faster at a repetition. `slope` is the cost of a bit of the bigram's surprisal.
    """
    trials = logs(random, streams=streams)
    person, word = (pd.factorize(trials[name])[0] for name in ("participant", "word"))
    people, trial = person.max() + 1, trials["trial"].to_numpy()
    rate = random.lognormal(0, 0.5, people)[person]
    practice = trial ** (-0.4 * rate) if law == "power" else np.exp(-trial * rate / 30)
    time = (random.lognormal(5.8, 0.2, people)[person]) * (1 + practice)
    drift = lfilter([0.02], [1, -0.95], random.normal(size=len(trial)))
    effects = random.normal(0, 0.1, (people, word.max() + 1))[person, word]
    effects += drift - 0.1 * (word == np.roll(word, 1)) + random.normal(0, 0.15, len(trial))
    course, evidence = observed("reaction_time", trials.assign(rt=time * np.exp(effects)))
    cost = slope * evidence["bigram", "surprisal"][0]
    return replace(course, response=course.response + cost), evidence


def guessing(random: Random, streams: int = 0, slope: float = 0) -> Study:
    """Each person has their own favourite words. `slope` is on the bigram's log probabilities."""
    course, evidence = observed("guess", logs(random, length=80, streams=streams))
    likings = random.normal(0, NOISE, (len(course.words), course.participant.max() + 1))
    odds = likings[:, course.participant].ravel() + slope * evidence["bigram", "ratio"][0]
    return course.measure.simulate(course, odds, Link(0, 1, 0, 0, 0), random, 0), evidence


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
    for law, streams in product(("power", "exponential"), (0, 1)):
        name = f"times that only speed up, {law} law, {'one stream' if streams else 'own streams'}"
        yield name, beats, partial(speeding_up, law=law, streams=streams)
    yield "times, true bigram", beats, partial(speeding_up, law="power", slope=0.01)
    yield "guesses by habit, own streams", beats, guessing
    yield "guesses by habit, 5 streams", beats, partial(guessing, streams=5)
    yield "guesses, true bigram", beats, partial(guessing, slope=0.3)


def main(most: int) -> None:
    rows = []
    for name, column, make in scenarios():
        studies = most // 4 if name.startswith(("times", "guesses")) else most  # they cost more
        random = np.random.default_rng(1)
        found = sum(compare(*make(random)).ranking[column].any() for _ in range(studies))
        rows.append((name, column, studies, round(100 * found / studies, 1)))
        print(*rows[-1], sep="\t", flush=True)
    for true, weakest in product(("level", "rival"), (0, 0.7, 1)):
        random = np.random.default_rng(1)
        choices = [level_learner(random, true, weakest) for _ in range(most)]
        for name in ("level", "rival"):
            scenario = f"'{true}' is true, and the rival's weakest pairs have {weakest}"
            share = round(100 * choices.count([name]) / most, 1)
            rows.append((scenario, f"only '{name}' chosen", most, share))
            print(*rows[-1], sep="\t", flush=True)
    table = pd.DataFrame(rows, columns=["scenario", "counted", "studies", "percent"])
    table.to_csv(RESULTS, index=False)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
