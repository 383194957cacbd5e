"""Published means, to show beside a study's own."""

from dataclasses import dataclass
from pathlib import Path

from learnability.errors import suggest
from learnability.inputs.roles import (
    find_role,
    names_for,
    record_roles,
    require_role,
    study_encoding,
)
from learnability.inputs.tables import read_table

_KEY = ("source", "learners", "test", "condition")


@dataclass(frozen=True)
class PublishedMean:
    source: str
    learners: str
    """`people`, `networks` or `models`."""
    test: str
    condition: str
    mean: float
    sd: float | None
    n: int | None
    learner: str = ""
    """The learner of ours that it stands beside. Blank for people."""


def read_published(path: Path, kinds: dict[str, str], main_learner: str) -> list[PublishedMean]:
    """`kinds` says of each of the study's learners whether it is `networks` or `models`."""
    whose = {name.casefold(): (kind, name) for name, kind in kinds.items()}
    whose |= {name: (kind, name) for name, kind in kinds.items()}
    whose |= {"networks": ("networks", main_learner), "people": ("people", "")}
    table = read_table(path, [*names_for("source"), *names_for("learners")], study_encoding())
    columns = {role: require_role(table, role) for role in (*_KEY, "mean")}
    spread, size = find_role(table, "sd", "std", "stdev"), find_role(table, "n")
    record_roles(path, [*columns.items(), ("sd", spread), ("n", size)])
    rows: dict[tuple[str, ...], PublishedMean] = {}
    for row in table.rows:
        source, learners, test, condition = (table.text(row, columns[role]) for role in _KEY)
        if not (found := whose.get(learners) or whose.get(learners.casefold())):
            cause = "'learners' should be networks or people, or the name of one of the study's."
            raise table.error(row, f"{cause} {suggest(learners, ['networks', 'people', *kinds])}")
        kind, learner = found
        mean = table.number(row, columns["mean"])
        if mean is None or not 0 <= mean <= 100:
            raise table.error(row, "'mean' should be a percentage, from 0 to 100.")
        if (key := (source, learner, test, condition)) in rows:
            raise table.error(row, "this source already has a mean for that test and condition.")
        sd, n = table.number(row, spread), table.count(row, size)
        if sd is not None and sd < 0:
            raise table.error(row, f"'{spread}' cannot be negative.")
        rows[key] = PublishedMean(source, kind, test, condition, mean, sd, n or None, learner)
    return list(rows.values())
