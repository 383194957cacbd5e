"""A study of verbs, with its counts read and its chains planned."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from learnability.engine.learning.simulation import RESULTS, Cohort, Cost, Recipe
from learnability.engine.study import Study, shortened
from learnability.errors import suggest
from learnability.inputs.config import Document, Keys
from learnability.learners import catalogue, hbm
from learnability.verbs.counts import Counts
from learnability.verbs.own_models import OwnModel, find_models
from learnability.verbs.settings import VerbSettings

MAX_DRAWS = 200_000_000
SECONDS_PER_CELL_STEP = 2e-6  # on a slow node


@dataclass(frozen=True, kw_only=True)
class VerbStudy(Study):
    """A study of one language of verbs."""

    settings: VerbSettings
    counts: Counts
    chains: Cohort
    own_models: list[OwnModel]
    sources: dict[str, str]
    """The text of those models' files in the project's folder, for the record."""
    novel: dict[str, list[int]]
    """Each novel verb's count in each structure."""
    condition: str = "all"

    @property
    def cohorts(self) -> list[Cohort]:
        return [self.chains]

    @property
    def identity(self) -> Any:
        settings = self.settings
        return self.counts, settings.mcmc, settings.hbm, settings.logistic, self.own_models

    def with_cohorts(self, cohorts: list[Any]) -> Self:
        return replace(self, chains=cohorts[0])


@dataclass(frozen=True)
class Language:
    """One condition, which is a study of verbs with a folder of its own."""

    name: str
    folder: str
    novel: dict[str, list[int]]

    def path(self, name: str) -> Path:
        return RESULTS / self.folder / name


@dataclass(frozen=True, kw_only=True)
class VerbComparison(Study):
    """A study with conditions. It only sets their results side by side."""

    languages: list[Language]

    @property
    def cohorts(self) -> list[Cohort]:
        return []


def resolve_verbs(
    settings: VerbSettings, counts: Counts, folder: str, document: Document, at: Keys
) -> dict[str, Any]:
    """The attributes of a `VerbStudy` that follow from its settings and counts."""
    mcmc, structures = settings.mcmc, len(counts.structures)
    draws = mcmc.chains * mcmc.iterations * structures
    if draws > MAX_DRAWS:
        cause = f"chains × iterations × structures is {draws:,}, over the limit of {MAX_DRAWS:,}."
        raise document.error((*at, "mcmc"), cause)
    # These are in the key of every stored chain. A new setting may join only if not the default.
    keyed = settings.hbm.model_dump(include={"alpha_rate", "beta_concentration"})
    recipe = Recipe(
        "chain",
        "learnability.verbs.sampling:ChainSampling",
        hbm.VERSION,
        mcmc.iterations,
        keyed | {"seed": mcmc.seed},
        {"counts": counts.grammatical},
    )
    steps = mcmc.iterations * structures * (10 + min(len(counts.verbs), 500))
    cost = Cost(steps * SECONDS_PER_CELL_STEP, 3 * 8 * mcmc.iterations * (structures + 1) / 1e6)
    own_models = find_models(settings.learners, document, at)
    return {
        "own_models": own_models,
        "sources": catalogue.project_sources(each.model for each in own_models),
        "novel": _novel_verbs(settings, counts, document, (*at, "novel_verbs")),
        "note": shortened(mcmc.iterations, settings.full_length, "iterations"),
        "counts": counts,
        "chains": Cohort(
            recipe=recipe,
            stem=f"{folder}/chains/chain",
            size=mcmc.chains,
            cost=cost,
            learner="hbm",
            short_seconds=0.0,
        ),
    }


def _novel_verbs(
    settings: VerbSettings, counts: Counts, document: Document, at: Keys
) -> dict[str, list[int]]:
    novel = {}
    for verb, heard in settings.novel_verbs.items():
        if verb.casefold() in map(str.casefold, counts.verbs):
            raise document.error((*at, verb), "this verb is in the counts, so it is not new.")
        for name in (heard or {}).keys() - set(counts.structures):
            cause = f"the counts have no such structure. {suggest(name, counts.structures)}"
            raise document.error((*at, verb, name), cause)
        novel[verb] = [(heard or {}).get(name, 0) for name in counts.structures]
    return novel
