"""Declaring a step. The declaration makes its Snakemake rule, and says when it must run again.

    @step(inputs=["scores.csv"], outputs=["means.csv"], when=has_networks)
    def average_scores(files: Files, note: str) -> None:
        ...

The parameters after `files` are the settings that the step depends on. Each is the attribute of
that name, of the study or else of its settings. The function gets nothing else, so it cannot
depend on anything that is undeclared.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic_core import to_json

from learnability.engine.files import FIGURE_FORMATS, Files
from learnability.engine.learning.simulation import RESULTS, Cohort, Cost
from learnability.engine.parts import (
    JOINING_SHARE,
    PARTS,
    cohorts_of_part,
    count_parts,
    join_tables,
    repeats_of_part,
)
from learnability.engine.storage.provenance import code_hash, digest
from learnability.engine.study import Plan

PROJECT = "."
"""The folder of a step that is given the whole plan in place of one study."""

Input = str | Callable[[Any], Iterable[Path | Cohort]]


@dataclass(frozen=True)
class Figure:
    """An output that is saved in each format."""

    name: str
    caption: str

    @property
    def files(self) -> list[str]:
        return [f"figures/{self.name}.{kind}" for kind in FIGURE_FORMATS]


@dataclass(frozen=True, eq=False)
class Step:
    """A function that makes files, with what it reads and which studies have it."""

    function: Callable[..., None]
    outputs: Sequence[str | Figure]
    """Names within the study's folder. One that ends in a slash is a folder."""
    inputs: Sequence[Input] = ()
    """Names within the study's folder, or functions from the study to paths or cohorts."""
    when: Callable[[Any], object] = lambda study: True
    """Whether a study has this step."""
    target: str = "all"
    """The named target that asks for it."""
    whole_project: bool = False
    subjects: Callable[[Any], Mapping[str, Any]] | None = None
    """From the plan to what gets a job each, by folder. By default, that is each study."""
    shows: Sequence[str] = ()
    """It also reads all that these targets make. One besides `all` counts only if up to date."""
    templates: Sequence[str] = ()
    """Patterns of the package's files, other than modules, that it reads."""
    cost: Callable[[Any], Cost] | None = None
    """Only for a step that may be too long for a login node."""
    divides: Sequence[str] = ()
    """Its parameters that are lists of cohorts, if it reads only those and writes only tables that
    have rows for each simulation in turn. When it costs much, jobs then share the simulations."""
    repeats: str = ""
    """Or its parameter that lists numbered repeats, if its tables have rows for each in turn."""
    check: Callable[[Any], None] | None = None
    """Raises an InputError, before any job starts, if the step cannot be done."""

    @property
    def name(self) -> str:
        return self.function.__name__

    def subjects_in(self, plan: Plan) -> Mapping[str, Any]:
        """What may have a job of this step, by folder."""
        if self.subjects:
            return self.subjects(plan)
        return {PROJECT: plan} if self.whole_project else plan.studies

    @property
    def figures(self) -> list[Figure]:
        return [output for output in self.outputs if isinstance(output, Figure)]

    @property
    def files(self) -> list[str]:
        plain = [output for output in self.outputs if isinstance(output, str)]
        return plain + [file for figure in self.figures for file in figure.files]


def step(**declaration: Any) -> Callable[[Callable[..., None]], Step]:
    """Declare a function as a step. The arguments are the attributes of `Step`."""
    return lambda function: Step(function, **declaration)


def steps_in(*modules: ModuleType) -> dict[str, Step]:
    found = (value for module in modules for value in vars(module).values())
    return {each.name: each for each in found if isinstance(each, Step)}


@dataclass(frozen=True, eq=False)
class Job:
    """One step, for one study or for the whole plan. A job that has `parts` only joins them."""

    step: Step
    subject: Any
    folder: str
    whole: "Job | None" = None
    """The job of which this is a part."""

    def run(self, files: Files) -> None:
        if not self.parts:
            self.step.function(files, **self.settings)
            return
        for name in self.step.files:
            join_tables(files, name, [RESULTS / part.folder / name for part in self.parts])

    @cached_property
    def parts(self) -> list["Job"]:
        if self.whole or not (self.step.divides or self.step.repeats):
            return []
        repeats = len(self.settings[self.step.repeats]) if self.step.repeats else 0
        numbers = range(1, count_parts(self._undivided_cost, self._divided, repeats) + 1)
        return [replace(self, folder=f"{self.folder}{PARTS}{n}", whole=self) for n in numbers]

    @cached_property
    def cost(self) -> Cost:
        if self.whole:
            cost = self.whole._undivided_cost
            return Cost(cost.seconds / len(self.whole.parts), cost.megabytes)
        if self.parts:
            return Cost(JOINING_SHARE * self._undivided_cost.seconds, 0)
        return self._undivided_cost

    @cached_property
    def settings(self) -> dict[str, Any]:
        if self.whole:
            place = self.whole.parts.index(self) + 1, len(self.whole.parts)
            if name := self.step.repeats:
                own = repeats_of_part(self.whole.settings[name], *place)
                return self.whole.settings | {name: own}
            return self.whole.settings | cohorts_of_part(self.whole._divided, *place)
        names = list(inspect.signature(self.step.function).parameters)[1:]
        study = self.subject
        return {n: getattr(study if hasattr(study, n) else study.settings, n) for n in names}

    @cached_property
    def key(self) -> str:
        # As text, since the order of conditions and test sets matters too.
        return digest([to_json(self.settings).decode(), code_hash(*self.step.templates)])

    @cached_property
    def outputs(self) -> list[Path]:
        return [RESULTS / self.folder / name for name in self.step.files]

    @cached_property
    def tables(self) -> list[Path]:
        """The inputs that other steps make."""
        return [each for each in self._inputs if isinstance(each, Path)]

    @cached_property
    def cohorts(self) -> list[Cohort]:
        return [each for each in self._inputs if isinstance(each, Cohort)]

    @cached_property
    def inputs(self) -> list[Path]:
        return self.tables + [
            simulation.result for cohort in self.cohorts for simulation in cohort.simulations
        ]

    @cached_property
    def _undivided_cost(self) -> Cost:
        return self.step.cost(self.subject) if self.step.cost else Cost(0, 0)

    @property
    def _divided(self) -> dict[str, list[Cohort]]:
        return {name: self.settings[name] for name in self.step.divides}

    @cached_property
    def _inputs(self) -> list[Path | Cohort]:
        if self.whole and self.step.divides:
            read = {each.stem for each in self.whole._declared if isinstance(each, Cohort)}
            return [c for listed in self._divided.values() for c in listed if c.stem in read]
        return [path for part in self.parts for path in part.outputs] or self._declared

    @cached_property
    def _declared(self) -> list[Path | Cohort]:
        found: list[Path | Cohort] = []
        for each in self.step.inputs:
            found += [RESULTS / self.folder / each] if isinstance(each, str) else each(self.subject)
        return found
