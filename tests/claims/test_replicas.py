import re

import numpy as np
import pandas as pd
import pytest
from projects import ROOT, paper_study, snakemake, write_project
from runs import learnability as command
from scipy import stats

from learnability import InputError, run_study, train_network
from learnability.claims.kinds import Mean, Spread, WilksLambda
from learnability.claims.replicas import matching, tables
from learnability.claims.replicas.judging import judge_replicas
from learnability.engine.learning.procedure import procedure_for
from learnability.engine.storage.provenance import digest
from learnability.project.columns import read_result
from learnability.project.plan import make_plan
from learnability.stats.intervals import difference_of, lambda_interval, share_columns

STUDY = {
    "patterns": ["a X b", "c X d"],
    "pause": "#",
    "seeds": 2,
    "novel_words": "n1..n4",
    "conditions": {"one": {"slots": {"X": "x1"}}, "two": {"slots": {"X": "x1 x2"}}},
    "training": {"epochs": 4, "strings_per_epoch": 8},
    "tests": {
        "novel": {"slots": {"X": "n1..n4"}, "position": 3, "score": "luce"}
        | {"item_choice": {"position": 2, "words": 2}},
        "familiar": {"slots": {"X": "x1"}, "position": 3},
    },
    "replicas": {"count": 6, "draw": {"X": "x1..x9"}},
}
WORDS = {"claim": "c", "place": "p", "published": "v", "test": "t"}


def test_a_replicas_learners_share_an_order_and_its_words_are_drawn():
    from learnability import Learner

    heard = {}

    class Listening(Learner):
        def __init__(self, vocabulary, seed):
            self.heard = heard.setdefault(seed, [])

        def learn(self, words):
            self.heard.append(" ".join(words))

        def familiarity(self, words):
            return 0

    found = run_study(
        **STUDY, learners={"srn": {}, "ear": {"model": Listening}}, controls=False, progress=False
    )
    assert heard[1_000_001] == heard[1_000_002] != heard[2_000_001] and heard[1] != heard[2]
    drawn = found.replicas.query("learner == 'srn' and test == 'novel'")
    one, two = (rows["drawn_X"].str.split().tolist() for _, rows in drawn.groupby("condition"))
    assert all(
        len(set(pair)) == 2 and [pair[0]] == alone for alone, pair in zip(one, two, strict=True)
    )
    assert len(set(map(tuple, two))) > 3
    assert {string.split()[1] for string in heard[3_000_001]} == set(two[2])
    assert {len(words.split()) for words in drawn["test_words"]} == {2}
    assert (
        drawn.groupby("replica")["test_words"].nunique().max() == 1 < drawn["test_words"].nunique()
    )
    familiar = found.replicas_scores.query("learner == 'srn' and test == 'familiar'")
    assert familiar["percent"].notna().all()


def test_a_replica_is_the_study_that_its_drawn_words_describe(monkeypatch):
    monkeypatch.chdir(ROOT)
    shared = {
        "lexicon": "config/inoue/lexicon.csv",
        "patterns": ["A1 X B1", "A2 X B2"],
        "pause": "pause",
        "training": {"epochs": 50, "order": "cyclic", "reset_context": True},
        "progress": False,
    }
    test = {"slots": {"X": "N1..N9"}, "position": 3, "score": "luce"}
    found = run_study(
        **shared,
        seeds=1,
        slots={"X": "X1 X2"},
        tests={"t": test | {"item_choice": {"position": 2, "words": 3}}},
        replicas={"count": 2, "draw": {"X": "X1..X24"}},
    )
    row = found.replicas.iloc[1]
    test["slots"] = {"X": row["test_words"]}
    alone = train_network(**shared, seed=2_000_001, slots={"X": row["drawn_X"]}, tests={"t": test})
    assert alone.scores.loc["t", "luce"] == pytest.approx(row["mean"], rel=1e-12)


