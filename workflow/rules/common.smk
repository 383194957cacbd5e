import os
import shlex
import sys

from learnability.engine import warm
from learnability.engine.driver import resources
from learnability.engine.driver.flow import Flow, Request, refusing
from learnability.engine.driver.terminal import Terminal
from learnability.engine.storage.receipts import PLAN
from learnability.project.plan import make_plan
from learnability.project.saved_plan import parse_plan, plan_text
from learnability.project.steps import STEPS

# There is no `configfile:`. make_plan reads config/config.yaml with every value as text, and
# `config` holds only what --config and --configfile add.
with refusing():
    saved_plan = plan_text(make_plan(config)) if workflow.is_main_process else PLAN.read_bytes()
# The driver too works from the saved plan, so that it and the jobs compute the same keys.
plan = parse_plan(saved_plan)


def request():
    """An option that forces, stops at or groups `train_network` needs jobs of that rule."""
    options = workflow.dag_settings
    named = {*options.forcerun, *options.until, *options.omit_from}
    named |= set(workflow.group_settings.overwrite_groups)
    limits = workflow.resource_settings
    cores = limits.nodes if workflow.non_local_exec else limits.cores
    return Request(
        [*options.targets, *(each for each in options.forcerun if "/" in each)],
        cores or 1,  # options that run nothing, such as --dag, need no --cores
        batching=not (options.forceall or "train_network" in named),
    )


flow = Flow(plan, STEPS, workflow.is_main_process, request)
flow.check_paths(sys.argv)
terminal = Terminal(flow, lambda: workflow.dag)


def literal(text):
    """Braces in a path are not Snakemake's wildcards."""
    return text.replace("{", "{{").replace("}", "}}")


ROOT = WORKFLOW if (WORKFLOW / "envs").is_dir() else WORKFLOW.parent  # the first, in a crate
ENVIRONMENT = literal(str(ROOT / "envs" / "learnability.yaml"))
USE_CONDA = any(str(method) == "conda" for method in workflow.deployment_settings.deployment_method)
PYTHON = "python" if USE_CONDA else sys.executable
SCRIPT = str(WORKFLOW / "scripts" / "job.py")
# A job that was sent to a cluster reads this file again, and must run where it was sent.
os.environ.pop(warm.ADDRESS, None)


def command(arguments):
    script = literal(shlex.join([PYTHON, SCRIPT]))
    return " ".join([script, arguments, "--log {log:q}"])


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
    }
    needs = reported.get(target, "a study of 'kind: verbs', or one of sequences with 'experiment',")
    files = flow.target_files(target, needs)
    return [*files, "results/report.html"] if target in reported else files
