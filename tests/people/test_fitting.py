"""Fitted settings, against people who were simulated from a formula with a known setting."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from learnability import Learner, run_study
from learnability.comparison.estimates import Fitted, fit_settings
from learnability.comparison.measures import JUDGMENTS
from learnability.comparison.observations import of_trials
from learnability.comparison.pooling import pool
from learnability.engine.learning.procedure import procedure_for
from learnability.engine.learning.recompute import differing
from learnability.errors import InputError
from learnability.inputs.config import Document
from learnability.learners.ranges import Range, draw_candidates
from learnability.project.plan import plan_study

WORDS = [f"w{n}" for n in range(12)]
PEAK = {"peak": {"between": [1, 10]}}


class Tuned(Learner):
    """It likes a string the more, the nearer its first word's number is to `peak`."""

    scale = "weight"

    def __init__(self, vocabulary, seed, peak: float = 1, idle: float = 0, kind: str = "near"):
        self.peak, self.sign = peak, 1 if kind == "near" else -1

    def learn(self, words):
        pass

    def familiarity(self, words):
        return -self.sign * abs(int(words[0][1:]) - self.peak)


def study(tmp_path, peak=4.3, **settings):
    number = np.tile(np.arange(12), 60)
    yes = np.random.default_rng(1).random(len(number)) < expit(2 - 0.7 * abs(number - peak))
    table = {"participant": np.arange(60).repeat(12), "string": [f"w{n} x" for n in number]}
    pd.DataFrame(table | {"response": np.where(yes, "yes", "no")}).to_csv(
        tmp_path / "people.csv", index=False
    )
    return {
        "patterns": [f"{word} x" for word in WORDS],
        "training": {"epochs": 1},
        "seeds": 1,
        "controls": False,
        "learners": {"tuned": {"model": Tuned}},
        "judgments": {"path": str(tmp_path / "people.csv"), "source": "simulated"},
        "progress": False,
    } | settings


def test_a_users_learner_is_fitted_and_its_candidates_are_not_learners(tmp_path):
    ranges = PEAK | {"idle": {"between": [0.1, 10], "log": True}}
    results = run_study(**study(tmp_path, fit={"tuned": ranges}, candidates=64))
    found = results.estimates.set_index("setting")
    assert 3.3 < found.low["peak"] < 4.3 < found.high["peak"] < 5.3
    assert found.determined.to_dict() == {"peak": True, "idle": False}
    assert "do not determine" in found.warning["idle"]
    assert set(results.familiarity.learner) == set(results.learner_scores.learner) == {"tuned"}
    assert (
        results.people_ranking.query("rule == 'standardised'").learner.iloc[0] == "tuned (fitted)"
    )
    assert "tuned (fitted)_standardised" in results.people_trials


def test_lists_of_numbers_and_of_text_and_a_truth_beyond_them(tmp_path):
    lists = {"peak": [1, 2, 3], "kind": ["far", "near"]}
    results = run_study(**study(tmp_path, peak=6, fit={"tuned": lists}))
    found = results.estimates.set_index("setting")
    assert found.estimate.to_dict() == {"peak": "3", "kind": "near"}
    assert found.at_bound["peak"] and "at a bound" in found.warning["peak"]
    assert results.people_fits.best_fit.iloc[-1] == "tuned (peak 3, kind near)"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"fit": {"parsr": PEAK}}, "not one of the study's 'learners'"),
        ({"fit": {"parser": PEAK}}, r"fit\.parser\.peak: there is no such key"),
        ({"fit": {"parser": {"gain": {"between": [-1, 1]}}}}, r"fit\.parser: no setting can be"),
        ({"fit": {"parser": {"gain": {"between": [2, 1]}}}}, r"parser\.gain: 'between' needs"),
        ({"fit": {"parser": {"gain": {"betwen": [1, 2]}}}}, "nearest is 'between'"),
        ({"fit": {"parser": {"most_units": {"between": [1, 2.5]}}}}, "a whole number"),
        ({"fit": {"parser": {"gain": [*range(40)], "threshold": [*range(40)]}}}, "1,600 sets"),
        ({"fit": {"parser": {"gain": {"between": [0, 1]}}}, "seeds": 10_000}, "2,560,000 runs"),
        ({"fit": {"srn": {"hidden": {"between": [1, 9000]}}}}, r"fit\.srn.*5000"),
    ],
)
def test_a_fit_that_cannot_be_done_is_refused_before_any_run(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        run_study(**study(tmp_path, learners=["parser", "srn"], **changes))


def planned(tmp_path, **settings):
    values = study(tmp_path, kind="sequences", pause="stop", **settings)
    del values["progress"]
    return plan_study("s", "s", values, Document(tmp_path), ())["s"].fits[0].runs.cohorts


@pytest.mark.parametrize(
    "fit", [{"parser": {"gain": [0.1, 1], "training.epochs": [3, 5]}}, {"srn": {"hidden": [2, 3]}}]
)
def test_candidates_that_are_stopped_anywhere_give_the_same_bits(tmp_path, fit):
    (cohort,) = planned(tmp_path, learners=list(fit), fit=fit)
    whole = procedure_for(cohort.recipe, 1)
    whole.advance(0, whole.total)
    position, state = 0, None
    while position < whole.total:
        part = procedure_for(cohort.recipe, 1)
        if state:
            part.restore(state)
        position = part.advance(position, min(position + 370, whole.total))
        state = part.state()
    assert not differing(whole.result(), part.result())


def test_more_candidates_or_seeds_keep_the_files_of_the_others(tmp_path):
    same = {"learners": ["parser"], "fit": {"parser": {"gain": {"between": [0, 1]}}}}
    fewer, more = planned(tmp_path, candidates=64, **same), planned(tmp_path, seeds=2, **same)
    assert (len(fewer), len(more)) == (1, 4)
    assert fewer[0].simulations == more[0].simulations[:1]


RANGES = {"peak": Range(between=(1, 10))}
CANDIDATES = draw_candidates(RANGES, 64)


def tuning(peak):
    return np.exp(-((np.arange(12) - np.asarray(peak)[..., None]) ** 2) / 8)


EXACT = tuning([each["peak"] for each in CANDIDATES])


def test_pooling_takes_off_noise_and_leaves_exact_evidence_alone():
    assert (pool(RANGES, CANDIDATES, EXACT).evidence == EXACT).all()
    noisy = EXACT + np.random.default_rng(1).normal(0, 0.2, EXACT.shape)
    assert (pool(RANGES, CANDIDATES, noisy).evidence - EXACT).std() < 0.08


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "of_items", "of_runs"), [("yes_no", 0.5, 0), ("rating", 0, 0.2)]
)
def test_intervals_cover_the_truth_where_items_vary_or_runs_are_noisy(question, of_items, of_runs):
    measure, item = JUDGMENTS[question], np.tile(np.arange(12), 100)
    design, covered, widths = (
        of_trials(measure, 0 * item, item, np.arange(1200) // 12, item),
        [],
        [],
    )
    for random in map(np.random.default_rng, range(40)):
        true = random.uniform(2, 9)
        means = expit(3 * tuning(true) - 1.5 + random.normal(0, of_items, 12))
        people = replace(design, response=measure.draw(means[item], random, 0.2))
        evidence = pool(RANGES, CANDIDATES, EXACT + random.normal(0, of_runs, EXACT.shape))
        fitted = Fitted(RANGES, CANDIDATES, {"standardised": evidence})
        (found,) = fit_settings(people, fitted)[0].itertuples()
        covered.append(found.low <= true <= found.high)
        widths.append(found.high - found.low)
    assert sum(covered) >= 35 and np.median(widths) < 2
