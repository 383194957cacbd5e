"""People's ratings of verbs: the `ratings:` block, and its table."""

import difflib
import statistics
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field, field_validator

from learnability.errors import suggest
from learnability.inputs.config import Document, Keys
from learnability.inputs.roles import (
    chosen,
    find_role,
    names_for,
    record_roles,
    require_role,
    study_encoding,
)
from learnability.inputs.settings import Name, Settings
from learnability.inputs.tables import read_table
from learnability.inputs.text import fold
from learnability.notes import warn
from learnability.people.reading.names import Names
from learnability.people.settings import Source
from learnability.verbs.counts import Counts

LEAST_VERBS = 4


class RatingSettings(Settings):
    path: str = Field(min_length=1)
    """A table of `verb` and either `rating`, or `mean` and perhaps `sd` and `n`."""
    structure: Name
    """The structure that a high rating favours. If the table has a column `structure`, only this
    one's rows are read."""
    scale: tuple[float, float]
    """The rating that is least in favour of it, and then the one that is most."""
    source: Source = "collected"
    """Where the data came from; every table and figure says so."""

    @field_validator("scale")
    @classmethod
    def _two_ends(cls, scale: tuple[float, float]) -> tuple[float, float]:
        if scale[0] == scale[1]:
            raise ValueError("the two ends are the same")
        return scale


@dataclass(frozen=True)
class Rating:
    """In percent of the scale."""

    verb: str
    mean: float
    standard_error: float | None


@dataclass(frozen=True)
class Ratings:
    structure: str
    source: str
    verbs: list[Rating]
    """Those that the counts have too, in their order."""
    rated: int
    """How many verbs the table has."""


def read_ratings(settings: RatingSettings, counts: Counts, document: Document, at: Keys) -> Ratings:
    if settings.structure not in counts.structures:
        cause = (
            f"the counts have no such structure. {suggest(settings.structure, counts.structures)}"
        )
        raise document.error((*at, "structure"), cause)
    table = read_table(Path(settings.path), names_for("verb"), study_encoding())
    verb = require_role(table, "verb")
    structure = find_role(table, "structure", "construction", "frame")
    single = find_role(table, "rating", "response")
    mean = find_role(table, "mean", "mean_rating", "average")
    if single and mean:
        raise table.undecided("rating", [single, mean], "columns.rating or columns.mean, as none")
    value = single or mean or require_role(table, "rating")
    spread = find_role(table, "sd", "std", "stdev") if mean else None
    size = find_role(table, "n", "size") if mean else None
    roles = ["verb", "structure", "mean" if mean else "rating", "sd", "n"]
    record_roles(table.path, zip(roles, [verb, structure, value, spread, size], strict=True))
    table.refuse_mixed_decimals([value])

    (least, most), verbs = settings.scale, Names("", counts.verbs)
    structures = Names("a structure of this study", counts.structures)
    for column in table.columns if not (structure or chosen("structure")) else ():
        if len({structures.find(row[column]) for row in table.rows} - {None}) > 1:
            raise table.error(
                None, f"is '{column}' the structure? Set columns.structure to it, or to none."
            )
    values: dict[str, list[float]] = {}
    errors: dict[str, float] = {}
    for row in table.rows:
        if structure and structures.match(table, row, row[structure]) != settings.structure:
            continue
        if (rating := table.number(row, value)) is None:
            continue
        if not 0 <= (share := (rating - least) / (most - least)) <= 1:
            raise table.error(
                row, f"{rating:g} is not from {least:g} to {most:g}. Set ratings.scale."
            )
        name = verbs.find(table.text(row, verb)) or fold(row[verb])
        if mean and name in values:
            raise table.error(row, f"'{row[verb]}' already has a mean.")
        values.setdefault(name, []).append(100 * share)
        if (sd := table.number(row, spread)) is not None and (n := table.count(row, size)):
            errors[name] = 100 * abs(sd / (most - least)) / n**0.5
    errors |= {
        name: statistics.stdev(own) / len(own) ** 0.5
        for name, own in values.items()
        if len(own) > 1
    }
    shared = [
        Rating(name, statistics.fmean(values[name]), errors.get(name))
        for name in counts.verbs
        if name in values
    ]
    if len(shared) < LEAST_VERBS:
        raise table.error(
            None,
            f"only {len(shared)} of its verbs are in the counts, and {LEAST_VERBS} are needed. Are "
            "they in the same form, such as 'give' and not 'gave'?",
        )
    for name in (name for name in counts.verbs if name not in values):
        for alike in difflib.get_close_matches(name, values.keys() - set(counts.verbs), 1, 0.85):
            warn(
                str(table.path), f"'{alike}' is not in the counts, and is left out. Is it '{name}'?"
            )
    return Ratings(settings.structure, settings.source, shared, len(values))
