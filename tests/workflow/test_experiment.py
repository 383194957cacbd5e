"""From the table of counts, through Chromium, to the figures and the chi-squares."""

from collections import Counter
from statistics import mean

import pandas as pd
import pytest
from participants import Script, browser, open_site, saving, start_session
from projects import paper_study, require, snakemake, write_project

pytestmark = pytest.mark.slow

RESULTS = "results/verbs"
SITE, CORPUS = f"{RESULTS}/experiment", f"{RESULTS}/corpus.csv"
TAUGHT = {("V1", "S1"), ("V1", "S2"), ("V2", "S2"), ("V3", "S1"), ("V4", "S1")}
USUAL = {"V1": "S1", "V2": "S2", "V3": "S1", "V4": "S1"}
# What each person accepts, and the structures that they type.
PEOPLE = {
    "generative": [(TAUGHT - {("V1", "S2")}, USUAL)],
    "discriminative": [
        (TAUGHT | {("V4", "S2")}, USUAL),
        (TAUGHT - {("V1", "S2")} | {("V4", "S2")}, USUAL | {"V4": "S2"}),
    ],
}


def project(folder, **settings):
    study = paper_study("hsu_griffiths") | {"mcmc": {"chains": 2, "iterations": 200}}
    study["experiment"]["slots"] = 4
    return write_project(folder, {"verbs": study | settings})


def take_part(context, site, row, script, data):
    """One whole session, with a reload in training and another in the grammar test."""
    page = open_site(context, site)
    start_session(page, row["slot"], f"P{row['slot']}")
    seen = []
    for screens in (60, 70):
        seen += script.answer(page, screens)
        page.reload()
    with saving(page, data) as rows:
        seen += script.answer(page)
    page.close()
    return seen, rows


def check_session(condition, seen, rows, counts):
    """The file holds what was on the screen, and that is the paper's procedure."""
    tasks = Counter(row["task"] for row in rows)
    sizes = [tasks[task] for task in ("vocabulary", "training", "grammar", "production")]
    assert sizes == [21, 96, 26, 16]
    assert tasks["feedback"] == (96 if condition == "discriminative" else 0)
    assert tasks["question"] == (3 if condition == "generative" else 2)
    assert sum(row["resumed"] for row in rows) == 2
    assert all(row["rt"] >= 0 for row in rows if row["task"] != "feedback")
    training = [row for row in rows if row["task"] == "training"]
    assert tally(pd.DataFrame(training)) == counts
    assert all(row["speech_played"] for row in training)
    screens = [screen for screen in seen if screen["task"] == "training"]
    for row, screen in zip(training, screens, strict=True):
        child = condition == "generative" and not row["grammatical"]
        assert row["speaker"] == ("child" if child else "adult")
        pictured = row["speaker"] if condition == "generative" else None
        assert screen["pictures"] == [row["subject"], row["object"], pictured]
        assert screen["text"] == row["sentence"]


def check_results(results):
    tests = pd.read_csv(results / "chi_square.csv").query("source == 'scripted'")
    chi2 = tests.set_index(["verb", "structure"]).chi2
    assert len(chi2) == 12
    # N (ad - bc)^2 over the four margins: 0 of 1 against 1 of 2, and 0 of 1 against 2 of 2.
    by_hand = {("V1", "S2"): 3 * 1**2 / (1 * 2 * 1 * 2), ("V4", "S2"): 3 * 2**2 / (1 * 2 * 2 * 1)}
    assert chi2.dropna().to_dict() == pytest.approx(by_hand)
    for side, name in enumerate(("judgments", "productions")):
        means = pd.read_csv(results / f"people_{name}.csv")
        assert (len(means), set(means.source)) == (24, {"scripted"})
        for row in means.itertuples():
            chosen = [(accepts, types.items())[side] for accepts, types in PEOPLE[row.condition]]
            assert row.mean == mean((row.verb, row.structure) in cells for cells in chosen)
    assert pd.read_csv(results / "people_unscorable.csv").empty


