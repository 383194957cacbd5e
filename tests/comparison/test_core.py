"""The one comparison, in memory: links, held-out predictions, tests and the ranking."""

import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit

from learnability.comparison import BASELINE, RULES, held_out, observations, reliability, rules
from learnability.comparison.measures import JUDGMENTS, judgment
from learnability.comparison.ranking import compare

CALIBRATION = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/calibration.py"))
EVIDENCE = np.random.default_rng(1).normal(size=(3, 24))


def study(question="choice", people=40, slope=1.0, lapse=0.0, seed=1):
    """People who follow the first row of EVIDENCE."""
    trials = CALIBRATION["design"](question, people, 24)
    chance = lapse / 2 + (1 - lapse) * expit(0.5 + slope * EVIDENCE[0, trials.kind])
    return replace(trials, response=trials.measure.draw(chance, np.random.default_rng(seed), 0.1))


def ranked(trials, **learners):
    found = compare(trials, {(name, "ratio"): np.atleast_2d(x) for name, x in learners.items()})
    return found.ranking.set_index("learner")


@pytest.mark.parametrize(("question", "model"), [("choice", sm.Logit), ("rating", sm.OLS)])
def test_each_link_is_the_regression_of_statsmodels(question, model):
    trials = study(question)
    links = held_out.fit_links(trials, 3 + 7 * EVIDENCE[:1])
    for fit in range(trials.folds + 1):
        rows = trials.fold != fit
        x = sm.add_constant(3 + 7 * EVIDENCE[0, trials.kind[rows]])
        theirs = model(trials.response[rows], x).fit(disp=False)
        assert [links.intercept[fit, 0], links.slope[fit, 0]] == pytest.approx(
            theirs.params, abs=1e-3
        )


def test_lapses_come_back():
    link = held_out.fit_links(study(people=400, slope=4, lapse=0.2), EVIDENCE[:1])[-1, 0]
    assert (link.lapse, link.slope) == (0.2, pytest.approx(4, rel=0.15))


@pytest.mark.parametrize("question", JUDGMENTS)
def test_the_true_learner_wins_and_a_backward_one_is_the_baseline(question):
    table = ranked(study(question), true=EVIDENCE[0], backward=-EVIDENCE[0], level=np.ones(24))
    assert table["wins"].to_dict() == {name: name == "true" for name in table.index}
    assert table["rank"].tolist() == [1, 2, 2, 2]
    assert table["score"]["backward"] == table["score"]["level"] == table["score"][BASELINE]
    assert table["score"]["true"] == pytest.approx(table["ceiling"]["true"], abs=1.5)


def test_bits_are_the_log_loss_of_the_predictions():
    trials = study()
    found = compare(trials, {("true", "ratio"): EVIDENCE[:1]})
    chance = found.learners["true", "ratio"].predicted
    bits = -stats.bernoulli.logpmf(trials.response, chance).mean() / np.log(2)
    entropy = stats.bernoulli(expit(0.5 + EVIDENCE[0])).entropy().mean() / np.log(2)
    assert found.ranking["bits"][0] == pytest.approx(bits)
    assert found.ranking["bits_ceiling"][0] == pytest.approx(entropy, abs=0.03)


@pytest.mark.parametrize("question", JUDGMENTS)
def test_nobodys_own_answers_reach_their_predictions(question):
    trials = study(question, people=10)
    own = trials.participant == 3
    flipped = replace(trials, response=np.where(own, 1 - trials.response, trials.response))
    before, after = (held_out.predict(each, [EVIDENCE])[0].predicted for each in (trials, flipped))
    assert before[own] == pytest.approx(after[own], abs=1e-9)
    assert before[~own] != pytest.approx(after[~own], abs=1e-3)


def test_the_candidate_is_chosen_in_each_fold_and_pieces_change_nothing(monkeypatch):
    (whole,) = held_out.predict(study(), [EVIDENCE[::-1]])
    p_values = reliability.slope_p_values(study(), EVIDENCE)
    monkeypatch.setattr(judgment, "_AT_ONCE", 50)
    monkeypatch.setattr(reliability, "_AT_ONCE", 50)
    (pieces,) = held_out.predict(study(), [EVIDENCE[::-1]])
    assert whole.chosen.tolist() == [2] * 6 and pieces.predicted == pytest.approx(whole.predicted)
    assert reliability.slope_p_values(study(), EVIDENCE) == pytest.approx(p_values, abs=0.02)


