"""Why a run has work to do, in words."""

from collections import Counter
from collections.abc import Iterable

from learnability.engine.graph import Graph
from learnability.engine.learning.simulation import Simulation
from learnability.engine.steps import PROJECT, Job
from learnability.engine.storage.hdf5 import read_attributes
from learnability.engine.storage.provenance import module_hash
from learnability.engine.storage.receipts import read_receipt
from learnability.errors import InputError
from learnability.notes import counted

_ASKED = "asked for again"
MOST_LINES = 20


def explain(graph: Graph, simulations: Iterable[Simulation], jobs: Iterable[Job]) -> list[str]:
    """A line for each study and reason."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for simulation in simulations:
        counts[
            simulation.name.partition("/")[0], "simulation", of_simulation(graph, simulation)
        ] += 1
    for job in jobs:
        study = "All studies" if job.folder == PROJECT else job.folder.partition("/")[0]
        counts[study, "step", of_step(graph, job)] += 1
    if len(counts) > MOST_LINES:
        whole: Counter[tuple[str, str, str]] = Counter()
        for (_, what, why), count in counts.items():
            whole["All studies", what, why] += count
        counts = whole
    return [f"{study}: {counted(n, what)}, {why}." for (study, what, why), n in counts.items()]


def of_simulation(graph: Graph, simulation: Simulation) -> str:
    if graph.is_done(simulation):
        return _ASKED
    if not simulation.result.exists():
        return (
            "carried on from a checkpoint"
            if any(simulation.checkpoints.folder.glob("*.h5"))
            else "new"
        )
    try:
        before = read_attributes(simulation.result)
    except InputError:
        return "because the result is damaged"
    recipe = simulation.recipe
    if before.get("inputs_hash") != recipe.inputs_hash:
        return "because the language, a test set or another input changed"
    if before.get("settings") != recipe.settings:
        return "because the learner's settings changed"
    if before.get("version", before.get("code_hash")) != recipe.version:
        return "because the learner's code changed"
    return (
        "because the length of training changed"
        if before.get("key") != simulation.key
        else "because the result is damaged"
    )


def of_step(graph: Graph, job: Job) -> str:
    receipt = read_receipt(job.step.name, job.folder)
    if receipt is None:
        return "new"
    if graph.receipt(job):
        return _ASKED
    if any(module_hash(name) != known for name, known in receipt.code.items()):
        return "because learnability's code changed"
    if receipt.key != job.key:
        return "because settings or tables in the config changed"
    if any(graph.hash(path) != known for path, known in receipt.outputs.items()):
        return "because a result was edited or removed"
    return "because an earlier result changed"
