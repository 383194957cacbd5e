"""The report's numbers, labels, fonts and sentences, without a run."""

import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from projects import AnyFiles

from learnability.claims.section import main_results, shapes
from learnability.claims.verdict import INCONCLUSIVE, NOT_REPRODUCED, REPRODUCED, UNCHECKED
from learnability.engine.storage import provenance
from learnability.report import fonts, style
from learnability.report.blocks import Results, folded, heading, paragraph, table
from learnability.report.labels import RIGHT_TO_LEFT, distinct, short, width
from learnability.sequences.report.network_figures import outlying
from learnability.sequences.report.opening_section import answer, changes


def cells(frame, **options):
    return {column.name: column.cells for column in table(pd.DataFrame(frame), "", **options).data}


def test_percentages_share_their_decimals_and_keep_within_bounds():
    frame = {"mean": [100, 0], "sd": [0.5, 0], "low": [99.1, -0.01], "high": [100.14, 0.2]}
    assert cells(frame | {"replicas": [12, 12]}, percent=True) == {
        "mean": ["100.0", "0.0"],
        "sd": ["0.5", "0.0"],
        "low": ["99.1", "0.0"],
        "high": ["100.0", "0.2"],
        "replicas": ["12", "12"],
    }
    pair = cells({"difference": [-0.01], "low": [-3], "high": [3], "p": [0]}, percent=True)
    assert list(pair.values()) == [["0.0"], ["−3.0"], ["3.0"], ["< 0.001"]]


def test_a_long_table_keeps_every_row():
    verbs = [f"verb {n}" for n in range(500)]
    assert cells({"verb": verbs})["verb"] == verbs


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.text("ab語", max_size=40), max_size=8), st.integers(8, 24))
def test_different_names_get_different_labels(middles, length):
    names = [f"a long shared start {middle} and a long shared end" for middle in middles]
    labels = distinct(names, length)
    assert len(set(labels)) == len(set(names)) == len(set(zip(names, labels, strict=True)))
    assert all(width(label) <= 2 * length + 3 for label in labels)


def test_a_label_keeps_the_part_that_differs():
    names = [f"a long shared start, {word}, and a long shared end" for word in ("high", "low")]
    first, second = distinct(names)
    assert "high" in first and "low" in second


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("installed", [True, False])
def test_an_installed_font_supplies_a_letter_or_the_figure_says_so(
    tmp_path, monkeypatch, installed
):
    """Matplotlib's STIX font stands in for the system's: it has a script g, and DejaVu Sans not."""
    found = [str(fonts.font_manager.findfont("STIXGeneral"))] if installed else []
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", lambda: found)
    monkeypatch.setattr(fonts, "_installed", fonts._installed.__wrapped__)
    monkeypatch.chdir(tmp_path)
    figure = style.new_figure(1, 1)
    figure.subplots().set_xticks([0], ["ℊ"])
    files = AnyFiles(tmp_path / "results/study")
    style.save(files, "name", figure)
    assert Results(files, "study").figure("name", "", "").data.lacks_font != installed


def test_a_change_is_named_only_if_it_survives_the_correction():
    pairs = pd.DataFrame(
        [("1", "2", 9, 0.01), ("2", "24", -25, 0.053), ("1", "24", -16, np.nan)],
        columns=["a", "b", "difference", "p_bonferroni"],
    )
    assert changes(pairs, ["1", "2", "24"]).endswith(
        "falls from 1 to 2; it shows no reliable change from 2 to 24."
    )


def test_several_learners_get_a_sentence_that_answers_the_question():
    lows = {"srn": [40, 60], "ngram": [50, 50], "parser": [70, 90], "tracx": [55, 56]}
    means = pd.DataFrame([(name, low) for name in lows for low in lows[name]])
    means = means.set_axis(["learner", "low"], axis=1).assign(score="discrimination")
    means["condition"] = ["1", "2"] * len(lows)
    pairs = pd.DataFrame({"learner": lows.keys(), "p_bonferroni": [0.01, np.nan, 0.01, 0.5]})
    pairs = pairs.assign(a="1", b="2", difference=-9, score="discrimination")
    assert answer(means, pairs, ["1", "2"]).split(". ") == [
        "For srn, the score is reliably above chance in 1 of 2 conditions (2)",
        "For ngram, the score is not reliably above chance in any condition",
        "For parser and tracx, the score is reliably above chance in every condition",
        "For srn and parser, the score rises from 1 to 2",
        "For ngram, the score cannot be tested for a change between conditions, which needs runs "
        "that vary",
        "For tracx, the score shows no reliable change from 1 to 2.",
    ]


