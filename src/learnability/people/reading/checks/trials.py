"""Is each row that was read a test trial, and each id one person?"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, pairwise

from learnability.inputs.cells import Row, Table
from learnability.inputs.roles import project_path
from learnability.inputs.text import fold, is_number, squeeze
from learnability.people.reading.checks.evidence import Doubt, Evidence, depends_only_on
from learnability.people.reading.columns import Columns, TrialColumns, setting
from learnability.people.reading.sessions import Session
from learnability.people.settings import BLANK, FILLED, JudgmentSettings

_WITHIN_A_SESSION = re.compile(
    r"^(?!.*(partic|subj)).*(block|trial|this|rep|phase|part$|task|round|cycle|sample|running|procedure|list|loop|"
    r"session|screen|display|zone|label|type|node|corr|acc|resp|key)"
)
"""Headers of columns that change within one person's session, and so cannot tell people apart."""
_SAYS_PRACTICE = re.compile(r"(?i)prac(?!tical|ti[cs]ed)|warm.?up")
_SAYS_EXCLUDED = re.compile(r"(is|to)?(exclu|inclu|outlier|reject)\w{0,8}|(survey)?preview")
_LAST_NUMBER = re.compile(r"^-?\d+[.,]\d+$|\d+(?=\D*$)")
"""Without it, `P1` and `P2` have one form, and `1` and `2` another. A measure has just one."""
_MOST_PARTS = 20
"""A column with more values than this measures or numbers the trials, and marks no kind of row."""
NEARLY_ALL = 0.8
"""A design shows in at least this share of people. The others may have missed a trial."""


def check_rows(evidence: Evidence) -> Iterator[Doubt]:
    """Do rows that an unread column marks behave as practice, or as screens with one button?"""
    kept = set(map(fold, evidence.settings.keep))
    divisions = list(_divisions(evidence))
    decided = [parts for column, parts in divisions if fold(column) in kept]
    for column, parts in divisions:
        if any(depends_only_on(parts, other) for other in decided):
            continue
        if part := _called_practice(evidence, column, parts):
            yield ask_about_rows(evidence, column, parts, part, "", stops=True)
        elif evidence.varies_within_someone(parts):
            yield from _one_button(evidence, column, parts)
            yield from _practice(evidence, column, parts, divisions)
        yield from _marked_to_exclude(evidence, column, parts)
    yield from _two_spellings(evidence)


def _divisions(evidence: Evidence) -> Iterator[tuple[str, list[str]]]:
    """Each way in which a column divides the trials: by value, blank, form or restart."""
    for column, cells in evidence.unread.items():
        values = set(cells)
        if "" in values and len(values) > 2:
            yield column, [FILLED if cell else BLANK for cell in cells]
        if 1 < len(values) <= _MOST_PARTS or any(map(names_practice, values)):
            yield column, [cell or BLANK for cell in cells]
        if len(values) > 2 and all(each.isdecimal() and len(each) < 9 for each in values):
            counts = _counts(evidence, cells)
            if counts and len(set(counts)) > 1:
                yield column, counts
        if len(values) > 3 and "" not in values:
            forms = {cell: f"(like {_LAST_NUMBER.sub('#', cell)})" for cell in values}
            if 1 < len(set(forms.values())) <= 3:
                yield column, [forms[cell] for cell in cells]


def _counts(evidence: Evidence, cells: list[str]) -> list[str] | None:
    """Where a column counts 1, 2, 1, 2, 3, ..., which count each trial is in.

    A few people may have no answer on the first trial of a count.
    """
    counts, uneven = ["(count 1)"] * len(cells), 0
    for own in evidence.people.values():
        count, is_even = 1, True
        for before, now in pairwise(own):
            if int(cells[now]) <= int(cells[before]):
                is_even &= int(cells[now]) <= 1 and cells[now] != cells[before]
                count += 1
            counts[now] = f"(count {count})"
        uneven += not is_even
    return counts if 3 * uneven <= len(evidence.people) else None


