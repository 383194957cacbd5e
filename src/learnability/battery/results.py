"""Checking an entry's results against its study, and filling in what they leave out."""

from collections.abc import Callable
from typing import Any

from learnability.battery.entries import (
    Accuracy,
    BatteryEntry,
    Endorsement,
    Guess,
    Mean,
    Preference,
    Result,
    Slowing,
)
from learnability.errors import InputError, suggest
from learnability.inputs.config import Document, Keys
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.test_sets import MAX_PAIRS

Blame = Callable[[str], InputError]


def completed(
    entry: BatteryEntry, conditions: list[Condition], factor: str, document: Document, at: Keys
) -> BatteryEntry:
    """The entry, with each result's `conditions`, any `test`, and its labels written out."""
    if any(condition.participants for condition in conditions):
        cause = "published means need a language to generate, so this cannot go with 'heard'."
        raise document.error((*at, "battery"), cause)
    by_name, results, seen = {each.name: each for each in conditions}, [], set()
    for index, given in enumerate(entry.results):

        def error(cause: str, index: int = index) -> InputError:
            return document.error((*at, "battery", entry.kind, index), cause)

        filled: dict[str, Any] = {"conditions": _conditions(given, list(by_name), error)}
        own = [by_name[name] for name in filled["conditions"]]
        if isinstance(given, Guess | Slowing):
            _check_trials(given, own, error)
        else:
            filled["test"] = _test(given, own, error)
        filled |= {"condition": None} if isinstance(given, Mean) else {}
        results.append(given.model_copy(update=filled))
        if isinstance(given, Mean):
            about = results[-1].model_dump_json(exclude=set(Mean.model_fields) - {"conditions"})
            if about in seen:
                raise error("those trials already have a mean.")
            seen.add(about)
    entry = entry.model_copy(update={entry.kind: results})
    return _labelled(entry, factor) if entry.means else entry


def _one(given: str | None, known: list[str], what: str, error: Blame) -> str:
    if given is None and len(known) != 1:
        raise error(f"say which {what}: {', '.join(known) or 'the study has none'}.")
    if given is not None and given not in known:
        raise error(f"there is no {what} '{given}'. {suggest(given, known)}")
    return given or known[0]


def _conditions(result: Result, known: list[str], error: Blame) -> list[str]:
    unnamed = known if isinstance(result, Preference) else [result.condition]
    return [_one(name, known, "condition", error) for name in result.conditions or unnamed]


def _test(
    result: Accuracy | Endorsement | Preference, conditions: list[Condition], error: Blame
) -> str:
    name = _one(result.test, list(conditions[0].tests), "test", error)
    for test in (condition.tests[name] for condition in conditions):
        pairs = len(test.grammatical.strings) * len(test.ungrammatical.strings)
        if not pairs and (not isinstance(result, Endorsement) or result.foils):
            raise error(f"the test set '{name}' needs foils, to be scored.")
        if not test.pairs and pairs > MAX_PAIRS:
            raise error(
                f"the test set '{name}' is over the battery's limit of {MAX_PAIRS:,} pairs. Give "
                "it fewer strings, or list its 'pairs'."
            )
    return name


def _check_trials(result: Guess | Slowing, conditions: list[Condition], error: Blame) -> None:
    runs = [result.word, result.after] if isinstance(result, Guess) else result.regular
    first, last = result.trials
    for condition in conditions:
        words = [word for word in condition.lexicon.words if word != condition.settings.pause]
        for word in " ".join(runs).split():
            _one(word, words, "word", error)
        trials = sum(phase.epochs * phase.sweeps_per_epoch(None) for phase in condition.phases)
        if not first <= last <= trials:
            raise error(f"'trials' should be a first and a last trial, from 1 to {trials:,}.")


def _labelled(entry: BatteryEntry, factor: str) -> BatteryEntry:
    """A mean without labels is named for whatever sets it apart from the others."""
    conditions = [", ".join(dict.fromkeys(each.conditions or [])) for each in entry.means]
    means, axis = [], factor
    for mean, condition in zip(entry.means, conditions, strict=True):
        varied = condition if len(set(conditions)) > 1 else ""
        if isinstance(mean, Guess | Slowing):
            name, axis = "{}-{}".format(*mean.trials), "trials"
            series = ": ".join(filter(None, [varied, getattr(mean, "after", "")]))
        else:
            test = f"{mean.test} (foils)" if getattr(mean, "foils", False) else mean.test  # type: ignore[attr-defined]
            name, series = (varied, test) if varied else (test, "")
            axis = factor if varied else "test set"
        means.append(
            mean.model_copy(
                update={"name": mean.name or name, "series": mean.series or series or None}
            )
        )
    return entry.model_copy(update={entry.kind: means, "axis": entry.axis or axis})
