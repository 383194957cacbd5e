"""A run whose length is changed ends with the bits of a fresh run."""

import shutil

import pytest

from learnability.engine.learning.recompute import differing
from learnability.engine.learning.resume import run_simulation
from learnability.engine.storage.hdf5 import read_record

STUDY = """
studies:
  s:
    kind: sequences
    patterns: [tu pi ro, go la bu, bi da ku, pa do ti]
    pause: {pause}
    training: {{epochs: {epochs}, strings_per_epoch: 40, order: no_repeats}}
    seeds: 1
    controls: false
    learners: {{x: {{model: {model}}}}}
"""


@pytest.mark.parametrize("pause", ["null", "'#'"])
@pytest.mark.parametrize(
    ("model", "carries_on"),
    [
        ("ngram", "always"),
        ("ngram, count_pauses: true", "never"),
        ("ngram, count_pauses: true, gap: 1", "never"),
        ("ngram, count_pauses: true, direction: backward", "always"),
        ("rescorla_wagner", "with pauses"),
    ],
)
def test_more_epochs_give_a_fresh_runs_bits(config, model, carries_on, pause):
    def train(epochs):
        study = config(STUDY.format(pause=pause, epochs=epochs, model=model)).main[0]
        run_simulation(study.simulations[0], 30, {}, lambda: None)
        return read_record(study.simulations[0].result)

    train(1)
    lengthened = train(2)
    shutil.rmtree("checkpoints", ignore_errors=True)
    assert differing(lengthened.arrays, train(2).arrays) == []
    carried_on = carries_on == "always" or (carries_on == "with pauses" and pause != "null")
    assert len(lengthened.attributes["stretches"]) == 1 + carried_on
