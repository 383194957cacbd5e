"""A pretrained language model from Hugging Face, which reads the input in its context.

Its weights never change. Each word stands for one of its tokens, drawn by the seed from those that
are whole lower-case words, so spelling and tokenising play no part. One more token marks a pause.
Its probabilities are rescaled to sum to 1 over these tokens.

When the input outgrows the context, the oldest words are lost. A test string follows as many of the
last words as fill seven eighths of the context, and a pause. A trace drops the older half of the
context each time that it fills. A string's familiarity is the log of its probability, with that of
a closing pause if the input had pauses. All of this is our assumption.
"""

import re
from copy import deepcopy
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from learnability.learners.contract import Learner
from learnability.learners.heard import PAUSE
from learnability.learners.streams import Stream, permutation, stream

STRINGS_AT_ONCE = 16
CONTEXT_WORDS_AT_ONCE = 16_384
"""Each string of a batch needs its own copy of the context, so this bounds the memory."""
TRACED_AT_ONCE = 256
_WHOLE_WORD = re.compile("[Ġ▁][a-z]{3,}")  # tokenisers write a leading space in these ways


class Pretrained(NamedTuple):
    network: Any
    word_tokens: np.ndarray
    start_token: int
    revision: str


class Reading(NamedTuple):
    """What the network holds after it has read the start token and some words."""

    words: list[int]
    memory: Any
    next_logits: Any


