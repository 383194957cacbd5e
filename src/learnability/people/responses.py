"""What one row of a file says: which of the study's items was shown, and what the answer was."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from learnability.inputs.cells import Row, Table, label
from learnability.people.names import Names
from learnability.people.trial_columns import Columns, TrialColumns, setting
from learnability.sequences.test_sets import TestSet

FILTER = "If this row is not a test trial, leave it out with judgments.keep."
_SAYS_IF_CORRECT = re.compile(r"(?i)(.*[._ ])?(correct|corr|accuracy|acc)|iscorrect")
_MARKS = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}


class GivenTest(NamedTuple):
    """One test set in one condition."""

    strings: dict[str, bool]
    """Whether each is grammatical."""
    after: int = 0
    """The phase that it follows."""
    both: frozenset[str] = frozenset()
    """Strings that are the target of one pair and the foil of another."""

    @staticmethod
    def of(test: TestSet) -> "GivenTest":
        good, bad = test.grammatical.strings, test.ungrammatical.strings
        strings = dict.fromkeys(good, True) | dict.fromkeys(bad, False)
        return GivenTest(strings, test.after, frozenset(good).intersection(bad))

    def grammaticality(self, string: str) -> set[bool]:
        """{True} or {False}; both for a target that is also a foil; empty if it is not here."""
        if string in self.both:
            return {True, False}
        return {self.strings[string]} if string in self.strings else set()


class Item(NamedTuple):
    """A verb in a structure; or a string, with its foil if it is the target of a choice."""

    condition: str
    verb: str = ""
    structure: str = ""
    string: str = ""
    foil: str = ""
    test: str = ""
    grammatical: bool | None = None
    tests: tuple[str, ...] = ()
    """Every test set that has it, of which `test` is the first."""


class _Match(NamedTuple):
    """A test set that has a trial's string or pair."""

    test: str
    after: int
    grammatical: tuple[bool, ...]
    """For each string that was shown."""


class Responses:
    def __init__(
        self,
        layout: TrialColumns,
        cells: set[tuple[str, str]],
        tests: Mapping[str, Mapping[str, GivenTest]],
    ) -> None:
        """`cells` are a verbs study's verbs in structures, and `tests` are by condition."""
        self.layout, self.tests = layout, tests
        self.verbs = Names("a verb of this study", {verb for verb, _ in cells})
        self.structures = Names("a structure of this study", {name for _, name in cells})
        self.strings = {
            condition: Names(
                f"a test string of the condition '{condition}'",
                (string for test in own.values() for string in test.strings),
            )
            for condition, own in tests.items()
        }

    def read(self, table: Table, row: Row, columns: Columns, condition: str) -> tuple[Item, float]:
        """The answer is from 0 to 1."""
        shown = self.layout.item(row, columns)
        if not self.tests:
            verb = self.verbs.match(table, row, shown[0], FILTER)
            item = Item(condition, verb, self.structures.match(table, row, shown[1], FILTER))
            return item, self._yes_or_no(table, row, columns)
        advice = f"Every string that people judged must be in one of the tests. {FILTER}"
        strings = [self.strings[condition].match(table, row, text, advice) for text in shown]
        tests, marks = self._tests(table, row, columns, condition, strings)
        item = Item(condition, test=tests[0], tests=tests)
        if self.layout.question == "choice":
            target, foil = strings if marks[0] else reversed(strings)
            item = item._replace(string=target, foil=foil, grammatical=True)
            return item, self._choice(table, row, columns, item, strings)
        item = item._replace(string=strings[0], grammatical=marks[0])
        read = self._rating if self.layout.question == "rating" else self._yes_or_no
        return item, read(table, row, columns)

    def _tests(
        self, table: Table, row: Row, columns: Columns, condition: str, strings: list[str]
    ) -> tuple[tuple[str, ...], tuple[bool, ...]]:
        """The test sets that have the string or pair, and whether each string is grammatical."""
        tests, named = self.tests[condition], columns.get("test")
        if named:
            name = Names("a test set of this study", tests).match(table, row, row[named])
            tests = {name: tests[name]}
        ways = [(True,), (False,)] if len(strings) == 1 else [(True, False), (False, True)]
        fitting = [
            _Match(name, test.after, marks)
            for name, test in tests.items()
            for marks in ways
            if all(
                mark in test.grammaticality(each) for each, mark in zip(strings, marks, strict=True)
            )
        ]
        shown = " and ".join(f"'{string}'" for string in strings)
        if "target" in columns:
            is_swapped, fitting = bool(fitting), [each for each in fitting if each.grammatical[0]]
            if is_swapped and not fitting:
                cause = f"the tests have {shown} as a foil and its target. Are the columns swapped?"
                raise table.error(row, cause)
        if not fitting:
            what = " as a target and its foil" if len(strings) > 1 else ""
            where = f"the test set '{row[named]}' lacks" if named else "no test set has"
            raise table.error(row, f"{where} {shown}{what}. {FILTER}")
        first = fitting[0]
        for other in fitting:
            if (other.after, other.grammatical) == (first.after, first.grammatical):
                continue
            if other.test == first.test:
                cause = f"the test set '{other.test}' has {shown} both as a target and as a foil."
                raise table.error(row, f"{cause} So no answer here is the right one.")
            raise table.error(
                row,
                f"{shown} could belong to the test set '{first.test}' or '{other.test}', which "
                "differ in their phase or in what is grammatical. Name a column with "
                f"{setting('test')}.",
            )
        return tuple(each.test for each in fitting), first.grammatical

    def _yes_or_no(self, table: Table, row: Row, columns: Columns) -> float:
        response = row[columns["response"]]
        if label(response) not in self.layout.coding:
            advice = FILTER
            if self.tests and response[:1].isdigit():
                advice += " For ratings, give judgments.scale."
            raise table.error(
                row,
                f"the answer '{response[:80]}' is not listed as grammatical, ungrammatical or "
                f"missing under judgments.responses. {advice}",
            )
        return int(bool(self.layout.coding[label(response)]))

    def _rating(self, table: Table, row: Row, columns: Columns) -> float:
        assert self.layout.scale
        (least, most), rating = self.layout.scale, table.number(row, columns["response"])
        if rating is None or not 0 <= (rating - least) / (most - least) <= 1:
            raise table.error(
                row,
                f"the rating '{row[columns['response']]}' is not on the scale from {least:g} to "
                f"{most:g}. If it stands for no answer, list it under judgments.responses.missing.",
            )
        return (rating - least) / (most - least)

    def _choice(
        self, table: Table, row: Row, columns: Columns, item: Item, shown: list[str]
    ) -> float:
        response, coding = row[columns["response"]], self.layout.settings.responses
        picks = {"target": 1, "foil": 0}
        if "first" in columns:
            picks |= {"first": int(shown[0] == item.string), "second": int(shown[1] == item.string)}
        meanings = dict(_MARKS) if _SAYS_IF_CORRECT.fullmatch(columns["response"] or "") else {}
        for name in sorted(picks, key=coding.model_fields_set.__contains__):  # the user's win
            meanings |= dict.fromkeys(map(label, getattr(coding, name)), picks[name])
        if label(response) in meanings:
            return meanings[label(response)]
        if chosen := Names("", shown).find(response):
            return int(chosen == item.string)
        raise table.error(
            row,
            f"the answer '{response[:80]}' is neither of the two strings, and is not listed as "
            f"{', '.join(picks)} or missing under judgments.responses. If a column says whether "
            f"each answer was correct, name it with {setting('response')}.",
        )
