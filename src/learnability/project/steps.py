"""The steps that belong to no one feature, and all the steps by name."""

import sys
from typing import Any

from learnability.battery import steps as battery
from learnability.claims import steps as claims
from learnability.claims.replicas import steps as replicas
from learnability.engine.files import Files
from learnability.engine.steps import step, steps_in
from learnability.experiment import steps as experiment
from learnability.inputs.roles import ColumnRole
from learnability.people import exposure_steps, sequence_steps
from learnability.people import steps as people
from learnability.people.fitting import steps as fitting
from learnability.people.planning import power_steps, recovery_steps
from learnability.people.verbs import steps as verb_steps
from learnability.sequences import steps as sequences
from learnability.sequences.report import steps as sequence_figures
from learnability.verbs import steps as verbs


@step(outputs=["columns.csv"], when=lambda study: study.columns)
def list_columns(files: Files, columns: list[ColumnRole]) -> None:
    """Record which column of each table played which role."""
    import pandas as pd

    files.write_table("columns.csv", pd.DataFrame(map(vars, columns)))


@step(
    inputs=[lambda plan: [cohort for study in plan.main for cohort in study.cohorts]],
    shows=["all", "multiverse", "replicas", "power", "recovery"],
    outputs=["report.html", "summary.txt"],
    templates=["report/page.*"],
    whole_project=True,
)
def write_report(files: Files, main: list[Any]) -> None:
    """Put the verdicts, figures, statistics and methods on one page."""
    from learnability.project.page import render_page

    for name, text in zip(("report.html", "summary.txt"), render_page(main, files), strict=True):
        with files.create(name) as file:
            file.write(text.encode())


STEPS = steps_in(
    *(
        sequences,
        sequence_figures,
        verbs,
        people,
        verb_steps,
        sequence_steps,
        exposure_steps,
        fitting,
        power_steps,
        recovery_steps,
    ),
    *(experiment, claims, replicas, battery, sys.modules[__name__]),
)
