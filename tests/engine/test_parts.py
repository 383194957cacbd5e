"""A step that is shared among jobs writes the tables that one job would."""

import gzip
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import AnyFiles, run_here

from learnability.engine import parts
from learnability.engine.driver.resources import expected_seconds
from learnability.engine.graph import Graph
from learnability.engine.learning.simulation import Cohort, Cost
from learnability.project.steps import STEPS

STUDY = """
studies:
  s:
    kind: sequences
    patterns: [a X b, c X d]
    pause: "#"
    seeds: 3
    training: {epochs: 2}
    conditions: {"2": {slots: {X: x1 x2}}, "007": {slots: {X: x1 x3}}}
    tests: {frames: {position: 3, ungrammatical: {patterns: [a X d, c X b]}}}
    learners: {srn: {}, pairs: {model: ngram}}
"""
DIVIDED = [name for name, step in STEPS.items() if step.divides]


def contents(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


@pytest.mark.slow
def test_joined_tables_are_those_of_one_job_and_follow_their_parts(config, monkeypatch):
    plan = config(STUDY)
    jobs = [job for (name, _), job in Graph(plan, STEPS).jobs.items() if name in DIVIDED]
    assert len(jobs) >= 3 and not any(job.parts for job in jobs)
    tables = [path for job in jobs for path in job.outputs]
    run_here(*map(str, tables))
    alone = {path: contents(path) for path in tables}

    monkeypatch.setattr(parts, "PART_SECONDS", 1e-6)
    monkeypatch.setattr(parts, "MOST_PARTS", 5)
    graph = Graph(plan, STEPS)
    testing = graph.jobs["test_learners", "s"]
    assert [len(part.inputs) for part in testing.parts] == [2, 2, 3, 2, 3]
    assert not graph.receipt(testing)
    for path in tables:
        path.unlink()
    run_here(*map(str, tables))
    assert [path for path in tables if contents(path) != alone[path]] == []

    testing.parts[1].inputs[0].write_bytes(b"damaged")
    graph = Graph(plan, STEPS)
    testing = graph.jobs["test_learners", "s"]
    current = [bool(graph.receipt(job)) for job in (*testing.parts, testing)]
    assert current == [True, False, True, True, True, False]


@pytest.mark.slow
def test_a_recovery_is_shared_by_repeats_and_a_lost_part_alone_runs_again(config, monkeypatch):
    study = STUDY.replace("{srn: {}, ", "{").replace("seeds: 3", "seeds: 2")
    study += "    fit: {pairs: {smoothing: [1, 9]}}\n"
    plan = config(study + "    recovery: {participants: [4, 6], repeats: 4, runs: 2}\n")
    tables = Graph(plan, STEPS).jobs["recover_learners", "s"].outputs
    run_here(*map(str, tables))
    alone = [contents(path) for path in tables]

    monkeypatch.setattr(parts, "REPEATS_SECONDS", 1e-6)
    monkeypatch.setattr(parts, "MOST_PARTS", 3)
    run_here(*map(str, tables))
    assert [contents(path) for path in tables] == alone

    graph = Graph(plan, STEPS)
    shared = graph.jobs["recover_learners", "s"].parts
    assert [part.settings["recovery_repeats"] for part in shared] == [[1], [2], [3, 4]]
    shared[1].outputs[0].unlink()
    assert [bool(graph.receipt(part)) for part in shared] == [True, False, True]


@given(st.lists(st.lists(st.integers(1, 9), max_size=3), min_size=1), st.integers(1, 30))
def test_each_simulation_is_in_one_part_and_in_order(sizes, count):
    cohorts = {
        f"list{a}": [
            Cohort(recipe=None, stem=f"{a}/{b}/seed", size=size, cost=Cost(0, 0), learner="x")
            for b, size in enumerate(listed)
        ]
        for a, listed in enumerate(sizes)
    }

    def names(lists):
        return [s.name for listed in lists.values() for each in listed for s in each.simulations]

    found = [names(parts.cohorts_of_part(cohorts, n + 1, count)) for n in range(count)]
    assert [name for part in found for name in part] == names(cohorts)
    assert max(map(len, found)) - min(map(len, found)) <= 1


def test_tables_with_other_columns_are_never_joined(tmp_path):
    (tmp_path / "one.csv").write_text("a,b\n1,2\n")
    (tmp_path / "two.csv").write_text("b,a\n1,2\n")
    with pytest.raises(ValueError, match="other columns"):
        parts.join_tables(AnyFiles(tmp_path), "all.csv", sorted(tmp_path.iterdir()))
    assert not Path(tmp_path, "all.csv").exists()


@pytest.mark.parametrize(("cores", "learning_share"), [(1, 6200 / 6808), (50, 124 / 732)])
def test_on_many_cores_one_long_step_is_most_of_the_time_left(cores, learning_share):
    learning = dict.fromkeys(range(50), ("train_batch", 120))
    seconds = expected_seconds(learning, {50: ("summarise", 600), 51: ("report", 0)}, cores)
    assert sum(map(seconds.get, learning)) / sum(seconds.values()) == pytest.approx(learning_share)
