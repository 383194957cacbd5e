"""One person's items come more than once. Is each time a trial of the same test?"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from learnability.inputs.text import fold, squeeze
from learnability.people.reading.checks.chance import above_chance, by_part, gap
from learnability.people.reading.checks.evidence import Doubt, Evidence, depends_only_on
from learnability.people.reading.checks.trials import NEARLY_ALL, ask_about_rows
from learnability.people.reading.columns import setting
from learnability.people.settings import BLANK, FILLED

_FEWEST_ITEMS = 4
_BEFORE_THE_TEST = re.compile(r"(train|learn|familiari[sz])\w*|exposure|study|pre(test)?|baseline")
_OF_A_PERSON = re.compile(r"age|sex|gender|list|version|counterbalanc\w*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d{4}")


def check_repeats(evidence: Evidence) -> Iterator[Doubt]:
    """Doubts that no column under `keep` has settled."""
    kept = set(map(fold, evidence.settings.keep))
    decided = [cells for column, cells in evidence.unread.items() if fold(column) in kept]
    columns = {
        column: [cell or BLANK for cell in cells]
        for column, cells in evidence.unread.items()
        if not any(depends_only_on(cells, other) for other in decided)
    }
    yield from _two_screens(evidence, decided)
    for column, cells in columns.items():
        yield from _earlier_phase(evidence, column, cells)
        yield from _several_people(evidence, column, cells)


def _two_screens(evidence: Evidence, decided: list[list[str]]) -> Iterator[Doubt]:
    """Each item comes twice running, as when a rating of confidence follows each answer.

    So it does in a file that was sorted by item, but there everyone has the same order.
    """
    pairs: list[tuple[int, int]] = []
    orders = set()
    for own in evidence.people.values():
        runs = [(item, list(run)) for item, run in groupby(own, evidence.items.__getitem__)]
        pairs += [pair for _, run in runs for pair in zip(run[::2], run[1::2], strict=False)]
        orders.add(tuple(item for item, _ in runs))
    if 2 * len(pairs) < NEARLY_ALL * len(evidence.trials) or max(map(len, orders)) < _FEWEST_ITEMS:
        return

    def tells_apart(cells: list[str]) -> bool:
        forms = Counter((cells[a], cells[b]) for a, b in pairs)
        (one, other), size = forms.most_common(1)[0]
        return one != other and size >= NEARLY_ALL * len(pairs)

    first, second = ([evidence.leads[index] for index in side] for side in zip(*pairs, strict=True))
    are_unlike = abs(gap(first, second)) >= 3
    is_shuffled = any(a != b and set(a) == set(b) for a in list(orders)[:20] for b in orders)
    if any(tells_apart(_in_two(cells)) for cells in decided) or not (are_unlike or is_shuffled):
        return
    why = "Each item comes twice running, as if two screens asked about it. "
    for column, cells in evidence.unread.items():
        parts = _in_two(cells)
        if tells_apart(parts):
            worse = pairs[0][gap(first, second) >= 0]
            yield ask_about_rows(evidence, column, parts, parts[worse], why, stops=are_unlike)
            return
    yield evidence.doubt(pairs[0][1], f"{why}If so, drop one with judgments.prepare.", stops=False)


def _in_two(cells: list[str]) -> list[str]:
    """A column with blanks divides the trials by whether it is filled."""
    return [FILLED if cell else BLANK for cell in cells] if "" in cells else cells


def _earlier_phase(evidence: Evidence, column: str, cells: list[str]) -> Iterator[Doubt]:
    """A first part is named as training or a pretest, or is at chance while the rest is not."""
    part, people = cells[0], evidence.people.values()
    outcomes = zip(evidence.items, evidence.answers, strict=True)
    is_outcome = evidence.has_shared_items and depends_only_on(cells, outcomes)
    if not 1 < len(set(cells)) <= 3 or is_outcome:
        return
    orders = [[same for same, _ in groupby(cells[i] == part for i in own)] for own in people]
    if orders.count([True, False]) < NEARLY_ALL * len(orders):
        return
    leads = by_part(evidence, (cell == part for cell in cells))
    tests = ((item.condition, item.test) for item in evidence.items)
    is_another_test = depends_only_on((cell == part for cell in cells), tests)
    is_at_chance = above_chance(leads[True]) < 2 and gap(leads[False], leads[True]) >= 3.5
    if not is_another_test and (is_at_chance or _BEFORE_THE_TEST.fullmatch(squeeze(part))):
        why = "They come first, as training or a pretest does, and are pooled with the rest. "
        yield ask_about_rows(evidence, column, cells, part, why, stops=False)


def _several_people(evidence: Evidence, column: str, cells: list[str]) -> Iterator[Doubt]:
    """One id goes through the same items again, with another date, age or list."""
    if not (_OF_A_PERSON.fullmatch(squeeze(column)) or _DATE.match(cells[0])):
        return
    for name, own in evidence.people.items():
        runs = [list(run) for _, run in groupby(own, cells.__getitem__)]
        items = [{evidence.sentences[index] for index in run} for run in runs]
        enough = max(_FEWEST_ITEMS, 0.7 * len(set().union(*items)))
        if len(runs) > 1 and min(map(len, items)) >= enough:
            cause = (
                f"'{name}' takes the same items {len(runs)} times, each with another '{column}'. "
                f"If these are different people, tell them apart with {setting('participant')} or "
                f'judgments.prepare. If not, add to judgments.keep {{{column}: "{FILLED}"}}.'
            )
            yield evidence.doubt(runs[1][0], cause, stops=False)
            return
