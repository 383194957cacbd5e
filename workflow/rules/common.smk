import os
import shlex
import sys

from learnability.engine import warm
from learnability.engine.driver import JOB_ENVIRONMENT, resources
from learnability.engine.driver.flow import Flow, refusing
from learnability.engine.driver.internals import Snakemake
from learnability.engine.driver.options import Options
from learnability.engine.driver.terminal import Terminal
from learnability.engine.storage.receipts import PLAN
from learnability.notes import warn
from learnability.project.plan import make_plan
from learnability.project.saved_plan import parse_plan, plan_text
from learnability.project.steps import STEPS

# There is no `configfile:`. make_plan reads config/config.yaml with every value as text, and
# `config` holds only what --config and --configfile add.
with refusing():
    runner = Snakemake(workflow)
    saved_plan = plan_text(make_plan(config)) if runner.is_driver else PLAN.read_bytes()
# The driver too works from the saved plan, so that it and the jobs compute the same keys.
plan = parse_plan(saved_plan)
flow = Flow(plan, STEPS, runner.is_driver, runner.request)
flow.check_paths(sys.argv)
terminal = Terminal(flow, runner)
options = Options(sys.argv[1:])


def literal(text):
    """Braces in a path are not Snakemake's wildcards."""
    return text.replace("{", "{{").replace("}", "}}")


ROOT = WORKFLOW if (WORKFLOW / "envs").is_dir() else WORKFLOW.parent  # the first, in a crate
ENVIRONMENT = literal(str(ROOT / "envs" / "learnability.yaml"))
PYTHON = "python" if runner.uses_conda else sys.executable
SCRIPT = str(WORKFLOW / "scripts" / "job.py")
# A job that was sent to a cluster reads this file again, and must run where it was sent.
os.environ.pop(warm.ADDRESS, None)


def command(arguments):
    variables = [f"{name}={value}" for name, value in JOB_ENVIRONMENT.items()]
    script = literal(shlex.join([PYTHON, "-P", SCRIPT]))
    return " ".join([*variables, script, arguments, "--log {log:q}"])


def log_file(step):
    return f"logs/{step.name}.log" if step.whole_project else "logs/{study}/%s.log" % step.name


def minutes(cost):
    return lambda wildcards, attempt: resources.minutes(cost(wildcards), attempt)


def megabytes(cost):
    return lambda wildcards: resources.megabytes(cost(wildcards))


def outputs(step):
    """A figure's PNG goes into `snakemake --report`, with its caption."""
    folder = "results/" if step.whole_project else "results/{study}/"
    marked = {name: directory(folder + name[:-1]) for name in step.files if name.endswith("/")}
    for figure in step.figures:
        marked[figure.files[-1]] = report(
            folder + figure.files[-1],
            caption=flow.caption(figure, step),
            category="All studies" if step.whole_project else "{study}",
            labels={"figure": figure.name},
        )
    if "claims.csv" in step.files:
        marked["claims.csv"] = report(
            f"{folder}claims.csv",
            caption=str(WORKFLOW / "report" / "claims.rst"),
            category="Claims",
        )
    return [marked.get(name, folder + name) for name in step.files]


def target_files(wildcards):
    target = wildcards.target
    reported = {
        "multiverse": "a study with settings to cross under 'multiverse'",
        "replicas": "a study of sequences with 'replicas'",
        "recovery": "a study of sequences with 'recovery', such as {participants: [20, 80]},",
    }
    needs = reported.get(target, "a study of 'kind: verbs', or one of sequences with 'experiment',")
    files = flow.target_files(target, needs)
    return [*files, "results/report.html"] if target in reported else files