def ask_about_rows(
    evidence: Evidence, column: str, parts: list[str], part: str, why: str, stops: bool
) -> Doubt:
    """Are the trials in this one of the column's `parts` test trials?"""
    if part.startswith(("(count", "(like")):
        rows = f"before '{column}' starts again"
        if part.startswith("(like"):
            rows = (
                f"whose '{column}' is like '{evidence.trials[parts.index(part)].row[column][:80]}'"
            )
        advice = "If not, leave them out with judgments.prepare. If so, add to judgments.keep"
        example = f'{{{column}: "{FILLED}"}}'
    else:
        place = parts.index(part)
        value = part if part in (BLANK, FILLED) else evidence.trials[place].row[column]
        rows = f"whose '{column}' is '{value[:80]}'"
        advice = "List the values to analyse under judgments.keep, as in"
        others = [other[:80] for other in dict.fromkeys(parts) if other != part]
        listed = ", ".join(f'"{other}"' for other in others[:_MOST_PARTS])
        example = f"{{{column}: {listed if len(others) == 1 else f'[{listed}]'}}}"
    cause = f"are the rows {rows} test trials? {why}{advice} {example}."
    return evidence.doubt(parts.index(part), cause, stops=stops)


def names_practice(cell: str) -> bool:
    """Such as `practice`, `PracList` or `sounds/practice/1.wav`, but not a remark."""
    return cell.count(" ") < 3 and bool(_SAYS_PRACTICE.search(cell))


def _called_practice(evidence: Evidence, column: str, parts: list[str]) -> str | None:
    """The part that the file itself calls practice, in a cell or in the header."""
    sizes = Counter(parts)
    named = [part for part in sizes if names_practice(part)]
    if 0 < len(named) < len(sizes):
        is_plain = re.fullmatch(r"practi[cs]e[ _-]?\w*", named[0])
        return named[0] if is_plain or evidence.varies_within_someone(parts) else None
    if _SAYS_PRACTICE.search(column) and len(sizes) == 2 and evidence.varies_within_someone(parts):
        return min(sizes, key=sizes.__getitem__)
    return None


def _marked_to_exclude(evidence: Evidence, column: str, parts: list[str]) -> Iterator[Doubt]:
    """The header or a cell speaks of exclusion, or of a preview, as Qualtrics calls a rehearsal."""
    sizes = Counter(parts)
    marked = [part for part in sizes if _SAYS_EXCLUDED.fullmatch(squeeze(part))]
    if 1 < len(sizes) <= 3 and (marked or _SAYS_EXCLUDED.fullmatch(squeeze(column))):
        part = min(marked or sizes, key=sizes.__getitem__)
        if not (marked and evidence.varies_within_someone(parts)):  # a task may be so named
            why = "The file may mark them, or the others, to be left out. "
            yield ask_about_rows(evidence, column, parts, part, why, stops=False)


def _practice(
    evidence: Evidence, column: str, parts: list[str], divisions: list[tuple[str, list[str]]]
) -> Iterator[Doubt]:
    """Practice is a short first part, whose items come again or unbalance the rest."""
    people, sizes = list(evidence.people.values()), Counter(parts)
    outcomes = zip(evidence.answers, evidence.were_right or evidence.answers, strict=True)
    if depends_only_on(parts, outcomes):
        return
    for part in dict.fromkeys([parts[0], min(sizes, key=sizes.__getitem__)]):
        is_odd_size = sum(_are_alike(size, sizes[part]) for size in sizes.values()) == 1
        is_short = is_odd_size and sizes[part] < max(sizes.values())
        if not (is_short or part == parts[0]):
            continue
        signs = Counter(sign for own in people for sign in _signs(evidence, own, parts, part))
        shown = {sign for sign in signs if signs[sign] >= NEARLY_ALL * len(people)}
        why = "They are a short first part, as practice is. "
        if {"first", "again", "unbalanced"} <= shown:
            yield ask_about_rows(
                evidence, column, parts, part, why, stops=is_short or len(people) > 2
            )
        elif not is_short:
            continue
        elif {"first", "again", "several"} <= shown:
            is_sure = len(people) > 2 and not _is_one_block(parts, part, divisions)
            yield ask_about_rows(evidence, column, parts, part, why, stops=is_sure)
        elif "unbalanced" in shown and len(sizes) <= 3:
            why = "They add to items that would otherwise come equally often, as practice does. "
            yield ask_about_rows(evidence, column, parts, part, why, stops=False)
        elif {"first", "several"} <= shown and 3 * sizes[part] <= len(parts) and len(people) > 1:
            kinds = [(item.test, item.grammatical, item.structure) for item in evidence.items]
            if not (depends_only_on(parts, kinds) or _is_one_block(parts, part, divisions)):
                yield ask_about_rows(evidence, column, parts, part, why, stops=False)