def tally(trials):
    return Counter(zip(trials.verb, trials.structure, trials.grammatical, strict=True))


def read_table(path):
    table = pd.read_csv(path).melt(["verb", "structure"])
    cells = zip(table.verb, table.structure, table.variable == "grammatical", strict=True)
    return Counter(dict(zip(cells, table.value, strict=True)))


def test_scripted_participants_give_the_statistics_that_their_answers_imply(tmp_path):
    require("chromium", "npm", "espeak-ng")
    folder, data = project(tmp_path / "project"), tmp_path / "project/data"
    snakemake(folder, "experiment", CORPUS)
    site, counts = folder / SITE, read_table(folder / "config/hsu_griffiths/counts.csv")
    sheet, saved = pd.read_csv(site / "assignment.csv"), {}
    with browser(tmp_path / "profile") as context:
        troubles = []
        context.on("weberror", lambda event: troubles.append(event.error))
        context.on("request", lambda r: r.url.startswith("file:") or troubles.append(r.url))
        for condition, people in PEOPLE.items():
            slots = sheet[sheet.condition == condition].to_dict("records")
            for row, person in zip(slots, people, strict=False):
                seen, saved[row["slot"]] = take_part(context, site, row, Script(row, *person), data)
                check_session(condition, seen, saved[row["slot"]], counts)
        lost = data / "verbs-P1-scripted.json"
        original = lost.read_bytes()
        lost.unlink()
        page = open_site(context, site)
        with saving(page, data):
            page.get_by_role("row", name="P1").get_by_role("button", name="Download").click()
        assert lost.read_bytes() == original
    assert not troubles
    corpus = pd.read_csv(folder / CORPUS)
    assert tally(corpus) == counts
    assert list(corpus.sentence) == [r["sentence"] for r in saved[1] if r["task"] == "training"]

    project(folder, judgments={"path": "data"})
    figures = [f"{RESULTS}/figures/people_{name}.svg" for name in ("judgments", "productions")]
    snakemake(folder, f"{RESULTS}/chi_square.csv", *figures)
    check_results(folder / RESULTS)
    assert all("scripted" in (folder / figure).read_text().lower() for figure in figures)


def test_an_edit_rebuilds_the_site_and_spares_a_file_left_in_it(tmp_path):
    require("npm", "espeak-ng")
    (tmp_path / "few.csv").write_text("verb,S1,S2\nV1,2,1\n")
    folder = project(tmp_path, counts="few.csv", reconstructed=None, claims=None)
    snakemake(folder, f"{SITE}/index.html")
    (folder / SITE / "verbs-P1.json").write_text("[]")
    assert "Nothing to be done" in snakemake(folder, f"{SITE}/index.html").stdout
    (folder / "config/hsu_griffiths/texts.md").write_text("# consent\nApproved by our board.\n")
    snakemake(folder, f"{SITE}/index.html")
    assert "Approved by our board." in (folder / SITE / "study.js").read_text()
    assert (folder / SITE / "verbs-P1.json").exists()


def test_a_table_too_large_for_the_scenes_has_a_corpus_but_no_experiment(tmp_path):
    rows = [f"verb{n},DO,{n},1\nverb{n},PO,3,0\n" for n in range(75)]
    (tmp_path / "many.csv").write_text("verb,structure,grammatical,ungrammatical\n" + "".join(rows))
    folder = project(tmp_path, counts="many.csv", reconstructed=None, claims=None)
    refused = snakemake(folder, "experiment", check=False)
    assert refused.returncode
    assert "many.csv: The experiment cannot present" in refused.stdout
    assert "Traceback" not in refused.stdout
    assert not (folder / "results").exists()
    snakemake(folder, CORPUS)
    assert tally(pd.read_csv(folder / CORPUS)) == read_table(folder / "many.csv")
