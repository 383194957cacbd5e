"""The functions for notebooks and scripts. Their results are the workflow's, bit for bit."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from learnability.engine.study import Plan
from learnability.errors import InputError, suggest
from learnability.inputs.config import Document
from learnability.inputs.frames import NAME as FRAME
from learnability.inputs.roles import TableSettings, print_reading
from learnability.inputs.settings import Settings
from learnability.inputs.text import clean
from learnability.learners import user_code
from learnability.learners.arrays import group
from learnability.learners.contract import Learner, Network
from learnability.project.arguments import as_in_config, taking
from learnability.project.in_memory import FOLDER, StudyResults, compute, run_plan
from learnability.project.plan import plan_study
from learnability.project.studies import SequenceConfig, VerbConfig
from learnability.sequences.cohorts import with_stimuli
from learnability.sequences.conformance import check_conformance
from learnability.sequences.language.lexicon import Lexicon
from learnability.sequences.scores import percentages
from learnability.sequences.settings import Design
from learnability.sequences.stored_runs import StoredRun
from learnability.sequences.tables.answer_tables import item_columns

_READING = list(TableSettings.model_fields)
_NETWORK_KEYS = [*(key for key in Design.model_fields if key != "learners"), *_READING]
_VERB_KEYS = ["mcmc", "hbm", "logistic", "learners", *_READING]


@dataclass(frozen=True, eq=False)
class TrainedNetwork:
    weights: dict[str, np.ndarray] = field(repr=False)
    scores: pd.DataFrame
    """Percentages, with a row for each test set."""
    items: pd.DataFrame = field(repr=False)
    """A row for each test string and scored position."""
    _network: Network = field(repr=False)
    _lexicon: Lexicon = field(repr=False)

    def predict(self, string: str | list[str]) -> pd.DataFrame:
        """The outputs after each word of a string or list, starting from an empty context."""
        parts = [string] if isinstance(string, str) else string
        if not (isinstance(parts, list | tuple) and all(isinstance(part, str) for part in parts)):
            raise InputError(f"predict: give words as text, or a list of them, not {string!r}.")
        words, known = clean(" ".join(parts)).split(), self._lexicon.words
        for word in words:
            if word not in known:
                raise InputError(f"The network has no word '{word}'. {suggest(word, known)}")
        places = np.array([*map(known.index, words)], np.int64)
        outputs = self._network.listener(settled=False)(places, np.zeros(len(words), bool))[1]
        return pd.DataFrame(outputs, index=words, columns=None if self._lexicon.codes else known)


@dataclass(frozen=True, eq=False)
class VerbFit:
    grammaticality: pd.DataFrame
    posterior: pd.DataFrame = field(repr=False)


class _Seed(Settings):
    seed: int = Field(ge=1, lt=2**63)


@taking(SequenceConfig.model_fields | VerbConfig.model_fields)
def run_study(progress: bool = True, *, kind: str | None = None, **settings: Any) -> StudyResults:
    """Run one whole study in this process, and write no files.

    The result has a data frame for each table, such as `.familiarity`, and `.figures`. The
    settings are a study's keys in the config. A learner's `model` may be a class, and `counts` a
    data frame.

    Parameters
    ----------
    progress
        Whether to show a progress bar.
    kind
        "sequences" or "verbs". By default, "verbs" if there are `counts`.
    """
    conditions = settings.get("conditions")
    blocks = [settings, *(conditions.values() if isinstance(conditions, dict) else ())]
    has_counts = any(isinstance(block, dict) and "counts" in block for block in blocks)
    kind = kind or ("verbs" if has_counts else "sequences")
    return run_plan(_plan("run_study", {"kind": kind} | settings), "Running", progress)


@taking({key: SequenceConfig.model_fields[key] for key in _NETWORK_KEYS})
def train_network(*, seed: int = 1, progress: bool = True, **settings: Any) -> TrainedNetwork:
    """Train and test one simple recurrent network.

    Parameters
    ----------
    seed
        It sets the starting weights and the order of the strings, as in a study.
    progress
        Whether to show a progress bar.
    """
    document = Document(Path("train_network"))
    seed = document.validate(_Seed, {"seed": as_in_config(seed)}, ()).seed
    if "seeds" in settings:
        raise document.error(("seeds",), "this trains one network. Give seed=, or use run_study.")
    document.validate(
        Design, as_in_config({k: v for k, v in settings.items() if k not in _READING}), ()
    )
    if "learners" in settings:
        raise document.error(("learners",), "this trains the SRN alone. Use run_study for others.")
    study = _plan("train_network", settings | {"kind": "sequences", "seeds": 1}).main[0]
    cohort, stimuli = next(with_stimuli(study.learners, study.conditions))
    simulation = cohort.simulation(seed)
    arrays = compute([simulation], [], "Training", progress, {})[simulation.result]
    run = StoredRun(cohort, stimuli, seed, arrays)
    assert isinstance(run.learner, Network)
    scores, items = {}, []
    for test, epoch, found in run.answers():
        scores[test] = {"epoch": epoch} | percentages(found)
        labels = {"test": test, "epoch": epoch}
        items += [pd.DataFrame(labels | columns) for columns in item_columns(found)]
    table = pd.DataFrame.from_dict(scores, orient="index").rename_axis("test")
    weights = {name: array.copy() for name, array in group(arrays, "weights").items()}
    return TrainedNetwork(
        weights, table, pd.concat(items, ignore_index=True), run.learner, stimuli.lexicon
    )


@taking({key: VerbConfig.model_fields[key] for key in _VERB_KEYS})
def fit_verbs(
    counts: str | Path | pd.DataFrame, *, progress: bool = True, **settings: Any
) -> VerbFit:
    """Fit the hierarchical Bayesian model and logistic regression to a table of verbs.

    Parameters
    ----------
    counts
        A long or wide table, as a path or a data frame.
    progress
        Whether to show a progress bar.
    """
    if "conditions" in settings:
        raise InputError("fit_verbs: conditions: this fits one table. Use run_study for several.")
    plan = _plan("fit_verbs", settings | {"kind": "verbs", "counts": counts})
    results = run_plan(plan, "Sampling", progress, only="judge_grammaticality")
    return VerbFit(results.grammaticality, results.posterior)


def check_learner(model: type[Learner] | str, **settings: Any) -> None:
    """Raise an InputError that says how a learner breaks the contract, if it does.

    It checks that one seed gives one result, and that neither a test, nor stopping and resuming,
    changes anything.

    Parameters
    ----------
    model
        The class, or what `model:` would say in the config.
    **settings
        The learner's own settings.
    """
    user_code.forget()
    check_conformance(model, as_in_config(settings))


def _plan(caller: str, settings: dict[str, Any]) -> Plan:
    user_code.forget()
    frames = {}

    def without_frame(name: str, own: Any) -> Any:
        if not (isinstance(own, dict) and isinstance(own.get("counts"), pd.DataFrame)):
            return own
        frames[name] = own["counts"]
        return own | {"counts": FRAME}

    if isinstance(conditions := settings.get("conditions"), dict):
        settings = settings | {
            "conditions": {n: without_frame(str(n), c) for n, c in conditions.items()}
        }
    values = as_in_config(without_frame("", settings))
    plan = Plan(plan_study(caller, FOLDER, values, Document(Path(caller)), (), frames), 0)
    for study in plan.main:
        print_reading(study.name, study.columns, study.remarks)
    return plan
