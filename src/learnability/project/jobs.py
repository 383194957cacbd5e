"""What a step's job does: find its study in the saved plan, and run the step."""

from contextlib import ExitStack

from learnability.engine.compiled import shared_cache
from learnability.engine.graph import Graph
from learnability.engine.parts import PARTS
from learnability.engine.record import write_crate
from learnability.engine.running import run_job
from learnability.engine.steps import PROJECT, Job
from learnability.project.columns import TEXT_COLUMNS
from learnability.project.saved_plan import read_plan, read_study
from learnability.project.steps import STEPS


def run_step(name: str, folder: str, started: float) -> None:
    """`started` is when the process began to load the package."""
    if folder == PROJECT:
        graph = Graph(read_plan(), STEPS)
        if name == "write_crate":
            write_crate(graph)
        else:
            job = graph.jobs[name, folder]
            run_job(job, graph.shown(job), started, TEXT_COLUMNS)
        return
    step, (folder, _, part) = STEPS[name], folder.partition(PARTS)
    subject = step.subjects(read_plan())[folder] if step.subjects else read_study(folder)
    job = Job(step, subject, folder)
    job = job.parts[int(part) - 1] if part else job
    with ExitStack() as stack:
        if job.step.cost:  # only a long step can run learners' compiled code
            stack.callback(stack.enter_context(shared_cache("steps")))
        run_job(job, [], started, TEXT_COLUMNS)
