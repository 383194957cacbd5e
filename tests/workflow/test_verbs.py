import pytest
from projects import snakemake, write_project

from learnability.project.columns import read_result
from learnability.verbs.posterior_file import read_posterior

pytestmark = pytest.mark.slow


def study(**settings):
    counts, mcmc = "config/hsu_griffiths/counts.csv", {"chains": 2, "iterations": 20}
    return {"v": {"kind": "verbs", "counts": counts, "mcmc": mcmc, "full_length": 100, **settings}}


def test_warnings_reach_every_output_and_thresholds_resample_nothing(tmp_path):
    results = tmp_path / "results/v"
    done = snakemake(write_project(tmp_path, study()), "results/v/figures/traces.png")
    posterior = read_posterior(results / "posterior.nc")
    assert posterior.alpha.shape == (2, 20)
    assert "have not converged" in done.stdout
    assert "have not converged" in posterior.attributes["warning"]
    for name in ("posterior.csv", "grammaticality.csv", "epsilon.csv", "figures/*.svg"):
        texts = [path.read_text() for path in results.glob(name)]
        assert texts
        assert all("Shortened" in text and "converged" in text for text in texts)

    kept = [*results.glob("chains/*.h5"), results / "posterior.nc", results / "posterior.csv"]
    dates = [path.stat().st_mtime_ns for path in kept]
    write_project(tmp_path, study(hbm={"epsilon": 0.2}, logistic={"penalty": 1}))
    snakemake(tmp_path, "results/v/grammaticality.csv")
    assert [path.stat().st_mtime_ns for path in kept] == dates
    assert set(read_result(results / "grammaticality.csv")["threshold"]) == {0.2, 0.5}
    assert set(read_result(results / "logistic_weights.csv")["penalty"]) == {1}
