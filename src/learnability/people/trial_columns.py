"""Which column of a file of trials plays which role."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import pairwise

from learnability.inputs.cells import MISSING, Row, Table, is_none, label
from learnability.inputs.participants import ID_NAMES, PARTICIPANT_NAMES, find_participant
from learnability.inputs.text import is_number, squeeze
from learnability.people.names import bare_words
from learnability.people.settings import JudgmentSettings, Question

USUAL_NAMES = {
    "participant": ("participant", *PARTICIPANT_NAMES, *ID_NAMES),
    "condition": ("condition", "group"),
    "verb": ("verb",),
    "structure": ("structure", "construction", "frame"),
    "string": ("string", "sentence", "stimulus", "item"),
    "target": ("target",),
    "foil": ("foil", "distractor"),
    "first": ("first", "left"),
    "second": ("second", "right"),
    "response": ("response", "judgment", "judgement", "answer", "key_resp.keys"),
}
_OTHER_RESPONSES = {"yes_no": (), "choice": ("choice", "chosen"), "rating": ("rating",)}
_OUR_TASKS: dict[str, Question] = {"grammar": "yes_no", "choice": "choice", "rating": "rating"}
_TWO_STRINGS = (["target", "foil"], ["first", "second"])
_KEYS_PRESSED = re.compile(r"(?i).*\.(keys|resp)|resp|key_press|button_pressed")
"""As PsychoPy, E-Prime and older jsPsych log them."""
_MOVING_ON = ("space", "{space}", "return", "enter", "{enter}")
_ABOUT_THE_ITEM = re.compile(r"corr|cresp|expected|target|grammatical|acc$|accuracy")
_WITHIN_A_SESSION = re.compile(
    r"^(?!.*(partic|subj)).*(block|trial|this|rep|phase|part$|task|round|cycle|sample|running|procedure|list|loop|"
    r"session|screen|display|zone|label|type|node|corr|acc|resp|key)"
)
"""Headers of columns that change within one person's session, and so cannot tell people apart."""

Columns = dict[str, str | None]
"""The column of each role."""


def setting(role: str) -> str:
    return f"judgments.columns.{role}"


def is_ours(table: Table) -> bool:
    """Whether our own experiment saved the file."""
    return all(map(table.find, ("format_version", "data_source", "task")))


