"""What only our own experiment's files say: what was taught, typed and checked."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from learnability.errors import InputError
from learnability.inputs.cells import Row, Table, label
from learnability.inputs.text import fold
from learnability.notes import join_notes
from learnability.people.reading.items import Responses
from learnability.people.reading.lapses import find_lapses
from learnability.people.reading.sessions import Session
from learnability.people.records import Production, Reply
from learnability.verbs.counts import Counts

HeardHash = Callable[[str, int], str]
"""From a condition and a seed to a hash of what the study would now have a person hear."""
_LOGGED = ("slot", "design", "seed", "heard", "condition", "started", "jatos_batch")


def with_folded_names(table: Table, rows: list[Row]) -> list[Row]:
    """Rows of our experiment, whose headers a spreadsheet program may have spelt anew."""
    names = {name: fold(name) for name in table.columns}
    return [replace(row, cells={names[n]: row[n] for n in row.cells if n in names}) for row in rows]


def heard_other_counts(rows: list[Row], counts: Counts) -> bool:
    """Whether the training trials in a file differ from the study's counts."""
    heard = Counter(
        (row["verb"], row["structure"], label(row["grammatical"]) == "true")
        for row in rows
        if row["task"] == "training" and row["grammatical"]
    )
    table = {
        (verb, structure, good): count
        for good, side in ((True, counts.grammatical), (False, counts.ungrammatical))
        for verb, line in zip(counts.verbs, side, strict=True)
        for structure, count in zip(counts.structures, line, strict=True)
    }
    return bool(heard) and heard != Counter(table)


def add_logged(rows: list[Row], session: Session) -> None:
    """Add to a session what was logged about all of it, and the words that it taught."""
    session.logged = {key: rows[0][key] for key in _LOGGED}
    session.lapses = find_lapses(rows)
    session.note = session.lapses.note(session.name)
    session.words = {row["word"] for row in rows if row["task"] == "vocabulary"}


def add_typed(table: Table, rows: list[Row], responses: Responses, session: Session) -> None:
    """Add to a session its typed sentences, and its replies to the closing questions."""
    who = session.name, session.condition
    for row in rows:
        if row["task"] == "question":
            session.replies.append(Reply(*who, row["question"], row["response"]))
        if row["task"] == "production":
            try:
                orders = dict(json.loads(row["word_orders"]))
            except (TypeError, ValueError):
                raise table.error(row, "'word_orders' should be a JSON object.") from None
            for order, name in orders.items():
                orders[order] = responses.structures.match(table, row, str(name))
            verb = responses.verbs.match(table, row, row["verb"])
            words = [table.text(row, f"{part}_word") for part in ("verb", "subject", "object")]
            session.productions.append(Production(*who, verb, row["response"], words, orders))


def failed_checks(rows: list[Row], allowed: int) -> str:
    """The reason to leave someone out, or ""."""
    checks = [label(row["correct"]) for row in rows if row["task"] == "attention"]
    failed = len(checks) - checks.count("true")
    return f"failed {failed} of {len(checks)} attention checks" if failed > allowed else ""


def heard_another_input(session: Session, conditions: set[str], hashed: HeardHash | None) -> bool:
    """Whether a session heard other words than its condition and seed would now give."""
    if hashed is None or session.seed is None:
        return False
    condition = session.logged["condition"]
    return condition not in conditions or hashed(condition, session.seed) != session.logged["heard"]


def keep_one_vocabulary(sessions: list[Session], vocabulary: set[str]) -> None:
    """Leave out anyone who learned other words than the study's, if others learned those."""
    kept = [session for session in sessions if session.words and not session.left_out]
    others = [session for session in kept if not session.words <= vocabulary]
    if len(others) < len(kept):
        for session in others:
            session.left_out = "learned other words than this study's vocabulary has"
    elif odd := next((session for session in kept if session.words != kept[0].words), None):
        raise InputError(
            f"{kept[0].path} and {odd.path} come from builds with different words, and neither has "
            "the study's. Set experiment.vocabulary to the one to analyse."
        )


def note_shared_slots(sessions: list[Session]) -> None:
    """Give a note to the sessions that finished the same slot of the assignment sheet."""
    slots: dict[tuple[str, str], list[Session]] = {}
    for session in sessions:
        if session.logged.get("slot") and not session.left_out:
            key = label(session.logged["slot"]), session.logged["design"]
            slots.setdefault(key, []).append(session)
    for (slot, _), own in slots.items():
        if len(own) == 1:
            continue
        for session in own:
            shared = (
                f"Slot {slot} was finished by {' and '.join(each.name for each in own)}. All are "
                "analysed, which upsets the counterbalancing. judgments.exclude leaves one out."
            )
            session.note = join_notes(session.note, shared)