class LanguageModel(Learner):
    version = "1"
    citation = "Wolf et al. (2020), Proceedings of EMNLP: System Demonstrations, 38-45"
    description = "A pretrained transformer reads the input in its context, and is not trained."
    hears_more = "was pretrained on text"
    scale = "log probability"
    requires = "transformers"
    seconds_per_word, megabytes = 0.1, 6000

    def __init__(
        self,
        vocabulary: list[str],
        seed: int,
        weights: str = "HuggingFaceTB/SmolLM2-135M",
        revision: str = "main",
        context: int = 8192,
    ) -> None:
        """
        weights: a causal language model's name on the Hugging Face Hub, or its folder.
        revision: its branch, tag or commit.
        context: the most tokens that it holds, if the model itself allows so many.
        """
        if context < 16:
            raise ValueError("context is at least 16.")
        self.places = {word: place for place, word in enumerate(vocabulary)}
        self.seed, self.source, self.most_tokens = seed, (weights, revision), context
        self.heard: list[int] = []
        """Places in the vocabulary, with `PAUSE` between one stretch and the next."""
        self._tracing: Reading | None = None
        self._testing: Reading | None = None
        self._logits: dict[tuple[int, ...], np.ndarray] = {}
        """For each start of a test string, the logits of each word, and last of the pause."""

    def learn(self, words: list[str]) -> None:
        if self.heard:
            self.heard.append(PAUSE)
        self.heard += self._numbered(words)
        self._testing, self._logits = None, {}

    def trace(self, words: list[str]) -> np.ndarray:
        self.learn(words)
        half, rows = self.context() // 2, []
        place = len(self.heard) - len(words)
        while place < len(self.heard):
            oldest = max(place // half - 1, 0) * half
            end = min(place + TRACED_AT_ONCE, oldest + 2 * half, len(self.heard))
            rows.append(self._traced(self.heard[oldest:place], self.heard[place : end - 1]))
            place = end
        return np.exp(_log_softmax(np.concatenate(rows)[:, :PAUSE]))

    def preview(self, strings: list[list[str]]) -> None:
        """Score strings of one length together, each from the same context."""
        room = self.context() // 8
        wanted = {tuple(self._numbered(words)) for words in strings} - self._logits.keys()
        if not wanted:
            return
        if (longest := max(map(len, wanted))) > room:
            raise ValueError(f"a test string has {longest:,} words, but it has room for {room:,}.")
        context = [*self.heard, PAUSE][room + 1 - self.context() :]
        self._testing = reading = self._testing or self._read(context)
        self._logits[()] = reading.next_logits
        size = max(1, min(STRINGS_AT_ONCE, CONTEXT_WORDS_AT_ONCE // len(reading.words)))
        for _, alike in groupby(sorted(wanted - {()}, key=lambda s: (len(s), s)), key=len):
            same_length = list(alike)
            for first in range(0, len(same_length), size):
                batch, memory = same_length[first : first + size], deepcopy(reading.memory)
                memory.batch_repeat_interleave(len(batch))
                for string, rows in zip(
                    batch, self._run(self.tokens()[batch], memory)[0], strict=True
                ):
                    for length, logits in enumerate(rows, start=1):
                        self._logits.setdefault(string[:length], logits)

    def familiarity(self, words: list[str]) -> float:
        self.preview([words])
        string = self._numbered(words)
        scored = [*string, PAUSE] if PAUSE in self.heard else string
        logs = _log_softmax(np.array([self._logits[*string[:n]] for n in range(len(scored))]))
        return float(logs[range(len(scored)), scored].sum())

    def next_word(self, words: list[str]) -> dict[str, float]:
        self.preview([words])
        chances = np.exp(_log_softmax(self._logits[*self._numbered(words),][:PAUSE]))
        return dict(zip(self.places, chances.tolist(), strict=True))

    def provenance(self) -> dict[str, str]:
        return {"weights": self.source[0], "revision": load(*self.source).revision}

    def context(self) -> int:
        """How many tokens it holds, with the start token."""
        config = load(*self.source).network.config
        return min(self.most_tokens, getattr(config, "max_position_embeddings", self.most_tokens))

    def tokens(self) -> np.ndarray:
        """The token of each word, and last that of the pause."""
        return _drawn_tokens(self.source, self.seed, len(self.places))

    def _numbered(self, words: list[str]) -> list[int]:
        return [self.places[word] for word in words]

    def _read(self, words: list[int]) -> Reading:
        """Start afresh, with just these words in the context."""
        tokens = np.append(load(*self.source).start_token, self.tokens()[words])
        logits, memory = self._run(tokens[None], None, keep=1)
        return Reading(words, memory, logits[0, -1])

    def _traced(self, context: list[int], words: list[int]) -> np.ndarray:
        """The logits after the context, and after each further word. It rereads only if it must."""
        reading = self._tracing
        if not reading or reading.words != context[: len(reading.words)]:
            reading = self._read(context)
        rows, memory = reading.next_logits[None], reading.memory
        if unread := context[len(reading.words) :] + words:
            logits, memory = self._run(self.tokens()[unread][None], memory)
            rows = np.concatenate([rows, logits[0]])
        self._tracing = Reading(context + words, memory, rows[-1])
        return rows[-len(words) - 1 :]

    def _run(self, tokens: np.ndarray, memory: Any, keep: int = 0) -> tuple[np.ndarray, Any]:
        """Our tokens' logits after the last `keep` of these (0 is all), and the new memory."""
        import torch

        with torch.no_grad():
            found = load(*self.source).network(
                torch.from_numpy(tokens),
                cache=memory,
                use_cache=True,
                logits_to_keep=keep,
            )
        return found.logits.numpy()[..., self.tokens()].astype(np.float64), found.cache


@cache
def load(weights: str, revision: str) -> Pretrained:
    """Read the weights, once in each process. No code from the model's repository is run."""
    try:
        import transformers
        from huggingface_hub import hf_hub_download
    except ModuleNotFoundError:
        raise ValueError("this model needs two packages: pip install torch transformers") from None
    transformers.logging.disable_progress_bar()
    if Path(weights).is_dir():
        revision = "a local folder"
        source = {}
    else:  # the Hub's cache keeps each file in a folder that is named for its commit
        try:
            revision = Path(hf_hub_download(weights, "config.json", revision=revision)).parent.name
        except (OSError, ValueError) as error:
            raise ValueError(
                f"'{weights}' is no folder, and its revision '{revision}' could not be had from "
                f"the Hugging Face Hub: {str(error).splitlines()[0]}"
            ) from None
        source = {"revision": revision}
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        weights, trust_remote_code=False, **source
    )
    network = transformers.AutoModelForCausalLM.from_pretrained(
        weights, dtype="float32", trust_remote_code=False, **source
    )
    words = sorted(n for text, n in tokenizer.get_vocab().items() if _WHOLE_WORD.fullmatch(text))
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    return Pretrained(network, np.array(words, np.int64), start, revision)


@cache
def _drawn_tokens(source: tuple[str, str], seed: int, words: int) -> np.ndarray:
    tokens = load(*source).word_tokens
    if words >= len(tokens):
        raise ValueError(f"{source[0]} has only {len(tokens):,} tokens that are whole words.")
    return tokens[permutation(stream(seed, Stream.WEIGHTS), len(tokens))[: words + 1]]


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    return logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)


MODEL = LanguageModel