class TrialColumns:
    def __init__(self, settings: JudgmentSettings, item_roles: Sequence[str]) -> None:
        self.settings, self.item_roles = settings, item_roles
        self.question: Question = settings.question or ("rating" if settings.scale else "yes_no")
        self.scale = settings.scale
        self.chosen: dict[str, str] = {role: name for role, name in settings.columns if name}
        answers = settings.responses
        self.coding: dict[str, bool | None] = {
            **dict.fromkeys([*MISSING, *map(label, answers.missing)]),
            **dict.fromkeys(map(label, answers.grammatical), True),
            **dict.fromkeys(map(label, answers.ungrammatical), False),
        }
        """True for an answer that accepts, False for one that rejects, and None for no answer."""

    def expected(self) -> list[str]:
        """Names that mark a file's header."""
        names: list[str] = []
        for role, usual in USUAL_NAMES.items():
            names += [self.chosen[role]] if role in self.chosen else usual
        return names

    def read_question(self, table: Table) -> None:
        """In a study of sequences: what this file's trials asked, and which columns they need."""
        settings, rows = self.settings, self.kept(table)
        pairs = [roles for roles in _TWO_STRINGS if set(roles) & set(self.chosen)] or [
            roles for roles in _TWO_STRINGS if all(table.named_like(USUAL_NAMES[r]) for r in roles)
        ]
        if is_ours(table) and rows:
            self.question = _OUR_TASKS[label(rows[0][table.find("task")])]
            points = table.number(rows[0], table.find("points"))
            self.scale = (1, points) if points else None
        elif not (settings.question or settings.scale):
            named = "string" in self.chosen or bool(table.named_like(["string"]))
            responses = [table.find(self.chosen["response"])] if "response" in self.chosen else []
            answers = (
                self.coding.get(label(row[column]))
                for column in responses or table.named_like(USUAL_NAMES["response"])
                for row in rows
            )
            says_yes = table.named_like(USUAL_NAMES["string"]) and any(answers)
            self.question = "choice" if pairs and not (named or says_yes) else "yes_no"
        self.item_roles = (pairs or _TWO_STRINGS)[0] if self.question == "choice" else ["string"]

    def kept(self, table: Table) -> list[Row]:
        """The rows that may be test trials."""
        ours = [("task", list(_OUR_TASKS))] if is_ours(table) else []
        rows = table.rows
        for name, values in [*self.settings.keep.items(), *ours]:
            column, wanted = table.find(name), set(map(label, values))
            rows = [row for row in rows if label(row[column]) in wanted]
        return rows

    def find(self, table: Table, kept: list[Row]) -> Columns:
        columns: Columns = {}
        trials = replace(table, rows=kept)
        for role in (*self.item_roles, "response", "condition", "participant"):
            if role in self.chosen:
                name = self.chosen[role]
                columns[role] = None if is_none(name) else table.find(name)
            elif is_ours(table) and table.find(role):
                columns[role] = table.find(role)
            elif role == "response":
                columns[role] = self._response(trials)
            elif role == "condition":
                columns[role] = self._condition(trials)
            elif role == "participant":
                columns[role] = self._participant(table, trials.rows, columns)
            else:
                columns[role] = self._item(trials, role)
            if role == self.item_roles[-1]:
                trials = replace(table, rows=[row for row in kept if any(self.item(row, columns))])
        if test := self.chosen.get("test") or (table.find("test") if is_ours(table) else None):
            columns["test"] = None if is_none(test) else table.find(test)
        return columns

    def item(self, row: Row, columns: Columns) -> tuple[str, ...]:
        return tuple(row[columns[role]] for role in self.item_roles)

    def is_answered(self, row: Row, columns: Columns) -> bool:
        return self.coding.get(label(row[columns["response"]]), True) is not None

    def _item(self, trials: Table, role: str) -> str | None:
        def words(column: str) -> list[Hashable]:
            """Without markup. Item numbers and sound files say nothing."""
            cells = ("".join(bare_words(row[column])) for row in trials.rows)
            idle = re.compile(r"\d*|.*\.(wav|mp3|ogg|png|jpe?g)")
            return [None if idle.fullmatch(cell) else cell for cell in cells]

        candidates = trials.named_like([role]) or trials.named_like(USUAL_NAMES[role])
        return trials.only_one(role, candidates, setting(role), words)

    def _response(self, trials: Table) -> str | None:
        """A column from the list of items, such as `answer`, may be the key to the answers."""

        def meanings(column: str) -> list[Hashable]:
            cells = (label(row[column]) for row in trials.rows)
            return [self.coding.get(cell, None if cell in _MOVING_ON else cell) for cell in cells]

        def answers(column: str) -> set[str]:
            return {label(row[column]) for row in trials.rows} - MISSING

        named = trials.named_like(["response"]) or trials.named_like(USUAL_NAMES["response"])
        named += trials.named_like(_OTHER_RESPONSES[self.question])
        logged = [c for c in trials.columns if _KEYS_PRESSED.fullmatch(trials.unclear.get(c, c))]
        for key in set(named).intersection(trials.named_like(["answer"])):
            logged += [
                column
                for column in trials.columns
                if not _ABOUT_THE_ITEM.search(squeeze(column))
                and answers(column) & answers(key)
                and answers(column) <= set(self.coding)
            ]
        candidates = list(dict.fromkeys(named + logged))
        if self.question == "choice" and not candidates:
            candidates = trials.named_like(["correct", "accuracy"])
        # Of columns that agree, the one that was logged is recorded.
        candidates.sort(key=lambda column: squeeze(column) == "answer")
        return trials.only_one("response", candidates, setting("response"), meanings)

    def _condition(self, trials: Table) -> str | None:
        """A column that only says which sentences are grammatical holds no groups."""

        def holds_groups(column: str) -> bool:
            values = {label(row[column]) for row in trials.rows} - {""}
            unset = trials.parts_are_runs and values == {"null"}  # PCIbex's Latin square
            return not unset and values != {"grammatical", "ungrammatical"}

        for name in USUAL_NAMES["condition"]:
            if candidates := list(filter(holds_groups, trials.named_like([name]))):
                return trials.only_one("condition", candidates, setting("condition"))
        return None

    def _participant(self, table: Table, trials: list[Row], columns: Columns) -> str | None:
        column = find_participant(table, setting("participant"))
        if column in table.named_like(ID_NAMES):
            pairs = {(row[column], self.item(row, columns)) for row in trials if row[column]}
            if len(pairs) == len(dict(pairs)) and len({item for _, item in pairs}) > 1:
                raise table.error(
                    None,
                    f"'{column}' could be the participant, or number the trials or items. Name "
                    f"the participants' column with {setting('participant')}, or set that to "
                    "none if each file is one participant.",
                )
        return column

    def refuse_several_people(self, table: Table, trials: list[Row], columns: Columns) -> None:
        """Before a file's name stands for its participant, nothing may suggest that it has more."""
        advice = f"Name the participants' column with {setting('participant')}, or set that to none"
        if len({row.part for row in trials}) > 1:
            raise table.error(
                None,
                "the file joins several runs or tables, and no column says whose they are. "
                f"{advice} if each is one participant.",
            )
        candidates = [
            f"'{column}'"
            for column in table.columns
            if column not in columns.values()
            and not _WITHIN_A_SESSION.search(squeeze(column))
            and self._divides_like_people(trials, column, columns)
        ]
        if candidates:
            raise table.error(
                None,
                f"the file could be one participant's, or {' or '.join(candidates)} could tell "
                f"several apart. {advice} if each file is one participant.",
            )

    def _divides_like_people(self, trials: list[Row], column: str, columns: Columns) -> bool:
        """Whether items come again under other values, in blocks of rows or as whole sets."""
        items: dict[str, set[tuple[str, ...]]] = {}
        for row in trials:
            items.setdefault(row[column], set()).add(self.item(row, columns))
        if len(items) < 2 or any(label(value) in self.coding for value in items):
            return False
        if 2 * len(items) > len(trials) and all(map(is_number, items)):
            return False  # a measure
        sizes, every = list(map(len, items.values())), set().union(*items.values())
        changes = sum(a[column] != b[column] for a, b in pairwise(trials))
        return sum(sizes) > len(every) and (changes < len(items) or max(sizes) == len(every))

    def refuse_practice(self, table: Table, columns: Columns, trials: list[Row]) -> None:
        """Practice trials among the test trials would be analysed as if they were tests."""
        decided = {*columns.values(), *map(table.find, self.settings.keep)}
        for name in set(table.columns) - decided:
            values = {row[name] for row in trials}
            practice = {v for v in values if re.fullmatch(r"(?i)practi[cs]e[ _-]?\w*", v)}
            if practice and values != practice:
                raise table.error(
                    None,
                    f"are the rows whose '{name}' is '{min(practice)}' test trials? List the "
                    "values to analyse under judgments.keep, as in "
                    f"{{{name}: {max(values - practice)}}}.",
                )

    def missing(
        self, table: Table, columns: Columns, in_folder: bool, conditions: int
    ) -> tuple[str, str] | None:
        """The first column that is needed and absent, and the setting that names it."""
        chosen = self.chosen
        needed = ["response", *self.item_roles]
        needed += [role for role in columns if role in chosen and not is_none(chosen[role])]
        if not in_folder and "participant" not in chosen:
            needed.append("participant")
        if conditions > 1:
            needed.append("condition")
        absent = [(chosen.get(role, role), setting(role)) for role in needed if not columns[role]]
        if not columns["response"] and table.named_like(["rating"]):
            return "response", f"{setting('response')}, and give ratings a judgments.scale"
        absent += [(name, "judgments.keep") for name in self.settings.keep if not table.find(name)]
        return next(iter(absent), None)