def _signs(evidence: Evidence, own: list[int], parts: list[str], part: str) -> list[str]:
    """The ways in which one person's trials in this part are like practice."""
    marked = Counter(evidence.sentences[i] for i in own if parts[i] == part)
    rest = Counter(evidence.sentences[i] for i in own if parts[i] != part)
    if not 0 < marked.total() < rest.total():
        return []
    # Where some trials have no answer, most items still come equally often.
    most, total = max(rest.values()), rest + marked
    is_even = 4 * list(rest.values()).count(most) >= 3 * len(rest)
    has_extra = is_even and 0 < 2 * sum(n > most for n in total.values()) <= len(total)
    signs = {
        "first": all(parts[i] == part for i in own[: marked.total()]),
        "several": marked.total() > 1,
        "again": 3 * len(marked.keys() & rest.keys()) >= 2 * len(marked),
        "unbalanced": has_extra or len(set(rest.values())) == 1 < len(set(total.values())),
    }
    return [sign for sign, is_shown in signs.items() if is_shown]


def _is_one_block(parts: list[str], part: str, divisions: list[tuple[str, list[str]]]) -> bool:
    """Whether some column divides the trials into equal blocks, of which this part is one."""
    size = parts.count(part)
    return any(
        all(_are_alike(size, other) for other in Counter(blocks).values())
        and depends_only_on(parts, blocks)
        for _, blocks in divisions
    )


def _are_alike(size: int, other: int) -> bool:
    """Whether two parts are as long as each other, but for trials with no answer."""
    return min(size, other) >= NEARLY_ALL * max(size, other)


def _one_button(evidence: Evidence, column: str, parts: list[str]) -> Iterator[Doubt]:
    """Everyone meets such a screen equally often, and gives it one answer, whatever the item."""
    items, people = evidence.items, list(evidence.people.values())
    answers = [evidence.coding.meanings.get(answer, answer) for answer in evidence.answers]
    given: dict[str, set[str]] = {}
    for part, answer in zip(parts, answers, strict=True):
        given.setdefault(part, set()).add(answer)
    for part in [part for part in given if len(given[part]) == 1]:
        (answer,), is_marked = given[part], [each == part for each in parts]
        marked = list(compress(items, is_marked))
        size, how_many = Counter(sum(is_marked[i] for i in own) for own in people).most_common(1)[0]
        if size < 2 or how_many < NEARLY_ALL * len(people) or len(set(marked)) < 2:
            continue
        rest = [index for index, each in enumerate(parts) if each != part]
        seen = Counter(items[index] for index in rest)
        alike = Counter(items[index] for index in rest if answers[index] == answer)
        if seen.keys().isdisjoint(marked) or len({answers[index] for index in rest}) < 2:
            continue  # the column may only sort the items, or repeat the answers
        is_first = len(people) > 1 and all(is_marked[i] for own in people for i in own[:size])
        is_outcome = depends_only_on(is_marked, zip(items, answers, strict=True))
        # The chance of so many like answers, if these rows were answered as the others were.
        log_chance = sum(math.log10((alike[item] + 1) / (seen[item] + 2)) for item in marked)
        is_unlikely = log_chance < -3 and not is_outcome
        if is_unlikely or (is_first and len(marked) >= 6 and len(given) == 2):
            logged = evidence.answers[parts.index(part)]
            why = f"Each has the answer '{logged}', as on a screen with one button. "
            yield ask_about_rows(evidence, column, parts, part, why, stops=True)


