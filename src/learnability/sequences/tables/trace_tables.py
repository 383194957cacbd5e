"""The tables of surprisal: at each word, by block of trials, and by phase."""

from collections.abc import Iterator
from itertools import count

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.notes import join_notes, warn
from learnability.sequences.cohorts import LearnerCohort
from learnability.sequences.language.conditions import Condition
from learnability.sequences.stimuli import Stimuli
from learnability.sequences.stored_runs import stored_runs
from learnability.sequences.trace import Trace, stored_trace
from learnability.stats.intervals import half_width

COLUMNS = ["learner", "condition", "seed", "participant", "trial", "word", "surprisal"]
COLUMNS += ["phase", "label"]
ALL = "(all)"
"""The label of a row that averages every word."""
MOST_BLOCKS = 20

_CELL = ["learner", "condition", "phase", "label"]
_SUMS = [*_CELL, "block", "unit", "first_trial", "last_trial", "trials", "total", "impossible"]
_SUMS += ["chance"]
_SUMMARY = ["first_trial", "last_trial", "mean", "low", "high", "n", "chance", "impossible"]


def write_traces(
    files: Files,
    study: str,
    learners: list[LearnerCohort],
    scrambled: list[LearnerCohort],
    conditions: list[Condition],
    note: str,
) -> None:
    """Write trace.csv, trace_means.csv and trace_curves.csv."""
    block = _block_size(max(_trials(own) for c in conditions for _, own in c.each_participant()))
    sums: list[tuple] = []
    controls: list[tuple] = []
    without = []
    with files.table_writer("trace.csv", COLUMNS) as table:
        for cohort, stimuli, seed, participant, trace in stored_traces(files, learners, conditions):
            if trace is None:
                without.append((cohort.learner, cohort.condition))
                continue
            rows = _rows(cohort, stimuli, seed, participant, trace)
            table.add(rows)
            sums += _sums(rows, block, len(trace.vocabulary))
    for cohort, stimuli, seed, participant, trace in stored_traces(files, scrambled, conditions):
        if trace:
            rows = _rows(cohort, stimuli, seed, participant, trace)
            controls += _sums(rows, block, len(trace.vocabulary))

    own, control = (pd.DataFrame(each, columns=_SUMS) for each in (sums, controls))
    control = control[control["label"] == ALL]  # a scrambled word has left its transition
    means, curves = (
        _summary(own, by).merge(
            _summary(control, by)[[*by, "mean"]].rename(columns={"mean": "scrambled"}), how="left"
        )
        for by in (_CELL, [*_CELL, "block"])
    )
    absent = pd.DataFrame([*dict.fromkeys(without)], columns=["learner", "condition"])
    means = pd.concat([means, absent.assign(label=ALL, n=0)], ignore_index=True)
    notes = [*map(_caution, means["learner"], means["n"], means["impossible"])]
    warn(study, *dict.fromkeys(notes))
    notes = [join_notes(each, note) for each in notes]
    files.write_table("trace_means.csv", means.assign(source="simulated", note=notes))
    files.write_table("trace_curves.csv", curves.assign(source="simulated", note=note))


def stored_traces(
    files: Files, cohorts: list[LearnerCohort], conditions: list[Condition]
) -> Iterator[tuple[LearnerCohort, Stimuli, int, str, Trace | None]]:
    """Each run's cohort, stimuli, seed, participant (or "") and trace, if its learner has one."""
    for run in stored_runs(files, cohorts, conditions):
        yield run.cohort, run.stimuli, run.seed, run.participant, stored_trace(run.arrays)


def _trials(condition: Condition) -> int:
    """The words that are heard in all phases, without pauses."""
    return sum(phase.epochs * phase.strings.sweeps(None) for phase in condition.phases)


def _block_size(trials: int) -> int:
    """The smallest round number that makes few enough blocks."""
    sizes = (step * 10**power for power in count() for step in (1, 2, 5))
    return next(size for size in sizes if size * MOST_BLOCKS >= trials)


def _rows(
    cohort: LearnerCohort, stimuli: Stimuli, seed: int, participant: str, trace: Trace
) -> dict:
    """One run's part of trace.csv."""
    heard = [(phase.strings, phase.epochs) for phase in stimuli.earlier]
    heard.append((stimuli.training, cohort.recipe.length))
    labels = []
    for index, (strings, epochs) in enumerate(heard):
        if strings.process:
            epoch = [step.label for step in strings.process.walk(seed, index)]
        else:
            epoch = [""] * strings.sweeps(None)
        labels.append(np.tile(np.array(epoch, object), epochs))
    return {
        "learner": cohort.learner,
        "condition": cohort.condition,
        "seed": seed,
        "participant": participant,
        "trial": np.arange(1, len(trace.words) + 1),
        "word": np.array(trace.vocabulary, object)[trace.words],
        "surprisal": trace.surprisal,
        "phase": np.repeat(np.arange(1, len(heard) + 1), [len(each) for each in labels]),
        "label": np.concatenate(labels),
    }


def _sums(rows: dict, block_size: int, words: int) -> Iterator[tuple]:
    """One run's `_SUMS`, in each block, for all the words and for those with each label."""
    run, unit = (rows["learner"], rows["condition"]), rows["participant"] or rows["seed"]
    chosen = {ALL: np.ones(len(rows["trial"]), bool)}
    chosen |= {label: rows["label"] == label for label in sorted(set(rows["label"]) - {""})}
    for label, wanted in chosen.items():
        trial, phase, surprisal = (rows[name][wanted] for name in ("trial", "phase", "surprisal"))
        block = (trial - 1) // block_size + 1
        starts = np.flatnonzero(np.diff(block + phase, prepend=0))
        for first, end in zip(starts, [*starts[1:], len(trial)], strict=True):
            own = surprisal[first:end]
            cell = *run, phase[first], label, block[first], unit
            totals = len(own), own.sum(), np.isinf(own).sum(), np.log2(words)
            yield *cell, trial[first], trial[end - 1], *totals


def _summary(sums: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Means over participants, each pooled over seeds; or, with no participants, over seeds."""
    if sums.empty:
        return pd.DataFrame(columns=[*by, *_SUMMARY])
    pooled = {"first_trial": "min", "last_trial": "max", "chance": "mean", "impossible": "sum"}
    units = sums.groupby([*by, "unit"], sort=False).agg(pooled | {"total": "sum", "trials": "sum"})
    cells = units.assign(mean=units["total"] / units["trials"]).groupby(by, sort=False)
    table = cells.agg(pooled).assign(mean=cells["mean"].mean(), n=cells.size())
    table.loc[table["impossible"] > 0, "mean"] = np.inf
    half = half_width(cells["mean"].std(), table["n"])
    table = table.assign(low=table["mean"] - half, high=table["mean"] + half)
    return table.reset_index()[[*by, *_SUMMARY]]


def _caution(learner: str, runs: int, impossible: float) -> str:
    if not runs:
        return f"Not applicable: the learner '{learner}' gives no trace."
    if impossible:
        return (
            f"The learner '{learner}' gave some words a probability of 0, so their surprisal "
            "is infinite, as is any mean that has one. An n-gram needs 'smoothing' to avoid that."
        )
    return ""
