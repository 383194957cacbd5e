"""The steps on the least that a study can give them: one person, and one condition."""

from pathlib import Path

import pandas as pd
import pytest
from people_data import CELLS, save, session
from projects import AnyFiles

from learnability import run_study
from learnability.engine.storage.tidy import write_tidy
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings
from learnability.people.verbs import steps as verb_steps
from learnability.project.columns import read_result
from learnability.verbs.counts import read_counts

COUNTS = read_counts(Path(__file__).parents[2] / "config/hsu_griffiths/counts.csv")


def test_with_nothing_to_test_the_chi_squares_are_a_header(tmp_path):
    verb_steps.compare_groups.function(AnyFiles(tmp_path), None, [])
    (line,) = (tmp_path / "chi_square.csv").read_text().splitlines()
    assert line.startswith("verb,structure,chi2,df,p,source,")


@pytest.mark.slow
def test_one_person_who_types_nothing_scorable(tmp_path):
    data = save(tmp_path / "data", session("007", "NA", typed=[("V1", "what?")]))
    judgments = read_judgments(JudgmentSettings(path=str(data)), cells=set(CELLS))
    verdicts = pd.DataFrame(CELLS, columns=["verb", "structure"])
    verdicts = verdicts.assign(model="hbm", estimate=0.0, grammatical=False, note="")
    write_tidy(tmp_path / "grammaticality.csv", verdicts)
    files = AnyFiles(tmp_path)
    verb_steps.compare_groups.function(files, judgments, [])
    for step in verb_steps.summarise_judgments, verb_steps.score_productions:
        step.function(files, judgments, COUNTS)
    for step in verb_steps.draw_judgments, verb_steps.draw_productions:
        step.function(files)

    assert read_result(tmp_path / "chi_square.csv")["note"].str.contains("fewer than two").all()
    assert read_result(tmp_path / "people_agreement.csv")["mean"].tolist() == [6 / 11, 1]
    assert read_result(tmp_path / "people_productions.csv")["n"].tolist() == [0, 0, 0]
    assert "1 of 1" in (tmp_path / "figures/people_productions.svg").read_text()


def test_one_person_who_judged_only_a_grammatical_string(tmp_path):
    (tmp_path / "t.csv").write_text("id,string,response\n1,a b,yes\n")
    results = run_study(
        progress=False,
        patterns=["a b"],
        training={"epochs": 1},
        seeds=1,
        controls=False,
        tests={"t": {"ungrammatical": {"patterns": ["b a"]}}},
        judgments={"path": tmp_path / "t.csv"},
    )
    assert results.people_ranking["score"].isna().all()
    settled = results.familiarity.set_index("string")["familiarity"]["a b"]
    assert results.people_items["luce"].tolist() == [settled]
    people, networks = results.people_conditions[["learners", "source", "mean"]].to_numpy()[1:]
    assert people.tolist() == ["people", "collected", 100]
    assert networks.tolist()[:2] == ["networks", "simulated"]
    assert "fewer than two" in results.people_anova["note"][0]
