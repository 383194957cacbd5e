"""Test trials of people who each heard their own input. Their items come from those trials."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from learnability.inputs.cells import Row, Table, is_none, label
from learnability.people.reading.answer_coding import SCORES, AnswerCoding, Item
from learnability.people.reading.columns import Columns, TrialColumns, setting
from learnability.people.reading.items import NOT_A_TRIAL, GivenTest, Responses
from learnability.people.reading.logs import Logs
from learnability.people.reading.names import bare_words, without_markup
from learnability.people.reading.reader import SessionReader
from learnability.people.reading.sessions import Session
from learnability.people.settings import JudgmentSettings
from learnability.sequences.language.strings import spelt

OWN_TEST = "test"
"""The name of the one test set, where neither the config nor the files name any."""
_USUAL_NAMES = ("grammatical", "is grammatical", "grammaticality", "legal", "is legal")
_IS_GRAMMATICAL = {
    **{mark: SCORES[mark] for mark in ("1", "0", "true", "false", "yes", "no", "y", "n")},
    **dict.fromkeys(("grammatical", "legal", "g"), True),
    **dict.fromkeys(("ungrammatical", "nongrammatical", "illegal", "ng", "u", "ug"), False),
}


class OwnColumns(TrialColumns):
    """With no `tests` to go by, a file must also say which of its strings are grammatical."""

    def find(self, table: Table, kept: list[Row]) -> Columns:
        columns = super().find(table, kept)
        if "string" in columns:
            named = self.chosen.get("grammatical")
            found = [table.find(named)] if named else table.named_like(_USUAL_NAMES)
            candidates = [column for column in found if column and not is_none(named)]
            trials = replace(table, rows=kept)
            role = "grammatical"
            columns[role] = trials.only_one(role, candidates, setting(role))
        return columns

    def missing(
        self, table: Table, columns: Columns, in_folder: bool, conditions: int
    ) -> tuple[str, str] | None:
        lacking = super().missing(table, columns, in_folder, conditions)
        if lacking is None and "target" not in columns and not columns.get("grammatical"):
            role = "grammatical" if "string" in columns else "target"
            return role, f"{setting(role)}, or list the strings under 'tests'"
        return lacking


class LoggedReader(SessionReader):
    """Reads the answers of people who have logs. Either file may give their conditions."""

    def __init__(
        self, settings: JudgmentSettings, logs: Logs, tests: Mapping[str, Mapping[str, GivenTest]]
    ) -> None:
        """`tests` are by condition. If the files name the conditions, all have the first's."""
        super().__init__(settings, set(), tests)
        self.logs, self.conditions = logs, logs.conditions
        if not self.conditions.known:
            (shared,), (strings,) = tests.values(), self.responses.strings.values()
            self.responses.tests = defaultdict(lambda: shared)
            self.responses.strings = defaultdict(lambda: strings)

    def _conditions_to_tell(self) -> int:
        return 1 if self.logs.has_conditions else len(self.conditions.known)

    def _condition(
        self, table: Table, name: str, trials: list[Row], rows: list[Row], column: str | None
    ) -> str:
        if column or not self.logs.has_conditions:
            return super()._condition(table, name, trials, rows, column)
        if not trials:
            return ""
        log, *others = self.logs.of(name)
        if others:
            raise table.lacks("condition", setting("condition"))
        return log.condition

    def _add_answers(
        self, table: Table, trials: list[Row], rows: list[Row], columns: Columns, session: Session
    ) -> None:
        tested = []
        for row in trials:
            if not self.logs.has(row):
                tested.append(row)
            elif self.layout.is_answered(row, columns):
                raise table.error(
                    row,
                    "this row would be both heard and tested. Say which rows are which with "
                    "heard.keep and judgments.keep.",
                )
        super()._add_answers(table, tested, rows, columns, session)


