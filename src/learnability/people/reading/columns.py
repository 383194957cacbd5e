"""Which column of a file of trials plays which role."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from learnability.inputs.cells import MISSING, Row, Table, is_none, label
from learnability.inputs.participants import ID_NAMES, PARTICIPANT_NAMES, find_participant
from learnability.inputs.text import squeeze
from learnability.people.reading.answer_coding import (
    AnswerCoding,
    is_named_like_a_score,
    logged_answer,
)
from learnability.people.reading.names import bare_words, recordings
from learnability.people.settings import BLANK, FILLED, JudgmentSettings, Question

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
    "trial": (
        *(f"trial {suffix}".strip() for suffix in ("", "number", "num", "nr", "no", "n", "index")),
        "trials.thisN",
    ),
    "response": ("response", "judgment", "judgement", "answer", "key_resp.keys"),
}
RESPONSE_NAMES = set(map(squeeze, USUAL_NAMES["response"]))
_TARGET_SIDES = ("target side", "target position")
_OTHER_RESPONSES = {
    "choice": ("choice", "chosen"),
    "rating": ("rating",),
    "guess": ("guess", "prediction"),
}
_OUR_TASKS: dict[str, Question] = {"grammar": "yes_no", "choice": "choice", "rating": "rating"}
_TWO_STRINGS = (["target", "foil"], ["first", "second"])
_KEYS_PRESSED = re.compile(r"(?i).*\.(keys|resp)|resp|key_press|button_pressed")
"""As PsychoPy, E-Prime and older jsPsych log them."""
_CONTINUE_KEYS = ("space", "{space}", "return", "enter", "{enter}")

Columns = dict[str, str | None]
"""The column of each role."""


def setting(role: str, block: str = "judgments") -> str:
    """The key that names a role's column."""
    return f"{block}.columns.{role}"


def is_ours(table: Table) -> bool:
    """Whether our own experiment saved the file."""
    return all(map(table.find, ("format_version", "data_source", "task")))


def kept_rows(table: Table, keep: Iterable[tuple[str, Sequence[str]]]) -> list[Row]:
    """The rows that have one of the listed values in each of the named columns."""
    rows = table.rows
    for name, values in keep:
        column, wanted = table.find(name), set(map(label, values))
        rows = [row for row in rows if _is_kept(label(row[column]), wanted)]
    return rows


def _is_kept(value: str, wanted: set[str]) -> bool:
    return value in wanted or (BLANK if value in MISSING else FILLED) in wanted


def participant_column(table: Table, items: Iterable[tuple[Row, Hashable]], key: str) -> str | None:
    """The column of participants. One called `id` may not just number the trials' `items`."""
    column = find_participant(table, key)
    if column in table.named_like(ID_NAMES):
        pairs = {(row[column], item) for row, item in items if row[column]}
        if len(pairs) == len(dict(pairs)) and len({item for _, item in pairs}) > 1:
            raise table.error(
                None,
                f"'{column}' could be the participant, or number the trials or items. Name the "
                f"participants' column with {key}, or set that to none if each file is one "
                "participant.",
            )
    return column


def condition_column(trials: Table, key: str) -> str | None:
    """The column of groups. One that only says which sentences are grammatical holds none."""

    def holds_groups(column: str) -> bool:
        values = {label(row[column]) for row in trials.rows} - {""}
        unset = trials.parts_are_runs and values == {"null"}  # PCIbex's Latin square
        return not unset and values != {"grammatical", "ungrammatical"}

    for name in USUAL_NAMES["condition"]:
        if candidates := list(filter(holds_groups, trials.named_like([name]))):
            return trials.only_one("condition", candidates, key)
    return None


