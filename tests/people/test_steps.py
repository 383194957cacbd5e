"""The steps on the least that a study can give them: one person, and one condition."""

from pathlib import Path
from types import SimpleNamespace

import pandas as pd
from people_data import CELLS, as_tests, save, session
from projects import AnyFiles

from learnability.engine.storage.tidy import write_tidy
from learnability.people import sequence_steps
from learnability.people.entrants import Entrant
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
    settings = JudgmentSettings(path=str(tmp_path / "t.csv"))
    judgments = read_judgments(settings, tests=as_tests({"only": {"a b": True}}))
    item = {"condition": "only", "seed": 1, "test": "t", "string": "a b", "grammatical": True}
    write_tidy(tmp_path / "items.csv", pd.DataFrame([item]).assign(luce=0.5, two_choice=0.75))
    settled = (
        pd.DataFrame([item]).drop(columns="grammatical").assign(learner="srn", familiarity=0.4)
    )
    write_tidy(tmp_path / "familiarity.csv", settled)
    conditions, entrants = [SimpleNamespace(name="only")], {"srn": Entrant(["srn"], "srn", "")}
    sequence_steps.score_people.function(AnyFiles(tmp_path), judgments, conditions)
    sequence_steps.match_networks.function(AnyFiles(tmp_path), judgments, conditions, "")
    sequence_steps.predict_people.function(AnyFiles(tmp_path), judgments, conditions, entrants, "")
    sequence_steps.draw_predictions.function(AnyFiles(tmp_path), "condition", "")
    assert read_result(tmp_path / "people_ranking.csv")["score"].isna().all()
    sequence_steps.draw_people.function(AnyFiles(tmp_path), "condition", "")
    assert read_result(tmp_path / "people_items.csv")["luce"].tolist() == [0.4]
    means = read_result(tmp_path / "people_conditions.csv")
    assert means[["learners", "source", "mean"]].to_numpy().tolist()[1:] == [
        ["people", "collected", 100],
        ["networks", "simulated", 75],
    ]
    assert "fewer than two" in read_result(tmp_path / "people_anova.csv")["note"][0]
