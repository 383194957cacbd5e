"""The battery's experiments with one learner, in this process."""

import io
import shutil
from contextlib import chdir
from dataclasses import replace
from functools import cache

import yaml
from projects import ROOT

from learnability.battery import leaderboard
from learnability.battery.scores import Battery
from learnability.battery.simulation import run_in_memory
from learnability.cli import main
from learnability.engine.graph import Graph
from learnability.engine.running import in_order
from learnability.inputs.config import read_yaml
from learnability.project.columns import read_result
from learnability.project.in_memory import compute
from learnability.project.plan import make_plan, plan_study
from learnability.project.steps import STEPS

EXAMPLE = ROOT / "examples/battery"
LEARNERS = {
    "frank_tp": {"model": "ngram", "count_pauses": True},
    "bigram": {"model": "ngram", "smoothing": 1},
    "mean": {"model": "ngram", "combine": "mean"},
    "fourgram": {"model": "ngram", "order": 4, "smoothing": 0.01},
    "backward": {"model": "ngram", "direction": "backward"},
    "gap": {"model": "ngram", "gap": 1},
    "rules": {"model": "rules", "iterations": 10},
    "segmenter": {"temperature": 10, "annealing_steps": 1, "iterations": 200},
    "rare": {"model": "learnability.battery.baselines:RareWords"},
}


@cache
def planned(name, learner):
    with chdir(EXAMPLE):
        document = read_yaml(EXAMPLE / f"config/experiments/{name}/study.yaml")
        values = document.values | {"learners": {learner: LEARNERS[learner]}}
        values["training"] = values.get("training", {}) | {"epochs": 1}
        return plan_study(name, name, values, document, ())[name].published_experiment


@cache
def answers(name, learner):
    return run_in_memory(planned(name, learner).runs[learner].with_candidate({}))


def scored(name, learner, means=None, arrays=None):
    """The tables for one experiment, perhaps with other means for people, or other answers."""
    experiment = planned(name, learner)
    if means is not None:
        entry = experiment.entry
        own = [r.model_copy(update={"mean": m}) for r, m in zip(entry.means, means, strict=True)]
        experiment = replace(experiment, entry=entry.model_copy(update={entry.kind: own}))
    battery = Battery([experiment], lambda *_: arrays or answers(name, learner))
    return leaderboard.tables(battery, battery.rows_of(experiment.learners[learner]), None)


def project(folder, keep, learners, **defaults):
    main(["init", str(folder), "--example", "battery"])
    config = yaml.safe_load((folder / "config/config.yaml").read_text())
    config["defaults"]["sequences"] |= {"learners": learners, **defaults}
    if "datives" in keep:
        config["defaults"]["verbs"] = {"mcmc": {"chains": 2, "iterations": 1500}}
    (folder / "config/config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    for each in (folder / "config/experiments").iterdir():
        if each.name not in keep:
            shutil.rmtree(each)
    return folder


def tables_of(folder, overrides=None):
    with chdir(folder):
        graph = Graph(make_plan(overrides), STEPS)
        contents = compute(*in_order(graph, [graph.jobs["score_battery", "."]]), "", False, {})
    return {p.stem: read_result(io.BytesIO(d)) for p, d in contents.items() if p.suffix == ".csv"}