class TrialColumns:
    """Finds the columns of test trials, by the settings and then by their usual names."""

    answer_roles: tuple[str, ...] = ("response",)
    """The first is needed, and says whether a trial was answered."""

    def __init__(self, settings: JudgmentSettings, item_roles: Sequence[str]) -> None:
        self.settings, self.item_roles = settings, item_roles
        self.question: Question = settings.question or ("rating" if settings.scale else "yes_no")
        self.scale = settings.scale
        self.chosen: dict[str, str] = {role: name for role, name in settings.columns if name}
        self.yes_or_no = AnswerCoding(settings.responses)

    def expected(self) -> list[str]:
        """Names that mark a file's header."""
        names: list[str] = []
        for role, usual in USUAL_NAMES.items():
            if role == "trial" and role not in self.item_roles:
                continue
            names += [self.chosen[role]] if role in self.chosen else usual
        return names

    def read_question(self, table: Table) -> None:
        """In a study of sequences: what this file's trials asked, and which columns they need."""
        settings, rows = self.settings, self.kept(table)
        pairs = [roles for roles in _TWO_STRINGS if set(roles) & set(self.chosen)] or [
            roles for roles in _TWO_STRINGS if all(table.named_like(USUAL_NAMES[r]) for r in roles)
        ]
        has_second = "second" in self.chosen or table.named_like(USUAL_NAMES["second"])
        if pairs and not has_second and table.named_like(["target"]):
            pairs = [_TWO_STRINGS[0]]  # `first` then only tells the target's side
        if is_ours(table) and rows:
            self.question = _OUR_TASKS[label(rows[0][table.find("task")])]
            points = table.number(rows[0], table.find("points"))
            self.scale = (1, points) if points else None
        elif not (settings.question or settings.scale):
            named = "string" in self.chosen or bool(table.named_like(["string"]))
            responses = [table.find(self.chosen["response"])] if "response" in self.chosen else []
            answers = (
                self.yes_or_no.meanings.get(logged_answer(row[column])) == "grammatical"
                for column in responses or table.named_like(USUAL_NAMES["response"])
                for row in rows
            )
            says_yes = table.named_like(USUAL_NAMES["string"]) and any(answers)
            self.question = "choice" if pairs and not (named or says_yes) else "yes_no"
        self.item_roles = (pairs or _TWO_STRINGS)[0] if self.question == "choice" else ["string"]

    def kept(self, table: Table) -> list[Row]:
        """The rows that may be test trials."""
        ours = [("task", list(_OUR_TASKS))] if is_ours(table) else []
        return kept_rows(table, [*self.settings.keep.items(), *ours])

    def find(self, table: Table, kept: list[Row]) -> Columns:
        """The column of each role, or None where the file has none."""
        columns: Columns = {}
        trials = replace(table, rows=kept)
        for role in (*self.item_roles, *self.answer_roles, "condition", "participant"):
            if role in self.chosen:
                name = self.chosen[role]
                columns[role] = None if is_none(name) else table.find(name)
            elif is_ours(table) and table.find(role):
                columns[role] = table.find(role)
            elif role in self.answer_roles:
                columns[role] = self._answer(trials, role)
            elif role == "condition":
                columns[role] = condition_column(trials, setting(role))
            elif role == "participant":
                items = ((row, self.item(row, columns)) for row in trials.rows)
                columns[role] = participant_column(table, items, setting(role))
            else:
                columns[role] = self._item(trials, role)
            if role == self.item_roles[-1]:
                trials = replace(table, rows=[row for row in kept if any(self.item(row, columns))])
        if "target" in columns:
            columns |= self._sides(trials, columns["response"])
        if test := self.chosen.get("test") or (table.find("test") if is_ours(table) else None):
            columns["test"] = None if is_none(test) else table.find(test)
        return columns

    def item(self, row: Row, columns: Columns) -> tuple[str, ...]:
        """The cells that say what a trial showed."""
        return tuple([row[columns[role]] for role in self.item_roles])

    def is_answered(self, row: Row, columns: Columns) -> bool:
        """Whether a row has an answer, and not a blank or a mark for a missing one."""
        return logged_answer(row[columns[self.answer_roles[0]]]) not in self.yes_or_no.missing

    def is_known_answer(self, cell: str) -> bool:
        """Whether a cell could be a yes, a no, or no answer."""
        return label(cell) in self.yes_or_no.meanings or label(cell) in self.yes_or_no.missing

    def _sides(self, trials: Table, response: str | None) -> Columns:
        """Where the answers name a side, the column that says which side had the target."""
        if name := self.chosen.get("target_side"):
            return {"target_side": None if is_none(name) else trials.find(name)}
        meanings = AnswerCoding(self.settings.responses, "choice").meanings
        given = {meanings.get(logged_answer(row[response])) for row in trials.rows}
        if given.isdisjoint({"first", "second"}) or is_named_like_a_score(response):
            return {}
        firsts = [self.chosen["first"]] if "first" in self.chosen else USUAL_NAMES["first"]
        for role, names in ("first", firsts), ("target_side", _TARGET_SIDES):
            if found := trials.named_like(names):
                return {role: trials.only_one(role, found, setting(role))}
        return {}

    def _item(self, trials: Table, role: str) -> str | None:
        def words(column: str) -> list[Hashable]:
            """Without markup. Item numbers and sound files say nothing."""
            cells = ("".join(bare_words(row[column])) for row in trials.rows)
            return [None if re.fullmatch(r"\d*", c) or recordings(c) else c for c in cells]

        candidates = trials.named_like([role]) or trials.named_like(USUAL_NAMES[role])
        return trials.only_one(role, candidates, setting(role), words)

    def _answer(self, trials: Table, role: str) -> str | None:
        """The column with a usual name. The checks then ask whether its content bears that out."""

        def meanings(column: str) -> list[Hashable]:
            silent = {*self.yes_or_no.missing, *_CONTINUE_KEYS}
            answers = (logged_answer(row[column]) for row in trials.rows)
            return [
                self.yes_or_no.meanings.get(each, None if each in silent else each)
                for each in answers
            ]

        named = trials.named_like(["response"]) or trials.named_like(USUAL_NAMES["response"])
        named += trials.named_like(_OTHER_RESPONSES.get(self.question, ()))
        logged = [c for c in trials.columns if _KEYS_PRESSED.fullmatch(trials.unclear.get(c, c))]
        candidates = list(dict.fromkeys(named + logged))
        candidates = candidates or trials.named_like(["responses"])  # a survey in older jsPsych
        if self.question == "choice" and not any(any(meanings(each)) for each in candidates):
            candidates = named or trials.named_like(["correct", "accuracy"]) or candidates
        # Of columns that agree, the one that was logged is recorded.
        candidates.sort(key=lambda column: squeeze(column) == "answer")
        return trials.only_one("response", candidates, setting("response"), meanings)

    def missing(
        self, table: Table, columns: Columns, in_folder: bool, conditions: int
    ) -> tuple[str, str] | None:
        """The first column that is needed and absent, and the setting that names it."""
        chosen = self.chosen
        needed = [self.answer_roles[0], *self.item_roles]
        needed += [role for role in columns if role in chosen and not is_none(chosen[role])]
        if not in_folder and "participant" not in chosen:
            needed.append("participant")
        if conditions > 1:
            needed.append("condition")
        absent = [(chosen.get(role, role), setting(role)) for role in needed if not columns[role]]
        if not columns["response"] and table.named_like(["rating"]):
            return "response", f"{setting('response')}, and give ratings a judgments.scale"
        if absent[:1] == [("participant", setting("participant"))] and table.parts_are_runs:
            return "participant", f"{setting('participant')}, or set none if each run is one person"
        absent += [(name, "judgments.keep") for name in self.settings.keep if not table.find(name)]
        return next(iter(absent), None)
