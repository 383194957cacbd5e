"""Conditions, novel verbs, a user's model and ratings, in a study of verbs."""

import numpy as np
import pandas as pd
import pytest
from projects import snakemake
from runs import edit, learnability, rules
from scipy import stats
from scipy.special import gammaln

from learnability import Estimates, InputError, VerbModel, fit_verbs, run_study
from learnability.cli import main
from learnability.project.columns import read_result

MCMC = {"chains": 2, "iterations": 4000}
LANGUAGES = {"lexicalist": [[24, 0]] * 4 + [[0, 24]] * 4, "generalist": [[12, 12]] * 8}


def frame(counts):
    return pd.DataFrame(counts, columns=["S1", "S2"]).assign(
        verb=lambda t: "V" + t.index.astype(str)
    )


def by_quadrature(counts, heard):
    """The posterior mean of the new verb's theta for S2, on a grid over log alpha and beta."""
    alpha, beta = np.meshgrid(np.geomspace(1e-5, 60, 700), (np.arange(500) + 0.5) / 500)
    log = np.log(alpha) - alpha
    for first, second in [*counts, heard]:
        log += gammaln(alpha) - gammaln(alpha + first + second)
        for n, shape in ((first, alpha * (1 - beta)), (second, alpha * beta)):
            log += gammaln(shape + n) - gammaln(shape)
    return np.average(
        (alpha * beta + heard[1]) / (alpha + sum(heard)), weights=np.exp(log - log.max())
    )


@pytest.fixture(scope="module")
def results():
    conditions = {name: {"counts": frame(counts)} for name, counts in LANGUAGES.items()}
    conditions["twin"] = conditions["generalist"]
    novel = {"dax": {"S1": 4}, "wug": {}}
    return run_study(progress=False, conditions=conditions, novel_verbs=novel, mcmc=MCMC)


def test_novel_verbs_agree_with_quadrature(results):
    table = results.novel_verbs
    assert list(table.columns[:7]) == [
        "condition",
        "model",
        "verb",
        "structure",
        "estimate",
        "low",
        "high",
    ]
    ours = table.query("structure == 'S2'").set_index(["condition", "verb"])["estimate"]
    for name, counts in LANGUAGES.items():
        for verb, heard in (("dax", [4, 0]), ("wug", [0, 0])):
            assert ours[name, verb] == pytest.approx(by_quadrature(counts, heard), rel=0.04)
    assert ours["lexicalist", "dax"] < ours["generalist", "dax"] / 20


def test_like_conditions_differ_by_nothing_but_as_uncertainly_as_two_posteriors(results):
    table = results.differences.set_index(["a", "b", "parameter", "verb", "structure"])
    twins = table.loc["generalist", "twin", "theta", "V0", "S1"]
    sd = results.posterior.query("condition == 'twin' and verb == 'V0'")["sd"].iloc[0]
    assert (twins["difference"], twins["p_a_greater"]) == (0, pytest.approx(0.5, abs=0.02))
    assert twins["high"] == pytest.approx(1.96 * 2**0.5 * sd, rel=0.05)
    assert table.loc["lexicalist", "generalist", "alpha", "", ""]["high"] < 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"novel_verbs": {"v1": {}}}, "not new"),
        ({"novel_verbs": {"dax": {"S3": 1}}}, "no such structure"),
        ({"conditions": {"a": {}}, "judgments": {"path": "x"}}, "each condition its own"),
        ({"learners": {"x": {"model": "ngram"}}}, "subclass of learnability.VerbModel"),
    ],
)
def test_refusals(settings, cause):
    with pytest.raises(InputError, match=cause):
        run_study(counts=frame(LANGUAGES["generalist"]), **settings)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda good: good, "gave a ndarray"),
        (lambda good: Estimates(good * np.nan), "gave nan in 'estimate'"),
        (lambda good: Estimates(good.T * 0), r"the shape \(2, 8\)"),
        (lambda good: Estimates(np.random.default_rng().random(good.shape)), "asked again"),
        (lambda good: 1 / 0, "failed in judge"),
    ],
)
def test_a_models_fault_is_its_own(answer, cause):
    class Faulty(VerbModel):
        def __init__(self, verbs, structures): ...

        def judge(self, grammatical, ungrammatical):
            return answer(grammatical)

    with pytest.raises(InputError, match=f"(?s)Faulty.*{cause}"):
        fit_verbs(
            frame(LANGUAGES["generalist"]),
            learners={"x": {"model": Faulty}},
            mcmc={"chains": 1, "iterations": 20},
            progress=False,
        )


def test_ratings_by_trial_or_by_verb_and_a_reversed_scale_fails(tmp_path):
    counts = frame([[n, 20 - n] for n in range(1, 20, 2)])
    random = np.random.default_rng(1)
    trials = pd.concat([counts] * 5).assign(
        rating=lambda t: 1 + t["S1"] / 5 + 2 * random.random(50)
    )[["verb", "rating"]]
    means = trials.groupby("verb")["rating"].agg(mean="mean", sd="std", n="size").reset_index()

    def scores(table, scale):
        table.to_csv(tmp_path / "r.csv", index=False)
        ratings = {"path": tmp_path / "r.csv", "structure": "S1", "scale": scale}
        found = run_study(
            progress=False, counts=counts, ratings=ratings, mcmc={"chains": 1, "iterations": 50}
        )
        return found.rating_scores.set_index("model").loc["hbm"]

    by_trial, by_verb, backwards = (
        scores(trials, [1, 7]),
        scores(means, [1, 7]),
        scores(means, [7, 1]),
    )
    numbers = ["correlation", "score", "ceiling"]
    assert by_trial[numbers].tolist() == pytest.approx(by_verb[numbers].tolist())
    assert by_verb["correlation"] == pytest.approx(stats.spearmanr(counts["S1"], means["mean"])[0])
    assert by_verb["beats_baseline"] and by_verb["p_shuffled"] < 0.01
    assert not backwards["beats_baseline"] and backwards["p_shuffled"] > 0.99
    with pytest.raises(InputError, match="is 'kind' the structure"):
        scores(trials.assign(kind=["S1", "S2"] * 25), [1, 7])


@pytest.mark.slow
def test_the_example_runs_to_a_report_and_an_edit_to_its_model_samples_nothing(tmp_path):
    main(["init", str(tmp_path), "--example", "wonnacott"])
    edit(
        tmp_path / "config/config.yaml",
        "kind: verbs",
        "kind: verbs\n    mcmc: {chains: 1, iterations: 500}",
    )
    snakemake(tmp_path)
    novel = read_result(tmp_path / "results/wonnacott/novel_verbs.csv")
    assert (
        novel.query("model == 'share' and verb == 'dax'")["estimate"].tolist() == [5 / 6, 1 / 6] * 2
    )
    page = (tmp_path / "results/report.html").read_text()
    assert "the counts are ours" in page and "my_verb_model:Share" in page
    assert learnability("verify", tmp_path).returncode == 0
    edit(tmp_path / "my_verb_model.py", "= 1.0", "= 2.0")
    planned = rules(snakemake(tmp_path, "--dry-run"))
    assert "judge_grammaticality" in planned and "sample_chain" not in planned
