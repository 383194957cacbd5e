"""A recurrent network in PyTorch that predicts the next word, with back-propagation through time.

The cell is Elman's (1990), a GRU (Cho et al., 2014) or an LSTM (Hochreiter & Schmidhuber, 1997).
None has published settings for these tasks, so the defaults are ours. Words are localist, the
output is a softmax, and Adam reduces the cross-entropy. Like the SRN, it hears the pause as a word,
and carries its state over it. It uses nothing that a user's learner could not.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

import numpy as np

from learnability.learners.contract import Learner


class Recurrent(Learner):
    version = "1"
    citation = "Paszke et al. (2019), Advances in Neural Information Processing Systems, 32"
    description = "A gated network predicts the next word, and learns back through time."
    ranges = {
        "cell": ["lstm", "gru", "rnn"],
        "hidden": [10, 30, 100],
        "rate": {"between": [0.001, 0.1], "log": True},
    }
    scale = "probability"
    requires = "torch"
    seconds_per_word, megabytes = 1e-3, 1500

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        pause: str | None = None,
        cell: Literal["rnn", "gru", "lstm"] = "lstm",
        hidden: int = 30,
        rate: float = 0.01,
        steps: int = 10,
    ) -> None:
        """
        steps: the weights change after so many words, and at each pause. The error goes back to
            the last change.
        """
        if not 1 <= hidden <= 2000 or steps < 1 or rate <= 0:
            raise ValueError("hidden is from 1 to 2,000, steps is at least 1, and rate is above 0.")
        try:
            import torch
        except ModuleNotFoundError:
            raise ValueError("this model needs PyTorch: pip install torch") from None
        self.torch, self.steps, self.pause = torch, steps, [pause] if pause else []
        self.places = {word: place for place, word in enumerate(vocabulary)}
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.cell = getattr(torch.nn, cell.upper())(len(vocabulary), hidden)
            self.output = torch.nn.Linear(hidden, len(vocabulary))
        self.parameters = [*self.cell.parameters(), *self.output.parameters()]
        self.rate = rate
        self.moments: defaultdict[Any, dict] = defaultdict(dict)
        """Adam's memory of each layer."""
        self.context = self.settled = torch.zeros(2 if cell == "lstm" else 1, 1, hidden)
        self.waiting: list[int] = []
        """The last word that it heard, whose target is the first of the next stretch."""

    @cached_property
    def optimiser(self) -> Any:
        """Making one takes PyTorch seconds of importing, which a test does not need."""
        optimiser = self.torch.optim.Adam(self.parameters, self.rate)
        optimiser.state = self.moments
        return optimiser

    def learn(self, words: list[str]) -> None:
        for _ in self._learn_in_parts(words):
            pass

    def trace(self, words: list[str]) -> np.ndarray:
        """Before the very first word it has had no input, so it expects all words alike."""
        size = len(self.places)
        rows = [np.full((0 if self.waiting else 1, size), 1 / size)]
        rows += [log_chances.double().exp().numpy() for log_chances in self._learn_in_parts(words)]
        return np.concatenate(rows)[: len(words)]

    def _learn_in_parts(self, words: list[str]) -> Iterator[Any]:
        """Gives the log chances of each part, from before the weights changed."""
        heard = self.waiting + self._places(words + self.pause)
        for first in range(0, len(heard) - 1, self.steps):
            part = heard[first : first + self.steps + 1]
            log_chances, context = self._predict(part[:-1], self.context)
            self.optimiser.zero_grad()
            (-log_chances[range(len(part) - 1), part[1:]].mean()).backward()
            self.optimiser.step()
            self.context = context.detach()
            yield log_chances.detach()
        self.waiting = heard[-1:]

    def settle(self, stretches: list[list[str]]) -> None:
        self.settled = self.torch.zeros_like(self.context)
        if heard := self._places([word for stretch in stretches for word in stretch + self.pause]):
            self.settled = self._predict(heard, self.settled)[1].detach()

    def familiarity(self, words: list[str]) -> float:
        """The geometric mean chance of every word but the first, and of the pause."""
        heard = self._places(words + self.pause)
        if len(heard) < 2:
            return 1 / len(self.places)
        log_chances = self._predict(heard[:-1], self.settled)[0].detach()
        return float(log_chances[range(len(heard) - 1), heard[1:]].double().mean().exp())

    def next_word(self, words: list[str]) -> dict[str, float]:
        log_chances = self._predict(self._places(words), self.settled)[0][-1].detach()
        return dict(zip(self.places, log_chances.double().exp().tolist(), strict=True))

    def state(self) -> dict[str, Any]:
        state = {"context": self.context.numpy(), "waiting": np.array(self.waiting, np.int64)}
        for index, weights in enumerate(self.parameters):
            held = {"weights": weights.detach(), **self.moments.get(weights, {})}
            state |= {f"layer_{index}/{name}": values.numpy() for name, values in held.items()}
        return state

    def restore(self, state: dict[str, Any]) -> None:
        self.context, self.waiting = self.torch.tensor(state["context"]), state["waiting"].tolist()
        for index, weights in enumerate(self.parameters):
            held = {
                name.partition("/")[2]: self.torch.tensor(values)
                for name, values in state.items()
                if name.startswith(f"layer_{index}/")
            }
            weights.data = held.pop("weights")
            self.moments[weights] = held

    def _places(self, words: list[str]) -> list[int]:
        return [self.places[word] for word in words]

    def _predict(self, words: list[int], context: Any) -> tuple[Any, Any]:
        """The log chance of each word after each of these, and the context at the end."""
        torch, has_memory_cells = self.torch, len(context) == 2
        inputs = torch.nn.functional.one_hot(torch.tensor(words), len(self.places)).float()
        hidden, last = self.cell(inputs, tuple(context) if has_memory_cells else context[0])
        context = torch.stack(last if has_memory_cells else [last])
        return self.output(hidden).log_softmax(dim=1), context


MODEL = Recurrent
