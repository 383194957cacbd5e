"""One whole run of both papers, shortened, with a small multiverse and awkward names."""

import os
import re
import shutil

import h5py
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from projects import paper_study, require, snakemake, write_project
from statsmodels.stats.anova import AnovaRM

import learnability
from learnability.project.columns import read_result

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report")]

MARKUP = "<script>document.title='run'</script> $x_$ & <b>"
AWKWARD = ['=1+1 "a"', "../../up; touch $HOME {x}"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    inoue, verbs = paper_study("inoue"), paper_study("hsu_griffiths")
    inoue |= {"seeds": 5, "multiverse": [{"testing.reset_context": [False, True]}]}
    inoue["training"]["epochs"] = 800
    verbs |= {"mcmc": {"chains": 2, "iterations": 1000}, "multiverse": [{"hbm.epsilon": [0.001]}]}
    own = {
        "kind": "sequences",
        "title": MARKUP,
        "factor": MARKUP,
        "seeds": 1,
        "patterns": ["=a NA", "007 né"],
        "training": {"epochs": 20},
        "conditions": {AWKWARD[0]: {}, AWKWARD[1]: {"training": {"epochs": 30}}},
    }
    studies = {"inoue": inoue, "hsu_griffiths": verbs, "my study/2": own}
    folder = write_project(tmp_path_factory.mktemp("a project's folder"), studies)
    snakemake(folder, "multiverse")
    return folder


def test_the_anova_is_that_of_statsmodels(project):
    scores, anova = (read_result(project / f"results/inoue/{n}.csv") for n in ("scores", "anova"))
    novel = scores[scores["test"] == "novel"]
    assert len(novel) == 15
    theirs = AnovaRM(novel, "percent", "seed", ["condition"]).fit().anova_table.iloc[0]
    ours = anova.set_index(["test", "method"]).loc["novel", "univariate"]
    assert [ours["f"], ours["p"]] == pytest.approx([theirs["F Value"], theirs["Pr > F"]])
    assert "Shortened run: 800 of 200,000 epochs." in ours["note"]


def test_percentages_follow_from_the_items_at_every_snapshot(project):
    items = pd.read_csv(project / "results/inoue/items_by_epoch.csv.gz").query("test == 'novel'")
    scores = pd.read_csv(project / "results/inoue/scores_by_epoch.csv").query("test == 'novel'")
    assert sorted(set(scores["epoch"])) == [0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 694, 800]
    keys = ["condition", "seed", "epoch"]
    expected = 100 * items.groupby(keys)["exact"].mean()
    assert scores.groupby(keys)["percent"].first().tolist() == pytest.approx(expected.tolist())


def test_the_api_gives_the_workflows_network(project, monkeypatch):
    monkeypatch.chdir(project)
    study = paper_study("inoue")
    settings = {key: study[key] for key in ("lexicon", "patterns", "pause", "network")}
    training = study["training"] | {"epochs": 800}
    network = learnability.train_network(
        **settings, training=training, slots={"X": "X1 X2"}, seed=3
    )
    with h5py.File("results/inoue/networks/2/seed-3.h5") as file:
        assert all((file["weights"][name][()] == w).all() for name, w in network.weights.items())


def test_every_claim_of_the_papers_finds_its_evidence(project):
    claims = read_result(project / "results/claims.csv")
    assert list(claims.columns[:5]) == ["study", "claim", "published", "replicated", "verdict"]
    unchecked = claims["verdict"] == "cannot be checked"
    assert unchecked.tolist() == (claims["kind"] == "unchecked").tolist()
    assert (claims["verdict"] == "misprint").sum() == 3


def test_variants_share_training_and_can_differ_in_verdict(project):
    assert not list(project.glob("results/*/multiverse/**/*.h5"))
    verdicts = read_result(project / "results/hsu_griffiths/multiverse_verdicts.csv")
    rejects = verdicts[verdicts["claim"] == "The HBM rejects V4 in S2"]
    assert rejects["verdict"].tolist() == ["reproduced", "not reproduced"]  # 0.0067 passes 0.001
    curves = read_result(project / "results/inoue/multiverse.csv").query("score == 'luce'")
    assert curves.groupby("reading")["mean"].mean().nunique() == 2


def test_the_default_target_then_keeps_the_report_as_it_is(project):
    assert (
        "write_report"
        not in snakemake(project, "--dry-run").stdout.split("Job stats")[-1].split("total")[0]
    )


def test_awkward_names_stay_text_and_stay_inside_results(project):
    (folder,) = project.glob("results/my_study*")
    assert len(list(folder.glob("networks/*/seed-1.h5"))) == 2
    assert read_result(folder / "scores.csv")["condition"].tolist() == AWKWARD
    assert pd.read_csv(folder / "items.csv")["string"][0] == "'=a NA"
    anova = read_result(folder / "anova.csv")
    assert anova["f"].isna().all() and anova["note"].str.contains("seeds").all()
    assert "different numbers of weight updates" in read_result(folder / "training.csv")["note"][0]


def test_a_bad_config_stops_before_any_job(tmp_path):
    write_project(tmp_path, {"inoue": paper_study("inoue") | {"sedes": 2}})
    done = snakemake(tmp_path, check=False)
    assert done.returncode == 2
    assert "studies.inoue.sedes: there is no such key here. The nearest is 'seeds'" in done.stdout
    assert "Traceback" not in done.stdout and not (tmp_path / "results").exists()


def test_the_workflow_passes_snakemakes_lint(tmp_path):
    write_project(tmp_path, {"inoue": paper_study("inoue")})
    assert "Congratulations" in snakemake(tmp_path, "--lint").stdout


@pytest.fixture
def page(project, tmp_path):
    require("chromium")
    alone = shutil.copy(project / "results/report.html", tmp_path)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page, requests, complaints = browser.new_page(offline=True), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.goto(f"file://{alone}")
        yield page
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        assert complaints == []
        browser.close()


def test_the_page_stands_alone_in_a_browser(project, page):
    assert page.title() == "Learnability report" and page.locator("script").count() == 1
    assert MARKUP in page.locator("h2").all_inner_texts()
    assert page.evaluate("[...document.images].filter(i => i.naturalWidth > 0).length") == 18
    page.click("#unfold")
    text = page.locator("body").inner_text()
    assert "800 epochs of 72 strings" in text and "These verdicts are on this short run" in text
    assert "count 1 distinct, plausible reading." in text and "for the seeds alone" in text
    assert os.fspath(project) not in text and not re.search(r"[−-]0\.0+\b", text)
    for width in (1200, 375):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    means = page.locator("figure.table", has_text="Published percentages").first
    expect(means.locator(".more")).to_be_visible()
    assert means.locator("th").first.inner_text() == "source"


def test_a_study_opens_with_ours_against_published_and_quotes_no_claim(project, page):
    scores = read_result(project / "results/inoue/scores.csv").query("test == 'novel'")
    ours = scores.groupby("condition")[["percent", "trained"]].mean().loc["24"]
    opening = page.locator(".opening").first
    for words in (
        paper_study("inoue")["question"],
        "“A1 X1 B1”",
        f"{ours['percent']:.1f}% (set size: 1, 2, 24), against 12.0%, 21.1% and 79.3%",
        f"and {ours['trained']:.1f}%.",
    ):
        assert words in opening.inner_text()
    assert opening.locator("img").bounding_box()["y"] < 400
    visible = page.locator("body").inner_text()
    assert not [c for c in read_result(project / "results/claims.csv")["claim"] if c in visible]


def test_tables_can_be_searched_and_sorted(project, page):
    page.fill("#search", "v4")
    table = page.locator("figure.table", has_text="Estimates and verdicts")
    assert table.locator("tbody tr:visible").count() == 6
    page.fill("#search", "")
    for _ in range(2):
        table.get_by_role("button", name="estimate").click()
    estimates = read_result(project / "results/hsu_griffiths/grammaticality.csv")["estimate"]
    shown = [float(cell.strip("< ")) for cell in table.locator("td:nth-child(4)").all_inner_texts()]
    assert shown == pytest.approx(sorted(estimates, reverse=True), abs=1e-4)
