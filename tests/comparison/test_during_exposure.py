"""Guesses and reaction times, in memory, against plain regressions and simulated people."""

import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit

from learnability.comparison import BASELINE, held_out
from learnability.comparison.measures import DURING_EXPOSURE, MEASURES, guess
from learnability.comparison.measures.measure import Link
from learnability.comparison.observations import of_trials
from learnability.comparison.ranking import compare
from learnability.comparison.reliability import rise_p_values
from learnability.sequences.trace import Trace

CALIBRATION = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/calibration.py"))
logs, observed = CALIBRATION["logs"], CALIBRATION["observed"]
GUESS, TIME = DURING_EXPOSURE["guess"], DURING_EXPOSURE["reaction_time"]


def link(slope, lapse=0.0):
    return Link(0.0, slope, lapse, 0.0, 0.0)


def simulated(question, slope, lapse=0.0, **design):
    """People who follow the bigram, and the evidence of three n-grams."""
    random = np.random.default_rng(1)
    course, evidence = observed(question, logs(random, **design))
    true = evidence["bigram", course.measure.rules[0]][0]
    return course.measure.simulate(course, true, link(slope, lapse), random, 0.2), evidence


@pytest.mark.parametrize(
    ("question", "slope", "lapse"), [("guess", 2, 0.2), ("reaction_time", 0.05, 0)]
)
def test_the_true_learner_wins_and_its_link_comes_back(question, slope, lapse):
    course, evidence = simulated(question, slope, lapse, people=30)
    key = "bigram", course.measure.rules[0]
    evidence |= {("backward", key[1]): -evidence[key] - 20, ("level", key[1]): 0 * evidence[key]}
    found = compare(course, evidence)
    ranking = found.ranking.set_index("learner")
    assert ranking.index[ranking["wins"]].tolist() == ["bigram"]
    assert ranking["score"]["backward"] == ranking["score"]["level"] == ranking["score"][BASELINE]
    fitted = found.learners[key].chosen_links[-1]
    assert (fitted.slope, fitted.lapse) == pytest.approx((slope, lapse), rel=0.15)


@pytest.mark.parametrize(
    ("question", "slope", "streams", "columns"),
    [
        ("guess", 1.5, 2, {"bits": "bits_ceiling", "score": "ceiling"}),
        ("reaction_time", 0.2, 12, {"score": "ceiling"}),
    ],
)
def test_only_the_true_learner_is_at_the_ceiling_of_shared_streams(
    question, slope, streams, columns
):
    found = compare(*simulated(question, slope, 0.2, people=24, streams=streams, length=400))
    ranking = found.ranking.set_index("learner")
    for loss, ceiling in columns.items():
        is_at_ceiling = abs(ranking[loss] / ranking[ceiling] - 1) < 0.03
        assert ranking.index[is_at_ceiling].tolist() == ["bigram"]


@pytest.mark.parametrize(
    ("question", "streams"),
    [("guess", 0), ("guess", 3), ("reaction_time", 0), ("reaction_time", 14)],
)
def test_too_few_people_on_a_stream_give_no_ceiling(question, streams):
    course = simulated(question, 1, people=24, streams=streams, length=40)[0]
    assert np.isnan(course.measure.ceiling(course)).all()


@pytest.mark.parametrize("accuracy", [0.5, 0.9])
@pytest.mark.parametrize("people", [2, 4, 5, 6, 10])
def test_the_ceiling_in_bits_is_right_or_unknown_where_few_people_share_an_item(people, accuracy):
    item, person = np.indices((4000, people)).reshape(2, -1)
    answers = np.random.default_rng(1).random(len(item)) < accuracy
    trials = of_trials(MEASURES["choice"], answers, item, person, item)
    error, bits = trials.measure.ceiling(trials)
    assert error == pytest.approx(accuracy * (1 - accuracy), abs=0.015)
    entropy = -np.log2(accuracy**accuracy * (1 - accuracy) ** (1 - accuracy))
    assert bits == pytest.approx(entropy if people >= 5 else np.nan, abs=0.1, nan_ok=True)


def test_a_guess_of_two_words_without_lapses_is_a_logistic_regression(monkeypatch):
    monkeypatch.setattr(guess, "_MOST_LAPSES", guess._LEAST_LAPSES)
    course, evidence = simulated("guess", 1.5, words=2)
    values = evidence["bigram", "ratio"]
    (fit,) = held_out.predict(course, [values])
    x = sm.add_constant(logit(np.exp(values.reshape(2, -1)[1])))
    rows = course.fold == 0
    theirs = sm.Logit(course.response[~rows], x[~rows]).fit(disp=False).params
    chance = expit(x[rows] @ theirs * (2 * course.response[rows] - 1))
    assert fit.predicted[rows] == pytest.approx(chance, abs=1e-3)


