"""Answers given during exposure: a guess of each word, or a reaction time to it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

from learnability.errors import InputError
from learnability.inputs.cells import Row, Table, label
from learnability.inputs.roles import project_path
from learnability.people.reading.answer_coding import SCORES, is_named_like_a_score, logged_answer
from learnability.people.reading.checks.evidence import Doubt
from learnability.people.reading.checks.exposure import check_exposure, check_unread
from learnability.people.reading.checks.numbering import Numbered, check_numbering
from learnability.people.reading.columns import Columns, TrialColumns, is_ours, kept_rows, setting
from learnability.people.reading.lapses import restarts
from learnability.people.reading.log_files import USUAL
from learnability.people.reading.logs import Log, Logs, trial_number
from learnability.people.reading.names import without_markup
from learnability.people.reading.our_experiment import with_folded_names
from learnability.people.reading.own_items import LoggedReader
from learnability.people.reading.sessions import Session
from learnability.people.records import Exposure
from learnability.people.settings import JudgmentSettings

NOT_AN_ANSWER = "If this row is no answer to a word, leave it out with judgments.keep."
MOST_SECONDS = 20
"""Nobody's median time is so few milliseconds, so a median below it is in seconds."""
_TIME_NAMES = ("rt", "rt ms", "reaction time", "response time", "latency")
_LOGGED_TIME = re.compile(r"(?i).*\.rt")
"""As PsychoPy and E-Prime name it."""


class ExposureColumns(TrialColumns):
    """A trial is known by its number, and has a guess or a time."""

    def __init__(self, settings: JudgmentSettings) -> None:
        super().__init__(settings, ["trial"])
        if self.question == "reaction_time":
            self.answer_roles = ("rt", "response", "correct")

    def read_question(self, table: Table) -> None:
        """The settings have said."""

    def kept(self, table: Table) -> list[Row]:
        ours = [("task", [self.question])] if is_ours(table) else []
        return kept_rows(table, [*self.settings.keep.items(), *ours])

    def _answer(self, trials: Table, role: str) -> str | None:
        if role == "response":
            return super()._answer(trials, role)
        if role == "correct":
            scores = list(filter(is_named_like_a_score, trials.columns))
            return trials.only_one(role, scores, setting(role))
        logged = list(filter(_LOGGED_TIME.fullmatch, trials.columns))
        return trials.only_one(role, trials.named_like(_TIME_NAMES) + logged, setting(role))