def _two_spellings(evidence: Evidence) -> Iterator[Doubt]:
    """One screen logs an answer in one way. So if people have both `y` and `yes`, they met two.

    Typed answers vary too, but then both meanings have several spellings, or only for a few people.
    """
    coding, spellings = evidence.coding, dict[str, list[str]]()
    for answer, _ in Counter(evidence.answers).most_common():
        if answer in coding.meanings and not coding.scale:
            spellings.setdefault(coding.meanings[answer], []).append(answer)
    varied = {meaning: own for meaning, own in spellings.items() if len(own) > 1}
    for meaning, alike in varied.items():
        mixing = sum(
            len({evidence.answers[index] for index in own}.intersection(alike)) > 1
            for own in evidence.people.values()
        )
        if mixing >= NEARLY_ALL * len(evidence.people) and not coding.listed.issuperset(alike):
            cause = (
                f"people answer both '{alike[0]}' and '{alike[1]}' in '{evidence.response}', as if "
                "one came from another screen, such as a confirmation. List the test's answers "
                f"under judgments.keep, for '{evidence.response}'. If both are the test's, list "
                f"them under judgments.responses.{meaning}."
            )
            is_sure = len(varied) == 1 and mixing > 2
            yield evidence.doubt(evidence.answers.index(alike[1]), cause, stops=is_sure)
            return


def check_numbers_of_trials(sessions: list[Session], settings: JudgmentSettings) -> Iterator[Doubt]:
    """Doubts about any id that has more trials than the others, as two people's would."""
    by_condition: dict[str, list[Session]] = {}
    for session in sessions:
        by_condition.setdefault(session.condition, []).append(session)
    for group in by_condition.values():
        sizes = Counter(session.shown.total() for session in group)
        usual = max(sizes, key=lambda size: (sizes[size], -size))
        typical = next(session for session in group if session.shown.total() == usual)
        for session in group:
            size = session.shown.total()
            repeats_more = _repeats(session) > _repeats(typical)
            is_odd = 2 * sizes[size] <= sizes[usual] or len(group) == 2
            is_fixed = repeats_more and sizes[usual] >= NEARLY_ALL * (len(group) - 1) > 1
            if size <= usual or (size < 1.5 * usual and not is_fixed):
                continue
            if not is_odd or not (repeats_more or sizes[usual] > 1):
                continue
            message = (
                f"{project_path(session.path)}: the participant '{session.name}' has {size:,} "
                f"test trials, where others have {usual:,}. If two people share the id, "
                "or one started again, mend that in the file or with judgments.prepare, or list "
                "the id under judgments.exclude."
            )
            is_sure = size % usual == 0 and repeats_more and sizes[usual] > 1
            if is_sure and settings.columns.participant is None:
                yield Doubt(f"{message} If it is one person, set {setting('participant')}.", True)
            else:
                yield Doubt(message, stops=False)


def _repeats(session: Session) -> float:
    """How often each item was answered, on average."""
    return len(session.answers) / len({item for item, _ in session.answers})


def refuse_several_people(
    layout: TrialColumns, table: Table, trials: list[Row], columns: Columns
) -> None:
    """Stop if a file that names no participant seems to hold more than one."""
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
        and _divides_like_people(layout, trials, column, columns)
    ]
    if candidates:
        raise table.error(
            None,
            f"the file could be one participant's, or {' or '.join(candidates)} could tell "
            f"several apart. {advice} if each file is one participant.",
        )


def _divides_like_people(
    layout: TrialColumns, trials: list[Row], column: str, columns: Columns
) -> bool:
    """Whether items come again under other values, in blocks of rows or as whole sets."""
    items: dict[str, set[tuple[str, ...]]] = {}
    for row in trials:
        items.setdefault(row[column], set()).add(layout.item(row, columns))
    if len(items) < 2 or any(layout.is_known_answer(value) for value in items):
        return False
    if 2 * len(items) > len(trials) and all(map(is_number, items)):
        return False  # a measure
    sizes, every = list(map(len, items.values())), set().union(*items.values())
    changes = sum(a[column] != b[column] for a, b in pairwise(trials))
    return sum(sizes) > len(every) and (changes < len(items) or max(sizes) == len(every))
