"""The network behind the learner's contract. The kernel is imported only when it must run."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from learnability.learners.arrays import group, in_group
from learnability.learners.contract import Listener, Network
from learnability.learners.heard import SNAPSHOT_EPOCHS, Heard
from learnability.learners.readout import Readout, read_out
from learnability.learners.schedule import Schedule
from learnability.learners.srn.network import Rule, State, Weights, at_rest, initial_state

SMALL_NETWORK = 50_000
"""Weights. Such a network keeps its copy for the kernel, since copying costs more than a test."""


def nearest_epoch(sweeps: int, sweeps_per_epoch: int) -> int:
    return max(1, (2 * sweeps + sweeps_per_epoch) // (2 * sweeps_per_epoch))


def snapshot_epochs(snapshot_sweeps: Sequence[int], sweeps_per_epoch: int) -> list[int]:
    return sorted(
        {0, *SNAPSHOT_EPOCHS, *(nearest_epoch(n, sweeps_per_epoch) for n in snapshot_sweeps)}
    )


class SRN(Network):
    # Stored networks have this in their keys. Change it only when the weights change.
    version = "f8c0141e8f8749bc25f191ba34dab9329a3a613cf7fd73b821059d5b73b8d9f9"
    citation = "Elman (1990), Cognitive Science, 14, 179-211"
    description = "A simple recurrent network predicts the next word."
    ranges = {
        "error": ["cross_entropy", "squared"],
        "weight_limit": {"between": [0.1, 2]},
        "rate": {"between": [0.02, 0.5], "log": True},
        "momentum": {"between": [0, 0.9]},
    }
    scale = "probability"

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        codes: list[list[float]] | None = None,
        pause: str | None = None,
        hidden: int = 30,
        recurrent: bool = True,
        weight_limit: float = 0.1,
        rate: float = 0.1,
        momentum: float = 0.3,
        error: Literal["squared", "cross_entropy"] = "squared",
        reset_context: bool = False,
        snapshot_sweeps: Sequence[int] = (),
    ) -> None:
        """The settings are those under `network` and `training` in the config."""
        self.places = {word: place for place, word in enumerate(vocabulary)}
        self.codes = np.array(codes, np.float64) if codes else None
        self.pause = [pause] if pause else []
        self.hidden, self.start = hidden, (recurrent, weight_limit, seed)
        self.rule, self.reset_context = Rule(rate, momentum, error), reset_context
        self.snapshot_sweeps = snapshot_sweeps
        self.earlier: dict[int, Weights] = {}
        self.waiting: list[tuple[int, bool]] = []
        """The last word that `learn` heard, whose target is the first word of the next stretch."""
        self.settled: np.ndarray | None = None
        self._frozen: tuple[Weights | None, Any] = None, None
        self._schedule: tuple[Heard, Schedule] | None = None

    @cached_property
    def inputs(self) -> np.ndarray:
        if self.codes is None:
            return np.eye(len(self.places), dtype=np.float32)
        return self.codes.astype(np.float32)

    @cached_property
    def now(self) -> State:
        width = self.inputs.shape[1]
        return initial_state(width, self.hidden, width, *self.start)

    def learn(self, words: list[str]) -> None:
        from learnability.learners.srn.training import train_words

        rows, resets = self._take_in(words)
        if len(rows) > 1:
            self.now = train_words(self.now, self.inputs, rows, resets, self.rule)

    def trace(self, words: list[str]) -> np.ndarray:
        """Luce ratios. Before the very first word it has had no input, so all words are alike."""
        from learnability.learners.srn.training import trace_words

        support = np.ones((0 if self.waiting else 1, len(self.places)))
        rows, resets = self._take_in(words)
        if len(rows) > 1:
            self.now, outputs = trace_words(self.now, self.inputs, rows, resets, self.rule)
            support = np.concatenate([support, read_out(outputs, self.codes).support])
        return (support / support.cumsum(axis=1)[:, -1:])[: len(words)]

    def _take_in(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The waiting word, this stretch and its pause; and the resets of all but the last."""
        places = enumerate(self._places(words + self.pause).tolist())
        heard = self.waiting + [(word, self.reset_context and i == 0) for i, word in places]
        self.waiting, self.settled = heard[-1:], None
        rows, resets = np.array(heard).T
        return rows, resets[:-1]

    def learn_array(self, heard: Heard, start: int, stop: int) -> None:
        from learnability.learners.srn.training import train

        if self._schedule is None or self._schedule[0] is not heard:
            self._schedule = heard, replace(heard.schedule, reset_context=self.reset_context)
        epoch, before = heard.words_per_epoch, heard.epochs_before
        kept = [(n - before) * epoch for n in snapshot_epochs(self.snapshot_sweeps, epoch)]
        if start == 0:
            self.earlier[before] = self.now.weights
        for end in [*(sweep for sweep in kept if start < sweep < stop), stop]:
            self.now = train(self.now, self.inputs, self._schedule[1], self.rule, start, end)
            start, self.settled = end, None
            if end in kept:
                self.earlier[before + end // epoch] = self.now.weights

    def settle(self, stretches: list[list[str]]) -> None:
        words = self._places([word for stretch in stretches for word in stretch + self.pause])
        self.settled = np.zeros_like(self.now.context)
        if len(words):
            self.settled = self.listener(False)(words, np.zeros(len(words), bool))[0][-1]

    def familiarity(self, words: list[str]) -> float:
        """The mean Luce ratio of every word but the first, and of the pause."""
        words = words + self.pause
        luce = self._read(words[:-1]).luce(self._places(words[1:]))
        return float(luce.cumsum()[-1] / len(luce))

    def next_word(self, words: list[str]) -> dict[str, float]:
        support = self._read(words).support[-1]
        return dict(zip(self.places, (support / support.cumsum()[-1]).tolist(), strict=True))

    def listener(self, settled: bool) -> Listener:
        from learnability.learners.srn.training import frozen, listener

        context = self.now.context if self.settled is None else self.settled
        weights = self.now.weights
        held = self._frozen[1] if self._frozen[0] is weights else frozen(weights, self.inputs)
        if self.hidden * (self.hidden + self.inputs.shape[1]) <= SMALL_NETWORK:
            self._frozen = weights, held
        return listener(held, context if settled else None)

    def snapshots(self) -> dict[int, Self]:
        found = {}
        for epoch, weights in self.earlier.items():
            found[epoch] = network = copy(self)
            network.inputs = self.inputs  # shared, since a localist matrix can be large
            network.now, network.settled = replace(self.now, weights=weights), None
        return found

    def weights(self) -> dict[str, Any]:
        layers = [vars(weights) for weights in self.earlier.values()]
        stacks = {name: [each[name] for each in layers] for name in layers[0]} if layers else {}
        snapshots = stacks | {"epochs": np.array(list(self.earlier), np.int64)}
        return in_group("weights", vars(self.now.weights)) | in_group("snapshots", snapshots)

    def state(self) -> dict[str, Any]:
        waiting = {"waiting": np.array(self.waiting, np.int64)} if self.waiting else {}
        moving = in_group("momentum", vars(self.now.momentum)) | {"context": self.now.context}
        return self.weights() | moving | waiting

    def restore(self, state: dict[str, Any]) -> None:
        weights, snapshots = Weights(**group(state, "weights")), group(state, "snapshots")
        if "context" in state:
            self.now = State(weights, Weights(**group(state, "momentum")), state["context"])
        else:
            self.now = at_rest(weights)
        self.earlier = {
            int(epoch): Weights(**{name: stack[index] for name, stack in snapshots.items()})
            for index, epoch in enumerate(snapshots.pop("epochs"))
        }
        self.waiting, self.settled = (
            [(word, bool(reset)) for word, reset in state.get("waiting", [])],
            None,
        )

    def _places(self, words: list[str]) -> np.ndarray:
        return np.array([self.places[word] for word in words], np.int64)

    def _read(self, words: list[str]) -> Readout:
        outputs = self.listener(True)(self._places(words), np.arange(len(words)) == 0)[1]
        return read_out(outputs, self.codes)
