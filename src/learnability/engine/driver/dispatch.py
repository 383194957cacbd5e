"""Which simulations get a job of their own, and which share one."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from learnability.engine.graph import Graph
from learnability.engine.learning.batches import Batch, divide, is_short
from learnability.engine.learning.simulation import Cohort

Group = tuple[str, str]
"""A study's folder, and one of its models."""


class Dispatch:
    """Turns the simulations that steps need into jobs, with short ones in batches."""

    def __init__(self, graph: Graph, cores: int, asked: Collection[Path], batching: bool) -> None:
        """A simulation whose path is in `asked` gets its own job, as all do without `batching`."""
        self.graph, self.cores, self.asked, self.batching = graph, cores, set(asked), batching
        self.batches: dict[str, Batch] = {}
        """Those that have been needed so far, by name."""
        self._divided: dict[Group, dict[str, Batch]] = {}

    def needs(self, cohort: Cohort) -> list[Path]:
        """What Snakemake must make before a step can read this cohort's results.

        A short simulation that is done needs nothing, so planning does not grow with them.
        """
        if not (self.batching and is_short(cohort)):
            return [simulation.result for simulation in cohort.simulations]
        batch_of, paths = self._divide(self._owners[cohort.stem]), []
        for simulation in cohort.simulations:
            if simulation.result in self.asked:
                paths.append(simulation.result)
            elif batch := batch_of.get(simulation.name):
                self.batches[batch.name] = batch
                paths.append(batch.receipt)
        return paths

    @cached_property
    def _owners(self) -> dict[str, Group]:
        """Variants may share a cohort. It is batched with the first study that has it."""
        owners: dict[str, Group] = {}
        for study in self.graph.plan.studies.values():
            for cohort in study.all_cohorts:
                owners.setdefault(cohort.stem, (study.folder, cohort.code))
        return owners

    def _divide(self, group: Group) -> dict[str, Batch]:
        """The batch of each of a group's short simulations that is still to do."""
        if group not in self._divided:
            study = self.graph.plan.studies[group[0]]
            stems = (c.stem for c in study.all_cohorts if self._owners[c.stem] == group)
            costs = [
                (simulation, cohort.cost)
                for cohort in filter(is_short, map(self.graph.cohorts.__getitem__, stems))
                for simulation in cohort.simulations
                if simulation.result not in self.asked and not self.graph.is_done(simulation)
            ]
            batches = divide(costs, self.cores)
            self._divided[group] = {
                simulation.name: batch for batch in batches for simulation in batch.simulations
            }
        return self._divided[group]
