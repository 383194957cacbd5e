"""Recovery finds the true learner where the design allows it, and says so where it does not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from learnability import Learner, run_study
from learnability.comparison import BASELINE, verdict
from learnability.comparison.informative_pairs import best_test
from learnability.comparison.measures import JUDGMENTS
from learnability.comparison.observations import of_trials
from learnability.comparison.recovery import Noise, simulate_people, with_pilot
from learnability.comparison.reliability import least_signal
from learnability.comparison.sentences import ranking_sentences
from learnability.errors import InputError
from learnability.people.planning.sentences import of_power, of_recovery

SAFFRAN = {
    "patterns": ["tu pi ro", "go la bu", "bi da ku", "pa do ti"],
    "training": {"epochs": 1, "strings_per_epoch": 180, "order": "no_repeats"},
    "learners": ["parser", "ngram"],
    "controls": False,
    "progress": False,
}
FOILS = ["ro go la", "bu bi da", "ku pa do", "ti tu pi"]
PART_WORDS = [[word, foil] for word, foil in zip(SAFFRAN["patterns"], FOILS, strict=True)]
SUB_WORDS = [["tu pi", "ro go"], ["go la", "bu bi"], ["da ku", "ku pa"], ["do ti", "ti tu"]]


def recovered(pairs, participants):
    recovery = {"participants": participants, "repeats": 15, "runs": 40}
    return run_study(**SAFFRAN, tests={"t": {"pairs": pairs}}, recovery=recovery)


def found(table):
    return table[table["true"] == table["chosen"]].set_index("true")["alone"]


@pytest.mark.slow
def test_part_words_cannot_tell_parser_from_an_ngram_but_sub_words_and_the_best_pairs_can():
    classic = recovered(PART_WORDS, 120)
    assert "cannot tell 'parser' from 'ngram'" in of_recovery(classic.recovery)
    assert np.allclose(classic.recovery.groupby("true")["share"].sum(), 1)
    assert found(classic.recovery).max() <= 0.2
    assert set(classic.recovery.source) == {"simulated"}
    assert classic.possible_pairs.disagreement.is_monotonic_decreasing
    assert found(recovered(PART_WORDS + SUB_WORDS, 120).recovery).min() >= 0.8
    assert found(recovered(classic.best_pairs.to_numpy().tolist(), 40).recovery).min() >= 0.8


@pytest.mark.slow
def test_a_simulated_study_gets_the_same_verdict_from_the_report_as_from_the_recovery(
    tmp_path, monkeypatch
):
    studies = []

    def recorded(*arguments):
        studies.append(simulate_people(*arguments))
        return studies[-1]

    monkeypatch.setattr("learnability.comparison.recovery.simulate_people", recorded)
    study = SAFFRAN | {"tests": {"t": {"pairs": PART_WORDS + SUB_WORDS}}}
    study["fit"] = {"ngram": {"smoothing": [0.01, 1]}}
    asked = {"participants": [3, 400], "repeats": 1, "runs": 20, "between_items": 0}
    choices = run_study(**study, recovery=asked).recovery_studies
    path, said = tmp_path / "people.csv", []
    by_study = choices.groupby(["participants", "true"], sort=False)["chosen"]
    for people, (_, chosen) in zip(studies, by_study, strict=True):
        trials = people.kinds.iloc[people.kind].rename(columns={"string": "target"})
        names = [f"simulated {n}" for n in people.participant + 1]
        answers = {"participant": names, "correct": people.response.astype(int)}
        trials[["target", "foil"]].assign(**answers).to_csv(path, index=False)
        real = run_study(**study, judgments={"path": str(path), "source": "simulated"})
        ranking = real.people_ranking
        rows = ranking.learner[ranking.chosen].str.removesuffix(" (fitted)")
        assert (set(rows) or {BASELINE}) == set(chosen)
        said.append(" ".join(ranking_sentences(ranking, real.people_differences)))
    assert "no learner reliably beats" in said[0] and "chance" not in said[0]
    assert "'parser' predicts best" in said[-2]
    assert "rule out 'parser' as the whole cause, which leaves 'ngram" in said[-1]


class Recency(Learner):
    """It expects the word of `lag` trials ago, and the more so the more recent it is."""

    def __init__(self, vocabulary, seed, lag: int = 1, decay: float = 0.5):
        self.vocabulary, self.lag, self.decay = vocabulary, lag, decay

    def learn(self, words):
        pass

    def familiarity(self, words):
        return 0

    def trace(self, words):
        rows, memory = [], np.zeros(len(self.vocabulary))
        for place in range(len(words)):
            memory *= self.decay
            if place >= self.lag:
                memory[self.vocabulary.index(words[place - self.lag])] += 1
            rows.append((memory + 0.1) / (memory + 0.1).sum())
        return rows


@pytest.mark.slow
@pytest.mark.parametrize("question", ["guess", "reaction_time"])
def test_answers_during_exposure_recover_learners_and_settings(question):
    results = run_study(
        process={"transitions": [["s", word, "s", 0.25] for word in "abcd"], "words": 80},
        trace=True,
        seeds=2,
        learners={"near": {"model": Recency}, "far": {"model": Recency, "lag": 4}},
        fit={"near": {"decay": {"between": [0.2, 0.9]}}},
        candidates=16,
        recovery={
            "question": question,
            "participants": 20,
            "repeats": 4,
            "runs": 2,
            "accuracy": 0.75,
        },
        progress=False,
    )
    assert found(results.recovery).min() == 1
    settings = results.recovery_settings
    assert (settings["true"].astype(float) - settings.estimate).abs().max() < 0.15


@pytest.mark.slow
def test_real_guesses_give_estimates_and_serve_as_a_pilot(tmp_path):
    random, rows = np.random.default_rng(1), []
    for person in range(6):
        words = list(random.choice(list("abc"), 80))
        for trial, chances in enumerate(Recency(list("abc"), 1, decay=0.7).trace(words)):
            rows.append((person, trial + 1, words[trial], random.choice(list("abc"), p=chances)))
    path = tmp_path / "guesses.csv"
    pd.DataFrame(rows, columns=["participant", "trial", "word", "response"]).to_csv(
        path, index=False
    )
    results = run_study(
        judgments={"path": str(path), "question": "guess", "source": "simulated"},
        seeds=1,
        learners={"near": {"model": Recency}},
        fit={"near": {"decay": [0.1, 0.7, 0.99]}},
        recovery={"participants": 8, "repeats": 1, "runs": 2},
        progress=False,
    )
    assert list(results.estimates.estimate) == [0.7]
    assert "near (fitted)_ratio" in results.people_trials
    assert "as in the pilot (simulated data)" in results.recovery.note[0]
    assert found(results.recovery)["near"] == 1


@pytest.mark.slow
def test_choices_after_each_persons_own_log_are_fitted_and_recovered(tmp_path):
    """People choose the pair of words that they heard more often."""
    random, heard, chosen = np.random.default_rng(1), [], []
    for person in range(10):
        words = random.choice(list("abc"), 30)
        heard += [(person, trial, word) for trial, word in enumerate(words, start=1)]
        for pair in ("a b", "b a"), ("b c", "c b"), ("a c", "c a"), ("a a", "b b"):
            chosen.append((person, *pair, max(pair, key=" ".join(words).count)))
    logs, choices = tmp_path / "logs.csv", tmp_path / "choices.csv"
    pd.DataFrame(heard, columns=["participant", "trial", "word"]).to_csv(logs, index=False)
    columns = ["participant", "target", "foil", "response"]
    pd.DataFrame(chosen, columns=columns).to_csv(choices, index=False)
    results = run_study(
        heard={"path": str(logs)},
        judgments={"path": str(choices), "source": "simulated"},
        seeds=1,
        controls=False,
        learners=["ngram"],
        fit={"ngram": {"gap": [0, 3]}},
        recovery={"participants": 30, "repeats": 2, "accuracy": 0.9},
        progress=False,
    )
    assert list(results.estimates.estimate) == [0]
    by_truth = results.recovery_settings.set_index("true")
    # Across a gap of 3, strings of two words are all alike, so such people rule nothing out.
    assert (by_truth.estimate["0"], by_truth.low["3"], by_truth.high["3"]) == (0, 0, 3)


def design(question, people=400):
    item = np.tile(np.arange(10), people)
    return of_trials(JUDGMENTS[question], 0 * item, item, np.arange(len(item)) // 10, item)


@pytest.mark.parametrize("question", ["choice", "yes_no", "rating"])
def test_the_noise_that_people_were_simulated_with_is_found_in_them_as_a_pilot(question):
    runs, noise = np.resize([1.0, -1.0], (1, 10)), Noise(0.7, 0, 0)
    pilot = simulate_people(design(question), runs, noise, np.random.default_rng(1))
    assert ((pilot.response > 0.5) == (runs[0][pilot.kind] > 0)).mean() == pytest.approx(
        0.7, abs=0.02
    )
    assert with_pilot(Noise(0.9, 0, 0), pilot, {}).accuracy == pytest.approx(0.7, abs=0.02)


@pytest.mark.parametrize(
    ("rival", "luck", "accuracy", "left"),
    [
        ([1, 0.1], 0.3, 0.75, ["level"]),
        ([1, 1], 1, 0.75, ["level", "rival"]),  # only its runs' luck tells its pairs apart
        ([1, 0.6], 0, expit([7, 4.2]), ["level", "rival"]),  # near ceiling, the link is flat
        ([-1, -1], 0, 0.75, ["level"]),
        ([1, 0.1], 0.3, 0.5, []),
    ],
)
def test_where_nobody_beats_the_baseline_only_a_real_pattern_rules_a_learner_out(
    rival, luck, accuracy, left
):
    random, trials = np.random.default_rng(1), design("choice", 1000)
    people = replace(trials, response=1.0 * (random.random(10_000) < np.resize(accuracy, 10_000)))
    runs = {
        ("level", "ratio"): np.ones((10, 12)),
        ("rival", "ratio"): np.resize(rival, (10, 1)) + random.normal(0, luck, (10, 12)),
    }
    evidence = {key: own.mean(axis=1)[None] for key, own in runs.items()}
    signals = {key: [least_signal(own)] for key, own in runs.items()}
    assert verdict.chosen(people, evidence, {}, lambda: signals) == left
    del evidence["rival", "ratio"]
    assert verdict.chosen(people, evidence, {}, lambda: signals) == []


def test_the_best_test_has_pairs_that_favour_each_learner():
    chances = expit(np.array([[3, 3, 3, 3, 0, 1], [0, 0, 0, 0, 2, 1]]))
    assert set(best_test(chances, np.arange(12).reshape(6, 2), 2)) == {0, 4}


def confusion(**shares):
    rows = [
        (size, true, chosen, share, share)
        for true, by_size in shares.items()
        for size, own in zip((20, 40, 80), by_size, strict=True)
        for chosen, share in ((true, own), (BASELINE, 1 - own))
    ]
    return pd.DataFrame(rows, columns=["participants", "true", "chosen", "share", "alone"])


def test_the_sentences_give_the_fewest_people_from_which_every_learner_is_found():
    assert "over 40 participants, and 80" in of_recovery(confusion(a=[0.9, 0.7, 0.8], b=[1, 1, 1]))
    assert "at most 20" in of_recovery(confusion(a=[0.8, 0.9, 1]))
    assert "cannot tell 'a' from the mean alone" in of_recovery(confusion(a=[0.9, 0.9, 0.7]))
    power = {"test": "against chance", "effect": [0.1, 0.1, 0.2, 0.2], "group_size": [10, 20] * 2}
    (sentence,) = of_power(pd.DataFrame(power | {"power": [0.3, 0.6, 0.7, 0.9]}))
    assert "over 20 (60% there) for an effect of 0.1 and 20 for an effect of 0.2" in sentence


@pytest.mark.parametrize(
    ("recovery", "cause"),
    [
        ({"tests": "u"}, "no test set 'u'"),
        ({"tests": "plain"}, "people need a test set with 'pairs'"),
        ({"participants": 10_000, "trials": 200}, "2,000,000 trials"),
        ({"participants": 10_000, "trials": 100, "repeats": 10_000}, "hours, over the limit"),
    ],
)
def test_a_recovery_that_cannot_be_done_is_refused_before_any_run(recovery, cause):
    with pytest.raises(InputError, match=cause):
        run_study(**SAFFRAN, tests={"t": {"pairs": PART_WORDS}, "plain": {}}, recovery=recovery)
