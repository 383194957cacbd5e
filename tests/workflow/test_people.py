"""From participants' files to tables, figures and the report, for both kinds of study."""

import math

import pytest
from people_data import save, session
from projects import paper_study, snakemake, write_project
from scipy.stats import norm

from learnability.people.captions import FIGURES, TABLES
from learnability.project.columns import read_result

V4_S2 = {"generative": [0] * 9 + [0.25, 0.5], "discriminative": [1] * 6 + [0.75] + [0] * 4}
FORMULA = '=HYPERLINK("<script>")'
SEQUENCES = {
    "kind": "sequences",
    "seeds": 2,
    "patterns": ["a X b", "c X d"],
    "pause": "pause",
    "factor": "set size",
    "conditions": {"6": {"slots": {"X": "x1..x6"}}, "24": {"slots": {"X": "x1..x24"}}},
    "training": {"epochs": 200},
    "tests": {"frames": {"position": 3, "ungrammatical": {"patterns": ["a X d", "c X b"]}}},
    "judgments": {
        "path": "strings.csv",
        "columns": {"response": "key"},
        "responses": {"grammatical": "f", "ungrammatical": "j"},
        "source": "simulated",
    },
}


def write_strings(path):
    """Person n accepts all 6 good strings, and n of the 6 bad ones (one more at set size 6)."""
    lines = ["subject,group,stimulus,key"]
    for size, n in [(size, n) for size in (6, 24) for n in range(3)]:
        pairs = [(f"{a} x{x}", ends) for a, ends in (("a", "bd"), ("c", "db")) for x in (1, 2, 3)]
        for index, (start, (good, bad)) in enumerate(pairs):
            fooled = index < n + (size == 6)
            lines.append(f"{size}-{n},{size},{start} {good},f")
            lines.append(f"{size}-{n},{size},{start} {bad},{'f' if fooled else 'j'}")
    path.write_text("\n".join(lines))


pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("people")]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    for condition, shares in V4_S2.items():
        for number, share in enumerate(shares):
            usual = [(verb, "Blergen  nrog nagid.") for verb in ("V1", "V3", "V4", "V4")]
            last = "blergen nagid norg" if share == 1 else "blergen norg nagid"
            typed = [*usual, ("V2", "blergennagid norg"), ("V4", last), ("V2", FORMULA)]
            name = f"{condition[0]}{number}"
            save(folder / "data", session(name, condition, {("V4", "S2"): share}, typed))
    save(folder / "data", session("early", "generative", complete=False))
    write_strings(folder / "strings.csv")
    verbs = paper_study("hsu_griffiths") | {
        "mcmc": {"chains": 1, "iterations": 300},
        "judgments": {"path": "data"},
        "power": {"simulations": 100, "group_sizes": [5, 11, 20]},
    }
    write_project(folder, {"verbs": verbs, "strings": SEQUENCES})
    snakemake(folder, "all", "power")
    return folder / "results"


def test_the_chi_squares_that_the_answers_imply(results):
    tests = read_result(results / "verbs/chi_square.csv").set_index(["source", "verb", "structure"])
    assert tests["chi2"]["reconstructed"].round(2).tolist() == [4.16, 3.47, 7.28]
    assert "Circular" in tests["note"]["reconstructed", "V4", "S2"]
    crucial = tests.loc["scripted", "V4", "S2"]
    assert crucial["chi2"] == pytest.approx(22 * (6 * 11) ** 2 / (11 * 11 * 7.5 * 14.5))
    assert (crucial["n"], crucial["permutations"]) == (22, "exact")
    assert math.isnan(tests["chi2"]["scripted", "V1", "S1"])
    people = read_result(results / "verbs/people_participants.csv").set_index("participant")
    assert people["left_out"][~people["included"]].to_dict() == {
        "early": "did not finish the experiment"
    }


def test_models_against_people(results):
    table = read_result(results / "verbs/people_agreement.csv")
    unseen = table[table["sentences"] == "never shown"].set_index(["condition", "model"])["mean"]
    assert unseen["generative", "hbm"] == pytest.approx(1 - 0.75 / 11)
    assert unseen["discriminative", "logistic"] == pytest.approx(6.75 / 11)
    assert set(table["mean"][table["sentences"] != "never shown"]) == {1}


def test_typed_sentences_are_scored_or_listed_as_text(results):
    means = read_result(results / "verbs/people_productions.csv")
    means = means.set_index(["condition", "verb", "structure"])
    assert means["mean"]["discriminative", "V4", "S2"] == pytest.approx(6 / 3 / 11)
    assert means.loc["generative", "V2", "S2"][["typed", "unscorable", "mean"]].tolist() == [
        22,
        11,
        1,
    ]
    listed = results / "verbs/people_unscorable.csv"
    assert read_result(listed)["sentence"].tolist() == [FORMULA] * 22
    assert "'=HYPERLINK" in listed.read_text()
    page = (results / "report.html").read_text()
    assert "HYPERLINK" in page
    assert FORMULA not in page


def test_people_and_networks_on_the_same_strings(results):
    scores = read_result(results / "strings/people_scores.csv").set_index("participant")
    assert scores["d_prime"]["24-1"] == pytest.approx(norm.ppf(6.5 / 7) - norm.ppf(1.5 / 7))
    means = read_result(results / "strings/people_conditions.csv")
    means = means[means["test"] == "frames"].set_index(["measure", "condition"])
    assert means.loc["accuracy", "6"][["n", "mean"]].tolist() == [3, pytest.approx(1000 / 12)]
    items = read_result(results / "strings/items.csv")
    judged = items[items["string"].str.contains("x[123] ") & (items["condition"] == "24")]
    expected = 100 * judged["two_choice"][judged["grammatical"]].mean()
    assert means.loc["two_choice", "24"][["n", "mean"]].tolist() == [2, pytest.approx(expected)]
    assert len(read_result(results / "strings/people_items.csv")) == 24
    assert read_result(results / "strings/people_anova.csv")["f"][0] == pytest.approx(1.5)


def test_every_table_and_figure_has_a_caption_and_says_that_these_are_not_people(results):
    tables = [*results.glob("*/people_*.csv"), results / "verbs/power.csv"]
    figures = [*results.glob("*/figures/people_*.svg"), results / "verbs/figures/power.svg"]
    over_time = {"people_curves", "people_exclusions", "people_phases", "people_change"}
    assert {path.stem for path in tables} == {*TABLES, "people_trials"} - over_time
    assert {path.stem for path in figures} == set(FIGURES) - over_time
    for path in tables:
        assert set(read_result(path)["source"]) in ({"scripted"}, {"simulated"}), path
    for path in figures:
        assert "participants, not people" in path.read_text(), path