def test_the_baseline_of_times_is_a_regression_on_each_persons_other_trials():
    trials = logs(np.random.default_rng(1), people=2)
    trials["rt"] = np.random.default_rng(2).lognormal(6, 0.2, len(trials))
    trials["correct"] = trials.index % 7 > 0
    course = observed("reaction_time", trials)[0]
    x = trials.assign(
        back=trials["word"] == trials["word"].shift(1),
        two_back=trials["word"] == trials["word"].shift(2),
        error=~trials["correct"].shift(1, fill_value=True),
        y=np.log(trials["rt"]),
    ).query("trial > 2 and correct")
    bends = "".join(f" + np.maximum(np.log(trial / {2**n}), 0)" for n in range(2, 8))
    model = f"y ~ participant * (word + trial + np.log(trial) + back + two_back + error){bends}"
    rows = course.baseline.fold == 3
    theirs = sm.OLS.from_formula(model, x[~rows]).fit().predict(x[rows])
    ours = (course.response - course.residuals)[rows]
    late = course.trial[rows] > 8  # the first bends may rest on no trial at all
    assert ours[late] == pytest.approx(theirs[late].to_numpy(), abs=0.002)


@pytest.mark.parametrize(
    ("streams", "unit"), [(20, "participants"), (6, "streams"), (3, "streams"), (1, "participants")]
)
def test_a_shared_stream_is_held_out_with_all_who_heard_it(streams, unit):
    trials = logs(np.random.default_rng(1), streams=streams, length=30)
    course = observed("guess", trials)[0]
    folds = trials.assign(fold=course.fold).groupby(unit[:-1])["fold"]
    assert course.held_out == unit and (folds.nunique() == 1).all()
    assert course.folds == min(5, len(folds))


def test_nobodys_own_guesses_reach_their_link():
    course, evidence = simulated("guess", 1, people=10)
    own = course.participant == 3
    changed = replace(course, response=np.where(own, 0, course.response))
    before, after = (
        held_out.fit_links(each, evidence["bigram", "ratio"]).slope[:, 0]
        for each in (course, changed)
    )
    assert np.flatnonzero(before == after).tolist() == [course.fold[own][0]]


def test_each_person_guesses_among_their_own_words():
    random = np.random.default_rng(1)
    trials = pd.concat([logs(random, words=2), logs(random, words=5)], ignore_index=True)
    trials["participant"] += np.where(trials.index < len(trials) / 2, "a", "b")
    trials["stream"] = pd.factorize(trials["participant"])[0]
    trials["word"] = trials["response"] = trials["participant"] + trials["word"]
    course, evidence = observed("guess", trials)
    course = GUESS.simulate(course, evidence["bigram", "ratio"][0], link(1), random, 0)
    ranking = compare(course, evidence).ranking.set_index("learner")
    assert ranking["bits"][BASELINE] == pytest.approx((1 + np.log2(5)) / 2)
    assert ranking["wins"]["bigram"]


@pytest.mark.parametrize("question", DURING_EXPOSURE)
def test_a_probability_of_zero_is_floored(question):
    trials = logs(np.random.default_rng(1), people=1, length=40, words=2)
    course, measure = observed(question, trials)[0], DURING_EXPOSURE[question]
    sure = Trace(["w0", "w1"], (trials["word"] == "w1").to_numpy(int), np.tile([1.0, 0], (40, 1)))
    (values,) = measure.evidence(course, [("all", "p0", sure)]).values()
    expected = np.log(41) if question == "guess" else np.log2(39)
    assert np.abs(values).max() == pytest.approx(expected)
    assert measure.evidence(course, []) == {}


def test_each_trial_is_left_out_for_its_first_reason():
    trials = logs(np.random.default_rng(1), people=2, length=30).drop(range(45, 60))
    trials.loc[4:7, "rt"] = np.nan, 50, 4000, 50
    trials.loc[7, "correct"] = False
    assert pd.Series(TIME.left_out(trials, (100, 3000))).value_counts().to_dict() == {
        "": 24,
        "fewer than 20 trials left": 13,
        "first two trials": 4,
        **dict.fromkeys(["no time", "under 100 ms", "over 3,000 ms", "error"], 1),
    }
    trials.loc[:1, "response"] = "", "unheard"
    assert GUESS.left_out(trials, (0, 0))[:3].tolist() == [
        "no guess",
        "not a word of their stream",
        "",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("law", ["power", "exponential"])
def test_people_who_only_speed_up_give_no_winner(law):
    random = np.random.default_rng(1)
    studies = (CALIBRATION["speeding_up"](random, law) for _ in range(20))
    assert sum(compare(*each).ranking["beats_baseline"].any() for each in studies) <= 2


def test_the_test_of_times_allows_for_the_curve_that_people_share():
    """One person's own bend is partly taken for everyone's. Two opposite bends are not."""
    course, evidence = simulated("reaction_time", 0.05, people=4, length=600)
    bend = np.maximum(0, 1 - abs(np.log2(course.trial) - 7))
    alone, opposite = (
        (course.baseline.residuals(bend * np.array(sizes)[course.participant]) ** 2).sum()
        for sizes in ([1, 0, 0, 0], [0.5**0.5, -(0.5**0.5), 0, 0])
    )
    rest, surprisal = TIME.beyond_baseline(course, evidence["bigram", "surprisal"])
    assert rest.spread_left == pytest.approx(alone / opposite, abs=0.03)
    assert rise_p_values(rest, surprisal) > rise_p_values(replace(rest, spread_left=1), surprisal)
