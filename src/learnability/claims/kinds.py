"""A paper's claims, as data. The kind of a claim fixes how it is judged."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field

from learnability.errors import suggest
from learnability.inputs.config import read_yaml
from learnability.inputs.settings import Name, Settings
from learnability.sequences.settings import Score


class _Claim(Settings):
    claim: str
    """The claim in our words."""
    place: str
    """Where the paper makes it."""
    published: str
    """The value or result as printed."""
    comment: str = ""
    """Anything that a fair reader should know."""
    main: str = ""
    """If it is part of a main result of the paper, that result's name, such as "the rise with set
    size". The report opens by saying whether all the claims with that name were reproduced."""


class OfLearner(_Claim):
    """A claim about a learner of sequences."""

    learner: Name | None = None
    """By default, the study's main learner."""


class Mean(OfLearner):
    """A mean percentage. With `n` but no `sd`, the paper's networks are given our SD."""

    kind: Literal["mean"]
    test: Name
    condition: Name
    mean: float
    sd: float | None = Field(None, ge=0)
    n: int | None = Field(None, ge=2)
    score: Score | None = None


class Spread(OfLearner):
    """A standard deviation over networks."""

    kind: Literal["spread"]
    test: Name
    condition: Name
    sd: float = Field(gt=0)
    n: int = Field(ge=2)


class Effect(OfLearner):
    """The conditions differ, by Wilks' test at the printed level."""

    kind: Literal["effect"]
    test: Name
    level: float = Field(0.05, gt=0, lt=1)


class WilksLambda(OfLearner):
    """The size of the conditions' effect. `df` is one less than the number of conditions."""

    kind: Literal["wilks_lambda"]
    test: Name
    value: float = Field(gt=0, le=1)
    df: int = Field(ge=1)
    n: int = Field(ge=3)


class Pair(OfLearner):
    """One condition beats another, after Bonferroni's correction."""

    kind: Literal["pair"]
    test: Name
    lower: Name
    higher: Name


class Gap(OfLearner):
    """In one condition, one test set scores higher than another."""

    kind: Literal["gap"]
    condition: Name
    lower: Name
    higher: Name


class Shape(OfLearner):
    """The curve over conditions rises, or is no U."""

    kind: Literal["rise", "no_u"]
    test: Name


Cell = tuple[Name, Name]


class Verdicts(_Claim):
    """A model accepts some (verb, structure) cells, and rejects others."""

    kind: Literal["verdicts"]
    model: Literal["hbm", "logistic"]
    grammatical: list[Cell] = []
    ungrammatical: list[Cell] = []


class Theta(_Claim):
    """The posterior of theta is centred on a value, or peaked at it, in each of some cells."""

    kind: Literal["centred", "peaked"]
    cells: list[Cell] = Field(min_length=1)
    value: float = Field(ge=0, le=1)


class Weight(_Claim):
    """Logistic regression gives a verb's or a structure's feature a positive weight."""

    kind: Literal["positive_weight"]
    feature: Literal["verb", "structure"]
    name: Name


Printed = Annotated[str, Field(pattern=r"^-?[0-9]*\.?[0-9]+$")]
"""A number kept as text, since its digits say how it was rounded."""


class WilksF(_Claim):
    """The printed F follows from the printed lambda."""

    kind: Literal["wilks_f"]
    wilks_lambda: Annotated[str, Field(pattern=r"^0?\.[0-9]*[1-9][0-9]*$")]
    f: Printed
    df: tuple[Annotated[int, Field(ge=1)], Annotated[int, Field(ge=1)]]


class ChiSquare(_Claim):
    """The printed statistic follows from the reconstructed counts."""

    kind: Literal["chi_square"]
    cell: Cell
    chi2: Printed


class ChiSquareP(_Claim):
    """The printed p follows from the printed statistic."""

    kind: Literal["chi_square_p"]
    chi2: Printed
    df: int = Field(1, ge=1)
    p: Printed


class Total(_Claim):
    """Printed numbers add up to a printed total."""

    kind: Literal["total"]
    terms: list[int] = Field(min_length=1)
    total: int


class Unchecked(_Claim):
    """Something is missing without which nobody can check the claim."""

    kind: Literal["unchecked"]
    missing: str


Claim = (
    Mean | Spread | Effect | WilksLambda | Pair | Gap | Shape | Verdicts | Theta | Weight
    | WilksF | ChiSquare | ChiSquareP | Total | Unchecked
)  # fmt: skip

KINDS = {
    kind: model
    for model in get_args(Claim)
    for kind in get_args(model.model_fields["kind"].annotation)
}


def read_claims(path: Path, names: Mapping[str, Collection[str]]) -> list[Claim]:
    """`names` has the study's own, by what they are: test set, condition, verb or structure.

    Under `learner` it has the main learner first.
    """
    document = read_yaml(path)
    if not isinstance(document.values, list):
        raise document.error((), "this should be a list of claims.")
    claims: list[Claim] = []
    for index, values in enumerate(document.values):
        kind = str(values.get("kind")) if isinstance(values, dict) else ""
        if kind not in KINDS:
            raise document.error((index, "kind"), f"no such kind. {suggest(kind, KINDS)}")
        if any(claim.claim == values.get("claim") for claim in claims):
            raise document.error((index, "claim"), "another claim has the same words.")
        if issubclass(KINDS[kind], OfLearner) and "learner" in names:
            values = values | {"learner": values.get("learner") or next(iter(names["learner"]))}
        claims.append(document.validate(KINDS[kind], values, (index,)))
        for key, what, name in _named(claims[-1]):
            if _is_mistyped(what, name, known := names.get(what, [name])):
                cause = f"the study has no {what} '{name}'. {suggest(name, known)}"
                raise document.error((index, key), cause)
    return claims


def _named(claim: Claim) -> Iterator[tuple[str, str, str]]:
    """Each key that names part of the study, what it names, and the name."""
    compared = "test set" if isinstance(claim, Gap) else "condition"
    kinds = {"test": "test set", "condition": "condition", "lower": compared, "higher": compared}
    kinds["learner"] = "learner"
    for key, value in claim:
        if key in kinds:
            yield key, kinds[key], value
        elif key == "name" and isinstance(claim, Weight):
            yield key, claim.feature, value
        elif key in ("cell", "cells", "grammatical", "ungrammatical"):
            for verb, structure in [value] if key == "cell" else value:
                yield from ((key, "verb", verb), (key, "structure", structure))


def _is_mistyped(what: str, name: str, known: Collection[str]) -> bool:
    """A study may leave out some of a paper's conditions or verbs. Those claims cannot be checked.

    So such a name is refused only if it is nearly one of the study's, and has the same digits.
    """
    if name in known or what in ("test set", "learner"):
        return name not in known
    alike = [
        each.casefold() for each in known if re.sub(r"\D", "", each) == re.sub(r"\D", "", name)
    ]
    return bool(get_close_matches(name.casefold(), alike, cutoff=0.75))
