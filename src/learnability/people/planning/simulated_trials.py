"""The trials that simulated participants would get in a study's own design."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from learnability.comparison.measures import DURING_EXPOSURE, MEASURES
from learnability.comparison.observations import Observations
from learnability.learners.streams import Stream, permutation, stream
from learnability.people.fitting.evidence import Copies
from learnability.people.planning.recovery_plan import Recovery, RecoverySettings
from learnability.sequences.candidates import Listener
from learnability.sequences.language.test_sets import count_items

Streams = Mapping[tuple[str, str], np.ndarray]
"""The words of each condition and listener."""


def unanswered(recovery: Recovery, size: int, streams: Streams) -> tuple[Observations, Copies]:
    """The trials of `size` people, who are dealt to the conditions and their listeners in turn."""
    question, tables = str(recovery.settings.question), []
    conditions = list(dict.fromkeys(each.condition for each in recovery.listeners))
    listeners = {
        c: [each for each in recovery.listeners if each.condition == c] for c in conditions
    }
    copies: Copies = {}
    for number in range(size):
        turn, condition = divmod(number, len(conditions))
        own = listeners[conditions[condition]]
        listener, participant = own[turn % len(own)], f"simulated {number + 1}"
        who = listener.condition, listener.name
        copies.setdefault(who, []).append(participant)
        if question in DURING_EXPOSURE:
            words = streams[who]
            columns = {"trial": np.arange(1, len(words) + 1), "word": words, "response": words}
            table = pd.DataFrame(columns).assign(
                stream=list(copies).index(who), rt=1.0, correct=True
            )
        else:
            table = _test_trials(listener, recovery.settings, turn)
        tables.append(table.assign(participant=participant, condition=listener.condition))
    trials = pd.concat(tables, ignore_index=True)
    if question in DURING_EXPOSURE:
        trials["left_out"] = DURING_EXPOSURE[question].left_out(trials, (0, np.inf))
    return MEASURES[question].observe(trials), copies


def _test_trials(listener: Listener, settings: RecoverySettings, turn: int) -> pd.DataFrame:
    """Where there are more items than trials, each person goes on from where the last stopped."""
    rows = []
    for name, test in listener.stimuli.tests.items():
        if name not in (settings.tests or []):
            continue
        good, bad = test.grammatical.strings, test.ungrammatical.strings
        items = count_items(test, settings.question)
        trials = settings.trials or items
        order = permutation(stream(1, Stream.TEST_SAMPLE), items)
        for item in (order[(turn * trials + n) % items] for n in range(trials if items else 0)):
            if settings.question != "choice":
                rows.append((name, good[item] if item < len(good) else bad[item - len(good)], ""))
            else:
                target, foil = test.pairs[item] if test.pairs else divmod(item, len(bad))
                rows.append((name, good[target], bad[foil]))
    table = pd.DataFrame(rows, columns=["test", "string", "foil"]).assign(response=0.0)
    return table.assign(listener=listener.name) if listener.name else table
