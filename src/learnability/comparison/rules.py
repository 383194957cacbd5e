"""From a learner's familiarities to its evidence for an answer.

    ratio rule               evidence = log(strength of target) - log(strength of foil)
    standardised difference  evidence = (familiarity of target - that of foil) / SD

A string that is judged alone has no foil. Evidence is the mean over the learner's runs, and a link
(see `measures`) turns it into a prediction. No change of a learner's units changes a prediction.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from learnability.comparison import RULES

NO_RATIO = "The ratio rule needs strengths, and this learner's scale gives none."
ROUNDING = 1e-12
"""Values that differ by less than this share of their size are taken as equal."""


def evidence_from_table(
    kinds: pd.DataFrame, answers: pd.DataFrame, by_run: bool = False
) -> dict[str, np.ndarray]:
    """One learner's evidence for each kind of trial, under each rule that applies.

    `answers` has the columns of familiarity.csv. Rows with a `stream` are further runs on that
    seed's stream, and predict the people who heard it. Anyone else is predicted by the other rows.
    With `by_run`, each kind has a value for each run in place of their mean.
    """
    answers = answers.assign(stream=answers.get("stream", 0)).fillna({"stream": 0})
    kinds = kinds.assign(stream=kinds.get("seed", 0))
    by = ["condition", "test", "stream"]
    if "listener" in kinds:
        kinds, by = kinds.assign(participant=kinds["listener"]), [*by, "participant"]
    was_run = _index(kinds, by).isin(_index(answers, by))
    kinds["stream"] = kinds["stream"].where(was_run, 0)

    answers = answers.drop_duplicates([*by, "string", "seed"])
    groups = answers.groupby([*by, "string"], sort=False)
    string, run = groups.ngroup().to_numpy(), groups.cumcount().to_numpy()
    familiarity = np.full((string.max() + 1, run.max() + 1), np.nan)
    familiarity[string, run] = answers["familiarity"]
    strings = answers[run == 0]
    known = _index(strings, [*by, "string"])
    sides = ["string", "foil"] if (kinds["foil"] != "").all() else ["string"]
    places = np.array([known.get_indexer(_index(kinds, [*by, side])) for side in sides])
    if (places < 0).any():
        raise LookupError(f"A learner has no answer for {kinds[(places < 0).any(axis=0)].iloc[0]}")

    # A test set that scores one word has another scale than one that scores whole strings.
    scales = strings["scale"].fillna("").to_numpy()[places[0]]
    shape = (len(kinds), run.max() + 1) if by_run else (len(kinds),)
    found = {rule: np.empty(shape) for rule in RULES}
    for scale in pd.unique(scales):
        used, own = np.unique(places[:, scales == scale], return_inverse=True)
        own = own.reshape(len(sides), -1)
        foil = own[1] if len(own) > 1 else None
        for rule in list(found):
            values = evidence(rule, scale, familiarity[None, used], own[0], foil, by_run)
            if values is None:
                del found[rule]
            else:
                found[rule][scales == scale] = values[0]
    return found


def _index(table: pd.DataFrame, columns: list[str]) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(table[columns])


def evidence(
    rule: str,
    scale: str,
    familiarity: np.ndarray,
    string: np.ndarray,
    foil: np.ndarray | None,
    by_run: bool = False,
) -> np.ndarray | None:
    """The evidence by candidate and kind of trial, or None if the rule does not apply.

    `familiarity` is by candidate, string and run, with NaN where a string has fewer runs than
    others. `string` and `foil` give each kind of trial's places on its second axis. With `by_run`,
    the runs stay on a third axis.
    """
    values = log_strength(scale, familiarity) if rule == "ratio" else familiarity
    if values is None:
        return None
    found = []
    for own in values:
        size = np.abs(own[np.isfinite(own)]).max(initial=0) or 1.0
        own = _finite(own / size)
        means = own if by_run else np.nanmean(own, axis=1)
        lead = means[string] if foil is None else means[string] - means[foil]
        if np.ptp(lead) < ROUNDING:
            lead = np.full_like(lead, lead.flat[0])
        if rule == "ratio":
            found.append(lead * size)
        else:
            centre = np.nanmean(own) if foil is None else 0
            found.append((lead - centre) / max(np.nanstd(own), ROUNDING))
    return np.array(found)


def possible(probability: np.ndarray, trials: int, axis: int | None = None) -> np.ndarray:
    """A probability of 0 would outweigh all other trials. It is taken as the least other that the
    learner gave, or as 1 in the number of trials if that is less."""
    least = probability.min(axis, where=probability > 0, initial=1 / (trials + 1), keepdims=True)
    return np.maximum(probability, least)


def log_strength(scale: str, familiarity: np.ndarray) -> np.ndarray | None:
    """The logarithm of each strength, or None if there are negative weights, which have none."""
    with np.errstate(divide="ignore"):
        if scale == "log probability":
            return familiarity
        if scale == "negative error":
            return -np.log(np.abs(familiarity))
        if scale == "associative strength":
            return np.log(np.maximum(familiarity, 0))
        return None if (familiarity < 0).any() else np.log(familiarity)


def luce_ratio(scale: str, target: np.ndarray, foil: np.ndarray) -> np.ndarray:
    """target / (target + foil) in strengths, with nothing fitted. Two strengths of 0 tie."""
    logs = log_strength(scale, np.array([target, foil], float))
    if logs is None:
        return np.full(np.shape(target), np.nan)
    with np.errstate(invalid="ignore"):
        return expit(np.where(logs[0] == logs[1], 0, logs[0] - logs[1]))


def _finite(values: np.ndarray) -> np.ndarray:
    """An infinite value, such as the log of a strength of 0, is put one SD beyond all the others.

    Left as it was, it would pin the prediction at certainty, whatever the link's slope.
    """
    known = values[np.isfinite(values)]
    if not len(known):
        return np.sign(values)
    beyond = known.std() if np.ptp(known) >= ROUNDING else 1.0
    return np.clip(values, known.min() - beyond, known.max() + beyond)