class OwnItemReader(LoggedReader):
    """For a study with no `tests`: each string is spelt in the words of whoever judged it."""

    def __init__(self, settings: JudgmentSettings, logs: Logs) -> None:
        super().__init__(settings, logs, {name: {} for name in logs.conditions.known or ["all"]})
        self.layout = OwnColumns(settings, ["string"])
        self.responses = Responses(self.layout, set(), self.tests)
        self._marks: dict[tuple[str, ...], bool] = {}
        """Whether each string that the present participant judged alone is grammatical."""

    def _add_answers(
        self, table: Table, trials: list[Row], rows: list[Row], columns: Columns, session: Session
    ) -> None:
        self._known.clear()  # another person's words may divide the same cells differently
        self._marks.clear()
        super()._add_answers(table, trials, rows, columns, session)

    def _item(
        self,
        table: Table,
        row: Row,
        columns: Columns,
        name: str,
        condition: str,
        coding: AnswerCoding,
    ) -> Item:
        words = self.logs.in_condition(name, condition).vocabulary
        strings = []
        for cell in self.layout.item(row, columns):
            strings.append(in_words(cell, words, self.logs.letters))
            if " " not in strings[-1] and not (strings[-1] and self.logs.pause):
                raise table.error(
                    row,
                    f"'{cell[:80]}' is not a string of the words that '{name}' heard, such as "
                    f"'{min(words)}'. Words need spaces between them, or set 'letters: true'. "
                    f"{NOT_A_TRIAL}",
                )
        if len(set(strings)) < len(strings):
            raise table.error(row, f"the target and the foil are the same. {NOT_A_TRIAL}")
        named = columns.get("test")
        test = table.text(row, named) if named else OWN_TEST
        grammatical: tuple[bool, ...] = (True, False)
        if column := columns.get("grammatical"):
            mark = _IS_GRAMMATICAL.get(label(row[column]))
            if mark is None:
                cause = f"'{column}' should be yes or no, or 1 or 0, but is '{row[column][:80]}'."
                raise table.error(row, f"{cause} Recode it with judgments.prepare.")
            if self._marks.setdefault((condition, test, *strings), mark) != mark:
                cause = f"for '{name}', '{strings[0]}' is both grammatical and ungrammatical."
                raise table.error(row, f"{cause} Does '{column}' hold something else?")
            grammatical = (mark,)
        found = strings, (test,), grammatical
        return self.responses.of_strings(table, row, columns, condition, coding, *found)


def in_words(cell: str, vocabulary: Collection[str], letters: bool) -> str:
    """A cell as a string of words: 'Ka-mo-li' and 'audio/kamoli.wav' may both be 'ka mo li'.

    A word that is not in the vocabulary stays as it is.
    """
    shown = without_markup(cell)
    exact = spelt(shown, letters)
    if all(word in vocabulary for word in exact.split()):
        return exact
    spellings: dict[str, list[str]] = {}
    for word in vocabulary:
        spellings.setdefault(word.casefold(), []).append(word)
    by_folded = {folded: found[0] for folded, found in spellings.items() if len(found) == 1}
    parts = shown.removesuffix(".").split() if " " in shown else bare_words(shown)
    parts = spelt(" ".join(parts), letters).split()
    if len(parts) == 1:
        parts = _only_division(parts[0], by_folded) or parts
    return " ".join(p if p in vocabulary else by_folded.get(p.casefold(), p) for p in parts)


def _only_division(text: str, words: Collection[str]) -> list[str] | None:
    """The words that run together to make the text, if there is just one way."""
    longest = max(map(len, words), default=0)
    ways: list[list[list[str]]] = [[[]]]  # up to two ways to make each beginning of the text
    for end in range(1, min(len(text), 1000) + 1):
        starts = [start for start in range(max(0, end - longest), end) if text[start:end] in words]
        ways.append([[*way, text[start:end]] for start in starts for way in ways[start]][:2])
    return ways[-1][0] if len(ways) > len(text) and len(ways[-1]) == 1 else None
