"""The tables about the learner named `srn`: every snapshot's scores, and its hidden states."""

import gzip
from collections.abc import Iterator

import numpy as np
import pandas as pd

from learnability.engine.files import Files
from learnability.engine.storage.tidy import TableWriter
from learnability.learners.contract import Network
from learnability.sequences.cohorts import SRN, LearnerCohort
from learnability.sequences.hidden import HiddenStates
from learnability.sequences.language.conditions import Condition
from learnability.sequences.scoring import (
    Measures,
    hear_stream,
    percentages,
    take_test,
    trained_percentages,
)
from learnability.sequences.stimuli import Items, Stimuli
from learnability.sequences.testing import trained, with_stimuli


def write_scores(
    files: Files, networks: list[LearnerCohort], conditions: list[Condition], note: str
) -> None:
    """One network is in memory at a time, and its rows are written as they come."""
    hidden = HiddenStates()
    with (
        files.create("items.csv") as last_file,
        files.create("items_by_epoch.csv.gz") as raw,
        gzip.GzipFile("", "wb", compresslevel=2, fileobj=raw, mtime=0) as every_file,
        TableWriter(last_file) as last,
        TableWriter(every_file) as every,
        files.create("scores.csv") as last_scores_file,
        files.create("scores_by_epoch.csv") as every_scores_file,
        TableWriter(last_scores_file) as last_scores,
        TableWriter(every_scores_file) as every_scores,
    ):
        for cohort, stimuli in with_stimuli(networks, conditions):
            for simulation in cohort.simulations:
                network = trained(cohort, stimuli, simulation.number, files.result(simulation))
                assert isinstance(network, Network)
                labels = {"condition": cohort.condition, "seed": simulation.number}
                snapshots = network.snapshots() | {cohort.epochs_until(0): network}
                for test, epoch, by_item, scores in score_sittings(
                    snapshots, cohort, stimuli, simulation.number
                ):
                    own = stimuli.tests[test].score
                    named = labels | {"test": test}
                    row = named | {"percent": np.array([scores[own]]), "score": own, "epoch": epoch}
                    row |= {name: value for name, value in scores.items() if name != "trained"}
                    row |= {"source": "simulated", "note": note, "trained": scores["trained"]}
                    row["trained_score"] = stimuli.tests[test].trained_score
                    is_last = epoch == cohort.epochs_until(stimuli.tests[test].after)
                    for table in (every_scores, last_scores) if is_last else (every_scores,):
                        table.add(row)
                    for columns in item_columns(stimuli.items[test], by_item):
                        for table in (every, last) if is_last else (every,):
                            table.add(named | {"epoch": epoch} | columns)
                hidden.add(network, stimuli.by_phase[0], cohort.condition, simulation.number)
                del network, snapshots

    files.write_table("hidden_states.csv", pd.concat(hidden.points))
    files.write_table("hidden_separation.csv", pd.DataFrame(hidden.separation))


def score_sittings(
    snapshots: dict[int, Network], cohort: LearnerCohort, stimuli: Stimuli, seed: int
) -> Iterator[tuple[str, int, Measures, dict[str, float]]]:
    """A test set is given to each snapshot up to the end of the phase that it follows."""
    for phase, of_phase in stimuli.by_phase.items():
        until = cohort.epochs_until(phase)
        yield from score_snapshots(
            {e: n for e, n in snapshots.items() if e <= until}, of_phase, seed
        )


def score_snapshots(
    snapshots: dict[int, Network], stimuli: Stimuli, seed: int
) -> Iterator[tuple[str, int, Measures, dict[str, float]]]:
    """For each test set and epoch, the measures by item and the percentages."""
    starts = stimuli.starting_points(seed)
    learned = {
        e: trained_percentages(n, SRN, stimuli, seed, True, []) for e, n in snapshots.items()
    }
    for test, items in stimuli.items.items():
        for epoch, network in snapshots.items():
            by_item = hear_stream(network, items, seed)
            compared = None
            if items.test.ungrammatical.strings:
                compared = take_test(network, SRN, items, seed, True, starts).familiarity
            yield (
                test,
                epoch,
                by_item,
                percentages(items, by_item, compared) | {"trained": learned[epoch][test]},
            )


def item_columns(items: Items, by_item: Measures) -> Iterator[dict[str, np.ndarray]]:
    """Some rows at a time."""
    size = items.rows_at_once
    for first in range(0, len(items), size):
        part = slice(first, first + size)
        yield items.labels(part) | {name: values[part].round(6) for name, values in by_item.items()}
