"""The steps after sampling, from draws to tables and figures."""

import dataclasses
from types import SimpleNamespace

import arviz
import h5py
import numpy as np
import pytest
from projects import AnyFiles
from scipy import stats
from verb_tables import GRAMMATICAL, TABLE_1, sample

from learnability.project.columns import read_result
from learnability.verbs import figures as verb_figures
from learnability.verbs import posterior as analysis
from learnability.verbs import posterior_file as storage
from learnability.verbs.counts import Counts
from learnability.verbs.gathering import write_gathered
from learnability.verbs.posterior_figures import traces_figure
from learnability.verbs.settings import VerbSettings
from learnability.verbs.steps import judge_grammaticality

THETA = [
    *(0.50107, 0.49723, 0.00170),
    *(0.01047, 0.98783, 0.00170),
    *(0.99168, 0.00662, 0.00170) * 2,
]


def run(folder, counts=TABLE_1, draws=None, note="", **settings):
    draws = draws or sample(counts.grammatical, iterations=500)
    warning = write_gathered(AnyFiles(folder), counts, *draws, seed=1, attributes={"note": note})
    checked = VerbSettings(kind="verbs", counts="counts.csv", **settings)
    judge_grammaticality.function(
        AnyFiles(folder), "s", counts, checked.hbm, checked.logistic, [], note
    )
    tables = {path.stem: read_result(path) for path in folder.glob("*.csv")}
    path = folder / "posterior.nc"
    with path.open("rb") as file:
        kept, blocks = storage.read_posterior(file), list(storage.read_theta(file))
    return SimpleNamespace(path=path, kept=kept, blocks=blocks, warning=warning, **tables)


def generated(verbs, structures):
    good, bad = np.random.default_rng(0).poisson(1.5, (2, verbs, structures)).tolist()
    return Counts([f"v{i}" for i in range(verbs)], [f"s{k}" for k in range(structures)], good, bad)


def passed(results, model):
    rows = results.grammaticality.query("model == @model and grammatical")
    return set(rows["verb"] + rows["structure"])


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return run(tmp_path_factory.mktemp("paper"), draws=sample(GRAMMATICAL))


def test_theta_and_epsilon_have_their_reference_values(paper):
    theta = paper.posterior.query("parameter == 'theta'")
    assert (abs(theta["mean"] - THETA) < 4 * theta["mcse"] + 5e-6).all()
    assert theta["mcse"].max() < 1e-4
    assert paper.grammaticality["threshold"][0] == pytest.approx(0.0545, abs=5e-5)
    assert paper.warning == ""
    assert not any(paper.posterior["note"])
    assert not any(paper.grammaticality["note"])


def test_the_models_differ_on_the_absent_sentence_alone(paper):
    heard = {"V1S1", "V1S2", "V2S2", "V3S1", "V4S1"}
    assert passed(paper, "hbm") == heard
    assert passed(paper, "logistic") == heard | {"V4S2"}
    assert paper.grammaticality.query("not presented")["verb"].tolist() == ["V4", "V4"]
    weights = paper.logistic_weights.set_index(["feature", "verb", "structure"])["weight"]
    assert weights[weights == 0].index.tolist() == [("interaction", "V4", "S2")]
    assert weights["verb", "V4", ""] > 0
    assert weights["structure", "", "S2"] > 0


def test_the_chance_of_passing_is_the_beta_distributions(paper):
    draws, row = paper.kept, paper.grammaticality.iloc[3]  # V2 in S1
    shape = draws.alpha * draws.beta[..., 0]
    exact = stats.beta(shape, 18 + draws.alpha - shape).sf(row["threshold"]).mean()
    assert row["p_above_threshold"] == pytest.approx(exact, abs=0.005)


def test_verdicts_across_epsilon(paper):
    table = paper.epsilon.set_index("epsilon")
    assert table["unattested_grammatical"][[0.001, 0.005, 0.01, 0.02]].tolist() == [7, 3, 1, 0]
    assert table["attested_grammatical"][[0.3, 0.7]].tolist() == [5, 3]
    assert table.index[table["chosen"]].tolist() == [paper.grammaticality["threshold"][0]]


def test_arviz_opens_the_posterior_and_gives_our_summary(paper):
    data = arviz.from_netcdf(paper.path)
    assert data.posterior["theta"].dims == ("chain", "draw", "verb", "structure")
    assert data.posterior["theta"].sel(verb="V2", structure="S2").mean() > 0.98
    assert data.posterior.attrs["format_version"] == 1
    theirs = arviz.summary(data, round_to="none")
    assert theirs["sd"].tolist() == pytest.approx(paper.posterior["sd"].tolist(), rel=0.1)
    for column in ("mean", "r_hat", "ess_bulk"):  # theta is stored with fewer digits
        assert theirs[column][:4].tolist() == pytest.approx(paper.posterior[column][:4].tolist())
    ends = data.posterior["theta"].quantile([0.025, 0.975], ("chain", "draw")).values
    np.testing.assert_allclose(
        paper.posterior[["low", "high"]][4:].T, ends.reshape(2, -1), atol=1e-6
    )


def test_the_same_draws_give_the_same_bytes(tmp_path):
    first, second = (run(tmp_path / name).path for name in "ab")
    assert first.read_bytes() == second.read_bytes()
    with h5py.File(first) as file:
        assert h5py.h5g.get_objinfo(file["posterior/theta"].id).mtime == 0


