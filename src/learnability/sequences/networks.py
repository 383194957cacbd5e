"""From the config's `network` and `training` to the SRN's settings, key and cost."""

from collections.abc import Callable
from typing import Any

from learnability.engine.learning.simulation import Cost, Recipe
from learnability.errors import InputError, suggest
from learnability.inputs.config import Keys
from learnability.learners.srn.learner import SRN, snapshot_epochs
from learnability.sequences.language.conditions import Condition
from learnability.sequences.stimuli import Stimuli

MAX_WEIGHTS = 20_000_000
MAX_KEPT_WEIGHTS = 400_000_000
"""Weights times snapshots, all of which are in memory while a network trains."""

# Rates of a slow node: about a quarter of the speeds that benchmarks/ measures.
SECONDS_PER_WEIGHT_UPDATE = 6e-10
SECONDS_PER_SWEEP = 3e-7

_SETTINGS = {
    "network": ("hidden", "recurrent", "weight_limit"),
    "training": ("reset_context", "rate", "momentum", "error", "snapshot_sweeps"),
}
"""Those in the key of every stored network. A new one may join a key only if not the default."""

Blame = Callable[[Keys, str], InputError]


def own_settings(given: dict[str, Any], error: Blame) -> dict[str, dict[str, Any]]:
    """What one SRN under `learners` overrides. `hidden: 5` is short for `network: {hidden: 5}`."""
    blocks = {key: block for block, keys in _SETTINGS.items() for key in keys}
    changes: dict[str, dict[str, Any]] = {block: {} for block in _SETTINGS}
    for key, value in given.items():
        if key in blocks:
            changes[blocks[key]][key] = value
        elif key in changes and isinstance(value, dict):
            allowed = {*_SETTINGS[key], "epochs"} if key == "training" else set(_SETTINGS[key])
            for inner in value.keys() - allowed:
                raise error((key, inner), "one learner cannot have its own value of this.")
            changes[key] |= value
        else:
            raise error((key,), f"there is no such key here. {suggest(key, [*blocks, *changes])}")
    return changes


def recipe(condition: Condition) -> Recipe:
    """All that training depends on but the seed. No test set is part of it."""
    lexicon, design = condition.lexicon, condition.settings
    pause = [design.pause] if design.pause else []
    rows = list(range(len(lexicon.words)))
    # A word that is never heard has no effect, unless it has a unit or is expected in a trace.
    if lexicon.codes and not design.trace:
        heard = condition.heard_words().union(pause)
        rows = [row for row in rows if lexicon.words[row] in heard]
    words = [lexicon.words[row] for row in rows]
    inputs = {
        "words": words,
        "codes": [lexicon.codes[row] for row in rows] if lexicon.codes else None,
        **Stimuli.of(condition, False).heard(words),
    }
    if design.trace:
        inputs["pause"] = design.pause
    return Recipe(
        "network",
        "learnability.sequences.training:NetworkTraining",
        SRN.version,
        design.training.epochs,
        chosen(condition) | {"order": design.training.order},
        inputs,
    )


def chosen(condition: Condition) -> dict[str, Any]:
    """The settings that the model is made with."""
    return {
        key: getattr(getattr(condition.settings, block), key)
        for block, keys in _SETTINGS.items()
        for key in keys
    }


def check_size(condition: Condition, error: Blame) -> None:
    for word, code in zip(condition.lexicon.words, condition.lexicon.codes or [], strict=False):
        if not 0 <= min(code) <= max(code) <= 1:
            raise error(
                ("lexicon",),
                f"the SRN's units run from 0 to 1, but the code of '{word}' is "
                f"{' '.join(f'{value:g}' for value in code)}. Rescale the codes, or leave it out.",
            )
    weights, kept = count_weights(condition), count_snapshots(condition)
    if weights > MAX_WEIGHTS:
        cause = f"{weights:,} weights are over the limit of {MAX_WEIGHTS:,}."
        raise error(("network", "hidden"), cause)
    if weights * kept > MAX_KEPT_WEIGHTS:
        asked = "snapshot_sweeps" if condition.settings.training.snapshot_sweeps else "epochs"
        raise error(
            ("training", asked),
            f"{kept:,} snapshots of {weights:,} weights are over the limit of "
            f"{MAX_KEPT_WEIGHTS:,} weights in all.",
        )


def cost(condition: Condition) -> Cost:
    weights, lexicon = count_weights(condition), condition.lexicon
    # The kernel holds about a dozen copies of the weights, and four of the codes.
    values = weights * (count_snapshots(condition) + 12) + 4 * len(lexicon.words) * lexicon.width
    seconds = condition.sweeps * (SECONDS_PER_SWEEP + weights * SECONDS_PER_WEIGHT_UPDATE)
    return Cost(seconds, (4 * values + 60 * condition.sweeps_per_epoch) / 1e6)


def count_weights(condition: Condition) -> int:
    hidden = condition.settings.network.hidden
    return hidden * (hidden + 2 * condition.lexicon.width)


def count_snapshots(condition: Condition) -> int:
    training = condition.settings.training
    epochs = snapshot_epochs(training.snapshot_sweeps, condition.sweeps_per_epoch)
    return sum(epoch <= condition.epochs for epoch in epochs) + 2 * len(condition.earlier)
