"""Sampling a chain, as work that can stop after any step."""

import json
from pathlib import Path

import numpy as np

from learnability.engine.learning.simulation import Recipe
from learnability.engine.storage.hdf5 import Arrays
from learnability.learners import hbm
from learnability.learners.arrays import group, in_group
from learnability.learners.hbm import sampler
from learnability.learners.user_code import hash_sources


class ChainSampling:
    """One MCMC chain of the HBM, as work that can be stopped and resumed."""

    unit = "step"
    resumable = True
    uses_length = False
    version = hbm.VERSION

    def __init__(self, recipe: Recipe, number: int) -> None:
        settings, self.inputs = recipe.settings, recipe.inputs
        self.counts = np.array(self.inputs["counts"], np.int64)
        self.prior = sampler.Prior(settings["alpha_rate"], settings["beta_concentration"])
        self.total = hbm.WARMUP + recipe.length
        self.source_hash = hash_sources((Path(hbm.__file__).parent,))
        self.attributes = {
            "seed": settings["seed"],
            "chain": number,
            "iterations": recipe.length,
            "warmup": hbm.WARMUP,
        }
        self.now = sampler.start(self.counts, self.prior, settings["seed"], number)
        self.draws = {"alpha": np.empty(0), "beta": np.empty((0, self.counts.shape[1]))}

    def advance(self, start: int, stop: int) -> int:
        self.now, alpha, beta = sampler.advance(self.now, self.counts, self.prior, stop - start)
        new = {"alpha": alpha, "beta": beta}
        self.draws = {name: np.concatenate([self.draws[name], new[name]]) for name in new}
        return stop

    def state(self) -> Arrays:
        return in_group("state", vars(self.now)) | in_group("draws", self.draws)

    def restore(self, state: Arrays) -> None:
        self.now, self.draws = sampler.ChainState(**group(state, "state")), group(state, "draws")

    def result(self) -> Arrays:
        return in_group("draws", self.draws) | {
            "inputs": np.array(json.dumps(self.inputs).encode())
        }
