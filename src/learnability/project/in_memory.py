"""A study that is run in the calling process, by the workflow's own steps. No file is written."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from tqdm.auto import tqdm

from learnability.engine.graph import Graph
from learnability.engine.learning.simulation import RESULTS, Simulation
from learnability.engine.running import in_order, run_in_memory
from learnability.engine.steps import Job
from learnability.engine.study import Plan
from learnability.errors import suggest
from learnability.project.columns import TEXT_COLUMNS, read_result
from learnability.project.steps import STEPS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FOLDER = "study"
_LAYOUT = "{l_bar}{bar}| {elapsed}, {remaining} left"


class StudyResults:
    """Each table is an attribute, named as its file: `.familiarity` for familiarity.csv."""

    def __init__(self, contents: dict[Path, Any], drawing: list[Job]) -> None:
        self._contents, self._drawing = contents, drawing
        own = (path for path in contents if path.parent in (RESULTS, RESULTS / FOLDER))
        self._tables = {p.name.partition(".")[0]: p for p in own if ".csv" in p.suffixes}

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return sorted(self._tables)

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        """Matplotlib figures by name. They are drawn when they are first asked for."""
        compute([], self._drawing, "", False, self._contents)
        folder = RESULTS / FOLDER / "figures"
        return {path.stem: each for path, each in self._contents.items() if path.parent == folder}

    def __getattr__(self, name: str) -> pd.DataFrame:
        tables = vars(self).get("_tables", {})
        if name not in tables:
            alike = [each for each in tables if name in each]
            raise AttributeError(
                f"This study has no table '{name}'. {suggest(name, alike or tables)}"
            )
        content = self._contents[tables[name]]
        unpacked = gzip.decompress(content) if tables[name].suffix == ".gz" else content
        vars(self)[name] = read_result(io.BytesIO(unpacked))
        return vars(self)[name]

    def __dir__(self) -> list[str]:
        return ["figures", "tables", *self._tables]

    def __repr__(self) -> str:
        return f"A study's results, with .figures and these tables: {', '.join(self.tables)}."


def run_plan(plan: Plan, label: str, progress: bool, only: str = "") -> StudyResults:
    """All but the report, with any multiverse, replicas or recovery. Or `only` one step."""
    steps = {
        name: replace(step, divides=(), repeats="")
        for name, step in STEPS.items()
        if not step.shows
    }
    graph = Graph(plan, steps)
    wanted = [
        job
        for name in ("all", "multiverse", "replicas", "recovery")
        for job in graph.of_target(name)
    ]
    simulations, jobs = in_order(graph, [graph.jobs[only, FOLDER]] if only else wanted)
    drawing = [job for job in jobs if len(job.step.figures) == len(job.step.outputs)]
    now = [job for job in jobs if job not in drawing]
    return StudyResults(compute(simulations, now, label, progress, {}), drawing)


def compute(
    simulations: list[Simulation],
    jobs: list[Job],
    label: str,
    progress: bool,
    contents: dict[Path, Any],
) -> dict[Path, Any]:
    """Add what each file would hold to `contents`."""
    with (
        _figure_style(any(job.step.figures for job in jobs)),
        tqdm(total=1000, desc=label, bar_format=_LAYOUT, disable=not progress) as bar,
    ):
        for done in run_in_memory(simulations, jobs, TEXT_COLUMNS, contents):
            bar.update(int(1000 * done / (len(simulations) + len(jobs))) - bar.n)
    return contents


@contextmanager
def _figure_style(drawing: bool) -> Iterator[None]:
    """The notebook's own Matplotlib settings are put back afterwards."""
    if not drawing:
        yield
        return
    import matplotlib as mpl

    with mpl.rc_context():
        from learnability.report.style import STYLE

        mpl.rcParams.update(STYLE)
        yield
