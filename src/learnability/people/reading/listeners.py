"""Each participant's log, together with their test items, as the input of their own learners."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from learnability.errors import InputError
from learnability.inputs.names import natural_order
from learnability.inputs.roles import project_path
from learnability.notes import counted
from learnability.people.reading.logs import Log, Logs
from learnability.people.records import Judgments
from learnability.sequences.language.lexicon import Lexicon
from learnability.sequences.language.own_inputs import (
    FROM_TRIALS,
    OwnInput,
    TestItem,
    items_of,
    own_input,
    with_items,
)
from learnability.sequences.language.test_sets import TestSet

Listener = tuple[str, str]
"""A participant, and their condition."""


class Listeners:
    """Everyone whose answers are analysed or, if there are no judgments, everyone with a log."""

    def __init__(
        self, logs: Logs, judgments: Judgments | None, lexicon: Lexicon, novel: set[str]
    ) -> None:
        """`lexicon` is the study's, and may be empty. `novel` are its `novel_words`."""
        self.logs, self.judgments, self.lexicon = logs, judgments, lexicon
        self.declared = novel.union(lexicon.words, [logs.pause] if logs.pause else [])
        self.items: dict[Listener, dict[str, set[TestItem]]] = {}
        """What each was tested on, by test set."""
        self.guessed: dict[Listener, set[str]] = {}
        self.unheard: dict[Listener, str] = {}
        """For some, a word that they were tested on or guessed, but never heard."""
        self.untaken = 0
        if judgments is None:
            only = next(iter(logs.conditions.known), "all")
            self.people = {
                (n, log.condition or only): log for n in logs.names for log in logs.of(n)
            }
            return
        for trial in judgments.trials:
            own = self.items.setdefault((trial.participant, trial.condition), {})
            for test in trial.tests:
                own.setdefault(test, set()).add(
                    TestItem(trial.string, trial.foil, trial.grammatical)
                )
        for each in judgments.exposures:
            guesses = set(each.responses) - {""} if judgments.question == "guess" else set()
            self.guessed[each.participant, each.condition] = guesses
        self.people = {who: logs.in_condition(*who) for who in (*self.items, *self.guessed)}

    @property
    def conditions(self) -> set[str]:
        """Those that anyone is in."""
        return {condition for _, condition in self.people}

    def own_inputs(
        self, condition: str, described: Mapping[str, TestSet], inherited: Collection[str]
    ) -> dict[str, OwnInput]:
        """Each participant of a condition, by name.

        `described` are the config's test sets, of which the `inherited` have the strings of the
        logs themselves. Someone with no test trials takes the items whose words they know.
        """
        found = {}
        listed = {name: items_of(test) for name, test in described.items() if not test.after}
        names = [name for name, own in self.people if own == condition]
        for name in sorted(names, key=natural_order):
            who, log = (name, condition), self.people[name, condition]
            items = self.items.get(who) or self._known_items(log, listed, inherited)
            tests = {
                test: with_items(described.get(test, FROM_TRIALS), items[test])
                for test in described or sorted(items, key=natural_order)
                if items.get(test)
            }
            guessed = self.guessed.get(who, set())
            self._check_words(who, log, tests, guessed)
            others = guessed.union([self.logs.pause] if self.logs.pause else [])
            found[name] = own_input(log.strings, tests, others, self.lexicon)
        return found

    def warnings(self) -> Iterator[str]:
        """About logs with no answers, words that were never heard, and items that were left out."""
        place = project_path(Path(self.logs.settings.path))
        if self.judgments and not self.logs.is_everyone_s:
            answered = {each.participant.casefold() for each in self.judgments.participants}
            if silent := [name for name in self.logs.names if name.casefold() not in answered]:
                yield (
                    f"{place} has the logs of {counted(len(silent), 'participant')} with no "
                    f"answers, such as '{min(silent)}'. No learner hears those."
                )
        if self.unheard:
            (name, _), word = next(iter(self.unheard.items()))
            yield (
                f"The trials of {counted(len(self.unheard), 'participant')} have words that they "
                f"never heard, as '{name}' has '{word}'. Such a word joins that person's "
                "vocabulary. If it is meant, list it under novel_words."
            )
        if self.untaken:
            yield (
                "Each participant's learners take only the test items whose words that person "
                f"heard, which leaves out some for {counted(self.untaken, 'participant')}."
            )

    def _known_items(
        self, log: Log, listed: Mapping[str, list[TestItem]], inherited: Collection[str]
    ) -> dict[str, set[TestItem]]:
        known, heard = log.vocabulary | self.declared, set(log.strings)
        found = {
            test: {
                item
                for item in items
                if known.issuperset(f"{item.string} {item.foil}".split())
                and (test not in inherited or item.string in heard or not item.grammatical)
            }
            for test, items in listed.items()
        }
        self.untaken += any(
            len(found[test]) < len(set(listed[test])) for test in listed if test not in inherited
        )
        return found

    def _check_words(
        self, who: Listener, log: Log, tests: Mapping[str, TestSet], guessed: set[str]
    ) -> None:
        """Answers that have little in common with a log are most likely someone else's."""
        right = guessed.union(*(test.grammatical.words() for test in tests.values()))
        met = right.union(*(test.ungrammatical.words() for test in tests.values()))
        path = self.logs.settings.path
        if self.lexicon.words and (absent := (met | log.vocabulary) - set(self.lexicon.words)):
            raise InputError(
                f"{path}: '{who[0]}' has the word '{min(absent)}', but the lexicon has not."
            )
        unheard = met - log.vocabulary - self.declared
        if 2 * len(unheard & right) > len(right):
            raise InputError(
                f"{path}: '{who[0]}' never heard most of the words in their own trials, such as "
                f"'{min(unheard & right)}', but heard others such as '{min(log.vocabulary)}'. Do "
                "the ids and spellings of the log and the judgments agree? If the words are meant "
                "to be new, list them under novel_words."
            )
        if unheard:
            self.unheard[who] = min(unheard)
