"""Reading files of trials into sessions, and noting why any session must be left out."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from learnability.errors import InputError
from learnability.inputs.cells import Row, Table, label
from learnability.inputs.participants import NO_ID
from learnability.inputs.roles import project_path, record_roles
from learnability.people.reading import our_experiment
from learnability.people.reading.answer_coding import AnswerCoding, Item, logged_answer
from learnability.people.reading.checks.answers import check_answers
from learnability.people.reading.checks.copies import check_copies
from learnability.people.reading.checks.evidence import AnsweredTrial, Doubt, Evidence
from learnability.people.reading.checks.repeats import check_repeats
from learnability.people.reading.checks.timeouts import check_silence, check_timeouts
from learnability.people.reading.checks.trials import (
    check_numbers_of_trials,
    check_rows,
    refuse_several_people,
)
from learnability.people.reading.columns import Columns, TrialColumns, is_ours, setting
from learnability.people.reading.conditions import ConditionReader
from learnability.people.reading.files import TrialFile
from learnability.people.reading.items import NOT_A_TRIAL, GivenTest, Responses, read_response
from learnability.people.reading.sessions import (
    NOT_FINISHED,
    SOURCES,
    Session,
    by_participant,
    by_session,
)
from learnability.people.settings import BLANK, FILLED, JudgmentSettings, Question
from learnability.verbs.counts import Counts


class SessionReader:
    """Gathers each participant's answers, one file after another."""

    def __init__(
        self,
        settings: JudgmentSettings,
        cells: set[tuple[str, str]],
        tests: Mapping[str, Mapping[str, GivenTest]],
        counts: Counts | None = None,
        heard_hash: our_experiment.HeardHash | None = None,
    ) -> None:
        self.settings, self.tests = settings, tests
        self.counts, self.heard_hash = counts, heard_hash
        self.in_folder = Path(settings.path).is_dir()
        self.layout = TrialColumns(settings, ["string"] if tests else ["verb", "structure"])
        self.responses = Responses(self.layout, cells, tests)
        self.conditions = ConditionReader(tests)
        self.sessions: list[Session] = []
        self.questions: dict[Path, tuple[Question, tuple[float, float] | None]] = {}
        self.roles: dict[Path, Columns] = {}
        self.answered: dict[int, list[AnsweredTrial]] = {}
        """The trials of each session from other software, by the session's `id`, for the checks."""
        self._known: dict[tuple[str, ...], tuple[Item, Item, str, float]] = {}
        """How rows of the present file were read, by their cells, since most come many times."""
        self.unmatched = {
            name: set(map(label, values)) - {BLANK, FILLED}
            for name, values in settings.keep.items()
        }
        """The values under `keep` that no row has had."""
        self.remarks: dict[str, None] = {}
        """What was inferred, for the user to check."""
        self.missing_column: InputError | None = None
        """About the first file that lacks one. It is raised only if nobody can be analysed."""

    def question(self, kept: list[Session]) -> tuple[Question, tuple[float, float] | None]:
        """What everyone was asked, and on what scale."""
        asked = {self.questions[session.path]: session.path for session in kept}
        if len(asked) > 1:
            first, second, *_ = asked.values()
            raise InputError(f"{first} and {second} ask different questions, or use other scales.")
        return next(iter(asked))

    def read(self, file: TrialFile) -> None:
        """Add a file's sessions, and list anyone whom it has lost already."""
        for name, reason in file.left_out.items():
            self.sessions.append(Session(name, file.path, self.settings.source, left_out=reason))
        if file.table:
            self._add(file.table)

    def _add(self, table: Table) -> None:
        layout, path = self.layout, Path(table.path)
        if self.tests:
            layout.read_question(table)
        self.questions[path] = layout.question, layout.scale
        kept = layout.kept(table)
        for name, values in self.unmatched.items():
            column = table.find(name)
            values -= {label(row[column]) for row in table.rows} if values else set()
        columns = layout.find(table, kept)
        trials = [row for row in kept if any(layout.item(row, columns))]
        if missing := layout.missing(table, columns, self.in_folder, self._conditions_to_tell()):
            self.missing_column = self.missing_column or table.lacks(*missing)
        else:
            self.roles[path] = columns
            unnamed = all(row[columns["participant"]] in NO_ID for row in table.rows)
            if unnamed and "participant" not in layout.chosen:
                refuse_several_people(layout, table, trials, columns)
        trial_ids = set(map(id, trials))
        answered = [row for row in trials if layout.is_answered(row, columns)]
        people = by_participant(table, trials, answered, columns["participant"], NOT_A_TRIAL)
        self._known.clear()
        for name, all_rows in people.items():
            for rows in by_session(table, all_rows, trial_ids, layout, columns):
                session = self._new_session(table, name, rows)
                ours = our_experiment.with_folded_names(table, rows) if is_ours(table) else []
                if ours:
                    our_experiment.add_logged(ours, session)
                if ours and (reason := self._check_ours(ours, session)):
                    session.left_out = reason
                elif missing:
                    session.left_out = f"the file has no column '{missing[0]}'"
                elif self.in_folder and table.cut_short and rows[-1] is table.rows[-1]:
                    session.left_out = "the file is broken off in the middle of a row"
                elif name.casefold() not in map(str.casefold, self.settings.exclude):
                    own = [row for row in rows if id(row) in trial_ids]
                    self._add_answers(table, own, all_rows, columns, session)
                    our_experiment.add_typed(table, ours, self.responses, session)

    def _conditions_to_tell(self) -> int:
        """If there are several, a file needs a column of conditions."""
        return len(self.tests)

    def _condition(
        self, table: Table, name: str, trials: list[Row], rows: list[Row], column: str | None
    ) -> str:
        """The one condition of these trials of a participant."""
        return self.conditions.read(table, name, trials, rows, column)

    def _item(
        self,
        table: Table,
        row: Row,
        columns: Columns,
        name: str,
        condition: str,
        coding: AnswerCoding,
    ) -> Item:
        return self.responses.item(table, row, columns, condition, coding)

    def _new_session(self, table: Table, name: str, rows: list[Row]) -> Session:
        column = table.find("data_source")
        marks = {label(row[column]) for row in rows}.intersection(SOURCES)
        source = max([self.settings.source, *marks], key=SOURCES.index)
        place = f"{table.path}, {table.place} {rows[0].line}"
        session = Session(name, Path(table.path), source, place=place)
        self.sessions.append(session)
        return session

    def _check_ours(self, rows: list[Row], session: Session) -> str:
        """The reason to leave out a session of our own experiment, or ""."""
        if not any(label(row["complete"]) == "true" for row in rows):
            return NOT_FINISHED
        if self.counts and our_experiment.heard_other_counts(rows, self.counts):
            return "was trained on other counts than this study's"
        if our_experiment.heard_another_input(session, set(self.tests), self.heard_hash):
            return "heard another input than this study's experiment now gives"
        unheard = session.lapses.reason(self.settings.unheard)
        return unheard or our_experiment.failed_checks(rows, self.settings.failed_checks)

    def _add_answers(
        self, table: Table, trials: list[Row], rows: list[Row], columns: Columns, session: Session
    ) -> None:
        """Between participants a session has one condition. Within them, each trial has its own."""
        column, name = columns["condition"], session.name
        is_within = self.settings.within and column
        only = "" if is_within else self._condition(table, name, trials, rows, column)
        coding = AnswerCoding(self.settings.responses, self.layout.question, self.layout.scale)
        # A warning goes into the report, which names no folder outside the project.
        place = replace(table, path=project_path(session.path), rows=[])
        seen, answered = set(), []
        read_from = [column for role, column in columns.items() if role != "participant"]
        for row in trials:
            condition = only or self._condition(table, name, [row], [row], column)
            seen.add(condition)
            session.shown[condition, *self.layout.item(row, columns)] += 1
            if self.layout.is_answered(row, columns):
                cells = (condition, *[row[column] for column in read_from])
                if cells not in self._known:
                    item = self._item(table, row, columns, name, condition, coding)
                    response = read_response(table, row, columns["response"], item, coding)
                    answer = logged_answer(row[columns["response"]])
                    self._known[cells] = item, item._replace(target_first=None), answer, response
                item, on_either_side, answer, response = self._known[cells]
                session.answers.append((on_either_side, response))
                answered.append(AnsweredTrial(name, item, answer, response, place, row))
        if not is_ours(table):
            self.answered[id(session)] = answered
        session.condition = only or "; ".join(self.conditions.in_order(seen))

    def doubts(self, kept: list[Session]) -> Iterator[Doubt]:
        """Every sign, in files from other software, that these sessions were misread."""
        coding = AnswerCoding(self.settings.responses, *self.question(kept))
        sessions = [session for session in kept if id(session) in self.answered]
        alike: dict[tuple[tuple[str, str | None], ...], list[Session]] = {}
        for session in sessions:
            alike.setdefault(tuple(self.roles[session.path].items()), []).append(session)
        for roles, group in alike.items():
            trials = [trial for session in group for trial in self.answered[id(session)]]
            evidence = Evidence(trials, dict(roles), coding, self.settings)
            yield from check_timeouts(evidence)
            yield from check_silence(group, evidence)
            yield from check_copies(evidence)
            yield from check_rows(evidence)
            yield from check_answers(evidence)
            yield from check_repeats(evidence)
        yield from check_numbers_of_trials(sessions, self.settings)

    def check_conditions(self) -> None:
        """Stop if only some of the files have a column of conditions."""
        kept = [session for session in self.sessions if not session.left_out]
        grouped = {bool(self.roles[each.path]["condition"]): each.path for each in reversed(kept)}
        if len(grouped) > 1 and not self.tests:
            raise InputError(
                f"{grouped[False]}: no column gives the condition, but one does in "
                f"{grouped[True]}. Add it, or set {setting('condition')} to its name or to none."
            )

    def record_roles(self) -> None:
        """Note each role's column: once for a folder whose files were all read alike."""
        alike = len({tuple(columns.items()) for columns in self.roles.values()}) == 1
        for path, columns in self.roles.items():
            record_roles(project_path(Path(self.settings.path) if alike else path), columns.items())
