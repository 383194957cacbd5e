"""The datives' controls: ratings simulated from a model, and their mirror image."""

import numpy as np
import pandas as pd
import pytest
from battery_runs import EXAMPLE

from learnability.battery import sentences
from learnability.battery.rated import judged
from learnability.comparison import BASELINE
from learnability.people.verbs import rating_scores

RATINGS = pd.read_csv(EXAMPLE / "config/experiments/datives/ratings.csv").head(25)
SHARES = np.random.default_rng(0).uniform(size=25)
ERRORS = (RATINGS["sd"] / RATINGS["n"] ** 0.5).to_numpy()


def board(ratings, errors=ERRORS):
    people = RATINGS[["verb"]].assign(rating=ratings, standard_error=errors)
    table = pd.concat(
        people.assign(model=model, estimate=estimate)
        for model, estimate in (("true", SHARES), (rating_scores.SHARE, 1 - SHARES))
    )
    scores = rating_scores.scores(table, rating_scores.compared(table), {})
    return judged(scores, table).set_index("learner")


def simulated(seed, noise=ERRORS):
    return 15 + 30 * SHARES + np.random.default_rng(seed).normal(0, noise)


def test_the_true_model_explains_the_ratings_and_its_mirror_image_does_not():
    boards = [board(simulated(seed)) for seed in range(10)]
    true, mirror = (
        pd.DataFrame(each.loc[name] for each in boards) for name in ("true", rating_scores.SHARE)
    )
    assert true["explains"].sum() >= 8 and true["explained"].mean() == pytest.approx(1, abs=0.03)
    assert not mirror["explains"].any() and (mirror["explained"] <= 0.01).all()
    assert boards[0].loc[BASELINE, "explained"] == 0


def test_a_model_that_only_correlates_does_not_explain_them():
    found = board(simulated(0, np.full(25, 7)))
    assert found.loc["true", "correlation"] > 0.6 and found.loc["true", "beats_baseline"]
    labels = {"experiment": "datives", "paper": "Doe", "evidence": "first-hand", "true_low": np.nan}
    (line,) = sentences.unexplained(found.reset_index().assign(**labels))
    assert line.endswith(f"explained by true: {found.loc['true', 'explained']:.2f}.")


def test_missing_errors_are_assumed_and_said_to_be():
    row = board(simulated(0), np.nan).loc["true"]
    assert row["ceiling"] == pytest.approx(20 / 12**0.5) and "we assume an SD" in row["note"]
