"""What one row of a file says: which of the study's items was shown, and what the answer was."""

from collections.abc import Mapping
from typing import NamedTuple

from learnability.inputs.cells import Row, Table
from learnability.people.reading.answer_coding import (
    SCORES,
    AnswerCoding,
    Item,
    from_score,
    is_named_like_a_score,
    logged_answer,
)
from learnability.people.reading.columns import Columns, TrialColumns, setting
from learnability.people.reading.names import Names, verbs_and_structures
from learnability.sequences.language.test_sets import TestSet

NOT_A_TRIAL = "If this row is not a test trial, leave it out with judgments.keep."
_SIDES = {"first": "first", "left": "first", "second": "second", "right": "second"}
_RENAME = "If the file has other names for them, replace those with judgments.prepare."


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
        """From a test set as the study writes it out."""
        good, bad = test.grammatical.strings, test.ungrammatical.strings
        strings = dict.fromkeys(good, True) | dict.fromkeys(bad, False)
        return GivenTest(strings, test.after, frozenset(good).intersection(bad))

    def grammaticality(self, string: str) -> set[bool]:
        """{True} or {False}; both for a target that is also a foil; empty if it is not here."""
        if string in self.both:
            return {True, False}
        return {self.strings[string]} if string in self.strings else set()


class _Match(NamedTuple):
    """A test set that has a trial's string or pair."""

    test: str
    after: int
    grammatical: tuple[bool, ...]
    """For each string that was shown."""


class Responses:
    """Matches each row to one of the study's items."""

    def __init__(
        self,
        layout: TrialColumns,
        cells: set[tuple[str, str]],
        tests: Mapping[str, Mapping[str, GivenTest]],
    ) -> None:
        """`cells` are a verbs study's verbs in structures, and `tests` are by condition."""
        self.layout, self.tests = layout, tests
        self.verbs, self.structures = verbs_and_structures(cells)
        self.strings = {
            condition: Names(
                f"a test string of the condition '{condition}'",
                (string for test in own.values() for string in test.strings),
            )
            for condition, own in tests.items()
        }

    def item(
        self, table: Table, row: Row, columns: Columns, condition: str, coding: AnswerCoding
    ) -> Item:
        """The item that a row shows."""
        shown = self.layout.item(row, columns)
        if not self.tests:
            advice = f"{NOT_A_TRIAL} {_RENAME}"
            verb = self.verbs.match(table, row, shown[0], advice)
            return Item(condition, verb, self.structures.match(table, row, shown[1], advice))
        advice = (
            f"Every string that people judged must be in one of the tests. {_RENAME} {NOT_A_TRIAL}"
        )
        strings = [self.strings[condition].match(table, row, text, advice) for text in shown]
        tests, grammatical = self._tests(table, row, columns, condition, strings)
        return self.of_strings(table, row, columns, condition, coding, strings, tests, grammatical)

    def of_strings(
        self,
        table: Table,
        row: Row,
        columns: Columns,
        condition: str,
        coding: AnswerCoding,
        strings: list[str],
        tests: tuple[str, ...],
        grammatical: tuple[bool, ...],
    ) -> Item:
        """The item, once it is known which strings a row shows and which are grammatical."""
        item = Item(condition, test=tests[0], tests=tests)
        if coding.question != "choice":
            return item._replace(string=strings[0], grammatical=grammatical[0])
        target, foil = strings if grammatical[0] else reversed(strings)
        item = item._replace(string=target, foil=foil, grammatical=True)
        return item._replace(target_first=self._is_target_first(table, row, columns, item, coding))

    def _is_target_first(
        self, table: Table, row: Row, columns: Columns, item: Item, coding: AnswerCoding
    ) -> bool | None:
        if column := columns.get("first"):
            if "target" not in columns:
                return self.strings[item.condition].find(row[column]) == item.string
            pair = Names("this trial's target or foil", [item.string, item.foil])
            advice = f"Name the target's side with {setting('target_side')}."
            return pair.match(table, row, row[column], advice) == item.string
        if column := columns.get("target_side"):
            side = logged_answer(row[column])
            meaning = coding.meanings.get(side, _SIDES.get(side))
            if meaning not in ("first", "second"):
                raise table.error(
                    row,
                    f"'{column}' gives the target's side as '{row[column][:80]}', which is not "
                    "listed as first or second under judgments.responses.",
                )
            return meaning == "first"
        return None

    def _tests(
        self, table: Table, row: Row, columns: Columns, condition: str, strings: list[str]
    ) -> tuple[tuple[str, ...], tuple[bool, ...]]:
        """The test sets that have the string or pair, and whether each string is grammatical."""
        tests, named = self.tests[condition], columns.get("test")
        if named:
            name = Names("a test set of this study", tests).match(table, row, row[named])
            tests = {name: tests[name]}
        possible = [(True,), (False,)] if len(strings) == 1 else [(True, False), (False, True)]
        fitting = [
            _Match(name, test.after, grammatical)
            for name, test in tests.items()
            for grammatical in possible
            if all(g in test.grammaticality(s) for s, g in zip(strings, grammatical, strict=True))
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
            raise table.error(row, f"{where} {shown}{what}. {NOT_A_TRIAL}")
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


def read_response(
    table: Table, row: Row, column: str | None, item: Item, coding: AnswerCoding
) -> float:
    """A row's answer, from 0 to 1."""
    answer = logged_answer(row[column])
    value = coding.value(answer, item)
    if is_named_like_a_score(column) and answer in SCORES and not (coding.scale or item.verb):
        score = from_score(SCORES[answer], item)
        meaning = coding.meanings.get(answer)
        if answer in coding.listed and meaning not in ("target", "foil", "correct", "incorrect"):
            raise table.error(
                row,
                f"'{column}' seems to say whether each answer was right, but judgments.responses "
                f"lists its '{row[column]}' as {meaning}. Name the column of keys with "
                f"{setting('response')}, or remove judgments.responses to go by '{column}'.",
            )
        value = value if answer in coding.listed else score
    if value is None:
        raise table.error(row, _why_unread(row[column][:80], answer, item, coding))
    return value


def _why_unread(cell: str, answer: str, item: Item, coding: AnswerCoding) -> str:
    meaning = coding.meanings.get(answer)
    if answer.startswith('{"'):
        return (
            f"'{cell}' answers several questions. Take out the one to read with judgments.prepare."
        )
    if coding.scale:
        least, most = coding.scale
        hint = " jsPsych counts from 0: check judgments.scale." if answer == "0" else ""
        return (
            f"the rating '{cell}' is not on the scale from {least:g} to {most:g}.{hint} If it "
            "stands for no answer, list it under judgments.responses.missing. Words can be turned "
            "into numbers with judgments.prepare."
        )
    if meaning in ("first", "second"):
        return (
            f"the answer '{cell}' names a side, but no column says where the target was. Name "
            f"one with {setting('target_side')}, or name the strings on each side with "
            f"{setting('first')} and {setting('second')}."
        )
    if meaning:
        return "verbs have no right answer to turn a score back into. Use judgments.prepare."
    score = (
        f"If a column says whether each answer was correct, name it with {setting('response')}, "
        "and list its values as correct and incorrect."
    )
    if item.foil:
        return (
            f"the answer '{cell}' is neither of the two strings, and is not listed as first, "
            f"second, target, foil or missing under judgments.responses. {score}"
        )
    advice = NOT_A_TRIAL
    if item.string and answer[:1].isdigit():
        advice += f" For ratings, give judgments.scale. {score}"
    return (
        f"the answer '{cell}' is not listed as grammatical, ungrammatical or missing under "
        f"judgments.responses. {advice}"
    )
