"""Sessions: each is one participant's run. Which rows make one, and which are analysed?"""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from learnability.errors import InputError, suggest
from learnability.inputs.cells import Row, Table, label
from learnability.inputs.participants import NO_ID
from learnability.notes import join_notes
from learnability.people.reading.answer_coding import Item
from learnability.people.reading.columns import Columns, TrialColumns, is_ours
from learnability.people.reading.lapses import Lapses
from learnability.people.records import Exposure, Production, Reply
from learnability.people.settings import JudgmentSettings, Source

SOURCES: tuple[str, ...] = get_args(Source)
NOT_FINISHED = "did not finish the experiment"


@dataclass
class Session:
    """One participant's run through the experiment, with all that was read from it."""

    name: str
    path: Path
    source: str
    condition: str = ""
    """Within participants, all of its conditions."""
    left_out: str = ""
    place: str = ""
    """Where it starts, for a message."""
    shown: Counter[tuple[str, ...]] = field(default_factory=Counter)
    """Test trials, with or without an answer."""
    answers: list[tuple[Item, float]] = field(default_factory=list)
    exposure: Exposure | None = None
    productions: list[Production] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    logged: dict[str, str] = field(default_factory=dict)
    """What our own experiment logged about it, such as its slot."""
    words: set[str] = field(default_factory=set)
    """The words that our experiment on verbs taught."""
    lapses: Lapses = field(default_factory=Lapses)
    note: str = ""

    @property
    def seed(self) -> int | None:
        """The seed whose input was heard, if our experiment logged it."""
        seed = label(self.logged.get("seed", ""))
        return int(seed) if seed.isdecimal() else None


def by_participant(
    table: Table, trials: list[Row], answered: list[Row], who: str | None, advice: str
) -> dict[str, list[Row]]:
    """Each participant's rows, by the column `who`. The `answered` trials must all be somebody's.

    An id that is logged once stands for its whole run, if the run has no other.
    """
    stem = Path(table.path).stem
    names: dict[int, set[str]] = {}
    for row in table.rows:
        names.setdefault(row.part, set()).update({row[who]}.difference(NO_ID))
    tested = sorted({row.part for row in trials})
    everyone = set().union(*names.values())
    if len(tested) < 2 and len(everyone) < 2:
        return {next(iter(everyone), stem): table.rows}
    if who is None:
        names = {part: {f"{stem}-{number}"} for number, part in enumerate(tested, start=1)}
    only = {part: min(found) for part, found in names.items() if len(found) == 1}
    by_name: dict[str, list[Row]] = {}
    for row in table.rows:
        name = only.get(row.part, "") if row[who] in NO_ID else row[who]
        by_name.setdefault(name, []).append(row)
    # R writes NA for a blank. It is someone's initials only if the others have answers too.
    some_silent = not everyone <= {row[who] for row in answered}
    for row in answered:
        if (row[who] in NO_ID and row.part not in only) or (row[who] == "NA" and some_silent):
            raise table.error(row, f"the participant is {row[who] or 'blank'}. {advice}")
    by_name.pop("", None)
    return by_name


def by_session(
    table: Table, rows: list[Row], trial_ids: set[int], layout: TrialColumns, columns: Columns
) -> list[list[Row]]:
    """One participant's rows, by session. Runs are one session unless their items come again."""
    if not table.parts_are_runs:
        return [rows]
    runs: dict[int, list[Row]] = {}
    for row in rows:
        runs.setdefault(row.part, []).append(row)
    if is_ours(table):
        return list(runs.values())
    items = [
        {layout.item(row, columns) for row in run if id(row) in trial_ids} for run in runs.values()
    ]
    if sum(map(len, items)) > len(set().union(*items)):
        return [run for run, shown in zip(runs.values(), items, strict=True) if shown]
    return [rows]