def test_version_1_resumes_anywhere_to_these_scores(tmp_path, monkeypatch):
    """A failure here needs a new version."""
    study = STUDY | {"kind": "sequences", "learners": {"srn": {}, "ngram": {}}}
    monkeypatch.chdir(write_project(tmp_path, {"s": study}))
    simulation = make_plan().main[0].replicas[0].simulation(2)
    whole = procedure_for(simulation.recipe, 2)
    whole.advance(0, whole.total)
    for cut in (5, 128, 300, 700):
        first, second = (procedure_for(simulation.recipe, 2) for _ in range(2))
        first.advance(0, cut)
        second.restore(first.state())
        second.advance(cut, whole.total)
        assert second.result()["percentages"].tobytes() == whole.result()["percentages"].tobytes()
    assert (simulation.key[:12], np.nansum(whole.result()["percentages"]).round(6)) == (
        "94364060ce3d",
        2161.005408,
    )


def test_the_readings_and_keys_for_inoue(monkeypatch):
    monkeypatch.chdir(ROOT)
    study = make_plan().studies["inoue"]
    assert [cohort.size for cohort in study.replicas] == [20] + [100] * 10
    assert len({cohort.recipe.key for cohort in study.replicas}) == 11
    assert (
        digest([(each.stem, each.simulation(1).key) for each in study.replicas])[:16]
        == "20cb74e6ddaa5d75"
    )
    assert len(matching.printed_claims(study.claims)) == 9
    reasons = pd.Series([reading.left_out[:10] for reading in study.readings]).value_counts()
    assert reasons.to_dict() == {"": 12, "It tests i": 12, "It must gi": 8, "It is an e": 1}


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        ({"Y": "x1..x9"}, "no training pattern has this slot. The nearest is 'X'"),
        ({"X": "x1"}, "too few"),
        ({"X": "x1 x2 a"}, "'a' has another part"),
        ({"X": "x1 x2 #"}, "the pause"),
    ],
)
def test_a_faulty_draw_is_refused(draw, message):
    with pytest.raises(InputError, match=message):
        run_study(**STUDY | {"replicas": {"draw": draw}})


def simulated(reading_sd, materials_sd, seeds_sd, readings=40, replicas=30, seeds=6):
    chance = np.random.default_rng(1)
    effects = chance.normal(size=readings)
    values = reading_sd * (effects / effects.std(ddof=1))[:, None, None]
    values = values + chance.normal(0, materials_sd, (readings, replicas, 1))
    values = values + chance.normal(0, seeds_sd, (readings, replicas, seeds))
    reading, replica, _ = np.indices(values.shape).reshape(3, -1)
    scores = pd.DataFrame({"reading": (reading + 1).astype(str), "replica": replica})
    labels = dict.fromkeys([*tables.CELL, "score"], "x")
    return tables.variance(tables.means(scores.assign(**labels, percent=values.ravel(), trained=0)))


def test_known_parts_of_the_variance_come_back():
    found = simulated(12, 6, 9)
    assert found.iloc[-1][["sd_reading", "sd_materials", "sd_seeds"]].tolist() == pytest.approx(
        [12, 6, 9], rel=0.06
    )
    assert "hangs on the materials" in tables.materials_warning(found, "size")
    control = simulated(12, 0, 9)
    assert control["hangs_on_materials"][:-1].mean() < 0.06 and control["sd_materials"].iloc[-1] < 2


def test_the_rules_for_a_match_agree_with_the_claims_intervals():
    chance = np.random.default_rng(2)
    rows = np.c_[chance.normal(50, 6, 12), chance.uniform(2, 20, 12), [12] * 12]
    mean = Mean(**WORDS, kind="mean", condition="a", mean=1, sd=1, n=12)
    welch = [
        [stats.ttest_ind_from_stats(*a, *b, equal_var=False)[1] >= 0.05 for b in rows] for a in rows
    ]
    assert matching.matches(mean, rows).tolist() == welch and 0 < np.mean(welch) < 1
    spread = Spread(**WORDS, kind="spread", condition="a", sd=1, n=12)
    found = matching.matches(spread, np.array([[0, 4, 12], [0, 8, 12], [0, 8.1, 12]]))
    assert found[0].tolist() == [True, True, False]
    intervals = [lambda_interval(value, 2, 12) for value in (0.01, 0.085, 0.3, 0.9)]
    wilks = WilksLambda(**WORDS, kind="wilks_lambda", value=0.1, df=2, n=12)
    found = matching.matches(wilks, np.array([[i.estimate, i.low, i.high] for i in intervals]))
    assert found.tolist() == [[difference_of(a, b).holds(0) for b in intervals] for a in intervals]