@pytest.mark.parametrize(
    ("verdicts", "outcome"),
    [
        ([REPRODUCED, REPRODUCED], "replicated."),
        ([REPRODUCED, INCONCLUSIVE], "was neither replicated nor ruled out."),
        ([UNCHECKED, NOT_REPRODUCED], "did not replicate under our default reading."),
        ([REPRODUCED, UNCHECKED], "cannot be checked."),
    ],
)
def test_a_main_result_replicates_only_if_all_its_claims_do(verdicts, outcome):
    claims = [SimpleNamespace(main=name) for name in ("the rise", "the rise", "")]
    judged = pd.DataFrame({"verdict": [*verdicts, NOT_REPRODUCED]})
    (block,) = main_results(claims, judged, is_shortened=False)
    assert block.text == f"The paper's main result, the rise, {outcome}"
    assert "no test of the paper" in main_results(claims, judged, is_shortened=True)[0].text


def test_an_empty_table_is_left_out_and_so_is_its_fold():
    empty = table(pd.DataFrame({"mean": []}), "Nothing")
    (fold,) = folded([heading("Empty"), empty, heading("Kept"), paragraph("Text."), empty])
    assert (fold.title, fold.data) == ("Kept", [paragraph("Text.")])


def test_a_label_with_a_hebrew_name_keeps_its_order():
    """Each letter is told by its height."""
    from matplotlib.textpath import TextPath

    def heights(text):
        shapes = TextPath((0, 0), text, size=100).to_polygons()
        return [round(np.ptp(each[:, 1])) for each in sorted(shapes, key=lambda s: s[:, 0].min())]

    in_order = [height for letter in "י-ל-1" for height in heights(letter)]
    assert heights(f"{short('י')}-{short('ל')}-1") == in_order != heights("י-ל-1")


@pytest.mark.parametrize("name", ["ארוך (24 מילים)", "עם 24 מילים", "תנאי ארוך…לם סוף"])
def test_a_hebrew_name_with_numbers_or_brackets_is_kept_whole(name):
    assert RIGHT_TO_LEFT.findall(f"from {name} to אב (12), גד") == [name, "אב", "גד"]


def test_the_opening_counts_each_counted_reading_by_its_last_shape():
    rows = [(1, 5, "U"), (1, 9, "fall"), (2, 5, "fall"), (3, 9, "rise"), (4, 9, "U")]
    rows = pd.DataFrame(rows, columns=["reading", "epoch", "full_shape"])
    rows = rows.assign(counted=rows["reading"] < 4, test="verb", score="luce", learner="tracx")
    results = SimpleNamespace(has=lambda name: True, read=lambda name: rows)
    condition = SimpleNamespace(tests={"verb": SimpleNamespace(score="luce")})
    (sentence,) = shapes(results, [condition, condition])
    assert sentence.text.startswith("Over 3 counted readings, the shape that tracx ends with")
    assert sentence.text.endswith("'verb' is: fall in 2 and rise in 1.")
    assert shapes(results, [condition]) == []


def test_a_stray_state_is_an_outlier_and_a_small_cluster_is_not():
    bulk = [("test", "a", x, x) for x in np.linspace(0, 1, 100)]
    points = pd.DataFrame([*bulk, ("test", "a", 9, 0)], columns=["strings", "word", "x", "y"])
    assert outlying(points).tolist() == [False] * 100 + [True]
    points.loc[100, "word"] = "b"
    assert not outlying(points).any()


def test_a_package_installed_from_git_keeps_its_commit(tmp_path, monkeypatch):
    monkeypatch.setattr(provenance, "PACKAGE", tmp_path / "site-packages/learnability")
    note = tmp_path / "site-packages/learnability-1.0.dist-info/direct_url.json"
    note.parent.mkdir(parents=True)
    note.write_text(json.dumps({"url": "file:///a", "dir_info": {}}))
    assert provenance.git_state()["git_commit"] == ""
    note.write_text(json.dumps({"url": "file:///a", "vcs_info": {"vcs": "git", "commit_id": "5a"}}))
    assert provenance.git_state()["git_commit"] == "5a"
