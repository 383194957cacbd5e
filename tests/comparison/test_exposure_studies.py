"""Guesses and reaction times, from a file to the report, with simulated participants."""

import runpy
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from projects import ROOT, require, run_here

from learnability import InputError, run_study
from learnability.comparison import BASELINE
from learnability.comparison.measures import DURING_EXPOSURE
from learnability.people.exposure_results import GAP, PEOPLE
from learnability.people.section import _course
from learnability.project.columns import read_result

CALIBRATION = runpy.run_path(str(ROOT / "benchmarks/calibration.py"))
LEARNERS = {
    "bigram": {"model": "ngram", "smoothing": 1},
    "unigram": {"model": "ngram", "order": 1, "smoothing": 1},
    "backward": {"model": "ngram", "direction": "backward"},
}


def save_people(path, streams=0):
    """Twelve people in two groups, who guess as a bigram does and are slowed by its surprisal."""
    random = np.random.default_rng(1)
    trials = CALIBRATION["logs"](random, people=12, length=100, streams=streams)
    people = trials.groupby("participant", sort=False)["word"]
    traces = [CALIBRATION["ngram"](words.to_numpy(str), 2) for _, words in people]
    totals = np.concatenate([trace.expected for trace in traces]).cumsum(axis=1)
    surprisal = np.concatenate([trace.surprisal for trace in traces])
    trials = trials.assign(
        guess=[f"w{n}" for n in (totals < random.random((len(totals), 1))).sum(axis=1)],
        rt=(500 * trials["trial"] ** -0.1 * random.lognormal(0.1 * surprisal, 0.1)).round(),
        condition=np.where(trials["stream"] % 2, "odd", "even"),
    )
    trials.loc[50, "rt"] = 2000
    trials[["participant", "condition", "trial", "word", "guess", "rt"]].to_csv(path, index=False)
    return trials


def study(path, question, **changes):
    own = {"columns": {"response": "guess"}}
    if question == "reaction_time":
        own = {"rt_limits": [100, 1500]}
    return {
        "conditions": {"even": {}, "odd": {}},
        "seeds": 1,
        "learners": LEARNERS,
        "judgments": {"path": str(path), "question": question, "source": "simulated", **own},
    } | changes


def test_guesses_are_ranked_by_stream_and_get_a_curve(tmp_path):
    trials = save_people(tmp_path / "t.csv", streams=6)
    results = run_study(progress=False, **study(tmp_path / "t.csv", "guess"))
    ranking = results.people_ranking.set_index("learner")
    assert ranking.index[ranking["wins"]].tolist() == ["bigram"]
    assert ranking["note"]["backward"].startswith("Not applicable")
    rows = results.people_trials
    assert ranking["bits"]["bigram"] == pytest.approx(-np.log2(rows["bigram_ratio"]).mean())
    assert (rows.groupby("stream")["fold"].nunique() == 1).all()
    assert results.people_fits.query("learner == 'bigram'")["slope"].iloc[-1] == pytest.approx(
        1, rel=0.25
    )

    right = 100 * (trials["guess"] == trials["word"])
    assert results.people_accuracy["mean"].iloc[-1] == pytest.approx(right.mean())
    curves = results.people_curves.query("condition == '(all conditions)'")
    curves = curves.pivot(index="first_trial", columns="learner", values="mean")
    assert curves[PEOPLE].tolist() == pytest.approx(
        right.groupby((trials["trial"] - 1) // 10).mean().tolist()
    )
    assert curves["bigram"].iloc[-1] > curves["bigram"].iloc[0] + 10
    assert curves[BASELINE].to_numpy() == pytest.approx(25, abs=2)


@pytest.mark.slow
@pytest.mark.parametrize("question", ["guess", "reaction_time"])
def test_one_participant_gets_a_curve_and_no_ranking(tmp_path, question):
    save_people(tmp_path / "t.csv")
    pd.read_csv(tmp_path / "t.csv").head(100).to_csv(tmp_path / "t.csv", index=False)
    results = run_study(
        progress=False, **study(tmp_path / "t.csv", question, conditions={"even": {}})
    )
    assert results.people_ranking["score"].isna().all()
    assert set(results.people_curves["learner"]) == {PEOPLE}


def test_the_summary_says_what_kind_of_mean_a_time_is(tmp_path):
    trials = save_people(tmp_path / "t.csv").head(100).assign(rt=[200, 800] * 50)
    trials[["participant", "condition", "trial", "word", "rt"]].to_csv(tmp_path / "t.csv")
    settings = study(tmp_path / "t.csv", "reaction_time", conditions={"even": {}})
    results = run_study(progress=False, **settings)
    said = _course(DURING_EXPOSURE["reaction_time"], results.people_accuracy, results.people_curves)
    assert said.startswith("Their geometric mean, over the trials that were analysed, was 400 ms")


def test_a_study_in_which_no_learner_has_a_trace_says_so(tmp_path):
    save_people(tmp_path / "t.csv")
    only = {"backward": LEARNERS["backward"]}
    with pytest.raises(InputError, match="none of these predicts each next word"):
        run_study(progress=False, **study(tmp_path / "t.csv", "guess", learners=only))


@pytest.mark.slow
@pytest.mark.parametrize("question", ["guess", "reaction_time"])
def test_the_report_and_lme4_agree_with_the_ranking(tmp_path, monkeypatch, question):
    require("Rscript")
    monkeypatch.chdir(tmp_path)
    save_people("t.csv", streams=6)
    Path("config").mkdir()
    settings = study("t.csv", question, kind="sequences")
    Path("config/config.yaml").write_text(str({"studies": {"s": settings}}))
    run_here("results/s/people_trials.R" if question == "guess" else "all")
    if question == "reaction_time":
        summary = " ".join(Path("results/summary.txt").read_text().split())
        assert "12 participants (simulated data)" in summary and "'bigram' predicts best" in summary
        page = Path("results/report.html").read_text()
        assert "(left out: first two trials, 24; over 1,500 ms, 1)" in page
        assert "; noise ceiling 10." in summary  # the times have noise with an SD of 10%
        rows = read_result(Path("results/s/people_trials.csv"))
        assert (rows.groupby("participant")["fold"].nunique() == 5).all()
        curves = read_result(Path("results/s/people_curves.csv"))
        gap = curves[(curves["measure"] == GAP) & (curves["learner"] == PEOPLE)]
        assert gap["mean"].iloc[-1] > gap["mean"].iloc[-10] + 5

    done = subprocess.run(["Rscript", "results/s/people_trials.R"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    tests = pd.Series(
        {row.split()[0]: float(row.split()[-1]) for row in done.stdout.splitlines()[-2:]}
    )
    assert tests.iloc[0] < 0.001 and tests.index[0].startswith("bigram_")