def test_a_large_table_is_thinned_and_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "MAX_THETA_VALUES", 30_000)
    monkeypatch.setattr(storage, "_BLOCK_VALUES", 4000)
    monkeypatch.setattr(analysis, "MAX_DIAGNOSED_CELLS", 50)
    results = run(tmp_path, generated(20, 3))
    kept, blocks = results.kept, results.blocks
    assert kept.draws.tolist() == list(range(0, 500, 4))
    assert len(blocks) == 10
    theta = results.posterior.query("parameter == 'theta'")
    stored = np.concatenate(blocks, axis=2).mean(axis=(0, 1)).ravel()
    assert (abs(stored - theta["mean"]) < 5 * theta["sd"] / np.sqrt(500)).all()
    assert theta["note"].str.contains("only alpha and beta").all()
    assert results.warning == ""


@pytest.mark.parametrize(("cells", "every"), [(12, 1), (250, 1), (10_000, 40), (10**6, 200)])
def test_the_rule_for_thinning(cells, every):
    assert storage.thinning(4, 10_000, cells) == every


def test_chains_that_disagree_give_a_warning_everywhere(tmp_path):
    alpha, beta = sample(GRAMMATICAL, iterations=500)
    alpha[0] *= 5
    results = run(tmp_path, draws=(alpha, beta), note="Shortened.")
    assert "not converged: R-hat of alpha" in results.warning
    assert results.kept.attributes["warning"] == results.warning
    for table in (results.posterior, results.epsilon, results.grammaticality[:12]):
        assert set(table["note"]) == {f"Shortened. {results.warning}"}
    assert set(results.logistic_weights["note"]) == {"Shortened."}


@pytest.mark.parametrize(
    ("chains", "iterations", "reason"),
    [(1, 2000, "at least 2 chains"), (4, 1, "at least 4 draws"), (2, 20, "effective draws")],
)
def test_too_little_sampling_gives_a_reason(tmp_path, chains, iterations, reason):
    results = run(tmp_path, draws=sample(GRAMMATICAL, chains=chains, iterations=iterations))
    assert results.posterior["note"].str.count(reason).eq(1).all()
    assert results.posterior["mean"].notna().all()
    kept = results.kept
    figure = traces_figure(results.posterior, kept.draws, kept.alpha, kept.beta)
    assert ("R-hat undefined" in figure.axes[0].get_title("left")) == ("least" in reason)


def test_a_corpus_with_no_negative_evidence_and_unequal_verbs(tmp_path, caplog):
    good = [[900, 700], [1, 0], [0, 3], [12, 0], [4, 5]]
    counts = Counts(["=give", "007", "NA", "céder", "$x$"], ["NP", "PP"], good, [[0, 0]] * 5)
    results = run(tmp_path, counts)
    assert set(results.grammaticality["model"]) == {"hbm"}
    assert results.grammaticality["verb"].unique().tolist() == counts.verbs
    assert results.kept.verbs == counts.verbs
    for words in ("unequal (1 to 1,600)", "all 3 unattested cells pass"):
        assert words in results.grammaticality["note"][0]
        assert words in caplog.text
    for table in (results.grammaticality, results.logistic_weights):
        assert "nothing to learn" in table["note"][0]
    assert results.logistic_weights["weight"].isna().all()


def test_by_default_a_sentence_heard_once_passes(tmp_path):
    counts = dataclasses.replace(TABLE_1, grammatical=[[99, 0, 1], *[[100, 0, 0]] * 3])
    assert passed(run(tmp_path, counts), "hbm") == {"V1S3", "V1S1", "V2S1", "V3S1", "V4S1"}


def test_the_users_epsilon_and_penalty_are_used(tmp_path):
    results = run(tmp_path, hbm={"epsilon": 0.6}, logistic={"penalty": 1})
    assert passed(results, "hbm") == {"V2S2", "V3S1", "V4S1"}
    assert "rejects 2 of the attested" in results.grammaticality["note"][0]
    assert results.grammaticality["estimate"].iloc[-2] == pytest.approx(0.8181, abs=1e-4)


def test_figure_2_has_a_bar_for_each_prediction(paper):
    panels = verb_figures.grammaticality_figure(paper.grammaticality).axes
    assert [axes.get_title() for axes in panels] == ["V1 (S1, S2)", "V2 (S2)", "V3 (S1)", "V4 (S1)"]
    heights = [bar.get_height() for bar in panels[3].patches]
    assert heights == pytest.approx([1, 0, 0, 1, 0.9918, 0], abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(("verbs", "structures"), [(75, 2), (40, 8), (1000, 10)])
def test_verbs_labels_do_not_overlap(tmp_path, monkeypatch, verbs, structures):
    monkeypatch.setattr(analysis, "MAX_DIAGNOSED_CELLS", 0)
    counts = generated(verbs, structures)
    results = run(tmp_path, counts, sample(counts.grammatical, iterations=10))
    figure = verb_figures.grammaticality_figure(results.grammaticality)
    figure.draw_without_rendering()
    labels = figure.axes[0].get_yticklabels()
    assert ({label.get_text() for label in labels} == set(counts.verbs)) == (verbs <= 100)
    boxes = [label.get_window_extent() for label in labels]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert figure.get_figheight() < 10
