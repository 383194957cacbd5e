"""A study's trace, against counts by hand, and with phases, controls, pauses and tests."""

import math
from collections import Counter
from itertools import pairwise

import pandas as pd
import pytest
import yaml
from projects import ROOT, run_here

from learnability import run_study
from learnability.errors import InputError
from learnability.sequences.simulate import simulate_trace
from learnability.sequences.stimuli import Stimuli

CYCLE = [
    [a, b, b, *((0.8, "regular") if a + b in "abcda" else (0.1, "irregular"))]
    for a in "abcd"
    for b in "abcd"
    if a != b
]
LEARNERS = {
    "bigram": {"model": "ngram", "smoothing": 1},
    "srn": {"error": "cross_entropy", "weight_limit": 1},
    "rescorla_wagner": {"rate": 0.05},
    "parser": {},
    "backward": {"model": "ngram", "direction": "backward"},
}
STUDY = {
    "process": {"transitions": CYCLE, "words": 200},
    "phases": [{}, {"process": {"words": 110}, "training": {"epochs": 2}}],
    "learners": LEARNERS,
    "trace": True,
    "controls": True,
    "seeds": 3,
}


@pytest.fixture(scope="module")
def results():
    return run_study(**STUDY, progress=False)


def test_a_bigrams_surprisal_is_that_of_counts_by_hand(results):
    columns = ["learner", "condition", "seed", "participant", "trial", "word", "surprisal"]
    assert list(results.trace.columns[:7]) == columns
    rows = results.trace.query("learner == 'bigram' and seed == 2 and phase == 1")
    assert rows["trial"].tolist() == [*range(1, 201)]
    pairs, firsts, expected = Counter(), Counter(), [2.0]
    for before, word in pairwise(rows["word"]):
        expected.append(-math.log2((pairs[before, word] + 1) / (firsts[before] + 4)))
        pairs[before, word] += 1
        firsts[before] += 1
    assert rows["surprisal"].tolist() == pytest.approx(expected)


def test_all_learners_of_a_seed_hear_one_walk_and_each_word_has_its_label(results):
    words = results.trace.groupby(["seed", "learner"])["word"].agg("".join)
    assert words.groupby("seed").nunique().tolist() == [1, 1, 1] and words.nunique() == 3
    rows = results.trace.query("learner == 'srn' and seed == 3")
    assert rows["phase"].tolist() == [1] * 200 + [2] * 220
    within = rows.assign(pair=rows["word"].shift() + rows["word"]).query(
        "trial not in (1, 201, 311)"
    )
    assert (within["label"] == "regular").tolist() == [pair in "abcda" for pair in within["pair"]]


def test_means_are_those_of_the_trace_and_the_scrambled_control_fails(results):
    by = ["learner", "phase", "label"]
    means = results.trace_means.query("n > 0").set_index(by)
    own = results.trace.groupby([*by, "seed"])["surprisal"].mean().groupby(by).mean()
    assert means.loc[own.index, "mean"].tolist() == pytest.approx(own.tolist())
    for learner in ("bigram", "srn", "rescorla_wagner"):
        every, regular, other = (
            means.loc[learner, 2, x] for x in ("(all)", "regular", "irregular")
        )
        assert regular["mean"] < every["mean"] < every["chance"] == 2 < other["mean"]
        assert every["scrambled"] > 1.95
    first = results.trace_curves.query("learner == 'srn' and label == '(all)'").iloc[0]
    early = results.trace.query("learner == 'srn' and trial <= 50")["surprisal"].mean()
    assert (first["last_trial"], first["mean"]) == (50, pytest.approx(early))


def test_a_learner_without_a_trace_is_not_applicable_and_no_test_is_needed(results):
    absent = results.trace_means.query("n == 0")
    assert absent["learner"].tolist() == ["parser", "backward"]
    assert absent["note"].str.startswith("Not applicable").all()
    assert "learner_scores" not in results.tables
    assert set(results.figures) == {"trace", "process"}


def test_simulate_gives_a_studys_trace(results, config):
    study = config(yaml.safe_dump({"studies": {"s": STUDY | {"kind": "sequences"}}})).main[0]
    stimuli = Stimuli.of(study.conditions[0], False)
    for model in "srn", "rescorla_wagner":
        rows = results.trace[(results.trace["learner"] == model) & (results.trace["seed"] == 2)]
        trace = simulate_trace(stimuli, model, LEARNERS[model], 2, 2)
        assert trace.surprisal.tolist() == rows["surprisal"].tolist()
    assert simulate_trace(stimuli, "parser", {}, 2, 2) is None


def test_a_trace_changes_no_test_and_counts_no_pause():
    study = {
        "patterns": ["a b", "a c"],
        "pause": "#",
        "learners": ["srn", "ngram"],
        "training": {"epochs": 3, "order": "as_listed"},
        "tests": {"t": {"pairs": [["a b", "b a"]]}},
        "seeds": 1,
        "controls": False,
        "progress": False,
    }
    traced, plain = run_study(**study, trace=True), run_study(**study)
    pd.testing.assert_frame_equal(traced.answers, plain.answers)
    assert "".join(traced.trace["word"]) == "abac" * 6
    ngram, chance = traced.trace.query("learner == 'ngram'")["surprisal"], math.log2(3)
    assert ngram.tolist()[:6] == pytest.approx([chance, chance, chance, math.inf, chance, 1])
    assert traced.trace.loc[0, "surprisal"] == pytest.approx(chance)
    assert "needs 'smoothing'" in traced.trace_means.set_index("learner").loc["ngram", "note"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"training": {"epochs": 10**7}}, "a trace of 40,000,000 words is over the limit"),
        ({"training": {"reset_context": True}}, "only at a pause"),
        ({"conditions": {"a": {"trace": False}}}, "for the study"),
        ({"multiverse": {"training.rate": [0.1, 0.2]}}, "give 'tests' too"),
    ],
)
def test_what_cannot_be_traced_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        run_study(patterns=["a b", "c d"], trace=True, progress=False, **settings)


@pytest.mark.slow
def test_the_report_of_studies_with_a_process_or_a_trace(config, tmp_path):
    base = {"kind": "sequences", "process": STUDY["process"], "seeds": 2}
    studies = {
        "traced": STUDY | {"kind": "sequences", "conditions": {"א": {}, "ב": {}}},
        "none": base | {"trace": True, "learners": "parser"},
        "tested": base | {"trace": True, "learners": "ngram", "tests": {"t": {"foils": "changed"}}},
        "plain": base,
    }
    config(yaml.safe_dump({"studies": studies}))
    run_here("all")
    page = (tmp_path / "results/report.html").read_text()
    assert "a random walk of 110 words on a graph of 4 states" in page
    assert "parser not applicable" in page and "figures/process.png" in page


def test_the_manuals_process():
    page = (ROOT / "docs/languages.md").read_text().partition("## Processes")[2]
    study = yaml.safe_load(page.split("```")[1].removeprefix("yaml"))
    means = run_study(**study, progress=False).trace_means.set_index(["learner", "label"])["mean"]
    assert means["bigram", "certain"] < 1 < means["bigram", "chance"]