class ExposureReader(LoggedReader):
    """Sets each answer beside the word of the same trial in the participant's log."""

    def __init__(self, settings: JudgmentSettings, logs: Logs, declared: set[str]) -> None:
        """`declared` are words that may be guessed though nobody heard them."""
        super().__init__(settings, logs, {name: {} for name in logs.conditions.known or ["all"]})
        self.layout = ExposureColumns(settings)
        self.words = declared.union(*(string.split() for string in logs.strings))
        self.missing = self.layout.yes_or_no.missing
        self.scores = SCORES | dict.fromkeys(map(label, settings.responses.correct), True)
        self.scores |= dict.fromkeys(map(label, settings.responses.incorrect), False)
        self.unread: dict[int, list[Doubt]] = {}
        """Doubts about the columns that were not read, by the session's `id`."""
        self.numbered: dict[int, Numbered] = {}
        """Answers that are not on the log's own rows, by the session's `id`."""

    def _add(self, table: Table) -> None:
        self._guesses: dict[str, str] = {}
        super()._add(table)

    def _add_answers(
        self, table: Table, trials: list[Row], rows: list[Row], columns: Columns, session: Session
    ) -> None:
        """Within participants, each condition is a session of its own."""
        column, groups = columns["condition"], dict[str, list[Row]]()
        for row in trials:
            groups.setdefault(row[column] if self.settings.within else "", []).append(row)
        for number, own in enumerate(groups.values()):
            part = self._new_session(table, session.name, own) if number else session
            part.condition = self._condition(table, session.name, own, rows, column)
            part.shown.update((part.condition, row[columns["trial"]]) for row in own)
            if answered := [row for row in own if self.layout.is_answered(row, columns)]:
                log = self.logs.in_condition(session.name, part.condition)
                part.exposure = self._exposure(table, own, columns, part, log)
                if not is_ours(table):
                    doubts = check_unread(table, answered, columns, self.settings)
                    self.unread[id(part)] = list(doubts)
                    if not any(map(self.logs.has, answered)):
                        self.numbered[id(part)] = self._numbered(table, own, columns, log)

    def _numbered(self, table: Table, trials: list[Row], columns: Columns, log: Log) -> Numbered:
        rows = {}
        for row in trials:
            with suppress(InputError):  # a row with no answer need have no number
                rows[trial_number(table, row, columns["trial"], "") - self.logs.first_trial] = row
        named = [columns["response"], *table.named_like(USUAL["word"])]
        return Numbered(rows, log.trials, list(filter(None, named)))

    def _exposure(
        self, table: Table, trials: list[Row], columns: Columns, session: Session, log: Log
    ) -> Exposure:
        if string := next((each for each in log.trials if " " in each), None):
            raise table.error(
                trials[0],
                f"'{session.name}' heard '{string[:80]}' in one trial, but an answer during "
                "exposure belongs to one word. Give each word a row, with judgments.prepare.",
            )
        by_trial = self._by_trial(table, trials, columns, session.name, log)
        heard = [place for place, word in enumerate(log.trials) if word != self.logs.pause]
        words, blank = [log.trials[place] for place in heard], Row(0, {})
        rows = [by_trial.get(place, blank) for place in heard]
        who = session.name, session.condition
        if self.layout.question == "guess":
            guesses = [self._guess(table, row, columns["response"]) for row in rows]
            correct = [guess == word for guess, word in zip(guesses, words, strict=True)]
            return Exposure(*who, words, guesses, [None] * len(words), correct)
        keys = [self._key(row[columns["response"]]) for row in rows]
        correct = self._correct(table, rows, columns, words, keys)
        times = self._times(table, rows, columns["rt"])
        again = restarts(with_folded_names(table, rows)) if is_ours(table) else []
        return Exposure(*who, words, keys, times, correct, again)

    def _by_trial(
        self, table: Table, trials: list[Row], columns: Columns, name: str, log: Log
    ) -> dict[int, Row]:
        """Each row by its place in the log."""
        found: dict[int, Row] = {}
        for row in trials:
            if not (self.logs.has(row) or self.layout.is_answered(row, columns)):
                continue
            number = trial_number(table, row, columns["trial"], NOT_AN_ANSWER)
            place, first = number - self.logs.first_trial, self.logs.first_trial
            if not 0 <= place < len(log.trials):
                raise table.error(
                    row,
                    f"'{name}' answers at trial {number}, but heard words at trials "
                    f"{first} to {first + len(log.trials) - 1}. If the two count from different "
                    f"numbers, renumber one of them. {NOT_AN_ANSWER}",
                )
            if found.setdefault(place, row) is not row:
                raise table.error(
                    row,
                    f"the participant '{name}' has trial {number} twice: it is also at "
                    f"{table.place} {found[place].line}. {NOT_AN_ANSWER}",
                )
        return found

    def _guess(self, table: Table, row: Row, column: str | None) -> str:
        """The word that was guessed, or "". A word such as `na` is no missing value."""
        cell = row[column]
        if cell not in self._guesses:
            shown, answer = without_markup(cell), logged_answer(cell)
            alike = [word for word in self.words if label(word) in (answer, label(shown))]
            if shown in self.words:
                self._guesses[cell] = shown
            elif answer in self.missing:
                self._guesses[cell] = ""
            elif len(alike) == 1:
                self._guesses[cell] = alike[0]
            else:
                raise table.error(
                    row,
                    f"the guess '{cell[:80]}' is no word that anyone heard, as '{min(self.words)}' "
                    "is. Turn keys into words with judgments.prepare, or list the guess under "
                    "judgments.responses.missing or novel_words.",
                )
        return self._guesses[cell]

    def _key(self, cell: str) -> str:
        answer = logged_answer(cell)
        return cell if cell in self.words else "" if answer in self.missing else answer

    def _times(self, table: Table, rows: list[Row], column: str | None) -> list[float | None]:
        """In milliseconds. Software logs 0 or less where there was no press."""
        times: list[float | None] = []
        for row in rows:
            answer = logged_answer(row[column])
            time = None
            if answer not in self.missing:
                time = table.number(Row(row.line, {column or "": answer}), column)
            times.append(time if time and time > 0 else None)
        given = [time for time in times if time]
        if given and median(given) < MOST_SECONDS:
            self.remarks[f"the times in '{column}' are read as seconds."] = None
            return [time and round(1000 * time, 6) for time in times]
        for row, time in zip(rows, times, strict=True):
            if time and time < MOST_SECONDS and re.fullmatch(r"[1-9]\d?\.\d{3}", row[column]):
                cause = f"among milliseconds, '{row[column]}' could be a decimal or thousands."
                raise table.error(row, f"{cause} Write it without a thousands separator.")
        return times

    def _correct(
        self, table: Table, rows: list[Row], columns: Columns, words: list[str], keys: list[str]
    ) -> list[bool]:
        """By the file's own score; or else a word's right key is the word, or its commonest key."""
        if column := columns["correct"]:
            for row in rows:
                if label(row[column]) not in self.scores and label(row[column]) not in self.missing:
                    raise table.error(
                        row,
                        f"'{column}' should say whether the key was right, but is "
                        f"'{row[column][:80]}'. List its values under judgments.responses as "
                        f"correct and incorrect, or set {setting('correct')} to none.",
                    )
            return [self.scores.get(label(row[column]), True) for row in rows]
        pressed = Counter((word, key) for word, key in zip(words, keys, strict=True) if key)
        if not pressed:
            self.remarks["no column that was read marks wrong keys, so all count as right."] = None
        elif (
            2 * sum(n for (w, key), n in pressed.items() if label(w) == label(key))
            > pressed.total()
        ):
            return [not key or label(key) == label(w) for w, key in zip(words, keys, strict=True)]
        else:
            self.remarks["each person's commonest key for a word is taken as the right one."] = None
        usual = {word: key for (word, key), _ in reversed(pressed.most_common())}
        return [not key or key == usual[word] for word, key in zip(words, keys, strict=True)]

    def doubts(self, kept: list[Session]) -> Iterator[Doubt]:
        exposures = [session.exposure for session in kept if session.exposure]
        apart = [self.numbered[id(session)] for session in kept if id(session) in self.numbered]
        place = project_path(Path(self.settings.path))
        yield from check_numbering(apart, self.logs.first_trial, place)
        yield from check_exposure(exposures, self.settings)
        for session in kept:
            yield from self.unread.get(id(session), [])