@pytest.mark.parametrize("question", JUDGMENTS)
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("scale", "unit"), [("weight", 1e-300), ("weight", 1e300), ("log probability", 1e9)]
)
def test_a_learners_units_change_nothing(question, rule, scale, unit):
    values = np.r_[np.exp(EVIDENCE[0]), np.zeros(3), np.ones(21)]
    values[EVIDENCE[0].argmin()] = 0 if scale == "weight" else -np.inf
    foil = np.arange(24, 48) if question == "choice" else None
    plain, extreme = (
        rules.evidence(rule, scale, each[None, :, None], np.arange(24), foil)
        for each in (values, unit * values)
    )
    table = ranked(study(question), plain=plain, extreme=extreme)
    assert table["score"]["extreme"] == pytest.approx(table["score"]["plain"])
    assert table["score"]["plain"] < table["score"][BASELINE] and not table["wins"].any()


@pytest.mark.parametrize("question", JUDGMENTS)
@pytest.mark.parametrize("answers", ["all 1", "all 0", "divided"])
def test_certain_answers_give_finite_losses(question, answers):
    trials = study(question)
    divided = EVIDENCE[0, trials.kind] > 0
    response = divided if answers == "divided" else np.full(len(divided), answers == "all 1")
    table = ranked(replace(trials, response=1.0 * response), true=EVIDENCE[0])
    assert np.isfinite(table[["score", "low", "high"]]).all(axis=None)
    assert table["beats_baseline"]["true"] == (answers == "divided")


def test_one_participant_gives_no_ranking():
    table = ranked(study(people=1), true=EVIDENCE[0])
    assert table[["score", "rank", "bits"]].isna().all(axis=None) and not table["wins"].any()


def test_a_slope_that_rests_on_one_item_is_not_reliable():
    trials, odd = study(people=500), np.arange(24) == EVIDENCE[0].argmax()
    table = ranked(trials, odd=1.0 * odd)
    assert table["rank"]["odd"] == 1 and not table["beats_baseline"]["odd"]


def test_one_extreme_item_does_not_hide_a_rise_over_the_others():
    extreme = np.where(EVIDENCE[0] == EVIDENCE[0].max(), 60, EVIDENCE[0])
    assert reliability.slope_p_values(study(), extreme[None]) > 0.05
    assert ranked(study(), extreme=extreme)["beats_baseline"]["extreme"]


def test_the_interval_of_means_is_students():
    values = np.random.default_rng(1).normal(size=12)
    means = observations.of_means(JUDGMENTS["rating"], values, values, np.arange(12))
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert reliability.mean_intervals(means, values[None])[0, 1:] == pytest.approx(expected)


def test_an_interval_allows_for_both_participants_and_items():
    trials, random = study(), np.random.default_rng(1)
    values = random.normal(size=(2000, 40))[:, trials.participant]
    values += random.normal(size=(2000, 24))[:, trials.item] + random.normal(size=values.shape)
    _, low, high = reliability.mean_intervals(trials, values).T
    assert ((low < 0) & (high > 0)).mean() == pytest.approx(0.95, abs=0.015)


def test_copies_of_a_learner_cost_nothing_and_others_cost_as_sidak_says():
    trials = study(slope=0.15)
    (alone,) = reliability.slope_p_values(trials, EVIDENCE[:1])
    unrelated = np.linalg.qr(np.c_[np.ones(24), EVIDENCE.T])[0].T[2:]
    copies, others = (
        reliability.slope_p_values(trials, np.r_[EVIDENCE[:1], rest])[0]
        for rest in (EVIDENCE[[0, 0]], unrelated)
    )
    assert 0.005 < alone < 0.3 and copies == pytest.approx(alone, abs=0.01)
    assert others == pytest.approx(1 - (1 - alone) ** 3, abs=0.015)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_true", "noise", "least", "most"), [(True, 0, 54, 60), (False, 0.5, 0, 7)]
)
def test_the_true_model_is_found_and_a_false_one_is_not(is_true, noise, least, most):
    random = np.random.default_rng(2)
    studies = (CALIBRATION["counterbalanced"](random, is_true, noise) for _ in range(60))
    assert least <= sum(compare(*each).ranking["beats_baseline"].any() for each in studies) <= most


@pytest.mark.parametrize(
    ("scale", "target", "foil", "expected"),
    [
        ("probability", 0.3, 0.1, 0.75),
        ("log probability", np.log(0.3), np.log(0.1), 0.75),
        ("negative error", -0.1, -0.3, 0.75),
        ("chunk weight", 2, 0, 1),
        ("chunk weight", 0, 0, 0.5),
        ("associative strength", 0.2, -0.1, 1),
    ],
)
def test_the_ratio_is_luces_on_each_scale(scale, target, foil, expected):
    assert rules.luce_ratio(scale, target, foil) == pytest.approx(expected)


def test_a_negative_weight_has_no_ratio():
    assert rules.evidence("ratio", "", np.array([[[-1.0]]]), np.array([0]), None) is None