def test_a_true_sibling_is_seldom_ruled_out_and_a_stranger_always():
    chance = np.random.default_rng(3)
    mean = Mean(**WORDS, kind="mean", condition="a", mean=1, sd=1, n=12)

    def ruled_out(shift):
        matched = {}
        for name in "abc":
            rows = np.c_[chance.normal(50, 8, 41), chance.uniform(5, 9, 41), [12] * 41]
            rows[0, 0] += shift
            matched[name] = matching.matches(mean, rows)
        return matching.calibrate(matched)[1]["verdict"] == "ruled out"

    assert 0 < np.mean([ruled_out(0) for _ in range(200)]) < 0.08
    assert all(ruled_out(60) for _ in range(10))


def test_a_printed_mean_of_a_condition_that_was_not_run_is_left_out_of_the_match():
    cells = pd.MultiIndex.from_product([[1, 2, 3], [1, 2, 3]], names=["replica", "seed"])
    scores = cells.to_frame(index=False).assign(reading="1", condition="a", test="t")
    claims = [
        Mean(**WORDS | {"claim": name}, kind="mean", condition=name, mean=4, sd=1, n=3)
        for name in ("a", "absent")
    ]
    found = judge_replicas(scores.assign(learner="srn", percent=np.arange(9.0)), claims)
    assert found["claims"]["cannot_be_checked"].tolist() == [0, 3]
    assert found["matches"]["claim"].tolist() == ["a", matching.ALL]
    assert found["calibration"]["statistics"].tolist() == [1]
    assert judge_replicas(scores.assign(learner="srn", percent=1.0), claims[1:])[
        "calibration"
    ].empty


@pytest.mark.parametrize("count", [0, 7, 20])
def test_the_binomial_interval_is_scipys(count):
    low, high = stats.binomtest(count, 20).proportion_ci()
    assert [*share_columns(count, 20).values()] == pytest.approx([5 * count, 100 * low, 100 * high])


@pytest.mark.slow
def test_the_target_ends_in_the_report_and_more_replicas_run_only_the_new(tmp_path):
    inoue = paper_study("inoue") | {"seeds": 5}
    inoue["training"]["epochs"] = 20
    readings = [{"training.order": ["blocked"]}]
    inoue["replicas"] = {"count": 2, "draw": {"X": "X1..X24"}, "multiverse": readings}
    snakemake(write_project(tmp_path, {"inoue": inoue}), "replicas")
    page = (tmp_path / "results/report.html").read_text()
    assert "Would another lab get this?" in page and "4 more times" in page.partition("<details")[0]
    held = read_result(tmp_path / "results/inoue/replicas_claims.csv")
    held = held.query("reading == '1' and cannot_be_checked < replicas")
    shown = re.findall(r'in which it holds">(\d) of 2:', page)
    assert shown == [str(count) for count in held["reproduced"]]
    assert len(read_result(tmp_path / "results/inoue/replicas_matches.csv")) == 2 * 10
    assert (
        "same bits" in command("verify", tmp_path, "--recompute", "*/default/replica-1.h5").stdout
    )
    inoue["replicas"]["count"] = 3
    done = snakemake(write_project(tmp_path, {"inoue": inoue}), "results/inoue/replicas.csv")
    assert done.stdout.count(": done, after") == done.stdout.count("replica-3: done") == 2
