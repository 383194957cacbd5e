"""Which condition a participant was in, from the rows of their file."""

from collections.abc import Iterable

from learnability.inputs.cells import Row, Table, is_label, label
from learnability.inputs.names import natural_order
from learnability.inputs.text import plain
from learnability.people.reading.columns import is_ours, setting
from learnability.people.reading.names import Names


class ConditionReader:
    """Reads conditions from rows, and refuses two spellings of one."""

    def __init__(self, known: Iterable[str]) -> None:
        """A study of sequences has `known` conditions. In one of verbs, the files name them."""
        self.known = list(known)
        self.names = Names("a condition of this study", self.known)
        self.spellings: dict[str, str] = {}

    def in_order(self, conditions: set[str]) -> list[str]:
        """In the study's order, if it has one."""
        return [
            each
            for each in self.known or sorted(conditions, key=natural_order)
            if each in conditions
        ]

    def read(
        self,
        table: Table,
        name: str,
        trials: list[Row],
        rows: list[Row],
        column: str | None,
        block: str = "judgments",
    ) -> str:
        """The participant's one condition, from the test trials or else from any row."""
        if column is None:
            return next(iter(self.known), "all")
        if not trials:
            return ""

        def with_group(rows: list[Row]) -> list[Row]:
            """`NA` is a missing group, unless the study or our experiment has one of that name."""
            names = {row[column] for row in rows} - {""} if is_ours(table) else self.known
            return [row for row in rows if is_label(row[column]) or row[column] in names]

        no_groups = (
            f"If '{column}' holds no groups, "
            f"set {setting('condition', block)} to another column or to none."
        )
        marked = with_group(trials) or with_group(rows)
        if not marked:
            raise table.error(
                trials[0],
                f"'{column}' is {trials[0][column] or 'blank'} for the participant '{name}'. "
                f"Give them a condition, or list them under judgments.exclude. {no_groups}",
            )
        first = marked[0]
        within = " If it is one person, set judgments.within to true." if self.known else ""
        for row in marked:
            if label(row[column]) != label(first[column]):
                raise table.error(
                    row,
                    f"the participant '{name}' is in both '{first[column]}' and '{row[column]}'. "
                    f"Two people each need an id.{within} {no_groups}",
                )
        if self.known:
            return self.names.match(table, first, first[column])
        for row in marked:
            spelling = self.spellings.setdefault(label(plain(row[column])), row[column])
            if spelling != row[column]:
                raise table.error(row, f"'{row[column]}' is also spelt '{spelling}'. Use one.")
        return first[column]