def choose_sessions(sessions: list[Session], settings: JudgmentSettings) -> None:
    """Give a reason to each that is left out, so that nobody counts twice in a condition."""
    by_name: dict[str, list[Session]] = {}
    for session in sessions:
        by_name.setdefault(session.name.casefold(), []).append(session)
        if not (session.answers or session.exposure):
            session.left_out = session.left_out or "no answer to any test trial"
    for name, reason in settings.exclude.items():
        if name.casefold() not in by_name:
            nearest = suggest(name, [session.name for session in sessions])
            raise InputError(f"judgments.exclude: no participant is called '{name}'. {nearest}")
        for session in by_name[name.casefold()]:
            session.left_out = reason
    for own in by_name.values():
        _keep_first_runs(own, settings.within)
        kept = [session for session in own if not session.left_out]
        for group in _sharing_conditions(kept) if settings.within else [kept]:
            _keep_one(group)
        if settings.within:
            for session in kept:
                session.name = kept[0].name  # whatever its case in another file


def keep_one_source(sessions: list[Session]) -> str | None:
    """The source that is analysed. Sessions of any other are left out, and never pooled."""
    sources = {session.source for session in sessions if not session.left_out}
    source = min(sources, key=SOURCES.index, default=None)
    for session in sessions:
        if session.source != source and not session.left_out:
            session.left_out = f"{session.source}, so not pooled with {source} participants"
    return source


def _keep_first_runs(sessions: list[Session], within: bool) -> None:
    """Of one person's finished runs of our experiment, only the first is a first meeting.

    In a lab, one id in two slots may be two people, so that is left to be refused.
    """
    runs: dict[tuple[str, ...], list[Session]] = {}
    for session in sessions:
        if logged := session.logged:
            is_online = logged["jatos_batch"] or re.fullmatch("[0-9a-f]{24}", session.name)
            place = () if is_online and not within else (logged["slot"], logged["design"])
            runs.setdefault((session.source, *place), []).append(session)
    for own in runs.values():
        finished = [session for session in own if session.left_out != NOT_FINISHED]
        if not finished:
            continue
        first = min(session.logged["started"] for session in finished)
        for session in own:
            started = session.logged["started"]
            if started > first:
                session.left_out = f"a later run than the one that they started at {first}"
            elif started == first and session.left_out == NOT_FINISHED:
                session.left_out = "an earlier copy of a run that they finished"
        if any(session.logged["started"] < first and session.lapses.words for session in own):
            for session in finished:
                again = f"{session.name} had met the language in an earlier, unfinished run."
                session.note = join_notes(session.note, again)


def _sharing_conditions(sessions: list[Session]) -> list[list[Session]]:
    groups: dict[str, list[Session]] = {}
    for session in sessions:
        for condition in {item.condition for item, _ in session.answers} or [session.condition]:
            groups.setdefault(condition, []).append(session)
    return list(groups.values())


def _keep_one(sessions: list[Session]) -> None:
    """A session is unfinished if another has all its trials, in the same conditions, and more."""
    if len(sessions) < 2:
        return
    whole, *others = sorted(sessions, key=lambda session: -session.shown.total())
    for other in others:
        if (
            other.logged.get("started")
            and other.logged == whole.logged
            and (other.answers, other.exposure) == (whole.answers, whole.exposure)
        ):
            other.left_out = f"a second copy of the run in {whole.path.name}"
            continue
        if other.path == whole.path and other.name != whole.name:
            raise InputError(
                f"{other.place}: '{other.name}' and '{whole.name}' differ only in case."
            )
        if not other.shown < whole.shown:
            advice = "Remove one of the two, or give two people different ids."
            is_of_sequences = whole.exposure or whole.answers[0][0].string
            if other.condition != whole.condition and is_of_sequences:
                advice += (
                    " If one person took part in several conditions, set judgments.within to true."
                )
            raise InputError(
                f"{other.place}: the participant '{other.name}' is also in {whole.place}. {advice}"
            )
        other.left_out = (
            f"unfinished, with {other.shown.total()} of the {whole.shown.total()} test trials "
            f"that this participant has in {whole.path.name}"
        )
