"""Every step that follows training, and what makes it run again.

A step runs again when its input files, its outputs, or the parts of the study and the code that
are named here have changed.
"""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from pydantic_core import to_jsonable_python

from learnability.jobs.tasks import study_tasks
from learnability.storage.provenance import code_hash, digest
from learnability.study.plan import Plan, Study

ALL_STUDIES = "."
"""Stands for the study of a step that is given the whole plan."""


@dataclass(frozen=True)
class Step:
    module: str
    """The module in jobs/ that has a function of the step's name."""
    uses: str
    """Attributes of the study, with spaces between them. `tasks` is its networks or chains."""
    code: str
    """Patterns of other source files, with spaces between them."""


_SCORING = "analysis/scoring.py analysis/presentation.py"
_FIGURES = "report/style.py"
_PEOPLE = "analysis/people*.py analysis/intervals.py"
_PEOPLE_FIGURES = f"{_FIGURES} report/people_figures.py"
_MULTIVERSE_FIGURES = f"{_FIGURES} report/multiverse_figures.py report/sequence_figures.py"
_READINGS = "readings claims note"
_JUDGING = (
    "analysis/claims/*.py analysis/anova*.py analysis/intervals.py analysis/multiverse.py "
    "analysis/shape.py"
)

STEPS = {
    "score_networks": Step("scoring", "tasks conditions note", _SCORING),
    "project_hidden_states": Step("scoring", "tasks conditions", f"{_SCORING} analysis/hidden.py"),
    "describe_language": Step("sequences", "conditions", "learners/transitions.py"),
    "summarise_scores": Step(
        "sequences",
        "conditions published note",
        "analysis/summaries.py analysis/intervals.py analysis/shape.py",
    ),
    "compare_conditions": Step("statistics", "conditions note", "analysis/anova*.py"),
    "draw_sequences": Step(
        "sequence_figures",
        "conditions settings.factor note",
        f"{_FIGURES} report/sequence_figures.py report/network_figures.py",
    ),
    "gather_chains": Step(
        "verbs",
        "tasks counts.verbs counts.structures note",
        "analysis/posterior.py storage/posterior.py",
    ),
    "judge_grammaticality": Step(
        "verbs",
        "counts settings.hbm.epsilon settings.logistic note",
        "analysis/grammaticality.py learners/logistic.py storage/posterior.py",
    ),
    "draw_verbs": Step("verbs", "note", f"{_FIGURES} report/verb_figures.py storage/posterior.py"),
    "write_corpus": Step(
        "experiment",
        "counts settings.experiment.seed materials.nouns materials.verbs",
        "study/corpus.py study/experiment*.py learners/streams.py",
    ),
    "build_experiment": Step(
        "experiment",
        "counts settings.experiment materials",
        "study/corpus.py study/experiment*.py learners/streams.py experiment/**/*",
    ),
    "gather_sequence_readings": Step("multiverse", f"{_READINGS} conditions published", _JUDGING),
    "gather_verb_readings": Step("multiverse", _READINGS, _JUDGING),
    "draw_sequence_readings": Step(
        "multiverse_figures", "conditions published settings.factor note", _MULTIVERSE_FIGURES
    ),
    "draw_verb_readings": Step("multiverse_figures", "note", _MULTIVERSE_FIGURES),
    "judge_claims": Step("claims", "name claims note", _JUDGING),
    "write_report": Step(
        "report", "name settings readings tasks", "report/page/* report/people*.py"
    ),
    "list_people": Step("people", "judgments", ""),
    "compare_groups": Step(
        "people", "judgments reconstructed", "analysis/chi_square.py learners/streams.py"
    ),
    "summarise_judgments": Step("people", "judgments counts", _PEOPLE),
    "score_productions": Step("people", "judgments counts", f"{_PEOPLE} analysis/production.py"),
    "score_people": Step(
        "people_sequences",
        "judgments conditions note",
        f"{_PEOPLE} jobs/people.py analysis/anova*.py analysis/scoring.py",
    ),
    "draw_judgments": Step("people_figures", "note", _PEOPLE_FIGURES),
    "draw_productions": Step("people_figures", "", _PEOPLE_FIGURES),
    "draw_people": Step("people_figures", "settings.factor note", _PEOPLE_FIGURES),
    "simulate_experiments": Step(
        "power",
        "counts settings.power",
        "jobs/people.py analysis/power.py analysis/chi_square.py learners/streams.py",
    ),
    "draw_power": Step("power", "", _PEOPLE_FIGURES),
}


def step_key(name: str, plan: Plan, folder: str) -> str:
    step = STEPS[name]
    studies = plan.main if folder == ALL_STUDIES else [plan.studies[folder]]
    used = [[_part(study, part) for part in step.uses.split()] for study in studies]
    code = code_hash(f"jobs/{step.module}.py", "storage/tidy.py", *step.code.split())
    # As text, since the order of conditions and test sets matters too.
    return digest([repr(to_jsonable_python(used)), code])


def _part(study: Study, name: str) -> Any:
    if name == "tasks":
        return [task.key for task in study_tasks(study)]
    return attrgetter(name)(study)
