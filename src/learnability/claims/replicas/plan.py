"""A study's `replicas:`, resolved into a cohort of replicas for each reading."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from learnability.claims.variants import Variant
from learnability.engine.learning.simulation import Cohort, Cost, Recipe
from learnability.engine.storage.provenance import digest
from learnability.engine.study import Blocks
from learnability.errors import suggest
from learnability.inputs.config import Document, Keys
from learnability.inputs.names import natural_order
from learnability.inputs.settings import Name, Settings
from learnability.learners import catalogue
from learnability.sequences import costs
from learnability.sequences.cohorts import with_stimuli
from learnability.sequences.language.conditions import Condition
from learnability.sequences.language.strings import split_words
from learnability.sequences.settings import Words

VERSION = "1"
"""Change it only when a replica's draws or scores change."""
MAX_REPLICAS = 2000
MAX_SCORES = 5_000_000
SHORT_SECONDS = 30
"""A replica's job is slower to start than a network's, so longer ones share a job."""


class ReplicaSettings(Settings):
    count: int = Field(100, ge=2, le=MAX_REPLICAS)
    """Replicas of each reading."""
    draw: dict[Name, Words] = {}
    """For a training slot, the words from which each replica draws its fillers."""
    multiverse: Blocks | None = None
    """The readings to replicate, besides the study itself. By default, the study's `multiverse`."""


@dataclass(frozen=True, kw_only=True)
class Replicas(Cohort):
    reading: int
    choices: dict[str, str]
    """The value of each setting that the readings vary."""
    scores: dict[str, str]
    """Each test set's own score."""


def plan_replicas(
    family: list[Any], variants: list[Variant], document: Document, at: Keys
) -> list[Replicas]:
    """Only the distinct, plausible readings are replicated."""
    cohorts, rows = [], 0
    for number, (study, variant) in enumerate(zip(family, variants, strict=True), start=1):
        if variant.left_out:
            continue
        asked, tests = study.settings.replicas, study.conditions[0].tests
        rows += asked.count * len(study.learners) * study.settings.seeds * len(tests)
        if rows > MAX_SCORES:
            cause = f"replicas × readings × runs × test sets is over the limit of {MAX_SCORES:,}."
            raise document.error(at, cause)
        training = sum(cohort.size * cohort.cost.seconds for cohort in study.learners)
        testing = costs.of_testing(study, curves=False)
        label = study.folder.partition("/multiverse/")[2] or "default"
        cohorts.append(
            Replicas(
                recipe=_recipe(study, _pools(asked, study.conditions, document, at)),
                stem=f"{family[0].folder}/replicas/{label}/replica",
                size=asked.count,
                cost=Cost(training + testing.seconds, testing.megabytes),
                learner="replicas",
                short_seconds=SHORT_SECONDS,
                reading=number,
                choices=variant.choices,
                scores={name: test.score for name, test in tests.items()},
            )
        )
    return cohorts


def version(runs: list[dict[str, Any]]) -> str:
    return digest([VERSION, sorted({catalogue.version(run["model"]) for run in runs})])


def _recipe(study: Any, pools: list[dict[str, Any]]) -> Recipe:
    runs, all_stimuli = [], []
    for cohort, stimuli in with_stimuli(study.learners, study.conditions):
        if (described := stimuli.as_json()) not in all_stimuli:
            all_stimuli.append(described)
        condition = next(each for each in study.conditions if each.name == cohort.condition)
        runs.append(
            {name: getattr(cohort, name) for name in ("learner", "condition", "model", "options")}
            | {"epochs": cohort.recipe.length, "exam": all_stimuli.index(described)}
            | {"own_lexicon": bool(condition.settings.lexicon)}
        )
        if stimuli.averages_starts(catalogue.load(cohort.model)):
            runs[-1]["starts"] = "averaged"  # so that scores from one starting point are not reused
    return Recipe(
        "replica",
        "learnability.claims.replicas.training:ReplicaTraining",
        version(runs),
        1,
        {"seeds": study.settings.seeds, "runs": runs},
        {"exams": all_stimuli, "pools": pools},
    )


def _pools(
    asked: ReplicaSettings, conditions: list[Condition], document: Document, at: Keys
) -> list[dict[str, Any]]:
    """Each has the `words` to draw from, the words to be `replaced`, and each slot's `fillers`.

    A test word that could be drawn is replaced too, so that what was novel stays novel.
    """
    used: set[str] = set()
    for condition in conditions:
        sets = [s for t in condition.tests.values() for s in (t.grammatical, t.ungrammatical)]
        used = used.union(condition.heard_words(), *(strings.words() for strings in sets))
        used |= set() if condition.settings.lexicon else set(condition.lexicon.words)
    drawn = {w for c in conditions for slot in asked.draw for w in c.fillers.get(slot, [])}
    fixed = set().union(*(condition.heard_words() for condition in conditions)) - drawn
    pools: dict[tuple[str, ...], dict[str, Any]] = {}
    for slot, text in asked.draw.items():
        try:
            words, fillers = _pool(text, conditions), _fillers(slot, conditions)
            if clash := fixed.intersection(words):
                raise ValueError(f"'{min(clash)}' has another part in the training strings.")
            pool = pools.setdefault(words, {"words": list(words), "replaced": [], "fillers": {}})
            pool["fillers"][slot] = fillers
            pool["replaced"] = _sorted({*pool["replaced"], *fillers, *used.intersection(words)})
            if len(pool["replaced"]) > len(words):
                raise ValueError(
                    f"these {len(words)} words are too few: the study needs "
                    f"{len(pool['replaced'])}, for its fillers and for those that it also uses."
                )
            own = {*words, *pool["replaced"]}
            if any(own & {*p["words"], *p["replaced"]} for p in pools.values() if p is not pool):
                raise ValueError("two slots that share words must draw from the very same list.")
        except ValueError as error:
            raise document.error((*at, "draw", slot), str(error)) from None
    return [pools[words] for words in sorted(pools)]


def _pool(text: str, conditions: list[Condition]) -> tuple[str, ...]:
    words = _sorted(set(split_words(text)))
    for condition in conditions:
        design = condition.settings
        if design.pause in words:
            raise ValueError(f"the pause, '{design.pause}', cannot be drawn.")
        for word in set(words).difference(condition.lexicon.words) if design.lexicon else ():
            nearest = suggest(word, condition.lexicon.words)
            raise ValueError(f"the word '{word}' is not in {design.lexicon}. {nearest}")
    return tuple(words)


def _fillers(slot: str, conditions: list[Condition]) -> list[str]:
    trained: dict[str, set[str]] = {}
    for condition in conditions:
        for name, fillers in condition.fillers.items():
            trained.setdefault(name, set()).update(fillers)
    if slot not in trained:
        raise ValueError(f"no training pattern has this slot. {suggest(slot, trained)}".strip())
    if any(" " in filler for filler in trained[slot]):
        raise ValueError("only fillers of one word can be drawn.")
    return _sorted(trained[slot])


def _sorted(words: set[str]) -> list[str]:
    return sorted(words, key=natural_order)
